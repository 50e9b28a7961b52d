#include "icd/icd.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static char antler[PATH_MAX + sizeof "/../../qemu/bin/antler"];

/* This library is in build/opencl. The program may change its folder later. */
static __attribute__((constructor)) void find_antler(void) {
    Dl_info library;
    if (dladdr(antler, &library) && realpath(library.dli_fname, antler))
        memcpy(strrchr(antler, '/'), "/../../qemu/bin/antler", sizeof "/../../qemu/bin/antler");
}

/* By way of setsid, so that the process is no child for the program's wait() to find, and does not
 * get the terminal's Ctrl-C. It ends when its input does. What the program has preloaded is not
 * for it. */
static bool spawn(const char *command, const char *argument, int input, int output) {
    const char *words[] = {"setsid", "--fork", "env",   "-uLD_PRELOAD", "-uPYTHONHOME",
                           "sh",     antler,   command, argument,       NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    pid_t child;
    int error =
        posix_spawn(&child, "/usr/bin/setsid", &files, &attributes, (char **)words, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    if (error)
        fprintf(stderr, "antler: cannot start setsid: %s\n", strerror(error));
    else
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    return !error;
}

/* Sockets, since a pipe that has lost its reader would raise SIGPIPE in the program. */
bool connection_open(struct connection *connection, const char *command, const char *argument) {
    int to[2] = {-1, -1};
    int from[2] = {-1, -1};
    bool is_open = !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, to) &&
                   !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, from) &&
                   spawn(command, argument, to[1], from[1]);
    connection_close(&(struct connection){to[1], from[1]});
    *connection = (struct connection){to[0], from[0]};
    return is_open;
}

void connection_close(struct connection *connection) {
    close(connection->to);
    close(connection->from);
    connection->to = connection->from = -1;
}

static bool send_all(int socket, const char *bytes, size_t size) {
    for (ssize_t sent; size; bytes += sent, size -= (size_t)sent)
        if ((sent = TEMP_FAILURE_RETRY(send(socket, bytes, size, MSG_NOSIGNAL))) < 0)
            return false;
    return true;
}

bool send_message(const struct connection *connection, struct message message, const void *bytes) {
    return send_all(connection->to, (const char *)&message, sizeof message) &&
           send_all(connection->to, bytes, message.size);
}

bool receive(const struct connection *connection, void *bytes, size_t size) {
    for (ssize_t got; size; bytes = (char *)bytes + got, size -= (size_t)got)
        if ((got = TEMP_FAILURE_RETRY(read(connection->from, bytes, size))) <= 0)
            return false;
    return true;
}

bool receive_message(const struct connection *connection, struct message *message,
                     struct bytes *bytes) {
    char piece[4096];
    if (!receive(connection, message, sizeof *message))
        return false;
    for (size_t left = message->size, size; left; left -= size) {
        if (!receive(connection, piece, size = left < sizeof piece ? left : sizeof piece))
            return false;
        bytes_append(bytes, piece, size);
    }
    return true;
}
