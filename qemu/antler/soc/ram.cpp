/* rocket.v's RAM is the file `ram`, which QEMU maps too. Beyond its end, reads give 0. */
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "Vsoc__Dpi.h"

static uint8_t *word_at(uint32_t offset) {
    static const int file = open("ram", O_RDWR);
    static const off_t size = lseek(file, 0, SEEK_END);
    static void *const ram = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (ram == MAP_FAILED) {
        perror("antler: the simulator's RAM");
        abort();
    }
    return offset < size ? static_cast<uint8_t *>(ram) + offset : nullptr;
}

long long ram_read(int offset) {
    long long data = 0;
    if (const uint8_t *word = word_at(offset))
        memcpy(&data, word, sizeof data);
    return data;
}

void ram_write(int offset, long long data, char mask) {
    uint8_t *word = word_at(offset);
    for (int i = 0; word && i < 8; i++)
        if (mask >> i & 1)
            word[i] = data >> 8 * i;
}
