/* Where the analyses attach to the machine. They only look: see analyses/analyses.h. */
#ifndef MODEL_TAPS_H
#define MODEL_TAPS_H

#include "model.h"
#include "qemu_api.h"

/* `folder` holds the file "request", and receives what the analyses find. */
void analyses_init(const char *folder);
/* Completes their files, as the run ends on that hart. */
void analyses_finish(const struct hart *hart);

/* Taps the segment that begins at instruction `first`. The model's callbacks must come before. */
void taps_attach(struct qemu_plugin_tb *block, size_t first, const struct segment *segment);

#endif
