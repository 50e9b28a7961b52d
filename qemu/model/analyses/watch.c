/* Opens and closes windows, accounts for each hart's time, and tells the analyses that are on. */
#include "analyses.h"

#include "../taps.h"

#include <string.h>
#include <unistd.h>

enum { LONGEST_NAME = 256 };

bool window_is_open;

static struct model *const model = &machine.model;
static struct watch watches[MODEL_MAX_HARTS]; /* by index */
static unsigned open_spans;
static uint64_t opened;
static uint64_t name[LONGEST_NAME];
static size_t name_length;

const struct watch *watch_of(unsigned index) {
    return &watches[index];
}

uint64_t guest_word(uint64_t address) {
    uint64_t word = 0;
    size_t size = machine.rv32 ? sizeof(uint32_t) : sizeof word;
    const void *memory = model_ram(model, address, size);
    if (memory)
        memcpy(&word, memory, size);
    return word;
}

static bool waits(const struct segment *segment) {
    uint32_t command = segment->command;
    return command == HAL_DEVICE_SLEEP || command == HAL_DEVICE_SLEEP_FOR_DATA ||
           command == HAL_DEVICE_SLEEP_UNTIL || command == HAL_DEVICE_DMA_WAIT;
}

static uint64_t cycles_away(const struct hart *hart) {
    return hart->spent[HAL_IDLE] + hart->spent[HAL_COMMUNICATION];
}

static void advance(struct watch *watch, enum use use, uint64_t until) {
    if (until <= watch->now)
        return;
    if (window_is_open && request.profile)
        profile_charge(watch, use, until - watch->now);
    if (use == WAITING) {
        timeline_wait(watch, until);
        watch->context->lock.contended = true;
    }
    watch->now = until;
}

static void open_window(uint64_t time) {
    window_is_open = true;
    opened = time;
    model->on_traffic = request.profile ? profile_traffic : NULL;
    for (unsigned i = 0; i < model->layout.harts; i++)
        watches[i].opened = watches[i].now = max_u64(watches[i].now, time);
}

static void forget_window(void) {
    window_is_open = false;
    model->on_traffic = NULL;
    timeline_forget();
    profile_forget();
    contention_forget();
    character_forget();
    isolate_forget();
}

static void close_window(uint64_t time) {
    for (unsigned i = 0; i < model->layout.harts; i++) {
        advance(&watches[i], waits(watches[i].hart->segment) ? WAITING : EXECUTING, time);
        timeline_open_tasks(&watches[i]);
    }
    if (request.profile) {
        profile_note();
        contention_note();
    }
    if (request.characterize)
        character_note();
    if (!request.whole_run)
        note_list("name", name, name_length);
    note("window", opened, time);
    request_flush(); /* the host looks for it when the span's report comes */
    forget_window();
}

static void begin_span(uint64_t time, uint64_t its_name) {
    if (open_spans++)
        return;
    if (request.whole_run) {
        request.whole_run = false;
        forget_window();
        rewind(request.events);
        if (ftruncate(fileno(request.events), 0))
            die("cannot empty the timeline's temporary file");
    }
    for (name_length = 0; name_length < LONGEST_NAME; name_length++) {
        const uint8_t *letter = model_ram(model, its_name + name_length, 1);
        if (!letter || !*letter)
            break;
        name[name_length] = *letter;
    }
    open_window(time);
}

static void start(void) {
    static const struct segment nothing;
    static const struct site nowhere = {.segment = &nothing};
    const struct hal_device_hart *table = model_ram(model, model->layout.hart_table, 0);
    note("clusters", model->layout.clusters);
    for (unsigned i = 0; i < model->layout.harts; i++) {
        watches[i] = (struct watch){.hart = model->harts[i],
                                    .entry = &table[i],
                                    .site = &nowhere,
                                    .context = calls_context(table[i].tls)};
        note("hart", i, table[i].cluster);
    }
    if (request.whole_run)
        open_window(0);
}

static void hear_doorbell(struct watch *watch, uint32_t command) {
    if (command == HAL_DEVICE_DMA_START)
        timeline_dma(watch);
    else if (command == HAL_DEVICE_BEGIN_SPAN)
        begin_span(watch->began, watch->hart->registers->argument[1]);
    else if (command == HAL_DEVICE_COUNTERS && open_spans && !--open_spans)
        close_window(watch->began);
}

void watch_segment(const struct hart *hart, const struct site *site) {
    struct watch *watch = &watches[hart->index];
    const struct segment *segment = site->segment;
    if (!watch->hart)
        start();
    if (watch->instructions == hart->instructions) /* a replay: see plugin.c */
        return;
    uint64_t away = cycles_away(hart) - watch->away;
    watch->instructions = hart->instructions;
    watch->away = cycles_away(hart);
    watch->began = hart->clock - hart->segment->cycles; /* as priced for this vtype */
    watch->atomic_seen = false;

    advance(watch, EXECUTING, watch->began - away); /* the branch that led here */
    calls_step(watch, site);
    watch->site = site;
    if (request.profile)
        profile_locks(watch);
    advance(watch, waits(segment) ? WAITING : STALLED, watch->began);
    if (segment->command)
        hear_doorbell(watch, segment->command);
    advance(watch, EXECUTING, hart->clock);
    if (window_is_open && request.characterize)
        character_segment(site);
}

void watch_access(const struct hart *hart, struct access *access, bool loads_tp) {
    struct watch *watch = &watches[hart->index];
    access->place = network_place_of(model, access->address);
    access->stall = hart->clock - min_u64(watch->now, hart->clock);
    access->coherence_miss = watch->coherence_misses != hart->coherence_misses;
    watch->coherence_misses = hart->coherence_misses;
    watch->away = cycles_away(hart);
    advance(watch, STALLED, hart->clock);

    if (access->sort == SORT_ATOMIC) {
        if (watch->atomic_seen) /* QEMU may report one twice */
            return;
        watch->atomic_seen = true;
        watch->atomic = access->address;
        if (!watch->context->lock.address)
            watch->context->lock.address = access->address;
    }
    if (loads_tp)
        calls_switch(watch, guest_word(access->address));
    if (!window_is_open || access->place == PLACE_DEVICE)
        return;
    if (request.trace)
        timeline_access(watch, access);
    if (request.profile)
        contention_access(watch, access);
    if (request.characterize)
        character_access(watch, access);
    if (request.isolate && open_spans)
        isolate_access(watch, access);
}

void analyses_finish(const struct hart *hart) {
    if (window_is_open)
        close_window(max_u64(hart->clock, opened));
    note("finished", hart->clock);
    request_flush();
}
