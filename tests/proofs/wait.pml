/* What the runtime's protocols stand on: the HAL's sleep and wake, the spinlock, and the waits and
 * futures of runtime/kernel/wait.h, for harts that have one thread each. sleep.pml, spinlock.pml
 * and scheduler.pml check the C behind these.
 *
 * A hart is a process, and one step makes at most one access that another hart can race with. A
 * `ghost` is not in the C: it only serves an assertion. A lost wake-up leaves a hart blocked, which
 * Spin reports as an invalid end state. Variables are zeroed once they are dead, to save states. */
#define me _pid

bool woken[HARTS];

inline hal_wake(hart) {
    woken[hart] = woken[hart] || hart != me
}

inline hal_sleep() {
    if
    :: true /* a poll, or a wake-up for no reason */
    :: true -> atomic { woken[me] -> woken[me] = false }
    fi
}

inline ant__wait() {
    if
#ifndef BUG_WAKE_USED_UP
    :: slept_for_spinlock -> slept_for_spinlock = false
#endif
    :: else -> hal_sleep()
    fi
}

/* A hart that has to wait may use up a wake-up that was meant for something else. */
inline ant__spin_lock(word) {
    if
    :: atomic { !word -> word = true }
    :: word -> atomic { !word -> word = true; woken[me] = false; slept_for_spinlock = true }
    fi
}

#define FUTURE_SET 2
#define name_of_hart (me * 4 + 1)
#define is_value(content) (content != 0 && content % 2 == 0)

inline ant__future_set(word, old) {
    d_step { old = word; assert(!is_value(old)); word = FUTURE_SET };
    if
    :: old -> d_step { hal_wake(old / 4); old = 0 }
    :: else
    fi
}

inline ant__future_watch(word) {
    word = (word -> word : name_of_hart)
}
