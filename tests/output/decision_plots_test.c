/* The plots that explain a threshold show what counting the rows gives. */
#include "tests/output/ruler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(decision_plots, .fini = forget_case, .timeout = 60);

/* The rows of one class that score `threshold` or more. */
static double called(const char *csv, int truth, double threshold)
{
    double count = 0;
    for (const char *row = strchr(csv, '\n'); row[1]; row = strchr(row + 1, '\n'))
        count += row[1] - '0' == truth && strtod(row + 3, nullptr) >= threshold;
    return count;
}

static void expect_upright(const char *part, double x)
{
    cr_expect_float_eq(number_at("//line[@class='%s']/@x1", part), place(x, 1).x, 0.05);
    cr_expect_float_eq(number_at("//line[@class='%s']/@x2", part), place(x, 1).x, 0.05);
}

Test(decision_plots, each_bar_is_as_high_as_its_scores_are_many)
{
    const char *csv = binary_rows(2000, 0.3, 1);
    const cutline_report *report = evaluate_csv("threshold=0.4", csv)->reports;
    read_plot(PLOT_HISTOGRAM);
    for (int truth = 0; truth < 2; truth++) {
        const char *part = truth ? "positive" : "negative";
        double sum = 0;
        for (size_t i = 1; (double)i <= number_at("count(//rect[@class='%s'])", part); i++) {
            char *at = strstr(text_at("//rect[@class='%s'][%zu]/title", part, i), "from ") + 5;
            const double low = strtod(at, &at), high = strtod(at + 4, nullptr);
            const double count = called(csv, truth, low) - called(csv, truth, high);
            const xy corner = place(low, count);
            sum += count;
            if (fabs(high - low - 0.02) > 1e-9) /* an end bar, which is drawn to a round number */
                continue;
            cr_expect_float_eq(number_at("//rect[@class='%s'][%zu]/@x", part, i), corner.x, 0.3);
            cr_expect_float_eq(number_at("//rect[@class='%s'][%zu]/@y", part, i), corner.y, 0.05);
        }
        cr_expect_eq(sum, called(csv, truth, 0));
        cr_expect_gt(number_at("count(//rect[@class='%s'])", part), 25);
    }
    expect_upright("cut", report->recommended.deploy_threshold);
    expect_upright("in-use", 0.4);
}

Test(decision_plots, a_histogram_is_readable_at_one_positive_in_a_thousand)
{
    const cutline_report *report = evaluate_csv("cost_ratio=50", rare_rows(60'000))->reports;
    read_plot(PLOT_HISTOGRAM);
    cr_expect(scale_of('x') == AXIS_LOGIT && scale_of('y') == AXIS_LOG);
    cr_expect_gt(number_at("count(//rect[@class='positive'][@height > 20])"), 8);
    cr_expect_gt(number_at("count(//rect[@class='negative'][@height > 20])"), 15);
    expect_upright("cut", report->recommended.deploy_threshold);
    cr_expect_eq(strncmp(text_at("//rect[@class='frame']/@data-x"), "logit ", 6), 0);
}

Test(decision_plots, lower_scores_keep_their_own_scale)
{
    evaluate_csv("direction=lower&cost_ratio=3",
                 "label,score\n1,12\n1,30\n0,41\n1,55\n0,68\n0,90\n");
    read_plot(PLOT_HISTOGRAM);
    expect_upright("cut", 60);
    cr_expect_float_eq(number_at("//rect[@class='positive'][1]/@x"), place(12, 0).x, 12);
    cr_expect_float_eq(number_at("//rect[@class='negative'][1]/@x"), place(41, 0).x, 12);
    read_plot(PLOT_THRESHOLDS);
    read_line(1);
    cr_expect(passes_through(35, 2.0 / 3) && passes_through(60, 1));
}

Test(decision_plots, the_rates_at_each_threshold_are_counted)
{
    const char *csv = binary_rows(2000, 0.3, 1);
    evaluate_csv("", csv);
    read_plot(PLOT_THRESHOLDS);
    for (int tenths = 1; tenths <= 9; tenths++) {
        const double at = tenths / 10.0, tp = called(csv, 1, at), alerts = tp + called(csv, 0, at);
        const double rates[] = {tp / alerts, tp / called(csv, 1, 0), alerts / 2000};
        for (size_t line = 0; line < 3; line++) {
            read_line(line);
            cr_expect(passes_through(at, rates[line]), "line %zu at %g", line, at);
        }
    }
}

Test(decision_plots, gains_and_net_benefit_are_counted)
{
    const char *csv = binary_rows(200, 0.3, 1);
    const cutline_report *report = evaluate_csv("", csv)->reports;
    for (int tenths = 2; tenths <= 6; tenths++) {
        const double at = tenths / 10.0, tp = called(csv, 1, at), fp = called(csv, 0, at);
        read_plot(PLOT_GAINS);
        read_line(0);
        cr_expect(passes_through((tp + fp) / 200, tp / report->positives));
        expect_marker("cut", 0, report->recommended.point.alert_rate,
                      report->recommended.point.recall);
        read_plot(PLOT_NET_BENEFIT);
        read_line(0);
        cr_expect(passes_through(at, (tp - fp * at / (1 - at)) / 200));
    }
    read_line((size_t)number_at("count(//polyline)") - 1);
    cr_expect(passes_through(0.2, (report->positives - report->negatives / 4) / 200));
}

Test(decision_plots, points_are_marked_with_their_intervals)
{
    const cutline_target_point *points =
        evaluate_csv("at=fpr:0.1,recall:0.9&bootstrap=100", binary_rows(900, 0.2, 1))
            ->reports->points;
    const cutline_point *first = &points[0].point, *second = &points[1].point;
    const cutline_interval recall = points[0].intervals->recall, fpr = points[1].intervals->fpr,
                           precision = points[1].intervals->precision;
    read_plot(PLOT_ROC);
    expect_marker("point", 0, first->fpr, first->recall);
    expect_marker("point", 1, second->fpr, second->recall);
    expect_segment("interval", 0, (xy){first->fpr, recall.low}, (xy){first->fpr, recall.high});
    expect_segment("interval", 1, (xy){fpr.low, second->recall}, (xy){fpr.high, second->recall});
    read_plot(PLOT_PR);
    expect_marker("point", 1, second->recall, second->precision);
    expect_segment("interval", 2, (xy){second->recall, precision.low},
                   (xy){second->recall, precision.high});
    read_plot(PLOT_THRESHOLDS);
    expect_upright("point", points[0].deploy_threshold);
}

/* The height of the line that was last read, in pixels. */
static double height_at(double x)
{
    size_t i = 1;
    while (i + 1 < vertex_count && vertices[i].x < x)
        i++;
    const xy a = vertices[i - 1], b = vertices[i];
    return a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
}

Test(decision_plots, a_log_scale_shows_the_false_alarms_that_thinning_drops)
{
    const cutline_report *report =
        evaluate_csv("x_scale=log&at=fpr:0.0001,fpr:0.001,fpr:0.01", binary_rows(80'000, 0.5, 1))
            ->reports;
    read_plot(PLOT_ROC);
    cr_expect_eq(scale_of('x'), AXIS_LOG);
    cr_expect_gt(report->curves.roc.max_error, 0);
    read_line(0);
    for (size_t i = 0; i < 3; i++) {
        const cutline_point *at = &report->points[i].point;
        expect_marker("point", i, at->fpr, at->recall);
        cr_expect_float_eq(height_at(place(at->fpr, 0).x), place(1, at->recall).y, 4);
    }
    read_line(1);
    cr_expect_float_eq(height_at(place(0.1, 0).x), place(1, 0.1).y, 0.3, "chance");
}

static void expect_worst_first(const evaluation *result, double (*merit)(const cutline_report *))
{
    const cutline_report *groups = result->reports->groups;
    const size_t count = result->reports->group_count;
    for (size_t row = 0; row < count && row < 30; row++) {
        const char *name = text_at("//text[@class='y'][%zu]", row + 1);
        size_t named = 0, worse = 0;
        while (strcmp(result->group_labels[named].text, name) != 0)
            cr_assert_lt(++named, count);
        for (size_t other = 0; other < count; other++)
            worse += merit(&groups[other]) < merit(&groups[named]);
        cr_expect_leq(worse, row);
        cr_expect_float_eq(number_at("//circle[@class='group'][%zu]/@cx", row + 1),
                           place(fabs(merit(&groups[named])), 0).x, 0.05);
        cr_expect_eq(number_at("//circle[@class='group'][%zu]/@cy", row + 1),
                     number_at("//text[@class='y'][%zu]/@y", row + 1));
        if (row > 0)
            continue;
        const cutline_intervals *own = groups[named].intervals;
        const cutline_interval range = merit(&groups[named]) > 0 ? own->auroc : own->fpr;
        cr_expect_float_eq(number_at("//line[@class='interval']/@x1"), place(range.low, 0).x, 0.05);
        cr_expect_float_eq(number_at("//line[@class='interval']/@x2"), place(range.high, 0).x,
                           0.05);
    }
}

static double auroc_of(const cutline_report *group)
{
    return group->auroc;
}

static double lack_of_false_alarms(const cutline_report *group)
{
    return -group->metrics.fpr;
}

Test(decision_plots, groups_run_from_the_worst_with_intervals_unasked)
{
    const char *csv = binary_rows(6000, 0.4, 50);
    const evaluation *result = evaluate_csv("format=svg&plot=groups&groups=site", csv);
    read_plot(PLOT_GROUPS);
    expect_worst_first(result, auroc_of);
    expect_upright("all", result->reports->auroc);
    cr_expect_str_eq(text_at("/svg/desc"), "The 30 worst of 50; 95% intervals");

    result = evaluate_csv("format=svg&plot=groups&groups=site&fields=metrics.fpr", csv);
    read_plot(PLOT_GROUPS);
    expect_worst_first(result, lack_of_false_alarms);
}
