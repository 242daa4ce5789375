#include "api/output/people/decision.h"

#include "api/options/costs.h"

#include <math.h>
#include <stdcountof.h>

const char *metrics_heading(const evaluation *result, const cutline_report *report)
{
    if (isnan(report->metrics.threshold))
        return "As predicted";
    return options_has(result->options, OPTION_THRESHOLD) ? "In use"
           : has_fitted_threshold(report)                 ? "Fitted"
                                                          : "Default";
}

/* ---- One threshold -------------------------------------------------------------------------- */

static void write_rule(document *out, const evaluation *result,
                       const cutline_recommendation *advice)
{
    const cutline_options *asked = &result->settings;
    const char *side = asked->direction == CUTLINE_LOWER ? "most" : "least";
    if (advice->point.tp + advice->point.fp == 0)
        document_text(out, "Call no row positive.");
    else if (isnan(advice->deploy_threshold))
        document_printf(out, "Call a row positive when its log-odds are at %s %s.", side,
                        prose_exact(advice->logit_threshold).text);
    else
        document_printf(out, "Call a row positive when its %s is at %s %s.",
                        asked->transform == CUTLINE_TRANSFORM_NONE ? "score" : "probability", side,
                        prose_threshold(advice).text);
}

static void write_outcome(document *out, const evaluation *result, const cutline_point *cut)
{
    bool weighted = counts_weight(result);
    double positives = cut->tp + cut->fn;
    document_printf(out, " catches %s%s of %s%s", weighted ? "a weight of " : "",
                    prose_amount(cut->tp).text, prose_amount(positives).text,
                    weighted         ? ""
                    : positives == 1 ? " positive"
                                     : " positives");
    if (!isnan(cut->recall))
        document_printf(out, " (%s)", prose_percent(cut->recall).text);
    document_printf(out, ", misses %s and ", prose_amount(cut->fn).text);
    if (weighted)
        document_printf(out, "wrongly flags %s.", prose_amount(cut->fp).text);
    else
        document_printf(out, "raises %s false alarm%s.", prose_amount(cut->fp).text,
                        cut->fp == 1 ? "" : "s");
}

/* `now` is the cost of the report's metrics. */
static void write_saving(document *out, const evaluation *result, const cutline_report *report,
                         double cost, double now)
{
    document_printf(out, "It costs %s", prose_amount(cost).text);
    if (has_fitted_threshold(report) || isnan(now)) {
        document_text(out, ".");
        return;
    }
    if (fabs(now - cost) <= 1e-9 * fabs(now))
        document_text(out, ", the same as ");
    else if (now > 0)
        document_printf(out, ", which is %s (%s) %s than ", prose_amount(fabs(now - cost)).text,
                        prose_percent(fabs(now - cost) / now).text, cost < now ? "less" : "more");
    else
        document_printf(out, ", which is %s %s than ", prose_amount(fabs(now - cost)).text,
                        cost < now ? "less" : "more");
    double threshold = report->task == CUTLINE_BINARY ? report->metrics.threshold
                                                      : report->classes->metrics.threshold;
    if (isnan(threshold))
        document_text(out, "the predictions that were sent.");
    else if (result->settings.thresholds && report->task != CUTLINE_BINARY)
        document_text(out, "at the thresholds in use.");
    else if (options_has(result->options, OPTION_THRESHOLD))
        document_printf(out, "at the threshold in use, %s.", prose_exact(threshold).text);
    else
        document_printf(out, "at the default threshold, %s.", prose_exact(threshold).text);
}

static void write_goal(document *out, const evaluation *result, double cost_ratio)
{
    static const char *const goals[] = {[CUTLINE_OBJECTIVE_F_BETA] = "F-beta",
                                        [CUTLINE_OBJECTIVE_YOUDEN] = "Youden index",
                                        [CUTLINE_OBJECTIVE_MCC] = "MCC",
                                        [CUTLINE_OBJECTIVE_RECALL] = "recall",
                                        [CUTLINE_OBJECTIVE_PRECISION] = "precision"};
    cutline_objective objective = result->settings.objective;
    if (objective != CUTLINE_OBJECTIVE_COST)
        document_printf(out, "This cut has the highest %s", goals[objective]);
    else if (has_money_costs(result->batch, result->options))
        document_text(out, "This is the cheapest cut");
    else if (cost_ratio == 1)
        document_text(out, "This is the cheapest cut if a miss costs as much as a false alarm");
    else if (cost_ratio > 1)
        document_printf(out, "This is the cheapest cut if a miss costs %s false alarms",
                        prose_amount(cost_ratio).text);
    else
        document_printf(out, "This is the cheapest cut if a false alarm costs %s misses",
                        prose_amount(1 / cost_ratio).text);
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
            document_printf(out, "%s %s %.6g%%", joint, constraints[i].words,
                            100 * constraints[i].bound);
            joint = " and";
        }
    if (!isnan(asked->assurance))
        document_printf(out, " (%.6g%% sure on new data)", 100 * asked->assurance);
    document_text(out, ".");
}

static void write_reasons(document *out, const evaluation *result,
                          const cutline_recommendation *advice)
{
    write_goal(out, result, advice->cost_ratio);
    write_constraints(out, &result->settings);
    cutline_interval range = advice->cost_ratio_range;
    if (range.low < range.high && isfinite(range.high))
        document_printf(out, " It stays so for cost ratios from %s to %s.",
                        prose_amount(range.low).text, prose_amount(range.high).text);
    else if (range.low < range.high)
        document_printf(out, " It stays so for every cost ratio above %s.",
                        prose_amount(range.low).text);
    if (has_money_costs(result->batch, result->options) && advice->savings > 0)
        document_printf(out, " It saves %s against calling all rows or none, whichever is cheaper.",
                        prose_percent(advice->savings).text);
    if (!isnan(advice->holdout_cost))
        document_printf(out, " Expect a cost of %s on new data.",
                        prose_amount(advice->holdout_cost).text);
}

static void print_binary(printer *to, const cutline_report *report)
{
    const evaluation *result = to->result;
    const cutline_recommendation *advice = &report->recommended;
    document *words = &to->words;
    if (!advice->found) {
        if (report->scored) {
            document_text(words, "No threshold can be recommended");
            write_constraints(words, &result->settings);
            print_sentence(to, nullptr);
        }
        document_printf(words, "The model, %s,", prose_basis(result, report).text);
        write_outcome(words, result, &report->metrics);
        document_printf(words, " That costs %s.", prose_amount(report->metrics.cost).text);
        print_sentence(to, nullptr);
        return;
    }
    write_rule(words, result, advice);
    print_sentence(to, nullptr);
    document_text(words, "That");
    write_outcome(words, result, &advice->point);
    print_sentence(to, nullptr);
    write_saving(words, result, report, advice->point.cost, report->metrics.cost);
    print_sentence(to, nullptr);
    write_reasons(words, result, advice);
    print_sentence(to, nullptr);
}

/* ---- Many classes --------------------------------------------------------------------------- */

static void print_weakest_class(printer *to, const cutline_report *report)
{
    size_t weakest = SIZE_MAX, classes = report->class_count;
    double lowest = 1;
    for (size_t i = 0; i < classes; i++)
        if (report->classes[i].metrics.recall < lowest)
            lowest = report->classes[weakest = i].metrics.recall;
    if (weakest == SIZE_MAX)
        return;
    document_printf(&to->words, "The class \"%s\" is caught least, in %s of its cases",
                    class_name(to->result, weakest), prose_percent(lowest).text);
    if (report->confusion) {
        const double *shares = report->confusion_normalized + weakest * classes;
        size_t rival = weakest == 0;
        for (size_t i = 0; i < classes; i++)
            rival = i != weakest && shares[i] > shares[rival] ? i : rival;
        document_printf(&to->words, "; %s are called \"%s\"", prose_percent(shares[rival]).text,
                        class_name(to->result, rival));
    }
    document_text(&to->words, ".");
    print_sentence(to, nullptr);
}

/* Each label is a decision of its own, so their costs add up. */
static void print_label_thresholds(printer *to, const cutline_report *report)
{
    double cost = 0, now = 0;
    for (const cutline_class *entry = report->classes;
         entry < report->classes + report->class_count; entry++) {
        cost += entry->recommended.found ? entry->recommended.point.cost : entry->metrics.cost;
        now += entry->metrics.cost;
    }
    document_text(
        &to->words,
        "Give each label its own threshold, from the table of those that are recommended.");
    print_sentence(to, nullptr);
    write_saving(&to->words, to->result, report, cost, now);
    print_sentence(to, nullptr);
}

static void print_many_classes(printer *to, const cutline_report *report)
{
    bool multilabel = report->task == CUTLINE_MULTILABEL;
    if (multilabel && report->scored)
        print_label_thresholds(to, report);
    document_printf(&to->words, "The model, %s, gets %s of the cases %sright.",
                    prose_basis(to->result, report).text,
                    prose_percent(report->metrics.accuracy).text, multilabel ? "wholly " : "");
    print_sentence(to, nullptr);
    print_weakest_class(to, report);
}

/* ---- Several models ------------------------------------------------------------------------- */

/* The less, the better; NaN where it is undefined. */
static double loss_of(const cutline_report *report)
{
    if (report->task != CUTLINE_BINARY)
        return report->metrics.error_rate;
    return report->scored ? report->recommended.point.cost : report->metrics.cost;
}

static const cutline_report *print_best_model(printer *to)
{
    const evaluation *result = to->result;
    size_t best = 0, equals = 0;
    for (size_t i = 1; i < result->report_count; i++) {
        double loss = loss_of(&result->reports[i]), least = loss_of(&result->reports[best]);
        if (loss < least || (isnan(least) && !isnan(loss)))
            best = i, equals = 0;
        else
            equals += loss == least;
    }
    document_printf(&to->words, "On these rows, \"%s\" %s of the %zu models%s.",
                    result->model_names[best],
                    result->task == CUTLINE_BINARY ? "costs least" : "errs least",
                    result->report_count, equals > 0 ? ", but not alone" : "");
    if (!isnan(loss_of(&result->reports[best])))
        print_sentence(to, nullptr);
    take_words(to);
    return &result->reports[best];
}

void print_decision(printer *to)
{
    const cutline_report *report =
        to->result->comparison ? print_best_model(to) : to->result->reports;
    if (report->task == CUTLINE_BINARY)
        print_binary(to, report);
    else
        print_many_classes(to, report);
}
