// Threads, exceptions and the file system, with a thread for each processor.
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

int main() {
    const int count = std::max(4U, std::thread::hardware_concurrency());
    std::mutex mutex;
    std::condition_variable changed;
    int turn = 0;
    std::vector<std::future<long>> sums;
    for (int i = 0; i < count; i++) {
        sums.push_back(std::async(std::launch::async, [&, i] {
            std::vector<long> numbers;
            for (long n = i; n < 10000; n += count)
                numbers.push_back(n * n);
            std::unique_lock lock(mutex);
            changed.wait(lock, [&] { return turn == 1; });
            long sum = std::accumulate(numbers.begin(), numbers.end(), 0L);
            if (i % 4 == 3)
                throw std::range_error(std::to_string(sum));
            return sum;
        }));
    }
    (std::lock_guard(mutex), turn = 1);
    changed.notify_all();

    long total = 0;
    for (auto &sum : sums) {
        try {
            total += sum.get();
        } catch (const std::range_error &error) {
            total += std::stol(error.what());
        }
    }
    std::ofstream("total.txt") << total;
    std::cout << total << ' ' << std::filesystem::file_size("total.txt") << std::endl;
    return !std::filesystem::remove("total.txt");
}
