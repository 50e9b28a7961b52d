/* As virt's, but the first 2 MiB are the firmware's. */
MEMORY { RAM (rwx) : ORIGIN = 0x80200000, LENGTH = 2040M }
