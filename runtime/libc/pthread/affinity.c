/* The harts that a thread may run on.
 *
 * A pthread moves itself: at once if it has asked, and else at its next ant__migration_point().
 * `main`, and a thread that has a part in OpenMP, are bound to their harts. */
#define _GNU_SOURCE
#include "runtime/libc/pthread/affinity.h"

#include <string.h>
#include <unistd.h>

#include "runtime/kernel/irq/slice.h"
#include "runtime/threads/thread.h"

struct affinity {
    bool is_set;
    hal_word_t has_changed;
    cpu_set_t harts;
};

static ant_mutex_t mutex; /* for every thread's */
static __thread struct affinity own;

static struct affinity *affinity_of(pthread_t id) {
    return hal_tls_of(&((struct ant__thread *)id)->hal, &own);
}

void ant__cpu_assign(size_t cpu, size_t size, cpu_set_t *set, int value) {
    unsigned char *bytes = (unsigned char *)set;
    if (cpu / 8 < size)
        bytes[cpu / 8] = (bytes[cpu / 8] & ~(1 << cpu % 8)) | value << cpu % 8;
}

int ant__cpu_is_set(size_t cpu, size_t size, const cpu_set_t *set) {
    return cpu / 8 < size && ((const unsigned char *)set)[cpu / 8] >> cpu % 8 & 1;
}

int ant__cpu_count(size_t size, const cpu_set_t *set) {
    int count = 0;
    while (size)
        count += __builtin_popcount(((const unsigned char *)set)[--size]);
    return count;
}

void ant__cpu_combine(size_t size, cpu_set_t *result, const cpu_set_t *one, const cpu_set_t *other,
                      int how) {
    while (size--) {
        int x = ((const unsigned char *)one)[size];
        int y = ((const unsigned char *)other)[size];
        ((unsigned char *)result)[size] = how == '&' ? x & y : how == '|' ? x | y : x ^ y;
    }
}

/* Keeps the harts that exist; all of them if `from` is NULL. Returns whether there is any. */
static bool copy_harts(cpu_set_t *to, size_t to_size, const cpu_set_t *from, size_t from_size) {
    CPU_ZERO_S(to_size, to);
    for (unsigned hart = 0; hart < ant_harts(); hart++)
        if (!from || CPU_ISSET_S(hart, from_size, from))
            CPU_SET_S(hart, to_size, to);
    return CPU_COUNT_S(to_size, to);
}

static int tell(cpu_set_t *set, size_t size, const cpu_set_t *harts) {
    return size * 8 >= ant_harts() && copy_harts(set, size, harts, sizeof *harts) ? 0 : EINVAL;
}

const cpu_set_t *ant__affinity_for(const pthread_attr_t *attributes) {
    return attributes->__has_affinity ? &attributes->__affinity : own.is_set ? &own.harts : NULL;
}

void ant__begin_affinity(pthread_t id, const cpu_set_t *set) {
    *affinity_of(id) = (struct affinity){true, false, *set};
}

void ant__follow_affinity(void) {
    if (!hal_load(&own.has_changed))
        return;
    ant_mutex_lock(&mutex);
    hal_store(&own.has_changed, false);
    unsigned hart = CPU_ISSET(ant_hart(), &own.harts) ? ant_hart() : ant__choose_hart(&own.harts);
    ant_mutex_unlock(&mutex);
    if (hart != ant_hart() && !ant_thread_self()->at_exit) {
        ant__thread_migrate(hart, ant__share_hart);
    }
}

int pthread_setaffinity_np(pthread_t id, size_t size, const cpu_set_t *set) {
    const struct ant__thread *thread = (struct ant__thread *)id;
    bool is_own = id == pthread_self();
    bool is_bound =
        ant__is_primary(thread) || (is_own && (!ant__is_pthread() || ant_thread_self()->at_exit));
    cpu_set_t harts;
    if (!copy_harts(&harts, sizeof harts, set, size) ||
        (is_bound && !CPU_ISSET(thread->hart->hal.index, &harts)))
        return EINVAL;
    struct affinity *affinity = affinity_of(id);
    ant_mutex_lock(&mutex);
    affinity->is_set = true;
    affinity->harts = harts;
    hal_store(&affinity->has_changed, !is_bound);
    ant_mutex_unlock(&mutex);
    if (is_own)
        ant__follow_affinity();
    return 0;
}

int pthread_getaffinity_np(pthread_t id, size_t size, cpu_set_t *set) {
    const struct affinity *affinity = affinity_of(id);
    ant_mutex_lock(&mutex);
    int error = tell(set, size, affinity->is_set ? &affinity->harts : NULL);
    ant_mutex_unlock(&mutex);
    return error;
}

int pthread_attr_setaffinity_np(pthread_attr_t *attributes, size_t size, const cpu_set_t *set) {
    attributes->__has_affinity = set && size;
    copy_harts(&attributes->__affinity, sizeof(cpu_set_t), set, size);
    return 0;
}

int pthread_attr_getaffinity_np(const pthread_attr_t *attributes, size_t size, cpu_set_t *set) {
    return tell(set, size, attributes->__has_affinity ? &attributes->__affinity : NULL);
}

/* Both 0 and the process's own id stand for the calling thread. */
REPLACEABLE int sched_setaffinity(pid_t id, size_t size, const cpu_set_t *set) {
    return ant__fail_if(id && id != getpid() ? ESRCH
                                             : pthread_setaffinity_np(pthread_self(), size, set));
}

REPLACEABLE int sched_getaffinity(pid_t id, size_t size, cpu_set_t *set) {
    return ant__fail_if(id && id != getpid() ? ESRCH
                                             : pthread_getaffinity_np(pthread_self(), size, set));
}
