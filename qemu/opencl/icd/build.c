/* Compiling and linking, by the process that qemu/antler/opencl/compiler.py describes. */
#include "icd/icd.h"

#include <string.h>

typedef void CL_CALLBACK notify_fn(cl_program, void *);

enum { LOG, NEW_BINARY, CODE, KERNEL_TABLE, PRODUCTS };

struct job {
    enum message_kind action;
    cl_int failure, bad_options; /* the call's own errors */
    struct bytes messages;
};

static void add(struct job *job, enum message_kind kind, const char *bytes, size_t size) {
    bytes_append(&job->messages, &(struct message){kind, .size = size}, sizeof(struct message));
    bytes_append(&job->messages, bytes, size);
}

/* Gives up the lock meanwhile. */
static enum message_kind ask_compiler(struct job *job, struct bytes *products) {
    static const char gone[] = "error: Antler's compiler has ended without an answer\n";
    struct connection compiler;
    struct message message = {job->action, .size = job->messages.size};
    unlock();
    bool has_answered = connection_open(&compiler, "opencl_compiler", NULL) &&
                        send_message(&compiler, message, job->messages.at);
    for (size_t i = 0; i < PRODUCTS; i++)
        has_answered = has_answered && receive_message(&compiler, &message, &products[i]);
    connection_close(&compiler);
    lock();
    bytes_clear(&job->messages);
    if (!has_answered)
        bytes_append(&products[LOG], gone, strlen(gone));
    return has_answered ? message.kind : FAILED;
}

static cl_int run(struct job *job, cl_program program, const char *options, notify_fn *notify,
                  void *user_data) {
    struct bytes products[PRODUCTS] = {0};
    bytes_clear(&program->options);
    bytes_append(&program->options, options, options ? strlen(options) : 0);
    add(job, OPTIONS, program->options.at, program->options.size);
    drop(program->executable);
    drop(program->wide);
    program->executable = program->wide = NULL;
    program->status = CL_BUILD_IN_PROGRESS;
    hold(program);
    enum message_kind outcome = ask_compiler(job, products);

    bytes_clear(&program->log);
    program->log = products[LOG];
    program->status = outcome == DONE ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    if (outcome == DONE || program->source.at) {
        bytes_clear(&program->binary);
        bytes_append(&program->binary, products[NEW_BINARY].at, products[NEW_BINARY].size);
    }
    if (outcome == DONE && products[CODE].size)
        program->executable = executable_new(products[CODE], products[KERNEL_TABLE]);
    for (size_t i = NEW_BINARY; i < PRODUCTS; i++)
        bytes_clear(&products[i]);
    if (notify) {
        unlock();
        notify(program, user_data);
        lock();
    }
    drop(program);
    return outcome == DONE ? CL_SUCCESS : outcome == BAD_OPTIONS ? job->bad_options : job->failure;
}

struct executable *wide_executable(cl_program program) {
    struct job job = {.action = BUILD_WIDE};
    struct bytes products[PRODUCTS] = {0};
    if (program->wide)
        return program->wide;
    add(&job, BINARY, program->binary.at, program->binary.size);
    add(&job, OPTIONS, NULL, 0);
    if (ask_compiler(&job, products) == DONE && !program->wide)
        program->wide = executable_new(products[CODE], products[KERNEL_TABLE]);
    for (size_t i = 0; i < PRODUCTS; i++)
        bytes_clear(&products[i]);
    return program->wide;
}

static cl_int check(cl_program program, cl_uint count, const cl_device_id *devices,
                    notify_fn *notify, const void *user_data) {
    if (!is_a(PROGRAM, program))
        return CL_INVALID_PROGRAM;
    if (user_data && !notify)
        return CL_INVALID_VALUE;
    if (program->kernels || program->status == CL_BUILD_IN_PROGRESS)
        return CL_INVALID_OPERATION;
    return check_devices(&program->devices, count, devices);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, notify_fn *notify, void *user_data) {
    struct job job = {BUILD, CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS, {0}};
    LOCKED;
    cl_int status = check(program, count, devices, notify, user_data);
    if (status)
        return status;
    if (program->source.at)
        add(&job, SOURCE, program->source.at, program->source.size);
    else if (program->binary.size)
        add(&job, BINARY, program->binary.at, program->binary.size);
    else
        return CL_INVALID_OPERATION;
    return run(&job, program, options, notify, user_data);
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                        const char *options, cl_uint header_count, const cl_program *headers,
                        const char **names, notify_fn *notify, void *user_data) {
    struct job job = {COMPILE, CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS, {0}};
    LOCKED;
    cl_int status = check(program, count, devices, notify, user_data);
    if (status)
        return status;
    if (!header_count != !headers || !header_count != !names)
        return CL_INVALID_VALUE;
    if (!program->source.at)
        return CL_INVALID_OPERATION;
    for (cl_uint i = 0; i < header_count; i++)
        if (!is_a(PROGRAM, headers[i]) || !names[i])
            return names[i] ? CL_INVALID_PROGRAM : CL_INVALID_VALUE;
    for (cl_uint i = 0; i < header_count; i++) {
        add(&job, HEADER_NAME, names[i], strlen(names[i]));
        add(&job, HEADER, headers[i]->source.at, headers[i]->source.size);
    }
    add(&job, SOURCE, program->source.at, program->source.size);
    return run(&job, program, options, notify, user_data);
}

static cl_int check_inputs(cl_uint count, const cl_program *inputs) {
    for (cl_uint i = 0; i < count; i++) {
        if (!is_a(PROGRAM, inputs[i]))
            return CL_INVALID_PROGRAM;
        if (!(binary_type(inputs[i]->binary) &
              (CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT | CL_PROGRAM_BINARY_TYPE_LIBRARY)))
            return CL_INVALID_OPERATION;
    }
    return CL_SUCCESS;
}

/* A program that has failed to link is returned too, for its log. */
cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
                         const char *options, cl_uint input_count, const cl_program *inputs,
                         notify_fn *notify, void *user_data, cl_int *error) {
    struct job job = {LINK, CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS, {0}};
    LOCKED;
    if (!is_a(CONTEXT, context))
        return refuse(CL_INVALID_CONTEXT, error);
    if (!input_count || !inputs || (user_data && !notify))
        return refuse(CL_INVALID_VALUE, error);
    cl_int status =
        check_devices(&context->devices, count, devices) ?: check_inputs(input_count, inputs);
    if (status)
        return refuse(status, error);
    for (cl_uint i = 0; i < input_count; i++)
        add(&job, BINARY, inputs[i]->binary.at, inputs[i]->binary.size);
    cl_program program = program_new(context, count, devices);
    refuse(status = run(&job, program, options, notify, user_data), error);
    if (status != CL_INVALID_LINKER_OPTIONS)
        return program;
    release(PROGRAM, program, 0);
    return NULL;
}
