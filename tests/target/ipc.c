/* Mailboxes, DMA, broadcast and reduce. */
#include "tests/target/target.h"

enum { MESSAGES = 12 };

static ant_mailbox_t *box;

static size_t compose(unsigned char *message, unsigned sender, unsigned number) {
    size_t size = 3 + (sender * 7 + number * 5) % (ANT_MESSAGE_MAX - 2);
    for (size_t i = 0; i < size; i++)
        message[i] = (unsigned char)(i * 31 + sender + number);
    message[0] = (unsigned char)sender;
    message[1] = (unsigned char)(sender >> 8);
    return size;
}

/* Everyone to hart 0, through a ring of two, at odd sizes and addresses. */
static void flood(void *unused) {
    static unsigned next[ANT_MAX_HARTS];
    _Alignas(8) unsigned char buffer[ANT_MESSAGE_MAX + 1];
    unsigned char wanted[ANT_MESSAGE_MAX];
    (void)unused;
    for (unsigned i = 0; ant_hart() > 0 && i < MESSAGES; i++) {
        size_t size = compose(buffer + i % 2, ant_hart(), i);
        if (i % 4 || !ant_mailbox_try_send(box, buffer, size))
            ant_mailbox_send(box, buffer + i % 2, size);
    }
    for (unsigned i = 0; ant_hart() == 0 && i < (ant_harts() - 1) * MESSAGES; i++) {
        unsigned char *message = buffer + i % 2;
        size_t size = ant_mailbox_receive(box, message, ANT_MESSAGE_MAX);
        unsigned sender = message[0] | (unsigned)message[1] << 8;
        CHECK_EQUAL(size, compose(wanted, sender, next[sender]++));
        CHECK(memcmp(message, wanted, size) == 0);
    }
}

CASE(messages_arrive_whole_and_in_order) {
    box = ant_mailbox_create(0, 2);
    ant_on_all(flood, NULL);
    ant_mailbox_destroy(box);
}

CASE(trying_never_waits) {
    int value = 0;
    size_t size = 9;
    CHECK(!ant_mailbox_create(0, SIZE_MAX));
    box = ant_mailbox_create(ant_cluster(), 2);
    CHECK(!ant_mailbox_try_receive(box, &value, sizeof value, &size));
    CHECK(ant_mailbox_try_send(box, &(int){42}, sizeof value) && ant_mailbox_try_send(box, "", 0));
    CHECK(!ant_mailbox_try_send(box, &value, sizeof value));
    CHECK(ant_mailbox_try_receive(box, &value, sizeof value, NULL) && value == 42);
    CHECK(ant_mailbox_try_receive(box, &value, sizeof value, &size) && size == 0);
    ant_mailbox_destroy(box);
}

CASE(dma_moves_rows) {
    static unsigned char grid[10][13];
    unsigned char *near = ant_alloc(ANT_CLUSTER, 64);
    unsigned char *far = ant_alloc_in(ant_clusters() - 1, 64);
    ant_dma_t dma = {0};
    for (size_t i = 0; i < sizeof grid; i++)
        grid[i / 13][i % 13] = (unsigned char)i;
    memset(near, 0xff, 64);

    ant_dma_wait(&dma);
    ant_dma_start_strided(&dma, near + 1, 7, &grid[2][3], 13, 5, 4);
    CHECK_EQUAL(near[1], 0xff); /* so that a forgotten wait shows */
    ant_dma_wait(&dma);
    ant_dma_copy(far, near, 64);
    ant_dma_copy(far, NULL, 0);
    for (int i = 0; i < 63; i++)
        CHECK_EQUAL(far[i + 1], i < 28 && i % 7 < 5 ? (2 + i / 7) * 13 + 3 + i % 7 : 0xff);
    ant_free(near);
    ant_free(far);
}

/* x -> scale * x + shift. Composing these is associative, but depends on the order. */
struct map {
    uint32_t scale, shift;
};

enum { MAPS = 150 };

static void chain(void *into, const void *from, size_t count) {
    const struct map *then = from;
    for (struct map *map = into; count--; map++, then++)
        *map = (struct map){map->scale * then->scale, map->shift * then->scale + then->shift};
}

static struct map map_of(unsigned cluster, unsigned index) {
    return (struct map){3 + 2 * cluster, cluster * cluster + index};
}

static void fill_maps(struct map *maps) {
    for (unsigned i = 0; i < MAPS; i++)
        maps[i] = map_of(ant_cluster(), i);
}

static void check_maps(const struct map *maps, unsigned root) {
    for (unsigned i = 0; i < MAPS; i++) {
        struct map all = {1, 0};
        for (unsigned step = 0; step < ant_clusters(); step++) {
            struct map next = map_of((root + step) % ant_clusters(), i);
            chain(&all, &next, 1);
        }
        CHECK(maps[i].scale == all.scale && maps[i].shift == all.shift);
    }
}

static void collect(void *unused) {
    struct map maps[MAPS];
    (void)unused;
    for (unsigned root = 0; root < ant_clusters(); root += 1 + ant_clusters() / 8) {
        fill_maps(maps);
        ant_reduce(root, maps, MAPS, sizeof *maps, chain);
        ant_broadcast(root, maps, sizeof maps);
        check_maps(maps, root);
    }
    fill_maps(maps);
    ant_reduce_all(maps, MAPS, sizeof *maps, chain);
    check_maps(maps, 0);
}

CASE(collectives_keep_their_order) {
    ant_on_clusters(collect, NULL);
}
