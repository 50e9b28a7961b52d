#include <iostream>
#include <string>

int main(int, char **argv) {
    int threads = 0;
#pragma omp parallel reduction(+ : threads)
    try {
        std::stoi("no number");
    } catch (const std::invalid_argument &) {
        threads++;
    }
    std::cout << 2 * std::stoi(argv[1]) << " on " << threads << " threads\n";
}
