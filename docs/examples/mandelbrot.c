/* Draws the Mandelbrot set with POSIX threads, which take a few pixels at a time from a counter.
 *
 * Usage: mandelbrot THREADS PIXELS_AT_A_TIME FILE.pgm */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 128, PIXELS = SIDE * SIDE, MAX_ITERATIONS = 255, MAX_THREADS = 512 };

static unsigned char image[PIXELS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long next_pixel, chunk;

static int iterations(long row, long column) {
    double re = 2.5 / SIDE * (double)column - 2, im = 2.5 / SIDE * (double)row - 1.25;
    double x = 0, y = 0;
    int count = 0;
    for (; count < MAX_ITERATIONS && x * x + y * y < 4; count++) {
        double new_x = x * x - y * y + re;
        y = 2 * x * y + im;
        x = new_x;
    }
    return count;
}

static void *draw(void *unused) {
    for (;;) {
        pthread_mutex_lock(&lock);
        long first = next_pixel;
        next_pixel += chunk;
        pthread_mutex_unlock(&lock);
        if (first >= PIXELS)
            return unused;
        for (long i = first; i < first + chunk && i < PIXELS; i++)
            image[i] = (unsigned char)iterations(i / SIDE, i % SIDE);
    }
}

int main(int argc, char **argv) {
    long count = argc == 4 ? strtol(argv[1], NULL, 10) : 0;
    chunk = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    if (count < 1 || count > MAX_THREADS || chunk < 1 || chunk > PIXELS) {
        fprintf(stderr, "usage: mandelbrot THREADS PIXELS_AT_A_TIME FILE.pgm\n");
        return 2;
    }

    pthread_t threads[MAX_THREADS];
    for (long i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, draw, NULL) != 0)
            return 1;
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);

    FILE *file = fopen(argv[3], "wb");
    if (!file) {
        perror(argv[3]);
        return 1;
    }
    fprintf(file, "P5 %d %d %d\n", SIDE, SIDE, MAX_ITERATIONS);
    fwrite(image, 1, PIXELS, file);
    return fclose(file) != 0;
}
