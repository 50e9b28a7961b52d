/* Each hart owns a run of nodes, and only it touches their distances: so no arc needs an atomic.
 *
 * In a round, each hart follows the arcs from its nodes of this level, and posts each target to its
 * owner, who has a box for every sender. After a barrier the owners go through their boxes. A hart
 * that finds a box full stops there, and the level takes another round. */
#include "apps/helpers/collective.h"
#include "apps/helpers/scratch.h"
#include "apps/rodinia/bfs/part.h"

#define END_OF_BOX UINT32_MAX

enum { MIN_BOX = 2, MAX_BOX = 1024 }; /* in words, one of which is for the end */

struct chip {
    struct bfs job;
    /* The last rounds in which a hart had arcs left over, and nodes for the next level. */
    ant_atomic_t unfinished, found;
};

/* A sender's way into one box. */
struct slot {
    uint32_t *next, *last;
};

struct cluster {
    struct bfs job;
    struct chip *chip;
    size_t box_words, room;
    struct slot *slots; /* for each of its harts, one to every hart */
};

struct searcher {
    struct part part;
    uint64_t scale; /* a node times this, over 2^32, is its owner */
    struct slot *slots;
    uint32_t *boxes;
    size_t box_words;
    int32_t distance;                  /* of the next level */
    uint32_t *head, *level_end, *tail; /* in the queue */
    const uint32_t *arc, *arcs_end;    /* what is left of the node before `head` */
};

/* For each of the cluster's harts, one from every hart. */
static ANT_PER_CLUSTER uint32_t *boxes;

static inline void reach(struct searcher *self, size_t node) {
    if (self->part.distances[node] < 0) {
        self->part.distances[node] = self->distance;
        *self->tail++ = (uint32_t)node;
    }
}

/* Returns whether it has come to the end of the level. */
static inline bool follow_arcs(struct searcher *self) {
    const struct part *part = &self->part;
    for (;;) {
        for (; self->arc != self->arcs_end; self->arc++) {
            size_t node = *self->arc;
            if (node - part->first < part->count) {
                reach(self, node - part->first);
                continue;
            }
            struct slot *slot = &self->slots[node * self->scale >> 32];
            if (slot->next == slot->last)
                return false;
            *slot->next++ = (uint32_t)node;
        }
        if (self->head == self->level_end)
            return true;
        const uint32_t *start = part->starts + *self->head++;
        self->arc = part->targets + (start[0] - part->first_arc);
        self->arcs_end = part->targets + (start[1] - part->first_arc);
    }
}

static inline void close_boxes(const struct searcher *self, unsigned harts) {
    for (struct slot *slot = self->slots; slot < self->slots + harts; slot++) {
        uint32_t *box = slot->last - (self->box_words - 1);
        if (slot->next != box) {
            *slot->next = END_OF_BOX;
            slot->next = box;
        }
    }
}

static inline void empty_boxes(struct searcher *self, unsigned harts) {
    for (uint32_t *box = self->boxes; harts--; box += self->box_words) {
        size_t node;
        for (uint32_t *at = box; (node = *at - self->part.first) < self->part.count; at++)
            reach(self, node);
        *box = END_OF_BOX;
    }
}

static void search(struct searcher self, struct chip *chip) {
    unsigned harts = ant_harts();
    for (uintptr_t round = 1;; round++) {
        if (!follow_arcs(&self))
            ant_atomic_store(&chip->unfinished, round);
        close_boxes(&self, harts);
        ant_barrier();

        bool finished = ant_atomic_load(&chip->unfinished) != round;
        empty_boxes(&self, harts);
        if (self.tail != self.level_end)
            ant_atomic_store(&chip->found, round);
        ant_barrier();

        if (finished) {
            if (ant_atomic_load(&chip->found) != round)
                return;
            self.level_end = self.tail;
            self.distance++;
        }
    }
}

static void find_boxes(const struct searcher *self) {
    struct slot *slot = self->slots;
    size_t stride = ant_harts() * self->box_words;
    for (unsigned cluster = 0; cluster < ant_clusters(); cluster++) {
        uint32_t *theirs = ant_cluster_variable_in(boxes, cluster) + ant_hart() * self->box_words;
        for (size_t i = 0, harts = ant_cluster_harts(cluster); i < harts; i++, slot++) {
            slot->next = theirs + i * stride;
            slot->last = slot->next + self->box_words - 1;
        }
    }
}

static size_t first_node_of(unsigned hart, uint64_t scale, uint64_t nodes) {
    uint64_t first = (((uint64_t)hart << 32) + scale - 1) / scale;
    return (size_t)(first < nodes ? first : nodes);
}

static void work(void *argument) {
    const struct cluster *cluster = argument;
    const struct bfs *job = &cluster->job;
    unsigned harts = ant_harts();
    size_t place = (size_t)ant_hart_in_cluster() * harts;
    uint64_t nodes = (uint64_t)job->graph.rows;
    struct searcher self = {
        .scale = ((uint64_t)harts << 32) / nodes,
        .slots = cluster->slots + place,
        .boxes = ant_cluster_variable(boxes) + place * cluster->box_words,
        .box_words = cluster->box_words,
    };
    for (unsigned sender = 0; sender < harts; sender++)
        self.boxes[sender * self.box_words] = END_OF_BOX;
    struct range mine = {first_node_of(ant_hart(), self.scale, nodes),
                         first_node_of(ant_hart() + 1, self.scale, nodes)};
    self.part = bfs_part_open(job, mine, cluster->room);
    ant_barrier(); /* all boxes are there, and empty */
    find_boxes(&self);

    self.head = self.tail = self.part.queue;
    if ((size_t)job->source - mine.first < self.part.count)
        reach(&self, (size_t)job->source - mine.first);
    self.level_end = self.tail;
    self.distance = 1;
    search(self, cluster->chip);
    bfs_part_close(job, &self.part);
}

static void lead_cluster(void *argument) {
    struct chip *chip = argument;
    struct cluster cluster = {.job = chip->job, .chip = chip};
    size_t harts = ant_cluster_harts(ant_cluster());
    size_t count = harts * ant_harts();

    /* The boxes may take a quarter of scratch. */
    size_t words = ant_heap_info(ANT_CLUSTER).available / 4 / count / sizeof(uint32_t);
    cluster.box_words = min_of_clusters(smaller(larger(words, MIN_BOX), MAX_BOX));
    cluster.slots =
        scratch_or_dram(count * (sizeof(struct slot) + cluster.box_words * sizeof(uint32_t)));
    ant_cluster_variable(boxes) = (uint32_t *)(cluster.slots + count);
    size_t room = ant_heap_info(ANT_CLUSTER).available / harts;
    cluster.room = larger(room - room / 16, ANT_HEAP_OVERHEAD) - ANT_HEAP_OVERHEAD;

    ant_on_cluster(work, &cluster);
    ant_free(cluster.slots);
}

void bfs_run(const struct bfs *job) {
    ant_on_clusters(lead_cluster, &(struct chip){.job = *job});
}
