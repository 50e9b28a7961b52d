/* Tasks and malloc: counts the ways to place queens, with a task and a copy of the board for each
 * square of the first ranks. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 11, PARALLEL_RANKS = 5 };

struct board {
    unsigned char files[SIZE];
};

static bool is_attacked(const struct board *board, int rank, int file) {
    for (int above = 0; above < rank; above++) {
        int across = board->files[above] - file;
        if (!across || abs(across) == rank - above)
            return true;
    }
    return false;
}

static long count_serially(struct board *board, int rank) {
    long count = rank == SIZE;
    for (int file = 0; file < SIZE && rank < SIZE; file++) {
        if (!is_attacked(board, rank, file)) {
            board->files[rank] = (unsigned char)file;
            count += count_serially(board, rank + 1);
        }
    }
    return count;
}

static long count_in_tasks(struct board *board, int rank) {
    if (rank == PARALLEL_RANKS)
        return count_serially(board, rank);
    long counts[SIZE] = {0};
    for (int file = 0; file < SIZE; file++) {
        if (is_attacked(board, rank, file))
            continue;
        struct board *next = malloc(sizeof *next);
        *next = *board;
        next->files[rank] = (unsigned char)file;
#pragma omp task shared(counts)
        {
            counts[file] = count_in_tasks(next, rank + 1);
            free(next);
        }
    }
#pragma omp taskwait
    long count = 0;
    for (int file = 0; file < SIZE; file++)
        count += counts[file];
    return count;
}

int main(void) {
#pragma omp parallel
#pragma omp single
    printf("%ld\n", count_in_tasks(&(struct board){0}, 0));
}
