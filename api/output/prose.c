#include "api/output/prose.h"

#include <math.h>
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

bool labels_differ_in_threshold(const cutline_report *report)
{
    double first = report->classes->metrics.threshold;
    for (size_t i = 1; i < report->class_count && !isnan(first); i++)
        if (report->classes[i].metrics.threshold != first)
            return true;
    return false;
}

phrase prose_basis(const evaluation *result, const cutline_report *report)
{
    double threshold = report->metrics.threshold;
    if (report->task == CUTLINE_MULTILABEL && labels_differ_in_threshold(report))
        return (phrase){"at each class's own threshold"};
    if (report->task == CUTLINE_MULTILABEL)
        threshold = report->classes->metrics.threshold;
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

bool counts_weight(const evaluation *result)
{
    return result->batch->weights.width > 0 || !isnan(result->settings.prevalence);
}

void write_row_counts(document *out, const evaluation *result)
{
    const table *batch = result->batch;
    size_t rows = result->reports->rows;
    document_printf(out, "%s row%s", prose_amount((double)rows).text, rows == 1 ? "" : "s");
    if (result->batches > 0)
        document_printf(out, " in %zu batch%s", result->batches, result->batches == 1 ? "" : "es");
    if (batch->rows_dropped > 0)
        document_printf(out, " (%s more dropped)", prose_amount((double)batch->rows_dropped).text);
    if (batch->rows_ignored > 0)
        document_printf(out, " (%s more ignored)", prose_amount((double)batch->rows_ignored).text);
}
