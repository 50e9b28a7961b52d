/* TRACE: writes each event to the file "events" as it ends, and keeps none. */
#include "analyses.h"

enum event_kind { EVENT_TASK, EVENT_WAIT, EVENT_DMA, EVENT_MESSAGE };

/* qemu/antler/analyses/trace.py reads this. */
struct event {
    uint16_t kind, hart;
    uint16_t from, to; /* a transfer's places; a message's harts */
    uint64_t start, end;
    uint64_t what; /* a task's or a service's function; a transfer's bytes */
};

/* A sender's last atomic marks the slot full, and the receiver's store there marks it empty. */
struct posting {
    struct key word;
    uint64_t time;
    unsigned sender;
    bool pending;
};

static struct table postings = TABLE_OF(struct posting);

static void emit(const struct watch *watch, struct event event) {
    if (!window_is_open || !request.trace)
        return;
    event.hart = (uint16_t)watch->hart->index;
    if (fwrite(&event, sizeof event, 1, request.events) != 1)
        request_flush();
}

void timeline_task(const struct watch *watch, const struct frame *frame) {
    uint64_t start = max_u64(frame->since, watch->opened);
    if (frame->task && start < watch->now)
        emit(watch,
             (struct event){EVENT_TASK, .start = start, .end = watch->now, .what = frame->task});
}

void timeline_open_tasks(const struct watch *watch) {
    for (size_t i = watch->context->depth + 1; request.trace && i--;)
        timeline_task(watch, &watch->context->frames[i]);
}

void timeline_wait(const struct watch *watch, uint64_t until) {
    emit(watch, (struct event){EVENT_WAIT, .start = watch->now, .end = until,
                               .what = innermost(watch)->service});
}

void timeline_dma(const struct watch *watch) {
    const struct model *model = &machine.model;
    const struct hal_device_registers *registers = watch->hart->registers;
    const struct hal_device_transfer *transfer = model_ram(model, registers->argument[0], 0);
    if (registers->result) /* it was refused */
        return;
    emit(watch, (struct event){
                    .kind = EVENT_DMA,
                    .from = (uint16_t)noted_place(network_place_of(model, transfer->from)),
                    .to = (uint16_t)noted_place(network_place_of(model, transfer->to)),
                    .start = watch->began,
                    .end = transfer->done_at,
                    .what = transfer->rows * transfer->row_bytes,
                });
}

void timeline_access(const struct watch *watch, const struct access *access) {
    enum role role = innermost(watch)->role;
    if (role == ROLE_SEND && access->sort == SORT_ATOMIC) {
        struct posting *posting = table_get(&postings, access->address, 0);
        *posting = (struct posting){posting->word, watch->began, watch->hart->index, true};
    } else if (role == ROLE_RECEIVE && access->sort == SORT_STORE) {
        struct posting *posting = table_find(&postings, access->address, 0);
        if (!posting || !posting->pending)
            return;
        posting->pending = false;
        emit(watch, (struct event){
                        .kind = EVENT_MESSAGE,
                        .from = (uint16_t)posting->sender,
                        .to = (uint16_t)watch->hart->index,
                        .start = posting->time,
                        .end = watch->began,
                    });
    }
}

void timeline_forget(void) {
    table_clear(&postings);
}
