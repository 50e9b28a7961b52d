/* Prints its arguments, times two nested regions, and exits with its first argument. */
#include <antler.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        printf("[%s]\n", argv[i]);
    fputs("to standard error\n", stderr);
    ant_region_begin("=outer, \"quoted\"");
    ant_sleep(1000);
    ant_region_begin("inner");
    ant_sleep(50000);
    ant_region_end();
    ant_region_end();
    return argc > 1 ? atoi(argv[1]) : 0;
}
