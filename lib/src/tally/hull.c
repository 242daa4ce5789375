/* Andrew's monotone chain, run twice on each part: first over evenly spaced cuts, then over the few
 * cuts that rise above that rough hull. A last run joins the parts. */
#include "tally/hull.h"

#include "base/lanes.h"
#include "base/processor.h"

/* How far apart the evenly spaced cuts lie: at most 64, for a bit each. */
constexpr size_t STRIDE = 64;

typedef struct chain {
    cl_arena *arena;
    const cl_tally *tally;
    uint32_t *cuts;
    size_t count, capacity;
} chain;

/* Positive where (fp, tp) lies above the line through two cuts. */
static inline double rise(const cl_tally *t, size_t from, size_t to, double fp, double tp)
{
    return (tp - t->tp[from]) * (t->fp[to] - t->fp[from]) -
           (fp - t->fp[from]) * (t->tp[to] - t->tp[from]);
}

static bool bends_at(const cl_tally *t, size_t before, size_t cut, size_t after)
{
    double noise = t->rounding * (t->tp[cut] * (t->fp[after] - t->fp[before]) +
                                  t->fp[cut] * (t->tp[after] - t->tp[before]));
    return rise(t, before, after, t->fp[cut], t->tp[cut]) > noise;
}

static bool extend(chain *hull, size_t cut)
{
    while (hull->count > 1 &&
           !bends_at(hull->tally, hull->cuts[hull->count - 2], hull->cuts[hull->count - 1], cut))
        hull->count--;
    if (hull->count == hull->capacity) {
        hull->capacity = 4 * hull->capacity + 256;
        uint32_t *cuts = cl_take(hull->arena, hull->capacity, sizeof *cuts);
        if (!cuts)
            return false;
        if (hull->count)
            memcpy(cuts, hull->cuts, hull->count * sizeof *cuts);
        hull->cuts = cuts;
    }
    hull->cuts[hull->count++] = (uint32_t)cut;
    return true;
}

/* Bit i is set if cut first + 1 + i, up to `last`, is a top left corner with a positive `rise`. */
static inline uint64_t rising_corners(const cl_tally *t, size_t from, size_t to, size_t first,
                                      size_t last)
{
    const double run = t->fp[to] - t->fp[from], climb = t->tp[to] - t->tp[from];
    cl_lane_bits found = {}, bit = {1, 2, 4, 8};
    for (size_t cut = first + 1; cut <= last; cut += CL_LANES, bit <<= CL_LANES) {
        cl_lanes tp = cl_load_lanes(t->tp, cut, last), fp = cl_load_lanes(t->fp, cut, last);
        cl_lane_mask corner = (tp > cl_load_lanes(t->tp, cut - 1, last)) &
                              (cl_load_lanes(t->fp, cut + 1, last + 1) > fp);
        found |=
            bit & (cl_lane_bits)(corner & ((tp - t->tp[from]) * run > (fp - t->fp[from]) * climb));
    }
    return cl_or_lanes(found);
}

/* Extends the hull past one edge of the rough hull. */
static bool refine_edge(chain *hull, size_t from, size_t to)
{
    const cl_tally *t = hull->tally;
    for (size_t first = from; first < to; first += STRIDE) {
        size_t last = cl_min(first + STRIDE, to - 1);
        /* tp and fp only grow, so no cut of the block is higher than its top left corner. */
        if (rise(t, from, to, t->fp[first], t->tp[last]) <= 0)
            continue;
        for (uint64_t left = rising_corners(t, from, to, first, last); left; left &= left - 1)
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
    cl_range cuts = cl_part(exact.tally->last, work->parts, part);
    bool going = true;
    for (size_t cut = cuts.from; going && cut < cuts.to; cut += STRIDE)
        going = extend(&rough, cut);
    going = going && extend(&rough, cuts.to) && extend(&exact, cuts.from);
    for (size_t i = 1; going && i < rough.count; i++)
        going = refine_edge(&exact, rough.cuts[i - 1], rough.cuts[i]);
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
            if (!extend(&whole, next->cuts[i]))
                return false;

    if (!cl_tally_like(arena, tally, whole.count - 1, hull))
        return false;
    for (size_t i = 1; i < whole.count; i++) {
        size_t cut = whole.cuts[i];
        cl_append_cut(hull, tally->threshold[cut], tally->tp[cut], tally->fp[cut]);
    }
    return true;
}

bool cl_cost_table(cl_job *job, const cl_tally *hull, cutline_cost_table *table)
{
    if (hull->last == 0)
        return true;
    /* No ratio above 0 prefers the foot of an upright first edge or the end of a level last one. */
    size_t first = hull->fp[1] == 0;
    size_t last = hull->last - (hull->tp[hull->last - 1] == cl_positives(hull));
    size_t rows = last + 1 - first;
    double *ratio = cl_take(&job->results, rows, 4 * sizeof(double));
    if (!ratio)
        return false;
    double *threshold = ratio + rows, *fp = threshold + rows, *fn = fp + rows;
    for (size_t row = 0, cut = first; row < rows; row++, cut++) {
        cl_cells cells = cl_cells_at(hull, cut);
        ratio[row] = row ? cl_break_even(hull, cut - 1, cut) : 0;
        threshold[row] = hull->threshold[cut];
        fp[row] = cells.fp;
        fn[row] = cells.fn;
    }
    *table = (cutline_cost_table){rows, ratio, threshold, fp, fn};
    return true;
}
