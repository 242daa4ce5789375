#include "api/output/people/subjects.h"

#include "api/report/fields/interval_fields.h"

#include <math.h>
#include <stdcountof.h>

/* Anything that a table has a line about. */
typedef struct subject {
    const char *name;
    double cases, auroc, auprc, cost_ratio;
    cutline_point point;
    const cutline_recommendation *advice; /* where the point is that of a recommendation */
    const cutline_intervals *intervals;   /* may be NULL */
} subject;

// clang-format off
#define COLUMN(title, word, member, ...)                                                           \
    {.name = #word, .heading = (title), .offset = offsetof(subject, member), __VA_ARGS__}
#define OF_POINT(title, word, ...) COLUMN(title, word, point.word, __VA_ARGS__)

static const field quality_columns[] = {
    COLUMN("Cases", cases, cases, .unit = UNIT_AMOUNT),
    COLUMN("AUROC", auroc, auroc),
    COLUMN("AUPRC", auprc, auprc),
    OF_POINT("Threshold", threshold, .unit = UNIT_EXACT),
    OF_POINT("Precision", precision),
    OF_POINT("Recall", recall),
    OF_POINT("Specificity", specificity, .detail = true),
    OF_POINT("F1", f1),
    OF_POINT("F-beta", f_beta),
    OF_POINT("Accuracy", accuracy),
    {}};

static const field advice_columns[] = {
    OF_POINT("Threshold", threshold, .unit = UNIT_EXACT),
    COLUMN("Cost ratio", cost_ratio, cost_ratio, .unit = UNIT_AMOUNT, .detail = true),
    OF_POINT("Cost", cost, .unit = UNIT_AMOUNT),
    OF_POINT("False positives", fp, .unit = UNIT_AMOUNT),
    OF_POINT("False negatives", fn, .unit = UNIT_AMOUNT),
    OF_POINT("Precision", precision),
    OF_POINT("Recall", recall),
    {}};
// clang-format on

typedef struct listing listing;
struct listing {
    const evaluation *result;
    const cutline_report *report;
    const char *noun;
    const field *columns;
    subject (*subject_at)(const listing *list, size_t index);
    size_t count;
    size_t summaries;       /* of those, the last: they leave blank what they lack */
    bool thresholds_differ; /* else the title gives the one threshold */
};

static bool is_shown(const printer *to, const listing *list, const field *column)
{
    if (!is_for_people(column, list->result) || (column->detail && !to->medium->roomy) ||
        (column->unit == UNIT_EXACT && !list->thresholds_differ))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        subject row = list->subject_at(list, i);
        if (!isnan(field_number(column, &row)))
            return true;
    }
    return false;
}

static void print_value(printer *to, const field *column, const subject *row, bool summary)
{
    double value = field_number(column, row);
    bool ranged = to->medium->roomy || strcmp(column->name, "auroc") == 0;
    if (row->advice && column->unit == UNIT_EXACT)
        print_cell(to, prose_threshold(row->advice).text);
    else
        to->medium->cell(to, summary && isnan(value) ? "" : prose_field(column, value).text,
                         ranged ? interval_named(row->intervals, column->name) : NO_RANGE);
}

/* The title is in the printer's words. */
static void print_listing(printer *to, const listing *list)
{
    const field *shown[countof(quality_columns)];
    size_t width = 0;
    for (const field *column = list->columns; column->name; column++)
        if (is_shown(to, list, column))
            shown[width++] = column;
    if (width == 0) {
        take_words(to);
        return;
    }
    print_title(to);
    print_cell(to, list->noun);
    for (size_t i = 0; i < width; i++)
        print_cell(to, shown[i] == quality_columns && counts_weight(list->result)
                           ? "Weight"
                           : shown[i]->heading);
    to->medium->end_row(to);
    for (size_t index = 0; index < list->count && !to->out->failed; index++) {
        subject row = list->subject_at(list, index);
        print_cell(to, row.name);
        for (size_t i = 0; i < width; i++)
            print_value(to, shown[i], &row, index >= list->count - list->summaries);
        to->medium->end_row(to);
    }
    to->medium->close_table(to);
}

/* ---- Subjects ------------------------------------------------------------------------------- */

static subject blank(const char *name)
{
    subject row = {.name = name, .cases = NAN, .auroc = NAN, .auprc = NAN, .cost_ratio = NAN};
    memset(&row.point, 0xFF, sizeof row.point); /* a NaN in every member */
    return row;
}

static subject from_average(const char *name, const cutline_average *average)
{
    subject row = blank(name);
    row.auroc = average->auroc;
    row.auprc = average->auprc;
    row.point.precision = average->precision;
    row.point.recall = average->recall;
    row.point.f1 = average->f1;
    row.point.f_beta = average->f_beta;
    return row;
}

static subject from_report(const char *name, const cutline_report *report)
{
    if (report->task == CUTLINE_BINARY)
        return (subject){name,
                         report->positives + report->negatives,
                         report->auroc,
                         report->auprc,
                         .point = report->metrics,
                         .intervals = report->intervals};
    subject row = from_average(name, &report->macro);
    row.point.accuracy = report->metrics.accuracy;
    row.cases = report->task == CUTLINE_MULTILABEL ? (double)report->rows : 0;
    for (size_t i = 0; report->task == CUTLINE_MULTICLASS && i < report->class_count; i++)
        row.cases += report->classes[i].support;
    return row;
}

static subject from_advice(const char *name, const cutline_recommendation *advice)
{
    return advice->found ? (subject){name, .cost_ratio = advice->cost_ratio, .point = advice->point,
                                     .advice = advice}
                         : blank(name);
}

static subject class_at(const listing *list, size_t index)
{
    static const char *const names[] = {"(macro)", "(weighted)", "(micro)"};
    const cutline_report *report = list->report;
    const cutline_average *averages[] = {&report->macro, &report->weighted, &report->micro};
    if (index >= report->class_count)
        return from_average(names[index - report->class_count],
                            averages[index - report->class_count]);
    const cutline_class *entry = &report->classes[index];
    subject row = {class_name(list->result, index),
                   entry->support,
                   entry->auroc,
                   entry->auprc,
                   .point = entry->metrics,
                   .intervals = entry->intervals};
    row.point.accuracy = NAN; /* one against the rest, it flatters every rare class */
    return row;
}

static subject class_advice_at(const listing *list, size_t index)
{
    return from_advice(class_name(list->result, index), &list->report->classes[index].recommended);
}

static subject model_at(const listing *list, size_t index)
{
    return from_report(list->result->model_names[index], &list->result->reports[index]);
}

static subject model_advice_at(const listing *list, size_t index)
{
    return from_advice(list->result->model_names[index], &list->result->reports[index].recommended);
}

static subject from_summary(const cutline_group_summary *summary, bool gaps)
{
    subject row = blank(gaps ? "(gap)" : "(mean)");
#define TAKE(member, word) (row.member = gaps ? summary->word.gap : summary->word.mean)
    TAKE(auroc, auroc);
    TAKE(auprc, auprc);
    TAKE(point.f_beta, f_beta);
#define X(word, ...) TAKE(point.word, word);
    CUTLINE_RATES(X)
#undef X
#undef TAKE
    return row;
}

static subject group_at(const listing *list, size_t index)
{
    const evaluation *result = list->result;
    const cutline_report *whole = list->report;
    if (index >= whole->group_count)
        return from_summary(&result->group_summaries[whole - result->reports],
                            index > whole->group_count);
    return from_report(result->group_labels[index].text, &whole->groups[index]);
}

static subject group_at_recommended(const listing *list, size_t index)
{
    subject row = blank(list->result->group_labels[index].text);
    row.point = *list->report->groups[index].at_recommended;
    return row;
}

/* ---- Tables --------------------------------------------------------------------------------- */

void print_classes(printer *to)
{
    const evaluation *result = to->result;
    const cutline_report *report = result->reports;
    document_printf(&to->words, "Classes, %s", prose_basis(result, report).text);
    print_listing(to, &(listing){result, report, "Class", quality_columns, class_at,
                                 report->class_count + 3, .summaries = 3,
                                 .thresholds_differ = report->task == CUTLINE_MULTILABEL &&
                                                      labels_differ_in_threshold(report)});
}

void print_models(printer *to)
{
    const evaluation *result = to->result;
    phrase basis = prose_basis(result, result->reports);
    bool differ = false;
    for (size_t i = 1; i < result->report_count; i++)
        differ |= strcmp(prose_basis(result, &result->reports[i]).text, basis.text) != 0;
    bool fitted = true;
    for (size_t i = 0; i < result->report_count; i++)
        fitted &= result->reports[i].warnings >> CUTLINE_WARN_THRESHOLD_FITTED & 1;
    /* A later table gives the thresholds as they are to be deployed. */
    differ &= !fitted;
    document_printf(&to->words, "Models, %s%s",
                    fitted   ? "each at its cheapest cut on these rows"
                    : differ ? "each by its own rule"
                             : basis.text,
                    result->task == CUTLINE_BINARY ? "" : ", with macro averages");
    print_listing(to, &(listing){result, nullptr, "Model", quality_columns, model_at,
                                 result->report_count, .thresholds_differ = differ});
}

void print_recommended_thresholds(printer *to)
{
    const evaluation *result = to->result;
    const cutline_report *report = result->reports;
    if (result->comparison) {
        document_text(&to->words, "Models, each at its recommended threshold");
        print_listing(to, &(listing){result, nullptr, "Model", advice_columns, model_advice_at,
                                     result->report_count, .thresholds_differ = true});
    } else {
        document_text(&to->words, "Each class against the rest, at its recommended threshold");
        print_listing(to, &(listing){result, report, "Class", advice_columns, class_advice_at,
                                     report->class_count, .thresholds_differ = true});
    }
}

static void name_groups(printer *to, size_t index)
{
    document_text(&to->words, "Groups");
    if (to->result->model_names)
        document_printf(&to->words, " of \"%s\"", to->result->model_names[index]);
}

void print_groups(printer *to, size_t index)
{
    const evaluation *result = to->result;
    const cutline_report *report = &result->reports[index];
    if (report->group_count == 0)
        return;
    name_groups(to, index);
    document_printf(&to->words, ", %s%s", prose_basis(result, report).text,
                    report->task == CUTLINE_BINARY ? "" : ", with macro averages");
    print_listing(to, &(listing){result, report, "Group", quality_columns, group_at,
                                 report->group_count + 2, .summaries = 2});
    if (!report->recommended.found || !to->medium->roomy)
        return;
    name_groups(to, index);
    document_printf(&to->words, ", at the recommended threshold %s",
                    prose_threshold(&report->recommended).text);
    print_listing(to, &(listing){result, report, "Group", advice_columns, group_at_recommended,
                                 .count = report->group_count});
}
