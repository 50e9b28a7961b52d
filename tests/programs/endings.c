/* The ways in which a program ends; argv[1] chooses one. */
#include <assert.h>
#include <err.h>
#include <errno.h>
#include <error.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct timeval through_stdlib;
static int handlers_run;
static pthread_t main_thread;

static void count(void) {
    handlers_run++;
}

static void tell(void) {
    printf("%d handlers", handlers_run);
}

static void add_another(void) {
    atexit(count);
}

static void *log_for_ever(void *stream) {
    for (;;)
        fprintf(stream, "%s %s\n", "whole", "line");
    return NULL;
}

static void *keep_locked(void *stream) {
    flockfile(stream);
    fputs("kept", stream);
    for (;;)
        sleep(1000);
    return NULL;
}

static void *join_main(void *unused) {
    void *result = NULL;
    pthread_join(main_thread, &result);
    printf("joined %s", (char *)result);
    return unused;
}

static void on_abort(int number) {
    printf("handled %d", number == SIGABRT); /* NOLINT(bugprone-signal-handler) */
}

static void start(void *(*function)(void *), void *argument) {
    pthread_t id;
    pthread_create(&id, NULL, function, argument);
    usleep(1000);
}

int main(int argc, char **argv) {
    const char *how = argv[argc - 1];
    if (!strcmp(how, "handlers")) {
        atexit(tell);
        for (int i = 0; i < 1000; i++)
            atexit(add_another);
    } else if (!strcmp(how, "loggers")) {
        FILE *log = fopen("log", "w");
        for (int i = 0; i < 3; i++)
            start(log_for_ever, log);
    } else if (!strcmp(how, "locked")) {
        start(keep_locked, stdout);
    } else if (!strcmp(how, "join")) {
        main_thread = pthread_self();
        start(join_main, NULL);
        pthread_exit("main");
    } else if (!strcmp(how, "abort")) {
        signal(SIGABRT, on_abort);
        abort();
    } else if (!strcmp(how, "assert")) {
        signal(SIGABRT, _Exit);
        assert(argc < 0);
    } else if (!strcmp(how, "messages")) {
        errno = ENOENT;
        warn("%d", 1);
        warnx("two");
        error(0, EEXIST, "three");
        error_at_line(0, 0, "a.c", 7, "four");
        errx(5, "five");
    }
    return (int)through_stdlib.tv_sec;
}
