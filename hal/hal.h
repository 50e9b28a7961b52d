/* The port contract: all that the runtime asks of a machine, and all that a board supplies.
 *
 * A board is a folder with a hal_board.h, chosen at compile time. Memory that harts share must
 * be coherent. A hart's id is the hardware's name for it; its index, from 0 without gaps, is ours.
 * None of this is public: programs use <antler.h>. */
#ifndef HAL_HAL_H
#define HAL_HAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hal/device.h"
#include "hal/range.h"

#define HAL_NEVER UINT64_MAX

/* For functions that get inlined into programs. The debugging information then tells the analyses
 * that their code is the runtime's. Without optimisation, GCC would emit them as the program's. */
#ifdef __OPTIMIZE__
#define HAL_INLINE static inline __attribute__((artificial))
#else
#define HAL_INLINE static inline __attribute__((artificial, always_inline))
#endif

/* The one type that harts share without a lock. */
typedef uintptr_t hal_word_t;

/* A hart's state. The runtime allocates it, zeroed, and fills in its stack, id, index and cluster.
 */
struct hal_hart {
    uintptr_t stack_top, tls, id; /* boot/start.S knows these */
    void *handler_frame; /* NULL unless it is in an interrupt's handler. interrupt.S knows these */
    struct hal_device_registers registers;
    uintptr_t stack_bottom,
        guard_size; /* the guard lies below the bottom. Boot clears its size unless it traps */
    unsigned index, cluster;

    unsigned spins; /* how often to poll before sleeping */
    bool has_device;

    /* For interrupts: the cycles of hal_set_alarms(); HAL_IE_EXTERNAL while it takes any line; and
     * whether hal_interrupt() has been called for it. */
    uint64_t alarm_at, slice_end;
    unsigned long external;
    hal_word_t is_interrupted;

    /* Without the device. */
    hal_word_t sleep_state, sleeps;
    uint64_t alarm, watchdog;
    bool knows_of_deadlock;
    uint64_t bytes_copied;

    uintptr_t cluster_heap; /* the runtime sets it, for the device to know */
};

/* ---- What a board supplies, in hal_board.h or beside it ----
 *
 * HAL_MAX_HARTS, HAL_ARGUMENTS_MAX, HAL_BOARD_SPINS (polls before a sleep), HAL_BOARD_CYCLES_ARE
 * (what hal_board_cycles() counts if not cycles, else NULL), HAL_BOARD_HAS_DEVICE (whether
 * hal/device.h may be there) and HAL_BOARD_GUARDS_STACKS (whether a stack's guard traps).
 *
 * HAL_BOARD_HAS_TREE says whether a device tree comes in a1. If not, hal_board_init() sets
 * hal_machine.hart_count; also `ids`, unless they count from 0, and `ram_end`, unless memory.ld's.
 *
 * A board may also define these as macros: hal_board_hart_online(self), which each hart calls
 * before it first reads the time, and hal_board_fast_forward(on), which hal_fast_forward() calls.
 *
 * The atomics, on hal_word_t. hal/riscv/atomic.h has them for the A extension, and locked.h beside
 * it makes them from a lock:
 *   hal_load, hal_store                       whole, and unordered
 *   hal_load_acquire, hal_store_release
 *   hal_swap, hal_fetch_add, hal_fetch_or, hal_fetch_and
 *                                             order all earlier accesses before all later ones
 *   hal_compare_swap                          acquires, and releases if it succeeds; its store may
 *                                             pass later loads
 *
 * What depends on the processor alone, as hal/riscv/cpu.h has it. */
void hal_board_init(void);
void hal_board_put(char byte);
char hal_board_get(void); /* waits for a byte; only an image with a prompt needs it */
_Noreturn void hal_board_exit(int status) __attribute__((cold));
static inline uint64_t hal_board_cycles(void);
uint64_t hal_board_clock_hz(void);
/* Sends another hart to `entry`, or interrupts it if it waits there already. */
void hal_board_start(uintptr_t id, void (*entry)(void));
/* Interrupts a hart, after this one's earlier stores. */
void hal_board_interrupt(uintptr_t id);
/* Waits for an interrupt or for cycle `deadline`, and clears the interrupt before later loads.
 * It may return at once. */
void hal_board_idle(struct hal_hart *self, uint64_t deadline);
/* The files of a host, if there is one. Each returns -1 on failure. The modes are fopen()'s r, w,
 * a, r+ and w+. A NULL path opens the host's standard input, or for writing its standard output. */
enum hal_host_mode {
    HAL_HOST_READ,
    HAL_HOST_WRITE,
    HAL_HOST_APPEND,
    HAL_HOST_UPDATE,
    HAL_HOST_WRITE_AND_READ
};
intptr_t hal_host_open(const char *path, size_t length, enum hal_host_mode mode);
intptr_t hal_host_read(intptr_t file, void *data, size_t size);
intptr_t hal_host_write(intptr_t file, const void *data, size_t size);
intptr_t hal_host_close(intptr_t file);
intptr_t hal_host_seek(intptr_t file, uintptr_t position);
intptr_t hal_host_length(intptr_t file);
intptr_t hal_host_remove(const char *path, size_t length);
intptr_t hal_host_rename(const char *from, size_t from_length, const char *to, size_t to_length);
int hal_host_errno(void);
/* Tells a debugger, which would otherwise only lose its connection. */
void hal_host_exit(int status);

#include "hal_board.h"

#include "hal/options.h"

/* Whether the kernel checks what its functions need of their callers. */
#ifndef HAL_ASSERTS
#define HAL_ASSERTS 0
#endif

#include "hal/events.h"

/* hal_store_release, for a word that no atomic changes. It needs no lock on any board. */
#ifndef hal_publish
#define hal_publish hal_store_release
#endif

/* Brings the line of a word of RAM into the cache, ready to be written. It may do nothing. */
#ifndef hal_prefetch_for_write
#define hal_prefetch_for_write(word) ((void)(word))
#endif

/* ---- Threads and backtraces: hal/riscv/ has these for every RISC-V board ---- */

/* Prepares a context that will call entry(argument), which must not return. */
bool hal_context_make(struct hal_context *context, void *stack, size_t size, void *tls,
                      void (*entry)(void *), void *argument);
/* What a switch may put on the stack: 32 vector registers, and their CSRs. */
#define hal_switch_room() (hal_vector_bits() ? 4 * (size_t)hal_vector_bits() + 32 : 0)
/* Makes the caller's own context one that can be switched back to. */
void hal_context_adopt(struct hal_context *context);
void hal_switch(struct hal_context *from, struct hal_context *to);
/* Calls last(argument) once the caller's stack is free. That call must not switch. */
_Noreturn void hal_switch_for_good(struct hal_context *to, void (*last)(void *), void *argument);
void hal_call_on_stack(void *stack, size_t size, void (*function)(void *), void *argument);

/* hal_stack_is_below(limit) says whether the stack pointer has gone past that address. */

/* The lowest address of the thread's stack. The runtime keeps it, for the device to watch. */
extern __thread uintptr_t hal_stack_limit __attribute__((tls_model("local-exec")));
/* Returns whether the device has stopped this hart for that, and if so where. */
bool hal_has_overflowed(struct hal_trace *trace);
/* With HAL_BOARD_WIDE_GUARD: makes this hart trap in those pages, and no longer in the last ones.
 */
void hal_guard_thread(struct hal_range guard);

/* hal_trace_here(&trace) takes a trace that holds until its caller returns. */
void hal_trace_of(const struct hal_context *context, struct hal_trace *trace);
/* Prints a line that qemu/antler/elf/backtrace.py turns into source lines. */
void hal_trace_print(const struct hal_trace *trace, uintptr_t stack_bottom, uintptr_t stack_top);

/* ---- What boot finds, and the runtime completes ---- */

#if HAL_BOARD_HAS_TREE
#define HAL_MAX_RESERVED 128
#else
#define HAL_MAX_RESERVED 0
#endif
#define hal_reserved_count() (HAL_MAX_RESERVED ? hal_machine.reserved_count : 0)

struct hal_machine {
    uintptr_t ram_start, free_start, ram_end; /* the image ends at free_start */
    uint64_t timebase_hz;
    unsigned hart_count;
    hal_word_t vector_bits; /* 0 unless all harts have the same unit */
    uintptr_t ids[HAL_MAX_HARTS];
    char arguments[HAL_ARGUMENTS_MAX];
    const void *tls_image; /* tls_data bytes to copy, then zeros up to tls_size */
    size_t tls_data, tls_size, tls_align;
    struct hal_range tree; /* where the device tree was; it is free RAM now */
    size_t ram_is_zero; /* as in an emulator, so that booting need not clear a program's arrays */
    size_t hosted;      /* the antler command is there: it takes framed output, and serves files */

    /* From ant__lay_out(). */
    struct hal_hart *harts[HAL_MAX_HARTS];
    unsigned main_hart, clusters, io_clusters;
    uintptr_t scratch_start, scratch_stride; /* the stride is 0 if the board has scratchpads */

    /* What the device tree reserves within RAM: in order of address, and none touches another. */
    unsigned reserved_count;
    struct hal_range reserved[HAL_MAX_RESERVED + 1];
};
extern struct hal_machine hal_machine;

/* HAL_VECTOR is defined if board.toml says that harts may have a vector unit. */
#ifdef HAL_VECTOR
/* Turns the caller's unit on, and returns its registers' bits; or 0. */
unsigned hal_vector_start(void);
#define hal_vector_bits() ((unsigned)hal_machine.vector_bits)
#else
#define hal_vector_start() 0U
#define hal_vector_bits() 0U
#endif

/* NULL until this hart is online. */
extern __thread struct hal_hart *hal_self __attribute__((tls_model("local-exec")));

/* ---- Hooks: the runtime defines these, and they are all of it that hal/ and boot/ may call ----
 */

/* One hart lays out memory; then each runs, on its own stack. */
void ant__lay_out(void);
_Noreturn void ant__run_hart(void);
_Noreturn void ant__refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* `cause` is NULL for a stack that has run into its guard. */
_Noreturn void ant__trap(const char *cause, uintptr_t value, const struct hal_trace *trace);
/* An interrupt calls one of the first two, which tail-calls the handler; then
 * hal_board_acknowledge(); and then the third. If that returns true, the thread calls the fourth
 * before it goes on. */
void ant__timer_interrupt(struct hal_hart *self);
void ant__external_interrupt(struct hal_hart *self);
bool ant__end_interrupt(struct hal_hart *self, uintptr_t pc, uintptr_t ra);
void ant__preempt(void);
/* See hal/riscv/user.h. */
struct hal_user_frame;
void ant__user_trap(struct hal_user_frame *frame, intptr_t cause, uintptr_t value);
void ant__console_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- What the HAL builds from that, on the device if it is there ---- */

void hal_init(uintptr_t runtime_start, uintptr_t runtime_end);
void hal_describe_chip(void);
void hal_hart_online(struct hal_hart *self);
_Noreturn void hal_exit(int status);

enum hal_timing { HAL_NATIVE, HAL_IDEAL, HAL_CHIP };
enum hal_timing hal_timing(void);
uint64_t hal_clock_hz(void);
static inline uint64_t hal_cycles(void);
/* Natively, only `cycles` and `dma_bytes` are measured. */
void hal_counters(struct hal_device_counters *counters);
/* The same, and tells the device that a timed span lasts from here to the next reading. */
void hal_begin_span(struct hal_device_counters *counters, const char *name);
/* Tells the device that nobody times what the harts do while this is on. */
void hal_fast_forward(bool on);

/* Sleeps until woken. A wake-up that came early is kept, one may come for no reason, and the
 * waker's earlier stores are visible after it. Returns false if all harts would sleep for ever,
 * and so does the next sleep of a hart that the caller then wakes. */
static inline bool hal_sleep(bool for_data);
void hal_sleep_until(uint64_t cycle);
/* Wakes `count` harts from index `first`, other than the caller. If there is any, it orders all
 * earlier accesses before all later ones. */
static inline void hal_wake(size_t first, size_t count);

/* The bytes move at some time between the two. Both return false for a transfer outside RAM. */
bool hal_dma_start(struct hal_device_transfer *transfer);
bool hal_dma_wait(struct hal_device_transfer *transfer);
/* 0 if the wait would not have to wait for an engine; else a cycle at which to ask again. */
uint64_t hal_dma_busy_until(const struct hal_device_transfer *transfer);

/* ---- Interrupts, with HAL_BOARD_HAS_INTERRUPTS. An image links them only if it uses them ----
 *
 * hal_interrupts_mask() returns what hal_interrupts_restore() needs. Every board has those two. */

/* Each hart calls the first. With the second, it takes interrupts in the kernel too. */
void hal_alarms_start(struct hal_hart *self);
void hal_interrupts_enable(void);

/* Call these while interrupts are masked. The first interrupts the hart at its `alarm_at`, and at
 * its `slice_end` or when it is next awake after that. The second clears that interrupt, and the
 * next one's. The third ends the hart's next sleep at once, as a handler may have ended its wait.
 */
static inline void hal_set_alarms(struct hal_hart *self);
static inline void hal_acknowledge(struct hal_hart *self);
void hal_wake_self(struct hal_hart *self);

/* Interrupts a hart, after the caller's earlier stores, and sets its `is_interrupted`. */
void hal_interrupt(unsigned index);

/* Has the calling hart take a line's interrupts, or no longer. `any` says whether it has any now.
 */
void hal_route(struct hal_hart *self, unsigned irq, bool on, bool any);

/* Whether the thread may be switched out there. Not in the runtime, nor in what that calls. */
static inline bool hal_is_preemptible(uintptr_t pc, uintptr_t ra);

#include "hal/drivers/inline.h"

#endif
