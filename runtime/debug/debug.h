/* What the rest of the runtime asks of runtime/debug, and its parts of each other. */
#ifndef RUNTIME_DEBUG_DEBUG_H
#define RUNTIME_DEBUG_DEBUG_H

#include <antler/private/report.h>

#include "runtime/core/chip.h"

/* names.c */
const char *ant__name_of(const void *object);
void ant__count_wait(const void *lock, uint64_t cycles);
void ant__reset_lock_waits(void);
/* Cycles by name, since the reset, in a block of DRAM; absent without LOCK_WAITS=1. */
struct ant__field ant__lock_waits(void);

/* fail.c. Those that return print on a console that has been seized. */
_Noreturn void ant__fail_on_lock(const char *deed, const void *lock, hal_word_t owner);
_Noreturn void ant__failed(void);
void ant__print_context(const struct ant__context *context);
void ant__print_object(const char *what, const void *object);
void ant__print_holder(hal_word_t owner);
void ant__print_trace(const struct ant__context *context, const struct hal_trace *trace);

#endif
