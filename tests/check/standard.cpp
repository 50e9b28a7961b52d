// C++'s own ways to synchronise. With an argument, the threads also share a vector without a lock.
#include <atomic>
#include <barrier>
#include <future>
#include <iostream>
#include <latch>
#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <sstream>
#include <thread>
#include <vector>

constexpr int count = 4;

static std::map<int, std::string> names;
static std::shared_mutex names_mutex;
static std::once_flag once;
static std::atomic<bool> is_ready;
static std::barrier barrier(count);
static std::latch finished(count);
static std::vector<size_t> sizes(count);
static int first, data;

static const std::vector<int> &table() {
    static const std::vector<int> values(100, 3);
    return values;
}

static void work(int me, std::shared_ptr<std::vector<int>> input, bool is_faulty) {
    std::call_once(once, [] { first = 1; });
    std::ostringstream name;
    name << first + table()[5] + (*input)[3] << " is long enough to be on the heap";
    {
        std::unique_lock writing(names_mutex);
        names[me] = name.str();
    }
    std::shared_lock reading(names_mutex);
    size_t size = names.begin()->second.size();
    reading.unlock();
    sizes[is_faulty ? 0 : me] = size; // the fault
    barrier.arrive_and_wait();
    if (me == 0) {
        data = 1;
        is_ready = true;
        is_ready.notify_all();
    }
    is_ready.wait(false);
    std::cout << sizes[(me + 1) % count] + data;
    finished.count_down();
}

int main(int argc, char **) {
    auto input = std::make_shared<std::vector<int>>(50, 1);
    std::vector<std::jthread> threads;
    for (int me = 0; me < count; me++)
        threads.emplace_back(work, me, input, argc > 1);
    input.reset();
    finished.wait();
    std::promise<void> promise;
    auto text = std::async(std::launch::async, [&] {
        data = 5;
        promise.set_value();
        return std::string(100, 'x');
    });
    promise.get_future().wait();
    std::cout << data << text.get().size() << '\n';
}
