/* Variables that have many copies, for gdb to print. */
#include <antler.h>
#include <pthread.h>

static ANT_PER_HART struct { int per_hart, unused; } pair = {-1, 0};
static ANT_PER_CLUSTER int per_cluster[2] = {-1, -1};
_Thread_local int per_thread = -1;

static __attribute__((noinline, used)) void *look(void *unused) {
    __asm__ volatile("" : : : "memory");
    return unused;
}

static void *in_thread(void *unused) {
    static _Thread_local volatile int inner;
    per_thread = inner = 7;
    return (char *)look(unused) + inner;
}

static void set(void *unused) {
    (void)unused;
    ant_hart_variable(pair).per_hart = 100 + (int)ant_hart();
    ant_cluster_variable(per_cluster)[1] = 200 + (int)ant_cluster();
    per_thread = 300 + (int)ant_hart();
}

static void handle(void *has_run) {
    *(volatile bool *)has_run = !look(NULL);
}

int main(void) {
    ant_on_all(set, NULL);
    look(NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);

    static ant_timer_t timer;
    volatile bool has_run = false;
    if (ant_timer_start(&timer, ant_cycles() + 10000, 0, handle, (void *)&has_run))
        while (!has_run)
            continue;
}
