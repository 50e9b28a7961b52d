/* What the runtime's protocols stand on: the HAL's sleep and wake, as sleep.pml proves them, and
 * runtime/sync/wait.h.
 *
 * In every model a hart is a process, and one step makes at most one access that another hart can
 * race with. A `ghost` is not in the C: it only serves an assertion. A lost wake-up leaves a hart
 * blocked, which Spin reports as an invalid end state. */
#define me _pid

bool woken[HARTS];

inline hal_wake(hart) {
    woken[hart] = woken[hart] || hart != me
}

inline ant__pause() {
    if
    :: true /* a poll, or a wake-up for no reason */
    :: true -> atomic { woken[me] -> woken[me] = false }
    fi
}

#define is_value(content) (content != 0 && content % 2 == 0)

inline ant__cell_put(word, value, old) {
    d_step { old = word; word = value };
    if
    :: old % 2 -> d_step { hal_wake(old / 2); old = 0 }
    :: else -> assert(old == 0)
    fi
}

inline ant__cell_watch(word) {
    word = (word -> word : me * 2 + 1)
}

/* Either lock, as lock.pml proves it. A hart that has to wait may use up a wake-up that was meant
 * for something else. */
inline take(word, waited) {
    if
    :: atomic { !word -> word = true }
    :: word -> atomic { !word -> word = true; woken[me] = false; waited = true }
    fi
}
