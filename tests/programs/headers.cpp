// C's library through C++'s headers, in any dialect. It passes on Linux too.
#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfloat>
#include <climits>
#include <clocale>
#include <cmath>
#include <csetjmp>
#include <csignal>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#if __cplusplus >= 201103L
#include <cfenv>
#include <cinttypes>
#include <initializer_list>
#endif

extern "C" {
#include <math.h>
#include <stdlib.h>
}

struct Pair {
    double x, y;
};
struct Derived : Pair {};
static double sqrt(const Pair &pair) {
    return pair.x;
}

// Names that newlib takes, and Linux does not.
static const int infinity = 7;
static int itoa(int digit) {
    return '0' + digit;
}

static volatile float half = 0.5F;

static void without_std() {
    assert(abs(-half) == 0.5 && abs(-2) == 2 && sizeof abs(-2L) == sizeof(long));
    assert(sizeof sqrt(half) == sizeof(float) && sqrt(Derived()) == 0 && !isnan(half));
    assert(itoa(infinity) == '7' && M_PI > 3 && drand48() < 1);
}

using namespace std;

int main() {
    without_std();
    assert(std::abs(-half) == 0.5 && std::fabs(-2) == 2 && std::sqrt(16) == 4 && sqrt(4.0) == 2);
    assert(sizeof std::exp(half) == sizeof(float) && sizeof std::exp(1) == sizeof(double));
    assert(std::pow(half, 2) == 0.25 && pow(2, 10) == 1024 && pow(4.0, half) == 2);
    assert(sizeof pow(half, half) == sizeof(float) && std::ldexp(half, 2) == 2);
    assert(std::isnan(std::sqrt(-half)) && std::isinf(1 / (half - half)) && std::isfinite(3));
    assert(std::signbit(-half) && std::fpclassify(half) == FP_NORMAL && std::isless(half, 1.0f));
#if __cplusplus >= 201103L
    constexpr double root = std::sqrt(9);
    std::int64_t sum = 0;
    for (int term : {1, 2})
        sum += term;
    assert(sum == root && std::fmax(half, 2) == 2 && std::log2(1 << 29) == 29);
#endif
    char *text = static_cast<char *>(std::calloc(8, 1));
    std::printf("%s %d\n", std::strcpy(text, "fine"), std::toupper('a'));
    std::free(text);
}
