/* The image runs where it is loaded. With RUNS_IN_ROM, rom/ has this file instead. */
REGION_ALIAS("CODE", RAM);
boot_is_in_rom = 0;
