/* Sections of a program's own. With the argument `reset`, it resets QEMU's virt and boots again. */
#include <antler.h>
#include <stdio.h>

enum { MAGIC = 0x5eed, RESET = 0x7777 };
#define FINISHER ((volatile uint32_t *)0x100000)

static volatile __attribute__((section(".noinit"))) unsigned magic, boots;
static volatile __attribute__((section(".settings"))) int setting = 3;
static const __attribute__((section("table"), used)) int first = 10, second = 20;
extern const int __start_table[], __stop_table[];
static volatile int in_data = 4, in_bss;
static _Thread_local volatile int in_tls = 5;

static __attribute__((section(".fast"), noinline)) void change_all(void *unused) {
    (void)unused;
    setting = in_data = in_bss = in_tls = -1;
}

int main(int argc, char **argv) {
    (void)argv;
    boots = magic == MAGIC ? boots + 1 : 1;
    magic = MAGIC;
    int sum = 0;
    for (const int *entry = __start_table; entry < __stop_table; entry++)
        sum += *entry;
    printf("boot %u: %d %d %d %d %d\n", boots, setting, in_data, in_bss, in_tls, sum);
    fflush(stdout);
    ant_on_all(change_all, NULL);
    if (argc > 1 && boots == 1)
        for (*FINISHER = RESET;;)
            continue;
}
