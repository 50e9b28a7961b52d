/* Users' input and output, as files of plain arrays; qemu/antler/formats/arrays.py is the other
 * end.
 *
 * A file is a header, and then each array's elements, row by row. All is little-endian.
 * Linked into an image, each array starts at a multiple of 64 bytes, and is used where it lies.
 * Sent over the console, the file follows the name of the app's format and a NUL. */
#include <antler/private/standalone.h>

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "apps/harness/harness.h"

enum { NO_FILE = -1, LINKED_ALIGNMENT = 64 };

static const char magic[8] = "ANTARRAY";

struct header {
    char magic[8];
    uint64_t count;
    struct {
        uint64_t type, rows, columns;
    } shapes[MAX_ARRAYS];
};

static ant_array_t inputs[MAX_ARRAYS], outputs[MAX_ARRAYS];
static size_t input_count, output_count;

static size_t size_of(const ant_array_t *array) {
    return array->rows * array->columns * element_size(array->type);
}

static void read_all(int file, void *data, size_t size) {
    for (char *at = data; size;) {
        ssize_t got = read(file, at, size);
        if (got <= 0)
            ant_app_refuse("the input is cut off");
        at += got;
        size -= (size_t)got;
    }
}

static void write_all(int file, const void *data, size_t size) {
    if (file == NO_FILE) {
        ant__send_output(data, size);
        return;
    }
    for (const char *at = data; size;) {
        ssize_t written = write(file, at, size);
        if (written <= 0)
            ant_app_refuse("cannot write the output: is the disk full?");
        at += written;
        size -= (size_t)written;
    }
}

static int read_header(struct header *header) {
    if (strcmp(harness.input, "-") == 0 && ant__linked_input()) {
        memcpy(header, ant__linked_input(), sizeof *header);
        return NO_FILE;
    }
    int file = open(harness.input, O_RDONLY);
    if (file < 0)
        ant_app_refuse("cannot open the input %s", harness.input);
    read_all(file, header, sizeof *header);
    return file;
}

static void finish(int file) {
    if (file != NO_FILE)
        close(file);
}

/* Returns the file, at the first array. */
static int read_shapes(void) {
    struct header header;
    int file = read_header(&header);
    if (memcmp(header.magic, magic, sizeof magic) != 0 || header.count > MAX_ARRAYS)
        ant_app_refuse("the input is not a file of arrays");

    input_count = (size_t)header.count;
    for (size_t i = 0; i < input_count; i++) {
        uint64_t type = header.shapes[i].type;
        uint64_t rows = header.shapes[i].rows;
        uint64_t columns = header.shapes[i].columns;
        size_t size;
        if (!element_size(type) || __builtin_mul_overflow(rows, columns, &size) ||
            __builtin_mul_overflow(size, element_size(type), &size))
            ant_app_refuse("the input's array %zu has an impossible type or size", i);
        inputs[i] = (ant_array_t){(ant_type_t)type, (size_t)rows, (size_t)columns, NULL};
    }
    return file;
}

uint64_t harness_open_input(void) {
    uint64_t bytes = 0;
    if (harness.input && !harness.app->input)
        ant_app_refuse("it takes no INPUT");
    if (harness.output && !harness.app->output)
        ant_app_refuse("it has no OUTPUT");
    if (harness.input)
        finish(read_shapes());
    for (size_t i = 0; i < input_count; i++)
        bytes += size_of(&inputs[i]);
    return bytes;
}

const char *harness_load_input(void) {
    static char digest[sizeof "12345678"];
    if (!harness.input)
        return NULL;
    int file = read_shapes();
    uint32_t crc = 0;
    size_t offset = sizeof(struct header);
    for (ant_array_t *array = inputs; array < inputs + input_count; array++) {
        if (file == NO_FILE) {
            offset += -offset % LINKED_ALIGNMENT;
            array->data = (char *)ant__linked_input() + offset;
            offset += size_of(array);
        } else {
            array->data = ant_app_alloc(size_of(array), 1);
            read_all(file, array->data, size_of(array));
        }
        crc = ant_crc32(crc, array->data, size_of(array));
    }
    finish(file);
    snprintf(digest, sizeof digest, "%08lx", (unsigned long)crc);
    return digest;
}

const ant_array_t *ant_app_input(unsigned index, ant_type_t type) {
    if (!harness.input)
        return NULL;
    if (index >= input_count || inputs[index].type != type)
        ant_app_refuse("the input has no array %u of the type that the app asks for", index);
    return &inputs[index];
}

void ant_app_output(ant_array_t array) {
    if (output_count == MAX_ARRAYS)
        ant_app_refuse("an app can have %d arrays of output at most", MAX_ARRAYS);
    outputs[output_count++] = array;
}

const ant_array_t *harness_first_output(void) {
    return output_count && size_of(outputs) ? outputs : NULL;
}

void harness_save_output(void) {
    struct header header = {.count = output_count};
    memcpy(header.magic, magic, sizeof magic);
    for (size_t i = 0; i < output_count; i++) {
        header.shapes[i].type = outputs[i].type;
        header.shapes[i].rows = outputs[i].rows;
        header.shapes[i].columns = outputs[i].columns;
    }
    int file = NO_FILE;
    if (strcmp(harness.output, "-") == 0)
        write_all(file, harness.app->output, strlen(harness.app->output) + 1);
    else if ((file = open(harness.output, O_WRONLY | O_CREAT | O_TRUNC, 0666)) < 0)
        ant_app_refuse("cannot create the output %s", harness.output);
    write_all(file, &header, sizeof header);
    for (size_t i = 0; i < output_count; i++)
        write_all(file, outputs[i].data, size_of(&outputs[i]));
    finish(file);
}

void harness_forget_output(void) {
    output_count = 0;
}
