/* A Linux process that acts as the machine. Its arguments are: HARTS RAM_BYTES "BOOT ARGUMENTS". */
#include "hal/boards/host/host.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000 };

uint64_t hal_host_epoch;
static sem_t interrupts[HAL_MAX_HARTS];

void hal_board_init(void) {
    hal_host_epoch = hal_board_cycles();
}

void hal_board_put(char byte) {
    while (write(STDOUT_FILENO, &byte, 1) < 0 && errno == EINTR)
        continue;
}

void hal_board_exit(int status) {
    _exit(status);
}

void hal_host_exit(int status) {
    (void)status;
}

uint64_t hal_board_clock_hz(void) {
    return NANOSECONDS;
}

void hal_board_interrupt(uintptr_t id) {
    sem_post(&interrupts[id]);
}

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    int saved = errno;
    uint64_t end = deadline + hal_host_epoch;
    if (deadline == HAL_NEVER)
        sem_wait(&interrupts[self->id]);
    else
        sem_clockwait(&interrupts[self->id], CLOCK_MONOTONIC,
                      &(struct timespec){(time_t)(end / NANOSECONDS), (long)(end % NANOSECONDS)});
    errno = saved;
}

static void discover_machine(int argc, char **argv) {
    unsigned long harts = argc == 4 ? strtoul(argv[1], NULL, 10) : 0;
    if (!harts || harts > HAL_MAX_HARTS ||
        snprintf(hal_machine.arguments, HAL_ARGUMENTS_MAX, "%s", argv[3]) >= HAL_ARGUMENTS_MAX)
        ant__refuse("usage: %s HARTS RAM_BYTES \"BOOT ARGUMENTS\"", argv[0]);
    size_t size = strtoull(argv[2], NULL, 10);
    void *ram = mmap(NULL, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (ram == MAP_FAILED)
        ant__refuse("the host cannot give %s bytes of RAM", argv[2]);

    hal_machine.ram_start = hal_machine.free_start = (uintptr_t)ram;
    hal_machine.ram_end = (uintptr_t)ram + size;
    hal_machine.tls_image = ""; /* the C library makes each pthread's own */
    for (; hal_machine.hart_count < harts; hal_machine.hart_count++) {
        hal_machine.ids[hal_machine.hart_count] = hal_machine.hart_count;
        sem_init(&interrupts[hal_machine.hart_count], 0, 0);
    }
}

static void run_hart(void *hart) {
    hal_hart_online(hart);
    host_bind_hart();
    ant__run_hart();
}

int __wrap_main(int argc, char **argv);
int __wrap_main(int argc, char **argv) {
    hal_init(0, 0);
    discover_machine(argc, argv);
    ant__lay_out();
    host_catch_signals();
    for (unsigned i = 0; i < hal_machine.hart_count; i++) {
        struct hal_hart *hart = hal_machine.harts[i];
        if (!host_start(hart->stack_top - hart->stack_bottom, run_hart, hart))
            ant__refuse("the host cannot start a pthread for hart %u", i);
    }
    host_await_timeout();
}
