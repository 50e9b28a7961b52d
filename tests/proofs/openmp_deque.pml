/* runtime/openmp/deque.h and deque.c, the stealing of queue.c, and the lazy counting of task.c.
 *
 * Hart 0 runs a task, the parent, that queues up to TASKS children (3 at most), waits for them or
 * not, and ends. The other harts are at a barrier. Each child runs once, a taskwait outlasts all of
 * them, and so does the parent's memory. What is queued is stolen if the parent waits for that, and
 * the ring grows only when it is full.
 *
 * Each hart has a store buffer of one entry, which its later loads may pass. An atomic drains it.
 */
#include "wait.pml"

/* Addresses. Each size of ring has slots of its own. */
#define HEAD 1
#define TAIL 2
#define WANTED 3
#define slot_in(mask, index) (3 + (mask) + ((index) & (mask)))

short memory[10], pending[HARTS];
byte buffered[HARTS]; /* the address of the pending store, or 0 */

bool deque_lock, has_work, counted[TASKS + 1];
byte mask = 1, idle;
byte live = 1, children; /* the parent's */

/* Ghosts. */
byte queued, begun, completed;
bool ran[TASKS + 1], has_ended, freed, finished;

#define hal_load(address) (buffered[me] == (address) -> pending[me] : memory[address])

inline drain(hart) {
    memory[buffered[hart]] = pending[hart]; buffered[hart] = 0; pending[hart] = 0
}

inline hal_store(address, value) {
    d_step { drain(me); pending[me] = value; buffered[me] = address }
}

inline hal_swap(address, value) {
    d_step { drain(me); memory[address] = value }
}

inline hal_fetch_add(address, change, old) {
    d_step { drain(me); old = memory[address]; memory[address] = old + change }
}

inline lock() {
    d_step { drain(me) };
    ant__spin_lock(deque_lock)
}

inline unlock() {
    atomic { drain(me); deque_lock = false }
}

/* Either of its two loads may come first. */
inline deque_is_empty() {
    if
    :: seen = hal_load(TAIL); d_step { is_empty = seen <= hal_load(HEAD); seen = 0 }
    :: seen = hal_load(HEAD); d_step { is_empty = hal_load(TAIL) <= seen; seen = 0 }
    fi
}

/* Leaves `seen` true if there was one. */
inline wake_a_thief() {
    if
    :: atomic { idle & 2 -> idle = idle & ~2 }; d_step { hal_wake(1); seen = true }
    :: atomic { idle & 4 -> idle = idle & ~4 }; d_step { hal_wake(2); seen = true }
    :: !idle
    fi
}

inline ant__omp_count(child) {
    d_step { assert(!freed); live = live + !counted[child];
             children = children + !counted[child]; counted[child] = true }
}

inline run_task(child) {
    d_step { assert(child && !ran[child] && !freed); ran[child] = true; begun++ };
    if
    :: counted[child] -> /* complete() and retire() */
        d_step { drain(me); completed++; children--; seen = children };
        if
        :: !seen -> hal_wake(0)
        :: else -> seen = 0
        fi;
        d_step { assert(!freed); live--; freed = !live; woken[0] = woken[0] || freed }
    :: else -> d_step { assert(me == 0 && !has_ended); completed++ }
    fi;
    child = 0
}

/* ---- The owner ---- */

inline ant__omp_grow_deque() {
    lock();
    d_step {
        for (seen : memory[HEAD] .. index - 1) {
            memory[slot_in(3, seen)] = memory[slot_in(1, seen)]
        };
        mask = 3; memory[slot_in(1, 0)] = 0; memory[slot_in(1, 1)] = 0; seen = 0
    };
    unlock()
}

#ifdef BUG_UNSIGNED_LENGTH
#define is_full (index - hal_load(HEAD) >= mask || index < hal_load(HEAD))
#elif defined(BUG_NO_FREE_SLOT)
#define is_full (index - hal_load(HEAD) > mask)
#else
#define is_full (index - hal_load(HEAD) >= mask)
#endif

inline push_task() {
    index = hal_load(TAIL);
    if
    :: atomic { is_full -> assert(queued - begun >= mask) }; ant__omp_grow_deque()
    :: !is_full
    fi;
    queued++;
    hal_store(slot_in(mask, index), queued);
#ifdef BUG_NO_FENCE_IN_PUSH
    hal_store(TAIL, index + 1);
#else
    hal_swap(TAIL, index + 1);
#endif
    index = 0;
    if
    :: hal_load(WANTED) -> /* ant__omp_tell_thieves() */
        hal_store(WANTED, false);
        d_step { drain(me); has_work = true };
        wake_a_thief();
        if
        :: seen -> seen = 0; hal_store(WANTED, true)
        :: else
        fi
    :: else
    fi
}

inline deque_pop() {
#ifdef BUG_NO_FENCE_IN_POP
    index = hal_load(TAIL);
    hal_store(TAIL, index - 1);
#else
    hal_fetch_add(TAIL, -1, index);
#endif
    if
    :: index > hal_load(HEAD) -> task = hal_load(slot_in(mask, index - 1))
    :: else -> /* ant__omp_pop_slowly() */
        hal_fetch_add(TAIL, 1, index);
        lock();
        if
        :: hal_load(TAIL) > hal_load(HEAD) ->
            hal_store(TAIL, index);
            task = hal_load(slot_in(mask, index))
        :: else
        fi;
        unlock()
    fi;
    index = 0
}

inline run_all_newest() {
    do
    :: hal_load(TAIL) == mark -> break
    :: else ->
        deque_pop();
        if
        :: task -> run_task(task)
        :: else -> mark = hal_load(TAIL)
        fi
    od
}

inline ant__omp_count_queued() {
    index = hal_load(TAIL);
    if
#ifdef BUG_EMPTY_DEQUE_NOT_LOCKED
    :: index == mark || index <= hal_load(HEAD)
#else
    :: index == mark
#endif
    :: else ->
        lock();
        do
        :: index != mark && index != hal_load(HEAD) ->
            index--;
            task = hal_load(slot_in(mask, index));
            ant__omp_count(task);
            task = 0
        :: else -> break
        od;
        unlock()
    fi;
    index = 0
}

inline wait_until(condition) {
    do
    :: condition -> break
    :: else -> ant__wait()
    od
}

active proctype owner() {
    short index, seen;
    byte task, mark;
    bool slept_for_spinlock;
    memory[WANTED] = true;
    do
    :: queued < TASKS -> push_task()
    :: queued > begun -> queued == begun /* it computes until they are stolen */
    :: true -> /* GOMP_taskwait() */
        run_all_newest();
        wait_until(!children);
        assert(completed == queued)
    :: break
    od;
    ant__omp_count_queued();
    d_step { drain(me); has_ended = true; live--; freed = !live; mark = 0 }; /* end_included() */
    run_all_newest(); /* ant__omp_finish_tasks() */
    wait_until(freed);
    atomic { assert(completed == queued); finished = true;
             for (seen : 1 .. HARTS - 1) { woken[seen] = true } }
}

/* ---- Thieves ---- */

/* has_work(), which leaves its answer in `is_empty`. */
inline look_for_work() {
    deque_is_empty();
    if
    :: is_empty ->
        d_step { drain(me); has_work = false };
#ifdef BUG_NO_FENCE_IN_REQUEST
        hal_store(WANTED, true);
#else
        hal_swap(WANTED, true);
#endif
        deque_is_empty();
        if
        :: !is_empty ->
            d_step { drain(me); has_work = true };
            wake_a_thief();
            seen = 0
        :: else
        fi
    :: else
    fi
}

inline ant__omp_take_head() {
#ifdef BUG_NO_FENCE_IN_STEAL
    index = hal_load(HEAD);
    hal_store(HEAD, index + 1);
#else
    hal_fetch_add(HEAD, 1, index);
#endif
    if
    :: hal_load(TAIL) > index -> task = hal_load(slot_in(mask, index))
    :: else -> hal_store(HEAD, index)
    fi
}

inline take_oldest() {
    lock();
    do
    :: task -> break
    :: else ->
        look_for_work();
        if
        :: is_empty -> is_empty = false; break
        :: else -> ant__omp_take_head()
        fi
    od;
    if
    :: task -> /* may_run() says no */
        assert(!freed);
        hal_store(HEAD, index);
        hal_store(WANTED, true);
        task = 0
#ifdef BUG_COUNTED_AFTER_UNLOCK
    :: task
#else
    :: task -> ant__omp_count(task)
#endif
    :: else
    fi;
    index = 0;
    unlock();
#ifdef BUG_COUNTED_AFTER_UNLOCK
    if
    :: task -> ant__omp_count(task)
    :: else
    fi
#endif
}

active [HARTS - 1] proctype thief() {
    short index, seen;
    byte task;
    bool slept_for_spinlock, is_empty;
    do /* ant__omp_help() */
    :: finished -> break
    :: !finished && has_work ->
        take_oldest();
        if
        :: task -> idle = idle & ~(1 << me); run_task(task)
        :: else
        fi
    :: !finished && !has_work ->
        if
        :: idle & 1 << me -> ant__wait()
        :: atomic { !(idle & 1 << me) -> idle = idle | 1 << me }
        fi
    od
}

active proctype store_buffers() {
end:
    do
    :: d_step { buffered[0] -> drain(0) }
    :: d_step { buffered[1] -> drain(1) }
#if HARTS > 2
    :: d_step { buffered[2] -> drain(2) }
#endif
    od
}
