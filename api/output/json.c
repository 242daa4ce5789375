/* The JSON report. */
#include "api/output/json_fields.h"
#include "api/output/writer.h"

#include <math.h>

/* One report being written. */
typedef struct scribe {
    document *out;
    const evaluation *result;
    const cutline_report *report;
    unsigned conditions;
    bool curves;
} scribe;

static scribe scribe_for(document *out, const evaluation *result, const cutline_report *report)
{
    static const unsigned tasks[] = {[CUTLINE_BINARY] = IF_BINARY,
                                     [CUTLINE_MULTICLASS] = IF_MULTICLASS | IF_MANY_CLASSES,
                                     [CUTLINE_MULTILABEL] = IF_MULTILABEL | IF_MANY_CLASSES};
    const cutline_options *asked = &result->options->metrics;
    bool fitted = report->warnings >> CUTLINE_WARN_THRESHOLD_FITTED & 1;
    unsigned conditions = tasks[report->task] | (asked->top_k ? IF_TOP_K : 0) |
                          (asked->bootstrap ? IF_BOOTSTRAP : 0) | (fitted ? 0 : IF_UNFITTED);
    return (scribe){out, result, report, conditions, report->scored && asked->max_points > 0};
}

static void close_object(const scribe *s)
{
    document_append(s->out, "}", 1);
}

static void close_array(const scribe *s)
{
    document_append(s->out, "]", 1);
}

/* Opens an object and returns true, or else writes null. */
static bool open_if(const scribe *s, json_prefix prefix, bool defined)
{
    put_syntax(s->out, prefix, defined ? "{" : "null");
    return defined;
}

static void open_with(const scribe *s, json_prefix prefix, const field *fields, const void *holder)
{
    put_syntax(s->out, prefix, "{");
    put_fields(s->out, fields, holder, s->conditions);
}

static void put_object(const scribe *s, json_prefix prefix, const field *fields, const void *holder)
{
    open_with(s, prefix, fields, holder);
    close_object(s);
}

static void put_curve(const scribe *s, json_prefix prefix, json_prefix x, json_prefix y,
                      const cutline_curve *curve)
{
    if (!open_if(s, prefix, curve->points > 0))
        return;
    if (curve->threshold)
        put_numbers(s->out, KEY("threshold"), curve->threshold, curve->points);
    put_numbers(s->out, x, curve->x, curve->points);
    put_numbers(s->out, y, curve->y, curve->points);
    put_number(s->out, KEY("max_error"), curve->max_error);
    close_object(s);
}

static void open_curves(const scribe *s, const cutline_curve *roc, const cutline_curve *pr)
{
    put_syntax(s->out, KEY("curves"), "{");
    put_curve(s, KEY("roc"), KEY("fpr"), KEY("tpr"), roc);
    put_curve(s, KEY("pr"), KEY("recall"), KEY("precision"), pr);
}

static void put_curves(const scribe *s, const cutline_curves *curves)
{
    const cutline_cost_table *cost = &curves->cost;
    const cutline_calibration *bins = &curves->calibration;
    open_curves(s, &curves->roc, &curves->pr);
    if (open_if(s, KEY("cost"), cost->points > 0)) {
        put_numbers(s->out, KEY("min_cost_ratio"), cost->min_cost_ratio, cost->points);
        put_numbers(s->out, KEY("threshold"), cost->threshold, cost->points);
        put_numbers(s->out, KEY("fp"), cost->fp, cost->points);
        put_numbers(s->out, KEY("fn"), cost->fn, cost->points);
        close_object(s);
    }
    if (open_if(s, KEY("calibration"), bins->points > 0)) {
        put_numbers(s->out, KEY("mean_score"), bins->mean_score, bins->points);
        put_numbers(s->out, KEY("positive_rate"), bins->positive_rate, bins->points);
        put_numbers(s->out, KEY("support"), bins->support, bins->points);
        close_object(s);
    }
    close_object(s);
}

static void put_recommendation(const scribe *s, const cutline_recommendation *advice)
{
    const cutline_options *asked = &s->result->options->metrics;
    if (open_if(s, KEY("recommended"), advice->found)) {
        put_fields(s->out, point_fields, &advice->point, s->conditions);
        put_string(s->out, KEY("objective"),
                   option_describe(OPTION_OBJECTIVE)->choices[asked->objective]);
        put_fields(s->out, recommendation_fields, advice, s->conditions);
        close_object(s);
    }
    if (!isnan(asked->assurance)) {
        put_syntax(s->out, KEY("cases_needed"), "{");
        put_number(s->out, KEY("positives"), advice->positives_needed);
        put_number(s->out, KEY("negatives"), advice->negatives_needed);
        close_object(s);
    }
}

static void put_cut(const scribe *s, json_prefix prefix, const cutline_point *cut)
{
    if (cut && !isnan(cut->threshold))
        put_object(s, prefix, point_fields, cut);
    else
        put_syntax(s->out, prefix, "null");
}

static void put_at_recommended(const scribe *s)
{
    const cutline_point *cuts = s->report->at_recommended;
    if (!cuts || s->report->task == CUTLINE_BINARY) {
        put_cut(s, KEY("at_recommended"), cuts);
        return;
    }
    put_syntax(s->out, KEY("at_recommended"), "[");
    for (size_t i = 0; i < s->report->class_count; i++)
        put_cut(s, ITEM, &cuts[i]);
    close_array(s);
}

static void put_matrix(const scribe *s, json_prefix prefix, const double *cells)
{
    size_t side = s->report->class_count;
    put_syntax(s->out, prefix, "[");
    for (size_t row = 0; row < side; row++)
        put_numbers(s->out, ITEM, cells + row * side, side);
    close_array(s);
}

static void put_confusion_matrix(const scribe *s)
{
    put_syntax(s->out, KEY("confusion_matrix"), "{");
    put_syntax(s->out, KEY("classes"), "[");
    for (size_t i = 0; i < s->report->class_count; i++)
        put_label(s->out, ITEM, &s->result->class_labels[i]);
    close_array(s);
    put_matrix(s, KEY("counts"), s->report->confusion);
    put_matrix(s, KEY("normalized"), s->report->confusion_normalized);
    close_object(s);
}

static void put_classes(const scribe *s)
{
    bool against_rest = s->report->task != CUTLINE_BINARY;
    put_syntax(s->out, KEY("classes"), "[");
    for (size_t i = 0; i < s->report->class_count; i++) {
        const cutline_class *entry = &s->report->classes[i];
        put_syntax(s->out, ITEM, "{");
        put_label(s->out, KEY("label"), &s->result->class_labels[i]);
        put_fields(s->out, class_fields, entry, s->conditions);
        if (against_rest)
            put_recommendation(s, &entry->recommended);
        if (against_rest && s->curves && s->result->class_curves)
            put_curves(s, &entry->curves);
        close_object(s);
    }
    close_array(s);
}

static void put_average(const scribe *s, json_prefix prefix, const cutline_average *average)
{
    open_with(s, prefix, average_fields, average);
    if (s->curves && s->report->task != CUTLINE_BINARY && average != &s->report->weighted) {
        open_curves(s, &average->roc, &average->pr);
        close_object(s);
    }
    close_object(s);
}

static void put_averages(const scribe *s)
{
    put_syntax(s->out, KEY("averages"), "{");
    put_average(s, KEY("macro"), &s->report->macro);
    put_average(s, KEY("micro"), &s->report->micro);
    put_average(s, KEY("weighted"), &s->report->weighted);
    close_object(s);
}

static void put_intervals(const scribe *s)
{
    const cutline_report *report = s->report;
    put_number(s->out, KEY("confidence"), report->confidence);
    open_with(s, KEY("intervals"), area_interval_fields, report->intervals);
    if (s->conditions & IF_UNFITTED)
        put_object(s, KEY("metrics"), metric_interval_fields, report->intervals);
    put_syntax(s->out, KEY("classes"), "[");
    for (size_t i = 0; i < report->class_count; i++)
        put_object(s, ITEM, class_interval_fields, report->classes[i].intervals);
    close_array(s);
    close_object(s);
}

static void put_warning(void *out, const char *code, const char *message)
{
    put_syntax(out, ITEM, "{");
    put_string(out, KEY("code"), code);
    put_string(out, KEY("message"), message);
    document_text(out, "}");
}

static void put_names(const scribe *s, const char *key, const name_list *names)
{
    put_string(s->out, ITEM, key);
    document_text(s->out, ":[");
    for (size_t i = 0; i < names->count; i++)
        put_string(s->out, ITEM, names->items[i]);
    close_array(s);
}

/* What was read, which a group's report does not repeat. */
static void put_source(const scribe *s)
{
    const table *batch = s->result->batch;
    if (s->result->options->drop_missing || batch->rows_dropped > 0)
        put_number(s->out, KEY("rows_dropped"), (double)batch->rows_dropped);
    if (s->result->batches > 0)
        put_number(s->out, KEY("batches"), (double)s->result->batches);
    put_syntax(s->out, KEY("columns"), "{");
    for (role which = 0; which < ROLE_COUNT; which++)
        if (batch->columns[which].sources.count > 0)
            put_names(s, name_of_role(which), &batch->columns[which].sources);
    put_names(s, "ignored", &batch->ignored);
    close_object(s);
}

static void put_size(const scribe *s)
{
    put_string(s->out, KEY("task"), option_describe(OPTION_TASK)->choices[s->report->task]);
    put_number(s->out, KEY("rows"), (double)s->report->rows);
}

static void put_results(const scribe *s)
{
    const cutline_report *report = s->report;
    bool binary = report->task == CUTLINE_BINARY;
    if (binary)
        put_label(s->out, KEY("positive"), &s->result->class_labels[1]);
    put_fields(s->out, report_fields, report, s->conditions);
    if (binary) {
        put_object(s, KEY("metrics"), point_fields, &report->metrics);
        put_recommendation(s, &report->recommended);
    } else {
        put_object(s, KEY("metrics"), overall_metric_fields, report);
    }
    if (report->intervals)
        put_intervals(s);
    if (report->confusion)
        put_confusion_matrix(s);
    put_classes(s);
    put_averages(s);
    if (binary && s->curves)
        put_curves(s, &report->curves);
    put_syntax(s->out, KEY("warnings"), "[");
    evaluation_each_warning(s->result, report, put_warning, s->out);
    close_array(s);
}

static void put_groups(const scribe *whole)
{
    put_syntax(whole->out, KEY("groups"), "[");
    for (size_t i = 0; i < whole->report->group_count && !whole->out->failed; i++) {
        scribe s = scribe_for(whole->out, whole->result, &whole->report->groups[i]);
        put_syntax(s.out, ITEM, "{");
        put_label(s.out, KEY("group"), &s.result->group_labels[i]);
        put_size(&s);
        put_at_recommended(&s);
        put_results(&s);
        close_object(&s);
    }
    close_array(whole);
}

static void put_report(document *out, const evaluation *result, size_t index)
{
    scribe s = scribe_for(out, result, &result->reports[index]);
    put_syntax(out, ITEM, "{");
    if (result->model_names)
        put_string(out, KEY("name"), result->model_names[index]);
    put_size(&s);
    put_source(&s);
    put_results(&s);
    if (s.report->group_count > 0)
        put_groups(&s);
    close_object(&s);
}

static void put_pair(document *out, const evaluation *result, const cutline_pair *pair)
{
    put_syntax(out, ITEM, "{");
    put_string(out, KEY("a"), result->model_names[pair->a]);
    put_string(out, KEY("b"), result->model_names[pair->b]);
    put_fields(out, pair_fields, pair, ALWAYS);
    put_syntax(out, KEY("warnings"), "[");
    evaluation_each_pair_warning(pair, put_warning, out);
    document_text(out, "]}");
}

static void put_comparison(document *out, const evaluation *result)
{
    const cutline_comparison *comparison = result->comparison;
    put_syntax(out, ITEM, "{");
    put_number(out, KEY("confidence"), comparison->confidence);
    put_syntax(out, KEY("pairs"), "[");
    for (size_t i = 0; i < comparison->pair_count; i++)
        put_pair(out, result, &comparison->pairs[i]);
    document_text(out, "]");
    put_syntax(out, KEY("models"), "[");
    for (size_t i = 0; i < result->report_count; i++)
        put_report(out, result, i);
    document_text(out, "]}");
}

void write_json(document *out, const evaluation *result)
{
    if (result->comparison)
        put_comparison(out, result);
    else
        put_report(out, result, 0);
    document_text(out, "\n");
}
