#include "api/output/people/drift_prose.h"

#include "api/output/prose.h"

#include <math.h>

static void describe_drift(document *words, const cutline_drift *drift)
{
    document_printf(words, "Against the reference, the scores have a PSI of %s and a KS of %s.",
                    prose_rate(drift->psi).text, prose_rate(drift->ks).text);
    if (isnan(drift->threshold))
        return;
    document_printf(words, " Its threshold, %s, flags %s of the cases now, and flagged %s then.",
                    prose_exact(drift->threshold).text, prose_percent(drift->alert_rate).text,
                    prose_percent(drift->reference_alert_rate).text);
    if (!isnan(drift->regret))
        document_printf(words, " It costs %s, which is %s %s than the one recommended now.",
                        prose_amount(drift->cost).text, prose_amount(fabs(drift->regret)).text,
                        drift->regret < 0 ? "less" : "more");
}

static size_t most_drifted_class(const cutline_report *report)
{
    size_t most = 0;
    for (size_t k = 1; k < report->class_count; k++)
        most = report->classes[k].drift->psi > report->classes[most].drift->psi ? k : most;
    return most;
}

static void print_most_drifted_group(printer *to)
{
    const cutline_report *report = to->result->reports;
    double largest = -1;
    size_t most = 0;
    for (size_t group = 0; group < report->group_count; group++) {
        const double psi = report->groups[group].drift->psi;
        most = psi > largest ? group : most;
        largest = fmax(largest, psi);
    }
    if (largest < 0)
        return;
    document_printf(&to->words, "No group has drifted more. Its PSI is %s.",
                    prose_rate(largest).text);
    print_sentence(to, to->result->group_labels[most].text);
}

void print_drift_notes(printer *to)
{
    const cutline_report *report = to->result->reports;
    if (report->rows_unlabelled == 0 && !report->drift)
        return;
    to->medium->open_section(to, SECTION_NOTES, report->drift ? "Drift" : "Late labels");
    if (report->rows_unlabelled > 0) {
        document_printf(&to->words, "Rows with no label yet: %s of %s.",
                        prose_amount((double)report->rows_unlabelled).text,
                        prose_amount((double)report->rows).text);
        if (report->task == CUTLINE_BINARY && !isnan(report->metrics.alert_rate))
            document_printf(&to->words, " The alert rate is %s, %s.",
                            prose_percent(report->metrics.alert_rate).text,
                            prose_basis(to->result, report).text);
        print_sentence(to, nullptr);
    }
    if (report->drift) {
        const bool binary = report->task == CUTLINE_BINARY;
        const size_t most = binary ? 0 : most_drifted_class(report);
        document_text(&to->words, binary ? "" : "No class has drifted more. ");
        describe_drift(&to->words, binary ? report->drift : report->classes[most].drift);
        print_sentence(to, binary ? nullptr : class_name(to->result, most));
        print_most_drifted_group(to);
    }
    to->medium->close_section(to);
}
