/* Andrew's monotone chain, run twice on each part: first over evenly spaced cuts, then over the few
 * cuts that rise above that rough hull. A last run joins the parts. */
#include "tally/decisions/hull.h"

#include "base/lanes.h"
#include "base/processor.h"
#include "tally/deploy.h"

#include <float.h>

/* How far apart the evenly spaced cuts lie: at most 64, for a bit each. */
static constexpr size_t STRIDE = 64;

typedef struct vertex {
    size_t cut;
    cl_masses edge; /* from the vertex before */
} vertex;

typedef struct chain {
    cl_arena *arena;
    const cl_tally *tally;
    size_t count, capacity;
    vertex *vertices;
} chain;

/* Whether the ROC curve turns right between two edges, by more than rounding. */
static inline bool bends(const cl_tally *tally, cl_masses before, cl_masses after)
{
    if (tally->rounding == 0)
        return before.positive * after.negative > before.negative * after.positive;
    /* Slopes, since the product of two small weights can vanish. */
    return before.positive / before.negative >
           after.positive / after.negative * (1 + CL_STEP_ROUNDING);
}

/* Edges are joined by addition, so a short one keeps its slope beside long ones. */
static bool add_vertex(chain *hull, vertex next)
{
    while (hull->count > 1 && !bends(hull->tally, hull->vertices[hull->count - 1].edge, next.edge))
        next.edge = cl_masses_added(hull->vertices[--hull->count].edge, next.edge);
    if (hull->count == hull->capacity) {
        hull->capacity = 4 * hull->capacity + 128;
        vertex *vertices = cl_take(hull->arena, hull->capacity, sizeof *vertices);
        if (!vertices)
            return false;
        if (hull->count)
            memcpy(vertices, hull->vertices, hull->count * sizeof *vertices);
        hull->vertices = vertices;
    }
    hull->vertices[hull->count++] = next;
    return true;
}

static bool extend(chain *hull, size_t cut)
{
    size_t before = hull->count ? hull->vertices[hull->count - 1].cut : cut;
    return add_vertex(hull, (vertex){cut, cl_masses_between(hull->tally, before, cut)});
}

/* The line through two cuts. No cut that lies below it, between them, is on the hull. */
typedef struct chord {
    double fp, tp, run, climb;
    double least_rise; /* 0, less what rounding can hide */
} chord;

static chord chord_of(const cl_tally *t, size_t from, size_t to)
{
    const double run = t->fp[to] - t->fp[from], climb = t->tp[to] - t->tp[from];
    double noise = t->rounding * (t->tp[to] * (run + t->rounding * t->fp[to]) + t->fp[to] * climb);
    return (chord){t->fp[from], t->tp[from], run, climb, t->rounding > 0 ? -noise - DBL_MIN : 0};
}

/* For one point, or lanes of them. */
#define MAY_BE_ABOVE(line, at_fp, at_tp)                                                           \
    (((at_tp) - (line).tp) * (line).run - ((at_fp) - (line).fp) * (line).climb > (line).least_rise)

/* Bit i is set if cut first + 1 + i, up to `last`, is a top left corner above the line. */
static inline uint64_t rising_corners(const cl_tally *t, chord line, size_t first, size_t last)
{
    cl_lane_bits found = {}, bit = {1, 2, 4, 8};
    for (size_t cut = first + 1; cut <= last; cut += CL_LANES, bit <<= CL_LANES) {
        cl_lanes tp = cl_load_lanes(t->tp, cut, last), fp = cl_load_lanes(t->fp, cut, last);
        cl_lane_mask corner = (cl_steps_after(t, cut - 1, last).positive > 0) &
                              (cl_steps_after(t, cut, last + 1).negative > 0);
        found |= bit & (cl_lane_bits)(corner & MAY_BE_ABOVE(line, fp, tp));
    }
    return cl_or_lanes(found);
}

/* Extends the hull past one edge of the rough hull. */
static bool refine_edge(chain *hull, size_t from, size_t to)
{
    const cl_tally *t = hull->tally;
    const chord line = chord_of(t, from, to);
    for (size_t first = from; first < to; first += STRIDE) {
        size_t last = cl_min(first + STRIDE, to - 1);
        /* tp and fp only grow, so no cut of the block is higher than its top left corner. */
        if (!MAY_BE_ABOVE(line, t->fp[first], t->tp[last]))
            continue;
        for (uint64_t left = rising_corners(t, line, first, last); left; left &= left - 1)
            if (!extend(hull, first + 1 + (size_t)__builtin_ctzll(left)))
                return false;
    }
    return extend(hull, to);
}

typedef struct hulling {
    size_t parts;
    chain chains[CL_MAX_PARTS];
} hulling;

static void hull_of_part(void *argument, size_t part)
{
    hulling *work = argument;
    chain exact = work->chains[part], rough = exact;
    /* Any chord rules out only what it should, so the rough hull can do with differences. */
    const cl_tally running_sums = {.tp = exact.tally->tp, .fp = exact.tally->fp};
    rough.tally = &running_sums;
    cl_range cuts = cl_part(exact.tally->last, work->parts, part);
    bool going = true;
    for (size_t cut = cuts.from; going && cut < cuts.to; cut += STRIDE) {
        const size_t ahead = cl_min(cut + 8 * STRIDE, cuts.to);
        __builtin_prefetch(running_sums.tp + ahead);
        __builtin_prefetch(running_sums.fp + ahead);
        going = extend(&rough, cut);
    }
    going = going && extend(&rough, cuts.to) && extend(&exact, cuts.from);
    for (size_t i = 1; going && i < rough.count; i++)
        going = refine_edge(&exact, rough.vertices[i - 1].cut, rough.vertices[i].cut);
    work->chains[part] = exact;
}
CL_VECTOR_CLONES(hull_of_part)

bool cl_hull(cl_arena *arena, const cl_tally *tally, cl_tally *hull)
{
    hulling work;
    work.parts = cl_part_count(tally->last, CL_PARALLEL_WORK);
    for (size_t part = 0; part < work.parts; part++)
        work.chains[part] = (chain){.arena = arena, .tally = tally};
    if (!cl_run(arena->job, work.parts, tally->last, CL_FASTEST(arena->job, hull_of_part), &work))
        return false;
    chain whole = work.chains[0];
    for (const chain *next = work.chains + 1; next < work.chains + work.parts; next++)
        for (size_t i = 1; i < next->count; i++)
            if (!add_vertex(&whole, next->vertices[i]))
                return false;

    if (!cl_tally_like(arena, tally, whole.count - 1, hull))
        return false;
    for (size_t i = 1; i < whole.count; i++)
        cl_copy_cut(hull, tally, whole.vertices[i].cut, whole.vertices[i].edge);
    return true;
}

/* The table's rows are the hull's cuts from `first` on. */
static bool add_deploy_thresholds(cl_job *job, const cl_tally *tally, const cl_tally *hull,
                                  size_t first, cutline_cost_table *table)
{
    double *deploy = cl_take(&job->results, table->points, 2 * sizeof(double));
    if (!deploy)
        return false;
    double *logit = deploy + table->points;
    for (size_t row = 0; row < table->points; row++) {
        size_t cut = first + row ? cl_cut_at(tally, hull->threshold[first + row]) : 0;
        deploy[row] = cl_deploy_threshold(tally, cut);
        logit[row] = cl_logit_threshold_at(tally, cut);
    }
    table->deploy_threshold = deploy;
    table->logit_threshold = tally->format.log_odds ? logit : nullptr;
    return true;
}

bool cl_cost_table(cl_job *job, const cl_tally *tally, const cl_tally *hull, bool deployable,
                   cutline_cost_table *table)
{
    if (hull->last == 0)
        return true;
    /* No ratio above 0 prefers the foot of an upright first edge or the end of a level last one. */
    size_t first = hull->fp[1] == 0;
    size_t last = hull->last - (cl_step_to(hull, hull->last).positive == 0);
    size_t rows = last + 1 - first;
    double *ratio = cl_take(&job->results, rows, 4 * sizeof(double));
    if (!ratio)
        return false;
    double *threshold = ratio + rows, *fp = threshold + rows, *fn = fp + rows;
    for (size_t row = 0, cut = first; row < rows; row++, cut++) {
        cl_cells cells = cl_cells_at(hull, cut);
        ratio[row] = row ? cl_break_even(hull, cl_step_to(hull, cut)) : 0;
        threshold[row] = cl_threshold_at(cut ? hull : tally, cut);
        fp[row] = cells.fp;
        fn[row] = cells.fn;
    }
    *table = (cutline_cost_table){rows, ratio, threshold, fp, fn, nullptr, nullptr};
    return !deployable || add_deploy_thresholds(job, tally, hull, first, table);
}
