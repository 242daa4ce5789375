/* Rounds numbers for reading, and says a recommendation in words. */
#include "api/output/prose.h"

#include "api/options/costs.h"

#include <math.h>
#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

static const figure undefined = {"n/a"};

static figure rounded(int decimals, double value, const char *unit)
{
    figure out;
    if (fabs(value) < 1e15)
        snprintf(out.text, sizeof out.text, "%.*f%s", decimals, value, unit);
    else
        snprintf(out.text, sizeof out.text, "%.4g%s", value, unit);
    return out;
}

static figure significant(int digits, double value, const char *unit)
{
    figure out;
    snprintf(out.text, sizeof out.text, "%.*g%s", digits, value, unit);
    return out;
}

figure prose_rate(double value)
{
    return isfinite(value) ? rounded(4, value, "") : undefined;
}

figure prose_percent(double value)
{
    double percent = 100 * value;
    if (!isfinite(percent))
        return undefined;
    if (percent < 1)
        return significant(2, percent, "%");
    if (percent > 99.9 && percent < 100)
        return rounded(2, fmin(percent, 99.99), "%");
    return significant(3, percent, "%");
}

figure prose_amount(double value)
{
    if (!isfinite(value))
        return undefined;
    if (fabs(value) < 999.95 || fabs(value) >= 1e15)
        return significant(4, value + 0.0, "");

    figure digits = rounded(0, fabs(value), ""), out;
    char *at = out.text;
    if (value < 0)
        *at++ = '-';
    for (size_t i = 0, length = strlen(digits.text); i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *at++ = ',';
        *at++ = digits.text[i];
    }
    *at = '\0';
    return out;
}

figure prose_exact(double value)
{
    figure out = undefined;
    if (isfinite(value))
        *number_format(out.text, value) = '\0';
    return out;
}

figure prose_p_value(double value)
{
    return value < 0.0001 ? (figure){"< 0.0001"} : prose_rate(value);
}

figure prose_field(const field *number, double value)
{
    switch (number->unit) {
    case UNIT_AMOUNT:
        return prose_amount(value);
    case UNIT_EXACT:
        return prose_exact(value);
    default:
        return prose_rate(value);
    }
}

static bool needs_log_odds(const cutline_recommendation *advice)
{
    return advice->found && isnan(advice->deploy_threshold);
}

figure prose_cut(double deploy_threshold, double logit_threshold)
{
    if (!isnan(deploy_threshold) || isnan(logit_threshold))
        return prose_exact(deploy_threshold);
    figure out = {"logit "};
    *number_format(strchr(out.text, '\0'), logit_threshold) = '\0';
    return out;
}

figure prose_threshold(const cutline_recommendation *advice)
{
    return advice->found ? prose_cut(advice->deploy_threshold, advice->logit_threshold) : undefined;
}

static bool follows_predictions(const table *batch, const cutline_report *report)
{
    bool predicted = !report->scored || batch->predictions.width > 0;
    for (size_t m = 0; m < batch->model_count; m++)
        predicted |= batch->models[m].scores.width && batch->models[m].predictions.width;
    return predicted;
}

phrase prose_basis(const evaluation *result, const cutline_report *report)
{
    double threshold = report->metrics.threshold;
    if (report->task == CUTLINE_MULTILABEL) {
        threshold = report->classes->metrics.threshold;
        for (size_t i = 1; i < report->class_count && !isnan(threshold); i++)
            if (report->classes[i].metrics.threshold != threshold)
                return (phrase){"at each class's own threshold"};
    }
    if (isnan(threshold))
        return follows_predictions(result->batch, report) ? (phrase){"as predicted"}
                                                          : (phrase){"by the highest score"};
    phrase out;
    snprintf(out.text, sizeof out.text, "at threshold %s", prose_exact(threshold).text);
    return out;
}

bool is_for_people(const field *number, const evaluation *result)
{
    return number->heading && !(result->settings.beta == 1 && strcmp(number->name, "f_beta") == 0);
}

static void write_goal(document *out, const evaluation *result, double cost_ratio)
{
    const cutline_options *asked = &result->settings;
    static const char *const goals[] = {[CUTLINE_OBJECTIVE_F_BETA] = "F-beta",
                                        [CUTLINE_OBJECTIVE_YOUDEN] = "Youden index",
                                        [CUTLINE_OBJECTIVE_MCC] = "MCC",
                                        [CUTLINE_OBJECTIVE_RECALL] = "recall",
                                        [CUTLINE_OBJECTIVE_PRECISION] = "precision"};
    if (asked->objective != CUTLINE_OBJECTIVE_COST)
        document_printf(out, "For the highest %s", goals[asked->objective]);
    else if (has_money_costs(result->batch, result->options))
        document_text(out, "For the least cost");
    else if (cost_ratio == 1)
        document_text(out, "If a miss costs as much as a false alarm");
    else if (cost_ratio > 1)
        document_printf(out, "If a miss costs %s false alarms", prose_amount(cost_ratio).text);
    else
        document_printf(out, "If a false alarm costs %s misses", prose_amount(1 / cost_ratio).text);
}

static void write_constraints(document *out, const cutline_options *asked)
{
    const struct {
        const char *words;
        double bound;
    } constraints[] = {{"recall of at least", asked->min_recall},
                       {"precision of at least", asked->min_precision},
                       {"a false positive rate of at most", asked->max_fpr},
                       {"an alert rate of at most", asked->max_alert_rate}};
    const char *joint = ", with";
    for (size_t i = 0; i < countof(constraints); i++)
        if (!isnan(constraints[i].bound)) {
            document_printf(out, "%s %s %s", joint, constraints[i].words,
                            significant(6, 100 * constraints[i].bound, "%").text);
            joint = " and";
        }
    if (!isnan(asked->assurance))
        document_printf(out, " (%s sure on new data)",
                        significant(6, 100 * asked->assurance, "%").text);
}

static void write_outcome(document *out, const evaluation *result, const cutline_point *cut)
{
    if (result->batch->weights.width > 0 || !isnan(result->settings.prevalence))
        document_printf(out,
                        " That misses positives of weight %s, and flags negatives of weight %s",
                        prose_amount(cut->fn).text, prose_amount(cut->fp).text);
    else
        document_printf(out, " That gives %s miss%s and %s false alarm%s",
                        prose_amount(cut->fn).text, cut->fn == 1 ? "" : "es",
                        prose_amount(cut->fp).text, cut->fp == 1 ? "" : "s");
    if (!isnan(cut->recall) && !isnan(cut->precision))
        document_printf(out, " (recall %s, precision %s)", prose_percent(cut->recall).text,
                        prose_percent(cut->precision).text);
    document_printf(out, ", at a cost of %s", prose_amount(cut->cost).text);
}

static void write_range(document *out, cutline_interval range)
{
    if (!(range.low < range.high))
        return;
    document_text(out, " It stays the best cut for ");
    if (isfinite(range.high))
        document_printf(out, "cost ratios from %s to %s.", prose_amount(range.low).text,
                        prose_amount(range.high).text);
    else
        document_printf(out, "every cost ratio above %s.", prose_amount(range.low).text);
}

void write_recommendation(document *out, const evaluation *result,
                          const cutline_recommendation *advice)
{
    const cutline_options *asked = &result->settings;
    if (!advice->found) {
        document_text(out, "No threshold can be recommended");
        write_constraints(out, asked);
        document_text(out, ".");
        return;
    }
    const char *side = asked->direction == CUTLINE_LOWER ? "most" : "least";
    const cutline_point *cut = &advice->point;
    write_goal(out, result, advice->cost_ratio);
    write_constraints(out, asked);
    if (cut->tp + cut->fp == 0)
        document_text(out, ", call no row positive.");
    else if (needs_log_odds(advice))
        document_printf(out, ", call a row positive when its log-odds are at %s %s.", side,
                        prose_exact(advice->logit_threshold).text);
    else
        document_printf(out, ", call a row positive when its %s is at %s %s.",
                        asked->transform == CUTLINE_TRANSFORM_NONE ? "score" : "probability", side,
                        prose_threshold(advice).text);
    write_outcome(out, result, cut);
    if (!isnan(advice->holdout_cost))
        document_printf(out, "; expect %s on new data", prose_amount(advice->holdout_cost).text);
    document_text(out, ".");
    if (has_money_costs(result->batch, result->options) && advice->savings > 0)
        document_printf(out, " It saves %s against calling all rows or none, whichever is cheaper.",
                        prose_percent(advice->savings).text);
    write_range(out, advice->cost_ratio_range);
}
