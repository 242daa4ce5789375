#include "draw.h"

#include "rows.h"

static uint64_t state;

void draw_seed(uint64_t seed)
{
    state = seed;
}

/* The high halves of two steps of a 64-bit linear congruential generator. */
uint64_t draw_bits()
{
    uint64_t bits = 0;
    for (int half = 0; half < 2; half++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        bits = bits << 32 | state >> 32;
    }
    return bits;
}

size_t draw_below(size_t limit)
{
    return (size_t)(draw_uniform() * (double)limit);
}

double draw_uniform()
{
    return (double)(draw_bits() >> 11) * 0x1p-53;
}

double draw_normal()
{
    double radius = sqrt(-2 * log(1 - draw_uniform()));
    return radius * cos(2 * acos(-1) * draw_uniform());
}

bool draw_chance(double probability)
{
    return draw_uniform() < probability;
}

void seeded_scenario(unsigned seed)
{
    scenario("seed %u", seed);
    draw_seed(seed);
    draw_seed(draw_bits());
}

static double draw_score(recipe plan, bool positive)
{
    double score = draw_uniform();
    if (draw_chance(0.6))
        score = positive ? sqrt(score) : score * score;
    if (plan.levels)
        score = round(score * (double)plan.levels) / (double)plan.levels;
    return plan.logits ? 8 * score - 4 : score;
}

static cutline_label *draw_labels(const cutline_data *data)
{
    size_t count = data->rows * label_width(data);
    double share = DRAW_FROM(0.1, 0.3, 0.5, 0.8);
    cutline_label *labels = SCRATCH(cutline_label, count);
    for (size_t i = 0; i < count; i++)
        labels[i] = data->task == CUTLINE_MULTICLASS ? (cutline_label)draw_below(data->classes)
                                                     : draw_chance(share);
    return labels;
}

static void normalize(double *row, size_t width)
{
    double sum = 0;
    for (size_t k = 0; k < width; k++)
        sum += row[k];
    for (size_t k = 0; k < width; k++)
        row[k] = sum > 0 ? row[k] / sum : 1 / (double)width;
}

static double *draw_scores(recipe plan, const cutline_data *data)
{
    size_t width = score_width(data);
    double *scores = scratch(data->rows * width, sizeof(double));
    for (size_t row = 0; row < data->rows; row++) {
        for (size_t k = 0; k < width; k++)
            scores[row * width + k] = draw_score(plan, is_marked(data, data->labels, row, k));
        if (plan.task == CUTLINE_MULTICLASS && !plan.logits)
            normalize(&scores[row * width], width);
    }
    return scores;
}

/* The first row always counts, since a batch with no mass is refused. */
static double *draw_masses(size_t rows, bool whole)
{
    double *column = SCRATCH(double, rows);
    for (size_t row = 0; row < rows; row++)
        if (row == 0 || draw_chance(0.85))
            column[row] = whole ? (double)(1 + draw_below(4)) : exp(draw_normal());
    return column;
}

cutline_data draw_batch(recipe plan)
{
    cutline_data data = {.task = plan.task, .rows = plan.rows, .classes = plan.classes};
    data.labels = draw_labels(&data);
    data.scores = draw_scores(plan, &data);
    if (plan.predictions)
        data.predictions = draw_labels(&data);
    if (plan.masses == COUNTS || plan.masses == WEIGHTS_AND_COUNTS)
        data.counts = draw_masses(plan.rows, true);
    if (plan.masses == WEIGHTS || plan.masses == WEIGHTS_AND_COUNTS)
        data.weights = draw_masses(plan.rows, false);
    if (plan.groups) {
        uint32_t *groups = SCRATCH(uint32_t, plan.rows);
        for (size_t row = 0; row < plan.rows; row++)
            groups[row] = (uint32_t)draw_below(plan.groups);
        data.groups = groups;
        data.group_count = plan.groups;
    }
    return data;
}

recipe draw_recipe(cutline_task task)
{
    recipe plan = {.task = task};
    plan.rows = 1 + draw_below(draw_chance(0.3) ? 6 : 60);
    plan.classes = 2 + draw_below(4);
    plan.levels = (size_t)DRAW_FROM(0, 1, 4, 10, 10, 20);
    plan.logits = draw_chance(0.25);
    plan.predictions = draw_chance(0.2);
    plan.masses = (masses)draw_below(MASS_KINDS);
    return plan;
}
