/* Dependences among sibling tasks. Their parent has a table, which only it touches, of each
 * address's last writer and the readers since. mutexinoutset and inoutset count as writing, which
 * orders more than they ask for. */
#include "runtime/openmp/openmp.h"

enum { KIND_IN = 1, ENDED = 1, FIRST_BUCKETS = 16 };

/* It outlives its task while the table names it. */
struct vertex {
    hal_word_t references;
    hal_word_t blockers;   /* predecessors that have not ended, + 1 while they are being found */
    hal_word_t successors; /* a list of links, or ENDED */
    struct task *task;     /* NULL if the parent itself waits */
    const struct omp_thread *waiter;
    unsigned hart; /* the waiter's */
};

struct link {
    struct link *next;
    struct vertex *vertex;
};

struct entry {
    struct entry *next;
    void *address;
    struct vertex *writer;
    struct link *readers;
};

struct dependences {
    size_t entries, size;
    struct vertex *wrote_all; /* the last task with omp_all_memory */
    struct entry *buckets[];
};

_Static_assert(sizeof(struct vertex) <= SMALL_BLOCK, "it is taken from a thread's free list");

static struct vertex *hold(struct vertex *vertex) {
    hal_fetch_add(&vertex->references, 1);
    return vertex;
}

static void drop(struct vertex *vertex) {
    if (vertex && hal_fetch_add(&vertex->references, (hal_word_t)-1) == 1)
        ant__omp_give(vertex);
}

static bool has_ended(const struct vertex *vertex) {
    /* Acquire: whoever would have waited for it sees what it wrote. */
    return !vertex || hal_load_acquire(&vertex->successors) == ENDED;
}

static struct link *new_link(struct omp_thread *me, struct vertex *vertex, struct link *next) {
    struct link *link = take_block(&me->small, SMALL_BLOCK);
    *link = (struct link){next, vertex};
    return link;
}

static void add_edge(struct omp_thread *me, struct vertex *from, struct vertex *to) {
    if (!from || from == to || has_ended(from))
        return;
    hal_word_t first = hal_load_acquire(&from->successors);
    struct link *link = new_link(me, to, (struct link *)first);
    hal_fetch_add(&to->blockers, 1);
    /* Only we add to the list, so the swap fails only if the task has just ended. */
    if (first == ENDED || hal_compare_swap(&from->successors, first, (hal_word_t)link) != first) {
        hal_fetch_add(&to->blockers, (hal_word_t)-1);
        ant__omp_give(link);
    }
}

void ant__omp_release_successors(struct omp_thread *me, struct vertex *vertex) {
    for (struct link *next, *link = (void *)hal_swap(&vertex->successors, ENDED); link;
         link = next) {
        struct vertex *successor = link->vertex;
        struct task *task = successor->task; /* a waiter's vertex is gone after the count */
        const struct omp_thread *waiter = successor->waiter;
        unsigned hart = successor->hart;
        next = link->next;
        ant__omp_give(link);
        if (hal_fetch_add(&successor->blockers, (hal_word_t)-1) != 1)
            continue;
        if (task)
            ant__omp_enqueue(me, task);
        else
            wake_thread_on(waiter, hart);
    }
    drop(vertex);
}

static void drop_readers(struct entry *entry, bool only_ended) {
    for (struct link *link; (link = entry->readers) && (!only_ended || has_ended(link->vertex));) {
        entry->readers = link->next;
        drop(link->vertex);
        ant__omp_give(link);
    }
}

static struct entry **bucket_of(struct dependences *table, const void *address) {
    uint32_t hash = (uint32_t)(uintptr_t)address * 0x9e3779b1U;
    return &table->buckets[(uint64_t)hash * table->size >> 32];
}

static struct dependences *new_table(size_t size) {
    struct dependences *table =
        ant__omp_allocate(ant_hart(), sizeof *table + size * sizeof *table->buckets);
    table->size = size;
    return table;
}

/* Frees a table, after moving whatever can still block a task into `heir`, if there is one. */
static struct dependences *replace(struct dependences *table, struct dependences *heir) {
    for (size_t i = 0; i < table->size; i++) {
        for (struct entry *next, *entry = table->buckets[i]; entry; entry = next) {
            next = entry->next;
            drop_readers(entry, heir != NULL);
            if (heir && (entry->readers || !has_ended(entry->writer))) {
                entry->next = *bucket_of(heir, entry->address);
                *bucket_of(heir, entry->address) = entry;
                heir->entries++;
            } else {
                drop(entry->writer);
                ant__omp_give(entry);
            }
        }
    }
    if (heir)
        heir->wrote_all = table->wrote_all;
    else
        drop(table->wrote_all);
    ant_free(table);
    return heir;
}

void ant__omp_forget_dependences(struct task *task) {
    if (task->dependences)
        task->dependences = replace(task->dependences, NULL);
}

static struct entry *entry_for(struct omp_thread *me, void *address) {
    struct dependences *table = me->task->dependences;
    for (struct entry *entry = *bucket_of(table, address); entry; entry = entry->next)
        if (entry->address == address)
            return entry;
    if (table->entries >= table->size) {
        table = replace(table, new_table(table->size));
        if (2 * table->entries > table->size)
            table = replace(table, new_table(2 * table->size));
        me->task->dependences = table;
    }
    struct entry *entry = take_block(&me->small, SMALL_BLOCK);
    *entry = (struct entry){.next = *bucket_of(table, address), .address = address};
    table->entries++;
    return *bucket_of(table, address) = entry;
}

static void follow(struct omp_thread *me, const struct entry *entry, struct vertex *vertex,
                   bool writes) {
    add_edge(me, entry->writer, vertex);
    for (struct link *reader = writes ? entry->readers : NULL; reader; reader = reader->next)
        add_edge(me, reader->vertex, vertex);
}

static void write_all(struct omp_thread *me, struct vertex *vertex) {
    struct dependences *table = me->task->dependences;
    for (size_t i = 0; i < table->size; i++)
        for (struct entry *entry = table->buckets[i]; entry; entry = entry->next)
            follow(me, entry, vertex, true);
    if (vertex->task) {
        replace(table, NULL);
        me->task->dependences = new_table(FIRST_BUCKETS);
        me->task->dependences->wrote_all = hold(vertex);
    }
}

static void touch(struct omp_thread *me, struct vertex *vertex, void *address, bool writes) {
    if (!address && writes) {
        write_all(me, vertex);
        return;
    }
    struct entry *entry = entry_for(me, address);
    follow(me, entry, vertex, writes);
    if (!vertex->task)
        return;
    drop_readers(entry, !writes);
    if (writes) {
        drop(entry->writer);
        entry->writer = hold(vertex);
    } else {
        entry->readers = new_link(me, hold(vertex), entry->readers);
    }
}

/* GCC's list is {all, out, addresses...}, or {0, all, out, mutexinoutset, in, addresses...} where
 * the addresses beyond those counts are of depend objects. Returns whether nothing blocks. */
static bool connect(struct omp_thread *me, struct vertex *vertex, void **depend) {
    const uintptr_t *counts = (const uintptr_t *)depend;
    bool is_short = counts[0];
    size_t all = counts[!is_short];
    size_t writers = is_short || !all ? counts[1] : counts[2] + counts[3];
    size_t plain = is_short || !all ? all : writers + counts[4];

    add_edge(me, me->task->dependences->wrote_all, vertex);
    for (size_t i = 0; i < all; i++) {
        void **item = depend[(is_short ? 2 : 5) + i];
        if (i < plain)
            touch(me, vertex, item, i < writers);
        else
            touch(me, vertex, item[0], (uintptr_t)item[1] != KIND_IN);
    }
    return hal_fetch_add(&vertex->blockers, (hal_word_t)-1) == 1;
}

bool ant__omp_depend(struct omp_thread *me, struct task *task, void **depend) {
    if (!me->task->dependences)
        me->task->dependences = new_table(FIRST_BUCKETS);
    task->vertex = take_block(&me->small, SMALL_BLOCK);
    *task->vertex = (struct vertex){.references = 1, .blockers = 1, .task = task};
    return connect(me, task->vertex, depend);
}

void GOMP_taskwait_depend(void **depend) {
    struct omp_thread *me = this_thread();
    struct vertex vertex = {.blockers = 1, .waiter = me, .hart = ant_hart()};
    if (me->task->dependences && !connect(me, &vertex, depend))
        ant__omp_work_until(me, &vertex.blockers, 0, "the tasks that it depends on");
}

static void do_nothing(void *unused) {
    (void)unused;
}

void GOMP_taskwait_depend_nowait(void **depend) {
    GOMP_task(do_nothing, NULL, NULL, 0, 1, true, TASK_DEPEND, depend, 0, NULL);
}
