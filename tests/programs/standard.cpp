// The C++ standard library, on several harts at once. It passes on Linux too.
#include "../check.h"

#include <algorithm>
#include <atomic>
#include <barrier>
#include <charconv>
#include <chrono>
#include <complex>
#include <filesystem>
#include <fstream>
#include <future>
#include <latch>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <ranges>
#include <semaphore>
#include <shared_mutex>
#include <sstream>
#include <thread>
#include <typeinfo>
#include <vector>

using namespace std::chrono_literals;

constexpr int THREADS = 4;

template <typename Function> static void on_threads(Function function) {
    std::vector<std::jthread> threads;
    for (int i = 0; i < THREADS; i++)
        threads.emplace_back(function, i);
}

template <typename Exception, typename Function> static bool throws(Function function) {
    try {
        function();
    } catch (const Exception &) {
        return true;
    }
    return false;
}

// This comes first, so that the harts race for the program's first throw.
CASE(exceptions_on_all_harts) {
    int caught = 0;
#pragma omp parallel for num_threads(THREADS) reduction(+ : caught)
    for (int i = 0; i < 40; i++) {
        try {
            throw std::runtime_error(std::to_string(i));
        } catch (const std::exception &exception) {
            std::this_thread::yield();
            caught += exception.what() == std::to_string(i) && !std::uncaught_exceptions();
        }
    }
    CHECK_EQUAL(caught, 40);
    CHECK(throws<int>([] { std::async(std::launch::async, [] { throw 1; }).get(); }));
    CHECK(throws<std::bad_alloc>([] { std::vector<char> huge(PTRDIFF_MAX - 4096); }));
}

CASE(exceptions_through_the_c_library) {
    std::once_flag flag;
    int numbers[] = {2, 1};
    CHECK(throws<int>([&] { std::call_once(flag, [] { throw 1; }); }));
    on_threads([&](int) { std::call_once(flag, [&] { numbers[0]++; }); });
    CHECK_EQUAL(numbers[0], 3);
    auto compare = [](const void *, const void *) -> int { throw 'c'; };
    CHECK(throws<char>([&] { std::qsort(numbers, 2, sizeof(int), compare); }));
}

CASE(pthread_exit_unwinds) {
    static std::string order;
    std::thread([] {
        std::shared_ptr<void> outer(nullptr, [](void *) { order += "outer"; });
        []() __attribute__((noinline)) {
            pthread_cleanup_push([](void *) { order += "handler "; }, nullptr);
            []() __attribute__((noinline)) {
                std::shared_ptr<void> inner(nullptr, [](void *) { order += "inner "; });
                pthread_exit(nullptr);
            }
            ();
            pthread_cleanup_pop(0);
        }
        ();
    }).join();
    CHECK(order == "inner handler outer");
}

CASE(containers_and_types) {
    std::map<std::string, std::vector<int>> groups;
    for (int i : std::views::iota(0, 10))
        groups[i % 2 ? "odd" : "even"].push_back(-i);
    std::ranges::sort(groups["odd"]);
    CHECK(groups.at("odd").front() == -9 && throws<std::out_of_range>([&] { groups.at("none"); }));
    std::unique_ptr<std::exception> some = std::make_unique<std::range_error>("");
    CHECK(dynamic_cast<std::runtime_error *>(some.get()) &&
          typeid(*some) == typeid(std::range_error));
}

CASE(numbers) {
    std::mt19937 generator;
    generator.discard(9999);
    CHECK(generator() == 4123659995 && std::isfinite(std::normal_distribution()(generator)));
    std::stringstream text("-4 0.1 2.5");
    double real = 0;
    long double wide = 0;
    CHECK(text >> real >> wide && wide == 0.1L);
#ifndef __riscv_float_abi_soft // only glibc's libm keeps to the side of a branch cut
    CHECK(std::sqrt(std::complex(real, -0.0)) == std::complex(0.0, -2.0));
#endif
    const char digits[] = "1e-3";
    CHECK(std::from_chars(digits, digits + 4, wide).ptr == digits + 4 && wide == 1e-3L);
}

CASE(synchronisation) {
    auto counter = std::make_shared<std::atomic<short>>();
    std::barrier barrier(THREADS);
    std::latch latch(THREADS);
    std::counting_semaphore<> semaphore(0);
    std::shared_timed_mutex mutex;
    std::unique_lock held(mutex);
    on_threads([&](int) {
        for (int round = 1; round <= 20; round++) {
            ++*std::shared_ptr(counter);
            barrier.arrive_and_wait();
            CHECK(*counter >= round * THREADS);
        }
        auto start = std::chrono::steady_clock::now();
        CHECK(!mutex.try_lock_shared_for(1ms) && std::chrono::steady_clock::now() - start >= 1ms);
        latch.arrive_and_wait();
        semaphore.release();
    });
    CHECK(counter.use_count() == 1 && semaphore.try_acquire());
}

// The notifier comes a little later in each round, so that in some it meets the waiter falling
// asleep.
CASE(no_wake_up_is_lost) {
    std::atomic<int> started = 0;
    std::atomic<int> ended = 0;
    std::jthread waiter([&] {
        for (int round = 0; round < 600; round++) {
            started.wait(round);
            ++ended;
            ended.notify_one();
        }
    });
    for (int round = 0; round < 600; round++) {
        for (int i = 0; i < round; i++)
            asm volatile("");
        ++started;
        started.notify_one();
        ended.wait(round);
    }
}

CASE(files) {
    namespace fs = std::filesystem;
    CHECK(fs::create_directories("made/inner"));
    std::ofstream("made/inner/one") << "six " << 6;
    fs::copy_file("made/inner/one", "made/two");
    std::string word;
    int number = 0;
    CHECK(std::ifstream("made/two") >> word >> number && number == 6);
    CHECK(fs::canonical("made/inner/..") == fs::current_path() / "made");
    CHECK(std::ranges::distance(fs::recursive_directory_iterator("made")) == 3);
    CHECK(fs::file_size("made/two") == 5 && fs::remove_all("made") == 4);
}
