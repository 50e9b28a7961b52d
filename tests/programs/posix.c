/* Files, clocks and the machine, in an empty folder that has a folder `sub` and a sparse file `big`
 * of 5 GiB. All but the last case pass on Linux too. */
#include "../check.h"

#include <dirent.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <time.h>
#include <utime.h>

#define FAILS(call, error) CHECK((errno = 0, (call) == -1) && errno == (error))
#define SAME(text, expected) CHECK(same(text, expected))

static int same(const char *text, const char *expected) {
    return text && strcmp(text, expected) == 0;
}

static void put(const char *name, const char *mode, const char *text) {
    FILE *file = fopen(name, mode);
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static const char *content(const char *name) {
    static char text[100];
    FILE *file = fopen(name, "r");
    CHECK(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    CHECK(feof(file) && !ferror(file) && fclose(file) == 0);
    return text;
}

CASE(modes) {
    put("a file", "w", "long gone");
    put("a file", "w", "one ");
    put("a file", "a", "two");
    put("a file", "r+", "O");
    SAME(content("a file"), "One two");

    FILE *file = fopen("a file", "a+");
    rewind(file);
    CHECK(fgetc(file) == 'O' && fseek(file, 1, SEEK_SET) == 0 && fputs("!", file) >= 0);
    CHECK(fflush(file) == 0 && ftell(file) == 8 && fclose(file) == 0);
    SAME(content("a file"), "One two!");

    int kept = open("a file", O_WRONLY | O_CREAT, 0644);
    CHECK(write(kept, "Six", 3) == 3);
    FAILS(read(kept, &(char){0}, 1), EBADF);
    CHECK(close(kept) == 0);
    FAILS(close(kept), EBADF);
    SAME(content("a file"), "Six two!");
    FAILS(open("a file", O_WRONLY | O_CREAT | O_EXCL, 0644), EEXIST);
    FAILS(open("missing", O_WRONLY | O_TRUNC), ENOENT);
}

CASE(seeking) {
    FILE *file = tmpfile();
    for (int i = 0; i < 5000; i++)
        CHECK(fwrite(&i, sizeof i, 1, file) == 1);
    uint64_t state = 1;
    for (int turn = 0, value; turn < 60; turn++) {
        long place = (long)random_below(&state, 5000) * 4;
        long bases[] = {[SEEK_SET] = 0, [SEEK_CUR] = ftell(file), [SEEK_END] = 20000};
        CHECK(fseek(file, place - bases[turn % 3], turn % 3) == 0);
        CHECK(fread(&value, sizeof value, 1, file) == 1 && value == place / 4);
    }
    FAILS(lseek(fileno(file), -1, SEEK_SET), EINVAL);
    CHECK(fclose(file) == 0);
}

CASE(growing) {
    int file = open("grown", O_RDWR | O_CREAT, 0644);
    CHECK(write(file, "ab", 2) == 2 && ftruncate(file, 2) == 0 && ftruncate(file, 90) == 0);
    CHECK(write(file, "c", 1) == 1 && lseek(file, 0, SEEK_END) == 90);
    FAILS(ftruncate(file, -1), EINVAL);
    CHECK(close(file) == 0);
    SAME(content("grown"), "abc");
}

CASE(names) {
    struct stat status;
    put("old", "w", "12345");
    put("sub/new", "w", "replaced");
    CHECK(rename("old", "sub/new") == 0);
    FAILS(stat("old", &status), ENOENT);
    CHECK(stat("sub/new", &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 5);
    CHECK(stat("sub", &status) == 0 && S_ISDIR(status.st_mode));
    FAILS(mkdir("sub", 0777), EEXIST);
    FAILS(remove("sub"), ENOTEMPTY);
    CHECK(access("sub/new", R_OK | W_OK) == 0 && remove("sub/new") == 0);
    FAILS(access("sub/new", F_OK), ENOENT);
    FAILS(rename("old", "new"), ENOENT);
}

CASE(folders) {
    char start[PATH_MAX];
    char path[PATH_MAX];
    struct stat status;
    CHECK(getcwd(start, sizeof start) && !getcwd(path, 2) && errno == ERANGE);
    CHECK(mkdir("made", 0700) == 0 && stat("made", &status) == 0 && status.st_mode % 01000 == 0700);
    FAILS(unlink("made"), EISDIR);
    CHECK(chdir("made") == 0 && getcwd(path, sizeof path));
    SAME(path + strlen(start), "/made");
    for (int i = 0; i < 200; i++) {
        snprintf(path, sizeof path, "file %03d", i * 7 % 200);
        put(path, "w", "");
    }
    CHECK(symlink("file 000", "link") == 0 && lstat("link", &status) == 0 &&
          S_ISLNK(status.st_mode));
    CHECK(realpath("link", path) && chdir("..") == 0);
    SAME(path + strlen(start), "/made/file 000");

    struct dirent **entries;
    CHECK_EQUAL(scandir("made", &entries, NULL, alphasort), 203);
    CHECK(entries[0]->d_type == DT_DIR && entries[201]->d_type == DT_REG);
    SAME(entries[201]->d_name, "file 199");
    DIR *folder = opendir("made");
    for (const struct dirent *entry; (entry = readdir(folder));) {
        snprintf(path, sizeof path, "made/%s", entry->d_name);
        CHECK(*entry->d_name == '.' || unlink(path) == 0);
    }
    CHECK(closedir(folder) == 0 && remove("made") == 0 && !opendir("made") && errno == ENOENT);
}

CASE(descriptors) {
    struct stat status;
    int file = open("gone", O_RDWR | O_CREAT | O_EXCL, 0400);
    CHECK(utime("gone", &(struct utimbuf){1, 1234567890}) == 0 && unlink("gone") == 0);
    CHECK(fstat(file, &status) == 0 && status.st_mtime == 1234567890 && !status.st_nlink);
    CHECK(status.st_uid == geteuid());
    CHECK(pwrite(file, "mapped and cut", 14, 4096) == 14 && ftruncate(file, 4096 + 6) == 0);
    char *mapped = mmap(NULL, 100, PROT_READ, MAP_SHARED, file, 4096);
    SAME(mapped, "mapped");
    CHECK(munmap(mapped, 100) == 0 && fflush(stdout) == 0);

    int saved = dup(STDOUT_FILENO);
    char text[6] = "";
    CHECK(dup2(file, STDOUT_FILENO) == STDOUT_FILENO && printf("aside") && fflush(stdout) == 0);
    CHECK(dup2(saved, STDOUT_FILENO) == STDOUT_FILENO && close(saved) == 0);
    CHECK(pread(file, text, 5, 0) == 5 && close(file) == 0);
    SAME(text, "aside");
    FAILS(ftruncate(file, 0), EBADF);
}

CASE(failures) {
    FILE *file = fopen("/dev/full", "w");
    CHECK(fputs("lost", file) >= 0);
    FAILS(fclose(file), ENOSPC);
    file = fopen("sub", "r");
    FAILS(fgetc(file), EISDIR);
    CHECK(ferror(file) && fclose(file) == 0);
}

CASE(large_files) {
    enum { SIZE = 3 << 20 };
    char *block = malloc(SIZE);
    int file = open("big", O_RDWR);
    off_t far = sizeof far == 8 ? (off_t)(9LL << 29) : 1 << 30;
    block[SIZE - 1] = 'x';
    CHECK(lseek(file, far, SEEK_SET) == far && write(file, block, SIZE) == SIZE);
    block[SIZE - 1] = 0;
    CHECK(lseek(file, -SIZE, SEEK_CUR) == far && read(file, block, SIZE) == SIZE);
    CHECK(block[SIZE - 1] == 'x');
    if (sizeof far == 8)
        CHECK_EQUAL(lseek(file, 0, SEEK_END), 5LL << 30);
    else
        FAILS(lseek(file, LONG_MAX, SEEK_CUR), EOVERFLOW);
    CHECK(close(file) == 0);
    free(block);
}

CASE(text) {
    static const char *const paths[][3] = {
        {"/usr/lib/", "/usr", "lib"}, {"usr", ".", "usr"}, {"/", "/", "/"}, {"/a", "/", "a"},
        {"a//b", "a", "b"},           {"", ".", "."}};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        char copy[20];
        snprintf(copy, sizeof copy, "%s", paths[i][0]);
        SAME(dirname(copy), paths[i][1]);
        snprintf(copy, sizeof copy, "%s", paths[i][0]);
        SAME(basename(copy), paths[i][2]);
    }
    CHECK(htobe32(0x01020304) == 0x04030201 && le16toh(7) == 7 && __BYTE_ORDER == __LITTLE_ENDIAN);
}

static void *draw(void *number) {
    *(long *)number = lrand48();
    return NULL;
}

CASE(numbers) {
    CHECK_EQUAL(rand(), 1804289383);
    srand(42);
    CHECK_EQUAL(rand(), 71876166);

    pthread_t other;
    long drawn;
    CHECK(drand48() == 11 * 0x1p-48);
    srand48(42);
    CHECK(pthread_create(&other, NULL, draw, &drawn) == 0 && pthread_join(other, NULL) == 0);
    CHECK_EQUAL(drawn, 1598855263);
    CHECK_EQUAL(mrand48(), 1471891643);
    srand48(42);
    CHECK_EQUAL(mrand48(), -1097256770);

    for (volatile int power = -1074; power < 1024; power += 7)
        CHECK(log2(ldexp(1.0, power)) == power);
    volatile double ten = 10;
    CHECK(fabs(log2(ten) - 3.321928094887362) < 1e-15 && isnan(log2(-ten)));
    CHECK(log2(ten - 10) == -INFINITY && log2f((float)ten * 0.8F) == 3);
}

static long long nanoseconds(clockid_t clock) {
    struct timespec now;
    CHECK(clock_gettime(clock, &now) == 0);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Under the model, on 3 harts. */
CASE(antler) {
    long long start = nanoseconds(CLOCK_MONOTONIC);
    CHECK(sleep(2) == 0 && usleep(1250000) == 0);
    CHECK(nanosleep(&(struct timespec){0, 500}, NULL) == 0);
    CHECK_BETWEEN(nanoseconds(CLOCK_REALTIME) - start, 3250000500, 3250100000);
    FAILS(nanosleep(&(struct timespec){0, 1000000000}, NULL), EINVAL);
    CHECK(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){100, 0}, NULL) == 0);
    struct timeval now;
    struct rusage usage;
    CHECK(gettimeofday(&now, NULL) == 0 && now.tv_sec == 100 && now.tv_usec < 100);
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_utime.tv_sec == 100);
    CHECK(time(NULL) == 100 && clock() / CLOCKS_PER_SEC == 100);

    struct utsname name;
    void *block;
    CHECK(uname(&name) == 0 && strcmp(name.sysname, "Antler") == 0);
    CHECK_EQUAL(sysconf(_SC_NPROCESSORS_ONLN), 3);
    size_t used = mallinfo().uordblks;
    CHECK(posix_memalign(&block, 4096, 1) == 0 && (uintptr_t)block % 4096 == 0);
    CHECK(mallinfo().uordblks > used && !isatty(STDIN_FILENO) && errno == ENOTTY);
    SAME(getenv("WORDS"), "a b=c");
    SAME(getenv("EMPTY"), "");
    CHECK(!getenv("PATH") && setenv("PATH", "set", 0) == 0 && getenv("PATH") && getenv("WORDS"));
}
