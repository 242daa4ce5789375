/* Holds costs in money, the band for review and the cost matrix against trying every choice. */
#include "support/draw.h"
#include "support/rows.h"
#include "support/runtimes.h"

#include <stdlib.h>

typedef struct priced_row {
    double score; /* a probability, under a transform */
    bool positive, predicted;
    long double mass, acted, passed; /* the last two are its cost under each decision */
    bool worth_acting;
} priced_row;

/* One class against the rest, from the highest score down, less the rows with no mass. */
typedef struct problem {
    size_t count;
    priced_row *rows;
    long double mass;
} problem;

static double cost_in(const double *column, size_t row, double number, double usual)
{
    return column ? column[row] : isnan(number) ? usual : number;
}

static int by_score(const void *left, const void *right)
{
    const priced_row *a = left, *b = right;
    return (a->score < b->score) - (a->score > b->score);
}

/* `group` is UINT32_MAX for all rows. */
static problem problem_of(const cutline_data *data, const cutline_options *o, size_t k,
                          uint32_t group)
{
    problem all = {.rows = SCRATCH(priced_row, data->rows)};
    long double mass[2] = {}, scale[2] = {1, 1};
    for (size_t row = 0; row < data->rows; row++)
        if (group == UINT32_MAX || data->groups[row] == group)
            mass[is_marked(data, data->labels, row, k)] += row_mass(data, row);
    all.mass = mass[0] + mass[1];
    if (!isnan(o->prevalence) && mass[0] > 0 && mass[1] > 0) {
        scale[0] = (1 - o->prevalence) * all.mass / mass[0];
        scale[1] = o->prevalence * all.mass / mass[1];
    }
    for (size_t row = 0; row < data->rows; row++) {
        if (row_mass(data, row) == 0 || (group != UINT32_MAX && data->groups[row] != group))
            continue;
        const bool positive = is_marked(data, data->labels, row, k);
        const double sent = data->scores[row * score_width(data) + k];
        const double p = o->transform == CUTLINE_TRANSFORM_SIGMOID ? 1 / (1 + exp(-sent)) : sent;
        const double miss = cost_in(data->miss_costs, row, o->miss_cost, o->cost_ratio);
        const double alarm = cost_in(data->false_alarm_costs, row, o->false_alarm_cost, 1);
        const double hit = cost_in(data->hit_costs, row, o->hit_cost, 0);
        const long double own = row_mass(data, row) * scale[positive];
        const long double gain = p * scale[1] * (miss - hit), loss = (1 - p) * scale[0] * alarm;
        all.rows[all.count++] =
            (priced_row){p,
                         positive,
                         data->predictions && is_marked(data, data->predictions, row, k),
                         own,
                         own * (positive ? hit : alarm),
                         positive ? own * miss : 0,
                         miss > hit && gain >= loss * (1 - 1e-13)};
    }
    qsort(all.rows, all.count, sizeof *all.rows, by_score);
    return all;
}

static void check_cost(const char *what, double actual, long double expected)
{
    if (!(fabsl(actual - expected) <= 1e-10 * expected))
        fail("%s is %.17g, not %.17Lg", what, actual, expected);
}

static long double cost_of_band(const problem *all, double low, double high, double review_cost)
{
    long double cost = 0;
    for (const priced_row *row = all->rows; row < all->rows + all->count; row++)
        cost += row->score >= high ? row->acted
                : row->score < low ? row->passed
                                   : row->mass * review_cost;
    return cost;
}

static long double cost_at(const problem *all, double threshold)
{
    return cost_of_band(all, threshold, threshold, 0);
}

static bool is_cut(const problem *all, size_t rows)
{
    return rows == 0 || rows == all->count || all->rows[rows - 1].score > all->rows[rows].score;
}

/* Tries every pair of cuts that acts on no more than `most_acted` and reviews no more than
 * `most_reviewed`, as shares of the mass. */
static long double least_cost(const problem *all, double review_cost, double most_acted,
                              double most_reviewed)
{
    long double *passed = SCRATCH(long double, all->count + 1), least = INFINITY;
    for (size_t i = all->count; i-- > 0;)
        passed[i] = passed[i + 1] + all->rows[i].passed;
    long double acted = 0, alerts = 0;
    for (size_t i = 0; i <= all->count && !(alerts > most_acted * all->mass * (1 + 1e-14)); i++) {
        long double reviewed = 0;
        for (size_t j = i; is_cut(all, i) && j <= all->count &&
                           !(reviewed > most_reviewed * all->mass * (1 + 1e-14));
             j++) {
            long double cost = acted + review_cost * reviewed + passed[j];
            least = is_cut(all, j) && cost < least ? cost : least;
            reviewed += j < all->count ? all->rows[j].mass : 0;
        }
        acted += i < all->count ? all->rows[i].acted : 0;
        alerts += i < all->count ? all->rows[i].mass : 0;
    }
    return least;
}

static void check_recommendation(const problem *all, const cutline_options *o,
                                 const cutline_recommendation *advice)
{
    CHECK(advice->found);
    const long double least = least_cost(all, 0, o->max_alert_rate, 0);
    check_cost("the recommended cost", advice->point.cost, least);
    check_cost("the cost at its threshold", advice->point.cost,
               cost_at(all, advice->point.threshold));
    const long double baseline = fminl(cost_at(all, INFINITY), cost_at(all, -INFINITY));
    check_near("savings", advice->savings, baseline > 0 ? (double)(1 - least / baseline) : NAN,
               1e-9);
}

static void check_bands(const problem *all, const cutline_options *o, const cutline_bands *bands)
{
    CHECK(bands && bands->low <= bands->high &&
          !(bands->review_rate > o->max_review_rate * (1 + 1e-12)));
    check_cost("the band's cost", bands->cost,
               least_cost(all, o->review_cost, NAN, o->max_review_rate));
    check_cost("the cost at its ends", bands->cost,
               cost_of_band(all, bands->low, bands->high, o->review_cost));
    long double in_band[3] = {};
    for (const priced_row *row = all->rows; row < all->rows + all->count; row++)
        in_band[(row->score >= bands->low) + (row->score >= bands->high)] += row->mass;
    check_cost("rows_passed", bands->rows_passed, in_band[0]);
    check_cost("rows_reviewed", bands->rows_reviewed, in_band[1]);
    check_cost("rows_acted", bands->rows_acted, in_band[2]);
}

static void check_class(const problem *all, const cutline_options *o, const cutline_class *found,
                        bool predicted)
{
    if (all->count == 0)
        return;
    check_recommendation(all, o, &found->recommended);
    check_bands(all, o, found->bands);
    long double by_row = 0, hits = 0, as_predicted = 0;
    for (const priced_row *row = all->rows; row < all->rows + all->count; row++) {
        by_row += row->worth_acting ? row->acted : row->passed;
        hits += row->worth_acting && row->positive ? row->mass : 0;
        as_predicted += row->predicted ? row->acted : row->passed;
    }
    if (found->by_expected_cost) {
        check_cost("by_expected_cost.cost", found->by_expected_cost->cost, by_row);
        check_cost("by_expected_cost.tp", found->by_expected_cost->tp, hits);
    }
    check_cost("metrics.cost", found->metrics.cost,
               predicted ? as_predicted : cost_at(all, found->metrics.threshold));
}

static void check_report(const cutline_data *data, const cutline_options *o,
                         const cutline_report *whole, uint32_t group)
{
    const cutline_report *report = group == UINT32_MAX ? whole : &whole->groups[group];
    const bool binary = data->task == CUTLINE_BINARY;
    const cutline_class positive = {.metrics = report->metrics,
                                    .recommended = report->recommended,
                                    .bands = report->bands,
                                    .by_expected_cost = report->by_expected_cost};
    for (size_t k = 0; k < score_width(data); k++) {
        const problem all = problem_of(data, o, k, group);
        const cutline_class *found = binary ? &positive : &report->classes[k];
        CHECK(!found->by_expected_cost == WARNS(whole, NOT_PROBABILITIES));
        check_class(&all, o, found, data->predictions);
        if (report->at_recommended)
            check_cost("at_recommended.cost", report->at_recommended[k].cost,
                       cost_at(&all, report->at_recommended[k].threshold));
    }
}

/* Each cost is left out, a number or a column. Whole numbers make ties common. */
static void draw_cost(size_t rows, double most, double *number, const double **column)
{
    const size_t kind = draw_below(3);
    const bool whole = draw_chance(0.5);
    double *costs = SCRATCH(double, rows);
    for (size_t row = 0; row < rows; row++)
        costs[row] = whole ? floor(most * draw_uniform()) : most * draw_uniform();
    *number = kind == 1 ? costs[0] : NAN;
    *column = kind == 2 ? costs : nullptr;
}

static cutline_options draw_costs(cutline_data *data)
{
    cutline_options o = cutline_default_options();
    o.parts |= CUTLINE_PART(BY_EXPECTED_COST);
    draw_cost(data->rows, 12, &o.miss_cost, &data->miss_costs);
    draw_cost(data->rows, 6, &o.false_alarm_cost, &data->false_alarm_costs);
    draw_cost(data->rows, 3, &o.hit_cost, &data->hit_costs);
    o.review_cost = DRAW_FROM(0, 0.1, 0.3, 0.5, 1, 2, 50);
    o.max_review_rate = DRAW_FROM(NAN, NAN, 0, 0.01, 0.1, 0.25, 0.5, 1);
    o.max_alert_rate = DRAW_FROM(NAN, NAN, 0.07, 0.3);
    o.prevalence = data->task == CUTLINE_BINARY ? DRAW_FROM(NAN, 0.03, 0.6) : NAN;
    return o;
}

static void check_drawn(recipe plan, bool wide_weights)
{
    plan.predictions |= plan.task == CUTLINE_MULTICLASS;
    cutline_data data = draw_batch(plan);
    cutline_options o = draw_costs(&data);
    o.transform =
        plan.logits && draw_chance(0.5) ? CUTLINE_TRANSFORM_SIGMOID : CUTLINE_TRANSFORM_NONE;
    if (wide_weights) {
        double *weights = SCRATCH(double, data.rows);
        for (size_t row = 0; row < data.rows; row++)
            weights[row] = pow(10, 60 * draw_uniform() - 30);
        data.weights = weights;
    }
    const cutline_report *report = evaluate_on(&TWO_THREADS, data, o);
    check_report(&data, &o, report, UINT32_MAX);
    for (uint32_t group = 0; group < data.group_count; group++)
        check_report(&data, &o, report, group);
}

Test(costs, agree_with_trying_every_cut_and_band)
{
    FOR_SEEDS (1500)
        check_drawn(draw_recipe(TASK_OF(seed)), seed % 4 == 0);
}

Test(costs, lose_no_cut_to_pruning)
{
    FOR_SEEDS (60)
        check_drawn(
            (recipe){.rows = 2500, .logits = seed % 2, .masses = (masses)(seed % MASS_KINDS)},
            seed % 5 == 0);
}

Test(costs, hold_over_several_parts_of_rows)
{
    FOR_SEEDS (6) {
        cutline_data data = draw_batch((recipe){.rows = 70'001, .levels = seed % 2 ? 900 : 0});
        cutline_options o = draw_costs(&data);
        o.max_review_rate = 0.001;
        check_report(&data, &o, evaluate_on(&FIVE_THREADS, data, o), UINT32_MAX);
    }
}

Test(costs, a_row_counts_however_light)
{
    const cutline_data data = {.rows = 4,
                               .labels = (cutline_label[]){0, 1, 1, 0},
                               .scores = (double[]){0.9, 0.8, 0.7, 0.6},
                               .weights = (double[]){1e20, 1e20, 1e-20, 1e-20},
                               .miss_costs = (double[]){0, 5, 5, 0}};
    CHECK_EQUAL(evaluate(data, cutline_default_options())->recommended.point.threshold, 0.7);
}

Test(costs, two_numbers_are_a_ratio_in_other_units)
{
    seeded_scenario(1);
    const cutline_data data = draw_batch((recipe){.rows = 300});
    cutline_options ratio = cutline_default_options();
    ratio.bootstrap = 50;
    cutline_options money = ratio;
    ratio.cost_ratio = 2.5;
    money.miss_cost = 10;
    money.false_alarm_cost = 4;
    const cutline_recommendation *a = &evaluate(data, ratio)->recommended;
    const cutline_report *report = evaluate(data, money);
    CHECK(report->curves.cost.points > 0);
    CHECK_EQUAL(report->recommended.slope, a->slope);
    CHECK_NEAR(report->recommended.holdout_cost, 4 * a->holdout_cost);

    /* A fee on every positive changes no decision. */
    money.miss_cost = 13;
    money.hit_cost = 3;
    report = evaluate(data, money);
    CHECK(report->curves.cost.points == 0 && isnan(report->recommended.slope) &&
          isnan(report->recommended.cost_ratio_range.low));
    CHECK_EQUAL(report->recommended.point.threshold, a->point.threshold);
    CHECK_NEAR(report->recommended.holdout_cost, 4 * a->holdout_cost + 3 * report->positives);
}

Test(costs, a_matrix_agrees_with_trying_every_class)
{
    FOR_SEEDS (300) {
        recipe plan = draw_recipe(CUTLINE_MULTICLASS);
        plan.predictions = true;
        const cutline_data data = draw_batch(plan);
        const size_t classes = data.classes;
        double *matrix = SCRATCH(double, classes *classes),
               *confusion = SCRATCH(double, classes *classes);
        for (size_t cell = 0; cell < classes * classes; cell++)
            matrix[cell] = (double)draw_below(9);
        cutline_options o = cutline_default_options();
        o.parts |= CUTLINE_PART(BY_EXPECTED_COST);
        o.cost_matrix = matrix;
        o.transform = plan.logits ? CUTLINE_TRANSFORM_SOFTMAX : CUTLINE_TRANSFORM_NONE;
        double as_predicted = 0, by_row = 0;
        for (size_t row = 0; row < data.rows; row++) {
            size_t best = 0;
            double least = INFINITY;
            for (size_t decision = 0; decision < classes; decision++) {
                double expected = 0;
                for (size_t k = 0; k < classes; k++) {
                    double score = data.scores[row * classes + k];
                    expected += (plan.logits ? exp(score) : score) * matrix[k * classes + decision];
                }
                best = expected < least * (1 - 1e-13) ? decision : best;
                least = fmin(least, expected);
            }
            const size_t first = data.labels[row] * classes;
            confusion[first + best] += row_mass(&data, row);
            by_row += row_mass(&data, row) * matrix[first + best];
            as_predicted += row_mass(&data, row) * matrix[first + data.predictions[row]];
        }
        const cutline_report *report = evaluate(data, o);
        CHECK_NEAR(report->metrics.cost, as_predicted);
        CHECK_NEAR(report->by_expected_cost->cost, by_row);
        for (size_t cell = 0; cell < classes * classes; cell++)
            CHECK_NEAR(report->expected_cost_confusion[cell], confusion[cell]);
    }
}

Test(costs, a_bad_cost_is_refused_with_its_row)
{
    const double bad[] = {-1, NAN, INFINITY, 1e101};
    for (size_t i = 0; i < countof(bad); i++) {
        const cutline_data data = {.rows = 2,
                                   .labels = (cutline_label[]){0, 1},
                                   .scores = (double[]){0.1, 0.8},
                                   .hit_costs = (double[]){-0.0, bad[i]}};
        cutline_report *report;
        cutline_error error;
        CHECK(cutline_evaluate(&data, nullptr, nullptr, &report, &error) == CUTLINE_INVALID_DATA);
        cr_expect(strcmp(error.field, "hit_cost") == 0, "%s", error.field);
        CHECK_EQUAL(error.row, 1);
    }
}

Test(costs, running_out_of_memory_leaves_nothing)
{
    FOR_SEEDS (3) {
        cutline_data data =
            draw_batch((recipe){TASK_OF(seed), .rows = 30, .classes = 2, .groups = 2});
        cutline_options o = draw_costs(&data);
        data.miss_costs = data.hit_costs = scaled(nullptr, data.rows, 3);
        o.miss_cost = o.hit_cost = NAN;
        o.cost_matrix = data.task == CUTLINE_MULTICLASS ? (const double[]){0, 1, 5, 0} : nullptr;
        cutline_status status = CUTLINE_OUT_OF_MEMORY;
        for (size_t failing = 1; status == CUTLINE_OUT_OF_MEMORY; failing++) {
            meter counts = {.failing_allocation = failing};
            const cutline_runtime runtime = metered(&counts, nullptr);
            cutline_report *report;
            status = cutline_evaluate(&data, &o, &runtime, &report, nullptr);
            cutline_report_free(report);
            CHECK(counts.live_blocks == 0);
        }
        CHECK(status == CUTLINE_OK);
    }
}
