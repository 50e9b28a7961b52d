/* TRACE: writes each entry to the file "timeline" as it ends, and keeps none. */
#include "analysis/analysis.h"

enum entry_kind { ENTRY_TASK, ENTRY_WAIT, ENTRY_DMA, ENTRY_MESSAGE };

/* qemu/antler/analysis/trace.py reads this. */
struct entry {
    uint16_t kind, hart;
    uint16_t from, to; /* a transfer's places; a message's harts */
    uint64_t start, end;
    uint64_t what; /* a task's function; a wait's callee; a transfer's bytes */
    uint64_t line; /* that called for a wait */
};

struct message {
    struct key slot;
    uint64_t time;
    unsigned sender;
    bool pending;
};

static struct table messages = TABLE_OF(struct message);

static void emit(const struct observer *observer, struct entry entry) {
    if (!window_is_open || !request.trace)
        return;
    entry.hart = (uint16_t)observer->hart->index;
    if (fwrite(&entry, sizeof entry, 1, request.timeline) != 1)
        request_flush();
}

/* A task's slice breaks off while another thread runs. */
static void end_slice(const struct observer *observer, const struct frame *frame) {
    uint64_t start = max_u64(frame->since, max_u64(observer->thread->resumed, observer->opened));
    if (frame->task && start < observer->now)
        emit(observer,
             (struct entry){ENTRY_TASK, .start = start, .end = observer->now, .what = frame->task});
}

void timeline_open_tasks(const struct observer *observer) {
    for (size_t i = observer->thread->depth + 1; request.trace && i--;)
        end_slice(observer, &observer->thread->frames[i]);
}

void timeline_wait(const struct observer *observer, uint64_t until) {
    const struct frame *waiter = threads_waiter(observer);
    emit(observer, (struct entry){ENTRY_WAIT, .start = observer->now, .end = until,
                                  .what = waiter->callee, .line = waiter->line});
}

void timeline_dma(const struct observer *observer) {
    const struct hal_device_registers *registers = observer->hart->registers;
    const struct hal_device_transfer *transfer = model_ram(registers->argument[0], 0);
    if (registers->result) /* it was refused */
        return;
    emit(observer, (struct entry){
                       .kind = ENTRY_DMA,
                       .from = (uint16_t)recorded_place(network_place_of(transfer->from)),
                       .to = (uint16_t)recorded_place(network_place_of(transfer->to)),
                       .start = observer->began,
                       .end = transfer->done_at,
                       .what = transfer->rows * transfer->row_bytes,
                   });
}

static void receive(const struct observer *observer, struct message *message) {
    if (!message || !message->pending)
        return;
    message->pending = false;
    emit(observer, (struct entry){ENTRY_MESSAGE, .from = (uint16_t)message->sender,
                                  .to = (uint16_t)observer->hart->index, .start = message->time,
                                  .end = observer->began});
}

void timeline_event(const struct observer *observer, const struct event *event) {
    if (event->kind == HAL_EVENT_TASK_END) {
        end_slice(observer, innermost(observer->thread));
    } else if (event->kind == HAL_EVENT_SWITCH) {
        timeline_open_tasks(observer);
    } else if (event->kind == HAL_EVENT_SEND && window_is_open) {
        struct message *message = table_get(&messages, event->object, 0);
        *message = (struct message){message->slot, observer->began, observer->hart->index, true};
    } else if (event->kind == HAL_EVENT_RECEIVE) {
        receive(observer, table_find(&messages, event->object, 0));
    }
}

void timeline_reset(void) {
    table_clear(&messages);
}
