#include <cstdio>
#include <cstdlib>

int main(int, char **argv) {
    int threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads++;
    std::printf("%d on %d threads\n", 2 * std::atoi(argv[1]), threads);
}
