/* A counter without a lock. The model switches harts between a load and its store only for SHUFFLE.
 */
#include <antler.h>
#include <stdio.h>

static volatile long counter;

static void count(void *unused) {
    (void)unused;
    counter++;
}

int main(void) {
    ant_on_all(count, NULL);
    printf("%ld\n", counter);
}
