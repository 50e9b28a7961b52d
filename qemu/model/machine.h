/* The one machine that this QEMU runs: its settings, its start and its end.
 *
 * Arguments: every chip parameter as section.key=value; `vlen=BITS`; `ideal=on`; `shuffle=SEED`;
 * `debugged=on` and `release=PIPE`, which turns.h explains; `analyses=FOLDER`, which taps.h does;
 * and `log=FILE`, for lines of "clock CYCLES" as time passes and "mark HOST_NANOSECONDS" when the
 * counters are read. */
#ifndef MODEL_MACHINE_H
#define MODEL_MACHINE_H

#include "model.h"

struct machine {
    struct hart harts[MODEL_MAX_HARTS]; /* by QEMU's numbering, which is the harts' ids */
    struct model model;
    bool rv32, debugged, shuffled, analysed;
};

/* Hidden, so that every callback is spared a load from the offset table. */
extern struct machine machine __attribute__((visibility("hidden")));

void machine_init(bool rv32, int argc, char **argv);
void machine_ring(struct hart *hart, const struct segment *doorbell);
void machine_log_progress(uint64_t clock);

static inline bool has_joined(const struct hart *hart) {
    return hart->registers != NULL;
}

#endif
