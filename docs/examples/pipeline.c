/* A pipeline: three stages on threads of their own, joined by bounded queues. */
#include <antler.h>
#include <stdio.h>

enum { ITEMS = 100, SLOTS = 4 };

struct queue {
    ant_semaphore_t room, items;
    unsigned slots[SLOTS], in, out;
};
static struct queue numbers, squares;

static void put(struct queue *queue, unsigned value) {
    ant_semaphore_wait(&queue->room);
    queue->slots[queue->in++ % SLOTS] = value;
    ant_semaphore_post(&queue->items, 1);
}

static unsigned get(struct queue *queue) {
    ant_semaphore_wait(&queue->items);
    unsigned value = queue->slots[queue->out++ % SLOTS];
    ant_semaphore_post(&queue->room, 1);
    return value;
}

static void *count(void *unused) {
    for (unsigned i = 1; i <= ITEMS; i++)
        put(&numbers, i);
    return unused;
}

static void *square(void *unused) {
    for (unsigned i = 0; i < ITEMS; i++) {
        unsigned number = get(&numbers);
        ant_log(1, "squaring %u", number);
        put(&squares, number * number);
    }
    return unused;
}

int main(void) {
    ant_semaphore_post(&numbers.room, SLOTS);
    ant_semaphore_post(&squares.room, SLOTS);
    ant_thread_t *first = ant_thread_create(ANT_ANY_HART, count, NULL, 0);
    ant_thread_t *second = ant_thread_create(ANT_ANY_HART, square, NULL, 0);
    if (!first || !second)
        ant_panic("there is no room for the threads");

    unsigned sum = 0;
    for (unsigned i = 0; i < ITEMS; i++)
        sum += get(&squares);
    ant_thread_join(first);
    ant_thread_join(second);
    printf("the first %u squares sum to %u\n", ITEMS, sum);
}
