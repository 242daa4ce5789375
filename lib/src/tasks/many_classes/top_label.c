#include "tasks/many_classes/top_label.h"

#include "base/rows.h"
#include "tally/point.h"

static constexpr size_t BINS = CUTLINE_CALIBRATION_BINS;

typedef struct bin_sums {
    double mass, excess[BINS]; /* of the right calls over the confidence */
} bin_sums;

typedef struct scanning {
    const cutline_data *data;
    cl_score_format format;
    bin_sums sums[CL_MAX_PARTS];
} scanning;

static void scan_part(void *argument, size_t part)
{
    scanning *work = argument;
    const cutline_data data = *work->data;
    const cl_range rows = cl_part(data.rows, cl_row_parts(&data), part);
    bin_sums sums = {};
    for (size_t row = rows.from; row < rows.to; row++) {
        const size_t top = cl_arg_max(&data, row);
        const double confidence = cl_clamp(
            cl_threshold_of(work->format, cl_score(&data, row * data.classes + top)), 0, 1);
        size_t bin = 0;
        for (size_t edge = 1; edge < BINS; edge++)
            bin += confidence > (double)edge / BINS;
        sums.mass += cl_mass(&data, row);
        sums.excess[bin] += cl_mass(&data, row) * ((top == data.labels[row]) - confidence);
    }
    work->sums[part] = sums;
}

bool cl_top_label_ece(cl_job *job, const cutline_data *data, cl_score_format format, double *ece)
{
    scanning work = {data, .format = format};
    if (!cl_run(job, cl_row_parts(data), cl_score_count(data), scan_part, &work))
        return false;
    bin_sums total = {};
    for (size_t part = 0; part < cl_row_parts(data); part++) {
        total.mass += work.sums[part].mass;
        for (size_t bin = 0; bin < BINS; bin++)
            total.excess[bin] += work.sums[part].excess[bin];
    }
    double gaps = 0;
    for (size_t bin = 0; bin < BINS; bin++)
        gaps += fabs(total.excess[bin]);
    *ece = cl_ratio(gaps, total.mass);
    return true;
}
