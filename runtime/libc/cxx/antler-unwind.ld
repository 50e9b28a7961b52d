/* A C++ program keeps its unwinding rules, and has room for their index: see find_fde.c. An entry
 * there takes 8 bytes, and an FDE at least 20. */
.eh_frame : {
    ant__eh_frame = .;
    KEEP(*(.eh_frame))
} >CODE :code
.fde_index : ALIGN(4) {
    ant__fde_index = .;
    LONG(0)
    . += SIZEOF(.eh_frame) / 20 * 8;
} >CODE :code
