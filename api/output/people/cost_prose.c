#include "api/output/people/cost_prose.h"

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
    const bool in_probabilities = result->settings.transform != CUTLINE_TRANSFORM_NONE &&
                                  !isnan(bands->deploy_low) && !isnan(bands->deploy_high);
    document_printf(out, ", review the %s between %s and %s.",
                    in_probabilities ? "probabilities" : "scores",
                    prose_cut(bands->deploy_low, bands->logit_low).text,
                    prose_cut(bands->deploy_high, bands->logit_high).text);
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

/* Each sentence ends with a space. The section opens with the first note. */
static void print_note(printer *to, const char *owner, size_t *notes)
{
    if (to->words.length == 0 || to->words.failed)
        return;
    to->words.text[to->words.length - 1] = '\0';
    if ((*notes)++ == 0)
        to->medium->open_section(to, SECTION_NOTES, "Other ways to decide");
    print_sentence(to, owner);
}

void print_cost_notes(printer *to)
{
    const evaluation *result = to->result;
    size_t notes = 0;
    for (size_t i = 0; i < result->report_count; i++) {
        const cutline_report *report = &result->reports[i];
        if (report->task == CUTLINE_BINARY)
            write_decisions(&to->words, result, report->bands, report->by_expected_cost);
        else
            write_matrix_costs(&to->words, report);
        print_note(to, result->model_names ? result->model_names[i] : nullptr, &notes);
    }
    const cutline_report *report = result->reports;
    for (size_t k = 0; !result->model_names && k < report->class_count && k < MOST_CLASSES_NOTED;
         k++) {
        write_decisions(&to->words, result, report->classes[k].bands,
                        report->classes[k].by_expected_cost);
        print_note(to, class_name(result, k), &notes);
    }
    if (notes > 0)
        to->medium->close_section(to);
}
