/* The chip as LLVM's target, and the passes that optimise for it.
 *
 * libclc has no build for RISC-V. Its plain one for nvptx64 holds no instruction of that target,
 * and lays out types as rv64 does. So Clang compiles programs for nvptx64 too, and all that code
 * is then declared to be RISC-V's. */
#include "compiler/compiler.h"

#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

#define TRIPLE "riscv64-unknown-elf"

static LLVMTargetMachineRef plain, unrolling;
static bool has_vectors;

static LLVMTargetMachineRef make_machine(unsigned vector_bits, const char *tuning) {
    char features[128];
    int length = snprintf(features, sizeof features, "+m,+a,+f,+d,+c%s", tuning);
    if (vector_bits)
        snprintf(features + length, sizeof features - length, ",+v,+zvl%ub", vector_bits);
    LLVMTargetMachineOptionsRef options = LLVMCreateTargetMachineOptions();
    LLVMTargetMachineOptionsSetCPU(options, "generic-rv64");
    LLVMTargetMachineOptionsSetFeatures(options, features);
    LLVMTargetMachineOptionsSetABI(options, "lp64d");
    LLVMTargetMachineOptionsSetRelocMode(options, LLVMRelocStatic);
    LLVMTargetMachineOptionsSetCodeModel(options, LLVMCodeModelMedium);
    return LLVMCreateTargetMachineWithOptions(LLVMGetTargetFromName("riscv64"), TRIPLE, options);
}

/* The optimiser's warnings are about code that the program's author has not written. */
static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused) {
    (void)unused;
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        fail("%s", LLVMGetDiagInfoDescription(diagnostic));
}

void target_choose(unsigned vector_bits) {
    static const char *const options[] = {"compiler",
                                          "-generate-arange-section",
                                          "-trap-unreachable",
                                          "-capture-tracking-max-uses-to-explore=4096",
                                          "-unroll-max-count=4",
                                          "-unroll-remainder=0",
                                          "-scalarize-load-store"};
    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTarget();
    LLVMInitializeRISCVTargetMC();
    LLVMInitializeRISCVAsmPrinter();
    LLVMParseCommandLineOptions(sizeof options / sizeof *options, options, "");
    LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), on_diagnostic, NULL);
    has_vectors = vector_bits;
    plain = make_machine(vector_bits, "");
    unrolling = make_machine(vector_bits, ",+no-default-unroll");
    layout = LLVMCreateTargetDataLayout(plain);
}

void target_adopt(LLVMModuleRef other) {
    LLVMSetTarget(other, TRIPLE);
    LLVMSetModuleDataLayout(other, layout);
}

static void run(const char *passes, LLVMTargetMachineRef machine, bool vectorises) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, vectorises);
    LLVMPassBuilderOptionsSetSLPVectorization(options, vectorises);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    LLVMErrorRef error = LLVMRunPasses(module, passes, machine, options);
    if (error)
        fail("%s", LLVMGetErrorMessage(error));
}

void run_passes(const char *passes) {
    run(passes, plain, false);
}

void optimise_work_items(void) {
    /* Without RVV, LLVM has no cost for some vector operations, and unrolls no loop that has one.
     */
    run_passes(has_vectors ? "default<O2>"
                           : "function(sroa),cgscc(inline),function(scalarizer),default<O2>,"
                             "function(scalarizer,instcombine<no-verify-fixpoint>,adce)");
}

void optimise_groups(void) {
    run("function(mem2reg),always-inline,default<O3>", unrolling, has_vectors);
}

void target_emit(char *file) {
    char *error;
    if (LLVMTargetMachineEmitToFile(unrolling, module, file, LLVMObjectFile, &error))
        fail("%s", error);
}
