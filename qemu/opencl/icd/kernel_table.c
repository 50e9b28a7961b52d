/* Reads what qemu/opencl/compiler/describe.c says of an executable's kernels. */
#include "icd/icd.h"

#include <stdlib.h>
#include <string.h>

static const char *take_text(const char **at) {
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

static uint64_t take_number(const char **at) {
    return strtoull(take_text(at), NULL, 10);
}

static struct signature *take_signature(const char **at) {
    struct signature *signature = zeroed(1, sizeof *signature);
    signature->name = take_text(at);
    signature->attributes = take_text(at);
    for (size_t i = 0; i < 3; i++)
        signature->required_size[i] = take_number(at);
    signature->local_size = take_number(at);
    signature->private_size = take_number(at);
    signature->has_barriers = take_number(at);
    signature->parameter_count = (cl_uint)take_number(at);
    signature->parameters = zeroed(signature->parameter_count, sizeof *signature->parameters);
    for (cl_uint i = 0; i < signature->parameter_count; i++) {
        struct parameter *parameter = &signature->parameters[i];
        parameter->space = take_number(at);
        parameter->offset = take_number(at);
        parameter->size = take_number(at);
        parameter->is_only_read = take_number(at);
        parameter->name = take_text(at);
        parameter->type = take_text(at);
        parameter->qualifiers = take_text(at);
    }
    return signature;
}

static void destroy(void *object) {
    struct executable *executable = object;
    for (size_t i = 0; i < executable->kernels.count; i++) {
        free(((struct signature *)executable->kernels.at[i])->parameters);
        free(executable->kernels.at[i]);
    }
    list_clear(&executable->kernels);
    bytes_clear(&executable->code);
    bytes_clear(&executable->table);
}

struct executable *executable_new(struct bytes code, struct bytes table) {
    struct executable *executable =
        keep_private(object_new(EXECUTABLE, sizeof *executable, destroy));
    bytes_append(&executable->code, code.at, code.size);
    bytes_append(&executable->table, table.at, table.size);
    for (const char *at = executable->table.at; at < executable->table.at + table.size;) {
        struct signature *signature = take_signature(&at);
        signature->index = executable->kernels.count;
        list_add(&executable->kernels, signature);
    }
    return executable;
}
