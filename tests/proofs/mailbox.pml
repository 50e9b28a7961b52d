/* runtime/ipc/mailbox.c.
 *
 * SENDERS harts each send MESSAGES through a ring of SLOTS, and the other harts receive them. Any
 * call may be a try. No slot is written while it is in use, each sender's messages arrive once and
 * in order, and nobody is left waiting. */
#include "wait.pml"

#define FULL 2

short credits = SLOTS;
byte sent, grants, sleeper, received;
bool blocked, receiving;
byte cell[SLOTS], words[SLOTS];

byte unclaimed = SENDERS * MESSAGES; /* so that no receiver waits for a message too many */
byte arrived[SENDERS];               /* a ghost */

inline deliver() {
    d_step { slot = sent; sent = (sent + 1) % SLOTS };
    d_step { assert(!words[slot] && !is_value(cell[slot]));
             words[slot] = 1 + number * SENDERS + me };
    ant__cell_put(cell[slot], FULL, seen);
    slot = 0; number++
}

inline await_credit() {
    take(blocked, _);
    sleeper = me + 1;
    do
    :: grants -> break
    :: else -> ant__pause()
    od;
    sleeper = 0;
    d_step { assert(grants); grants-- };
    blocked = false
}

inline ant_mailbox_send() {
    if
    :: atomic { credits > 0 -> credits-- }
    :: atomic { credits <= 0 -> credits-- }; await_credit()
    fi;
    deliver()
}

inline ant_mailbox_try_send() {
    seen = (credits > 0 -> credits : 0);
    do
    :: !seen -> break
    :: else ->
        if
        :: atomic { credits == seen -> credits--; seen = 0 }; deliver(); break
        :: atomic { credits != seen -> seen = (credits > 0 -> credits : 0) }
        fi
    od
}

active [SENDERS] proctype sender() {
    byte number, slot, seen;
    do
    :: number < MESSAGES -> ant_mailbox_send()
    :: number < MESSAGES -> ant_mailbox_try_send()
    :: else -> break
    od
}

inline unpack() {
    d_step { seen = words[received] - 1; words[received] = 0;
             assert(arrived[seen % SENDERS] == seen / SENDERS);
             arrived[seen % SENDERS]++; seen = 0 }
}

inline return_credit() {
    if
    :: atomic { credits >= 0 -> credits++ }
    :: atomic { credits < 0 -> credits++ };
#ifdef BUG_LOOK_BEFORE_GRANT
        seen = sleeper;
        grants++;
#else
        grants++;
        seen = sleeper;
#endif
        if
        :: seen -> d_step { hal_wake(seen - 1); seen = 0 }
        :: else
        fi
    fi
}

inline collect() {
    ant__cell_watch(cell[received]);
    do
    :: is_value(cell[received]) -> break
    :: else -> ant__pause()
    od;
    cell[received] = 0;
#ifdef BUG_CREDIT_BEFORE_READ
    return_credit();
    unpack();
#else
    unpack();
    return_credit();
#endif
    d_step { received = (received + 1) % SLOTS; receiving = false }
}

active [HARTS - SENDERS] proctype receiver() {
    byte seen;
    do
    :: atomic { unclaimed -> unclaimed-- };
        do
        :: atomic { !receiving -> receiving = true }; /* ant_mailbox_try_receive() */
            if
            :: cell[received] -> assert(is_value(cell[received])); break
            :: else -> receiving = false
            fi
        :: true -> take(receiving, _); break /* ant_mailbox_receive() */
        od;
        collect()
    :: else -> break
    od
}
