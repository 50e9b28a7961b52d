/* Reaches the devices of `virt` through QEMU's qtest protocol, as its plugin interface cannot. */
#ifndef MODEL_PLUGIN_QTEST_H
#define MODEL_PLUGIN_QTEST_H

#include "sim/model.h"

void qtest_init(int socket);

/* Sends one command on behalf of the running hart. Returns the answer's number, if it has one. */
uint64_t qtest(const struct hart *hart, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Waits for something to read. Returns false if QEMU may be stopping the machine, for which it
 * needs the hart back. */
bool qtest_await(const struct hart *hart, int file);

#endif
