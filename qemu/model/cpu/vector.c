/* What RVV 1.0's instructions cost. That depends on vtype, which a plugin cannot read; so each hart
 * remembers the immediate of its last vsetvli, and a segment is priced for every vtype. */
#include "cpu/vector.h"

#include "cpu/core.h"
#include "isa/encoding.h"

#include <stdlib.h>

enum { OPIVV, OPFVV, OPMVV, OPIVI, OPIVX, OPFVF, OPMVX, OPCFG }; /* funct3 */
enum { UNIT_STRIDE, INDEXED, STRIDED };                          /* mop; 3 is indexed too */
enum { WHOLE_REGISTERS = 0x08, MASK_ONLY = 0x0b };               /* lumop */
enum { WORD_BYTES = 8 };

/* funct6. Some numbers have another meaning under another funct3. */
enum { SCALAR_MOVE = 0x10, CONVERT = 0x12, FLOAT_UNARY = 0x13, MASK_UNARY = 0x14 };
enum { MASK_LOGIC = 0x18, DIVIDE = 0x20, FLOAT_REVERSE_DIVIDE = 0x21, MULTIPLY = 0x24 };
enum { MOVE_REGISTERS = 0x27, SATURATING_MULTIPLY = 0x27, NARROWING = 0x2c, WIDENING = 0x30 };
enum { WIDENING_MULTIPLY = 0x38 };

/* e8, m8: nothing costs more. */
enum { COSTLIEST_VTYPE = 3 };

struct shape {
    uint32_t element, group; /* bits of each */
};

static bool sets_vtype(uint32_t bits) {
    return field(bits, 6, 0) == OP_V && field(bits, 14, 12) == OPCFG;
}

static struct shape shape_of(const struct chip *chip, unsigned vtype) {
    unsigned lmul = field(vtype, 2, 0);
    return (struct shape){8U << field(vtype, 4, 3),
                          lmul < 4 ? chip->vlen << lmul : chip->vlen >> (8 - lmul)};
}

static uint32_t beats(const struct chip *chip, uint32_t bits) {
    return (uint32_t)divide_up(bits, chip->vector_bits_per_cycle);
}

static uint32_t beats_of_access(const struct chip *chip, uint32_t bits, struct shape shape) {
    uint32_t fields = field(bits, 31, 29) + 1;
    uint32_t elements = (uint32_t)divide_up(shape.group, shape.element);
    if (field(bits, 27, 26) != UNIT_STRIDE)
        return fields * elements;
    if (field(bits, 24, 20) == WHOLE_REGISTERS || field(bits, 24, 20) == MASK_ONLY)
        return beats(chip, fields * chip->vlen);
    return fields * beats(chip, elements * (8U << field(bits, 13, 12)));
}

/* The bits of the widest operand. */
static uint32_t bits_worked(const struct chip *chip, uint32_t bits, struct shape shape) {
    uint32_t funct6 = field(bits, 31, 26);
    uint32_t variant = field(bits, 19, 15);
    bool wide = funct6 >= WIDENING;

    switch (field(bits, 14, 12)) {
    case OPMVV:
        if (funct6 == SCALAR_MOVE) /* vmv.x.s; or vcpop and vfirst, which read a mask */
            return variant ? chip->vlen : 1;
        if ((funct6 >= MASK_LOGIC && funct6 < DIVIDE) || (funct6 == MASK_UNARY && variant < 16))
            return chip->vlen;
        break;
    case OPFVV:
        wide |= funct6 == CONVERT && variant >= 8;
        /* fall through */
    case OPFVF:
    case OPMVX:
        if (funct6 == SCALAR_MOVE)
            return 1;
        break;
    default:
        if (funct6 == MOVE_REGISTERS && field(bits, 14, 12) == OPIVI)
            return (variant + 1) * chip->vlen;
        wide = funct6 >= NARROWING;
    }
    return shape.group << wide;
}

static uint32_t scalar_cycles(const struct chip *chip, uint32_t bits) {
    uint32_t funct6 = field(bits, 31, 26);

    switch (field(bits, 14, 12)) {
    case OPFVV:
    case OPFVF:
        if (funct6 == DIVIDE || funct6 == FLOAT_REVERSE_DIVIDE ||
            (funct6 == FLOAT_UNARY && field(bits, 19, 15) == 0)) /* vfsqrt */
            return chip->core_float_divide;
        return chip->core_float;
    case OPMVV:
    case OPMVX:
        if (funct6 < DIVIDE || (funct6 >= WIDENING && funct6 < WIDENING_MULTIPLY))
            return chip->core_instruction;
        return funct6 < MULTIPLY ? chip->core_divide : chip->core_multiply;
    case OPIVV:
    case OPIVX:
        return funct6 == SATURATING_MULTIPLY ? chip->core_multiply : chip->core_instruction;
    default:
        return chip->core_instruction;
    }
}

static uint32_t cycles_of(const struct chip *chip, uint32_t bits, unsigned vtype) {
    struct shape shape = shape_of(chip, vtype);
    if (sets_vtype(bits))
        return chip->core_instruction;
    if (field(bits, 6, 0) != OP_V)
        return beats_of_access(chip, bits, shape) * chip->core_instruction;
    return beats(chip, bits_worked(chip, bits, shape)) * scalar_cycles(chip, bits);
}

/* vsetvl takes its vtype from a register. */
static unsigned vtype_set_by(uint32_t bits) {
    return field(bits, 31, 30) == 2 ? COSTLIEST_VTYPE : field(bits, 24, 20);
}

struct vector_segment *vector_segment(const struct chip *chip, const struct segment *segment,
                                      const struct instruction *code) {
    size_t first = 0;
    while (first < segment->instructions && !code[first].vector)
        first++;
    if (first == segment->instructions || !chip->vlen || chip->ideal)
        return NULL;

    struct vector_segment *choices = malloc(MODEL_VTYPES * sizeof *choices);
    if (!choices)
        die("the host is out of memory");
    for (unsigned before = 0; before < MODEL_VTYPES; before++) {
        struct vector_segment *choice = &choices[before];
        *choice = (struct vector_segment){*segment, before};
        for (size_t i = first; i < segment->instructions; i++) {
            uint32_t bits = code[i].vector;
            if (bits)
                choice->segment.cycles += cycles_of(chip, bits, choice->vtype) - code[i].cycles;
            if (sets_vtype(bits))
                choice->vtype = vtype_set_by(bits);
        }
    }
    return choices;
}

void vector_access(struct hart *hart, const struct instruction *insn, uint64_t address) {
    uint32_t ahead = insn->ahead;
    struct vector_word *last = &hart->vector_word;
    uint64_t word = address / WORD_BYTES;
    if (last->word == word && last->instructions == hart->instructions && last->ahead == ahead)
        return;
    *last = (struct vector_word){word, hart->instructions, ahead};
    core_access(hart, insn, address);
}
