#include "base/rows.h"
#include "tally/prices.h"
#include "tasks/checks/check.h"

#include <math.h>
#include <stdcountof.h>

/* Beyond this, squares and products with masses could overflow. */
static constexpr double HUGE_FACTOR = 1e100;

typedef struct rule {
    bool broken;
    const char *field, *message;
} rule;

static cutline_error first_broken(const rule *rules, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (rules[i].broken)
            return cl_fault(rules[i].field, rules[i].message);
    return cl_fault(nullptr, nullptr);
}

/* These two pass NaN, which means "not set". */
static bool outside_unit(double value)
{
    return value < 0 || value > 1;
}

static bool outside_open_unit(double value)
{
    return value <= 0 || value >= 1;
}

static bool is_cost_ratio(double value)
{
    return value >= 1 / HUGE_FACTOR && value <= HUGE_FACTOR;
}

static bool is_field(const cutline_field *field)
{
    static constexpr size_t SIZES[] = {[CUTLINE_IN_REPORT] = sizeof(cutline_report),
                                       [CUTLINE_IN_CLASS] = sizeof(cutline_class),
                                       [CUTLINE_IN_POINT] = sizeof(cutline_target_point)};
    return (unsigned)field->holder < countof(SIZES) && field->offset < SIZES[field->holder] &&
           field->offset % alignof(double) == 0;
}

static bool are_fields(const cutline_field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!fields || !is_field(&fields[i]))
            return false;
    return true;
}

static bool outside_costs(double value)
{
    return value < 0 || value > HUGE_FACTOR;
}

/* What is wrong with the option `at`, or nullptr. */
static const char *fault_of_targets(const cutline_options *o)
{
    if (o->at_count > CUTLINE_MAX_TARGETS || (o->at_count > 0 && !o->at))
        return "must list up to 1000 targets";
    for (size_t i = 0; i < o->at_count; i++) {
        const cutline_target target = o->at[i];
        if ((unsigned)target.kind > CUTLINE_AT_ALERTS || !isfinite(target.value))
            return "takes known kinds, and finite values";
        if (target.kind == CUTLINE_AT_ALERTS && target.value < 0)
            return "takes 0 alerts or more";
        if (target.kind != CUTLINE_AT_ALERTS && target.kind != CUTLINE_AT_THRESHOLD &&
            outside_unit(target.value))
            return "takes rates from 0 to 1";
    }
    return nullptr;
}

/* `classes` is how many values of each per-class list to check. */
static cutline_error check_ranges(const cutline_options *o, size_t classes)
{
    bool ratios_valid = is_cost_ratio(o->cost_ratio), thresholds_valid = !isinf(o->threshold);
    for (size_t k = 0; k < classes; k++) {
        ratios_valid &= !o->cost_ratios || is_cost_ratio(o->cost_ratios[k]);
        thresholds_valid &= !o->thresholds || isfinite(o->thresholds[k]);
    }
    const char *targets = fault_of_targets(o);
    const char *unit = "must lie between 0 and 1", *open_unit = "must lie above 0 and below 1";
    const char *cost = "must lie between 0 and 1e100";
    const rule rules[] = {
        {!ratios_valid, "cost_ratio", "must be above 0, from 1e-100 to 1e100"},
        {!thresholds_valid, "threshold", "must be finite"},
        {!(o->beta >= 0 && o->beta <= HUGE_FACTOR), "beta", "must lie between 0 and 1e100"},
        {o->prevalence < 1 / HUGE_FACTOR || o->prevalence >= 1, "prevalence", open_unit},
        {outside_open_unit(o->confidence), "confidence", open_unit},
        {outside_open_unit(o->assurance), "assurance", open_unit},
        {outside_costs(o->miss_cost), "miss_cost", cost},
        {outside_costs(o->false_alarm_cost), "false_alarm_cost", cost},
        {outside_costs(o->hit_cost), "hit_cost", cost},
        {outside_costs(o->review_cost), "review_cost", cost},
        {outside_unit(o->max_review_rate), "max_review_rate", unit},
        {outside_unit(o->min_recall), "min_recall", unit},
        {outside_unit(o->min_precision), "min_precision", unit},
        {outside_unit(o->max_fpr), "max_fpr", unit},
        {outside_unit(o->max_alert_rate), "max_alert_rate", unit},
        {(unsigned)o->transform > CUTLINE_TRANSFORM_SIGMOID, "transform", "is unknown"},
        {(unsigned)o->direction > CUTLINE_LOWER, "direction", "is unknown"},
        {targets != nullptr, "at", targets},
        {!(o->partial_fpr >= 1 / HUGE_FACTOR && o->partial_fpr <= 1), "partial_fpr",
         "must be above 0, from 1e-100 to 1"},
        {(unsigned)o->objective > CUTLINE_OBJECTIVE_PRECISION, "objective", "is unknown"},
        {o->max_points > 0 && o->max_points < CUTLINE_MIN_POINTS, "max_points",
         "must be 0, or 3 or more: both ends and the recommended point are always kept"},
        {!are_fields(o->tests, o->test_count), "tests", "must each name a double in its holder"},
        {o->bootstrap == 1, "bootstrap", "must be 0, or 2 or more; 1000 is usual"},
    };
    return first_broken(rules, countof(rules));
}

static cutline_error check_applicable(const cutline_options *o, const cutline_data *data)
{
    bool binary = data->task == CUTLINE_BINARY, multiclass = data->task == CUTLINE_MULTICLASS;
    bool unscored = !cl_has_scores(data), assured = !isnan(o->assurance);
    bool has_threshold = !isnan(o->threshold) || o->thresholds;
    const char *needs_scores = "needs scores, and there are only predictions";
    const rule rules[] = {
        {!binary && !isnan(o->prevalence), "prevalence", "applies only to binary data"},
        {binary && o->cost_ratios, "cost_ratio", "must be one number for binary data"},
        {binary && o->thresholds, "threshold", "must be one number for binary data"},
        {multiclass && has_threshold, "threshold",
         "does not apply to multiclass data, whose metrics come from the highest score"},
        {binary && o->transform == CUTLINE_TRANSFORM_SOFTMAX, "transform",
         "cannot be softmax with one score per row; use sigmoid"},
        {o->top_k && !multiclass, "top_k", "applies only to multiclass data"},
        {o->top_k > data->classes, "top_k", "must not exceed the number of classes"},
        {unscored && o->top_k, "top_k", needs_scores},
        {unscored && o->worst, "worst", needs_scores},
        {unscored && o->at_count, "at", needs_scores},
        {unscored && o->direction != CUTLINE_HIGHER, "direction", needs_scores},
        {unscored && has_threshold, "threshold", needs_scores},
        {unscored && o->transform != CUTLINE_TRANSFORM_NONE, "transform", needs_scores},
        {unscored && o->objective != CUTLINE_OBJECTIVE_COST, "objective", needs_scores},
        {unscored && !isnan(o->min_recall), "min_recall", needs_scores},
        {unscored && !isnan(o->min_precision), "min_precision", needs_scores},
        {unscored && !isnan(o->max_fpr), "max_fpr", needs_scores},
        {unscored && !isnan(o->max_alert_rate), "max_alert_rate", needs_scores},
        {assured && isnan(o->min_recall) && isnan(o->max_fpr), "assurance",
         "needs `min_recall` or `max_fpr`, the two constraints that it can assure"},
        {assured && data->clusters, "assurance",
         "cannot assure `min_recall` or `max_fpr` under `clusters`, since it counts each row as an "
         "independent case; send one row for each cluster"},
        {assured && data->weights, "assurance",
         "does not hold under `weights`; send rows that stand for several cases as `counts`"},
        {assured && (o->min_recall == 1 || 1 - o->max_fpr == 1), "assurance",
         "needs `min_recall` below 1 and `max_fpr` above 0: no sample can promise perfection"},
    };
    return first_broken(rules, countof(rules));
}

static cutline_error check_costs(const cutline_options *o, const cutline_data *data)
{
    const bool multiclass = data->task == CUTLINE_MULTICLASS, reviewed = !isnan(o->review_cost);
    bool matrix_valid = true;
    for (size_t i = 0; multiclass && o->cost_matrix && i < data->classes * data->classes; i++)
        matrix_valid &= o->cost_matrix[i] >= 0 && o->cost_matrix[i] <= HUGE_FACTOR;
    const char *twice = "must be a number or a column, not both";
    const rule rules[] = {
        {(cl_has_money(o) || cl_has_cost_columns(data)) && (o->cost_ratio != 1 || o->cost_ratios),
         "cost_ratio", "cannot be given with costs in money"},
        {data->miss_costs && !isnan(o->miss_cost), "miss_cost", twice},
        {data->false_alarm_costs && !isnan(o->false_alarm_cost), "false_alarm_cost", twice},
        {data->hit_costs && !isnan(o->hit_cost), "hit_cost", twice},
        {reviewed && !cl_has_scores(data), "review_cost",
         "needs scores, and there are only predictions"},
        {!reviewed && !isnan(o->max_review_rate), "max_review_rate", "needs `review_cost`"},
        {o->cost_matrix && !multiclass, "cost_matrix",
         "applies only to multiclass data; use `miss_cost`, `false_alarm_cost` and `hit_cost`"},
        {!matrix_valid, "cost_matrix", "must hold numbers between 0 and 1e100"},
    };
    return first_broken(rules, countof(rules));
}

cutline_error cl_check_options(const cutline_options *options, const cutline_data *data)
{
    cutline_error error = check_ranges(options, cl_score_width(data));
    error = error.message ? error : check_costs(options, data);
    return error.message ? error : check_applicable(options, data);
}

cutline_status cutline_check_options(const cutline_options *options, cutline_error *error)
{
    cutline_error found = check_ranges(options, 0);
    if (found.message && error)
        *error = found;
    return found.message ? CUTLINE_INVALID_OPTION : CUTLINE_OK;
}

cutline_error cl_check_shape(const cutline_data *data)
{
    size_t least_classes = data->task == CUTLINE_MULTICLASS && cl_has_scores(data) ? 2 : 1;
    size_t width = cl_has_scores(data) ? cl_score_width(data) : cl_label_width(data);
    const rule rules[] = {
        {(unsigned)data->task > CUTLINE_MULTILABEL, "task", "is unknown"},
        {(unsigned)data->score_type > CUTLINE_BFLOAT16, "score_type", "is unknown"},
        {data->rows == 0 || !data->labels, "labels", "must have at least one row"},
        {!cl_has_scores(data) && !data->predictions, "scores", "or predictions must be given"},
        {data->scores && data->scores_f32, "scores", "must not be given with scores_f32"},
        {data->task != CUTLINE_BINARY &&
             (data->classes < least_classes || data->classes > CUTLINE_MAX_CLASSES),
         "classes", "must number from 2 to 65535"},
        {width && data->rows > CUTLINE_MAX_VALUES / width, "scores",
         "must not hold more than 4e9 values"},
        {data->groups && data->group_count > CUTLINE_MAX_VALUES, "groups",
         "must not number more than 4e9"},
    };
    return first_broken(rules, countof(rules));
}
