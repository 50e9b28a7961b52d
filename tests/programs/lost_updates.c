/* A counter without a lock. */
#include <antler.h>
#include <stdio.h>

static volatile long counter;

static void count(void *unused) {
    (void)unused;
    for (int i = 0; i < 1000; i++)
        counter++;
}

int main(void) {
    ant_on_all(count, NULL);
    printf("%ld\n", counter);
}
