/* Finds the cheapest threshold for eight scores, where a miss costs ten false alarms. */
#include <cutline/cutline.h>

#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const cutline_label labels[] = {0, 0, 1, 0, 0, 1, 1, 1};
    const double scores[] = {0.05, 0.1, 0.35, 0.4, 0.55, 0.6, 0.8, 0.9};
    cutline_data data = {
        .rows = sizeof labels / sizeof *labels, .labels = labels, .scores = scores};
    cutline_options options = cutline_default_options();
    options.cost_ratio = 10;

    cutline_report *report;
    cutline_error error;
    if (cutline_evaluate(&data, &options, NULL, &report, &error) != CUTLINE_OK) {
        fprintf(stderr, "%s %s\n", error.field ? error.field : "cutline:", error.message);
        return EXIT_FAILURE;
    }

    const cutline_point *best = &report->recommended.point;
    printf("AUROC %g; cut at %g for a cost of %g\n", report->auroc, best->threshold, best->cost);
    cutline_report_free(report);
    return EXIT_SUCCESS;
}
