/* printf() and its family. */
#define _GNU_SOURCE 1
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/libc/convert/print.h"
#include "runtime/libc/libc.h"

struct stream_sink {
    struct sink sink;
    FILE *stream;
    bool is_locked; /* only from the first write on: other threads need not wait for the rest */
    char buffer[256];
};

static void flush_to_stream(struct sink *sink) {
    struct stream_sink *self = (struct stream_sink *)sink;
    size_t length = (size_t)(sink->next - self->buffer);
    if (!self->is_locked)
        flockfile(self->stream);
    self->is_locked = true;
    sink->has_failed |= fwrite(self->buffer, 1, length, self->stream) != length;
    sink->next = self->buffer;
    sink->room = sizeof self->buffer;
}

REPLACEABLE int vfprintf(FILE *stream, const char *format, va_list arguments) {
    struct stream_sink self;
    self.sink = (struct sink){self.buffer, sizeof self.buffer, .flush = flush_to_stream};
    self.stream = stream;
    self.is_locked = false;
    int length = ant__print(&self.sink, format, arguments);
    flush_to_stream(&self.sink);
    funlockfile(stream);
    return self.sink.has_failed ? -1 : length;
}

REPLACEABLE int vsnprintf(char *text, size_t room, const char *format, va_list arguments) {
    struct sink sink = {text, .room = room ? room - 1 : 0};
    int length = ant__print(&sink, format, arguments);
    if (room)
        *sink.next = '\0';
    return length;
}

REPLACEABLE int vprintf(const char *format, va_list arguments) {
    return vfprintf(stdout, format, arguments);
}

REPLACEABLE int vsprintf(char *text, const char *format, va_list arguments) {
    return vsnprintf(text, INT_MAX, format, arguments);
}

REPLACEABLE int vasprintf(char **text, const char *format, va_list arguments) {
    int length = ant__print(&(struct sink){0}, format, arguments);
    *text = length < 0 ? NULL : malloc((size_t)length + 1);
    return *text ? vsnprintf(*text, (size_t)length + 1, format, arguments) : -1;
}

REPLACEABLE int vdprintf(int descriptor, const char *format, va_list arguments) {
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length > 0 && write(descriptor, text, (size_t)length) != length)
        length = -1;
    free(text);
    return length;
}

REPLACEABLE int printf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vfprintf(stdout, format, arguments));
}

REPLACEABLE int fprintf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vfprintf(stream, format, arguments));
}

REPLACEABLE int snprintf(char *text, size_t room, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vsnprintf(text, room, format, arguments));
}

REPLACEABLE int sprintf(char *text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vsprintf(text, format, arguments));
}

REPLACEABLE int asprintf(char **text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vasprintf(text, format, arguments));
}

REPLACEABLE int dprintf(int descriptor, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vdprintf(descriptor, format, arguments));
}
