/* Where the image may lie. The real end of RAM comes from the device tree; QEMU puts that tree
 * below 3 GiB, and the image has to stay clear of it. */
MEMORY { RAM (rwx) : ORIGIN = 0x80000000, LENGTH = 1020M }
