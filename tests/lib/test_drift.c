/* Drift and rows with no label, against definitions that look at every row for every score. */
#include "support/draw.h"
#include "support/figures.h"
#include "support/rows.h"
#include "support/runtimes.h"

#include <string.h>

/* One class's scores, with the sign that makes higher ones positive. */
typedef struct view {
    const cutline_data *data;
    size_t column;
    double sign;
} view;

static double score_in(view of, size_t row)
{
    return of.sign * of.data->scores[row * score_width(of.data) + of.column];
}

static double share_from(view of, double cutoff)
{
    double flagged = 0, total = 0;
    for (size_t row = 0; row < of.data->rows; row++) {
        flagged += score_in(of, row) >= cutoff ? row_mass(of.data, row) : 0;
        total += row_mass(of.data, row);
    }
    return flagged / total;
}

static double slow_ks(view then, view now)
{
    double largest = 0;
    for (size_t i = 0; i < then.data->rows + now.data->rows; i++) {
        const double cutoff =
            i < now.data->rows ? score_in(now, i) : score_in(then, i - now.data->rows);
        largest = fmax(largest, fabs(share_from(then, cutoff) - share_from(now, cutoff)));
    }
    return largest;
}

static double slow_psi(view then, view now)
{
    double sum = 0, above = INFINITY;
    for (int tenths = 1; tenths <= 10; tenths++) {
        double edge = -INFINITY;
        for (size_t row = 0; tenths < 10 && row < then.data->rows; row++)
            if (share_from(then, score_in(then, row)) >= tenths / 10.0 - 1e-14)
                edge = fmax(edge, score_in(then, row));
        const double expected = fmax(1e-4, share_from(then, edge) - share_from(then, above));
        const double actual = fmax(1e-4, share_from(now, edge) - share_from(now, above));
        sum += (actual - expected) * log(actual / expected);
        above = edge;
    }
    return sum;
}

static bool has_label(const cutline_data *data, size_t row)
{
    return data->labels[row * label_width(data)] != CUTLINE_NO_LABEL;
}

/* NaN where no labelled row has mass. */
static double slow_cost(view of, double cutoff, double ratio)
{
    double cost = 0, mass = 0;
    for (size_t row = 0; row < of.data->rows; row++) {
        if (!has_label(of.data, row))
            continue;
        const bool positive = is_marked(of.data, of.data->labels, row, of.column);
        const bool flagged = score_in(of, row) >= cutoff;
        cost += positive == flagged ? 0 : row_mass(of.data, row) * (positive ? ratio : 1);
        mass += row_mass(of.data, row);
    }
    return mass > 0 ? cost : NAN;
}

static void check_drift(const cutline_drift *drift, view then, view now, double cutoff,
                        double ratio)
{
    CHECK_NEAR(drift->ks, slow_ks(then, now));
    check_near("psi", drift->psi, slow_psi(then, now), 1e-9);
    CHECK_NEAR(drift->alert_rate, share_from(now, cutoff));
    CHECK_NEAR(drift->reference_alert_rate, share_from(then, cutoff));
    const double cost = slow_cost(now, cutoff, ratio);
    double least = slow_cost(now, INFINITY, ratio);
    for (size_t row = 0; row < now.data->rows; row++)
        least = fmin(least, slow_cost(now, score_in(now, row), ratio));
    CHECK_NEAR(drift->cost, cost);
    check_near("regret", drift->regret, cost - least, 1e-9);
}

static cutline_data without_some_labels(cutline_data data, double chance)
{
    cutline_label *labels = SCRATCH(cutline_label, data.rows);
    for (size_t row = 0; row < data.rows; row++)
        labels[row] = draw_chance(chance) ? CUTLINE_NO_LABEL : data.labels[row];
    data.labels = labels;
    data.partly_labelled = true;
    return data;
}

static cutline_data draw_wide(recipe plan)
{
    cutline_data data = draw_batch(plan);
    const size_t count = data.rows * score_width(&data);
    double *scores = SCRATCH(double, count);
    for (size_t i = 0; i < count; i++)
        scores[i] = data.scores ? data.scores[i] : data.scores_f32[i];
    data.scores = scores;
    data.scores_f32 = nullptr;
    return data;
}

static const cutline_report *reference_from(cutline_data data, cutline_options options)
{
    options.keep_scores = true;
    return evaluate(data, options);
}

Test(drift, follows_its_definitions)
{
    FOR_SEEDS (900) {
        recipe plan = draw_recipe(TASK_OF(seed));
        const cutline_data then = draw_wide(plan);
        plan.rows = 1 + draw_below(60);
        plan.masses = (masses)draw_below(MASS_KINDS);
        cutline_data now = draw_wide(plan);
        if (plan.task != CUTLINE_MULTILABEL)
            now = without_some_labels(now, DRAW_FROM(0, 0.3, 1));
        cutline_options options = cutline_default_options();
        options.cost_ratio = DRAW_FROM(0.25, 1, 7);
        options.direction = draw_chance(0.3) ? CUTLINE_LOWER : CUTLINE_HIGHER;
        options.transform =
            plan.logits && draw_chance(0.5) ? CUTLINE_TRANSFORM_SIGMOID : CUTLINE_TRANSFORM_NONE;
        const cutline_report *reference = options.reference = reference_from(then, options);
        const cutline_report *report = evaluate(now, options);

        const double sign = options.direction == CUTLINE_LOWER ? -1 : 1;
        const bool binary = plan.task == CUTLINE_BINARY;
        double largest = 0;
        for (size_t k = 0; k < score_width(&now); k++) {
            const cutline_recommendation *advice =
                binary ? &reference->recommended : &reference->classes[k].recommended;
            const cutline_drift *drift = binary ? report->drift : report->classes[k].drift;
            const double threshold =
                options.transform ? advice->logit_threshold : advice->point.threshold;
            CHECK_EQUAL(drift->threshold, advice->point.threshold);
            check_drift(drift, (view){&then, k, sign}, (view){&now, k, sign}, sign * threshold,
                        options.cost_ratio);
            largest = fmax(largest, drift->psi);
        }
        CHECK_EQUAL(report->drift->psi, largest);
    }
}

Test(drift, is_zero_from_the_same_rows)
{
    FOR_SEEDS (200) {
        recipe plan = draw_recipe(CUTLINE_BINARY);
        plan.groups = 0;
        cutline_data data = draw_wide(plan);
        cutline_options options = cutline_default_options();
        options.prevalence = DRAW_FROM(NAN, 0.01);
        options.objective = draw_chance(0.5) ? CUTLINE_OBJECTIVE_COST : CUTLINE_OBJECTIVE_F_BETA;
        data.miss_costs = draw_chance(0.5) ? data.weights : nullptr;
        options.reference = reference_from(data, options);
        const cutline_drift *drift = evaluate(data, options)->drift;
        CHECK_EQUAL(drift->psi, 0);
        CHECK_EQUAL(drift->ks, 0);
        CHECK_EQUAL(drift->regret, options.reference->recommended.found ? 0 : NAN);
    }
}

Test(drift, refuses_a_reference_of_another_kind)
{
    seeded_scenario(0);
    const cutline_data data = draw_wide((recipe){.rows = 20});
    cutline_options options = cutline_default_options(), lower = options;
    lower.direction = CUTLINE_LOWER;
    const cutline_report *unsuited[] = {
        evaluate(data, options), reference_from(data, lower),
        reference_from(draw_wide((recipe){CUTLINE_MULTICLASS, 20, .classes = 3}), options)};
    for (size_t i = 0; i < countof(unsuited); i++) {
        cutline_report *report;
        cutline_error error;
        options.reference = unsuited[i];
        CHECK_EQUAL(cutline_evaluate(&data, &options, nullptr, &report, &error),
                    CUTLINE_INVALID_OPTION);
        CHECK(strcmp(error.field, "reference") == 0);
    }
}

static void check_histogram(const cutline_histogram *bins, const cutline_data *data)
{
    for (size_t i = 1; i < bins->points; i++) {
        double mass[3] = {};
        for (size_t row = 0; row < data->rows; row++)
            if (data->scores[row] >= bins->threshold[i] &&
                data->scores[row] < bins->threshold[i - 1])
                mass[has_label(data, row) ? data->labels[row] : 2] += row_mass(data, row);
        CHECK_NEAR(bins->negatives[i], mass[0]);
        CHECK_NEAR(bins->positives[i], mass[1]);
        CHECK_NEAR(bins->unlabelled ? bins->unlabelled[i] : 0, mass[2]);
    }
}

Test(unlabelled, rows_count_only_for_alert_rates_and_the_histogram)
{
    FOR_SEEDS (600) {
        recipe plan = draw_recipe(CUTLINE_BINARY);
        plan.logits = plan.predictions = false;
        plan.groups = 0;
        const cutline_data data = without_some_labels(draw_wide(plan), 0.4);
        const view all = {&data, 0, 1};
        cutline_options options = cutline_default_options();
        options.parts |= CUTLINE_PART(HISTOGRAM);
        const cutline_report *report = evaluate(data, options);
        CHECK_NEAR(report->metrics.alert_rate, share_from(all, 0.5));
        check_histogram(&report->curves.histogram, &data);

        size_t *labelled = SCRATCH(size_t, data.rows), count = 0;
        for (size_t row = 0; row < data.rows; row++)
            if (has_label(&data, row))
                labelled[count++] = row;
        CHECK_EQUAL(report->rows_unlabelled, data.rows - count);
        CHECK_EQUAL(WARNS(report, NO_LABELS), isnan(slow_cost(all, 0, 1)) != 0);
        if (WARNS(report, NO_LABELS))
            continue;
        CHECK_NEAR(report->recommended.point.alert_rate,
                   share_from(all, report->recommended.point.threshold));
        CHECK_NEAR(report->recommended.point.alert_rate,
                   share_from(all, report->recommended.deploy_threshold));
        CHECK_NEAR(report->recommended.point.cost,
                   slow_cost(all, report->recommended.point.threshold, 1));
        check_figures(
            report_figures(report),
            without("rows alert_rate histogram recommended.point.threshold deploy_threshold",
                    report_figures(evaluate(pick_rows(&data, labelled, count), options))),
            ROUNDING);
    }
}

Test(unlabelled, rows_count_against_a_bound_on_alerts)
{
    FOR_SEEDS (600) {
        recipe plan = draw_recipe(CUTLINE_BINARY);
        plan.logits = false;
        const cutline_data data = without_some_labels(draw_wide(plan), 0.5);
        const view all = {&data, 0, 1};
        cutline_options options = cutline_default_options();
        const double bound = options.max_alert_rate = draw_uniform();
        options.at = &(cutline_target){CUTLINE_AT_ALERT_RATE, bound};
        options.at_count = 1;
        const cutline_report *report = evaluate(data, options);
        double least = slow_cost(all, INFINITY, 1);
        for (size_t row = 0; row < data.rows; row++)
            if (share_from(all, data.scores[row]) <= bound)
                least = fmin(least, slow_cost(all, data.scores[row], 1));
        CHECK_NEAR(report->recommended.point.cost, least);
        CHECK(!(report->recommended.point.alert_rate > bound));
        CHECK(!(report->points->point.alert_rate > bound));
        CHECK_EQUAL(report->points->target.value, bound);
    }
}

Test(drift, survives_every_failed_allocation)
{
    FOR_SEEDS (2) {
        const recipe plan = {TASK_OF(seed), 30, .classes = 3, .masses = WEIGHTS, .groups = 2};
        const cutline_data data = without_some_labels(draw_wide(plan), 0.3);
        cutline_options options = cutline_default_options();
        options.parts |= CUTLINE_PART(HISTOGRAM);
        options.worst = 2;
        options.keep_scores = true;
        options.reference = evaluate(draw_wide(plan), options);
        options.reference_groups = (const size_t[]){1, CUTLINE_NO_GROUP};
        cutline_status status = CUTLINE_OUT_OF_MEMORY;
        for (size_t failing = 1; status != CUTLINE_OK; failing++) {
            meter counts = {.failing_allocation = failing};
            const cutline_runtime runtime = metered(&counts, nullptr);
            cutline_report *report;
            status = cutline_evaluate(&data, &options, &runtime, &report, nullptr);
            CHECK_EQUAL(status, counts.allocations < failing ? CUTLINE_OK : CUTLINE_OUT_OF_MEMORY);
            cutline_report_free(report);
            CHECK_EQUAL(counts.live_blocks, 0);
        }
    }
}
