#include "tasks/many_classes/multilabel.h"

#include "base/rows.h"
#include "tasks/many_classes/classes.h"

typedef struct row_sums {
    cl_sums whole_rows[2]; /* wrong, right */
    double known_labels, wrong_labels, jaccard;
} row_sums;

typedef struct scanning {
    const cutline_data *data;
    const double *cutoffs; /* by class */
    bool as_predicted;
    cutline_label *right; /* by row; nullptr without clusters */
    row_sums sums[CL_MAX_PARTS];
} scanning;

static void scan_part(void *argument, size_t part)
{
    scanning *work = argument;
    const cutline_data data = *work->data;
    cl_range rows = cl_part(data.rows, cl_row_parts(&data), part);
    row_sums sums = {};
    for (size_t row = rows.from; row < rows.to; row++) {
        unsigned both = 0, either = 0, known = 0;
        for (size_t k = 0, cell = row * data.classes; k < data.classes; k++, cell++) {
            unsigned predicted = work->as_predicted ? data.predictions[cell]
                                                    : cl_score(&data, cell) >= work->cutoffs[k];
            unsigned is_known = data.labels[cell] != CUTLINE_NO_LABEL;
            both += predicted & data.labels[cell] & is_known;
            either += (predicted | data.labels[cell]) & is_known;
            known += is_known;
        }
        if (work->right)
            work->right[row] = known ? both == either : CUTLINE_NO_LABEL;
        if (known == 0)
            continue;
        sums.known_labels += cl_mass(&data, row) * known;
        cl_add_row(&sums.whole_rows[both == either], &data, row);
        sums.wrong_labels += cl_mass(&data, row) * (either - both);
        /* Calling no label where there is none is a perfect match. */
        sums.jaccard += cl_mass(&data, row) * (either ? (double)both / either : 1);
    }
    work->sums[part] = sums;
}
CL_VECTOR_CLONES(scan_part)

static bool add_metrics(cl_job *job, const cl_settings *settings, const cutline_data *data,
                        cutline_report *report)
{
    CL_SCOPED cl_arena scratch = {.job = job};
    double *cutoffs = cl_take(&scratch, data->classes, sizeof *cutoffs);
    for (size_t k = 0; cutoffs && k < data->classes; k++)
        cutoffs[k] = cl_cutoff_of(settings->format, report->classes[k].metrics.threshold);
    scanning work = {data, cutoffs, .as_predicted = settings->decision == CL_AS_PREDICTED};
    if (data->clusters)
        work.right = cl_take(&scratch, data->rows, sizeof *work.right);
    if (!cl_run(job, cl_row_parts(data), cl_score_count(data), CL_FASTEST(job, scan_part), &work))
        return false;

    row_sums total = {};
    for (size_t part = 0; part < cl_row_parts(data); part++) {
        for (size_t right = 0; right < 2; right++)
            total.whole_rows[right] =
                cl_sums_added(total.whole_rows[right], work.sums[part].whole_rows[right]);
        total.known_labels += work.sums[part].known_labels;
        total.wrong_labels += work.sums[part].wrong_labels;
        total.jaccard += work.sums[part].jaccard;
    }
    double mass = total.whole_rows[0].mass + total.whole_rows[1].mass;
    report->hamming_loss = cl_ratio(total.wrong_labels, total.known_labels);
    report->jaccard = cl_clamp(cl_ratio(total.jaccard, mass), 0, 1);
    const cl_outcomes whole_rows = {{total.whole_rows[0], total.whole_rows[1]}, work.right};
    return cl_set_accuracy(job, settings, data, &whole_rows, &(cl_outcomes){}, report);
}

bool cl_report_multilabel(cl_job *job, const cl_settings *settings, const cutline_data *data,
                          cutline_report *report)
{
    cutline_class *classes = cl_start_report(job, settings, data, report);
    if (!classes || !cl_assess_classes(job, settings, data, nullptr, classes, report))
        return false;
    cl_drop_unwanted(settings, classes, report);
    return !CL_WANTS(&settings->options, METRICS) || add_metrics(job, settings, data, report);
}
