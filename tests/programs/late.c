/* A stand-in for the reset vector, for a hart that is to come late. */
__asm__(".pushsection .text.boot_start_late, \"axR\"\n"
        ".globl late_start\n"
        "late_start: li t0, 30000000\n"
        "1: addi t0, t0, -1\n"
        "bnez t0, 1b\n"
        "li t0, 0x1000\n"
        "jr t0\n"
        ".popsection");
