/* Where the image may lie: within the 2 GiB that its code can address. The real end of RAM comes
 * from the device tree. QEMU puts that just below 3 GiB, where only zeroed variables may reach. */
MEMORY { RAM (rwx) : ORIGIN = 0x80000000, LENGTH = 2040M }
