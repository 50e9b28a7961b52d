/* The parts of a failure's report. Those that return print on a console that has been seized. */
#ifndef RUNTIME_KERNEL_PANIC_H
#define RUNTIME_KERNEL_PANIC_H

#include "runtime/kernel/chip.h"

/* Gives an object's name, or NULL. The first ant_name() sets this hook. */
typedef const char *ant__name_fn(const void *object);
extern hal_word_t ant__name_hook;

/* `action` is what the caller did to the lock. */
_Noreturn void ant__panic_on_lock(const char *action, const void *lock, hal_word_t owner);
_Noreturn void ant__failed(void);
void ant__print_thread(const struct ant__thread *thread);
void ant__print_object(const char *kind, const void *object);
void ant__print_owner(hal_word_t owner);
void ant__print_trace(const struct ant__thread *thread, const struct hal_trace *trace);

#endif
