#include "figures.h"

#include <stdio.h>
#include <string.h>

/* Where in a result the next figures lie. */
typedef struct place {
    figure **list;
    char path[sizeof((figure *)nullptr)->path];
} place;

figure *push_figure(figure **list, const char *path, const double *values, size_t count)
{
    figure *added = scratch(1, sizeof *added + count * sizeof(double));
    CHECK(strlen(path) < sizeof added->path);
    memcpy(added->path, path, strlen(path));
    if (count)
        memcpy(added->values, values, count * sizeof(double));
    added->count = count;
    added->next = *list;
    *list = added;
    return added;
}

static place inside(place at, const char *name)
{
    size_t length = strlen(at.path);
    CHECK(length + strlen(name) + 1 < sizeof at.path);
    if (length)
        at.path[length++] = '.';
    memcpy(at.path + length, name, strlen(name) + 1);
    return at;
}

static place element(place at, const char *name, size_t index)
{
    char number[24];
    snprintf(number, sizeof number, "%zu", index);
    return inside(inside(at, name), number);
}

static void add_array(place at, const double *values, size_t count)
{
    push_figure(at.list, at.path, values, values ? count : 0);
}

static void add_number(place at, double value)
{
    add_array(at, &value, 1);
}

static void add_interval(place at, const cutline_interval *interval)
{
    add_array(at, (double[]){interval->low, interval->high}, 2);
}

/* Each adds a field of `from` below `at`. */
#define NUMBER(field) add_number(inside(at, #field), (double)from->field)
#define ARRAY(field, count) add_array(inside(at, #field), from->field, count)
#define PART(kind, field) add_##kind(inside(at, #field), &from->field)

static void add_point(place at, const cutline_point *from)
{
    NUMBER(threshold), NUMBER(tp), NUMBER(fp), NUMBER(fn), NUMBER(tn), NUMBER(cost);
    NUMBER(accuracy), NUMBER(error_rate), NUMBER(balanced_accuracy), NUMBER(precision);
    NUMBER(recall), NUMBER(specificity), NUMBER(fpr), NUMBER(fnr), NUMBER(npv);
    NUMBER(alert_rate), NUMBER(f1), NUMBER(f_beta), NUMBER(iou), NUMBER(mcc), NUMBER(kappa);
}

static void add_recommendation(place at, const cutline_recommendation *from)
{
    NUMBER(found), NUMBER(positives_needed), NUMBER(negatives_needed);
    if (!from->found)
        return;
    NUMBER(cost_ratio), NUMBER(slope), NUMBER(next_lower_score), NUMBER(holdout_cost);
    PART(point, point), PART(interval, cost_ratio_range), PART(interval, stability);
}

static void add_curve(place at, const cutline_curve *from)
{
    ARRAY(threshold, from->points), ARRAY(x, from->points), ARRAY(y, from->points);
    if (from->points)
        NUMBER(max_error);
}

static void add_curves(place at, const cutline_curves *from)
{
    size_t rows = from->cost.points, bins = from->calibration.points;
    PART(curve, roc), PART(curve, pr);
    ARRAY(cost.min_cost_ratio, rows), ARRAY(cost.threshold, rows);
    ARRAY(cost.fp, rows), ARRAY(cost.fn, rows);
    ARRAY(calibration.mean_score, bins), ARRAY(calibration.positive_rate, bins);
    ARRAY(calibration.support, bins);
    size_t edges = from->histogram.points, steps = from->isotonic.points;
    PART(curve, gains), ARRAY(net_benefit.net_benefit, from->net_benefit.points);
    ARRAY(histogram.threshold, edges), ARRAY(histogram.positives, edges);
    ARRAY(histogram.negatives, edges), ARRAY(isotonic.threshold, steps);
    ARRAY(isotonic.positive_rate, steps), ARRAY(isotonic.support, steps);
}

static void add_separation(place at, const cutline_separation *from)
{
    NUMBER(ks), NUMBER(gini), NUMBER(eer), NUMBER(partial_auroc);
}

static void add_fit(place at, const cutline_calibration_fit *from)
{
    NUMBER(slope), NUMBER(intercept), NUMBER(miscalibration), NUMBER(discrimination);
    NUMBER(uncertainty);
}

/* Only the first, since a report does not say how many it has. */
static void add_targets(place at, const cutline_target_point *const *pointer)
{
    const cutline_target_point *from = *pointer;
    if (!from || !from->found)
        return;
    PART(point, point), NUMBER(deploy_threshold);
    if (from->intervals)
        PART(interval, intervals->recall), PART(interval, intervals->precision);
}

static void add_intervals(place at, const cutline_intervals *const *pointer)
{
    const cutline_intervals *from = *pointer;
    if (!from)
        return;
    PART(interval, auroc), PART(interval, auroc_delong);
    PART(interval, auprc), PART(interval, auprc_trapezoid);
    PART(interval, accuracy), PART(interval, error_rate), PART(interval, precision);
    PART(interval, recall), PART(interval, specificity), PART(interval, fpr), PART(interval, fnr);
    PART(interval, npv), PART(interval, alert_rate), PART(interval, top_k_accuracy);
    PART(interval, f1), PART(interval, f_beta);
}

static void add_class(place at, const cutline_class *from)
{
    NUMBER(support), NUMBER(auroc), NUMBER(auprc), NUMBER(warnings);
    PART(point, metrics), PART(recommendation, recommended);
    PART(curves, curves), PART(intervals, intervals);
    PART(separation, separation), PART(targets, points);
    add_fit(inside(at, "logistic"), &from->calibration);
}

static void add_average(place at, const cutline_average *from)
{
    NUMBER(precision), NUMBER(recall), NUMBER(f1), NUMBER(f_beta), NUMBER(iou), NUMBER(auroc),
        NUMBER(auprc);
    PART(curve, roc), PART(curve, pr);
}

static void add_report(place at, const cutline_report *from)
{
    size_t classes = from->class_count;
    NUMBER(task), NUMBER(rows), NUMBER(scored), NUMBER(positives), NUMBER(negatives);
    NUMBER(prevalence), NUMBER(auroc), NUMBER(auprc), NUMBER(auprc_trapezoid), NUMBER(ece);
    NUMBER(log_loss), NUMBER(brier), NUMBER(auroc_ovo), NUMBER(top_k_accuracy);
    NUMBER(hamming_loss), NUMBER(jaccard), NUMBER(confidence), NUMBER(warnings);
    PART(point, metrics), PART(recommendation, recommended);
    PART(curves, curves), PART(intervals, intervals);
    PART(separation, separation), PART(targets, points), NUMBER(kappa_quadratic);
    add_fit(inside(at, "logistic"), &from->calibration);
    PART(average, macro), PART(average, micro), PART(average, weighted);
    ARRAY(confusion, classes * classes), ARRAY(confusion_normalized, classes * classes);
    for (size_t k = 0; k < classes; k++)
        add_class(element(at, "classes", k), &from->classes[k]);
    for (size_t k = 0; from->at_recommended && k < (from->task == CUTLINE_BINARY ? 1 : classes);
         k++)
        add_point(element(at, "at_recommended", k), &from->at_recommended[k]);
}

static void add_grouped_report(place at, const cutline_report *from)
{
    add_report(at, from);
    for (size_t group = 0; group < from->group_count; group++)
        add_report(element(at, "groups", group), &from->groups[group]);
}

static void add_pair(place at, const cutline_pair *from)
{
    NUMBER(a), NUMBER(b), NUMBER(auroc_difference), PART(interval, interval), NUMBER(z);
    NUMBER(p_value), NUMBER(mcnemar_p_value), NUMBER(cost_difference), NUMBER(warnings);
}

const figure *report_figures(const cutline_report *report)
{
    figure *list = nullptr;
    add_grouped_report((place){.list = &list}, report);
    return list;
}

const figure *class_figures(const cutline_class *entry)
{
    figure *list = nullptr;
    add_class((place){.list = &list}, entry);
    return list;
}

const figure *point_figures(const cutline_point *point)
{
    figure *list = nullptr;
    add_point((place){.list = &list}, point);
    return list;
}

const figure *comparison_figures(const cutline_comparison *comparison)
{
    figure *list = nullptr;
    place at = {.list = &list};
    for (size_t model = 0; model < comparison->model_count; model++)
        add_grouped_report(element(at, "models", model), &comparison->models[model]);
    for (size_t pair = 0; pair < comparison->pair_count; pair++)
        add_pair(element(at, "pairs", pair), &comparison->pairs[pair]);
    return list;
}

static bool holds_any(const char *path, const char *words)
{
    char word[64];
    for (int used; sscanf(words, "%63s%n", word, &used) == 1; words += used)
        if (strstr(path, word))
            return true;
    return false;
}

static const figure *filter(const char *words, const figure *figures, bool wanted)
{
    figure *list = nullptr, **end = &list;
    for (; figures; figures = figures->next)
        if (holds_any(figures->path, words) == wanted)
            end = &push_figure(end, figures->path, figures->values, figures->count)->next;
    return list;
}

const figure *only(const char *words, const figure *figures)
{
    return filter(words, figures, true);
}

const figure *without(const char *words, const figure *figures)
{
    return filter(words, figures, false);
}

const figure *find_figure(const figure *figures, const char *path)
{
    while (figures && strcmp(figures->path, path) != 0)
        figures = figures->next;
    return figures;
}

void check_figures(const figure *actual, const figure *expected, double tolerance)
{
    CHECK(expected);
    for (const figure *found = actual; expected; expected = expected->next) {
        /* The two lists are mostly in the same order. */
        found = find_figure(found, expected->path);
        found = found ? found : find_figure(actual, expected->path);
        if (!found || found->count != expected->count)
            fail("%s has %zu values, not %zu", expected->path, found ? found->count : 0,
                 expected->count);
        for (size_t i = 0; i < found->count; i++)
            check_near(found->path, found->values[i], expected->values[i], tolerance);
    }
}

void check_point(const cutline_point *actual, cutline_point expected)
{
    CHECK_EQUAL(actual->threshold, expected.threshold);
    check_figures(point_figures(actual), point_figures(&expected), ROUNDING);
}
