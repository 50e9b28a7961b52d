/* runtime/ipc/mailbox.c, and the semaphore of runtime/sync/condition.c.
 *
 * SENDERS harts each send MESSAGES through a ring of SLOTS, and the other harts receive them. Any
 * call may be a try. No slot is written while it is in use, each sender's messages arrive once and
 * in order, and nobody is left waiting. */
#include "wait.pml"

short credits = SLOTS;
byte sent, received;
bool receiving;
byte future[SLOTS], words[SLOTS];

/* The semaphore. */
byte count, waiter[HARTS];
bool queue_lock;
chan queue = [SENDERS] of { byte };

byte unclaimed = SENDERS * MESSAGES; /* so that no receiver waits for a message too many */
byte arrived[SENDERS];               /* a ghost */

inline deliver() {
    d_step { slot = sent; sent = (sent + 1) % SLOTS };
    d_step { assert(!words[slot] && !is_value(future[slot]));
             words[slot] = 1 + number * SENDERS + me };
    ant__future_set(future[slot], seen);
    slot = 0; number++
}

inline ant__semaphore_wait() {
#ifdef BUG_LOOK_BEFORE_LOCK
    seen = count;
    ant__spin_lock(queue_lock);
#else
    ant__spin_lock(queue_lock);
    seen = count;
#endif
    if
    :: seen -> d_step { count--; seen = 0 }; queue_lock = false
    :: else -> /* ant__wait_queue_block() */
        d_step { waiter[me] = name_of_hart; queue ! me; queue_lock = false };
        do
        :: d_step { is_value(waiter[me]) -> waiter[me] = 0 }; break
        :: else -> ant__wait()
        od
    fi
}

inline ant_mailbox_send() {
    if
    :: atomic { credits > 0 -> credits-- }
    :: atomic { credits <= 0 -> credits-- }; ant__semaphore_wait()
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
    bool slept_for_spinlock;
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
        ant__spin_lock(queue_lock); /* ant_semaphore_post() */
        if
        :: queue ? next -> queue_lock = false; ant__future_set(waiter[next], seen); next = 0
        :: empty(queue) -> count++; queue_lock = false
        fi
    fi
}

inline take_message() {
    ant__future_watch(future[received]);
    do
    :: is_value(future[received]) -> break
    :: else -> ant__wait()
    od;
    future[received] = 0;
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
    byte seen, next;
    bool slept_for_spinlock;
    do
    :: atomic { unclaimed -> unclaimed-- };
        do
        :: atomic { !receiving -> receiving = true }; /* ant_mailbox_try_receive() */
            if
            :: future[received] -> assert(is_value(future[received])); break
            :: else -> receiving = false
            fi
        :: true -> atomic { !receiving -> receiving = true }; break /* ant_mailbox_receive() */
        od;
        take_message()
    :: else -> break
    od
}
