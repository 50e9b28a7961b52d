/* If every row follows from the one above by the textbook's recurrence, the last cell is the best
 * score. The alignment must spell both sequences, and have that score. */
#include "apps/rodinia/nw/nw.h"

#include <string.h>

#include "apps/helpers/reduce.h"

/* The check's own copy of BLOSUM62: the lower triangle, with each score plus 4 as a hex digit. */
static const char letters[] = "ARNDCQEGHILKMFPSTWYVBZ*X";
static const char *const triangle[] = {"8",
                                       "39",
                                       "24a",
                                       "225a",
                                       "4111d",
                                       "354419",
                                       "3446069",
                                       "4243122a",
                                       "24531442c",
                                       "3111311018",
                                       "32103210168",
                                       "364315523129",
                                       "3321342125639",
                                       "2111211134414a",
                                       "32231332211320b",
                                       "5354344432243238",
                                       "43433332233332359",
                                       "11002212212135012f",
                                       "222123216332371226b",
                                       "41113221175253224138",
                                       "237814534104112430118",
                                       "3445178241153134312258",
                                       "00000000000000000000005",
                                       "433323333333332442333303"};

enum { LETTERS = sizeof letters - 1 };

struct checker {
    struct nw job;
    uint8_t places[256]; /* of each byte among the letters; the last, X, stands for any other */
    int8_t scores[LETTERS][LETTERS];
    int32_t *best;
};

static void make_tables(struct checker *checker) {
    memset(checker->places, LETTERS - 1, sizeof checker->places);
    for (size_t i = 0; i < LETTERS; i++) {
        checker->places[(uint8_t)letters[i]] = (uint8_t)i;
        for (size_t j = 0; j <= i; j++) {
            char digit = triangle[i][j];
            checker->scores[i][j] = checker->scores[j][i] =
                (int8_t)((digit <= '9' ? digit - '0' : digit - 'a' + 10) - 4);
        }
    }
}

static int pair_score(const struct checker *checker, uint8_t a, uint8_t b) {
    return checker->scores[checker->places[a]][checker->places[b]];
}

/* The score at (i, j), from the one to its left and the byte that the kernel kept. */
static int32_t next_score(int32_t left, uint8_t byte, size_t i, size_t j, int32_t penalty) {
    int32_t raise = penalty * (int32_t)(i + j);
    int32_t min = left - penalty;
    return min + (uint8_t)(byte - (min + raise));
}

static bool row_is_right(const void *context, size_t index) {
    const struct checker *checker = context;
    const struct nw job = checker->job;
    size_t stride = ((size_t)job.cols + NW_PADDING - 1) / NW_PADDING * NW_PADDING;
    const uint8_t *bytes = job.matrix + index * stride;
    const uint8_t *bytes_above = index ? bytes - stride : NULL;
    int32_t penalty = (int32_t)job.penalty;
    size_t i = index + 1;
    int32_t left = -penalty * (int32_t)i;
    int32_t diagonal = left + penalty;

    for (size_t j = 1; j <= (size_t)job.cols; j++) {
        int32_t above = bytes_above ? next_score(diagonal, bytes_above[j - 1], i - 1, j, penalty)
                                    : diagonal - penalty;
        int32_t paired = diagonal + pair_score(checker, job.first[i - 1], job.second[j - 1]);
        int32_t gapped = (left > above ? left : above) - penalty;
        left = next_score(left, bytes[j - 1], i, j, penalty);
        diagonal = above;
        if (left != (paired > gapped ? paired : gapped))
            return false;
    }
    if (i == (size_t)job.rows)
        *checker->best = left;
    return true;
}

static bool is_alignment(const struct checker *checker) {
    const struct nw *job = &checker->job;
    int64_t i = 0;
    int64_t j = 0;
    int64_t score = 0;
    for (size_t at = job->start; at < (size_t)(job->rows + job->cols); at++) {
        struct nw_pair pair = job->pairs[at];
        if (pair.first != NW_GAP && (i == job->rows || pair.first != job->first[i++]))
            return false;
        if (pair.second != NW_GAP && (j == job->cols || pair.second != job->second[j++]))
            return false;
        bool has_gap = pair.first == NW_GAP || pair.second == NW_GAP;
        score += has_gap ? -job->penalty : pair_score(checker, pair.first, pair.second);
    }
    return i == job->rows && j == job->cols && score == job->score;
}

bool nw_check(const struct nw *job) {
    int32_t best = 0;
    struct checker checker = {*job, .best = &best};
    make_tables(&checker);
    ant_result_integer("score", job->score);
    ant_result_integer("length", job->rows + job->cols - (int64_t)job->start);
    return parallel_all(row_is_right, &checker, (size_t)job->rows) && best == job->score &&
           is_alignment(&checker);
}
