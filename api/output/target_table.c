#include "api/output/target_table.h"

#include "api/output/prose.h"

#include <stdio.h>

typedef struct table_walk {
    size_t targets;
    target_row_visitor *visit;
    void *argument;
} table_walk;

static void visit_points(const table_walk *walk, const char *owner,
                         const cutline_target_point *points)
{
    for (size_t i = 0; points && i < walk->targets; i++) {
        const cutline_target_point *own = &points[i];
        const cutline_point *at = &own->point;
        char target[sizeof(figure) + 16];
        snprintf(target, sizeof target, "%s %s", target_kind_name(own->target.kind),
                 prose_exact(own->target.value).text);
        const figure cells[] = {own->found ? prose_cut(own->deploy_threshold, own->logit_threshold)
                                           : (figure){"none"},
                                prose_amount(at->tp + at->fp),
                                prose_rate(at->recall),
                                prose_rate(at->precision),
                                prose_percent(at->fpr),
                                prose_amount(at->lift)};
        walk->visit(walk->argument,
                    &(target_row){false,
                                  owner,
                                  {target, cells[0].text, cells[1].text, cells[2].text,
                                   cells[3].text, cells[4].text, cells[5].text}});
    }
}

void each_target_row(const evaluation *result, target_row_visitor *visit, void *argument)
{
    const table_walk walk = {result->settings.at_count, visit, argument};
    const bool binary = result->task == CUTLINE_BINARY;
    const char *noun = !binary ? "Class" : result->model_names ? "Model" : nullptr;
    visit(argument,
          &(target_row){
              true, noun, {"At", "Threshold", "Alerts", "Recall", "Precision", "FPR", "Lift"}});
    for (size_t model = 0; model < result->report_count; model++) {
        const cutline_report *report = &result->reports[model];
        const char *name = result->model_names ? result->model_names[model] : nullptr;
        visit_points(&walk, name, report->points);
        for (size_t k = 0; !binary && k < report->class_count; k++) {
            char owner[1024];
            snprintf(owner, sizeof owner, "%s%s%s", name ? name : "", name ? ": " : "",
                     class_name(result, k));
            visit_points(&walk, owner, report->classes[k].points);
        }
    }
}
