/* Master and slaves: `main` deals out ranges by mailbox, and each cluster counts their primes. */
#include <antler.h>
#include <stdio.h>

enum { LIMIT = 10000, STEP = 500 };

struct answer {
    unsigned cluster, primes;
};

static ant_mailbox_t *answers, *orders[ANT_MAX_HARTS];
static ANT_PER_CLUSTER ant_atomic_t primes;

static void test(void *first, size_t index) {
    size_t n = *(unsigned *)first + index;
    for (size_t divisor = 2; divisor * divisor <= n; divisor++)
        if (n % divisor == 0)
            return;
    ant_atomic_add(&ant_cluster_variable(primes), n >= 2);
}

static void *slave(void *unused) {
    for (unsigned first;;) {
        struct answer answer = {ant_cluster(), ant_atomic_swap(&ant_cluster_variable(primes), 0)};
        ant_mailbox_send(answers, &answer, sizeof answer);
        ant_mailbox_receive(orders[ant_cluster()], &first, sizeof first);
        if (first == LIMIT)
            return unused;
        ant_fork(ANT_THIS_CLUSTER, test, &first, STEP);
    }
}

int main(void) {
    static ant_thread_t *slaves[ANT_MAX_HARTS];
    answers = ant_mailbox_create(ant_cluster(), ant_clusters());
    for (unsigned i = 0; i < ant_clusters(); i++) {
        orders[i] = ant_mailbox_create(i, 1);
        if (!answers || !orders[i] ||
            !(slaves[i] = ant_thread_create((int)ant_cluster_first_hart(i), slave, NULL, 0)))
            ant_panic("there is no room for cluster %u's slave", i);
    }

    unsigned total = 0;
    for (unsigned next = 0, working = ant_clusters(); working;) {
        struct answer answer;
        ant_mailbox_receive(answers, &answer, sizeof answer);
        total += answer.primes;
        ant_mailbox_send(orders[answer.cluster], &next, sizeof next);
        if (next == LIMIT)
            working--;
        else
            next += STEP;
    }
    for (unsigned i = 0; i < ant_clusters(); i++)
        ant_thread_join(slaves[i]);
    printf("%u primes are below %u\n", total, LIMIT);
}
