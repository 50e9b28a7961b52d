/* OpenCL's kernels. Each work-item is an agent of its own from one barrier to the next, though its
 * hart runs the whole group. runtime/opencl/opencl.h declares the calls that say so. */
#include "check/check.h"

#include <stdlib.h>

struct work_group {
    struct agent *outer;        /* the hart's own, while an item has displaced it */
    struct clock *start, *next; /* of its items, before and after the coming barrier */
    uint64_t private_start, private_size;
};

static struct clock *launched, *ended; /* all that earlier launches have done; and this one too */

static void begin_launch(struct checked *self, struct call *call) {
    (void)self, (void)call;
    launched = launched ?: clock_new();
    ended = ended ?: clock_new();
    clock_join(launched, ended);
}

static void declare_buffer(struct checked *self, struct call *call) {
    heap_add_guarded(self, call->argument[0], call->argument[1], call->argument[2]);
}

static void begin_group(struct checked *self, struct call *call) {
    const uint64_t *given = call->argument;
    struct work_group *group = self->work_group = xrealloc(NULL, sizeof *group);
    *group = (struct work_group){NULL, clock_new(), clock_new(), given[2], given[3]};
    clock_join(group->start, launched);
    shadow_forget(given[0], given[0] + given[1]);
}

static void end_item(struct checked *self) {
    struct work_group *group = self->work_group;
    if (!group->outer)
        return;
    clock_join(group->next, self->agent->clock);
    agent_free(self->agent, hart_of(self));
    self->agent = group->outer;
    group->outer = NULL;
}

static void begin_item(struct checked *self, struct call *call) {
    (void)call;
    end_item(self);
    self->work_group->outer = agent_of(self);
    self->agent = agent_new(self->work_group->start, hart_of(self));
}

static void pass_barrier(struct checked *self, struct call *call) {
    (void)call;
    end_item(self);
    clock_join(self->work_group->start, self->work_group->next);
}

static void end_group(struct checked *self, struct call *call) {
    (void)call;
    clock_join(ended, self->work_group->next);
    clock_drop(self->work_group->start);
    clock_drop(self->work_group->next);
    free(self->work_group);
    self->work_group = NULL;
}

bool is_work_items_own(const struct checked *self, uint64_t address) {
    const struct hal_device_hart *hart = self->observer->entry;
    return address - self->work_group->private_start < self->work_group->private_size ||
           (address >= hart->stack_bottom && address < hart->stack_top);
}

enum { OF_KERNELS = ANY_CALLER | ALSO_NESTED };

const struct hook opencl_hooks[] = {
    {"ant__cl_on_launch", begin_launch, .flags = OF_KERNELS},
    {"ant__cl_on_buffer", declare_buffer, .flags = OF_KERNELS},
    {"ant__cl_on_group", begin_group, .flags = OF_KERNELS},
    {"ant__cl_on_item", begin_item, .flags = OF_KERNELS},
    {"ant__cl_on_barrier", pass_barrier, .flags = OF_KERNELS},
    {"ant__cl_on_group_end", end_group, .flags = OF_KERNELS},
    {0},
};
