/* Reading and writing. The bytes move straight to and from the program's pages. */
#include <string.h>

#include "runtime/kernel/console.h"
#include "runtime/libc/proxy/input.h"
#include "runtime/linux/files/files.h"
#include "runtime/linux/memory/memory.h"
#include "runtime/linux/threads/task.h"

enum { MAX_VECTOR = 1024, MAX_TRANSFER = 0x7ffff000 }; /* as in Linux */
enum { POLLIN = 1, POLLOUT = 4, POLLNVAL = 0x20 };

struct buffer {
    uint64_t address, size;
};

static struct proxy_input input;

/* SplitMix64, from the same seed in every run. */
static int64_t read_random(char *bytes, size_t size) {
    static uint64_t state;
    for (size_t i = 0; i < size; i += sizeof state) {
        uint64_t z = state += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        z ^= z >> 31;
        memcpy(bytes + i, &z, linux_min(sizeof z, size - i));
    }
    return (int64_t)size;
}

static int64_t read_input(char *bytes, size_t size, bool may_wait) {
    size = may_wait || input.next < input.end ? ant__proxy_input(&input, size) : 0;
    memcpy(bytes, input.packet.bytes + input.next, size);
    input.next += size;
    return (int64_t)size;
}

/* `done` bytes of the call have moved already. */
static int64_t move_run(bool writes, struct linux_file file, char *bytes, size_t size,
                        int64_t offset, int64_t done) {
    bool is_positioned = offset != LINUX_OWN_POSITION;
    switch (file.kind) {
    case LINUX_FILE_ON_HOST:
        return LINUX_HOST(is_positioned ? (writes ? SYS_PWRITE : SYS_PREAD)
                                        : (writes ? SYS_WRITE : SYS_READ),
                          {file.handle, offset + done}, .input = writes ? bytes : NULL,
                          .output = writes ? NULL : bytes, .size = size);
    case LINUX_FILE_INPUT:
        return read_input(bytes, size, !done);
    case LINUX_FILE_RANDOM:
        return writes ? (int64_t)size : read_random(bytes, size);
    default:
        ant__console_write(file.kind == LINUX_FILE_OUTPUT ? CHANNEL_OUTPUT : CHANNEL_ERROR, bytes,
                           size);
        return (int64_t)size;
    }
}

/* Adds to *done. Returns 0 if the whole buffer has moved; else an error, or 1. */
static int64_t move(bool writes, struct linux_file file, struct buffer buffer, int64_t offset,
                    int64_t *done) {
    for (uint64_t size; (size = linux_min(buffer.size, (uint64_t)(MAX_TRANSFER - *done)));) {
        char *run =
            linux_user_run(buffer.address, &size, writes ? LINUX_PROT_READ : LINUX_PROT_WRITE);
        int64_t moved = run ? move_run(writes, file, run, size, offset, *done) : -LINUX_EFAULT;
        if (moved < 0)
            return moved;
        *done += moved;
        if ((uint64_t)moved < size)
            return 1;
        buffer = (struct buffer){buffer.address + size, buffer.size - size};
    }
    return 0;
}

static int64_t check(bool writes, struct linux_file file, int64_t offset) {
    if (file.kind == LINUX_FILE_CLOSED || (file.flags & LINUX_O_ACCMODE) == !writes)
        return -LINUX_EBADF;
    if (offset == LINUX_OWN_POSITION)
        return 0;
    return offset < 0 ? -LINUX_EINVAL : file.kind == LINUX_FILE_ON_HOST ? 0 : -LINUX_ESPIPE;
}

static int64_t transfer(bool writes, struct linux_file file, struct buffer buffer, int64_t offset) {
    int64_t done = 0;
    int64_t outcome = check(writes, file, offset);
    outcome = outcome ? outcome : move(writes, file, buffer, offset, &done);
    return linux_file_unlock(done || outcome > 0 ? done : outcome);
}

int64_t linux_transfer(bool writes, int descriptor, uint64_t buffer, uint64_t size,
                       int64_t offset) {
    return transfer(writes, linux_file_lock(descriptor), (struct buffer){buffer, size}, offset);
}

int64_t linux_getrandom(uint64_t buffer, uint64_t size) {
    linux_file_lock(-1);
    return transfer(false, (struct linux_file){.kind = LINUX_FILE_RANDOM},
                    (struct buffer){buffer, size}, LINUX_OWN_POSITION);
}

int64_t linux_transfer_vector(bool writes, int descriptor, uint64_t vector, uint64_t count,
                              int64_t offset) {
    struct linux_file file = linux_file_lock(descriptor);
    int64_t done = 0;
    int64_t outcome = count > MAX_VECTOR ? -LINUX_EINVAL : check(writes, file, offset);
    for (struct buffer buffer; !outcome && count--; vector += sizeof buffer) {
        outcome = LINUX_GET(buffer, vector);
        outcome = outcome ? outcome : move(writes, file, buffer, offset, &done);
    }
    return linux_file_unlock(done || outcome > 0 ? done : outcome);
}

/* Every file is always ready: while a read waits for the host, no cycle passes. */
int64_t linux_ppoll(uint64_t entries, uint64_t count, uint64_t timeout) {
    struct {
        int32_t descriptor;
        int16_t events, happened;
    } entry;
    int64_t ready = 0;
    if (count > LINUX_DESCRIPTORS)
        return -LINUX_EINVAL;
    for (; count--; entries += sizeof entry) {
        if (LINUX_GET(entry, entries))
            return -LINUX_EFAULT;
        bool is_open = linux_file_unlock(linux_file_lock(entry.descriptor).kind);
        entry.happened = (int16_t)(is_open ? entry.events & (POLLIN | POLLOUT)
                                           : POLLNVAL * (entry.descriptor >= 0));
        ready += entry.happened != 0;
        if (LINUX_PUT(entries, entry))
            return -LINUX_EFAULT;
    }
    return ready ? ready : linux_sleep(timeout, false, 0);
}
