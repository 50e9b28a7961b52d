/* Static arrays that reach beyond where QEMU puts the device tree. */
#include <stdint.h>

#define TREE 0xbfe00000U

static volatile char first[700 << 20], second[700 << 20];

int main(void) {
    volatile char *lower = (uintptr_t)first < (uintptr_t)second ? first : second;
    if (TREE - (uintptr_t)lower >= sizeof first + sizeof second)
        return 2;
    for (int i = 0; i < 4096; i++)
        if (((volatile char *)(uintptr_t)TREE)[i] || first[i * 65536] || second[i * 65536])
            return 1;
    return 0;
}
