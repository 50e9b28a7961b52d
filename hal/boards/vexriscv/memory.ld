/* As much as the simulator has. The SoC tells the firmware how much there really is. */
MEMORY { RAM (rwx) : ORIGIN = 0x80000000, LENGTH = 32M }

/* vexriscv-model shares this file. Its runtime is larger, but the program and the libraries must lie
 * at the same places in the instruction cache, or other lines would evict each other. So they start
 * at a multiple of its size, and both boards link what only that one calls. */
boot_code_step = 4K;
EXTERN(__bswapsi2 __ucmpdi2)
