/* A mailbox is a ring in its owner's scratch. Senders are far away, so they take no lock: one
 * atomic takes a credit, a second picks the slot, and a third marks it full and learns whom to
 * wake. Receivers are near, and take turns by a lock. */
#include "runtime/kernel/variables.h"
#include "runtime/sync/lock.h"

#define WORDS (ANT_MESSAGE_MAX / sizeof(hal_word_t))

enum { TICKET = 32, RETRY_CYCLES = 2000 };

/* A word of the user's message, whatever its type. */
typedef hal_word_t __attribute__((may_alias)) alias_t;

struct slot {
    hal_word_t future; /* its value is the message's size + 1, doubled */
    hal_word_t words[WORDS];
};

struct ant_mailbox {
    hal_word_t credits; /* free slots; below 0, senders that wait for one */
    hal_word_t sent;    /* times TICKET, plus log2 of the slots: one trip fetches both */

    ant_semaphore_t freed; /* slots, for the senders that wait */

    ant_lock_t receiving;
    size_t received, mask;
    unsigned cluster;
    ant_mailbox_t *sibling, **link; /* in its cluster's list */
    struct slot slots[];
};

/* For a debugger. */
static ANT_PER_CLUSTER struct mailbox_list {
    struct ant__spinlock lock;
    ant_mailbox_t *first;
} mailboxes;

ant_mailbox_t *ant_mailbox_create(unsigned cluster, size_t messages) {
    struct mailbox_list *list = ant__copy_at(mailboxes, ant__cluster_entry(cluster)->offset);
    if (messages > ant__chip.scratch_size / sizeof(struct slot))
        return NULL;
    size_t order = 0;
    while ((size_t)1 << order < messages)
        order++;
    size_t slots = (size_t)1 << order;
    ant_mailbox_t *box = ant_alloc_in(cluster, sizeof *box + slots * sizeof(struct slot));
    if (!box)
        return NULL;
    *box = (ant_mailbox_t){.credits = slots, .sent = order, .mask = slots - 1, .cluster = cluster};
    for (size_t i = 0; i < slots; i++)
        box->slots[i].future = 0;

    ant__spin_lock(&list->lock);
    box->link = &list->first;
    if ((box->sibling = list->first))
        box->sibling->link = &box->sibling;
    list->first = box;
    ant__spin_unlock(&list->lock);
    return box;
}

void ant_mailbox_destroy(ant_mailbox_t *box) {
    if (!box)
        return;
    struct mailbox_list *list = ant__in_cluster(mailboxes, box->cluster);
    ant__spin_lock(&list->lock);
    if ((*box->link = box->sibling))
        box->sibling->link = box->link;
    ant__spin_unlock(&list->lock);
    ant_free(box);
}

/* By whole words, for each store may cross the network. */
static __attribute__((noinline)) void pack_unaligned(hal_word_t *to, const unsigned char *from,
                                                     size_t size) {
    if ((uintptr_t)from % sizeof *to == 0)
        for (; size >= sizeof *to; size -= sizeof *to, from += sizeof *to)
            *to++ = *(const alias_t *)from;
    while (size) {
        hal_word_t word = 0;
        for (size_t byte = 0; byte < sizeof word && size; byte++, size--)
            word |= (hal_word_t)*from++ << 8 * byte;
        *to++ = word;
    }
}

/* Returns false, having done nothing, unless the user's side is whole and aligned words. */
static inline bool copy_words(void *to, const void *from, size_t size, const void *users) {
    if (__builtin_expect(((uintptr_t)users | size) % sizeof(hal_word_t) != 0, 0))
        return false;
    const alias_t *end = (const alias_t *)from + size / sizeof *end;
    alias_t *next = to;
    for (const alias_t *word = from; word < end; word++)
        *next++ = *word;
    return true;
}

/* Slots are emptied in order and there are no more credits than empty slots, so whichever slot
 * the count picks is empty. The add acquires from whichever sender got that slot's credit. */
static inline void deliver(ant_mailbox_t *box, const void *message, size_t size) {
    hal_word_t sent = hal_fetch_add(&box->sent, TICKET);
    struct slot *slot = &box->slots[sent / TICKET & (((size_t)1 << sent % TICKET) - 1)];
    if (!copy_words(slot->words, message, size, message))
        pack_unaligned(slot->words, message, size);
    ant__future_wake(
        hal_event_atomic(HAL_EVENT_SEND, slot, hal_swap, &slot->future, (size + 1) * 2));
}

static __attribute__((noinline)) void await_credit(ant_mailbox_t *box) {
    ant__semaphore_wait(&box->freed, &(struct wait){"room in the mailbox", box, .for_data = true});
}

static inline void check_size(size_t size) {
    if (size > ANT_MESSAGE_MAX)
        ant_panic("a message of %zu bytes is longer than ANT_MESSAGE_MAX, %u", size,
                  ANT_MESSAGE_MAX);
}

void ant_mailbox_send(ant_mailbox_t *box, const void *message, size_t size) {
    check_size(size);
    if ((intptr_t)hal_fetch_add(&box->credits, (hal_word_t)-1) <= 0)
        await_credit(box);
    deliver(box, message, size);
}

/* For a sender that gives up. If no sender is owed a credit any more, its own is on its way. */
static bool withdraw(ant_mailbox_t *box) {
    for (hal_word_t credits; (intptr_t)(credits = hal_load(&box->credits)) < 0;)
        if (hal_compare_swap(&box->credits, credits, credits + 1) == credits)
            return true;
    await_credit(box);
    return false;
}

bool ant_mailbox_send_until(ant_mailbox_t *box, const void *message, size_t size, uint64_t cycle) {
    struct wait wait = {"room in the mailbox", box, .deadline = ant__deadline(cycle)};
    check_size(size);
    if ((intptr_t)hal_fetch_add(&box->credits, (hal_word_t)-1) <= 0 &&
        !ant__semaphore_wait(&box->freed, &wait) && withdraw(box))
        return false;
    deliver(box, message, size);
    return true;
}

bool ant_mailbox_try_send(ant_mailbox_t *box, const void *message, size_t size) {
    check_size(size);
    for (hal_word_t credits = hal_load_acquire(&box->credits); (intptr_t)credits > 0;) {
        hal_word_t seen = hal_compare_swap(&box->credits, credits, credits - 1);
        if (seen == credits) {
            deliver(box, message, size);
            return true;
        }
        credits = seen;
    }
    return false;
}

static inline void check_receiver(const ant_mailbox_t *box) {
    if (box->cluster != ant_cluster())
        ant_panic("it receives from a mailbox of cluster %u", box->cluster);
}

static inline hal_word_t *next_future(ant_mailbox_t *box) {
    return &box->slots[box->received & box->mask].future;
}

/* Takes the next message and lets the next receiver in. */
static inline __attribute__((always_inline)) size_t take_message(ant_mailbox_t *box, void *message,
                                                                 size_t room) {
    struct slot *slot = &box->slots[box->received++ & box->mask];
    size_t size = ant__future_get(&slot->future, "a message in the mailbox", box) / 2 - 1;
    hal_event_store(HAL_EVENT_RECEIVE, slot, &slot->future, 0);
    if (size > room)
        ant_panic("a message of %zu bytes does not fit in %zu", size, room);
    if (!copy_words(message, slot->words, size, message))
        __builtin_memcpy(message, slot->words, size);

    /* Release: the slot is read and empty before a sender can have it. */
    if (unlikely((intptr_t)hal_fetch_add(&box->credits, 1) < 0))
        ant_semaphore_post(&box->freed, 1);
    ant_unlock(&box->receiving);
    return size;
}

size_t ant_mailbox_receive(ant_mailbox_t *box, void *message, size_t room) {
    check_receiver(box);
    ant_lock(&box->receiving);
    return take_message(box, message, room);
}

bool ant_mailbox_try_receive(ant_mailbox_t *box, void *message, size_t room, size_t *size) {
    check_receiver(box);
    if (!ant_try_lock(&box->receiving))
        return false;
    if (!hal_load(next_future(box))) {
        ant_unlock(&box->receiving);
        return false;
    }
    size_t received = take_message(box, message, room);
    if (size)
        *size = received;
    return true;
}

/* Sleeps once, unless one of the mailboxes has a message. It is the receiver of each meanwhile, and
 * comes back soon for any that has another. */
static void await_any(ant_mailbox_t *const *boxes, size_t count, uint64_t deadline) {
    ant_mailbox_t *held[ANT_MAILBOXES_AT_ONCE];
    hal_word_t *futures[ANT_MAILBOXES_AT_ONCE];
    struct wait wait = {"a message in the mailbox", *boxes, .for_data = true, .deadline = deadline};
    bool has_message = false;
    for (size_t i = 0; i < count; i++) {
        if (!ant_try_lock(&boxes[i]->receiving))
            continue;
        held[wait.future_count] = boxes[i];
        has_message |= ant__future_watch(futures[wait.future_count++] = next_future(boxes[i])) != 0;
    }
    wait.futures = wait.future_count ? futures : NULL;
    uint64_t soon = hal_cycles() + RETRY_CYCLES;
    if (wait.future_count < count && (!deadline || soon < deadline))
        wait.deadline = soon;
    wait.polls = hal_self->spins; /* the caller has just looked */
    if (!has_message)
        ant__wait(&wait);
    while (wait.future_count--) {
        ant__future_unwatch(futures[wait.future_count]);
        ant_unlock(&held[wait.future_count]->receiving);
    }
}

int ant_mailbox_receive_any(ant_mailbox_t *const *boxes, size_t count, void *message, size_t room,
                            size_t *size, uint64_t cycle) {
    if (!count || count > ANT_MAILBOXES_AT_ONCE)
        ant_panic("it waits for %zu mailboxes, not 1 to %u", count, ANT_MAILBOXES_AT_ONCE);
    for (uint64_t deadline = ant__deadline(cycle);; await_any(boxes, count, deadline)) {
        for (size_t i = 0; i < count; i++)
            if (ant_mailbox_try_receive(boxes[i], message, room, size))
                return (int)i;
        if (ant__is_past(deadline))
            return -1;
    }
}

bool ant_mailbox_receive_until(ant_mailbox_t *box, void *message, size_t room, size_t *size,
                               uint64_t cycle) {
    return ant_mailbox_receive_any(&box, 1, message, room, size, cycle) == 0;
}
