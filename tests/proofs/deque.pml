/* <antler/spawn.h>, runtime/tasks/deque.c and steal.h, and the idle loop of worker.c.
 *
 * Hart 0 runs a task, and the others are idle. Any task may spawn, SPAWNS times in all, so every
 * tree of that size is tried; a deque has SLOTS slots. Each spawn runs once, its join returns its
 * result, nobody is left waiting, and what hart 0 shares is stolen if it waits for that.
 * Each hart has one deque. The thieves' own lock, which only orders them, is left out. */
#include "wait.pml"

#define NONE 255
#define NEVER 255 /* UINTPTR_MAX */
#define RESULT_OF(spawn) (100 + spawn)

typedef Slot { byte call, future, thief };
typedef Deque { bool lock; byte bottom, split, spawn_below, join_from = NEVER; Slot slots[SLOTS] };

/* Promela has no recursion. A call of steal() that runs a spawn keeps its variables
 * here, at the index of the deque's top: 0 if it came from steal_all(), else from await_thief(). */
typedef Frame { byte victim, slot, outer };

Deque deque[HARTS];
byte has_work, idle;
bool awaits_spawns[HARTS], hart_is_idle[HARTS];

byte spawns;
bool ran[SPAWNS + 1], finished; /* ghosts */

#define mine deque[me]
#define is_thief (me != 0 || floor != 0)
#define lowest(bits) (bits & 1 -> 0 : (bits & 2 -> 1 : (bits & 4 -> 2 : NONE)))

inline ant__steal_nearest(bits) {
    other = lowest((bits >> me + 1 << me + 1));
    if
    :: other == NONE -> other = lowest(bits)
    :: else
    fi
}

/* Counts `count` down, by the idle harts that it has woken. */
inline wake_thieves() {
    do
    :: !count -> break
    :: else ->
        ant__steal_nearest(idle);
        if
        :: other == NONE -> break
        :: else
        fi;
        if
        :: atomic { idle & 1 << other -> idle = idle & ~(1 << other) };
            count = count - hart_is_idle[other];
            awaits_spawns[other] = false;
            hal_wake(other)
        :: else
        fi;
        other = 0
    od;
    other = 0
}

inline unlock(hart) {
    d_step {
        assert(deque[hart].bottom <= deque[hart].split && deque[hart].split <= SLOTS);
        if
        :: has_work & 1 << hart -> assert(deque[hart].bottom < deque[hart].split)
        :: else -> assert(deque[hart].bottom == deque[hart].split && !deque[hart].spawn_below &&
                          deque[hart].join_from == NEVER)
        fi;
        deque[hart].lock = false
    }
}

inline request_sharing(hart, requested) {
    deque[hart].spawn_below = (requested -> 0 : SLOTS);
    deque[hart].join_from = (requested -> NEVER : deque[hart].split)
}

inline share() {
    count = ((top < SLOTS -> top : SLOTS) - mine.split + 1) / 2;
    if
    :: count ->
        d_step { has_work = has_work | (mine.bottom == mine.split) << me;
                 mine.split = mine.split + count };
        if
        :: is_thief -> hal_wake(frames[floor].victim)
        :: else
        fi;
        wake_thieves();
        request_sharing(me, (!count || mine.bottom == mine.split))
    :: else -> request_sharing(me, (mine.bottom == mine.split))
    fi;
    count = 0
}

inline unlist_if_empty(hart) {
    if
    :: atomic { deque[hart].bottom == deque[hart].split -> has_work = has_work & ~(1 << hart) };
        request_sharing(hart, true)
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
inline take_oldest(has_ended) {
    ant__spin_lock(deque[other].lock);
    if
    :: deque[other].bottom < deque[other].split && !(has_ended) ->
        d_step {
            frames[top].victim = other; frames[top].slot = deque[other].bottom;
            frames[top].outer = floor; floor = top;
            deque[other].bottom++; stolen.future = 0; stolen.thief = me
        };
        unlist_if_empty(other);
        unlock(other);
        d_step { begin(stolen.call); other = 0 };
        goto task
    :: else -> unlock(other); other = 0
    fi
}

inline steal(has_ended) {
    if
    :: has_work & 1 << other -> take_oldest(has_ended)
    :: else -> other = 0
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
        :: !mine.spawn_below -> ant__spin_lock(mine.lock); share(); unlock(me)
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
        ant__spin_lock(mine.lock);
        if
        :: top >= mine.split -> share()
        :: top < mine.bottom -> unlock(me); goto await_thief
        :: else ->
            mine.split = top;
            request_sharing(me, false);
            unlist_if_empty(me)
        fi;
        unlock(me)
    :: else
    fi;
    d_step { begin(children[top]); forget() }
}

inline forget() {
    children[top] = 0;
    if
    :: top < SLOTS -> mine.slots[top].call = 0; mine.slots[top].thief = 0
    :: else
    fi
}

active [HARTS] proctype hart() {
    byte top, floor; /* the running task's spawns lie between the two */
    byte children[SPAWNS], other, count;
    Frame frames[SLOTS + 1];
    bool slept_for_spinlock, looks_again;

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
    ant__future_set(stolen.future, other);
    d_step { floor = frames[top].outer;
             frames[top].victim = 0; frames[top].slot = 0; frames[top].outer = 0 };
    if
    :: top -> goto steal_back
    :: else -> goto steal_all
    fi;

await_thief:
    top++;
    ant__future_watch(awaited.future);
steal_back:
    do
    :: is_value(awaited.future) -> break
    :: else ->
        other = awaited.thief;
        steal(is_value(awaited.future));
        ant__wait()
    od;
    top--;
    ant__spin_lock(mine.lock);
    d_step { mine.bottom = top; mine.split = top };
    unlock(me);
    d_step { assert(mine.slots[top].call == RESULT_OF(children[top])); forget() };
    goto task;

work_for_ever:
    do
    :: finished -> goto done
    :: !finished && !awaits_spawns[me] -> break
    :: else -> hart_is_idle[me] = true; ant__wait(); hart_is_idle[me] = false
    od;
steal_all: /* ant__serve_spawns() passes here twice */
    do
    :: ant__steal_nearest(has_work);
        if
        :: other == NONE -> other = 0; break
        :: else -> steal(false)
        fi
    od;
    if
    :: looks_again -> looks_again = false; goto work_for_ever
    :: else
    fi;
    awaits_spawns[me] = true;
    idle = idle | 1 << me;
#ifdef BUG_NO_SECOND_LOOK
    goto work_for_ever;
#endif
    looks_again = true;
    goto steal_all;

done:
    skip
}
