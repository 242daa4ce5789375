/* Every kind of report is drawn, within bounds, or refused with a reason. */
#include "tests/output/rendering.h"

#include <stdcountof.h>
#include <stdlib.h>
#include <string.h>

TestSuite(kinds, .fini = forget_case, .timeout = 60);

static void expect_sound_svg()
{
    cr_expect_lt(rendered_bytes(), 400000);
    cr_expect_str_neq(text_at("/svg[@role='img']/title"), "");
    cr_expect_eq(number_at("count(//text[contains(., 'nan') or contains(., 'inf')])"), 0);
    cr_expect_eq(number_at("count(//text[@x < 0 or @x > /svg/@width or @y > /svg/@height])"), 0);
    cr_expect_eq(number_at("count(//text[@class='name'][@y < sum(//rect[@class='frame']/@y |"
                           " //rect[@class='frame']/@height)])"),
                 0, "the legend covers the data");
    cr_expect_gt(number_at("count(//text[@class='x'])"), 0);
    cr_expect_gt(number_at("count(//text[@class='y'])"), 0);
}

/* `drawn` has a letter for each plot that must exist: ROC, PR, $ for cost, matrix, calibration,
 * histogram, thresholds, gains, net benefit, and / for groups. Of the first five, the others must
 * be refused with `reason`. The HTML report must have no plot that does not exist. */
static void expect_plots(const char *drawn, const char *reason)
{
    static const char letters[] = "rp$mchtgn/";
    static_assert(sizeof letters - 1 == PLOT_SERIES);
    for (plot_kind plot = PLOT_ROC; plot < PLOT_SERIES; plot++) {
        const problem *failure = &case_context()->problem;
        bool exists = render_svg(plot);
        cr_assert_eq(exists, strchr(drawn, letters[plot]) != nullptr, "plot %d: %s", plot,
                     exists ? "drawn" : failure->detail);
        if (exists)
            expect_sound_svg();
        else
            cr_expect(failure->kind == PROBLEM_INVALID_OPTION &&
                          (plot > PLOT_CALIBRATION || strstr(failure->detail, reason)),
                      "%s", failure->detail);
    }
    render_html();
    for (plot_kind plot = PLOT_ROC; plot < PLOT_SERIES; plot++) {
        const double shown = number_at("count(//svg[contains(@class, 'plot %s')])",
                                       option_describe(OPTION_PLOT)->choices[plot]);
        const bool exists = strchr(drawn, letters[plot]);
        cr_expect(plot <= PLOT_CALIBRATION ? shown == exists : shown <= exists, "plot %d", plot);
    }
    cr_expect_eq(number_at("count(//script | //link | //@src | //@href)"), 0);
}

Test(kinds, binary)
{
    static const char *const queries[] = {
        "",
        "bootstrap=20",
        "max_points=all",
        "objective=mcc",
        "min_recall=1&min_precision=1",
        "cost_ratio=1e-9",
        "x_scale=log",
        "max_points=3",
        "direction=lower&x_scale=log&threshold=0.4",
        "at=fpr:0,precision:1,alerts:0,recall:0,threshold:9&bootstrap=9"};
    for (size_t i = 0; i < countof(queries); i++) {
        evaluate_csv(queries[i], binary_rows(20000, 0.1, 1));
        expect_plots(strstr(queries[i], "lower") ? "rp$mhtg" : "rp$mchtgn", "");
    }
}

Test(kinds, without_curves)
{
    evaluate_csv("max_points=0", binary_rows(50, 0.5, 1));
    expect_plots("m", "max_points=0");
    evaluate_csv("", predicted_rows(50, 2));
    expect_plots("m", "only predictions");
    evaluate_csv("groups=site", predicted_rows(50, 3));
    expect_plots("m/", "only predictions");
}

Test(kinds, one_class)
{
    evaluate_csv("", "label,score\n1,0.2\n1,0.7\n");
    expect_plots("p$mchtn", "both positive and negative");
    evaluate_csv("", "label,score\n0,0.2\n");
    expect_plots("mchtn", "positive");
    evaluate_csv("positive=sick", "label,score\nsick,0.2\n");
    expect_plots("p$mchtn", "both positive and negative");
}

Test(kinds, scores_on_any_scale)
{
    static const char *const tables[] = {
        "label,score\n0,-1.7e308\n1,1.7e308\n0,0\n", "label,score\n0,-9\n1,-3\n0,-4\n",
        "label,score\n0,7\n1,7\n", "label,score\n0,1e-300\n1,1e-200\n1,1e300\n",
        "label,score\n0,1e16\n1,1.0000000000000002e16\n"};
    for (size_t i = 0; i < countof(tables); i++) {
        evaluate_csv("", tables[i]);
        expect_plots("rp$mhtg", "scores in [0, 1]");
        evaluate_csv("x_scale=log", tables[i]);
        expect_plots("rp$mhtg", "scores in [0, 1]");
    }
    evaluate_csv("", "label,score\n0,-5e-324\n1,5e-324\n"); /* probabilities, but for rounding */
    expect_plots("rp$mchtgn", "");
}

Test(kinds, weights_on_any_scale)
{
    evaluate_csv("weights=w", "label,score,w\n0,0.1,1e60\n1,0.4,3e60\n0,0.6,1e59\n");
    expect_plots("rp$mchtgn", "");
    evaluate_csv("weights=w", "label,score,w\n0,0.1,1e-60\n1,0.4,3e-60\n0,0.6,1e-61\n");
    expect_plots("rp$mchtgn", "");
}

Test(kinds, many_classes)
{
    static const size_t counts[] = {3, 12, 13, 26, 31, 100};
    for (size_t i = 0; i < countof(counts); i++) {
        evaluate_csv("", scored_rows(4 * counts[i], counts[i]));
        expect_plots("rp$mcgn", "");
    }
    evaluate_csv("", scored_rows(1000, 1000));
    expect_plots("rpm", "set max_points");
    evaluate_csv("max_points=16", scored_rows(202, 101));
    expect_plots("rp$mcgn", "");
}

Test(kinds, multilabel)
{
    evaluate_csv("", "{\"labels\": [[1, 1], [0, 1], [0, 0]],"
                     " \"scores\": [[0.9, 0.6], [0.2, 0.4], [0.3, 0.5]]}");
    expect_plots("rp$cgn", "no confusion matrix");
}

Test(kinds, groups)
{
    evaluate_csv("groups=site&confidence=0.9", binary_rows(400, 0.3, 12));
    expect_plots("rp$mchtgn/", "");
    evaluate_csv("groups=site", binary_rows(9000, 0.3, 3000));
    expect_plots("rp$mchtgn/", "");
    cr_expect_eq(number_at("count(//section[h2='Groups, at threshold 0.5']//tbody/tr)"), 3000 + 2);
    evaluate_csv("groups=site", scored_rows(60, 3));
    expect_plots("rp$mcgn/", "");
}

Test(kinds, comparison)
{
    compare_csv("scores=score,rival&confidence=0.95", binary_rows(400, 0.3, 1));
    expect_plots("rp$cgn", "Evaluate one model");
    compare_csv("scores=score,rival&groups=site", binary_rows(400, 0.3, 3));
    expect_plots("rp$cgn/", "Evaluate one model");
    cr_expect_eq(
        number_at("count(//section[h2='Groups of \"rival\", at threshold 0.5']//tbody/tr)"), 3 + 2);
}

static void expect_same_alone(const char *asked, const char *rows)
{
    for (plot_kind plot = PLOT_ROC; plot < PLOT_SERIES; plot++) {
        if (strstr(asked, "x_scale") &&
            (plot == PLOT_PR || plot == PLOT_CONFUSION || plot == PLOT_GROUPS))
            continue;
        document whole = {.ctx = case_context()}, alone = whole;
        const evaluation *result = evaluate_csv(asked, rows);
        const cutline_parts all = result->settings.parts;
        const char *absent = plot_draw(&whole, result, plot);
        char query[200];
        snprintf(query, sizeof query, "format=svg&plot=%s&%s",
                 option_describe(OPTION_PLOT)->choices[plot], asked);
        result = evaluate_csv(query, rows);
        cr_expect_eq(plot_draw(&alone, result, plot), absent, "%s", query);
        cr_expect(absent || (alone.length == whole.length &&
                             memcmp(alone.text, whole.text, alone.length) == 0),
                  "%s", query);
        cr_expect_lt(2 * __builtin_popcountll(result->settings.parts), __builtin_popcountll(all));
        document_free(&whole);
        document_free(&alone);
    }
}

Test(kinds, a_plot_by_itself_is_the_same_from_under_half_of_the_parts)
{
    expect_same_alone("at=fpr:0.1&bootstrap=20&cost_ratio=3", binary_rows(2000, 0.2, 1));
    expect_same_alone("x_scale=log", rare_rows(5000));
    expect_same_alone("groups=site&confidence=0.95", binary_rows(2000, 0.2, 20));
    expect_same_alone("", scored_rows(200, 4));
    expect_same_alone("groups=site&confidence=0.95", scored_rows(200, 14));
}

static size_t allocations_left;

static void *failing_reallocate(void *unused, void *block, size_t size)
{
    (void)unused;
    if (size > 0)
        return allocations_left-- > 0 ? realloc(block, size) : nullptr;
    free(block);
    return nullptr;
}

Test(kinds, a_failed_allocation_fails_the_document)
{
    const evaluation *result = evaluate_csv("groups=site", binary_rows(400, 0.3, 4));
    context scarce = {.limits = case_context()->limits, .runtime.reallocate = failing_reallocate};
    size_t allowed = 0;
    for (bool failed = true; failed; allowed++) {
        allocations_left = allowed;
        document out = {.ctx = &scarce};
        write_html(&out, result);
        failed = out.failed;
        cr_assert(failed || strstr(out.text, "</html>"));
        document_free(&out);
    }
    cr_expect_gt(allowed, 2);
}
