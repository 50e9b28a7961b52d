/* Prompts, and copies standard input. With an argument, it wants 5000 bytes of one read(). */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    static char block[5000];
    char *line = NULL;
    size_t size = 0;
    (void)argv;
    if (argc > 1)
        return read(STDIN_FILENO, block, sizeof block) != sizeof block;
    printf("? ");
    for (ssize_t length; (length = getline(&line, &size, stdin)) > 0;)
        fwrite(line, 1, (size_t)length, stdout);
    free(line);
    return ferror(stdin);
}
