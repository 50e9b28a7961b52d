/* main_ram, where litex_term loads a kernel. The BIOS's SRAM, where the harts wait, is left alone. */
MEMORY { RAM (rwx) : ORIGIN = litex_ram, LENGTH = litex_ram_bytes }
