/* Added to the system's script: the table of apps, as in linker/antler.ld. */
SECTIONS {
    .ant_apps : {
        ant__apps_start = .;
        KEEP(*(SORT_BY_NAME(.ant_apps.*)))
        ant__apps_end = .;
    }
} INSERT AFTER .rodata;
