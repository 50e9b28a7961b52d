/* The first flash of QEMU's virt, where a store changes nothing. */
MEMORY {
    ROM : ORIGIN = 0x20000000, LENGTH = 1M
    RAM : ORIGIN = 0x80000000, LENGTH = 16M
}
