#include "tally/curves/macro_curve.h"

#include "base/processor.h"
#include "sort/entry.h"
#include "tally/curves/curve.h"

/* Adds a knot, or lets the last one jump further if it stands at the same x. */
static inline void add_knot(cl_outline *outline, double x, double enter, double leave)
{
    cl_knot *last = &outline->knots[outline->count - 1];
    if (x > last->x)
        outline->knots[outline->count++] = (cl_knot){x, enter, leave};
    else
        last->leave = leave;
}

bool cl_outlines_of(cl_arena *arena, const cl_tally *tally, cl_outline *roc, cl_outline *pr)
{
    const double *tp = tally->tp, *fp = tally->fp;
    double positives = cl_positives(tally), negatives = cl_negatives(tally);
    *roc = *pr = (cl_outline){};
    if (positives == 0)
        return true;
    CL_SCOPED cl_arena scratch = {.job = arena->job};
    size_t cuts;
    const uint32_t *positive_cuts = cl_positive_cuts(&scratch, tally, &cuts);
    *roc = (cl_outline){1, cl_take(arena, 2 * cuts + 2, sizeof(cl_knot))};
    *pr = (cl_outline){1, cl_take(arena, cuts + 1, sizeof(cl_knot))};
    if (!positive_cuts || !roc->knots || !pr->knots)
        return false;

    roc->knots[0] = pr->knots[0] = (cl_knot){};
    double recall = 0;
    for (size_t i = 0; i < cuts; i++) {
        const size_t cut = positive_cuts[i];
        const double before = recall, precision = tp[cut] / (tp[cut] + fp[cut]);
        recall = tp[cut] / positives;
        add_knot(roc, fp[cut - 1] / negatives, before, before);
        add_knot(roc, fp[cut] / negatives, recall, recall);
        pr->knots[pr->count - 1].leave = precision;
        add_knot(pr, recall, precision, precision);
    }
    add_knot(roc, 1, 1, 1);
    pr->knots[0].enter = pr->knots[0].leave;
    if (negatives == 0)
        roc->count = 0;
    return true;
}

/* Where a curve enters an x, and where it leaves it. */
typedef double heights [[gnu::vector_size(2 * sizeof(double))]];
typedef int64_t height_bits [[gnu::vector_size(sizeof(heights))]];

/* `x` lies after next[-1] and not after *next. A branch on `at_next` would often be mispredicted.
 */
static inline heights heights_at(const cl_knot *next, double x, bool at_next)
{
    double y = next[-1].leave;
    if (next->enter != y)
        y += (next->enter - y) * ((x - next[-1].x) / (next->x - next[-1].x));
    const height_bits on = (height_bits)(heights){next->enter, next->leave},
                      before = (height_bits)(heights){y, y};
    return (heights)(before ^ ((before ^ on) & -(int64_t)at_next));
}

static bool add_two(cl_arena *arena, cl_outline first, cl_outline second, cl_outline *sum)
{
    cl_knot *knots = cl_take(arena, first.count + second.count, sizeof *knots);
    if (!knots)
        return false;
    const cl_knot *a = first.knots, *b = second.knots;
    knots[0] = (cl_knot){0, a->enter + b->enter, a->leave + b->leave};
    size_t count = 1;
    for (a++, b++; a < first.knots + first.count;) {
        cl_prefetch_ahead(a, sizeof *a);
        cl_prefetch_ahead(b, sizeof *b);
        cl_prefetch_ahead(knots + count, sizeof *knots);
        /* No x is negative, so they compare as their bits do, which takes less time. */
        const uint64_t of_a = cl_bits(a->x), of_b = cl_bits(b->x);
        const double x = a->x < b->x ? a->x : b->x;
        const heights both = heights_at(a, x, of_a <= of_b) + heights_at(b, x, of_b <= of_a);
        knots[count++] = (cl_knot){x, both[0], both[1]};
        a += of_a <= of_b;
        b += of_b <= of_a;
    }
    *sum = (cl_outline){count, knots};
    return true;
}

/* By halves, so that each knot is merged log(count) times. */
static bool add_all(cl_arena *arena, const cl_outline *outlines, size_t count, cl_outline *sum)
{
    if (count == 1) {
        *sum = outlines[0];
        return true;
    }
    CL_SCOPED cl_arena halves = {.job = arena->job};
    cl_outline first, second;
    return add_all(&halves, outlines, count / 2, &first) &&
           add_all(&halves, outlines + count / 2, count - count / 2, &second) &&
           add_two(arena, first, second, sum);
}

static bool draw_mean(cl_arena *arena, cl_outline sum, size_t terms, size_t max_points,
                      cutline_curve *curve)
{
    double *x = cl_take(arena, 4 * sum.count, sizeof *x);
    if (!x)
        return false;
    double *y = x + 2 * sum.count;
    size_t count = 0;
    for (const cl_knot *knot = sum.knots; knot < sum.knots + sum.count; knot++) {
        x[count] = knot->x;
        y[count] = knot->enter / (double)terms;
        count += knot->enter != knot->leave;
        x[count] = knot->x;
        y[count++] = knot->leave / (double)terms;
    }
    return cl_polyline_curve(arena->job, x, y, count, max_points, curve);
}

bool cl_mean_curve(cl_job *job, cl_outline *outlines, size_t count, size_t max_points,
                   cutline_curve *curve)
{
    size_t defined = 0;
    for (size_t k = 0; k < count; k++)
        if (outlines[k].count > 0)
            outlines[defined++] = outlines[k];
    if (defined == 0)
        return true;

    CL_SCOPED cl_arena scratch = {.job = job};
    cl_outline sum;
    return add_all(&scratch, outlines, defined, &sum) &&
           draw_mean(&scratch, sum, defined, max_points, curve);
}
