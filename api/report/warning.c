/* Puts an evaluation's warnings into words. */
#include "api/report/warning.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define X(name, code) static const char name[] = code;
EVALUATION_WARNINGS(X)
#undef X

static constexpr size_t NAME_BYTES = 200;

typedef struct audience {
    warning_visitor *visit;
    void *argument;
    dialect spoken;
    cutline_parts parts;
} audience;

static constexpr cutline_parts CURVE_PARTS = CUTLINE_PART(ROC_CURVE) | CUTLINE_PART(PR_CURVE) |
                                             CUTLINE_PART(COST_CURVE) |
                                             CUTLINE_PART(CALIBRATION_CURVE);
static constexpr cutline_parts UNSCORED_PARTS = CUTLINE_PART(METRICS) | CUTLINE_PART(CLASSES) |
                                                CUTLINE_PART(GROUPS) | CUTLINE_PART(INTERVALS) |
                                                CUTLINE_PART(BOOTSTRAP);

[[gnu::format(printf, 3, 4)]]
static void add(char *message, mentions *named, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    message_append(message, named, format, arguments);
    va_end(arguments);
}

[[gnu::format(printf, 3, 4)]]
static void warn(audience to, const char *code, const char *format, ...)
{
    char message[MESSAGE_BYTES] = "";
    mentions named = {};
    va_list arguments;
    va_start(arguments, format);
    message_append(message, &named, format, arguments);
    va_end(arguments);
    message_spell(message, &named, to.spoken);
    to.visit(to.argument, code, message);
}

/* How much of a name goes into a message, cut between characters. */
static int shown_length(const char *name)
{
    size_t length = strnlen(name, NAME_BYTES);
    while ((name[length] & 0xC0) == 0x80)
        length--;
    return (int)length;
}

static void add_need(char *message, mentions *named, const cutline_recommendation *advice)
{
    double positives = advice->positives_needed, negatives = advice->negatives_needed;
    if (positives > 0 && negatives > 0)
        add(message, named, " It takes at least %.0f positives and %.0f negatives.", positives,
            negatives);
    else
        add(message, named, " It takes at least %.0f %s.", positives + negatives,
            positives > 0 ? "positives" : "negatives");
}

/* `name` is NULL unless the warnings are a class's. */
static void warn_of_each(audience to, cutline_warnings warnings, const char *name,
                         const cutline_recommendation *advice)
{
    for (cutline_warning which = 0; warnings >> which; which++) {
        if (!(warnings >> which & 1) || !(cutline_warning_parts(which) & to.parts))
            continue;
        char message[MESSAGE_BYTES] = "";
        mentions named = {};
        if (name)
            add(message, &named, "Class \"%.*s\": ", shown_length(name), name);
        message_append_fixed(message, &named, cutline_warning_message(which));
        if (which == CUTLINE_WARN_TOO_FEW_TO_ASSURE && advice)
            add_need(message, &named, advice);
        message_spell(message, &named, to.spoken);
        to.visit(to.argument, cutline_warning_code(which), message);
    }
}

static void warn_of_request(audience to, const evaluation *result, const cutline_report *report)
{
    const char *const *variants = result->group_case_variants;
    if (!report->scored && to.parts & ~UNSCORED_PARTS)
        warn(to, NO_SCORES,
             "There are only predictions. The areas, the curves and a recommended threshold need "
             "scores.");
    if (result->zero_assumed)
        warn(to, ZERO_ASSUMED,
             "No label is 0, yet the first score column is taken as class 0. If the classes start "
             "at 1, list them in `classes`.");
    if (result->column_unused)
        warn(to, COLUMN_UNUSED,
             "The two scores in a row do not sum to 1, and only the positive class's is used. If "
             "they are two models, compare them instead.");
    if (report->scored && !result->settings.class_curves && to.parts & CUTLINE_PART(CLASSES) &&
        to.parts & CURVE_PARTS)
        warn(to, NO_CLASS_CURVES,
             "With more than %zu classes, only the averages have curves. Set `max_points` to get "
             "each class's too.",
             MOST_CLASSES_WITH_CURVES);
    if (variants[0] && result->settings.parts & CUTLINE_PART(GROUPS))
        warn(to, GROUP_CASE,
             "The groups \"%.*s\" and \"%.*s\" differ only in letter case, and are kept apart.",
             shown_length(variants[0]), variants[0], shown_length(variants[1]), variants[1]);
}

static void warn_of_common_cut(audience to, const cutline_report *group)
{
    size_t cuts = group->task == CUTLINE_BINARY ? 1 : group->class_count;
    bool alike = false;
    for (size_t i = 0; i < cuts; i++) {
        const cutline_point *cut = &group->at_recommended[i];
        alike |= (cut->tp + cut->fp == 0) != (cut->tn + cut->fn == 0);
    }
    if (alike)
        warn(to, ALIKE_AT_RECOMMENDED,
             "In at_recommended, a cut gives all of this group's rows the same call, so its MCC "
             "and its precision or NPV are undefined.");
}

void evaluation_each_warning(const evaluation *result, const cutline_report *report,
                             cutline_parts parts, warning_visitor *visit, void *argument)
{
    audience to = {visit, argument, result->options->dialect, parts};
    for (size_t i = 0; i < result->report_count; i++)
        if (report == &result->reports[i])
            warn_of_request(to, result, report);
    warn_of_each(to, report->warnings, nullptr, &report->recommended);
    if (report->at_recommended && parts & CUTLINE_PART(AT_RECOMMENDED))
        warn_of_common_cut(to, report);
    for (size_t i = 0; i < report->class_count; i++)
        warn_of_each(to, report->classes[i].warnings, class_name(result, i),
                     &report->classes[i].recommended);
}

void evaluation_each_pair_warning(const evaluation *result, const cutline_pair *pair,
                                  cutline_parts parts, warning_visitor *visit, void *argument)
{
    warn_of_each((audience){visit, argument, result->options->dialect, parts}, pair->warnings,
                 nullptr, nullptr);
}

typedef struct owned_audience {
    owned_warning_visitor *visit;
    void *argument;
    char owner[2 * NAME_BYTES + 16];
} owned_audience;

static void pass_on(void *argument, const char *code, const char *message)
{
    const owned_audience *to = argument;
    to->visit(to->argument, to->owner[0] ? to->owner : nullptr, code, message);
}

/* These two are decided for the whole batch, so each group would only repeat them. */
static void pass_on_unless_inherited(void *argument, const char *code, const char *message)
{
    if (strcmp(code, cutline_warning_code(CUTLINE_WARN_NOT_PROBABILITIES)) != 0 &&
        strcmp(code, cutline_warning_code(CUTLINE_WARN_THRESHOLD_FITTED)) != 0)
        pass_on(argument, code, message);
}

static void name_owner(owned_audience *to, const char *first, const char *joint, const char *second)
{
    snprintf(to->owner, sizeof to->owner, "%.*s%s%.*s", shown_length(first), first,
             first[0] && second[0] ? joint : "", shown_length(second), second);
}

void evaluation_all_warnings(const evaluation *result, owned_warning_visitor *visit, void *argument)
{
    owned_audience to = {visit, argument, ""};
    char *const *models = result->model_names;
    for (size_t i = 0; i < result->report_count; i++) {
        name_owner(&to, models ? models[i] : "", "", "");
        evaluation_each_warning(result, &result->reports[i], result->settings.parts, pass_on, &to);
    }
    for (size_t i = 0; models && i < result->comparison->pair_count; i++) {
        const cutline_pair *pair = &result->comparison->pairs[i];
        name_owner(&to, models[pair->a], " minus ", models[pair->b]);
        evaluation_each_pair_warning(result, pair, result->settings.parts, pass_on, &to);
    }
    for (size_t i = 0; i < result->report_count; i++)
        for (size_t group = 0; group < result->reports[i].group_count; group++) {
            name_owner(&to, models ? models[i] : "", ", ", result->group_labels[group].text);
            evaluation_each_warning(result, &result->reports[i].groups[group],
                                    result->settings.parts, pass_on_unless_inherited, &to);
        }
}
