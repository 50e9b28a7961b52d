/* The cycles that threads have waited for named locks, with LOCK_WAITS=1. */
#ifndef RUNTIME_DEBUG_NAMES_H
#define RUNTIME_DEBUG_NAMES_H

#include <antler/private/report.h>

void ant__reset_lock_waits(void);
/* Cycles by name, since the reset, in a block of DRAM; absent without LOCK_WAITS=1. */
struct ant__field ant__lock_waits(void);

#endif
