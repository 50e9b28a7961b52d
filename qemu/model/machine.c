#include "machine.h"

#include "taps.h"
#include "turns.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { CYCLES_BETWEEN_LOGS = 1 << 20 };

struct machine machine;

static struct model *const model = &machine.model;
static struct hal_device_chip *guest_layout;
static int log_file = -1;

static void attach(const struct segment *doorbell) {
    uint64_t pointer = doorbell->start + 8;
    int32_t distance;
    memcpy(&distance, (void *)(model->guest_to_host + pointer), sizeof distance);
    guest_layout = (void *)(model->guest_to_host + pointer + (uint64_t)(int64_t)distance);
    if (guest_layout->version != HAL_DEVICE_VERSION)
        die("the image was built for another version of the model: rebuild it");
    guest_layout->clock_hz = model->chip.clock_mhz * UINT64_C(1000000);
    guest_layout->ideal = model->chip.ideal;
    model->layout = *guest_layout;
}

static void start(void) {
    static struct hart *by_index[MODEL_MAX_HARTS];
    model->layout = *guest_layout;
    const struct hal_device_hart *table = model_ram(model, model->layout.hart_table, 0);
    for (unsigned i = 0; i < model->layout.harts; i++)
        by_index[i] = &machine.harts[table[i].id];
    model->harts = by_index;
    model_start(model);
}

static void log_mark(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    dprintf(log_file, "mark %lld\n", now.tv_sec * 1000000000LL + now.tv_nsec);
}

void machine_ring(struct hart *hart, const struct segment *doorbell) {
    if (doorbell->command == HAL_DEVICE_ATTACH) {
        attach(doorbell);
    } else if (doorbell->command == HAL_DEVICE_JOIN) {
        turns_join(hart, guest_layout->harts, start);
    } else if (doorbell->command == HAL_DEVICE_EXIT) {
        if (has_joined(hart) && machine.analysed)
            analyses_finish(hart);
        /* QEMU's own exit would wait for the threads that are held here; a debugger needs it. */
        if (has_joined(hart) && !machine.debugged)
            _exit((int)hart->registers->argument[0]);
    } else if (has_joined(hart)) {
        if (doorbell->command == HAL_DEVICE_COUNTERS || doorbell->command == HAL_DEVICE_BEGIN_SPAN)
            log_mark();
        device_command(model, hart, doorbell->command);
    }
}

void machine_log_progress(uint64_t clock) {
    static uint64_t next_log;
    if (clock >= next_log) {
        dprintf(log_file, "clock %" PRIu64 "\n", clock);
        next_log = clock + CYCLES_BETWEEN_LOGS;
    }
}

void machine_init(bool rv32, int argc, char **argv) {
    static const struct segment nothing;
    bool ideal = false;
    const char *analyses = NULL;
    int release_pipe = -1;

    for (int i = 0; i < argc; i++) {
        if (strcmp(argv[i], "ideal=on") == 0)
            ideal = true;
        else if (strcmp(argv[i], "debugged=on") == 0)
            machine.debugged = true;
        else if (sscanf(argv[i], "shuffle=%" SCNu64, &model->shuffle_state) == 1)
            machine.shuffled = true;
        else if (sscanf(argv[i], "release=%d", &release_pipe) == 1 ||
                 sscanf(argv[i], "vlen=%" SCNu32, &model->chip.vlen) == 1)
            continue;
        else if (strncmp(argv[i], "log=", 4) == 0)
            log_file = open(argv[i] + 4, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
        else if (strncmp(argv[i], "analyses=", 9) == 0)
            analyses = argv[i] + 9;
        else if (!chip_set(&model->chip, argv[i]))
            die("cannot use the argument %s", argv[i]);
    }
    if (chip_fault(&model->chip))
        die("%s", chip_fault(&model->chip));
    if (ideal)
        chip_make_ideal(&model->chip);

    machine.analysed = analyses != NULL;
    if (analyses)
        analyses_init(analyses);
    machine.rv32 = rv32;
    for (unsigned i = 0; i < MODEL_MAX_HARTS; i++)
        machine.harts[i] =
            (struct hart){.limit = NEVER, .segment = &nothing, .free_size = UINT64_MAX};
    turns_init(model, machine.harts, machine.debugged, release_pipe);
}
