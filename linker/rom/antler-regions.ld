/* Code and constants stay in ROM, and boot copies the data from there. */
REGION_ALIAS("CODE", ROM);
boot_is_in_rom = 1;
