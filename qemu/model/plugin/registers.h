/* The harts' integer registers, which QEMU's plugin interface cannot write before version 10.1.
 *
 * Translated code keeps a pointer to the hart's state in one host register, and that state begins
 * with the integer registers. If the check of this fails, or the host is no x86-64, the model does
 * without them. */
#ifndef MODEL_PLUGIN_REGISTERS_H
#define MODEL_PLUGIN_REGISTERS_H

/* A callback for each hart's JOIN. It sets the hart's `register_file`. */
void registers_find(unsigned vcpu, void *unused);

#endif
