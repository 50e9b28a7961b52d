/* runtime/sync/lock.c, <antler/lock.h> and the list of runtime/kernel/wait_queue.c. KIND is PLAIN,
 * FAIR or MUTEX. Any wait for a mutex may time out.
 *
 * Each hart takes, tries and releases the lock any number of times. At most one holds it, waiters
 * get it in order, none is left behind, and none is touched after its wait has returned. The last
 * hart to use the lock frees it as soon as its own unlock returns, and nobody touches it then. */
#include "wait.pml"

#define PLAIN 0
#define FAIR 1
#define MUTEX 2
#define LOCKED 1
#define WAITERS 2
#define ME (me + 1) /* the hart's waiter */
#define first next[0]

byte state, last, next[HARTS + 1], future[HARTS + 1];
bool queue_lock;
byte users = HARTS; /* the program's count, which the lock guards */

/* Ghosts. A waiter that is not on its hart's stack has a future of 0. */
byte holders;
bool freed;
chan asked = [HARTS] of { byte };

inline unlock_queue() {
    d_step { assert(!freed); queue_lock = false }
}

/* Leaves `other` at the waiter that has taken its place, if one has. */
inline ant__wait_queue_unlink() {
    d_step { assert(next[before] == ME); other = next[ME] };
#ifdef BUG_LATE_UNLINK
    next[before] = (other -> other : next[before]);
#else
    next[before] = other;
#endif
    if
    :: other
    :: atomic { !other && last == ME -> last = before };
#ifdef BUG_LATE_UNLINK
        next[before] = 0
#endif
    :: d_step { !other && last != ME && next[ME] -> other = next[ME]; next[before] = other }
    fi;
    atomic { before = 0; next[ME] = 0; future[ME] = 0; asked ?? eval(me) }
}

inline ant__wait_queue_remove() {
    do
    :: next[before] == ME -> break
    :: d_step { next[before] && next[before] != ME -> before = next[before] } /* await_link() */
    od;
    ant__wait_queue_unlink()
}

inline give_up() {
    ant__spin_lock(queue_lock);
    if
#ifndef BUG_GIVES_UP_WHEN_WOKEN
    :: is_value(future[ME]) -> unlock_queue()
#endif
    :: else -> ant__wait_queue_remove(); other = 0; unlock_queue(); goto start
    fi
}

/* Its first polls are more tries, which the caller's loop makes. */
inline queue_for() {
    d_step { future[ME] = name_of_hart; before = last; last = ME; asked ! me };
    if /* the rest of ant__wait_queue_append() */
    :: d_step { before -> assert(future[before]); next[before] = ME; before = 0 }; goto wait
    :: d_step { !before -> first = ME }
    fi;
    do /* try_as_first() */
    :: d_step { !state -> state = LOCKED | WAITERS }; break
    :: d_step { state -> state = LOCKED | WAITERS };
wait:   do
        :: is_value(future[ME]) -> break
        :: !is_value(future[ME]) -> ant__wait()
        :: !is_value(future[ME]) && KIND == MUTEX -> give_up()
        od;
        if
        :: KIND != PLAIN -> break
        :: else -> future[ME] = name_of_hart
        fi
    od;
    atomic { holders++; assert(asked ? [eval(me)]) };
#if KIND == MUTEX && !defined(BUG_UNLINKS_WITHOUT_LOCK)
    ant__spin_lock(queue_lock);
#endif
#ifndef BUG_LATE_CLEAR
    state = LOCKED;
#endif
    ant__wait_queue_unlink();
    if
    :: d_step { other -> state = LOCKED | WAITERS; other = 0 }
    :: else
#ifdef BUG_LATE_CLEAR
        -> state = LOCKED
#endif
    fi;
#if KIND == MUTEX && !defined(BUG_UNLINKS_WITHOUT_LOCK)
    unlock_queue()
#endif
}

inline first_waiter() {
    d_step { assert(!freed); before = first }
}

/* `before` is the first waiter. */
inline set_its_future() {
    d_step { other = future[before]; assert(other % 2); future[before] = FUTURE_SET; before = 0 };
    d_step { hal_wake(other / 4); other = 0 }
}

inline ant__lock_wake() {
    first_waiter();
#ifdef BUG_WAKES_BEFORE_FREEING
    set_its_future();
    state = 0
#else
    state = 0;
    set_its_future()
#endif
}

inline hand_off_mutex() {
    ant__spin_lock(queue_lock);
    if
    :: first
    :: else -> /* the waiters' deadlines have passed */
#ifdef BUG_FREE_BEFORE_UNLOCK
        state = 0; unlock_queue(); goto unlocked;
#endif
        state = LOCKED;
        if
#ifndef BUG_NO_SECOND_LOOK
        :: first
#endif
        :: else -> unlock_queue(); goto unlock
        fi
    fi;
    first_waiter();
    set_its_future();
    unlock_queue()
}

active [HARTS] proctype hart() {
    byte before, other;
    bool slept_for_spinlock, leaves, frees;
start:
    if
    :: d_step { !state -> state = LOCKED; holders++ }
    :: d_step { state -> state = state | LOCKED };
        if
        :: goto start /* ant_try_lock() */
        :: queue_for()
        fi
    fi;
    atomic {
        assert(holders == 1); holders--;
        if
        :: users--; leaves = true; frees = !users
        :: true
        fi
    };
unlock:
    if
    :: d_step { state == LOCKED -> assert(!freed); state = 0 }
    :: d_step { state != LOCKED -> assert(!freed); state = state & ~LOCKED };
#if KIND == PLAIN
        ant__lock_wake()
#elif KIND == FAIR
        first_waiter(); set_its_future()
#else
        hand_off_mutex()
#endif
    fi;
unlocked:
    if
    :: leaves -> freed = freed || frees
    :: else -> goto start
    fi
}
