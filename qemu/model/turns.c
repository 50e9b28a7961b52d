#include "turns.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { STALL_MICROSECONDS = 50000 };

static struct model *model;
static struct hart *harts;
static sem_t turns[MODEL_MAX_HARTS];
static atomic_bool released;

/* Under a debugger only, where the lock guards all this and the model. */
static bool debugged;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct hart *holder;
static uint64_t steps, stalls;
static bool arrived[MODEL_MAX_HARTS];

static void await_post(const struct hart *hart) {
    while (!released && sem_wait(&turns[hart - harts]) != 0) /* a signal interrupts it */
        continue;
}

static void post_all(void) {
    for (unsigned i = 0; i < MODEL_MAX_HARTS; i++)
        sem_post(&turns[i]);
}

static void wait_for_turn(struct hart *hart) {
    if (!debugged) {
        await_post(hart);
        return;
    }
    for (uint64_t before = stalls; holder != hart && stalls == before;) {
        pthread_mutex_unlock(&lock);
        await_post(hart);
        pthread_mutex_lock(&lock);
    }
    hart->out_of_turn = holder != hart;
    if (hart->out_of_turn && holder)
        sched_rouse(model, hart, holder->clock);
}

static void give_turn(struct hart *to) {
    holder = to;
    sem_post(&turns[to - harts]);
}

static void hand_over(struct hart *from, struct hart *to) {
    give_turn(to);
    wait_for_turn(from);
}

void turns_join(struct hart *hart, unsigned count, void (*start)(void)) {
    static atomic_uint joined;
    arrived[hart - harts] = true;
    if (atomic_fetch_add(&joined, 1) + 1 == count) {
        start();
        give_turn(sched_next(model));
    }
    wait_for_turn(hart);
}

void turns_enter(struct hart *hart, bool new_block) {
    pthread_mutex_lock(&lock);
    hart->out_of_turn = hart != holder;
    if (hart == holder || !arrived[hart - harts])
        steps++;
    else if (new_block)
        wait_for_turn(hart);
}

void turns_leave(void) {
    pthread_mutex_unlock(&lock);
}

static void *watch_for_stalls(void *unused) {
    for (uint64_t seen = 0;; usleep(STALL_MICROSECONDS)) {
        pthread_mutex_lock(&lock);
        if (steps == seen) {
            stalls++;
            for (unsigned i = 0; i < MODEL_MAX_HARTS; i++) {
                int unread = 0;
                if (arrived[i] && sem_getvalue(&turns[i], &unread) == 0 && !unread)
                    sem_post(&turns[i]);
            }
        }
        seen = steps;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

/* By now the machine is stopping, and will only be looked at. */
static void *release_when_asked(void *pipe) {
    char byte;
    if (read((int)(intptr_t)pipe, &byte, 1) != 1)
        return NULL;
    for (unsigned i = 0; i < MODEL_MAX_HARTS; i++) {
        harts[i].out_of_turn = true;
        harts[i].free_size = UINT64_MAX;
        harts[i].registers = NULL;
    }
    released = true;
    post_all();
    return NULL;
}

/* QEMU expects its signals on threads of its own. */
static void start_thread(void *(*function)(void *), intptr_t argument) {
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, function, (void *)argument) != 0)
        die("the host cannot start a thread");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void turns_init(struct model *the_model, struct hart *the_harts, bool is_debugged,
                int release_pipe) {
    model = the_model;
    harts = the_harts;
    debugged = is_debugged;
    model->hand_over = hand_over;
    for (unsigned i = 0; i < MODEL_MAX_HARTS; i++)
        sem_init(&turns[i], 0, 0);
    if (debugged)
        start_thread(watch_for_stalls, 0);
    else if (release_pipe >= 0)
        start_thread(release_when_asked, release_pipe);
}
