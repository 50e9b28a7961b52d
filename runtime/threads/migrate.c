/* Moves a thread to another hart. That hart must not run it before its registers are saved, so a
 * helper thread on its old hart sends it there. The helper cannot run any sooner. */
#include "runtime/kernel/scheduler.h"
#include "runtime/memory/cache.h"
#include "runtime/tasks/tasks.h"
#include "runtime/threads/thread.h"

struct migration {
    struct ant__thread *thread;
    struct hart *destination;
    bool is_due;
};

static void *send(void *argument) {
    const struct migration *migration = argument;
    while (!migration->is_due) /* its maker may yet wait for a lock */
        ant_thread_yield();
    migration->thread->hart = migration->destination;
    ant__thread_post(migration->thread);
    return NULL;
}

void ant__thread_migrate(unsigned hart, void (*counted)(unsigned hart)) {
    struct migration migration = {ant__current, ant__claim_hart((int)hart), false};
    ant_thread_t *helper = ant_thread_create(ANT_THIS_HART, send, &migration, 0);
    if (!helper)
        ant_panic("there is no room to move this thread to hart %u", hart);
    ant_thread_detach(helper);
    counted(hart);
    ant__tasks_thread_end();
    migration.is_due = true;
    ant__thread_suspend();
    ant__own_cache = NULL;
    ant__tasks_thread_begin();
}
