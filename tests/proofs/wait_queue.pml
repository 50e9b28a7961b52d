/* The blocking, timeouts and waking of runtime/kernel/wait_queue.c, as runtime/sync/condition.c
 * uses them. lock.pml checks the list itself; here it is a set, so every order is tried.
 *
 * Hart 0 signals any number of times, and then broadcasts. The others wait once, with a deadline or
 * without. A wait succeeds exactly if a waker took it off the queue, and no waiter is touched after
 * it has returned. Whoever first learns of the broadcast frees the queue, and nobody touches it
 * then. */
#include "wait.pml"

#define bit(hart) (1 << (hart))
#define DISARMED 0
#define ARMED 1
#define FIRING 2

bool queue_lock, has_timed_waits;
byte queue, future[HARTS], timer[HARTS]; /* the last is the waiter's `timeout` */

/* Ghosts. A waiter that is not on its hart's stack has a future of 0. */
byte joined, signalled, broadcast;
bool freed;

inline unlock_queue() {
    d_step { assert(!freed); queue_lock = false }
}

inline pick(set) {
    if
    :: set & 2 -> other = 1
    :: set & 4 -> other = 2
    :: set & 8 -> other = 3
    fi;
    set = set & ~bit(other)
}

inline disarm(hart) {
    d_step { timer[hart] != FIRING -> assert(future[hart]); timer[hart] = DISARMED }
}

inline ant__wait_queue_wake() {
    unlock_queue();
#if !defined(BUG_NO_DISARM) && !defined(BUG_DISARM_ONE_BY_ONE)
    rest = (has_timed_waits -> taken : 0);
    do
    :: atomic { rest -> pick(rest) }; disarm(other)
    :: else -> break
    od;
#endif
    do
    :: atomic { taken -> pick(taken) };
#ifdef BUG_DISARM_ONE_BY_ONE
        disarm(other);
#endif
        d_step { assert(future[other]); future[other] = FUTURE_SET };
        hal_wake(other)
    :: else -> other = 0; break
    od
}

active proctype waker() {
    byte taken, rest, other;
    bool slept_for_spinlock;
    do
    :: ant__spin_lock(queue_lock);
        atomic {
            if
            :: queue -> pick(queue); taken = bit(other); signalled = signalled | taken
            :: else
            fi
        };
        ant__wait_queue_wake()
    :: break
    od;
    joined == HARTS - 1;
    ant__spin_lock(queue_lock);
    d_step { taken = queue; broadcast = queue; queue = 0 };
    ant__wait_queue_wake();
    /* The rest have timed out, or were signalled. */
    freed = true
}

inline time_out() {
    if
    :: atomic { timer[me] == ARMED -> timer[me] = FIRING };
        ant__spin_lock(queue_lock); /* withdraw() */
        d_step { has_left = (queue & bit(me)) != 0; queue = queue & ~bit(me) };
#ifdef BUG_TIMES_OUT_WHEN_TAKEN
        has_left = true;
#endif
        unlock_queue();
        timer[me] = DISARMED
    :: else
    fi
}

active [HARTS - 1] proctype waiter() {
    bool slept_for_spinlock, has_deadline, has_left;
    if
    :: has_deadline = true
    :: true
    fi;
    ant__spin_lock(queue_lock);
    d_step { future[me] = name_of_hart; queue = queue | bit(me); joined++;
             timer[me] = has_deadline; has_timed_waits = has_timed_waits || has_deadline };
    unlock_queue();
    do
    :: is_value(future[me]) || has_left -> break
    :: !is_value(future[me]) && !has_left ->
        if
        :: has_deadline -> time_out(); has_deadline = false
        :: true -> ant__wait()
        fi
    od;
    atomic {
        assert(has_left == !((signalled | broadcast) & bit(me)));
        future[me] = 0;
        freed = freed || broadcast & bit(me)
    }
}
