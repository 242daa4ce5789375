#include "tally/curves/curve.h"

#include "base/processor.h"
#include "tally/curves/thinning.h"

typedef struct drawing {
    cl_job *job;
    size_t count;
    cl_path paths[CL_MAX_PATHS];
    cutline_curve *curves[CL_MAX_PATHS];
    cl_kept_points kept[CL_MAX_PATHS];
} drawing;

/* The kept points of a column: where they lie if that is all of them, or else put in `room`. */
static const double *kept_of(const double *column, size_t first, cl_kept_points kept, double *room)
{
    for (size_t i = 0; kept.points && i < kept.count; i++)
        room[i] = column[kept.points[i]];
    return kept.points ? room : column + first;
}

static void write_points(void *argument, size_t index)
{
    const drawing *work = argument;
    const cl_path path = work->paths[index];
    const cl_kept_points kept = work->kept[index];
    const cl_tally *tally = path.thresholds;
    double *x = cl_take(&work->job->results, kept.count, (tally ? 3 : 2) * sizeof(double));
    if (!x)
        return;
    double *y = x + kept.count, *threshold = tally ? y + kept.count : nullptr;
    *work->curves[index] = (cutline_curve){kept.count, threshold, x, y, kept.max_error};
    const double *acrosses = kept_of(path.across, path.first, kept, x),
                 *ups = kept_of(path.up, path.first, kept, y);
    for (size_t i = 0; i < kept.count; i++) {
        const double across = acrosses[i], up = ups[i];
        x[i] = path.kind == CL_PR ? up / path.positives : across / path.negatives;
        y[i] = up / (path.kind == CL_PR ? up + path.skew * across : path.positives);
    }
    if (!tally)
        return;
    memmove(threshold, kept_of(tally->threshold, path.first, kept, threshold),
            kept.count * sizeof *threshold);
    const bool as_ranked = !tally->format.log_odds && !tally->format.negated;
    const size_t unfinished = as_ranked && path.kind != CL_GAINS ? 1 : kept.count;
    for (size_t i = 0; i < unfinished; i++) {
        const size_t cut = kept.points ? kept.points[i] : path.first + i;
        threshold[i] = cl_threshold_at(tally, cut);
        if (path.kind == CL_GAINS)
            x[i] = cl_alert_rate(cl_cells_at(tally, cut));
    }
}
CL_VECTOR_CLONES(write_points)

static void add_path(drawing *work, cl_path path, cutline_curve *curve)
{
    work->paths[work->count] = path;
    work->curves[work->count++] = curve;
}

static bool draw(drawing *work, size_t max_points, size_t required_cut)
{
    CL_SCOPED cl_arena scratch = {.job = work->job};
    return work->count == 0 ||
           (cl_thin(&scratch, work->paths, work->count, max_points, required_cut, work->kept) &&
            cl_run(work->job, work->count, work->kept->count, CL_FASTEST(work->job, write_points),
                   work));
}

static cl_path path_of(const cl_tally *tally, cl_path_kind kind)
{
    return (cl_path){.kind = kind,
                     .first = kind == CL_PR, /* calling nobody has no precision */
                     .last = tally->last,
                     .thresholds = tally->threshold ? tally : nullptr,
                     .across = tally->fp,
                     .up = tally->tp,
                     .positives = cl_positives(tally),
                     .negatives = cl_negatives(tally),
                     .per_positive = cl_ratio(1, cl_positives(tally)),
                     .per_negative = cl_ratio(1, cl_negatives(tally)),
                     .skew = tally->scale.negative / tally->scale.positive};
}

bool cl_tally_curves(cl_job *job, const cl_tally *tally, size_t max_points, size_t required_cut,
                     cutline_curve *roc, cutline_curve *pr)
{
    if ((!roc && !pr) || cl_positives(tally) == 0)
        return true;
    drawing work = {.job = job};
    if (roc && cl_negatives(tally) > 0)
        add_path(&work, path_of(tally, CL_ROC), roc);
    if (pr)
        add_path(&work, path_of(tally, CL_PR), pr);
    return draw(&work, max_points, required_cut);
}

bool cl_gains_curve(cl_job *job, const cl_tally *tally, size_t max_points, size_t required_cut,
                    cutline_curve *gains)
{
    drawing work = {.job = job};
    if (cl_positives(tally) > 0)
        add_path(&work, path_of(tally, CL_GAINS), gains);
    return draw(&work, max_points, required_cut);
}

bool cl_polyline_curve(cl_job *job, const double *x, const double *y, size_t count,
                       size_t max_points, cutline_curve *curve)
{
    drawing work = {.job = job};
    add_path(&work, (cl_path){CL_POLYLINE, .last = count - 1, x, y, .positives = 1, .negatives = 1},
             curve);
    return draw(&work, max_points, 0);
}
