/* Hands over as LiteX's BIOS does: all harts wait on a flag, and then enter with the same
 * arguments. It runs on QEMU's virt, whose UART has its data at +0 too. */
    .globl _start
_start:
    csrr t0, mhartid
    la t1, flag
    bnez t0, wait
    li t0, 0x10000004           /* a spare register of the 16550 stands in for txfull */
    sb zero, (t0)
    fence
    sw t1, (t1)
wait:
    lw t0, (t1)
    beqz t0, wait
    li a0, 0
    li a1, 0
    li a2, 0
    li t0, MAIN_RAM
    jr t0

    .data
flag:
    .word 0
