#include "plugin/machine.h"

#include "analysis/analysis.h"
#include "check/check.h"
#include "device/csr.h"
#include "device/device.h"
#include "plugin/handoff.h"
#include "plugin/interrupts.h"
#include "plugin/qtest.h"

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CYCLES_BETWEEN_LOGS = 1 << 20, STILL_MICROSECONDS = 50000 };

struct machine machine;

static int log_file = -1;

static void attach(const struct segment *doorbell) {
    uint64_t pointer = doorbell->start + 8;
    int32_t distance;
    memcpy(&distance, (void *)(model.guest_to_host + pointer), sizeof distance);
    model.guest_layout = (void *)(model.guest_to_host + pointer + (uint64_t)(int64_t)distance);
    if (model.guest_layout->version != HAL_DEVICE_VERSION)
        die("the image was built for another version of the model: rebuild it");
    model.guest_layout->clock_hz = model.chip.clock_mhz * UINT64_C(1000000);
    model.guest_layout->ideal = model.chip.ideal;
    model.layout = *model.guest_layout;
}

static void start(void) {
    static struct hart *by_index[MODEL_MAX_HARTS];
    model.layout = *model.guest_layout;
    const struct hal_device_hart *table = model_ram(model.layout.hart_table, 0);
    for (unsigned i = 0; i < model.layout.harts; i++)
        by_index[i] = &machine.harts[table[i].id];
    model.harts = by_index;
    uint64_t sparse = model.layout.ram_start + model_dense_ram();
    use_huge_pages((void *)(model.guest_to_host + sparse), model.layout.ram_end - sparse, false);
    device_start();
    if (machine.tracked)
        analyses_start();
}

void machine_ring(struct hart *hart, const struct segment *doorbell) {
    if (doorbell->command == HAL_DEVICE_ATTACH) {
        attach(doorbell);
    } else if (doorbell->command == HAL_DEVICE_JOIN) {
        handoff_join(hart, model.guest_layout->harts, start);
    } else if (doorbell->command == HAL_DEVICE_EXIT) {
        if (has_joined(hart) && machine.tracked) {
            bool has_failed = hart->registers->argument[0] == STATUS_SOFTWARE;
            if (request.check && !has_failed)
                check_finish();
            analyses_finish(hart->clock, has_failed);
        }
        /* QEMU's own exit would wait for the threads that are held here; a debugger needs it. */
        if (has_joined(hart) && !machine.debugged)
            _exit((int)hart->registers->argument[0]);
    } else if (has_joined(hart) && doorbell->command == CSR_COMMAND) {
        csr_fill_window(hart);
    } else if (has_joined(hart)) {
        if (machine.tracked)
            analyses_before_command(hart, doorbell->command);
        device_command(hart, doorbell->command);
        if (machine.tracked && has_joined(hart)) /* it may have been let go in its sleep */
            analyses_after_command(hart, doorbell->command);
    }
}

static uint64_t sum_of_clocks(void) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < MODEL_MAX_HARTS; i++)
        sum += __atomic_load_n(&machine.harts[i].clock, __ATOMIC_ACQUIRE);
    return sum;
}

void machine_cut_short(void) {
    uint64_t sum = 0;
    /* QEMU does not say when the hart whose turn it is has come to the end of its block. */
    for (uint64_t before = 1; machine.tracked && sum != before; sum = sum_of_clocks()) {
        before = sum;
        usleep(STILL_MICROSECONDS);
    }
    if (!sum)
        return;
    uint64_t latest = 0;
    for (unsigned i = 0; i < model.layout.harts; i++)
        latest = max_u64(latest, model.harts[i]->clock);
    analyses_finish(latest, true);
}

void machine_log_progress(uint64_t clock) {
    static uint64_t next_log;
    if (clock >= next_log) {
        dprintf(log_file, "clock %" PRIu64 "\n", clock);
        next_log = clock + CYCLES_BETWEEN_LOGS;
    }
}

static int monitor = -1; /* QEMU's, under a debugger */

/* QEMU answers `stop` only once this hart has left its block, so only the command before it can be
 * waited for. */
static void stop_in_debugger(void) {
    enum { MILLISECONDS_TO_ANSWER = 1000, MICROSECONDS_TO_ACT = 30000 };
    char answers[4096];
    while (recv(monitor, answers, sizeof answers, MSG_DONTWAIT) > 0)
        continue;
    dprintf(monitor, "{\"execute\": \"qmp_capabilities\"} {\"execute\": \"stop\"}");
    poll(&(struct pollfd){.fd = monitor, .events = POLLIN}, 1, MILLISECONDS_TO_ANSWER);
    usleep(MICROSECONDS_TO_ACT);
}

void machine_init(bool rv32, int argc, char **argv) {
    static const struct segment nothing;
    bool ideal = false;
    bool fibers = true;
    const char *analyses = NULL;
    int release_pipe = -1;
    int qtest_socket = -1;
    int serial = -1;
    bool supervisor = false;
    bool typed = false;

    for (int i = 0; i < argc; i++) {
        if (strcmp(argv[i], "ideal=on") == 0)
            ideal = true;
        else if (strcmp(argv[i], "fibers=off") == 0)
            fibers = false;
        else if (strcmp(argv[i], "supervisor=on") == 0)
            supervisor = true;
        else if (strcmp(argv[i], "typed=on") == 0)
            typed = true;
        else if (strcmp(argv[i], "debugged=on") == 0)
            machine.debugged = true;
        else if (sscanf(argv[i], "shuffle=%" SCNu64, &model.shuffle_state) == 1)
            machine.shuffled = true;
        else if (sscanf(argv[i], "release=%d", &release_pipe) == 1 ||
                 sscanf(argv[i], "qtest=%d", &qtest_socket) == 1 ||
                 sscanf(argv[i], "monitor=%d", &monitor) == 1 ||
                 sscanf(argv[i], "serial=%d", &serial) == 1 ||
                 sscanf(argv[i], "vlen=%" SCNu32, &model.chip.vlen) == 1)
            continue;
        else if (strncmp(argv[i], "log=", 4) == 0)
            log_file = open(argv[i] + 4, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
        else if (strncmp(argv[i], "analyses=", 9) == 0)
            analyses = argv[i] + 9;
        else if (!chip_set(&model.chip, argv[i]))
            die("cannot use the argument %s", argv[i]);
    }
    if (chip_fault(&model.chip))
        die("%s", chip_fault(&model.chip));
    if (ideal)
        chip_make_ideal(&model.chip);

    if (analyses)
        analyses_init(analyses);
    if (request.check)
        check_init(analyses);
    request.on_finding = monitor < 0 ? NULL : stop_in_debugger;
    machine.tracked = analyses != NULL;
    machine.analysed = request.observes;
    model.rv32 = rv32;
    for (unsigned i = 0; i < MODEL_MAX_HARTS; i++)
        machine.harts[i] =
            (struct hart){.limit = NEVER, .segment = &nothing, .free_size = UINT64_MAX};
    qtest_init(qtest_socket);
    interrupts_init(supervisor, serial, typed);
    handoff_init(fibers, release_pipe);
}
