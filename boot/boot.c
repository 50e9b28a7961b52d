/* From reset to the runtime: learns the machine, and brings up its harts. */
#include "boot/boot.h"
#include "boot/fdt.h"

_Static_assert(offsetof(struct hal_hart, stack_top) == BOOT_HART_STACK_TOP, "see start.S");
_Static_assert(offsetof(struct hal_hart, tls) == BOOT_HART_TLS, "see start.S");
_Static_assert(offsetof(struct hal_hart, id) == (size_t)BOOT_HART_ID, "see start.S");

/* From linker/antler.ld. */
extern char boot_image_start[], boot_image_end[], boot_bss_start[], boot_bss_end[];
extern char boot_runtime_start[], boot_runtime_end[], boot_tls_start[], boot_ram_end[];
extern char boot_stack_top[];
extern const struct { uint32_t data, size, align; } boot_tls_shape;

/* In .data: harts read it while .bss is still being cleared. */
hal_word_t boot_harts __attribute__((section(".data.boot_harts")));
hal_word_t boot_hart_count;

/* Copies out all that is needed, so that the tree's memory is free RAM afterwards. */
static void read_tree(const void *device_tree) {
    struct fdt_facts facts = {
        .address = (uintptr_t)boot_image_start,
        .ids = hal_machine.ids,
        .ids_max = HAL_MAX_HARTS,
        .arguments = hal_machine.arguments,
        .arguments_max = HAL_ARGUMENTS_MAX,
    };
    const char *fault = boot_fdt_read(device_tree, SIZE_MAX, &facts);
    if (fault)
        ant__refuse("the device tree at %p %s", device_tree, fault);

    hal_machine.ram_start = (uintptr_t)facts.ram_start;
    hal_machine.ram_end = facts.ram_end > UINTPTR_MAX ? UINTPTR_MAX : (uintptr_t)facts.ram_end;
    hal_machine.timebase_hz = facts.timebase_hz;
    hal_machine.hart_count = facts.hart_count;
}

/* Completes what hal_board_init() has said. */
static void believe_board(void) {
    unsigned harts = hal_machine.hart_count;
    if (!harts || harts > HAL_MAX_HARTS)
        ant__refuse("hal_board_init() gives %u harts, not 1 to %u", harts, HAL_MAX_HARTS);
    if (!hal_machine.ids[harts - 1])
        for (unsigned i = 0; i < harts; i++)
            hal_machine.ids[i] = i;
    hal_machine.ram_start = (uintptr_t)boot_image_start;
    if (!hal_machine.ram_end)
        hal_machine.ram_end = (uintptr_t)boot_ram_end;
}

static void learn_machine(const void *device_tree) {
    if (HAL_BOARD_HAS_TREE)
        read_tree(device_tree);
    else
        believe_board();
    hal_machine.vector_bits = hal_vector_start();
    hal_machine.free_start = (uintptr_t)boot_image_end;
    hal_machine.tls_image = boot_tls_start;
    hal_machine.tls_data = boot_tls_shape.data;
    hal_machine.tls_size = boot_tls_shape.size;
    hal_machine.tls_align = boot_tls_shape.align;
}

/* They follow the boot stack. The device tree may have lain among them. */
static void clear_program_variables(const void *device_tree) {
    uintptr_t start = (uintptr_t)boot_stack_top;
    uintptr_t end = (uintptr_t)boot_image_end;
    if (hal_machine.ram_is_zero) {
        uintptr_t tree = (uintptr_t)device_tree;
        if (!HAL_BOARD_HAS_TREE || tree < start || tree >= end)
            return;
        size_t size = __builtin_bswap32(((const uint32_t *)device_tree)[1]);
        start = tree;
        end = size < end - tree ? tree + size : end;
    }
    __builtin_memset((void *)start, 0, end - start);
}

void boot_prepare(uintptr_t id, const void *device_tree) {
    __builtin_memset(boot_bss_start, 0, (uintptr_t)boot_bss_end - (uintptr_t)boot_bss_start);
    hal_init((uintptr_t)boot_runtime_start, (uintptr_t)boot_runtime_end);
    learn_machine(device_tree);
    ant__lay_out();
    clear_program_variables(device_tree);
    hal_describe_chip();

    boot_hart_count = hal_machine.hart_count;
    /* Release: a hart that sees the table also sees its stack and its TLS. */
    hal_publish(&boot_harts, (hal_word_t)hal_machine.harts);
    for (unsigned i = 0; i < hal_machine.hart_count; i++)
        if (hal_machine.ids[i] != id)
            hal_board_start(hal_machine.ids[i], boot_start);
}

/* Entry 1 forbids all from entry 0's address up to its own. Only a locked entry binds machine mode.
 */
static void guard_stack(const struct hal_hart *self) {
    enum { TOP_OF_RANGE = 0x08, LOCKED = 0x80 };
    hal_csr_write(pmpaddr0, (self->stack_bottom - self->guard_size) >> 2);
    hal_csr_write(pmpaddr1, self->stack_bottom >> 2);
    hal_csr_write(pmpcfg0, (LOCKED | TOP_OF_RANGE) << 8);
}

void boot_hart(struct hal_hart *self) {
    if (HAL_BOARD_GUARDS_STACKS)
        guard_stack(self);
    /* All harts check in before the program starts, and so before anything reads this. */
    if (hal_vector_bits() && hal_vector_start() != hal_vector_bits())
        hal_store(&hal_machine.vector_bits, 0);
    hal_hart_online(self);
    ant__run_hart();
}
