#include "api/output/people/target_table.h"

static void print_points(printer *to, const char *model, const char *class,
                         const cutline_target_point *points)
{
    for (size_t i = 0; points && i < to->result->settings.at_count; i++) {
        const cutline_target_point *own = &points[i];
        const cutline_point *at = &own->point;
        document_printf(&to->words, "%s%s%s%s%s %s", model ? model : "", model ? ", " : "",
                        class ? class : "", class ? ", " : "", target_kind_name(own->target.kind),
                        prose_exact(own->target.value).text);
        print_cell(to, take_words(to));
        print_cell(to, own->found ? prose_cut(own->deploy_threshold, own->logit_threshold).text
                                  : "none");
        print_cell(to, prose_amount(at->tp + at->fp).text);
        to->medium->cell(to, prose_rate(at->recall).text,
                         own->intervals ? own->intervals->recall : NO_RANGE);
        to->medium->cell(to, prose_rate(at->precision).text,
                         own->intervals ? own->intervals->precision : NO_RANGE);
        print_row(to, (const char *const[]){prose_percent(at->fpr).text,
                                            prose_amount(at->lift).text, nullptr});
    }
}

void print_targets(printer *to)
{
    const evaluation *result = to->result;
    if (result->settings.at_count == 0)
        return;
    to->medium->open_table(to, "Requested points");
    print_row(to, (const char *const[]){"At", "Threshold", "Alerts", "Recall", "Precision", "FPR",
                                        "Lift", nullptr});
    for (size_t model = 0; model < result->report_count; model++) {
        const cutline_report *report = &result->reports[model];
        const char *name = result->model_names ? result->model_names[model] : nullptr;
        print_points(to, name, nullptr, report->points);
        for (size_t k = 0; result->task != CUTLINE_BINARY && k < report->class_count; k++)
            print_points(to, name, class_name(result, k), report->classes[k].points);
    }
    to->medium->close_table(to);
}
