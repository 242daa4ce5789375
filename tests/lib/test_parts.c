/* Any set of parts gives the whole report's values to the last bit, and nothing besides. */
#include "support/draw.h"
#include "support/figures.h"
#include "support/rows.h"
#include "support/runtimes.h"

#include <string.h>

#define PART CUTLINE_PART

static bool has(const char *path, const char *word)
{
    return strstr(path, word) != nullptr;
}

static cutline_parts curve_parts(const char *path)
{
    static const struct {
        const char *word;
        cutline_parts part;
    } curves[] = {{"curves.cost", PART(COST_CURVE)},
                  {"calibration", PART(CALIBRATION_CURVE)},
                  {"gains", PART(GAINS_CURVE)},
                  {"histogram", PART(HISTOGRAM)},
                  {"net_benefit", PART(NET_BENEFIT_CURVE)},
                  {"isotonic", PART(ISOTONIC_CURVE)},
                  {".roc.", PART(ROC_CURVE)},
                  {".pr.", PART(PR_CURVE)}};
    for (size_t i = 0; i < countof(curves); i++)
        if (has(path, curves[i].word))
            return curves[i].part;
    return 0;
}

static bool is_area(const char *path)
{
    return has(path, "auroc") || has(path, "auprc");
}

static cutline_parts kind_parts(const char *path)
{
    if (has(path, "at_recommended"))
        return PART(AT_RECOMMENDED);
    if (has(path, "recommended"))
        return PART(RECOMMENDED) |
               (has(path, "holdout") || has(path, "stability") ? PART(BOOTSTRAP) : 0);
    if (has(path, "micro") && (is_area(path) || curve_parts(path)))
        return PART(MICRO_AREAS) | curve_parts(path);
    if (curve_parts(path))
        return curve_parts(path) | (has(path, "macro") ? PART(MACRO_CURVES) : 0);
    if (is_area(path))
        return has(path, "ovo") ? PART(HAND_TILL) : PART(AREAS);
    if (has(path, "log_loss") || has(path, "brier") || (has(path, "ece") && !has(path, "prece")))
        return PART(LOSSES);
    static const char *const always[] = {"task",      "rows",       "scored",
                                         "positives", "negatives",  "prevalence",
                                         "support",   "confidence", "metrics.threshold"};
    for (size_t i = 0; i < countof(always); i++)
        if (has(path, always[i]))
            return 0;
    return PART(METRICS);
}

static cutline_parts extra_parts(const char *path, cutline_task task)
{
    if (has(path, "points."))
        return PART(POINTS) | (has(path, "intervals") ? PART(BOOTSTRAP) : 0);
    if (task == CUTLINE_MULTICLASS && has(path, "ece") && !has(path, "prece"))
        return PART(TOP_LABEL);
    return has(path, "separation")        ? PART(SEPARATION)
           : has(path, "logistic")        ? PART(CALIBRATION)
           : has(path, "kappa_quadratic") ? PART(KAPPA_QUADRATIC)
                                          : 0;
}

/* All of these must be computed for the figure to appear, as docs/library.md lists them. */
static cutline_parts parts_of(const char *path, cutline_task task)
{
    const cutline_parts of_group = has(path, "groups") ? PART(GROUPS) : 0;
    if (extra_parts(path, task))
        return extra_parts(path, task) | of_group | (has(path, "classes") ? PART(CLASSES) : 0);
    cutline_parts parts = kind_parts(path) | of_group;
    if (has(path, "intervals") && task != CUTLINE_BINARY && is_area(path) && !has(path, "classes"))
        parts |= PART(AVERAGE_INTERVALS);
    else if (has(path, "intervals"))
        parts |= has(path, "auprc") || has(path, "f1") || has(path, "f_beta") ? PART(BOOTSTRAP)
                                                                              : PART(INTERVALS);
    bool detail = has(path, "recommended") || has(path, "curves") || has(path, "intervals");
    if (task == CUTLINE_BINARY ? has(path, "classes.0") && (detail || has(path, "auprc"))
                               : has(path, "classes") && detail)
        parts |= PART(CLASSES);
    return parts;
}

static cutline_parts with_needs(cutline_parts parts)
{
    for (size_t pass = 0; pass < CUTLINE_PART_COUNT; pass++) {
#define X(name, by_default, needs) parts |= parts & PART(name) ? (needs) : 0;
        CUTLINE_PARTS(X)
#undef X
    }
    return parts;
}

/* `found` and the cases needed are 0, not NaN, where there is no recommendation. */
static bool is_empty(const figure *found)
{
    bool zero_is_empty = found && (has(found->path, "found") || has(found->path, "needed"));
    for (size_t i = 0; found && i < found->count; i++)
        if (zero_is_empty ? found->values[i] != 0 : !isnan(found->values[i]))
            return false;
    return true;
}

/* A warning about an interval or a class's recommendation needs that to be computed too. */
static void check_warnings(const figure *found, const figure *whole, cutline_parts wanted)
{
    auto raised = (cutline_warnings)found->values[0];
    for (cutline_warning w = 0; w < CUTLINE_WARNING_COUNT; w++) {
        cutline_parts concerned = cutline_warning_parts(w) & wanted;
        bool due = ((cutline_warnings)whole->values[0] >> w & 1) && concerned;
        bool optional = !(concerned & ~(PART(INTERVALS) | PART(BOOTSTRAP))) ||
                        (has(found->path, "classes") && !(concerned & ~PART(RECOMMENDED)) &&
                         !(with_needs(wanted) & PART(CLASSES)));
        if (raised >> w & 1 ? !due : due && !optional)
            fail("%s is wrong about %s", found->path, cutline_warning_code(w));
    }
}

static void check_subset(const figure *some, const figure *whole, cutline_task task,
                         cutline_parts wanted)
{
    const cutline_parts computed = with_needs(wanted);
    for (const figure *next = some; whole; whole = whole->next) {
        const figure *found = find_figure(next, whole->path);
        next = found ? found : next;
        if (has(whole->path, "warnings")) {
            if (found)
                check_warnings(found, whole, wanted);
        } else if (parts_of(whole->path, task) & ~computed) {
            if (!is_empty(found))
                fail("%s is there with parts %#llx", whole->path, (unsigned long long)wanted);
        } else if (!is_empty(whole)) {
            if (!found || found->count != whole->count)
                fail("%s is missing with parts %#llx", whole->path, (unsigned long long)wanted);
            for (size_t i = 0; i < whole->count; i++)
                check_near(whole->path, found->values[i], whole->values[i], 0);
        }
    }
}

static cutline_parts draw_parts()
{
    const cutline_parts half = draw_bits();
    return draw_chance(0.5) ? half & draw_bits() : half;
}

static cutline_options draw_options(const cutline_data *data)
{
    cutline_options options = cutline_default_options();
    static const cutline_target target = {CUTLINE_AT_RECALL, 0.7};
    options.parts = CUTLINE_ALL_PARTS;
    options.at = &target;
    options.at_count = data->scores && draw_chance(0.5);
    options.cost_ratio = DRAW_FROM(1, 7);
    options.confidence = DRAW_FROM(NAN, 0.9);
    options.bootstrap = (size_t)DRAW_FROM(0, 0, 20);
    options.max_points = (size_t)DRAW_FROM(0, 5, 256);
    options.class_curves = draw_chance(0.8);
    options.top_k = data->task == CUTLINE_MULTICLASS && data->scores;
    options.prevalence = data->task == CUTLINE_BINARY ? DRAW_FROM(NAN, 0.03) : NAN;
    return options;
}

Test(parts, any_set_gives_its_share_of_the_whole_report)
{
    FOR_SEEDS (450) {
        recipe plan = draw_recipe(TASK_OF(seed));
        plan.groups = draw_chance(0.3) ? 2 : 0;
        cutline_data data = draw_batch(plan);
        if (data.predictions && draw_chance(0.3))
            data.scores = nullptr;
        cutline_options options = draw_options(&data);
        const figure *whole = report_figures(evaluate(data, options));
        const cutline_parts sets[] = {0, (cutline_parts)1 << draw_below(CUTLINE_PART_COUNT),
                                      draw_parts(), draw_parts()};
        for (size_t i = 0; i < countof(sets); i++) {
            options.parts = sets[i];
            check_subset(report_figures(evaluate(data, options)), whole, data.task, sets[i]);
        }
    }
}

Test(parts, a_large_batch_gives_the_same_values_on_threads)
{
    FOR_SEEDS (6) {
        cutline_data data = draw_batch(
            (recipe){TASK_OF(seed), 70'000, 3, .masses = seed < 3 ? UNIT_MASSES : WEIGHTS});
        cutline_options options = cutline_default_options();
        const figure *whole = report_figures(evaluate(data, options));
        for (size_t index = 0; index < CUTLINE_PART_COUNT; index++) {
            options.parts = (cutline_parts)1 << index;
            check_subset(report_figures(evaluate_on(&TWO_THREADS, data, options)), whole, data.task,
                         options.parts);
        }
    }
}

static size_t allocations_for(cutline_data data, cutline_parts parts)
{
    meter counts = {};
    const cutline_runtime runtime = metered(&counts, nullptr);
    cutline_options options = cutline_default_options();
    options.bootstrap = 20;
    options.parts = parts;
    cutline_report *report;
    CHECK(cutline_evaluate(&data, &options, &runtime, &report, nullptr) == CUTLINE_OK);
    cutline_report_free(report);
    return counts.allocations;
}

Test(parts, what_is_not_wanted_is_not_computed)
{
    FOR_SEEDS (3) {
        cutline_data data = draw_batch((recipe){TASK_OF(seed), 1000, 4, .groups = 3});
        size_t areas = allocations_for(data, PART(AREAS));
        CHECK(allocations_for(data, PART(METRICS)) < areas); /* it sorts nothing */
        CHECK(5 * areas < allocations_for(data, CUTLINE_ALL_PARTS));
    }
}

Test(parts, a_pair_has_the_tests_of_the_wanted_parts)
{
    cutline_data data = draw_batch((recipe){.rows = 100});
    const double *scores[] = {data.scores, draw_batch((recipe){.rows = 100}).scores};
    cutline_options options = cutline_default_options();
    const cutline_pair *whole = compare(data, scores, 2, options)->pairs;
    options.parts = PART(AREAS);
    const cutline_pair *ranks = compare(data, scores, 2, options)->pairs;
    CHECK(ranks->p_value == whole->p_value && ranks->interval.low == whole->interval.low);
    CHECK(isnan(ranks->mcnemar_p_value) && isnan(ranks->cost_difference) && !ranks->warnings);
    options.parts = PART(METRICS) | PART(RECOMMENDED);
    const cutline_pair *cuts = compare(data, scores, 2, options)->pairs;
    CHECK(cuts->mcnemar_p_value == whole->mcnemar_p_value && isnan(cuts->p_value));
    CHECK(cuts->cost_difference == whole->cost_difference);
}
