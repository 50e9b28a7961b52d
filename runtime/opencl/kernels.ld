/* A program's kernels, which are linked when a device first runs one of them. exports.ld has the
 * addresses in that device's image. */
INCLUDE exports.ld
ENTRY(ant__cl_kernels)

PHDRS { all PT_LOAD FLAGS(5); }

SECTIONS {
    .text : { *(.text .text.*) } :all
    .rodata : { *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) } :all
    /DISCARD/ : { *(.eh_frame .riscv.attributes) }
}
