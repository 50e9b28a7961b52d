/* Spin loops: a hart that only waits for a word to change is suspended until another writes it.
 *
 * A hart that seems to loop is traced for three iterations. If they prove that it would do the same
 * for ever, or until a counter runs out, it is suspended, and later charged for the iterations that
 * it skipped. */
#ifndef MODEL_CPU_SPIN_H
#define MODEL_CPU_SPIN_H

#include "isa/segment.h"
#include "sim/model.h"

enum { SPIN_MAX_INSTRUCTIONS = 64 }; /* in an iteration */

/* How many words are watched, over all harts. While there are none, writes need not be told. */
extern unsigned spin_watched __attribute__((visibility("hidden")));

void spin_init(void);

/* Whether `size` bytes of code, run as a loop, would only poll memory with plain loads, and count.
 */
bool spin_is_polling_loop(const void *code, size_t size);

/* The hart has arrived at a segment that synchronises, or at the end of its quantum. Either may
 * start a trace. */
void spin_on_synchronise(struct hart *hart);
void spin_on_quantum_end(struct hart *hart);

/* While hart->traced. The first is called between arriving at a segment and executing it, and may
 * suspend the hart. The second is called after each access, before any other hart runs. */
void spin_trace_segment(struct hart *hart);
void spin_trace_access(struct hart *hart, uint64_t address, unsigned size);

/* `writer`, or its DMA, has written those bytes at `time`. */
void spin_on_write(struct hart *writer, uint64_t address, uint64_t size, uint64_t time);

#endif
