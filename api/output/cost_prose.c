#include "api/output/cost_prose.h"

#include "api/options/costs.h"
#include "api/output/prose.h"

static constexpr size_t MOST_CLASSES_NOTED = 20;

static void write_bands(document *out, const evaluation *result, const cutline_bands *bands)
{
    document_printf(out, "At %s a review", prose_amount(result->settings.review_cost).text);
    if (!isnan(result->settings.max_review_rate))
        document_printf(out, ", for at most %s of the cases",
                        prose_percent(result->settings.max_review_rate).text);
    if (bands->rows_reviewed == 0) {
        document_text(out, ", reviewing saves nothing. ");
        return;
    }
    document_printf(out, ", review the %s between %s and %s.",
                    result->settings.transform == CUTLINE_TRANSFORM_NONE ? "scores"
                                                                         : "probabilities",
                    prose_exact(bands->low).text, prose_exact(bands->high).text);
    document_printf(out, " That passes %s, reviews %s (%s) and acts on %s, at a cost of %s. ",
                    prose_amount(bands->rows_passed).text, prose_amount(bands->rows_reviewed).text,
                    prose_percent(bands->review_rate).text, prose_amount(bands->rows_acted).text,
                    prose_amount(bands->cost).text);
}

static void write_decisions(document *out, const evaluation *result, const cutline_bands *bands,
                            const cutline_point *by_row)
{
    if (bands)
        write_bands(out, result, bands);
    if (by_row && has_money_costs(result->batch, result->options))
        document_printf(
            out, "Deciding each row by its own expected cost acts on %s, at a cost of %s. ",
            prose_amount(by_row->tp + by_row->fp).text, prose_amount(by_row->cost).text);
}

static void write_matrix_costs(document *out, const cutline_report *report)
{
    if (!isnan(report->metrics.cost))
        document_printf(out, "Under the cost matrix, the predictions cost %s. ",
                        prose_amount(report->metrics.cost).text);
    if (report->by_expected_cost)
        document_printf(out,
                        "Giving each row the class of least expected cost would cost %s, at an "
                        "accuracy of %s. ",
                        prose_amount(report->by_expected_cost->cost).text,
                        prose_percent(report->by_expected_cost->accuracy).text);
}

/* Each sentence ends with a space, of which the last ends the string. */
static void hand_over(document *words, document *out, const char *owner, cost_note_visitor *visit)
{
    out->failed |= words->failed;
    if (!words->failed && words->length > 0) {
        words->text[words->length - 1] = '\0';
        visit(out, owner, words->text);
    }
    document_free(words);
}

void write_cost_notes(document *out, const evaluation *result, cost_note_visitor *visit)
{
    for (size_t i = 0; i < result->report_count; i++) {
        const cutline_report *report = &result->reports[i];
        document words = {.ctx = out->ctx};
        if (report->task == CUTLINE_BINARY)
            write_decisions(&words, result, report->bands, report->by_expected_cost);
        else
            write_matrix_costs(&words, report);
        hand_over(&words, out, result->model_names ? result->model_names[i] : nullptr, visit);
    }
    const cutline_report *report = result->reports;
    for (size_t k = 0; !result->model_names && k < report->class_count && k < MOST_CLASSES_NOTED;
         k++) {
        document words = {.ctx = out->ctx};
        write_decisions(&words, result, report->classes[k].bands,
                        report->classes[k].by_expected_cost);
        hand_over(&words, out, class_name(result, k), visit);
    }
}
