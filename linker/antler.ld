/* The image, for every board. The board's memory.ld gives the region RAM, and perhaps ROM.
 *
 * Code and constants come first, then data on a page of its own: QEMU slows down every store to a
 * page that holds code. The boot stack follows .bss, and all RAM after the image is the runtime's.
 * The linker puts a program's own sections after .rodata, .data or .bss, whichever is most alike. */
OUTPUT_ARCH(riscv)
ENTRY(boot_start)
INCLUDE memory.ld
INCLUDE antler-regions.ld
boot_ram_end = ORIGIN(RAM) + LENGTH(RAM);
/* memory.ld may ask for the program's and the libraries' code to start at a multiple of this. */
boot_code_step = DEFINED(boot_code_step) ? boot_code_step : 1;

PHDRS {
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
    tls PT_TLS;
}

SECTIONS {
    .text : {
        boot_image_start = .;
        KEEP(*(.text.boot_start))
        boot_runtime_start = .;
        *libantler.a:*(.text .text.*)
        *libantler-irq.a:*(.text .text.*)
        *libgomp.a:*(.text .text.*)
        boot_runtime_end = .;
        . = ALIGN(boot_code_step);
        EXCLUDE_FILE(*libantler-*.a:* *libstdc++.a:* *libc.a:* *libm.a:* *libgcc.a:*) *(.text .text.*)
        INPUT_SECTION_FLAGS(SHF_EXECINSTR) *(EXCLUDE_FILE(*.a:*) *)
        . = ALIGN(boot_code_step);
        boot_library_start = .;
        *libantler-*.a:*(.text .text.*)
        boot_glue_end = .;
        *(.text .text.*)
        boot_code_end = .;
    } >CODE :code

    .rodata : {
        *(.rodata .rodata.* .gcc_except_table .gcc_except_table.*)
        . = ALIGN(8);
        ant__apps_start = .;
        KEEP(*(SORT_BY_NAME(.ant_apps.*)))
        ant__apps_end = .;
        __preinit_array_start = .;
        KEEP(*(.preinit_array))
        __preinit_array_end = .;
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
        __fini_array_end = .;
    } >CODE :code

    INCLUDE antler-unwind.ld

    /* The first values of variables that each cluster, and each hart, gets a copy of. */
    ant_per_cluster : { *(ant_per_cluster) } >CODE :code
    ant_per_hart : { *(ant_per_hart) } >CODE :code

    /* Each hart gets a copy of these two. QEMU is slow to write to a page that has code, so data
     * starts a new one unless RAM is short. */
    . = .; /* what follows comes after a program's own sections */
    boot_data_load = ALIGN(LENGTH(RAM) < 1M || boot_is_in_rom ? 64 : 4096);
    boot_ram_start = boot_is_in_rom ? ORIGIN(RAM) : boot_image_start;
    .tdata (boot_is_in_rom ? ORIGIN(RAM) : boot_data_load) : AT(boot_data_load) {
        boot_tls_start = .;
        *(.tdata.hot)
        *(.tdata .tdata.*)
    } >RAM :data :tls
    .tbss : { *(.tbss .tbss.* .tcommon) } >RAM :data :tls

    .data : ALIGN(64) {
        *(.data .data.*)
        *(.got .got.plt)
        __global_pointer$ = . + 0x800;
        *(.sdata.first)
        *(.srodata .srodata.*)
        *(.sdata .sdata.*)
        . = ALIGN(8);
        boot_tls_shape = .;
        LONG(SIZEOF(.tdata))
        LONG(SIZEOF(.tbss) ? ADDR(.tbss) + SIZEOF(.tbss) - ADDR(.tdata) : SIZEOF(.tdata))
        LONG(MAX(ALIGNOF(.tdata), ALIGNOF(.tbss)))
    } >RAM :data

    .bss (NOLOAD) : ALIGN(16) {
        boot_bss_start = .;
        *(.sbss .sbss.* .scommon)
        *libantler.a:*(.bss .bss.* COMMON)
        . = ALIGN(16);
        boot_bss_end = .;
        . += 4096;
        boot_stack_top = .;
    } >RAM :data

    /* A program's arrays may be huge, so no loader is asked to clear them. */
    .bss.program (NOLOAD) : ALIGN(16) {
        *(.bss .bss.* COMMON)
        . = ALIGN(16);
        boot_variables_end = .;
    } >RAM :NONE

    /* Nothing ever writes here but the program, so it keeps its contents over a reset. */
    .noinit (NOLOAD) : ALIGN(16) {
        *(.noinit .noinit.*)
        . = ALIGN(16);
        boot_image_end = .;
    } >RAM :NONE
    /* Where return addresses end. OpenCL's kernels are loaded into .noinit. */
    boot_callers_end = DEFINED(ant__cl_code) ? boot_image_end : boot_code_end;
    ASSERT(!boot_is_in_rom || boot_data_load + (boot_bss_start - boot_tls_start) <= ORIGIN(CODE) + LENGTH(CODE),
           "the image's data does not fit in ROM after its code")

    .ctors 0 (INFO) : { KEEP(*(.ctors .ctors.* .dtors .dtors.*)) }
    ASSERT(SIZEOF(.ctors) == 0, "nothing would run .ctors or .dtors: use .init_array and .fini_array")

    .antler.events 0 : { *(.antler.events) } /* see hal/events.h */
    /* ld reserves an empty relocation for a thread-local variable that is reached through the GOT. */
    .rela.got 0 (INFO) : { *(.rela.got) }
    .rela.dyn : { *(.rela.*) }
    ASSERT(SIZEOF(.rela.dyn) == 0, "Antler images are not relocatable")
    /DISCARD/ : { *(.eh_frame .sframe .note .note.* .iplt .igot.plt) }
}
