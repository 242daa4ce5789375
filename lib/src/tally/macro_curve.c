#include "tally/macro_curve.h"

#include "tally/curve.h"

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
    size_t cuts = cl_max_positive_cuts(tally);
    *roc = (cl_outline){1, cl_take(arena, 2 * cuts + 2, sizeof(cl_knot))};
    *pr = (cl_outline){1, cl_take(arena, cuts + 1, sizeof(cl_knot))};
    if (!roc->knots || !pr->knots)
        return false;

    roc->knots[0] = pr->knots[0] = (cl_knot){};
    for (size_t cut = cl_next_positive_cut(tally, 0); cut <= tally->last;
         cut = cl_next_positive_cut(tally, cut)) {
        double before = tp[cut - 1] / positives, recall = tp[cut] / positives;
        double precision = tp[cut] / (tp[cut] + fp[cut]);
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

/* The knot at `x`, which lies after next[-1] and not after *next. */
static inline cl_knot knot_at(const cl_knot *next, double x)
{
    if (next->x == x)
        return *next;
    double y = next[-1].leave;
    if (next->enter != y)
        y += (next->enter - y) * ((x - next[-1].x) / (next->x - next[-1].x));
    return (cl_knot){x, y, y};
}

static bool add_two(cl_arena *arena, cl_outline first, cl_outline second, cl_outline *sum)
{
    cl_knot *knots = cl_take(arena, first.count + second.count, sizeof *knots);
    if (!knots)
        return false;
    size_t count = 0;
    for (const cl_knot *a = first.knots, *b = second.knots; a < first.knots + first.count;) {
        double x = a->x < b->x ? a->x : b->x;
        cl_knot from_a = knot_at(a, x), from_b = knot_at(b, x);
        knots[count++] = (cl_knot){x, from_a.enter + from_b.enter, from_a.leave + from_b.leave};
        a += a->x == x;
        b += b->x == x;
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
