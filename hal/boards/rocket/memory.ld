/* The real end of RAM comes from the device tree. */
MEMORY { RAM (rwx) : ORIGIN = 0x80000000, LENGTH = 768M }
