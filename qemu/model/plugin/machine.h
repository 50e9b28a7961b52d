/* The one machine that this QEMU runs: its settings, its start and its end.
 *
 * Arguments: every chip parameter as section.key=value; `vlen=BITS`; `ideal=on`; `shuffle=SEED`;
 * `fibers=off`, `debugged=on` and `release=PIPE`, which handoff.h explains; `analyses=FOLDER`,
 * which analysis/analysis.h does; `qtest=SOCKET`; `supervisor=on`, `serial=PIPE` and `typed=on`,
 * for interrupts.h; and `log=FILE`, for lines of "clock CYCLES" as time passes. */
#ifndef MODEL_PLUGIN_MACHINE_H
#define MODEL_PLUGIN_MACHINE_H

#include "isa/segment.h"
#include "sim/model.h"

struct machine {
    struct hart harts[MODEL_MAX_HARTS]; /* by QEMU's numbering, which is the harts' ids */
    bool debugged, shuffled;
    bool tracked;  /* the analyses follow doorbells and some markers */
    bool analysed; /* and every segment and access */
};

extern struct machine machine __attribute__((visibility("hidden")));

void machine_init(bool rv32, int argc, char **argv);
void machine_ring(struct hart *hart, const struct segment *doorbell);
/* For a machine that has been stopped: has the analyses record what they have so far. */
void machine_cut_short(void);
void machine_log_progress(uint64_t clock);

static inline bool has_joined(const struct hart *hart) {
    return hart->registers != NULL;
}

#endif
