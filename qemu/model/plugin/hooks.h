/* Where the analyses attach to the machine. They only look: see analysis/analysis.h. */
#ifndef MODEL_PLUGIN_HOOKS_H
#define MODEL_PLUGIN_HOOKS_H

#include "isa/segment.h"
#include "plugin/qemu_api.h"

/* Hooks the segment that begins at instruction `first`. The model's callbacks must come before. */
void hooks_attach(struct qemu_plugin_tb *block, size_t first, const struct segment *segment);
/* Only to those that tell parallel phases from serial ones. */
void hooks_attach_to_markers(struct qemu_plugin_tb *block, size_t first,
                             const struct segment *segment);
/* For the events of a Linux program. */
void hooks_attach_to_libgomp(struct qemu_plugin_tb *block, size_t first,
                             const struct segment *segment);

#endif
