/* Starting, waking and ending tasks. */
#include "runtime/linux/threads/task.h"

#include "runtime/kernel/console.h"
#include "runtime/kernel/irq/slice.h"
#include "runtime/kernel/variables.h"
#include "runtime/libc/summary.h"
#include "runtime/linux/memory/memory.h"
#include "runtime/linux/signals/signals.h"
#include "runtime/linux/trap.h"
#include "runtime/memory/heap.h"

enum {
    CLONE_VM = 0x100,
    CLONE_SIGHAND = 0x800,
    CLONE_THREAD = 0x10000,
    CLONE_SETTLS = 0x80000,
    CLONE_PARENT_SETTID = 0x100000,
    CLONE_CHILD_CLEARTID = 0x200000,
    CLONE_CHILD_SETTID = 0x1000000,
    AS_A_THREAD = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD,
};

__thread struct task *linux_current HAL_HOT_TLS;
struct ant__spinlock linux_tasks_lock;
struct task *linux_tasks;

static int next_tid = LINUX_PID;
static int first_status; /* the process's, if its tasks end one by one */
static ANT_PER_CLUSTER struct task *free_tasks;

struct task *linux_task_of(int tid) {
    struct task *task = !tid || tid == linux_current->tid ? linux_current : linux_tasks;
    while (tid && task && task->tid != tid)
        task = task->next;
    return task;
}

/* Under the lock, for a hart that has been claimed. */
static struct task *add_task(unsigned hart) {
    unsigned home = ant__hart(hart)->hal.cluster;
    struct task **free = ant__in_cluster(free_tasks, home);
    struct task *task = *free ? *free : ant__alloc_near(ant__hart(hart), sizeof *task);
    if (!task) {
        linux_count_task(hart, -1);
        return NULL;
    }
    *free = *free ? task->next : NULL;
    __builtin_memset(task, 0, offsetof(struct task, start));
    task->next = linux_tasks;
    task->tid = next_tid++;
    task->hart = hart;
    task->home = home;
    return linux_tasks = task;
}

/* Returns whether it was the last. */
static bool remove_task(struct task *task) {
    ant__spin_lock(&linux_tasks_lock);
    struct task **link = &linux_tasks;
    while (*link != task)
        link = &(*link)->next;
    *link = task->next;
    linux_count_task(task->hart, -1);
    task->next = *ant__in_cluster(free_tasks, task->home);
    *ant__in_cluster(free_tasks, task->home) = task;
    bool was_last = !linux_tasks;
    ant__spin_unlock(&linux_tasks_lock);
    return was_last;
}

void linux_tasks_start(void) {
    linux_count_task(ant_hart(), 1);
    if (!(linux_current = add_task(ant_hart())))
        ant__refuse("RAM has no room for a Linux program");
    ant_hart_set_add(&linux_current->affinity, 0, ant_harts());
}

void linux_task_run(struct task *task) {
    struct hal_user_frame frame;
    frame.registers = task->start;
    task->frame = &frame;
    linux_current = task;
    ant__current->is_sliced = true;
    linux_return_to_user(NULL);
    hal_user_enter(&frame);
}

static void *run(void *task) {
    linux_task_run(task);
}

bool linux_task_launch(struct task *task) {
    unsigned hart = task->hart;
    ant_thread_t *thread = ant_thread_create((int)hart, run, task, 0);
    if (!thread)
        return false;
    ant_thread_detach(thread);
    ant__share_hart(hart);
    return true;
}

int64_t linux_clone(uint64_t flags, uint64_t stack, uint64_t parent_tid, uint64_t tls,
                    uint64_t child_tid) {
    const struct task *parent = linux_current;
    if ((flags & AS_A_THREAD) != AS_A_THREAD)
        return -LINUX_UNSUPPORTED;
    ant__spin_lock(&linux_tasks_lock);
    struct task *child = add_task(linux_claim_hart(&parent->affinity));
    if (child) {
        child->affinity = parent->affinity;
        child->blocked = parent->blocked;
    }
    ant__spin_unlock(&linux_tasks_lock);
    if (!child)
        return -LINUX_EAGAIN;

    int tid = child->tid;
    child->start = parent->frame->registers;
    child->start.a[0] = 0;
    if (stack)
        child->start.sp = stack;
    if (flags & CLONE_SETTLS)
        child->start.tp = tls;
    if (flags & CLONE_CHILD_CLEARTID)
        child->clear_tid = child_tid;
    if (flags & CLONE_PARENT_SETTID) /* Linux ignores a bad address here too */
        LINUX_PUT(parent_tid, tid);
    if (flags & CLONE_CHILD_SETTID)
        LINUX_PUT(child_tid, tid);
    if (linux_task_launch(child))
        return tid;
    remove_task(child);
    return -LINUX_EAGAIN;
}

void linux_thread_end(void) {
    linux_current = NULL;
    ant__current->is_sliced = false;
    if (ant__in_thread())
        ant_thread_exit(NULL);
    for (struct wait wait = {.name = "the other threads to end"};;)
        ant__wait(&wait);
}

void linux_exit(int status) {
    if (linux_current->tid == LINUX_PID)
        first_status = status;
    hal_store(&linux_current->blocked, UINT64_MAX); /* so that kill() picks another */
    linux_futexes_at_exit();
    if (remove_task(linux_current))
        linux_exit_group(first_status);
    linux_thread_end();
}

void linux_exit_group(int status) {
    linux_sync_all();
    ant__summary_end();
    ant__console_exit(status & 0xff);
}

void linux_task_alert(struct task *task) {
    hal_swap(&task->needs_attention, true); /* before the look at its hart's mode */
    ant__future_set(&task->waiter.future, ANT__FUTURE_SET);
    linux_kick(task->hart);
}

int linux_wait(const hal_word_t *word, const char *name, uint64_t object, uint64_t deadline) {
    struct task *self = linux_current;
    struct wait wait = {name, (void *)object, .future = &self->waiter.future, .deadline = deadline};
    for (;; ant__wait(&wait)) {
        /* A waker changes what we test, and then sets the future. So one of the two is seen. */
        hal_swap(&self->waiter.future, ant__name_of_hart());
        if (word && !hal_load_acquire(word))
            return 0;
        if (hal_load(&self->needs_attention) && linux_has_signal())
            return -LINUX_EINTR;
        if (deadline && hal_cycles() >= deadline)
            return -LINUX_ETIMEDOUT;
    }
}
