/* Each argument names a region, and a lock that is waited for in it. */
#include <antler.h>

static ant_lock_t lock;

static void contend(void *unused) {
    (void)unused;
    ant_lock(&lock);
    ant_sleep(1000);
    ant_unlock(&lock);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        ant_name(&lock, argv[i]);
        ant_region_begin(argv[i]);
        ant_on_all(contend, NULL);
        ant_region_end();
    }
}
