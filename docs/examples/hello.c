/* make run SRC=docs/examples/hello.c HARTS=4 */
#include <antler.h>
#include <stdio.h>

static void greet(void *unused) {
    (void)unused;
    printf("%u of %u, cluster %u\n", ant_hart(), ant_harts(), ant_cluster());
}

int main(void) {
    ant_region_begin("hello");
    ant_on_all(greet, NULL); /* on every hart, this one too */
    ant_region_end();
}
