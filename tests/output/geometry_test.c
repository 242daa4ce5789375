/* Points are where the report says. Plots are read as a person would: by the labels on the axes. */
#include "tests/output/ruler.h"

#include <math.h>
#include <stdcountof.h>
#include <stdlib.h>
#include <string.h>

TestSuite(geometry, .fini = forget_case, .timeout = 60);

Test(geometry, four_rows_worked_by_hand)
{
    evaluate_csv("cost_ratio=3", "label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n");
    read_plot(PLOT_ROC);
    expect_vertices((xy[]){{0, 0}, {0, 0.5}, {0.5, 0.5}, {0.5, 1}, {1, 1}}, 5);
    expect_marker("cut", 0, 0.5, 1);
    cr_expect_str_eq(text_at("//text[@class='value']"), "AUROC 0.750");
    cr_expect_str_eq(text_at("//text[@class='threshold']"), "threshold 0.2");

    read_plot(PLOT_PR);
    expect_vertices((xy[]){{0, 1}, {0.5, 1}, {0.5, 0.5}, {0.5, 2.0 / 3}, {1, 2.0 / 3}, {1, 0.5}},
                    6);
    expect_marker("cut", 0, 1, 2.0 / 3);

    read_plot(PLOT_COST);
    expect_vertices(
        (xy[]){{0.8, 6}, {0.8, 3}, {0.4, 3}, {0.4, 4}, {0.35, 4}, {0.35, 1}, {0.1, 1}, {0.1, 2}},
        8);
    expect_marker("minimum", 0, 0.35, 1);
}

Test(geometry, curves_and_marks_follow_the_report)
{
    static const char *const queries[] = {"cost_ratio=7", "max_points=all", "max_points=5",
                                          "prevalence=0.5&min_recall=0.95"};
    for (size_t i = 0; i < countof(queries); i++) {
        const cutline_report *report = evaluate_csv(queries[i], binary_rows(900, 0.2, 1))->reports;
        const cutline_point *cut = &report->recommended.point;
        read_plot(PLOT_ROC);
        expect_curve(0, &report->curves.roc);
        expect_marker("cut", 0, cut->fpr, cut->recall);

        read_plot(PLOT_PR);
        expect_curve(0, &report->curves.pr);
        expect_marker("cut", 0, cut->recall, cut->precision);
        cr_expect_float_eq(number_at("//line[@class='chance']/@y2"), place(1, report->prevalence).y,
                           0.05);

        read_plot(PLOT_CALIBRATION);
        const cutline_isotonic *steps = &report->curves.isotonic;
        read_line(0);
        cr_assert_gt(steps->points, 2);
        for (size_t step = 0; step < steps->points; step++)
            cr_expect(passes_through(steps->first_score[step], steps->positive_rate[step]) &&
                      passes_through(steps->threshold[step], steps->positive_rate[step]));
    }
}

Test(geometry, the_tangent_touches_the_roc_curve_from_above)
{
    const cutline_report *report = evaluate_csv("cost_ratio=7", binary_rows(900, 0.2, 1))->reports;
    read_plot(PLOT_ROC);
    char *at = strchr(text_at("//line[@class='tangent']/@transform"), '(');
    double x = strtod(at + 1, &at), y = strtod(at, &at);
    double slope = tan(-strtod(strchr(at, '(') + 1, nullptr) * M_PI / 180);
    cr_expect_float_eq(slope, report->negatives / (7 * report->positives), 1e-3);

    read_line(0);
    double closest = INFINITY;
    for (size_t i = 0; i < vertex_count; i++)
        closest = fmin(closest, vertices[i].y - (y - slope * (vertices[i].x - x)));
    cr_expect_float_eq(closest, 0, 0.3);
}

static double counted_cost(const char *csv, double ratio, double threshold)
{
    double cost = 0;
    for (const char *row = strchr(csv, '\n'); row[1]; row = strchr(row + 1, '\n')) {
        bool positive = row[1] == '1', called = strtod(row + 3, nullptr) >= threshold;
        cost += positive == called ? 0 : positive ? ratio : 1;
    }
    return cost;
}

Test(geometry, the_cost_curve_is_what_counting_errors_gives)
{
    for (int rare = 0; rare < 2; rare++) {
        const char *csv = binary_rows(1500, rare ? 0.01 : 0.4, 1);
        const cutline_report *report = evaluate_csv("cost_ratio=2&max_points=40", csv)->reports;
        read_plot(PLOT_COST);
        cr_expect_eq(scale_of('y') == AXIS_LOG, rare);
        read_line(0);
        const cutline_curve *curves[] = {&report->curves.roc, &report->curves.pr};
        for (size_t c = 0; c < 2; c++)
            for (size_t i = 0; i < curves[c]->points; i++) {
                double threshold = curves[c]->threshold[i];
                cr_assert(passes_through(threshold, counted_cost(csv, 2, threshold)));
            }
        expect_marker("minimum", 0, report->recommended.point.threshold,
                      report->recommended.point.cost);
    }
}

Test(geometry, the_costs_of_groups_are_per_case)
{
    evaluate_csv("groups=site", "label,score,site\n1,0.1,a\n0,0.4,a\n0,0.5,a\n1,0.9,a\n"
                                "0,0.2,b\n1,0.6,b\n");
    read_plot(PLOT_COST);
    expect_marker("minimum", 0, 0.9, 1.0 / 4);
    expect_marker("minimum", 1, 0.6, 0);
    expect_marker("minimum", 2, 0.6, 1.0 / 6);
}

Test(geometry, a_constrained_recommendation_is_marked_beside_the_minimum)
{
    evaluate_csv("min_recall=1", "label,score\n1,-5\n0,-4\n0,-3\n0,-2\n1,2\n");
    read_plot(PLOT_COST);
    expect_marker("minimum", 0, 2, 1);
    expect_marker("cut", 0, -5, 3);
}

static void expect_named(size_t index, const char *name)
{
    cr_expect_str_eq(text_at("//text[@class='name'][%zu]", index + 1), name);
    char colour[16];
    snprintf(colour, sizeof colour, "%s", text_at("//polyline[%zu]/@stroke", index + 1));
    cr_expect_str_eq(text_at("//line[@class='swatch'][%zu]/@stroke", index + 1), colour);
}

Test(geometry, each_class_group_and_model_has_its_line_and_its_name)
{
    const evaluation *result = evaluate_csv("", scored_rows(200, 4));
    read_plot(PLOT_ROC);
    for (size_t i = 0; i < 4; i++) {
        expect_curve(i, &result->reports->classes[i].curves.roc);
        expect_named(i, result->class_labels[i].text);
    }
    expect_curve(4, &result->reports->macro.roc);
    expect_named(4, "Macro average");

    result = evaluate_csv("groups=site", binary_rows(300, 0.3, 3));
    read_plot(PLOT_PR);
    for (size_t i = 0; i < 3; i++) {
        expect_curve(i, &result->reports->groups[i].curves.pr);
        expect_named(i, result->group_labels[i].text);
    }
    expect_curve(3, &result->reports->curves.pr);

    result = compare_csv("scores=score,rival", binary_rows(300, 0.3, 1));
    read_plot(PLOT_ROC);
    for (size_t i = 0; i < 2; i++) {
        expect_curve(i, &result->reports[i].curves.roc);
        expect_named(i, i ? "rival" : "score");
    }
}

Test(geometry, a_crowd_names_its_worst_in_order)
{
    const evaluation *result = evaluate_csv("groups=site", binary_rows(6000, 0.5, 150));
    read_plot(PLOT_ROC);
    for (size_t rank = 0; rank < 5; rank++) {
        const char *name = text_at("//text[@class='name'][%zu]", rank + 1);
        size_t named = 0, worse = 0;
        while (strcmp(result->group_labels[named].text, name) != 0)
            cr_assert_lt(++named, 150);
        for (size_t other = 0; other < 150; other++)
            worse += result->reports->groups[other].auroc < result->reports->groups[named].auroc;
        cr_expect_leq(worse, rank);
    }
}

/* The count and percent that stand level with one name and above another. */
static const char *cell(const char *truth, const char *called)
{
    double x = number_at("//text[@class='x'][. = '%s']/@x", called);
    double y = number_at("//text[@class='y'][. = '%s']/@y", truth);
    char path[128];
    snprintf(path, sizeof path, "//text[@class='count'][@x = %f and @y > %f and @y < %f]", x,
             y - 12, y + 12);
    return text_at("concat(%s/text(), ' ', %s/tspan)", path, path);
}

Test(geometry, the_true_class_runs_down_the_side)
{
    evaluate_csv("", "label,prediction\ncat,cat\ncat,dog\ncat,dog\ncat,dog\ndog,dog\neel,cat\n");
    cr_assert(render_svg(PLOT_CONFUSION));
    cr_expect_str_eq(cell("cat", "dog"), "3 75%");
    cr_expect_str_eq(cell("cat", "cat"), "1 25%");
    cr_expect_str_eq(cell("dog", "cat"), "0 0%");
    cr_expect_str_eq(cell("eel", "cat"), "1 100%");
}

Test(geometry, a_thousand_classes_show_the_most_mistaken_with_whole_rows)
{
    const evaluation *result = evaluate_csv("", predicted_rows(9000, 1000));
    cr_assert(render_svg(PLOT_CONFUSION));
    cr_expect_eq(number_at("sum(//text[@class='count']/text())"), 20 * 9);
    const cutline_class *classes = result->reports->classes;
    const cutline_point *first = &classes[(size_t)number_at("//text[@class='y']")].metrics;
    for (size_t i = 0; i < 1000; i++)
        cr_assert_leq(classes[i].metrics.fn + classes[i].metrics.fp, first->fn + first->fp);
}
