/* Macro and micro curves, whole and thinned. */
#include "support/curves.h"
#include "support/draw.h"

static cutline_data draw_classes(unsigned seed)
{
    recipe plan = draw_recipe(seed % 2 ? CUTLINE_MULTICLASS : CUTLINE_MULTILABEL);
    plan.rows += draw_chance(0.3) ? 200 : 0;
    plan.classes += draw_chance(0.2) ? 20 : 0;
    return draw_batch(plan);
}

static const cutline_report *with_points(cutline_data data, size_t max_points)
{
    cutline_options options = cutline_default_options();
    options.max_points = max_points;
    return evaluate(data, options);
}

/* Along straight lines between the points, or in steps as high as their right ends. */
static double height_at(cutline_curve curve, double x, bool steps)
{
    size_t i = 0;
    while (curve.x[i] < x)
        i++;
    if (steps)
        return curve.y[i];
    double along = (x - curve.x[i - 1]) / (curve.x[i] - curve.x[i - 1]);
    return curve.y[i - 1] + along * (curve.y[i] - curve.y[i - 1]);
}

static double area_under(cutline_curve curve)
{
    double area = curve.points ? 0 : NAN;
    for (size_t i = 1; i < curve.points; i++)
        area += (curve.x[i] - curve.x[i - 1]) * (curve.y[i] + curve.y[i - 1]) / 2;
    return area;
}

static void check_mean_height(cutline_curve macro, const cutline_data *data, bool pr)
{
    double x = draw_uniform(), sum = 0, defined = 0;
    for (size_t k = 0; k < data->classes; k++) {
        cuts all = every_cut(samples_of(data, k));
        cutline_curve curve = pr ? whole_pr(all) : whole_roc(all);
        sum += curve.points ? height_at(curve, x, pr) : 0;
        defined += curve.points > 0;
    }
    CHECK(!macro.threshold);
    CHECK_NEAR(macro.points ? height_at(macro, x, false) : NAN, quotient(sum, defined));
}

Test(averaged_curves, macro_curves_are_the_mean_height_and_enclose_the_mean_area)
{
    FOR_SEEDS (300) {
        cutline_data data = draw_classes(seed);
        const cutline_report *report = with_points(data, CUTLINE_ALL_POINTS);
        check_mean_height(report->macro.roc, &data, false);
        check_mean_height(report->macro.pr, &data, true);
        CHECK_NEAR(area_under(report->macro.roc), report->macro.auroc);
        CHECK_NEAR(area_under(report->macro.pr), report->macro.auprc);
        CHECK_NEAR(area_under(report->micro.roc), report->micro.auroc);
    }
}

Test(averaged_curves, thinning_keeps_its_bound)
{
    FOR_SEEDS (300) {
        cutline_data data = draw_classes(seed);
        size_t max_points = (size_t)DRAW_FROM(3, 4, 10, 40, 256);
        const cutline_report *whole = with_points(data, CUTLINE_ALL_POINTS);
        const cutline_report *thinned = with_points(data, max_points);
        check_thinning(&thinned->macro.roc, whole->macro.roc, max_points);
        check_thinning(&thinned->macro.pr, whole->macro.pr, max_points);
        check_thinning(&thinned->micro.roc, whole->micro.roc, max_points);
        check_thinning(&thinned->micro.pr, whole->micro.pr, max_points);
    }
}

Test(averaged_curves, stay_without_the_class_curves_but_not_without_points)
{
    cutline_data data = draw_batch((recipe){.task = CUTLINE_MULTICLASS, .rows = 90, .classes = 3});
    cutline_options options = cutline_default_options();
    options.class_curves = false;
    const cutline_report *averaged = evaluate(data, options);
    CHECK(averaged->macro.roc.points && averaged->micro.pr.points);
    CHECK(!averaged->weighted.roc.points && !averaged->classes[0].curves.roc.points);
    const cutline_report *bare = with_points(data, 0);
    CHECK(!bare->macro.roc.points && !bare->micro.pr.points &&
          !bare->classes[0].curves.cost.points);
}
