/* Prints what it was given: its arguments, the variable GIVEN, and its standard input. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        puts(argv[i]);
    puts(getenv("GIVEN"));
    for (int c; (c = getchar()) != EOF;)
        putchar(c);
    return 0;
}
