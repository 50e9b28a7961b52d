/* Divides a run into serial and parallel phases. It needs only doorbells and a few markers, so it
 * follows every program's run.
 *
 * A parallel phase begins when a team does, or when any hart or thread but main's gets work. A hart
 * has work from its wake-up until it sleeps for anything but a lock. The phase ends when `main`
 * runs alone again. Harts report in the order of execution, so a phase is never taken to begin
 * before the last one has ended. */
#include "analysis/analysis.h"

static struct {
    uint64_t thread;    /* the running one's pointer */
    uint64_t contended; /* the last lock that it found taken */
    bool waits_for_lock, has_work, was_used;
    bool is_pooled; /* awake or not, it has work only during teams */
} harts[MODEL_MAX_HARTS];

bool phase_is_parallel;

static uint64_t main_thread;
static unsigned teams, harts_with_work;
static unsigned ready_threads; /* on main's hart, the running one included */
static bool main_waits;
static uint64_t since, serial_before; /* of this phase */
static uint64_t latest_end;           /* of any work */

void phases_start(void) {
    const struct hal_device_hart *table = model_ram(model.layout.hart_table, 0);
    for (unsigned i = 0; i < model.layout.harts; i++)
        harts[i].thread = table[i].tls;
    main_thread = table[model.layout.main_hart].tls;
    ready_threads = 1;
    phases_forget_work();
}

void phases_forget_work(void) {
    for (unsigned i = 0; i < model.layout.harts; i++) {
        harts[i].has_work = false;
        harts[i].was_used = i == model.layout.main_hart;
    }
    harts_with_work = 0;
}

uint64_t phases_thread_on(const struct hart *hart) {
    return harts[hart->index].thread;
}

uint64_t phases_serial_cycles(uint64_t time) {
    return serial_before + (phase_is_parallel ? 0 : time - min_u64(since, time));
}

unsigned phases_harts_used(void) {
    unsigned count = 0;
    for (unsigned i = 0; i < model.layout.harts; i++)
        count += harts[i].was_used;
    return count;
}

void phases_update(uint64_t time) {
    bool has_work =
        teams || harts_with_work || (ready_threads > 1 && !harts[model.layout.main_hart].is_pooled);
    bool main_runs = !main_waits && harts[model.layout.main_hart].thread == main_thread;
    if (has_work == phase_is_parallel || (!has_work && !main_runs))
        return;
    time = max_u64(time, has_work ? since : max_u64(since, latest_end));
    serial_before = phases_serial_cycles(time);
    since = time;
    phase_is_parallel = has_work;
    region_on_phase(time);
}

static void set_work(unsigned index, bool has_work) {
    if (index == model.layout.main_hart)
        return;
    harts[index].was_used |= has_work;
    has_work &= !harts[index].is_pooled;
    harts_with_work += (unsigned)(has_work - harts[index].has_work);
    harts[index].has_work = has_work;
}

void phases_sleep(const struct hart *hart, uint32_t command) {
    if (hart->wake_at != NEVER || harts[hart->index].waits_for_lock)
        return;
    if (harts[hart->index].has_work)
        latest_end = max_u64(latest_end, hart->clock);
    set_work(hart->index, false);
    if (hart->index == model.layout.main_hart)
        main_waits = command != HAL_DEVICE_SLEEP_UNTIL;
    phases_update(hart->clock);
}

void phases_resume(const struct hart *hart, uint32_t command) {
    harts[hart->index].waits_for_lock = false;
    if (command == HAL_DEVICE_SLEEP_UNTIL)
        set_work(hart->index, true);
    if (hart->index == model.layout.main_hart)
        main_waits = false;
    phases_update(hart->clock);
}

void phases_wake(const struct hart *waker, uint64_t first, uint64_t count) {
    for (uint64_t i = first; i < first + count; i++)
        if (i != waker->index)
            set_work((unsigned)i, true);
    phases_update(waker->clock);
}

void phases_event(const struct hart *hart, const struct event *event) {
    __auto_type own = &harts[hart->index];
    unsigned on_main_hart = hart->index == model.layout.main_hart;
    switch ((int)event->kind) {
    case HAL_EVENT_CONTEND:
        own->contended = event->object;
        return;
    case HAL_EVENT_WAIT:
        own->waits_for_lock = event->value && event->value == own->contended;
        return;
    case HAL_EVENT_SWITCH:
        own->thread = event->value;
        break;
    case HAL_EVENT_READY:
        ready_threads += on_main_hart;
        break;
    case HAL_EVENT_BLOCK:
    case HAL_EVENT_EXIT:
        ready_threads -= on_main_hart;
        own->is_pooled &= event->kind != HAL_EVENT_EXIT;
        break;
    case HAL_EVENT_POOL:
        own->is_pooled = true;
        set_work(hart->index, true);
        break;
    case HAL_EVENT_TEAM_BEGIN:
        teams++;
        break;
    case HAL_EVENT_TEAM_END:
        teams--;
        latest_end = max_u64(latest_end, hart->clock);
        break;
    default:
        return;
    }
    phases_update(hart->clock);
}

bool phases_need(enum hal_event kind) {
    return kind == HAL_EVENT_CONTEND || kind == HAL_EVENT_WAIT || kind == HAL_EVENT_SWITCH ||
           kind == HAL_EVENT_EXIT || kind > HAL_EVENT_NONE;
}
