/* If every row follows from the one above by the textbook's recurrence, the last cell is the best
 * score. The alignment must spell both sequences, and have that score. */
#include "apps/rodinia/nw/nw.h"

struct audit {
    const struct nw *job;
    int32_t best;
    ant_atomic_t wrong;
};

/* The score at (i, j), from the one to its left and the byte that the kernel kept. */
static int32_t next_score(int32_t left, uint8_t byte, size_t i, size_t j, int32_t penalty) {
    int32_t raise = penalty * (int32_t)(i + j);
    int32_t least = left - penalty;
    return least + (uint8_t)(byte - (least + raise));
}

static void check_row(void *argument, size_t index) {
    struct audit *audit = argument;
    const struct nw job = *audit->job;
    const uint8_t *bytes = job.matrix + index * nw_stride(&job);
    const uint8_t *bytes_above = index ? bytes - nw_stride(&job) : NULL;
    int32_t penalty = (int32_t)job.penalty;
    size_t i = index + 1;
    int32_t left = -penalty * (int32_t)i;
    int32_t diagonal = left + penalty;

    for (size_t j = 1; j <= (size_t)job.cols; j++) {
        int32_t above = bytes_above ? next_score(diagonal, bytes_above[j - 1], i - 1, j, penalty)
                                    : diagonal - penalty;
        int32_t paired = diagonal + nw_similarity(job.first[i - 1], job.second[j - 1]);
        int32_t gapped = (left > above ? left : above) - penalty;
        left = next_score(left, bytes[j - 1], i, j, penalty);
        diagonal = above;
        if (left != (paired > gapped ? paired : gapped)) {
            ant_atomic_store(&audit->wrong, true);
            return;
        }
    }
    if (i == (size_t)job.rows)
        audit->best = left;
}

static bool is_alignment(const struct nw *job) {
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
        score += has_gap ? -job->penalty : nw_similarity(pair.first, pair.second);
    }
    return i == job->rows && j == job->cols && score == job->score;
}

bool nw_check(const struct nw *job) {
    struct audit audit = {.job = job};
    ant_fork(ANT_ALL_CLUSTERS, check_row, &audit, (size_t)job->rows);
    ant_result_integer("score", job->score);
    ant_result_integer("length", job->rows + job->cols - (int64_t)job->start);
    return !ant_atomic_load(&audit.wrong) && audit.best == job->score && is_alignment(job);
}
