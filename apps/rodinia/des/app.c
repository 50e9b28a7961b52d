#include "apps/helpers/scratch.h"
#include "apps/helpers/share.h"
#include "apps/rodinia/des/des.h"

static int64_t bytes, sboxes, seed;
static struct des job;

static const ant_parameter_t parameters[] = {
    {"bytes", "of the text", "1024 1048576 4194304 16777216 67108864 268435456", .integer = &bytes,
     .max = 1 << 30, .from_input = true},
    {"key", "16 hexadecimal digits", "0123456789abcdef", .hex = &job.key},
    {"direction", "of the cipher", "encrypt", .choice = &job.direction,
     .choices = "encrypt decrypt"},
    {"padding", "of the plaintext to whole blocks", "pkcs7", .choice = &job.padding,
     .choices = "pkcs7 none"},
    {"sboxes", "that one look-up covers", "1 2", .integer = &sboxes, .min = 1, .max = 2},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static void read(void) {
    const ant_array_t *given = ant_app_input(0, ANT_U8);
    bytes = (int64_t)(given->rows * given->columns);
}

static uint64_t plan(void) {
    bool given = ant_app_input(0, ANT_U8), decrypts = job.direction == DES_DECRYPT;
    if (decrypts && !given && !ant_app_given("padding"))
        job.padding = DES_NO_PADDING; /* random bytes do not decrypt to any */
    if (bytes % DES_BLOCK && (decrypts || job.padding == DES_NO_PADDING))
        ant_app_refuse("%s needs whole blocks of %d bytes, and the input has %lld bytes",
                       decrypts ? "direction=decrypt" : "padding=none", DES_BLOCK,
                       (long long)bytes);
    if (!bytes && decrypts && job.padding == DES_PKCS7)
        ant_app_refuse("the input is empty, and a padded ciphertext has at least one block");
    return (given ? 1 : 2) * ((uint64_t)bytes + DES_BLOCK);
}

static void generate(void *text) {
    struct range mine = share_of(divide_up(job.in_size, DES_BLOCK), ant_hart(), 1, ant_harts());
    for (size_t i = mine.first; i < mine.end; i++)
        ((uint64_t *)text)[i] = ant_random((uint64_t)seed, i);
}

static void choose_tables(void) {
    if (sboxes == 2 && min_free_scratch() < des_tables_size(true)) {
        if (ant_app_given("sboxes"))
            ant_app_refuse("sboxes=2 needs %zu bytes of free scratch; raise SCRATCH",
                           des_tables_size(true));
        sboxes = 1;
    }
    job.paired = sboxes == 2;
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_U8);
    job.in_size = (size_t)bytes;
    uint8_t *text = given ? given->data : ant_app_alloc(job.in_size + DES_BLOCK, 1);
    if (!given)
        ant_on_all(generate, text);
    job.in = text;
    job.out = ant_app_alloc(job.in_size + DES_BLOCK, 1);
    choose_tables();
}

static void run(void) {
    des_run(&job);
    ant_app_output((ant_array_t){ANT_U8, job.out_size, 1, job.out});
}

static bool check(void) {
    return des_check(&job);
}

ANT_APP(des, .summary = "the DES cipher, block by block",
        .check_summary = "a plain version turns every block back", .parameters = parameters,
        .input = "binary", .output = "binary", .read = read, .plan = plan, .setup = setup,
        .run = run, .check = check);
