/* Describes a kernel for qemu/opencl/icd/kernel_table.c: as fields that each end in a zero byte. */
#include "compiler/compiler.h"

static void put_number(FILE *file, uint64_t number) {
    fprintf(file, "%llu%c", (unsigned long long)number, 0);
}

static void put_text(FILE *file, value_t function, const char *kind, unsigned index) {
    struct list texts = metadata_of(function, kind);
    unsigned length = 0;
    const char *text = index < texts.count ? LLVMGetMDString(texts.at[index], &length) : "";
    fprintf(file, "%.*s%c", (int)length, text, 0);
}

static void put_attributes(FILE *file, value_t function) {
    static const char *const kinds[] = {"reqd_work_group_size", "work_group_size_hint"};
    const char *separator = "";
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        struct list sizes = metadata_of(function, kinds[i]);
        if (!sizes.count)
            continue;
        fprintf(file, "%s%s(%llu,%llu,%llu)", separator, kinds[i],
                LLVMConstIntGetZExtValue(sizes.at[0]), LLVMConstIntGetZExtValue(sizes.at[1]),
                LLVMConstIntGetZExtValue(sizes.at[2]));
        separator = " ";
    }
    fputc(0, file);
}

void describe(const struct kernel *kernel, FILE *file) {
    value_t function = kernel->function;
    fprintf(file, "%s%c", source_name_of(function), 0);
    put_attributes(file, function);
    for (unsigned i = 0; i < 3; i++)
        put_number(file, kernel->required_size[i]);
    put_number(file, kernel->local_size);
    put_number(file, kernel->frame_size);
    put_number(file, kernel->regions > 1);
    put_number(file, kernel->argument_count);
    struct list spaces = metadata_of(function, "kernel_arg_addr_space");
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        put_number(file, LLVMConstIntGetZExtValue(spaces.at[i]));
        put_number(file, kernel->arguments[i].offset);
        put_number(file, kernel->arguments[i].size);
        put_number(file, attribute_of(function, (int)i + 1, "readonly") ||
                             attribute_of(function, (int)i + 1, "readnone"));
        put_text(file, function, "kernel_arg_name", i);
        put_text(file, function, "kernel_arg_type", i);
        put_text(file, function, "kernel_arg_type_qual", i);
    }
}
