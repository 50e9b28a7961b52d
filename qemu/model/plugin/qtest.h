/* Raises interrupts, which QEMU's plugin interface cannot do. The model writes to the devices of
 * `virt` through QEMU's qtest protocol instead. */
#ifndef MODEL_PLUGIN_QTEST_H
#define MODEL_PLUGIN_QTEST_H

void qtest_init(int socket);

/* Sets the hart's msip. The hart takes the interrupt when its block ends. */
void qtest_interrupt(unsigned vcpu);

#endif
