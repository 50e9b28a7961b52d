/* Which hart a task runs on. It stays there until its affinity excludes that hart. */
#include "runtime/linux/fault_report.h"
#include "runtime/linux/memory/memory.h"
#include "runtime/linux/threads/task.h"

static unsigned tasks_on[HAL_MAX_HARTS];
static unsigned last_claimed;

void linux_count_task(unsigned hart, int change) {
    tasks_on[hart] += change;
}

/* The search goes on from the last hart, so it mostly ends at once. */
unsigned linux_claim_hart(const ant_hart_set_t *set) {
    unsigned best = HAL_MAX_HARTS;
    unsigned hart = tasks_on[0] ? last_claimed : ant_harts() - 1;
    for (unsigned left = ant_harts(); left && (best == HAL_MAX_HARTS || tasks_on[best]); left--) {
        hart = hart + 1 < ant_harts() ? hart + 1 : 0;
        if (ant_hart_set_has(set, hart) &&
            (best == HAL_MAX_HARTS || tasks_on[hart] < tasks_on[best]))
            best = hart;
    }
    tasks_on[best]++;
    return last_claimed = best;
}

/* A kernel thread stays on its hart, and its stack in that scratch. So the task gets a new one. */
void linux_follow_affinity(void) {
    struct task *self = linux_current;
    ant__spin_lock(&linux_tasks_lock);
    bool moves = self->must_move && !ant_hart_set_has(&self->affinity, self->hart);
    self->must_move = false;
    if (moves) {
        linux_count_task(self->hart, -1);
        self->hart = linux_claim_hart(&self->affinity);
    }
    ant__spin_unlock(&linux_tasks_lock);
    if (!moves)
        return;
    self->start = self->frame->registers;
    if (!linux_task_launch(self))
        LINUX_FAIL("there is no room to move this thread to hart %u; raise RAM", self->hart);
    linux_thread_end();
}

int64_t linux_sched_setaffinity(int tid, uint64_t size, uint64_t mask) {
    ant_hart_set_t set = {0};
    if (linux_copy_in(&set, mask, linux_min(size, sizeof set)))
        return -LINUX_EFAULT;
    uint32_t any = 0;
    for (unsigned i = 0; i < sizeof set / sizeof *set.bits; i++) {
        unsigned harts = ant_harts() - (unsigned)linux_min(ant_harts(), 32 * (uint64_t)i);
        any |= set.bits[i] &= harts < 32 ? (1U << harts) - 1 : UINT32_MAX;
    }
    if (!any)
        return -LINUX_EINVAL;

    ant__spin_lock(&linux_tasks_lock);
    struct task *task = linux_task_of(tid);
    if (task) {
        task->affinity = set;
        task->must_move = !ant_hart_set_has(&set, task->hart);
        if (task->must_move)
            linux_task_alert(task);
    }
    ant__spin_unlock(&linux_tasks_lock);
    return task ? 0 : -LINUX_ESRCH;
}

int64_t linux_sched_getaffinity(int tid, uint64_t size, uint64_t mask) {
    uint64_t needed = (ant_harts() + 63) / 64 * sizeof(uint64_t);
    if (size < needed || size % sizeof(uint64_t))
        return -LINUX_EINVAL;
    ant__spin_lock(&linux_tasks_lock);
    const struct task *task = linux_task_of(tid);
    int error = task ? linux_copy_out(mask, &task->affinity, needed) : -LINUX_ESRCH;
    ant__spin_unlock(&linux_tasks_lock);
    return error ? error : (int64_t)needed;
}

int64_t linux_getcpu(uint64_t cpu, uint64_t node) {
    unsigned hart = ant_hart();
    unsigned only_node = 0;
    return (cpu && LINUX_PUT(cpu, hart)) || (node && LINUX_PUT(node, only_node)) ? -LINUX_EFAULT
                                                                                 : 0;
}
