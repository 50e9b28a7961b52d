/* Each hart loads a word from every line of its own argv[1] bytes of DRAM. That fills the ports for
 * a short phase, which is the quantum's hardest case. */
#include <antler.h>
#include <stdlib.h>

enum { LINE = 64 };

static size_t share;

static void load_lines(void *memory) {
    const volatile char *mine = (char *)memory + ant_hart() * share;
    for (size_t at = 0; at < share; at += LINE)
        (void)mine[at];
}

int main(int argc, char **argv) {
    share = strtoul(argv[argc - 1], NULL, 0);
    void *memory = aligned_alloc(LINE, share * ant_harts());
    ant_region_begin("stream");
    ant_on_all(load_lines, memory);
    ant_region_end();
    free(memory);
}
