/* Tasks, their dependences and their reductions. */
#include "conformance.h"

static int fib(int n) {
    int a;
    int b;
    if (n < 2)
        return n;
#pragma omp task shared(a) untied
    a = fib(n - 1);
#pragma omp task shared(b) final(n < 5) priority(n % 2)
    b = fib(n - 2);
#pragma omp taskwait
    return a + b;
}

/* No task waits for its children, which outlive it. */
static void tree(int depth, int *leaves) {
    if (!depth) {
        dawdle(1);
#pragma omp atomic
        ++*leaves;
    }
    for (int i = 0; depth && i < 2; i++) {
#pragma omp task if (i || depth % 3)
        tree(depth - 1, leaves);
    }
}

static int descend(int depth) {
    int below = 0;
#pragma omp task shared(below) if (depth % 50 == 0)
    below = depth ? descend(depth - 1) : 0;
#pragma omp taskwait
    return below + 1;
}

static void recursion(void) {
    int leaves = 0;
#pragma omp parallel
    {
#pragma omp single
        {
            SHOW(fib(11));
            SHOW(descend(1500));
#pragma omp taskgroup
            tree(6, &leaves);
            SHOW(leaves);
            tree(6, &leaves);
        }
#pragma omp single
        SHOW(leaves);
#pragma omp master
        tree(5, &leaves);
    }
    SHOW(leaves);
    SHOW(fib(8));
}

static void environments(int length) {
    int varying[length];
    struct {
        int words[100];
    } __attribute__((aligned(128))) large = {{[99] = 5}};
    int seen[3];
    varying[length - 1] = 3;
#pragma omp parallel
#pragma omp single
    {
        omp_set_num_threads(5);
#pragma omp task firstprivate(varying, large)
        {
            seen[0] = varying[length - 1] + large.words[99] + (int)((size_t)&large % 128);
            seen[1] = omp_get_max_threads();
            omp_set_num_threads(9);
        }
        varying[length - 1] = large.words[99] = 0;
        omp_set_num_threads(6);
#pragma omp task final(1)
#pragma omp task
#pragma omp parallel
        seen[2] = omp_get_max_threads();
#pragma omp taskwait
        SHOW(omp_get_max_threads());
#pragma omp task final(1)
#pragma omp task
        SHOW(omp_in_final());
    }
    SHOW(seen[0] * 100 + seen[1] * 10 + seen[2]);
}

static void dependences(void) {
    unsigned cells[40] = {0};
    unsigned digest = 0;
    int sum = 0;
    omp_depend_t object;
#pragma omp depobj(object) depend(inout : digest)
#pragma omp parallel
#pragma omp single
    {
        for (int i = 0; i < 150; i++) {
            unsigned *from = &cells[i * 7 % 40];
            unsigned *to = &cells[i * i % 37];
#pragma omp task depend(in : from[0]) depend(inout : to[0])
            {
                dawdle(i);
                *to = then(*to, *from + i);
            }
        }
        for (int i = 0; i < 40; i++) {
#pragma omp task depend(in : cells[i]) depend(depobj : object) if (i != 20)
            digest = then(digest, cells[i]);
#pragma omp task depend(mutexinoutset : sum)
            sum += i;
        }
#pragma omp taskwait depend(in : digest, sum)
        SHOW(digest);
        SHOW(sum);
    }
}

static void detached(void) {
    volatile int value = 0;
    omp_event_handle_t event = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task detach(event) depend(out : value)
        dawdle(1);
#pragma omp task depend(inout : value)
        value *= 2;
        dawdle(2);
        value = 21;
        omp_fulfill_event(event);
#pragma omp taskwait
        SHOW(value);
    }
}

static void taskloops(void) {
    static volatile unsigned long long top = ~0ULL;
    unsigned long long high = top;
    int tasks = 0;
    int begun = 0;
    int last = 0;
    long sum = 0;
#pragma omp parallel
#pragma omp single
    {
#pragma omp taskloop num_tasks(7) firstprivate(begun) lastprivate(last)
        for (int i = 100; i > 0; i -= 3) {
#pragma omp atomic
            tasks += !begun++;
            last = i;
        }
        SHOW(tasks * 100 + last);
#pragma omp taskloop grainsize(strict : 8) firstprivate(begun) reduction(+ : sum)
        for (unsigned long long i = high - 50; i < high; i++)
            sum += begun++;
        SHOW(sum);
    }
}

static void reductions(void) {
    int sum = 0;
    long pair[2] = {0};
#pragma omp parallel reduction(task, + : sum)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : pair[:2])
    for (int i = 0; i < 30; i++) {
#pragma omp task in_reduction(+ : sum, pair[:2])
        {
            pair[i % 2] += i;
#pragma omp task in_reduction(+ : sum)
            sum += i;
        }
    }
    SHOW(sum);
    SHOW(pair[0] * 1000 + pair[1]);
#pragma omp parallel
#pragma omp for reduction(task, + : sum) schedule(dynamic)
    for (int i = 0; i < 30; i++) {
#pragma omp task in_reduction(+ : sum)
        sum += i;
    }
    SHOW(sum);
#pragma omp parallel num_threads(3)
#pragma omp scope reduction(task, + : sum)
#pragma omp scope reduction(task, + : pair)
    {
#pragma omp barrier
#pragma omp task in_reduction(+ : sum, pair)
        sum++, pair[0]++;
    }
    SHOW(sum * 1000 + pair[0]);
}

void tasks(void) {
    recursion();
    environments(9);
    dependences();
    detached();
    taskloops();
    reductions();
}
