/* All harts start at ORIGIN, and must all see the same in this RAM. */
MEMORY { RAM (rwx) : ORIGIN = 0x80000000, LENGTH = 128K }
