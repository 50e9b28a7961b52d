/* Descriptors, folders, and what describes the machine. */
#include "linux.h"

#include <dirent.h>
#include <poll.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/utsname.h>

CASE(large_transfers) {
    char *out = map(MIB, PROT_READ | PROT_WRITE);
    char *in = map(MIB + PAGE, PROT_READ | PROT_WRITE) + 100;
    for (size_t at = MIB; at; at -= 512) /* backwards, so that its pages are not in order */
        out[at - 1] = (char)(at >> 9);
    int file = open("large", O_RDWR | O_CREAT | O_EXCL, 0600);
    struct iovec halves[] = {{out, 1000}, {out + 1000, MIB - 1000}};
    CHECK(writev(file, halves, 2) == MIB && lseek(file, 0, SEEK_SET) == 0);
    CHECK(read(file, in, MIB + 1) == MIB && memcmp(in, out, MIB) == 0 && read(file, in, 1) == 0);
    CHECK(truncate("large", 5) == 0 && pread(file, in, 9, 2) == 3);
    CHECK(close(file) == 0 && unlink("large") == 0);
    FAILS(close(file), EBADF);
}

CASE(descriptors) {
    int saved = fcntl(1, F_DUPFD_CLOEXEC, 100);
    int file = open("log", O_WRONLY | O_CREAT | O_APPEND, 0600);
    char text[8] = {0};
    CHECK(saved == 100 && fcntl(saved, F_GETFD) == FD_CLOEXEC);
    CHECK((fcntl(file, F_GETFL) & (O_ACCMODE | O_APPEND)) == (O_WRONLY | O_APPEND));
    FAILS(read(file, text, 1), EBADF);
    CHECK(dup2(file, 1) == 1 && close(file) == 0 && write(1, "kept", 4) == 4 &&
          dup2(saved, 1) == 1);
    CHECK(open("log", O_RDONLY) == file && read(file, text, 7) == 4 && strcmp(text, "kept") == 0);
    CHECK(close(file) == 0 && close(saved) == 0 && remove("log") == 0);
    struct pollfd polled[] = {{.fd = 1, .events = POLLOUT}, {.fd = file}};
    CHECK(poll(polled, 2, 0) == 2 && polled[0].revents == POLLOUT && polled[1].revents == POLLNVAL);
}

CASE(folders) {
    struct stat status;
    char text[8] = {0};
    umask(077);
    int here = open(".", O_RDONLY | O_DIRECTORY);
    CHECK(mkdir("a", 0777) == 0 && stat("a", &status) == 0 && (status.st_mode & 0777) == 0700);
    CHECK(chdir("a") == 0 && symlink("/proc", "link") == 0 &&
          renameat(AT_FDCWD, "link", here, "a/b") == 0);
    CHECK(readlink("b", text, 7) == 5 && strcmp(text, "/proc") == 0 && fchdir(here) == 0);
    CHECK(futimens(here, (struct timespec[]){{0, UTIME_OMIT}, {86400, 0}}) == 0);
    CHECK(fstat(here, &status) == 0 && status.st_mtime == 86400);
    DIR *folder = opendir("a");
    int entries = 0;
    while (readdir(folder))
        entries++;
    CHECK(entries == 3 && unlinkat(dirfd(folder), "b", 0) == 0 && closedir(folder) == 0);
    CHECK(rmdir("a") == 0 && close(here) == 0);
    FAILS(access("a", F_OK), ENOENT);
}

CASE(the_machine) {
    struct utsname names;
    uint64_t random[2] = {0};
    CHECK(uname(&names) == 0 && strcmp(names.sysname, "Linux") == 0);
    CHECK(getrandom(random, 8, 0) == 8 && read(open("/dev/urandom", O_RDONLY), random + 1, 8) == 8);
    CHECK(random[0] && random[1] && random[0] != random[1]);
    char line[256];
    long processors = 0;
    FILE *stream = fopen("/proc/cpuinfo", "r");
    while (fgets(line, sizeof line, stream))
        processors += strncmp(line, "processor", 9) == 0;
    CHECK(processors == sysconf(_SC_NPROCESSORS_ONLN) && fclose(stream) == 0);
}
