/* The program's threads, which Linux calls tasks.
 *
 * Each runs on a thread of the kernel's, whose stack holds its registers during a trap. The first
 * starts on the main hart's primary thread. A task's memory is used again but never freed, so a
 * wake-up may come late without harm. */
#ifndef RUNTIME_LINUX_THREADS_TASK_H
#define RUNTIME_LINUX_THREADS_TASK_H

#include "hal/riscv/user.h"
#include "runtime/kernel/wait.h"
#include "runtime/linux/abi.h"

struct linux_signal_stack {
    uint64_t start;
    int32_t flags;
    uint64_t size; /* 0 if there is none */
};

struct task {
    struct ant__waiter waiter; /* first. Its future wakes the task, whatever that waits for */
    hal_word_t futex_queue;    /* that it is on, or 0 */
    uint32_t futex_bits;
    hal_word_t needs_attention; /* before it returns to user mode: for a signal, or to move */
    struct hal_user_frame *frame;
    uint64_t clear_tid, robust_list;

    /* Signals, a bit each. */
    hal_word_t pending, blocked;
    hal_word_t awaited;  /* by sigtimedwait() */
    uint64_t saved_mask; /* from before sigsuspend() */
    bool is_suspended;
    struct linux_signal_stack signal_stack;

    /* Under linux_tasks_lock. */
    struct task *next;
    int tid;
    unsigned hart;
    bool must_move;
    ant_hart_set_t affinity;

    unsigned home;                   /* the cluster whose free list it returns to */
    struct hal_user_registers start; /* for its next kernel thread */
};

extern __thread struct task *linux_current __attribute__((tls_model("local-exec")));

/* ---- task.c ---- */

extern struct ant__spinlock linux_tasks_lock;
extern struct task *linux_tasks;

/* Under the lock. A `tid` of 0 is the caller's. It is NULL if there is none. */
struct task *linux_task_of(int tid);

/* Makes the first task, which can then be given its registers, and run. */
void linux_tasks_start(void);
_Noreturn void linux_task_run(struct task *task);

/* Gives the task to a new kernel thread on its hart. Returns false if there is no room. */
bool linux_task_launch(struct task *task);

/* Ends the caller's kernel thread. */
_Noreturn void linux_thread_end(void);

/* Makes the task look at its signals and its affinity, whether it runs or waits. */
void linux_task_alert(struct task *task);

/* Waits until *word is 0, and returns that; or -LINUX_EINTR, or -LINUX_ETIMEDOUT. */
int linux_wait(const hal_word_t *word, const char *name, uint64_t object, uint64_t deadline);

int64_t linux_clone(uint64_t flags, uint64_t stack, uint64_t parent_tid, uint64_t tls,
                    uint64_t child_tid);
_Noreturn void linux_exit(int status);
_Noreturn void linux_exit_group(int status);

/* ---- affinity.c. The first two are for a caller that holds the lock ---- */

/* The hart of the set that has the fewest tasks. It counts one more there. */
unsigned linux_claim_hart(const ant_hart_set_t *set);
void linux_count_task(unsigned hart, int change);

/* It does not return if the caller has to move. */
void linux_follow_affinity(void);

int64_t linux_sched_setaffinity(int tid, uint64_t size, uint64_t mask);
int64_t linux_sched_getaffinity(int tid, uint64_t size, uint64_t mask);
int64_t linux_getcpu(uint64_t cpu, uint64_t node);

/* ---- futex.c ---- */

int64_t linux_futex(uint64_t address, int operation, uint32_t value, uint64_t timeout,
                    uint64_t second, uint32_t third);

/* Lets go of the caller's robust mutexes, and wakes whoever joins it. */
void linux_futexes_at_exit(void);

/* ---- ../time.c ---- */

/* From the program's timespec, or from none. Returns an error, or 0. */
int linux_deadline(uint64_t time, bool is_absolute, uint64_t *deadline);

/* `left` may be 0. Without a time, it sleeps until a signal comes. */
int64_t linux_sleep(uint64_t time, bool is_absolute, uint64_t left);

#endif
