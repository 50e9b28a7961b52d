/* runtime/kernel/spinlock.h and spinlock.c.
 *
 * Each hart takes and releases the lock any number of times. At most one holds it, and no waiter
 * is left behind. Hart 0 does so inside a wait of its own, which hart 1 ends: a sleep for the lock
 * may use up that wake-up, and the wait must end even so. */
#include "wait.pml"

#define ME (me + 1)

bool locked; byte first, last; /* the lock's word */
byte next_in_line[HARTS];
bool first_in_line[HARTS], condition;
byte holders; /* a ghost */

inline poll_or_sleep() {
    if
    :: true
    :: true -> atomic { woken[me] -> woken[me] = false; slept_for_spinlock = me == 0 }
    fi
}

inline leave_line() {
    if
    :: atomic { first == ME && last == ME -> first = 0; last = 0 }
    :: else ->
#ifndef BUG_NAME_LEFT_IN
        first = 0;
#endif
        atomic { next_in_line[me] -> other = next_in_line[me] - 1 };
        first_in_line[other] = true;
        d_step { hal_wake(other); other = 0 }
    fi;
    d_step { next_in_line[me] = 0; first_in_line[me] = false } /* dead */
}

/* Its first polls are more tries, which the caller's loop makes. */
inline ant__spin_wait() {
    d_step { next_in_line[me] = 0; first_in_line[me] = false };
    d_step { other = last; last = ME }; /* join_line() */
#ifdef BUG_LATE_RESET
    next_in_line[me] = 0;
#endif
    if
    :: other ->
        d_step { next_in_line[other - 1] = ME; other = 0 };
        do
        :: first_in_line[me] -> break
        :: else -> poll_or_sleep()
        od
    :: else
    fi;
    do
    :: atomic { !locked -> locked = true; first = first | ME; holders++ }; break
    :: atomic { locked -> first = first | ME }; poll_or_sleep()
    od;
    leave_line()
}

inline lock_and_unlock() {
    if
    :: atomic { !locked -> locked = true; holders++ }
    :: locked -> ant__spin_wait()
    fi;
    d_step { assert(holders == 1); holders--; locked = false; other = first };
    if
    :: other -> d_step { hal_wake(other - 1); other = 0 }
    :: else
    fi
}

active proctype waiter() {
    byte other;
    bool slept_for_spinlock;
    do
    :: condition -> break
    :: else -> lock_and_unlock(); ant__wait()
    od
}

active [HARTS - 1] proctype hart() {
    byte other;
    bool slept_for_spinlock;
    do
    :: lock_and_unlock()
    :: me == 1 && !condition -> condition = true; hal_wake(0)
    :: me != 1 || condition -> break
    od
}
