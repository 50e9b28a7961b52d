#include "device/csr.h"

#include "isa/encoding.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { CYCLE, TIME, INSTRET, COUNTERS };
enum { CSR_MACHINE = 0xb00, CSR_USER = 0xc00, CSR_UPPER_HALF = 0x80 };
enum { CSRRW = 1, CSRRWI = 5, GP = 3 };

static uint64_t *window;              /* NULL until time starts */
static uint32_t window_place;         /* its distance from gp, in 12 bits */
static uint64_t (*offsets)[COUNTERS]; /* by hart: what its writes have added */
static uint64_t filled[COUNTERS];

static bool is_csr_write(uint32_t bits) {
    return field(bits, 13, 12) == CSRRW || field(bits, 19, 15);
}

/* Where in the window that instruction's counter is. -1 if it uses none, or is illegal. */
static int place_of(uint32_t bits) {
    uint32_t csr = field(bits, 31, 20);
    uint32_t half = model.rv32 ? csr & CSR_UPPER_HALF : 0;
    uint32_t counter = (csr - half) % 0x100;
    uint32_t bank = csr - half - counter;
    bool exists = bank == CSR_USER ? !is_csr_write(bits) : bank == CSR_MACHINE && counter != TIME;
    if (field(bits, 6, 0) != OP_SYSTEM || !field(bits, 13, 12) || counter >= COUNTERS || !exists)
        return -1;
    return (int)(counter * sizeof *window + (half ? sizeof(uint32_t) : 0));
}

/* One load or store can stand for csrr, csrw and `csrwi 0`. Anything else stays as it is. */
static uint32_t rewritten(uint32_t bits) {
    if (place_of(bits) < 0)
        return bits;
    uint32_t offset = window_place + (uint32_t)place_of(bits);
    uint32_t common = GP << 15 | (model.rv32 ? 2 : 3) << 12;
    uint32_t rd = field(bits, 11, 7);
    uint32_t rs1 = field(bits, 19, 15);
    if (!is_csr_write(bits))
        return offset << 20 | common | rd << 7 | OP_LOAD;
    if (!rd && (field(bits, 14, 12) == CSRRW || (field(bits, 14, 12) == CSRRWI && !rs1)))
        return offset >> 5 << 25 | rs1 << 20 | common | field(offset, 4, 0) << 7 | OP_STORE;
    return bits;
}

void csr_init(void) {
    const struct hal_device_chip *layout = &model.layout;
    size_t size = layout->code_end - layout->runtime_start;
    uint8_t *code = model_ram(layout->runtime_start, size);
    if (!layout->counter_window || !code)
        return;
    window = model_ram(layout->counter_window, sizeof filled);
    window_place = field((uint32_t)(layout->counter_window - layout->global_pointer), 11, 0);
    offsets = alloc_zeroed(layout->harts, sizeof *offsets);
    uint32_t bits;
    for (size_t at = 0; at + sizeof bits <= size; at += field(bits, 1, 0) == 3 ? 4 : 2) {
        memcpy(&bits, code + at, sizeof bits);
        bits = rewritten(bits);
        memcpy(code + at, &bits, sizeof bits);
    }
}

static bool uses_window(uint32_t bits) {
    uint32_t opcode = field(bits, 6, 0);
    uint32_t low = opcode == OP_LOAD ? field(bits, 24, 20) : field(bits, 11, 7);
    return (opcode == OP_LOAD || opcode == OP_STORE) && field(bits, 19, 15) == GP &&
           (field(bits, 31, 25) << 5 | low) - window_place < sizeof filled;
}

struct instruction csr_decode(uint32_t bits, uint64_t pc) {
    if (!window || pc < model.layout.runtime_start) /* such as the SBI firmware, with its own gp */
        return decode(&model.chip, bits, model.rv32);
    if (place_of(bits) >= 0)
        fprintf(stderr,
                "antler: chip model: the instruction at 0x%" PRIx64 " uses the host's counter. The "
                "model's is read by csrr and set by csrw, in the image's code\n",
                pc);
    if (!uses_window(bits))
        return decode(&model.chip, bits, model.rv32);
    bool reads = field(bits, 6, 0) == OP_LOAD;
    return (struct instruction){
        .kind = KIND_DOORBELL,
        .size = 4,
        .cycles = model.chip.core_instruction,
        .command = CSR_COMMAND,
        .operands = {.reads = reads ? 0 : UINT64_C(1) << field(bits, 24, 20),
                     .writes = reads ? (uint8_t)field(bits, 11, 7) : 0},
    };
}

void csr_fill_window(const struct hart *hart) {
    unsigned __int128 ticks = (unsigned __int128)hart->clock * model.layout.timebase_hz;
    filled[CYCLE] = hart->clock + offsets[hart->index][CYCLE];
    filled[TIME] = (uint64_t)(ticks / model.layout.clock_hz);
    filled[INSTRET] = hart->instructions + offsets[hart->index][INSTRET];
    memcpy(window, filled, sizeof filled);
}

void csr_take_window(const struct hart *hart) {
    for (int i = 0; i < COUNTERS; i++)
        offsets[hart->index][i] += window[i] - filled[i];
}
