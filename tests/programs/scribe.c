/* For sweeps. Adds up numbers from files and from standard input, and writes the sum to sum.txt.
 *
 * Usage: scribe THREADS FILE. With 2 threads it fails, and with 3 it never ends. */

#include <stdio.h>
#include <stdlib.h>

#ifndef START
#define START 0
#endif

static long number_in(FILE *file) {
    char text[32];
    return file && fgets(text, sizeof text, file) ? strtol(text, NULL, 10) : 0;
}

int main(int argc, char **argv) {
    long threads = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    char part[32];
    snprintf(part, sizeof part, "part%ld.dat", threads);
    long sum = START + number_in(stdin) + number_in(fopen(part, "r"));
    sum += argc == 3 ? number_in(fopen(argv[2], "r")) : 0;
    printf("%ld threads, %ld\n", threads, sum);
    fprintf(stderr, "<b>a remark</b>\n");

    FILE *file = fopen("sum.txt", "a");
    if (!file || fprintf(file, "%ld\n", sum) < 0 || fclose(file) != 0)
        return 1;
    for (volatile long forever = threads == 3; forever;) {
    }
    return threads == 2 ? 7 : 0;
}
