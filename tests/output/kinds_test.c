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

/* `drawn` has a letter for each plot that must exist: ROC, PR, $ for cost, matrix, calibration.
 * The others must be refused with `reason`, and the HTML report must have just the same plots. */
static void expect_plots(const char *drawn, const char *reason)
{
    for (plot_kind plot = PLOT_ROC; plot <= PLOT_CALIBRATION; plot++) {
        const problem *failure = &case_context()->problem;
        bool exists = render_svg(plot);
        cr_assert_eq(exists, strchr(drawn, "rp$mc"[plot]) != nullptr, "plot %d: %s", plot,
                     exists ? "drawn" : failure->detail);
        if (exists)
            expect_sound_svg();
        else
            cr_expect(failure->kind == PROBLEM_INVALID_OPTION && strstr(failure->detail, reason),
                      "%s", failure->detail);
    }
    render_html();
    cr_expect_eq(number_at("count(//div[@class='plots']/svg)"), strlen(drawn));
    cr_expect_eq(number_at("count(//script | //link | //@src | //@href)"), 0);
}

Test(kinds, binary)
{
    static const char *const queries[] = {"",
                                          "bootstrap=20",
                                          "max_points=all",
                                          "objective=mcc",
                                          "min_recall=1&min_precision=1",
                                          "cost_ratio=1e-9"};
    for (size_t i = 0; i < countof(queries); i++) {
        evaluate_csv(queries[i], binary_rows(20000, 0.1, 1));
        expect_plots("rp$mc", "");
    }
}

Test(kinds, without_curves)
{
    evaluate_csv("max_points=0", binary_rows(50, 0.5, 1));
    expect_plots("m", "max_points=0");
    evaluate_csv("", predicted_rows(50, 2));
    expect_plots("m", "only predictions");
    evaluate_csv("groups=site", predicted_rows(50, 3));
    expect_plots("m", "only predictions");
}

Test(kinds, one_class)
{
    evaluate_csv("", "label,score\n1,0.2\n1,0.7\n");
    expect_plots("p$mc", "both positive and negative");
    evaluate_csv("", "label,score\n0,0.2\n");
    expect_plots("mc", "positive");
    evaluate_csv("positive=sick", "label,score\nsick,0.2\n");
    expect_plots("p$mc", "both positive and negative");
}

Test(kinds, scores_on_any_scale)
{
    static const char *const tables[] = {
        "label,score\n0,-1.7e308\n1,1.7e308\n0,0\n", "label,score\n0,-9\n1,-3\n0,-4\n",
        "label,score\n0,7\n1,7\n", "label,score\n0,1e-300\n1,1e-200\n1,1e300\n",
        "label,score\n0,1e16\n1,1.0000000000000002e16\n"};
    for (size_t i = 0; i < countof(tables); i++) {
        evaluate_csv("", tables[i]);
        expect_plots("rp$m", "scores in [0, 1]");
    }
    evaluate_csv("", "label,score\n0,-5e-324\n1,5e-324\n"); /* probabilities, but for rounding */
    expect_plots("rp$mc", "");
}

Test(kinds, weights_on_any_scale)
{
    evaluate_csv("weights=w", "label,score,w\n0,0.1,1e60\n1,0.4,3e60\n0,0.6,1e59\n");
    expect_plots("rp$mc", "");
    evaluate_csv("weights=w", "label,score,w\n0,0.1,1e-60\n1,0.4,3e-60\n0,0.6,1e-61\n");
    expect_plots("rp$mc", "");
}

Test(kinds, many_classes)
{
    static const size_t counts[] = {3, 12, 13, 26, 31, 100};
    for (size_t i = 0; i < countof(counts); i++) {
        evaluate_csv("", scored_rows(4 * counts[i], counts[i]));
        expect_plots("rp$mc", "");
    }
    evaluate_csv("", scored_rows(1000, 1000));
    expect_plots("rpm", "set max_points");
    evaluate_csv("max_points=16", scored_rows(202, 101));
    expect_plots("rp$mc", "");
}

Test(kinds, multilabel)
{
    evaluate_csv("", "{\"labels\": [[1, 1], [0, 1], [0, 0]],"
                     " \"scores\": [[0.9, 0.6], [0.2, 0.4], [0.3, 0.5]]}");
    expect_plots("rp$c", "no confusion matrix");
}

Test(kinds, groups)
{
    evaluate_csv("groups=site&confidence=0.9", binary_rows(400, 0.3, 12));
    expect_plots("rp$mc", "");
    evaluate_csv("groups=site", binary_rows(9000, 0.3, 3000));
    expect_plots("rp$mc", "");
    cr_expect_eq(number_at("count(//section[h2='Groups, at threshold 0.5']//tbody/tr)"), 3000);
    evaluate_csv("groups=site", scored_rows(60, 3));
    expect_plots("rp$mc", "");
}

Test(kinds, comparison)
{
    compare_csv("scores=score,rival&confidence=0.95", binary_rows(400, 0.3, 1));
    expect_plots("rp$c", "Evaluate one model");
    compare_csv("scores=score,rival&groups=site", binary_rows(400, 0.3, 3));
    expect_plots("rp$c", "Evaluate one model");
    cr_expect_eq(
        number_at("count(//section[h2='Groups, at threshold 0.5'][.//th='rival']//tbody/tr)"), 3);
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
