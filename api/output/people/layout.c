#include "api/output/people/layout.h"

#include "api/output/people/cost_prose.h"
#include "api/output/people/decision.h"
#include "api/output/people/drift_prose.h"
#include "api/output/people/pair_table.h"
#include "api/output/people/series_tables.h"
#include "api/output/people/subjects.h"
#include "api/output/people/target_table.h"
#include "api/output/people/test_sentence.h"
#include "api/output/people/verdict_text.h"
#include "api/output/people/warnings.h"
#include "api/output/people/worst_table.h"
#include "api/report/fields/interval_fields.h"
#include "api/report/fields/point_fields.h"
#include "api/report/fields/schema.h"

#include <math.h>

static void print_verdict(printer *to)
{
    const verdict *outcome = &to->result->verdict;
    write_verdict_headline(&to->words, to->result);
    to->medium->open_section(to, outcome->passed ? SECTION_PASSED : SECTION_FAILED, take_words(to));
    for (size_t i = 0; i < outcome->count; i++) {
        write_check_sentence(&to->words, &outcome->checks[i]);
        print_sentence(to, nullptr);
    }
    to->medium->close_section(to);
}

static void print_tests(printer *to)
{
    const evaluation *result = to->result;
    const size_t width = result->tested.count;
    if (width == 0)
        return;
    to->medium->open_section(to, SECTION_NOTES, "Tests");
    for (size_t i = 0; i < result->comparison->pair_count * width; i++) {
        write_test_sentence(&to->words, result, &result->comparison->pairs[i / width], i % width);
        print_sentence(to, nullptr);
    }
    to->medium->close_section(to);
}

static void print_figures(printer *to, const field *fields, const cutline_report *report)
{
    for (const field *next = fields; next->name; next++) {
        if (!next->heading || (next->detail && !to->medium->roomy) ||
            isnan(field_number(next, report)))
            continue;
        bool averaged = next->parts == CUTLINE_PART(AREAS) && report->task != CUTLINE_BINARY;
        document_printf(&to->words, "%s%s", averaged ? "Macro " : "", next->heading);
        print_cell(to, take_words(to));
        to->medium->cell(to, prose_field(next, field_number(next, report)).text,
                         interval_named(report->intervals, next->name));
        to->medium->end_row(to);
    }
}

static void print_quality(printer *to, const cutline_report *report)
{
    to->medium->open_table(to, nullptr);
    print_figures(to, report_fields, report);
    if (report->task != CUTLINE_BINARY || (!report->scored && to->medium->roomy))
        print_figures(to, overall_metric_fields, report);
    to->medium->close_table(to);
}

static void print_operating_points(printer *to, const cutline_report *report)
{
    const cutline_recommendation *advice = &report->recommended;
    const phrase basis = prose_basis(to->result, report);
    if (advice->found)
        document_printf(&to->words, "At the recommended threshold %s, and %s",
                        prose_threshold(advice).text, basis.text);
    else
        document_printf(&to->words, "Metrics, %s", basis.text);
    print_title(to);
    print_cell(to, "Measure");
    if (advice->found)
        print_cell(to, "Recommended");
    print_row(to, (const char *const[]){metrics_heading(to->result, report), nullptr});
    for (const field *next = point_fields; next->name; next++) {
        bool is_cell = next->unit == UNIT_AMOUNT; /* of the confusion matrix, or their cost */
        if (!is_for_people(next, to->result) || next->unit == UNIT_EXACT ||
            (next->detail && !is_cell && !to->medium->roomy))
            continue;
        print_cell(to, next->heading);
        if (advice->found)
            print_cell(to, prose_field(next, field_number(next, &advice->point)).text);
        to->medium->cell(to, prose_field(next, field_number(next, &report->metrics)).text,
                         interval_named(report->intervals, next->name));
        to->medium->end_row(to);
    }
    to->medium->close_table(to);
}

static void print_confusion_matrix(printer *to, const cutline_report *report)
{
    constexpr size_t MOST_CLASSES = 26;
    size_t side = report->class_count;
    if (!report->confusion || side > MOST_CLASSES)
        return;
    document_printf(&to->words, "Confusion matrix, %s", prose_basis(to->result, report).text);
    print_title(to);
    print_cell(to, "True \\ called");
    for (size_t column = 0; column < side; column++)
        print_cell(to, class_name(to->result, column));
    to->medium->end_row(to);
    for (size_t row = 0; row < side; row++) {
        print_cell(to, class_name(to->result, row));
        for (size_t column = 0; column < side; column++)
            print_cell(to, prose_amount(report->confusion[row * side + column]).text);
        to->medium->end_row(to);
    }
    to->medium->close_table(to);
}

static void print_pairs(printer *to)
{
    const evaluation *result = to->result;
    const cutline_comparison *comparison = result->comparison;
    to->medium->open_table(to, result->task == CUTLINE_BINARY
                                   ? "Differences, called as above but costed at each best cut"
                                   : "Differences, called as above");
    print_cell(to, "Models");
    const pair_line first = pair_line_of(result, comparison->pairs);
    for (const pair_cell *cell = first.cells; cell->heading; cell++)
        print_cell(to, cell->heading);
    to->medium->end_row(to);
    for (const cutline_pair *pair = comparison->pairs;
         pair < comparison->pairs + comparison->pair_count; pair++) {
        const pair_line line = pair_line_of(result, pair);
        document_printf(&to->words, "%s minus %s", result->model_names[pair->a],
                        result->model_names[pair->b]);
        print_cell(to, take_words(to));
        for (const pair_cell *cell = line.cells; cell->heading; cell++)
            to->medium->cell(to, cell->value.text, cell->interval ? *cell->interval : NO_RANGE);
        to->medium->end_row(to);
    }
    to->medium->close_table(to);
}

static void print_worst_rows(printer *to, size_t index)
{
    const cutline_report *report = &to->result->reports[index];
    if (report->worst_count == 0)
        return;
    document_text(&to->words, "Worst rows");
    if (to->result->model_names)
        document_printf(&to->words, " of \"%s\"", to->result->model_names[index]);
    print_title(to);
    for (size_t i = 0; i <= report->worst_count; i++) {
        worst_line line;
        worst_line_fill(&line, to->result, report, i);
        print_row(to, line.cells);
    }
    to->medium->close_table(to);
}

/* Tables of errors would hold only zeros, which look like a perfect model. */
static bool has_labels(const evaluation *result)
{
    return !report_warns(result->reports, CUTLINE_WARN_NO_LABELS);
}

static void print_evidence(printer *to)
{
    const evaluation *result = to->result;
    const cutline_report *report = result->reports;
    bool binary = result->task == CUTLINE_BINARY;
    if (to->medium->plots)
        to->medium->plots(to);
    if (!has_labels(result))
        return;
    if (binary && !result->comparison)
        print_operating_points(to, report);
    if (!result->comparison && (!binary || to->medium->roomy))
        print_classes(to);
    if (!result->comparison && !binary && !to->medium->plots)
        print_confusion_matrix(to, report);
    if (binary == (result->comparison != nullptr))
        print_recommended_thresholds(to);
    print_targets(to);
    for (size_t i = 0; i < result->report_count; i++) {
        print_groups(to, i);
        print_worst_rows(to, i);
    }
}

static void print_usual(printer *to)
{
    if (has_labels(to->result)) {
        to->medium->open_section(to, SECTION_DECISION, "Decision");
        print_decision(to);
        to->medium->close_section(to);
        print_cost_notes(to);
    }
    print_drift_notes(to);
    print_tests(to);
    to->medium->after_decision(to);
    if (to->result->comparison) {
        print_models(to);
        print_pairs(to);
    } else if (has_labels(to->result)) {
        print_quality(to, to->result->reports);
    }
}

void print_report(printer *to)
{
    if (to->result->series) {
        print_series(to);
        print_warnings(to);
        return;
    }
    cursor root = cursor_at_root(to->result);
    bool usual = root.whole;
    if (to->result->verdict.count > 0)
        print_verdict(to);
    if (usual)
        print_usual(to);
    if (root.named && root.named->members) {
        root.holding &=
            ~(IF_GATED | (usual ? IF_AT | IF_WORST : 0)); /* which have their own places */
        root.whole = false;
        to->medium->named_fields(to, &root);
    }
    if (usual)
        print_evidence(to);
    print_warnings(to);
}
