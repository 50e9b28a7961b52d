/* runtime/sync/lock.c and <antler/lock.h>: the fair lock or, with SPINLOCK, the spinlock on it.
 *
 * Each hart takes, tries and releases the lock any number of times. At most one holds it, the fair
 * lock is granted in the order of asking, no node is touched after its wait has returned, and no
 * waiter is left behind. */
#include "wait.pml"

#define HELD 1
#define NODE(hart) (hart + 2)
#define HART_OF(node) (node - 2)
#define LOCKED 1

byte tail, next, state;
byte node_next[HARTS];
bool granted[HARTS];

/* Ghosts. */
bool on_stack[HARTS], inside;
chan asked = [HARTS] of { byte };

inline queue_for() {
    d_step { on_stack[me] = true; node = tail; tail = NODE(me); asked ! me };
    if
    :: node ->
        if
        :: node == HELD -> next = NODE(me); node = 0
        :: else -> d_step { assert(on_stack[HART_OF(node)]);
                            node_next[HART_OF(node)] = NODE(me); node = 0 }
        fi;
        do
        :: granted[me] -> break
        :: else -> ant__pause()
        od
    :: else
    fi;

#ifndef BUG_LATE_UNLINK
    next = 0;
#endif
    if
    :: atomic { tail == NODE(me) -> tail = HELD };
#ifdef BUG_LATE_UNLINK
        next = 0
#endif
    :: else ->
        atomic { node_next[me] -> node = node_next[me] }; /* await_link() */
        next = node
    fi;
    d_step { asked ? node; assert(node == me); node = 0;
             on_stack[me] = false; node_next[me] = 0; granted[me] = false }
}

inline pass_on() {
    if
    :: atomic { tail == HELD -> tail = 0 }
    :: else ->
        atomic { next -> node = HART_OF(next) }; /* await_link() */
        d_step { assert(on_stack[node]); granted[node] = true };
        hal_wake(node);
        node = 0
    fi
}

inline ant__lock_wait() {
    do
    :: !state ->
        if
        :: atomic { !state -> state = LOCKED }; goto taken
        :: else /* the bit is set already */
        fi
    :: break
    od;

    queue_for();
    do /* take_or_sign() */
    :: atomic { !state -> state = LOCKED | (me + 1) << 1 }; break
    :: atomic { state -> state = state | (me + 1) << 1 }; ant__pause()
    od;
#ifndef BUG_NAME_LEFT_IN
    state = LOCKED;
#endif
    pass_on();
taken:
    skip
}

inline ant_unlock() {
    d_step { node = state; state = 0 };
    if
    :: node != LOCKED -> hal_wake((node >> 1) - 1)
    :: else
    fi;
    node = 0
}

inline hold() {
    d_step { assert(!inside); inside = true };
    inside = false
}

active [HARTS] proctype hart() {
    byte node;
    do
#ifdef SPINLOCK
    :: atomic { !state -> state = LOCKED }; hold(); ant_unlock() /* ant_try_lock() too */
    :: state -> ant__lock_wait(); hold(); ant_unlock()
#else
    :: queue_for(); hold(); pass_on()
    :: atomic { !tail -> tail = HELD }; hold(); pass_on() /* ant_fair_try_lock() */
#endif
    :: break
    od
}
