/* <antler/spawn.h>, runtime/tasks/deque.c and market.c, and the idle loop of worker.c.
 *
 * Hart 0 runs a task, and the others are idle. Any task may spawn, SPAWNS times in all, so every
 * tree of that size is tried; a deque has SLOTS slots. Each spawn runs once, its join returns its
 * result, nobody is left waiting, and what hart 0 offers is stolen if it waits for that.
 * The thieves' own lock, which only orders them, is left out. */
#include "wait.pml"

#define NONE 255
#define NEVER 255 /* UINTPTR_MAX */
#define CELL_SET 2
#define RESULT_OF(spawn) (100 + spawn)

typedef Slot { byte call, cell, thief };
typedef Deque { bool lock; byte bottom, split, spawn_below, join_from = NEVER; Slot slots[SLOTS] };

/* Promela has no recursion. A call of ant__steal_from() that runs a spawn keeps its variables
 * here, at the index of the deque's top: 0 if it came from the market, else from await_thief(). */
typedef Frame { byte victim, slot, outer };

Deque deque[HARTS];
byte offering, hungry_bits;
bool hungry[HARTS], resting[HARTS];

byte spawns;
bool ran[SPAWNS + 1], finished; /* ghosts */

#define mine deque[me]
#define is_thief (me != 0 || floor != 0)
#define lowest(bits) (bits & 1 -> 0 : (bits & 2 -> 1 : (bits & 4 -> 2 : NONE)))

/* ---- market.c ---- */

inline nearest_set(bits) {
    other = lowest((bits >> me + 1 << me + 1));
    if
    :: other == NONE -> other = lowest(bits)
    :: else
    fi
}

/* Counts `count` down, by the harts that it has woken from rest. */
inline ant__market_wake() {
    do
    :: !count -> break
    :: else ->
        nearest_set(hungry_bits);
        if
        :: other == NONE -> break
        :: else
        fi;
        if
        :: atomic { hungry_bits & 1 << other -> hungry_bits = hungry_bits & ~(1 << other) };
            count = count - resting[other];
            hungry[other] = false;
            hal_wake(other)
        :: else
        fi;
        other = 0
    od;
    other = 0
}

/* ---- deque.c ---- */

inline unlock(hart) {
    d_step {
        assert(deque[hart].bottom <= deque[hart].split && deque[hart].split <= SLOTS);
        if
        :: offering & 1 << hart -> assert(deque[hart].bottom < deque[hart].split)
        :: else -> assert(deque[hart].bottom == deque[hart].split && !deque[hart].spawn_below &&
                          deque[hart].join_from == NEVER)
        fi;
        deque[hart].lock = false
    }
}

inline set_alert(hart, alert) {
    deque[hart].spawn_below = (alert -> 0 : SLOTS);
    deque[hart].join_from = (alert -> NEVER : deque[hart].split)
}

inline offer() {
    count = ((top < SLOTS -> top : SLOTS) - mine.split + 1) / 2;
    if
    :: count ->
        d_step { offering = offering | (mine.bottom == mine.split) << me;
                 mine.split = mine.split + count };
        if
        :: is_thief -> hal_wake(frames[floor].victim)
        :: else
        fi;
        ant__market_wake();
        set_alert(me, (!count || mine.bottom == mine.split))
    :: else -> set_alert(me, (mine.bottom == mine.split))
    fi;
    count = 0
}

inline withdraw_if_empty(hart) {
    if
    :: atomic { deque[hart].bottom == deque[hart].split -> offering = offering & ~(1 << hart) };
        set_alert(hart, true)
    :: else
    fi
}

inline begin(spawn) {
    assert(spawn && !ran[spawn]);
    ran[spawn] = true
}

#define awaited mine.slots[top - 1]
#define stolen deque[frames[floor].victim].slots[frames[floor].slot]

/* Goes on to `task` if it has stolen one. */
inline ant__steal_from(has_ended) {
    take(deque[other].lock, waited_for_lock);
    if
    :: deque[other].bottom < deque[other].split && !(has_ended) ->
        d_step {
            frames[top].victim = other; frames[top].slot = deque[other].bottom;
            frames[top].outer = floor; floor = top;
            deque[other].bottom++; stolen.cell = 0; stolen.thief = me
        };
        withdraw_if_empty(other);
        unlock(other);
        d_step { begin(stolen.call); other = 0 };
        goto task
    :: else -> unlock(other); other = 0
    fi
}

inline push() {
    if
    :: top < SLOTS -> mine.slots[top].call = children[top]
    :: else
    fi;
    top++
}

inline ant_spawn() {
    if
    :: top < mine.spawn_below -> d_step { push() }
    :: else -> /* ant__spawn_slowly() */
        d_step { push() };
        if
        :: !mine.spawn_below -> take(mine.lock, waited_for_lock); offer(); unlock(me)
        :: else
        fi
    fi
}

/* Goes on to `await_thief` if the spawn is stolen. A spawn that is not runs as part of its parent:
 * whatever it would spawn, the parent may. */
inline ant_join() {
    top--;
    if
#ifdef BUG_JOIN_OFF_BY_ONE
    :: top + 1 < mine.join_from ->
#else
    :: top < mine.join_from -> /* ant__join_slowly() */
#endif
        take(mine.lock, waited_for_lock);
        if
        :: top >= mine.split -> offer()
        :: top < mine.bottom -> unlock(me); goto await_thief
        :: else ->
            mine.split = top;
            set_alert(me, false);
            withdraw_if_empty(me)
        fi;
        unlock(me)
    :: else
    fi;
    d_step { begin(children[top]); forget() }
}

/* Dead values would only multiply the states. */
inline forget() {
    children[top] = 0;
    if
    :: top < SLOTS -> mine.slots[top].call = 0; mine.slots[top].thief = 0
    :: else
    fi
}

inline ant__pause_between_errands() {
    if
#ifndef BUG_WAKE_USED_UP
    :: waited_for_lock -> waited_for_lock = false
#endif
    :: else -> ant__pause()
    fi
}

active [HARTS] proctype hart() {
    byte top, floor; /* the running task's spawns lie between the two */
    byte children[SPAWNS], other, count;
    Frame frames[SLOTS + 1];
    bool waited_for_lock, looks_again;

    if
    :: me != 0 -> goto work_for_ever
    :: else
    fi;

task:
    do
    :: atomic { spawns < SPAWNS -> spawns++; children[top] = spawns }; ant_spawn()
    :: top > floor -> ant_join()
    :: top > floor && !is_thief -> mine.bottom == mine.split
    :: top == floor -> break
    od;
    if
    :: !is_thief ->
        d_step { for (count : 1 .. spawns) { assert(ran[count]) };
                 for (count : 1 .. HARTS - 1) { woken[count] = true };
                 finished = true };
        goto done
    :: else
    fi;
    stolen.call = RESULT_OF(stolen.call);
    ant__cell_put(stolen.cell, CELL_SET, other);
    d_step { floor = frames[top].outer;
             frames[top].victim = 0; frames[top].slot = 0; frames[top].outer = 0 };
    if
    :: top -> goto steal_back
    :: else -> goto steal_all
    fi;

await_thief:
    top++;
    ant__cell_watch(awaited.cell);
steal_back:
    do
    :: is_value(awaited.cell) -> break
    :: else ->
        other = awaited.thief;
        ant__steal_from(is_value(awaited.cell));
        ant__pause_between_errands()
    od;
    top--;
    take(mine.lock, waited_for_lock);
    d_step { mine.bottom = top; mine.split = top };
    unlock(me);
    d_step { assert(mine.slots[top].call == RESULT_OF(children[top])); forget() };
    goto task;

work_for_ever:
    do
    :: finished -> goto done
    :: !finished && !hungry[me] -> break
    :: else -> resting[me] = true; ant__pause_between_errands(); resting[me] = false
    od;
steal_all: /* ant__market_steal() passes here twice */
    do
    :: nearest_set(offering);
        if
        :: other == NONE -> other = 0; break
        :: else -> ant__steal_from(false)
        fi
    od;
    if
    :: looks_again -> looks_again = false; goto work_for_ever
    :: else
    fi;
    hungry[me] = true;
    hungry_bits = hungry_bits | 1 << me;
#ifdef BUG_NO_SECOND_LOOK
    goto work_for_ever;
#endif
    looks_again = true;
    goto steal_all;

done:
    skip
}
