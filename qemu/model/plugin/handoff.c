#include "plugin/handoff.h"

#include "plugin/fiber.h"
#include "plugin/machine.h"
#include "sim/sched.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { STALL_MICROSECONDS = 50000, THREAD_STACK = 1 << 20 };

static struct hart *const harts = machine.harts;
static bool on_fibers;
static struct fiber fibers[MODEL_MAX_HARTS];
static sem_t semaphores[MODEL_MAX_HARTS];
static bool arrived[MODEL_MAX_HARTS];
static atomic_bool released;

/* Under a debugger only, where the lock guards all this and the model. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct hart *running;
static uint64_t steps, stalls;

/* QEMU expects its signals on threads of its own. */
static void start_thread(void *(*function)(void *), void *argument) {
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, &attributes, function, argument) != 0)
        die("the host cannot start a thread");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void await_post(const struct hart *hart) {
    while (!released && sem_wait(&semaphores[hart - harts]) != 0) /* a signal interrupts it */
        continue;
}

static void wait_to_run(struct hart *hart) {
    if (!machine.debugged) {
        await_post(hart);
        return;
    }
    for (uint64_t before = stalls; running != hart && stalls == before;) {
        pthread_mutex_unlock(&lock);
        await_post(hart);
        pthread_mutex_lock(&lock);
    }
    hart->unscheduled = running != hart;
    if (hart->unscheduled && running)
        sched_force_wake(hart, running->clock);
}

static void schedule(struct hart *to) {
    running = to;
    sem_post(&semaphores[to - harts]);
}

static void hand_off_thread(struct hart *from, struct hart *to) {
    schedule(to);
    wait_to_run(from);
}

static void hand_off_fiber(struct hart *from, struct hart *to) {
    fiber_switch(&fibers[from - harts], &fibers[to - harts]);
}

static void *run_fiber(void *fiber) {
    fiber_run(fiber);
    return NULL;
}

static void *run_all_fibers(void *first) {
    for (unsigned i = 0; i < model.layout.harts; i++)
        fiber_await_suspension(&fibers[model.harts[i] - harts]);
    return run_fiber(first);
}

void handoff_join(struct hart *hart, unsigned count, void (*start)(void)) {
    static atomic_uint joined;
    arrived[hart - harts] = true;
    if (atomic_fetch_add(&joined, 1) + 1 == count) {
        start();
        if (on_fibers)
            start_thread(run_all_fibers, &fibers[sched_first() - harts]);
        else
            schedule(sched_first());
    }
    if (on_fibers)
        fiber_detach(&fibers[hart - harts]);
    else
        wait_to_run(hart);
}

void handoff_enter(struct hart *hart, bool new_block) {
    pthread_mutex_lock(&lock);
    hart->unscheduled = hart != running;
    if (hart == running || !arrived[hart - harts])
        steps++;
    else if (new_block)
        wait_to_run(hart);
}

void handoff_leave(void) {
    pthread_mutex_unlock(&lock);
}

static void *watch_for_stalls(void *unused) {
    for (uint64_t seen = 0;; usleep(STALL_MICROSECONDS)) {
        pthread_mutex_lock(&lock);
        if (steps == seen) {
            stalls++;
            for (unsigned i = 0; i < MODEL_MAX_HARTS; i++) {
                int unread = 0;
                if (arrived[i] && sem_getvalue(&semaphores[i], &unread) == 0 && !unread)
                    sem_post(&semaphores[i]);
            }
        }
        seen = steps;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

/* By now the machine is stopping, and will only be looked at. The first byte asks for the
 * analyses so far, and is answered. The second lets the harts go. */
static void *release_when_asked(void *pipe) {
    char byte;
    int socket = (int)(intptr_t)pipe;
    if (read(socket, &byte, 1) != 1)
        return NULL;
    machine_cut_short();
    if (write(socket, &byte, 1) != 1 || read(socket, &byte, 1) != 1)
        return NULL;
    for (unsigned i = 0; i < MODEL_MAX_HARTS; i++) {
        harts[i].unscheduled = true;
        harts[i].free_size = UINT64_MAX;
        harts[i].registers = NULL;
    }
    released = true;
    for (unsigned i = 0; i < MODEL_MAX_HARTS; i++) {
        if (on_fibers && arrived[i])
            start_thread(run_fiber, &fibers[i]);
        sem_post(&semaphores[i]);
    }
    return NULL;
}

void handoff_init(bool allow_fibers, int release_pipe) {
    on_fibers = allow_fibers && !machine.debugged && fibers_supported();
    model.hand_off = on_fibers ? hand_off_fiber : hand_off_thread;
    for (unsigned i = 0; i < MODEL_MAX_HARTS; i++)
        sem_init(&semaphores[i], 0, 0);
    if (machine.debugged)
        start_thread(watch_for_stalls, NULL);
    else if (release_pipe >= 0)
        start_thread(release_when_asked, (void *)(intptr_t)release_pipe);
}
