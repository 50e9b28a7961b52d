/* Mailboxes of random capacities, under random calls. A message is a function of its sender and
 * its number, so the model of a mailbox is just a count of each. */
#include "tests/target/target.h"

enum { STEPS = 200, MOST_SENT = 10, HEADER = 3, SHIFTS = 8, UNTOUCHED = 0xee };

struct message {
    _Alignas(8) unsigned char room[SHIFTS + ANT_MESSAGE_MAX];
    unsigned char *at;
    size_t size;
};

static ant_mailbox_t *box;

static void blank(struct message *message, uint64_t *state) {
    memset(message->room, UNTOUCHED, sizeof message->room);
    message->at = message->room + random_below(state, 2) * random_below(state, SHIFTS);
}

static size_t compose(unsigned char *to, unsigned sender, unsigned number, uint32_t shortest) {
    uint64_t state = case_seed << 32 | sender << 16 | number;
    size_t size = shortest + random_below(&state, ANT_MESSAGE_MAX + 1 - shortest);
    unsigned char header[HEADER] = {(uint8_t)number, (uint8_t)sender, (uint8_t)(sender >> 8)};
    for (size_t i = 0; i < size; i++)
        to[i] = i < HEADER ? header[i] : (unsigned char)random_below(&state, 256);
    return size;
}

static void check_message(const struct message *got, unsigned sender, unsigned number,
                          uint32_t shortest) {
    unsigned char wanted[sizeof got->room];
    memset(wanted, UNTOUCHED, sizeof wanted);
    CHECK_EQUAL(got->size, compose(wanted + (got->at - got->room), sender, number, shortest));
    CHECK(memcmp(got->room, wanted, sizeof wanted) == 0);
}

static bool try_receive(struct message *message) {
    return ant_mailbox_try_receive(box, message->at, ANT_MESSAGE_MAX, &message->size);
}

/* A mailbox may have more room than was asked for, but always the same. */
static size_t measure_room(size_t asked) {
    size_t room = 0;
    for (; ant_mailbox_try_send(box, "", 0); room++)
        CHECK(room < 2 * asked);
    CHECK(room >= asked);
    for (size_t i = 0; i < room; i++)
        CHECK_EQUAL(ant_mailbox_receive(box, &(char){0}, 0), 0);
    return room;
}

CASE(one_hart_sees_a_bounded_queue) {
    each_seed () {
        uint64_t state = case_seed;
        size_t asked = 1 + random_below(&state, 12);
        CHECK((box = ant_mailbox_create(ant_cluster(), asked)));
        size_t room = measure_room(asked);
        for (unsigned step = 0, sent = 0, received = 0; step < STEPS; step++) {
            struct message message;
            blank(&message, &state);
            if (random_below(&state, 3) <= step / 40 % 2) { /* it drains and fills by turns */
                size_t size = compose(message.at, 0, sent, 0);
                bool fits = sent - received < room;
                if (fits && random_below(&state, 2))
                    ant_mailbox_send(box, message.at, size);
                else
                    CHECK_EQUAL(ant_mailbox_try_send(box, message.at, size), fits);
                sent += fits;
            } else {
                CHECK_EQUAL(try_receive(&message), received < sent);
                if (received < sent)
                    check_message(&message, 0, received++, 0);
            }
        }
        ant_mailbox_destroy(box);
    }
}

static unsigned home, receivers, to_send[ANT_MAX_HARTS];
static ant_atomic_t unclaimed, arrived[ANT_MAX_HARTS]; /* a bit for each number */

static void send_all(uint64_t *state) {
    for (unsigned number = 0; number < to_send[ant_hart()]; number++) {
        struct message message;
        blank(&message, state);
        size_t size = compose(message.at, ant_hart(), number, HEADER);
        if (random_below(state, 2) || !ant_mailbox_try_send(box, message.at, size))
            ant_mailbox_send(box, message.at, size);
        jitter(state, 300);
    }
}

static void receive_some(uint64_t *state) {
    unsigned char next[ANT_MAX_HARTS] = {0};
    while ((intptr_t)ant_atomic_add(&unclaimed, (uintptr_t)-1) > 0) {
        struct message message;
        blank(&message, state);
        if (random_below(state, 2) || !try_receive(&message))
            message.size = ant_mailbox_receive(box, message.at, ANT_MESSAGE_MAX);
        unsigned number = message.at[0];
        unsigned sender = message.at[1] | (unsigned)message.at[2] << 8;
        CHECK(sender < ant_harts() && number >= next[sender] && number < to_send[sender]);
        check_message(&message, sender, number, HEADER);
        CHECK(!(ant_atomic_add(&arrived[sender], 1U << number) >> number & 1));
        next[sender] = (unsigned char)(number + 1);
        jitter(state, 300);
    }
}

static void exchange(void *unused) {
    uint64_t state = case_seed << 16 | ant_hart();
    bool receives = ant_cluster() == home && ant_hart_in_cluster() < receivers;
    (void)unused;
    to_send[ant_hart()] = receives ? 0 : random_below(&state, MOST_SENT + 1);
    ant_atomic_add(&unclaimed, to_send[ant_hart()]);
    ant_barrier();
    if (receives)
        receive_some(&state);
    else
        send_all(&state);
}

CASE(many_harts_get_each_message_once_and_in_order) {
    each_seed () {
        uint64_t state = case_seed;
        home = random_below(&state, ant_clusters());
        receivers = 1 + random_below(&state, ant_cluster_harts(home));
        CHECK((box = ant_mailbox_create(home, 1 + random_below(&state, 6))));
        ant_atomic_store(&unclaimed, 0);
        ant_on_all(exchange, NULL);
        for (unsigned i = 0; i < ant_harts(); i++)
            CHECK_EQUAL(count_of(&arrived[i]), (1U << to_send[i]) - 1);
        ant_mailbox_destroy(box);
    }
}
