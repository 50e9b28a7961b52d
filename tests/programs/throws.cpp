// Prints the cycles of a throw that passes one function with a destructor: the first and the tenth.
// With an argument, every hart throws and none catches.
#include <antler.h>

#include <cstdio>
#include <stdexcept>
#include <string>

namespace shapes {
struct TooFlat : std::runtime_error {
    using runtime_error::runtime_error;
};

template <typename T> __attribute__((noipa)) void inflate(const char *reason, T) {
    std::string text = reason;
    throw TooFlat(text);
}
} // namespace shapes

int main(int argc, char **) {
    if (argc > 1)
        ant_on_all([](void *) { shapes::inflate("no height", 1.0); }, nullptr);
    for (int i = 1; i <= 10; i++) {
        uint64_t start = ant_cycles();
        try {
            shapes::inflate("no height", i);
        } catch (const std::exception &) {
        }
        uint64_t cycles = ant_cycles() - start;
        if (i == 1 || i == 10)
            std::printf("%llu\n", static_cast<unsigned long long>(cycles));
    }
}
