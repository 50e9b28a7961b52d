/* Futexes: wait queues that are found by hashing an address. They are spread over the clusters'
 * scratch. A waiter's key is its address, and it stays on its queue until a waker, or its own
 * timeout, takes it off under the queue's lock. */
#include "runtime/kernel/variables.h"
#include "runtime/linux/memory/memory.h"
#include "runtime/linux/threads/task.h"

enum { WAIT, WAKE, REQUEUE = 3, CMP_REQUEUE, WAIT_BITSET = 9, WAKE_BITSET };
enum { PRIVATE = 0x80, CLOCK_REALTIME_FLAG = 0x100 }; /* one process, and one clock */
enum { QUEUE_BITS = 7, MAX_ROBUST_MUTEXES = 2048 };
enum { OWNER = 0x3fffffff, OWNER_DIED = 0x40000000 };

#define ANY_BITS UINT32_MAX

static ANT_PER_CLUSTER struct ant__wait_queue queues[1 << QUEUE_BITS];

static struct ant__wait_queue *queue_of(uint64_t address) {
    uint64_t hash = address * 0x9e3779b97f4a7c15;
    unsigned cluster = (unsigned)((hash >> 16 & UINT32_MAX) * ant__chip.clusters >> 32);
    return &(*ant__in_cluster(queues, cluster))[hash >> (64 - QUEUE_BITS)];
}

static struct task *task_at(const hal_word_t *link) {
    return (struct task *)hal_load(link);
}

static void append(struct ant__wait_queue *queue, struct task *task, uint64_t address) {
    /* Not ant__wait_queue_append(), which would reset the future of a task that is requeued. */
    struct task *last = task_at(&queue->last);
    task->waiter.key = (void *)address;
    hal_store(&task->waiter.next, 0);
    hal_store(last ? &last->waiter.next : &queue->first, (hal_word_t)task);
    hal_store(&task->futex_queue, (hal_word_t)queue);
    hal_swap(&queue->last, (hal_word_t)task); /* before the look at the word: see wake() */
}

/* Returns false if a waker has come first. */
static bool withdraw(struct task *self) {
    for (struct ant__wait_queue *queue; (queue = (void *)hal_load_acquire(&self->futex_queue));) {
        ant__spin_lock(&queue->lock);
        bool is_there = hal_load(&self->futex_queue) == (hal_word_t)queue;
        if (is_there)
            ant__wait_queue_remove(queue, &self->waiter);
        ant__spin_unlock(&queue->lock);
        if (is_there)
            return true;
    }
    return false;
}

static int64_t wait(uint64_t address, uint32_t expected, uint32_t bits, uint64_t deadline) {
    struct task *self = linux_current;
    const volatile uint32_t *word = linux_user_pointer(address, LINUX_PROT_READ);
    if (!word || *word != expected)
        return word ? -LINUX_EAGAIN : -LINUX_EFAULT;
    struct ant__wait_queue *queue = queue_of(address);
    self->futex_bits = bits;
    ant__spin_lock(&queue->lock);
    struct task *before = task_at(&queue->last);
    append(queue, self, address);
    bool has_changed = *word != expected;
    if (has_changed)
        ant__wait_queue_unlink(queue, before ? &before->waiter : NULL, &self->waiter);
    ant__spin_unlock(&queue->lock);
    if (has_changed)
        return -LINUX_EAGAIN;

    int error = linux_wait(&self->futex_queue, "the futex", address, deadline);
    if (!error || !withdraw(self))
        return 0;
    return error == -LINUX_EINTR && !deadline ? -LINUX_ERESTARTSYS : error;
}

/* Takes up to `count` waiters off a locked queue, oldest first. It wakes them; or, given `target`,
 * it makes them wait there, on a queue that is locked too. Returns how many. */
static int64_t take(struct ant__wait_queue *queue, uint64_t address, uint32_t bits, int64_t count,
                    uint64_t target) {
    int64_t taken = 0;
    struct ant__waiter *before = NULL;
    for (struct task *task = task_at(&queue->first), *next; task && taken < count; task = next) {
        next = task_at(&task->waiter.next);
        if (task->waiter.key != (void *)address ||
            (bits != ANY_BITS && !(task->futex_bits & bits))) {
            before = &task->waiter;
            continue;
        }
        taken++;
        if (target && queue_of(target) == queue) {
            task->waiter.key = (void *)target;
            before = &task->waiter;
            continue;
        }
        hal_store(before ? &before->next : &queue->first, (hal_word_t)next);
        if (!next)
            hal_store(&queue->last, (hal_word_t)before);
        if (target) {
            append(queue_of(target), task, target);
        } else {
            hal_store_release(&task->futex_queue, 0); /* release: we are done with its links */
            ant__future_set(&task->waiter.future, ANT__FUTURE_SET);
        }
    }
    return taken;
}

/* The program's store to the word comes before this look at the queue, as leaving user mode is a
 * fence. A waiter joins the queue and then looks at the word, so one of the two sees the other. */
static int64_t wake(uint64_t address, uint32_t bits, int count) {
    struct ant__wait_queue *queue = queue_of(address);
    if (!hal_load(&queue->last))
        return 0;
    ant__spin_lock(&queue->lock);
    int64_t woken = take(queue, address, bits, count > 0 ? count : 1, 0);
    ant__spin_unlock(&queue->lock);
    return woken;
}

static int64_t requeue(uint64_t address, int wakes, int moves, uint64_t target,
                       const uint32_t *expected) {
    const volatile uint32_t *word = linux_user_pointer(address, LINUX_PROT_READ);
    if (wakes < 0 || moves < 0 || target % sizeof *word)
        return -LINUX_EINVAL;
    if (!word || !target)
        return -LINUX_EFAULT;
    struct ant__wait_queue *from = queue_of(address);
    struct ant__wait_queue *to = queue_of(target);
    ant__spin_lock(&(from < to ? from : to)->lock);
    if (from != to)
        ant__spin_lock(&(from < to ? to : from)->lock);
    int64_t result = -LINUX_EAGAIN;
    if (!expected || *word == *expected) {
        result = take(from, address, ANY_BITS, wakes, 0);
        result += take(from, address, ANY_BITS, moves, target);
    }
    if (from != to)
        ant__spin_unlock(&to->lock);
    ant__spin_unlock(&from->lock);
    return result;
}

int64_t linux_futex(uint64_t address, int operation, uint32_t value, uint64_t timeout,
                    uint64_t second, uint32_t third) {
    operation &= ~(PRIVATE | CLOCK_REALTIME_FLAG);
    uint32_t bits = operation == WAIT_BITSET || operation == WAKE_BITSET ? third : ANY_BITS;
    if (address % sizeof value || !bits)
        return -LINUX_EINVAL;
    if (operation == WAKE || operation == WAKE_BITSET)
        return wake(address, bits, (int)value);
    if (operation == REQUEUE || operation == CMP_REQUEUE)
        return requeue(address, (int)value, (int)timeout, second,
                       operation == REQUEUE ? NULL : &third);
    if (operation != WAIT && operation != WAIT_BITSET)
        return -LINUX_UNSUPPORTED;
    uint64_t deadline;
    int error = linux_deadline(timeout, operation == WAIT_BITSET, &deadline);
    return error ? error : wait(address, value, bits, deadline);
}

/* Marks a robust mutex that the caller holds. Its word is one half of one of the HAL's. */
static void abandon(uint64_t address) {
    hal_word_t *pair = linux_user_pointer(address & -sizeof *pair, LINUX_PROT_WRITE);
    unsigned shift = address % sizeof *pair * 8;
    if (!pair || address % sizeof(uint32_t))
        return;
    /* The last round's atomic changes nothing, and is the fence that wake() needs. */
    for (hal_word_t old;
         ((old = hal_fetch_or(pair, 0)) >> shift & OWNER) == (hal_word_t)linux_current->tid;) {
        hal_word_t marked = (old & ~((hal_word_t)OWNER << shift)) | (hal_word_t)OWNER_DIED << shift;
        hal_compare_swap(pair, old, marked);
    }
    wake(address, ANY_BITS, 1);
}

void linux_futexes_at_exit(void) {
    const struct task *self = linux_current;
    struct {
        uint64_t next, offset, pending;
    } head;
    if (self->robust_list && !LINUX_GET(head, self->robust_list)) {
        for (int i = 0; i < MAX_ROBUST_MUTEXES && head.next != self->robust_list; i++) {
            uint64_t entry = head.next & -2;
            if (LINUX_GET(head.next, entry))
                break;
            abandon(entry + head.offset);
        }
        if (head.pending)
            abandon((head.pending & -2) + head.offset);
    }

    hal_word_t *pair = linux_user_pointer(self->clear_tid & -sizeof *pair, LINUX_PROT_WRITE);
    if (self->clear_tid && pair) {
        hal_fetch_and(pair, ~((hal_word_t)UINT32_MAX << self->clear_tid % sizeof *pair * 8));
        wake(self->clear_tid, ANY_BITS, 1);
    }
}
