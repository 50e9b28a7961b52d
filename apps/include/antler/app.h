/* Apps: what the harness runs, times, checks and reports. An app is a folder of C files, one of
 * which has an ANT_APP; docs/apps.md has a whole example.
 *
 * The harness sets the parameters and calls `setup`, `run` and `check` on the main hart. Only `run`
 * is timed, from input in DRAM to output in DRAM. */
#ifndef ANTLER_APP_H
#define ANTLER_APP_H

#include <antler.h>

/* ---- Describing an app ---- */

typedef struct {
    const char *name, *help;
    /* Its values in the classes test, tiny, small, default, large and huge, parted by spaces. The
     * last one given holds for the classes after it. */
    const char *classes;
    /* One of these three, or `hex`, says where the value goes. */
    int64_t *integer;
    double *real;
    int *choice; /* gets the value's place among `choices`, which spaces part */
    const char *choices;
    /* A number's range. Each bound has two names. */
    union {
        double least, min;
    };
    union {
        double most, max;
    };
    /* It describes generated input. With a user's file it is refused, and `read` sets it. */
    bool from_input;
    uint64_t *hex; /* written as exactly 16 hexadecimal digits, like a key */
} ant_parameter_t;

typedef enum { ANT_U8 = 1, ANT_I32, ANT_U32, ANT_F32, ANT_F64 } ant_type_t;

/* How users' files come and go: the host decodes and encodes them. */
typedef struct {
    ant_type_t type;
    size_t rows, columns;
    void *data;
} ant_array_t;

typedef struct {
    const char *name, *summary;
    const char *check_summary;
    bool microbenchmark;               /* APP=all leaves it out */
    const ant_parameter_t *parameters; /* up to one without a name */
    const char *input, *output;        /* formats that docs/files.md lists, or NULL */

    /* Optional. Sets parameters from the shapes of a user's input; its data is not yet there. */
    void (*read)(void);
    /* Optional. Refuses parameters that do not go together, and returns the bytes of DRAM that
     * the app will allocate. Without it the app gets 1 GiB. The host asks this of a chip of one
     * hart, so plan for ANT_MAX_HARTS. */
    uint64_t (*plan)(void);
    void (*setup)(void);
    void (*run)(void);
    /* Gives the results, and says whether the output is right, without the kernel's code. */
    bool (*check)(void);
} ant_app_t;

/* ANT_APP(fast, .summary = "...", .run = run, ...); */
#define ANT_APP(identifier, ...)                                                                   \
    static const ant_app_t ant__app_##identifier = {.name = #identifier, __VA_ARGS__};             \
    __attribute__((used, section(".ant_apps." #identifier)))                                       \
    const ant_app_t *const ant__app_entry_##identifier = &ant__app_##identifier

/* The usual parameter for ant_random(). */
/* clang-format off */
#define ANT_SEED_PARAMETER(variable) \
    {"seed", "of the generated input", "1", .integer = &(variable), .max = (double)INT64_MAX, \
     .from_input = true}
/* clang-format on */

/* ---- Services of the harness ---- */

/* Ends the run with a message about the user's input or options. Any hart may call it. */
_Noreturn void ant_app_refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* DRAM for `count` elements, aligned to 64 bytes and not cleared, that lasts until the app's
 * report. For the main hart. It refuses the run if there is no room. */
void *ant_app_alloc(size_t count, size_t size);

/* ant_alloc(ANT_CLUSTER, size), but it refuses the run if there is no room. */
void *ant_app_scratch(size_t size);

/* The input's array at `index`, which must be of that type; NULL if the input is generated. */
const ant_array_t *ant_app_input(unsigned index, ant_type_t type);

/* Whether the user has set that parameter. */
bool ant_app_given(const char *parameter);

/* Names the next array of the output, in `setup`, or in `run` if that finds its size. The first is
 * the one that SPOIL and SPOIL_SEED damage. */
void ant_app_output(ant_array_t array);

/* Each adds a field to the report's `result`. The name, and a list, must last until the report. */
void ant_result_integer(const char *name, int64_t value);
void ant_result_real(const char *name, double value);
void ant_result_list(const char *name, const int32_t *values, size_t count);
void ant_result_rows(const char *name, const int32_t *values, size_t rows, size_t columns);
void ant_result_crc32(const char *name, const void *data, size_t size);

/* For a check that tests only a sample of some kind of value: the share that it saw, from 0 to 1.
 * The report's `check_share` is the smallest that was given. */
void ant_app_sampled(double share);

/* zlib's CRC-32, continued from `crc`, which starts at 0. */
uint32_t ant_crc32(uint32_t crc, const void *data, size_t size);

/* Draw `index` of SplitMix64: any hart can make any part of an input. */
static inline uint64_t ant_random(uint64_t seed, uint64_t index) {
    uint64_t z = seed + (index + 1) * 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

#endif
