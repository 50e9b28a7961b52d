#include "memory/probe.h"

#include "isa/segment.h"

enum { COPIES = 8, WRITE_BITS = 12 };

struct holder {
    uint64_t reserved_line, reserved_until;
    struct copy {
        uint64_t line, readable_until, writable_until;
    } copies[COPIES]; /* by a hash of the line */
};

static struct holder *holders; /* by hart */
/* QEMU carries out a write when it is asked for, so a load may already see one that is still
 * queued. That load cannot have hit. These are the latest writes, by a hash of the address. */
static struct write { uint64_t address, done; } * writes;

void probe_init(void) {
    holders = alloc_zeroed(model.layout.harts, sizeof *holders);
    writes = alloc_zeroed(1 << WRITE_BITS, sizeof *writes);
}

static uint64_t line_at(uint64_t address) {
    return address >> __builtin_ctz(model.chip.cache_line);
}

static struct copy *copy_of(unsigned hart, uint64_t line) {
    return &holders[hart].copies[(hash_u64(line) >> 56) % COPIES];
}

static struct write *write_to(uint64_t address) {
    return &writes[hash_u64(address) >> (64 - WRITE_BITS)];
}

/* An atomic begins its segment. */
static const struct instruction *atomic_of(const struct hart *hart) {
    return hart->segment->code;
}

uint64_t probe_send(unsigned hart, struct probe probe, bool dirty) {
    struct copy *copy = copy_of(hart, probe.line);
    uint64_t time = probe.arrival;
    if (holders[hart].reserved_line == probe.line)
        time = max_u64(time, holders[hart].reserved_until);
    if (copy->line != probe.line)
        *copy = (struct copy){.line = probe.line};
    if (dirty)
        copy->writable_until = time;
    if (probe.invalidates)
        copy->readable_until = time;
    return time;
}

bool probe_is_late(struct hart *hart, uint64_t address, enum kind kind, uint64_t time) {
    const struct copy *copy = copy_of(hart->index, line_at(address));
    if (copy->line != line_at(address))
        return false;
    uint64_t until = kind == KIND_LOAD ? copy->readable_until : copy->writable_until;
    if (kind == KIND_STORE_CONDITIONAL)
        until += model.chip.atomic_reservation;
    if (time >= until)
        return false;

    const struct write *write = write_to(address);
    bool reads = kind == KIND_LOAD || (kind == KIND_ATOMIC && atomic_of(hart)->operands.writes);
    if (reads && write->address == address && write->done > time)
        return false;
    hart->probed_at = max_u64(hart->probed_at, until);
    return true;
}

void probe_note_write(const struct hart *hart, uint64_t address, enum kind kind, uint64_t time) {
    struct holder *holder = &holders[hart->index];
    if (kind == KIND_ATOMIC && atomic_of(hart)->reserves) {
        holder->reserved_line = line_at(address);
        holder->reserved_until = time + model.chip.atomic_reservation;
        return;
    }
    if (kind == KIND_STORE_CONDITIONAL)
        holder->reserved_until = 0;
    struct write *write = write_to(address);
    *write = (struct write){address, write->address == address ? max_u64(write->done, time) : time};
}
