#include "api/output/people/target_table.h"

typedef struct owner {
    const char *model, *group, *class; /* each may be NULL */
} owner;

static void add_name(printer *to, const char *name)
{
    if (name)
        document_printf(&to->words, "%s, ", name);
}

static void print_points(printer *to, owner of, const cutline_target_point *points)
{
    for (size_t i = 0; points && i < to->result->settings.at_count; i++) {
        const cutline_target_point *own = &points[i];
        const cutline_point *at = &own->point;
        add_name(to, of.model);
        add_name(to, of.group);
        add_name(to, of.class);
        document_printf(&to->words, "%s %s", target_kind_name(own->target.kind),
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

static void print_report(printer *to, owner of, const cutline_report *report)
{
    print_points(to, of, report->points);
    for (size_t k = 0; report->task != CUTLINE_BINARY && k < report->class_count; k++) {
        of.class = class_name(to->result, k);
        print_points(to, of, report->classes[k].points);
    }
}

static void print_table(printer *to, bool by_group)
{
    const evaluation *result = to->result;
    to->medium->open_table(to, by_group ? "Requested points, by group" : "Requested points");
    print_row(to, (const char *const[]){"At", "Threshold", "Alerts", "Recall", "Precision", "FPR",
                                        "Lift", nullptr});
    for (size_t model = 0; model < result->report_count; model++) {
        const cutline_report *report = &result->reports[model];
        owner of = {.model = result->model_names ? result->model_names[model] : nullptr};
        if (!by_group)
            print_report(to, of, report);
        for (size_t group = 0; by_group && group < report->group_count; group++) {
            of.group = result->group_labels[group].text;
            print_report(to, of, &report->groups[group]);
        }
    }
    to->medium->close_table(to);
}

void print_targets(printer *to)
{
    if (to->result->settings.at_count == 0)
        return;
    print_table(to, false);
    if (to->result->reports->group_count > 0)
        print_table(to, true);
}
