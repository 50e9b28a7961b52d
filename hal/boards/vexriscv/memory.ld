/* As much as the simulator has. The SoC tells the firmware how much there really is. */
MEMORY { RAM (rwx) : ORIGIN = 0x80000000, LENGTH = 32M }
