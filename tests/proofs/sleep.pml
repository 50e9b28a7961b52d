/* hal/drivers/sleep.c on hal/drivers/clint.h.
 *
 * The harts wake each other at will, WAKES times in all, and take up to NAPS sleeps with a
 * deadline. Then all sleep for good. Hart 0's census has to report that deadlock, and none before:
 * not while a hart has news that it has yet to see. A lost wake-up fails one or the other.
 * With WFI_IS_NOP, `wfi` returns at once. */
#define me _pid
#define MAIN_HART 0

mtype = { AWAKE, WOKEN, ASLEEP, ASLEEP_WITH_DEADLINE };

mtype sleep_state[HARTS] = AWAKE;
byte sleeps[HARTS];
bool msip[HARTS];

byte wakes = WAKES, naps = NAPS;
bool news[HARTS], reported; /* ghosts */

ltl the_deadlock_is_reported { <> reported }

inline hal_native_wake(hart) {
    d_step { was_asleep = sleep_state[hart] == ASLEEP || sleep_state[hart] == ASLEEP_WITH_DEADLINE;
             sleep_state[hart] = WOKEN };
    if
    :: was_asleep -> d_step { msip[hart] = true; was_asleep = false }
    :: else
    fi
}

inline hal_clint_idle(has_timer) {
#ifdef BUG_CLEAR_BEFORE_WFI
    msip[me] = false;
#endif
#ifndef WFI_IS_NOP
    msip[me] || has_timer;
#endif
    msip[me] = false
}

inline census(sum) {
    do
    :: i == HARTS -> break
    :: else ->
        if
        :: sleep_state[i] != ASLEEP -> sum = 0; break
        :: else
        fi;
#ifdef BUG_UNCOUNTED_SLEEPS
        sum = 1; i++
#else
        sum = sum + sleeps[i]; i++
#endif
    od;
    i = 0
}

inline watch() {
    census(first);
    if
    :: first ->
        census(second);
        if
        :: first == second ->
            d_step {
                for (i : 0 .. HARTS - 1) { assert(sleep_state[i] == ASLEEP && !news[i]) };
                reported = true
            }
        :: else
        fi
    :: else
    fi;
    first = 0; second = 0
}

inline hal_native_sleep(asleep) {
    sleeps[me]++; /* only this hart writes it */
    if
#ifdef BUG_ASLEEP_WHILE_WOKEN /* a swap in place of the compare-and-swap */
    :: atomic { sleep_state[me] == WOKEN -> sleep_state[me] = asleep }
#else
    :: sleep_state[me] == WOKEN
#endif
    :: atomic { sleep_state[me] == AWAKE -> sleep_state[me] = asleep };
        do
        :: sleep_state[me] == WOKEN -> break
        :: else ->
            if
            :: asleep == ASLEEP_WITH_DEADLINE && early -> hal_clint_idle(true); early = false
            :: asleep == ASLEEP_WITH_DEADLINE -> break
            :: asleep == ASLEEP && me == MAIN_HART -> watch(); hal_clint_idle(true)
            :: asleep == ASLEEP && me != MAIN_HART -> hal_clint_idle(false)
            fi
        od
    fi;
    sleep_state[me] = AWAKE
}

active [HARTS] proctype hart() {
    byte i, first, second, other;
    bool was_asleep, early;
    do
    :: atomic { wakes -> wakes--; select(other : 1 .. HARTS - 1); other = (me + other) % HARTS };
        news[other] = true;
        hal_native_wake(other);
        other = 0
    :: atomic { naps -> naps--; early = true };
        hal_native_sleep(ASLEEP_WITH_DEADLINE);
        early = false
    :: news[me] = false; /* the look before the sleep */
        hal_native_sleep(ASLEEP)
    od
}
