/* runtime/kernel/scheduler.c, wait.h and wait.c, and the wait queues that are joined only to block.
 *
 * One hart has THREADS threads; the first is its primary one, and another hart posts the rest.
 * Each waits again and again for any of three events: its future, its condition, which has a wait
 * queue, and a deadline. Between waits it may yield or end. Two other harts, or the threads
 * themselves, cause up to EVENTS of the first two kinds. With BROADCAST=1 the queue is the hart's
 * own, which wakers reach through ant__wake_blocked_on().
 *
 * When all has come to rest, no thread is still waiting for an event that has happened. No thread
 * is made ready twice, and no waker touches a thread that has gone on.
 *
 * Here a thread is a process too. The ring and the stack `woken` are sets, so every order is
 * tried. A section under the queue's lock has one store that others read, and is one step. */
#define me _pid
#define bit(thread) (1 << (thread))
#define is_local (me < THREADS)
#define NAMES_HART 1
#define FUTURE_SET 2
#define NAMES_THREAD 3
#define BLOCKED 1
#define WAKE_UP 2

/* The hart. `ring` leaves out the thread that is running. */
byte running, ring, woken, timers, broadcasts, broadcasts_seen;
bool need_resched, slept_for_spinlock, hal_woken;

byte wake_state[THREADS], future[THREADS] = NAMES_HART, waiter[THREADS], queue;
bool joined[THREADS]; /* thread->queue */
bool condition[THREADS], deadline_passed;
bool has_future[THREADS] = true, has_queue[THREADS] = true, has_deadline[THREADS] = DEADLINE;

byte events = EVENTS, futures_set, conditions_set;
bool switched_out[THREADS]; /* a ghost: it is in switch_until_woken() */

#define has_news(t) (has_future[t] && future[t] == FUTURE_SET || has_queue[t] && condition[t] || \
                     has_deadline[t] && deadline_passed)

inline pick(set, t) {
    if
    :: set & 1 -> t = 0
    :: set & 2 -> t = 1
    :: set & 4 -> t = 2
    fi
}

/* ---- Waking ---- */

inline hal_wake() {
    hal_woken = hal_woken || !is_local
}

inline make_ready(set) {
    assert(!(ring & (set)));
    ring = ring | (set);
    need_resched = need_resched || (set)
}

inline send_to_its_hart(t) {
    if
    :: is_local -> d_step { make_ready(bit(t)) }
    :: else ->
#ifdef BUG_FLAG_BEFORE_PUSH
        need_resched = true;
        woken = woken | bit(t);
#else
        d_step { assert(!(woken & bit(t))); woken = woken | bit(t) };
        need_resched = true;
#endif
        hal_wake()
    fi
}

inline ant__wake_thread(t) {
    d_step { assert(switched_out[t]); old = wake_state[t]; wake_state[t] = old + WAKE_UP };
    if
#ifdef BUG_EVERY_WAKER_SENDS
    :: old & BLOCKED -> old = 0; send_to_its_hart(t)
#else
    :: old == BLOCKED -> old = 0; send_to_its_hart(t)
#endif
    :: else -> old = 0
    fi
}

inline ant__future_set(word, t) {
    d_step { old = word; assert(old % 2); word = FUTURE_SET };
    if
    :: old == NAMES_HART -> d_step { old = 0; hal_wake() }
    :: else -> ant__wake_thread(t)
    fi
}

inline cause_event() {
    if
    :: atomic { events -> events--; pick((bit(THREADS) - 1 & ~futures_set), other);
                futures_set = futures_set | bit(other) };
        ant__future_set(future[other], other)
    :: atomic { events -> events--; pick((bit(THREADS) - 1 & ~conditions_set), other);
                conditions_set = conditions_set | bit(other) };
#ifdef BUG_NO_FENCE /* the load passes the store, as it may without hal_wake() between them */
        old = queue;
        condition[other] = true;
        hal_wake();
#else
        condition[other] = true;
        hal_wake();
        old = queue;
#endif
        if
        :: BROADCAST -> d_step { broadcasts++; old = 0 }; hal_wake()
        :: atomic { !BROADCAST && old && queue & bit(other) -> /* ant__wake_blocked() */
                    queue = queue & ~bit(other); old = 0 };
            ant__future_set(waiter[other], other)
        :: else -> old = 0
        fi
    fi;
    other = 0
}

/* ---- Waiting ---- */

inline maybe_sleep_for_spinlock() {
    if
    :: true
    :: atomic { hal_woken -> hal_woken = false; slept_for_spinlock = true; need_resched = true }
    fi
}

inline ant__wait_leave_queue() {
    if
    :: atomic { queue & bit(me) -> queue = queue & ~bit(me) }
#ifdef BUG_LEAVES_BEFORE_WAKER
    :: else
#else
    :: !joined[me] || waiter[me] == FUTURE_SET
#endif
    fi;
    d_step { joined[me] = false; waiter[me] = 0 }
}

inline take_woken() {
    d_step { old = woken; woken = 0 };
    d_step { make_ready(old); old = 0 }
}

inline take_broadcasts() {
    d_step { taken = (broadcasts != broadcasts_seen -> queue : 0); queue = queue & ~taken;
             broadcasts_seen = broadcasts };
    do
    :: atomic { taken -> pick(taken, other); taken = taken & ~bit(other) };
        ant__future_set(waiter[other], other);
        other = 0
    :: else -> break
    od
}

inline update() {
    take_woken();
#if BROADCAST
    take_broadcasts();
#endif
    do /* expire_timers() */
    :: atomic { timers && deadline_passed -> pick(timers, other); timers = timers & ~bit(other) };
        ant__wake_thread(other);
        other = 0
    :: else -> break
    od;
#ifdef BUG_BLOCKED_FORGOTTEN
    need_resched = need_resched || ring || slept_for_spinlock
#else
    need_resched = need_resched || ring || timers || BROADCAST && queue || slept_for_spinlock
#endif
}

inline hal_switch(to) {
    d_step { ring = ring & ~bit(to); running = to; to = 0 }
}

inline watch_as_thread(word, wanted) {
    if
    :: atomic { wanted && word == NAMES_HART -> word = NAMES_THREAD }
    :: wanted && word != NAMES_HART -> ant__wake_thread(me)
    :: else
    fi
}

inline watch_as_hart(word, wanted) {
    d_step { old = old + (wanted && word != NAMES_THREAD);
             word = (word == NAMES_THREAD -> NAMES_HART : word) }
}

inline switch_until_woken() {
    atomic { pick(ring, other); switched_out[me] = true; wake_state[me] = BLOCKED };
    watch_as_thread(future[me], has_future[me]);
    watch_as_thread(waiter[me], has_queue[me]);
    timers = timers | has_deadline[me] << me;
    hal_switch(other);
end_blocked:
    running == me;
    watch_as_hart(future[me], has_future[me]);
    watch_as_hart(waiter[me], has_queue[me]);
    d_step { old = old + (has_deadline[me] && !(timers & bit(me))); timers = timers & ~bit(me) };
#ifndef BUG_SECOND_WAKER_IGNORED
    wake_state[me] >= old * WAKE_UP;
#endif
    d_step { old = 0; switched_out[me] = false; wake_state[me] = 0 }
}

inline block() {
    update();
    if
    :: !ring && slept_for_spinlock -> slept_for_spinlock = false
    :: !ring && !slept_for_spinlock -> until = has_deadline[me] || timers; goto sleep
    :: ring && has_queue[me] && !joined[me] -> /* ant__wait_join_queue() */
        d_step { joined[me] = true; waiter[me] = NAMES_HART; queue = queue | bit(me) };
#ifdef BUG_NO_TEST_AFTER_JOIN
        goto switch
#endif
    :: else ->
switch: switch_until_woken();
        ant__wait_leave_queue()
    fi
}

inline ant__wait() {
    if
    :: has_deadline[me] || need_resched -> need_resched = false; block()
    :: else ->
sleep:  if
        :: until = false /* a poll, or a wake-up for no reason */
        :: true ->
end_asleep: atomic { hal_woken || until && deadline_passed -> hal_woken = false; until = false }
        fi
    fi
}

inline ant_thread_yield() {
    if
    :: ring
    :: d_step { need_resched = false; slept_for_spinlock = false }; update()
    fi;
    if
    :: atomic { ring -> pick(ring, other); ring = ring | bit(me); hal_switch(other) };
        running == me
    :: else
    fi
}

inline ant__thread_end() {
    d_step { has_future[me] = false; has_queue[me] = false; has_deadline[me] = false };
    do
    :: ring -> break
    :: atomic { !ring && wake_state[0] == BLOCKED -> wake_state[0] = 0; make_ready(bit(0)) }
    :: !ring && wake_state[0] != BLOCKED && woken -> take_woken()
    od;
    atomic { pick(ring, other); hal_switch(other) }
}

active [THREADS] proctype thread() {
    byte old, other, taken;
    bool until;
    running == me;
    do
    :: true ->
        do
        :: has_news(me) -> break
        :: else -> maybe_sleep_for_spinlock(); ant__wait()
        od;
        ant__wait_leave_queue();
        d_step { has_future[me] = has_future[me] && future[me] != FUTURE_SET;
                 has_queue[me] = has_queue[me] && !condition[me];
                 has_deadline[me] = has_deadline[me] && !deadline_passed }
    :: cause_event()
    :: ant_thread_yield()
    :: me != 0 -> ant__thread_end(); break
    od
}

active [2] proctype other_hart() {
    byte old, other;
    if
    :: me == THREADS -> for (other : 1 .. THREADS - 1) { send_to_its_hart(other) }; other = 0
    :: else
    fi;
end:
    do
    :: cause_event()
    od
}

active proctype clock() {
    byte t;
    if
    :: deadline_passed = DEADLINE
    :: true
    fi;
    timeout -> d_step { for (t : 0 .. THREADS - 1) { assert(!has_news(t)) } }
}
