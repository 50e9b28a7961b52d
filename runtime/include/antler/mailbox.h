/* Mailboxes: small ordered messages between clusters.
 *
 * Any hart may send; harts of the owning cluster receive. Messages from one sender arrive in
 * order, and none is dropped: a full mailbox blocks the sender. What a sender wrote before a
 * message is visible to its receiver. Move bulk data with <antler/dma.h>. */
#ifndef ANTLER_MAILBOX_H
#define ANTLER_MAILBOX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ANT_MESSAGE_MAX 56

typedef struct ant_mailbox ant_mailbox_t;

/* Makes room for at least `messages` in that cluster's scratch, or returns NULL. */
ant_mailbox_t *ant_mailbox_create(unsigned cluster, size_t messages);
void ant_mailbox_destroy(ant_mailbox_t *box);

/* Copies `size` bytes, at most ANT_MESSAGE_MAX, and returns once they are queued. */
void ant_mailbox_send(ant_mailbox_t *box, const void *message, size_t size);
bool ant_mailbox_send_until(ant_mailbox_t *box, const void *message, size_t size, uint64_t cycle);
/* Returns false, and sends nothing, if the mailbox is full. */
bool ant_mailbox_try_send(ant_mailbox_t *box, const void *message, size_t size);

/* Waits for a message, and returns its size. One that is longer than `room` stops the run. */
size_t ant_mailbox_receive(ant_mailbox_t *box, void *message, size_t room);
/* Returns false if the next message is not yet whole, or another is receiving. `size` may be
 * NULL. */
bool ant_mailbox_try_receive(ant_mailbox_t *box, void *message, size_t room, size_t *size);
bool ant_mailbox_receive_until(ant_mailbox_t *box, void *message, size_t room, size_t *size,
                               uint64_t cycle);

#define ANT_MAILBOXES_AT_ONCE 32

/* Receives from the first of up to that many mailboxes to have a message, and returns its index; or
 * -1, if that cycle comes first. If several have one, it is the lowest index. */
int ant_mailbox_receive_any(ant_mailbox_t *const *boxes, size_t count, void *message, size_t room,
                            size_t *size, uint64_t cycle);

#endif
