#include "sort/condense.h"

#include "base/rows.h"
#include "sort/entry.h"

static constexpr size_t MIN_ROWS = 1 << 13;
static constexpr size_t ROWS_PER_PART = 1 << 18;
static constexpr size_t ROWS_PER_SCORE = 16; /* the fewest for which this pays */
static constexpr unsigned MAX_SLOT_BITS = 15;
static constexpr size_t MAX_PROBES = 64; /* so that no choice of scores can make it slow */

/* A key is a score's bits, inverted. Only a NaN would give 0, so that marks an empty slot. */
typedef struct slot {
    uint64_t key;
    uint32_t rows[2]; /* by label */
} slot;

typedef struct condensing {
    const cutline_data *data;
    cl_arena *arena;
    size_t parts;
    unsigned slot_bits;
    slot *tables[CL_MAX_PARTS];
    size_t scores[CL_MAX_PARTS];
    atomic_bool given_up;
} condensing;

static size_t table_size(const condensing *work)
{
    return ((size_t)1 << work->slot_bits) + MAX_PROBES;
}

/* If the scores will just fit the table, 16 to 32 of the first so many come twice. */
static size_t trial_scores(unsigned slot_bits)
{
    return (size_t)1 << (slot_bits + 5) / 2;
}

/* Chao's estimate of the unseen scores is singles^2 / (2 pairs). A long tie, such as that of
 * saturated scores at 1, does not sway it. 5 in place of 2 allows for its error. */
static bool would_overfill(slot *const *seen, size_t count, unsigned slot_bits)
{
    size_t singles = 0, pairs = 0;
    for (size_t i = 0; i < count; i++) {
        singles += seen[i]->rows[0] + seen[i]->rows[1] == 1;
        pairs += seen[i]->rows[0] + seen[i]->rows[1] == 2;
    }
    return singles * singles > 5 * (pairs + 1) << (slot_bits - 1);
}

/* The number of distinct scores, or 0 if the table cannot take them. */
static size_t count_rows(const cutline_data data, cl_range rows, slot *table, unsigned slot_bits)
{
    const size_t trial = trial_scores(slot_bits);
    slot *seen[1 << (MAX_SLOT_BITS + 5) / 2];
    size_t scores = 0;
    for (size_t row = rows.from; row < rows.to; row++) {
        uint64_t key = ~cl_bits(cl_score(&data, row));
        cutline_label label = data.labels[row];
        slot *home = table + ((key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - slot_bits));
        slot *own = home;
        while (own->key != key) {
            if (own->key == 0) {
                own->key = key;
                if (scores < trial)
                    seen[scores] = own;
                scores++;
                if ((scores == trial + 1 && would_overfill(seen, trial, slot_bits)) ||
                    scores >> (slot_bits - 1))
                    return 0;
            } else if (++own == home + MAX_PROBES) {
                return 0;
            }
        }
        own->rows[label]++;
    }
    return scores;
}

static void count_part(void *argument, size_t part)
{
    condensing *work = argument;
    if (work->given_up)
        return;
    slot *table = work->tables[part] = cl_take_zeroed(work->arena, table_size(work), sizeof *table);
    cl_range rows = cl_part(work->data->rows, work->parts, part);
    work->scores[part] = table ? count_rows(*work->data, rows, table, work->slot_bits) : 0;
    if (work->scores[part] == 0)
        work->given_up = true;
}

static bool list_rows(cl_arena *arena, const condensing *work, cutline_data *data)
{
    size_t rows = 0;
    for (size_t part = 0; part < work->parts; part++)
        rows += 2 * work->scores[part];
    cutline_label *labels = cl_take(arena, rows, sizeof *labels);
    double *scores = cl_take(arena, rows, sizeof *scores);
    double *counts = cl_take(arena, rows, sizeof *counts);
    if (!labels || !scores || !counts)
        return false;
    for (size_t part = 0, row = 0; part < work->parts; part++) {
        for (const slot *own = work->tables[part]; own < work->tables[part] + table_size(work);
             own++) {
            for (cutline_label label = 0; own->key && label < 2; label++, row++) {
                labels[row] = label;
                scores[row] = cl_from_bits(~own->key);
                counts[row] = own->rows[label];
            }
        }
    }
    *data = (cutline_data){.rows = rows, .labels = labels, .scores = scores, .counts = counts};
    return true;
}

bool cl_condense_rows(cl_arena *arena, cutline_data *data)
{
    if (data->rows < MIN_ROWS || cl_has_masses(data))
        return true;
    CL_SCOPED cl_arena tables = {.job = arena->job};
    condensing work = {data, &tables, .parts = cl_part_count(data->rows, ROWS_PER_PART)};
    /* A table is given up on when it is half full. */
    size_t slots_worth_having = 2 * data->rows / work.parts / ROWS_PER_SCORE;
    while (work.slot_bits < MAX_SLOT_BITS && slots_worth_having >> (work.slot_bits + 1))
        work.slot_bits++;
    return cl_run(arena->job, work.parts, data->rows, count_part, &work) &&
           (work.given_up || list_rows(arena, &work, data));
}
