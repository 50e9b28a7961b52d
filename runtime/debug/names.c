/* Objects' names, in a list that only grows, so that it can be read without a lock. */
#include "runtime/debug/names.h"

#include "runtime/kernel/options.h"
#include "runtime/kernel/panic.h"
#include "runtime/sync/lock.h"

struct name {
    struct name *next;
    hal_word_t object; /* 0 once unnamed. The entry keeps its cycles, and may be used again */
    const char *text;
    uint64_t cycles_waited;
};

static struct ant__spinlock lock;
static hal_word_t newest;

/* Acquire: an entry is complete before it is listed. */
#define each_name(name)                                                                            \
    for (struct name *name = (void *)hal_load_acquire(&newest); (name); (name) = (name)->next)

static struct name *find(const void *object) {
    each_name (name)
        if (object && hal_load(&name->object) == (hal_word_t)object)
            return name;
    return NULL;
}

static struct name *entry_for(const char *text) {
    each_name (name)
        if (name->text == text && !hal_load(&name->object))
            return name;
    struct name *name = ant_alloc(ANT_DRAM, sizeof *name);
    if (name) {
        *name = (struct name){.next = (struct name *)hal_load(&newest), .text = text};
        hal_store_release(&newest, (hal_word_t)name);
    }
    return name;
}

static const char *name_of(const void *object) {
    const struct name *name = find(object);
    return name ? name->text : NULL;
}

static void count_wait(const void *waited_for, uint64_t cycles) {
    struct name *name = find(waited_for);
    if (!name)
        return;
    ant__spin_lock(&lock);
    name->cycles_waited += cycles;
    ant__spin_unlock(&lock);
}

bool ant_name(const void *object, const char *text) {
    struct name *name = find(object);
    if (name)
        hal_store(&name->object, 0);
    if (!text)
        return true;
    hal_store(&ant__name_hook, (hal_word_t)name_of);
    if (ant__options.lock_waits)
        hal_store(&ant__lock_wait_hook, (hal_word_t)count_wait);
    ant__spin_lock(&lock);
    if ((name = entry_for(text)))
        hal_store(&name->object, (hal_word_t)object);
    ant__spin_unlock(&lock);
    return name;
}

void ant__reset_lock_waits(void) {
    if (!ant__options.lock_waits)
        return;
    ant__spin_lock(&lock);
    each_name (name)
        name->cycles_waited = 0;
    ant__spin_unlock(&lock);
}

struct ant__field ant__lock_waits(void) {
    if (!ant__options.lock_waits)
        return (struct ant__field){0};
    size_t count = 0;
    ant__spin_lock(&lock);
    each_name (name)
        count += name->cycles_waited > 0;
    struct ant__field *fields = ant_alloc(ANT_DRAM, count * sizeof *fields);
    if (!fields)
        ant_panic("DRAM has no room for the report of waits");
    count = 0;
    each_name (name) {
        if (!name->cycles_waited)
            continue;
        size_t at = 0;
        while (at < count && __builtin_strcmp(fields[at].name, name->text) != 0)
            at++;
        if (at == count)
            fields[count++] = (struct ant__field){name->text, ANT__INTEGER, .integer = 0};
        fields[at].integer += (int64_t)name->cycles_waited;
    }
    ant__spin_unlock(&lock);
    return (struct ant__field){.kind = ANT__GROUP, .count = count, .group = fields};
}
