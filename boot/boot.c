/* From reset to the runtime: discovers the machine, and brings up its harts. */
#include "boot/boot.h"
#include "boot/fdt.h"
#include "hal/riscv/pmp.h"

_Static_assert(offsetof(struct hal_hart, stack_top) == BOOT_HART_STACK_TOP, "see start.S");
_Static_assert(offsetof(struct hal_hart, tls) == BOOT_HART_TLS, "see start.S");
_Static_assert(offsetof(struct hal_hart, id) == (size_t)BOOT_HART_ID, "see start.S");

/* From linker/antler.ld. */
extern char boot_image_start[], boot_image_end[], boot_bss_start[], boot_bss_end[];
extern char boot_runtime_start[], boot_runtime_end[], boot_tls_start[], boot_ram_end[];
extern char boot_stack_top[], boot_data_load[], boot_ram_start[], boot_variables_end[];
extern const struct { uint32_t data, size, align; } boot_tls_shape;

/* In .data: harts read it while .bss is still being cleared. */
hal_word_t boot_harts __attribute__((section(".data.boot_harts")));
hal_word_t boot_hart_count;

/* Copies out all that is needed, so that the tree's memory is free RAM afterwards. */
static void read_tree(const void *device_tree) {
    struct fdt_info info = {
        .address = (uintptr_t)boot_ram_start,
        .ids = hal_machine.ids,
        .ids_max = HAL_MAX_HARTS,
        .arguments = hal_machine.arguments,
        .arguments_max = HAL_ARGUMENTS_MAX,
        .reserved = hal_machine.reserved,
        .reserved_max = HAL_MAX_RESERVED,
    };
    const char *fault = boot_fdt_read(device_tree, SIZE_MAX, &info);
    if (fault)
        ant__refuse("the device tree at %p %s", device_tree, fault);

    for (unsigned i = 0; i < info.reserved_count; i++) {
        struct hal_range range = info.reserved[i];
        if (range.start < (uintptr_t)boot_image_end && (uintptr_t)boot_ram_start < range.end)
            ant__refuse(
                "the device tree reserves %p to %p, but the image lies at %p to %p: move one "
                "of them",
                (void *)range.start, (void *)range.end, (void *)boot_ram_start,
                (void *)boot_image_end);
    }

    size_t size = __builtin_bswap32(((const uint32_t *)device_tree)[1]);
    hal_machine.tree = (struct hal_range){(uintptr_t)device_tree, (uintptr_t)device_tree + size};
    hal_machine.ram_start = info.ram.start;
    hal_machine.ram_end = info.ram.end;
    hal_machine.reserved_count = info.reserved_count;
    hal_machine.timebase_hz = info.timebase_hz;
    hal_machine.hart_count = info.hart_count;
}

/* Without a device tree: fills in what hal_board_init() has left out. */
static void read_board(void) {
    unsigned harts = hal_machine.hart_count;
    if (!harts || harts > HAL_MAX_HARTS)
        ant__refuse("hal_board_init() gives %u harts, not 1 to %u", harts, HAL_MAX_HARTS);
    if (!hal_machine.ids[harts - 1])
        for (unsigned i = 0; i < harts; i++)
            hal_machine.ids[i] = i;
    hal_machine.ram_start = (uintptr_t)boot_ram_start;
    if (!hal_machine.ram_end)
        hal_machine.ram_end = (uintptr_t)boot_ram_end;
}

static void discover_machine(const void *device_tree) {
    if (HAL_BOARD_HAS_TREE)
        read_tree(device_tree);
    else
        read_board();
    hal_machine.vector_bits = hal_vector_start();
    hal_machine.free_start = (uintptr_t)boot_image_end;
    hal_machine.tls_image = boot_tls_start;
    hal_machine.tls_data = boot_tls_shape.data;
    hal_machine.tls_size = boot_tls_shape.size;
    hal_machine.tls_align = boot_tls_shape.align;
}

/* Clears the program's .bss, which follows the boot stack. If RAM started as zeros, only the part
 * that held the device tree needs it. */
static void clear_program_variables(void) {
    uintptr_t start = (uintptr_t)boot_stack_top;
    uintptr_t end = (uintptr_t)boot_variables_end;
    if (hal_machine.ram_is_zero) {
        struct hal_range tree = hal_machine.tree;
        if (!HAL_BOARD_HAS_TREE || tree.start < start || tree.start >= end)
            return;
        start = tree.start;
        end = tree.end < end ? tree.end : end;
    }
    __builtin_memset((void *)start, 0, end - start);
}

void boot_prepare(uintptr_t id, const void *device_tree) {
    __builtin_memset(boot_bss_start, 0, (uintptr_t)boot_bss_end - (uintptr_t)boot_bss_start);
    hal_init((uintptr_t)boot_runtime_start, (uintptr_t)boot_runtime_end);
    discover_machine(device_tree);
    ant__lay_out();
    clear_program_variables();
    hal_describe_chip();

    boot_hart_count = hal_machine.hart_count;
    /* Release: a hart that sees the table also sees its stack and its TLS. */
    hal_publish(&boot_harts, (hal_word_t)hal_machine.harts);
    for (unsigned i = 0; i < hal_machine.hart_count; i++)
        if (hal_machine.ids[i] != id)
            hal_board_start(hal_machine.ids[i], boot_start);
}

/* A guard of less than a page is tried too, unless the chip model may be there: see layout.h. */
static void protect(struct hal_hart *self) {
#ifdef HAL_SUPERVISOR
    bool has_pmp = false; /* it is the firmware's */
#else
    bool has_pmp = HAL_BOARD_GUARDS_STACKS || !HAL_BOARD_HAS_DEVICE;
#endif
    if (!has_pmp || !hal_pmp_guard_hart(self->stack_bottom - self->guard_size, self->stack_bottom))
        self->guard_size = 0;
    if (HAL_BOARD_PMP_ENTRIES >= 8)
        hal_pmp_protect_code((uintptr_t)boot_image_start, (uintptr_t)boot_data_load);
}

void boot_hart(struct hal_hart *self) {
    protect(self);
    /* All harts check in before the program starts, and so before anything reads this. */
    if (hal_vector_bits() && hal_vector_start() != hal_vector_bits())
        hal_store(&hal_machine.vector_bits, 0);
    hal_hart_online(self);
    ant__run_hart();
}
