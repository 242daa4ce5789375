/* Weights over 30 decades. They are whole numbers below 2^110, so 128 bits sum them exactly. */
#include "support/definitions.h"
#include "support/draw.h"

__extension__ typedef unsigned __int128 exact;

typedef struct cells {
    exact tp, fp, fn, tn;
} cells;

#define CHECK_DIGITS(actual, expected) check_digits(#actual, actual, expected)

static void check_digits(const char *what, double actual, long double expected)
{
    if (isnan(expected) ? !isnan(actual) : !(fabsl(actual - expected) <= 1e-9 * expected))
        fail("%s is %.17g, not %.17Lg", what, actual, expected);
}

static long double share(exact part, exact rest)
{
    return (long double)part / (long double)(part + rest);
}

static cutline_data draw_wide(cutline_task task, size_t rows, size_t classes)
{
    cutline_data data =
        draw_batch((recipe){task, rows, classes, .levels = (size_t)DRAW_FROM(0, 0, 20)});
    double *weights = SCRATCH(double, rows);
    for (size_t row = 0; row < rows; row++)
        weights[row] = ldexp(1 + (double)draw_below(1000), (int)draw_below(100));
    data.weights = weights;
    return data;
}

/* Of binary rows, or of some classes against the rest, flattened. */
static cells cells_at(const cutline_data *data, double threshold)
{
    size_t width = data->task == CUTLINE_BINARY ? 1 : data->classes;
    exact sums[2][2] = {};
    for (size_t cell = 0; cell < data->rows * width; cell++) {
        size_t label = data->labels[cell / width];
        sums[width == 1 ? label : label == cell % width][data->scores[cell] >= threshold] +=
            (exact)data->weights[cell / width];
    }
    return (cells){sums[1][1], sums[0][1], sums[1][0], sums[0][0]};
}

static void check_cells(const cutline_point *point, cells c)
{
    CHECK_DIGITS(point->tp, c.tp);
    CHECK_DIGITS(point->fp, c.fp);
    CHECK_DIGITS(point->fn, c.fn);
    CHECK_DIGITS(point->tn, c.tn);
    CHECK_DIGITS(point->npv, share(c.tn, c.fn));
    CHECK_DIGITS(point->fnr, share(c.fn, c.tp));
    CHECK_DIGITS(point->precision, share(c.tp, c.fp));
}

/* AUROC, average precision, and that of the negatives. */
static void find_areas(const cutline_data *data, long double areas[3])
{
    size_t width = data->task == CUTLINE_BINARY ? 1 : data->classes;
    const cells all = cells_at(data, -INFINITY);
    for (size_t cell = 0; cell < data->rows * width; cell++) {
        cells with = cells_at(data, data->scores[cell]);
        cells above = cells_at(data, nextafter(data->scores[cell], INFINITY));
        size_t label = data->labels[cell / width];
        long double weight = data->weights[cell / width];
        if (width == 1 ? label : label == cell % width) {
            areas[0] += weight / all.tp * (with.tn + above.tn) / 2 / all.fp;
            areas[1] += weight / all.tp * share(with.tp, with.fp);
        } else {
            areas[2] += weight / all.fp * share(above.tn, above.fn);
        }
    }
}

Test(wide_weights, counts_areas_and_bins_keep_their_digits)
{
    FOR_SEEDS (300) {
        const cutline_data data = draw_wide(CUTLINE_BINARY, 20 + draw_below(150), 2);
        const cutline_report *report = evaluate(data, cutline_default_options());
        if (isnan(report->auroc))
            continue;
        check_cells(&report->metrics, cells_at(&data, 0.5));
        long double areas[3] = {};
        find_areas(&data, areas);
        CHECK_DIGITS(report->auroc, areas[0]);
        CHECK_DIGITS(report->auprc, areas[1]);
        CHECK_DIGITS(report->classes[0].auprc, areas[2]);

        const cutline_calibration *bins = &report->curves.calibration;
        size_t point = 0;
        for (int bin = 0; bin < 10; bin++) {
            cells with = cells_at(&data, bin ? nextafter(bin / 10.0, 2) : 0);
            cells above = cells_at(&data, nextafter((bin + 1) / 10.0, 2));
            exact positives = with.tp - above.tp, negatives = with.fp - above.fp;
            if (positives + negatives == 0)
                continue;
            CHECK(point < bins->points);
            CHECK_DIGITS(bins->support[point], positives + negatives);
            CHECK_DIGITS(bins->positive_rate[point++], share(positives, negatives));
        }
    }
}

Test(wide_weights, the_recommended_cut_is_the_very_cheapest)
{
    FOR_SEEDS (600) {
        const cutline_data data = draw_wide(CUTLINE_BINARY, 2 + draw_below(300), 2);
        cutline_options options = cutline_default_options();
        const exact ratio = 1 + draw_below(7);
        options.cost_ratio = (double)ratio;
        options.max_alert_rate = DRAW_FROM(NAN, 1); /* which searches every cut, not the hull */
        const cutline_report *report = evaluate(data, options);
        const cells best = cells_at(&data, report->recommended.point.threshold);
        check_cells(&report->recommended.point, best);
        long double low = 0;
        for (size_t row = 0; row <= data.rows; row++) {
            cells other = cells_at(&data, row < data.rows ? data.scores[row] : INFINITY);
            CHECK(ratio * best.fn + best.fp <= ratio * other.fn + other.fp);
            if (other.tp < best.tp)
                low = fmaxl(low, (long double)(best.fp - other.fp) / (best.tp - other.tp));
        }
        CHECK_DIGITS(report->recommended.cost_ratio_range.low, low);
    }
}

Test(wide_weights, classes_and_their_micro_average_keep_their_digits)
{
    FOR_SEEDS (40) {
        const cutline_data data = draw_wide(CUTLINE_MULTICLASS, 30, seed % 2 ? 3 : 16);
        const cutline_report *report = evaluate(data, cutline_default_options());
        bool all_used = true;
        for (size_t k = 0; k < data.classes; k++) {
            exact sums[2][2] = {};
            for (size_t row = 0; row < data.rows; row++)
                sums[data.labels[row] == k][predicted_class(&data, row) == k] +=
                    (exact)data.weights[row];
            check_cells(&report->classes[k].metrics,
                        (cells){sums[1][1], sums[0][1], sums[1][0], sums[0][0]});
            all_used &= !WARNS(&report->classes[k], UNUSED_CLASS);
        }
        long double areas[3] = {};
        find_areas(&data, areas);
        if (all_used) {
            CHECK_DIGITS(report->micro.auroc, areas[0]);
            CHECK_DIGITS(report->micro.auprc, areas[1]);
        }
    }
}

Test(wide_weights, a_group_of_very_light_rows_is_as_any_other)
{
    const double *scores = (double[]){0.9, 0.8, 0.6, 0.1, 0.9, 0.8, 0.6, 0.1};
    const cutline_data data = {.rows = 8,
                               .labels = (cutline_label[]){1, 0, 1, 0, 1, 0, 1, 0},
                               .scores = scores,
                               .weights = (double[]){1, 2, 3, 4, 1e-250, 2e-250, 3e-250, 4e-250},
                               .groups = (uint32_t[]){0, 0, 0, 0, 1, 1, 1, 1},
                               .group_count = 2};
    const cutline_report *heavy = evaluate(data, cutline_default_options())->groups,
                         *light = heavy + 1;
    CHECK_NEAR(light->auroc, 0.75);
    CHECK_NEAR(light->auprc, 0.75);
    CHECK_NEAR(light->metrics.mcc, 2.0 / 3);
    CHECK_NEAR(light->metrics.kappa, heavy->metrics.kappa);
    CHECK_EQUAL(light->recommended.point.threshold, 0.6);
}

Test(wide_weights, full_recall_misses_no_row_however_light)
{
    const cutline_data data = {.rows = 3,
                               .labels = (cutline_label[]){1, 0, 1},
                               .scores = (double[]){0.9, 0.5, 0.1},
                               .weights = (double[]){1, 1, 1e-20}};
    cutline_options options = cutline_default_options();
    options.min_recall = 1;
    CHECK_EQUAL(evaluate(data, options)->recommended.point.threshold, 0.1);
}
