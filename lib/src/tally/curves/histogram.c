/* Half of the edges are an even grid over the scores. The rest split the bin that holds most of
 * its classes, again and again. So the bins are narrow wherever either class is crowded, however
 * rare it is, and a plot on any scale can join them as it needs. */
#include "tally/curves/histogram.h"

#include "tally/deploy.h"

static constexpr size_t MOST_EDGES = 1024;

typedef struct edge {
    double threshold; /* as reported */
    size_t cut;
    double share; /* of the bin that it ends; -1 if no threshold splits that */
} edge;

typedef struct binning {
    const cl_tally *tally;
    double per_positive, per_negative;
    size_t count, most;
    edge *edges; /* from the one that calls nobody */
} binning;

/* Recall + FPR. Its differences only steer, so they need not be exact. */
static double share_at(const binning *work, size_t cut)
{
    return work->tally->tp[cut] * work->per_positive + work->tally->fp[cut] * work->per_negative;
}

/* Its cut is sought no further than from one cut to another. */
static edge edge_within(const cl_tally *tally, double threshold, size_t from, size_t to)
{
    const cl_tally between = {to - from, .threshold = tally->threshold + from};
    return (edge){threshold,
                  .cut = from + cl_cut_at(&between, cl_cutoff_of(tally->format, threshold))};
}

static edge edge_at(const cl_tally *tally, double threshold)
{
    return edge_within(tally, threshold, 0, tally->last);
}

static void insert_edge(binning *work, size_t place, edge next)
{
    memmove(work->edges + place + 1, work->edges + place, (work->count++ - place) * sizeof(edge));
    work->edges[place] = next;
}

/* Leaves out one that is there already, or beyond the ends. */
static void add_edge(binning *work, edge next)
{
    const cl_score_format format = work->tally->format;
    const double own = cl_oriented(format, next.threshold);
    size_t place = work->count;
    while (place > 0 && !(own < cl_oriented(format, work->edges[place - 1].threshold)))
        place--;
    if (work->count < work->most && place > 0 && place < work->count &&
        work->edges[place].threshold != next.threshold)
        insert_edge(work, place, next);
}

/* Multiples of 1, 2 or 5 times a power of ten, from above the scores to below them. */
static void lay_grid(binning *work)
{
    const cl_tally *tally = work->tally;
    const cl_score_format format = tally->format;
    const double top = cl_oriented(format, cl_threshold_at(tally, 1));
    const double bottom = cl_oriented(format, cl_threshold_at(tally, tally->last));
    const double least_step = (top - bottom) / (double)(cl_max(work->most / 2, 3) - 2);
    edge *edges = work->edges;
    edges[0] = (edge){cl_threshold_at(tally, 0), .cut = 0};
    edges[1] = (edge){cl_threshold_at(tally, tally->last), .cut = tally->last};
    work->count = 2;
    if (!isnormal(least_step) || least_step < 1e-12 * fabs(top))
        return;

    const int exponent = (int)floor(log10(least_step));
    const double least = least_step / cl_decimal(1, exponent);
    const double step = least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10;
    /* From one step too high, since the division rounds. */
    const double first = floor(top / cl_decimal(step, exponent)) + 2;
    for (size_t i = 0;; i++) {
        const double multiple = cl_decimal((first - (double)i) * step, exponent);
        const edge next = edge_at(tally, cl_oriented(format, multiple));
        if (isfinite(multiple) && (next.cut == 0 || next.cut == tally->last))
            edges[next.cut ? work->count - 1 : 0] = next;
        else
            add_edge(work, next);
        if (next.cut == tally->last)
            return;
    }
}

/* The cut strictly between two that is at about this fraction of the share between them. */
static size_t quantile_cut(const binning *work, size_t from, size_t to, double fraction)
{
    const double share = (1 - fraction) * share_at(work, from) + fraction * share_at(work, to);
    size_t cut = from + 1;
    for (size_t candidates = to - cut; candidates > 1; candidates -= candidates / 2)
        cut += share_at(work, cut + candidates / 2) <= share ? candidates / 2 : 0;
    return cut;
}

static void weigh_bin(const binning *work, size_t bin)
{
    const size_t from = work->edges[bin - 1].cut, to = work->edges[bin].cut;
    work->edges[bin].share = to - from < 2 ? -1 : share_at(work, to) - share_at(work, from);
}

/* The edge that ends it; 0 if no bin can be split. */
static size_t fullest_bin(const binning *work)
{
    size_t fullest = 0;
    double most = -1;
    for (size_t i = 1; i < work->count; i++) {
        if (work->edges[i].share > most) {
            fullest = i;
            most = work->edges[i].share;
        }
    }
    return fullest;
}

static void split_bins(binning *work)
{
    for (size_t bin = 1; bin < work->count; bin++)
        weigh_bin(work, bin);
    for (size_t bin; work->count < work->most && (bin = fullest_bin(work));) {
        const size_t from = work->edges[bin - 1].cut, to = work->edges[bin].cut;
        const double threshold = cl_short_threshold(work->tally, quantile_cut(work, from, to, 0.25),
                                                    quantile_cut(work, from, to, 0.75));
        const edge next = edge_within(work->tally, threshold, from, to);
        if (from < next.cut && next.cut < to) {
            insert_edge(work, bin, next);
            weigh_bin(work, bin);
            weigh_bin(work, bin + 1);
        } else {
            work->edges[bin].share = -1;
        }
    }
}

bool cl_histogram(cl_job *job, const cl_tally *tally, size_t max_points, const double wanted[2],
                  cutline_histogram *histogram)
{
    if (tally->last == 0)
        return true;
    CL_SCOPED cl_arena scratch = {.job = job};
    binning work = {tally, 1 / fmax(cl_positives(tally), 1e-300),
                    1 / fmax(cl_negatives(tally), 1e-300), .most = cl_min(max_points, MOST_EDGES)};
    if (!(work.edges = cl_take(&scratch, work.most, sizeof(edge))))
        return false;
    lay_grid(&work);
    for (size_t i = 0; i < 2; i++)
        if (!isnan(wanted[i]))
            add_edge(&work, edge_at(tally, wanted[i]));
    split_bins(&work);

    double *threshold = cl_take(&job->results, work.count, 3 * sizeof(double));
    if (!threshold)
        return false;
    double *positives = threshold + work.count, *negatives = positives + work.count;
    for (size_t i = 0, above = 0; i < work.count; above = work.edges[i++].cut) {
        const cl_masses mass =
            cl_scaled_masses(tally, cl_masses_between(tally, above, work.edges[i].cut));
        threshold[i] = work.edges[i].threshold;
        positives[i] = mass.positive;
        negatives[i] = mass.negative;
    }
    *histogram = (cutline_histogram){work.count, threshold, positives, negatives, nullptr};
    return true;
}
