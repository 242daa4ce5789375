/* Thinning is Douglas and Peucker's: the span that strays farthest from its chord is split first.
 * Samples steer the splits. The error is then measured over every point, so it is a true bound. */
#include "curve.h"

#include "lanes.h"

#include <float.h>

enum { SAMPLES = 12, ZOOM_SAMPLES = 8, SCANNED_WHOLE = 32 };

/* A squared distance this small is rounding, not a bend. */
#define STRAIGHT 1e-30

typedef enum path_kind { ROC, PR, POLYLINE } path_kind;

/* The points `first` to `last` of a curve. For a tally they are its cuts. */
typedef struct path {
    path_kind kind;
    size_t first, last;
    const double *across, *up; /* a tally's fp and tp, or a polyline's x and y */
    const double *threshold;
    double positives, negatives;
    double skew; /* what a negative weighs against a positive */
} path;

typedef struct chord {
    double x, y, dx, dy, inverse_squared_length;
} chord;

typedef struct stray {
    size_t point;
    double squared_distance;
} stray;

/* The points between two kept ones. */
typedef struct span {
    size_t from, to;
    stray farthest;
    struct span *next;
} span;

/* A max-heap, by how far each span strays. */
typedef struct heap {
    span **spans;
    size_t count;
} heap;

typedef struct points {
    cl_lanes x, y;
} points;

static inline cl_lanes gathered(const double *values, const size_t at[CL_LANES])
{
    return (cl_lanes){values[at[0]], values[at[1]], values[at[2]], values[at[3]]};
}

static inline points points_from(const path *curve, cl_lanes across, cl_lanes up)
{
    if (curve->kind == POLYLINE)
        return (points){across, up};
    cl_lanes recall = up / curve->positives;
    return curve->kind == ROC ? (points){across / curve->negatives, recall}
                              : (points){recall, up / (up + curve->skew * across)};
}

static inline points points_at(const path *curve, const size_t at[CL_LANES])
{
    return points_from(curve, gathered(curve->across, at), gathered(curve->up, at));
}

static chord chord_of(const path *curve, const span *between)
{
    points ends =
        points_at(curve, (size_t[]){between->from, between->to, between->to, between->to});
    double dx = ends.x[1] - ends.x[0], dy = ends.y[1] - ends.y[0];
    return (chord){ends.x[0], ends.y[0], dx, dy, 1 / (dx * dx + dy * dy + DBL_MIN)};
}

static inline cl_lanes squared_distances(const chord *line, points some)
{
    cl_lanes x = some.x - line->x, y = some.y - line->y;
    cl_lanes along = (x * line->dx + y * line->dy) * line->inverse_squared_length;
    along = (cl_abs_lanes(along) - cl_abs_lanes(along - 1) + 1) / 2; /* clamped to [0, 1] */
    x -= along * line->dx;
    y -= along * line->dy;
    return x * x + y * y;
}

/* Among the points strictly between `from` and `to`, about `stride` apart. The first few are all
 * tried, since precision swings most there. */
static stray farthest_sample(const path *curve, const chord *line, size_t from, size_t to,
                             size_t stride, stray farthest)
{
    for (size_t i = from + cl_min(stride, 1 + from / 2); i < to;) {
        size_t step = cl_min(stride, 1 + i / 2), at[CL_LANES];
        for (size_t lane = 0; lane < CL_LANES; lane++, i += step)
            at[lane] = cl_min(i, to - 1);
        cl_lanes distance = squared_distances(line, points_at(curve, at));
        double greatest = cl_max_lane(distance, farthest.squared_distance);
        for (size_t lane = 0; lane < CL_LANES; lane++) /* with no branch to mispredict */
            farthest.point ^= (farthest.point ^ at[lane]) & -(size_t)(distance[lane] >= greatest);
        farthest.squared_distance = greatest;
    }
    return farthest;
}

static size_t stride_of(const span *between)
{
    return 1 + (between->to - between->from) / SAMPLES;
}

/* Closes in on the bend near a span's farthest sample. */
static size_t bend_of(const path *curve, const span *between)
{
    chord line = chord_of(curve, between);
    stray farthest = between->farthest;
    for (size_t reach = stride_of(between); reach > 1;) {
        size_t from = farthest.point - cl_min(reach, farthest.point - between->from);
        size_t to = cl_min(farthest.point + reach, between->to);
        reach = cl_max(2 * reach / ZOOM_SAMPLES, 1);
        farthest = farthest_sample(curve, &line, from, to, reach, farthest);
    }
    return farthest.point;
}

/* tp and fp only grow, which boxes a tally's points in. No point of a box is farther from a chord
 * than its corners are. */
static inline points corners_around(const path *curve, size_t from, size_t to)
{
    const double *fp = curve->across, *tp = curve->up;
    points corners = points_from(curve, (cl_lanes){fp[from], fp[to], fp[from], fp[to]},
                                 (cl_lanes){tp[from], tp[from], tp[to], tp[to]});
    if (curve->kind == PR) /* the lowest and highest precision, at either recall */
        corners.y = (cl_lanes){corners.y[2], corners.y[1], corners.y[2], corners.y[1]};
    return corners;
}

/* The greatest squared distance of a span's points, or `known` if that is greater. Strides lengthen
 * while their boxes stay within `known`. */
static double greatest_distance(const path *curve, const span *between, double known)
{
    const chord line = chord_of(curve, between);
    size_t stride = SCANNED_WHOLE;
    for (size_t from = between->from + 1; from < between->to;) {
        size_t to = cl_min(from + stride, between->to);
        if (curve->kind != POLYLINE &&
            cl_max_lane(squared_distances(&line, corners_around(curve, from, to - 1)), known) <=
                known) {
            stride += stride / 2;
        } else if (stride > SCANNED_WHOLE) {
            stride = cl_max(stride / 2, SCANNED_WHOLE);
            continue;
        } else {
            for (size_t i = from; i < to; i += CL_LANES) {
                points some = points_from(curve, cl_load_lanes(curve->across, i, between->to),
                                          cl_load_lanes(curve->up, i, between->to));
                known = cl_max_lane(squared_distances(&line, some), known);
            }
        }
        from = to;
    }
    return known;
}

static bool strays_more(const span *a, const span *b)
{
    return a->farthest.squared_distance > b->farthest.squared_distance;
}

static void push(heap *waiting, const path *curve, span *between)
{
    chord line = chord_of(curve, between);
    between->farthest =
        farthest_sample(curve, &line, between->from, between->to, stride_of(between), (stray){0});
    size_t place = waiting->count++;
    for (; place > 0 && strays_more(between, waiting->spans[(place - 1) / 2]);
         place = (place - 1) / 2)
        waiting->spans[place] = waiting->spans[(place - 1) / 2];
    waiting->spans[place] = between;
}

static span *pop(heap *waiting)
{
    span *top = waiting->spans[0], *last = waiting->spans[--waiting->count];
    size_t place = 0;
    for (size_t child = 1; child < waiting->count; place = child, child = 2 * child + 1) {
        child += strays_more(waiting->spans[child + 1], waiting->spans[child]);
        if (!strays_more(waiting->spans[child], last))
            break;
        waiting->spans[place] = waiting->spans[child];
    }
    waiting->spans[place] = last;
    return top;
}

/* Links `spans` into a list that covers the curve, and returns how many it took. */
static size_t split_spans(const path *curve, size_t kept, span *spans, size_t most, heap *waiting)
{
    size_t count = 1;
    spans[0] = (span){.from = curve->first, .to = curve->last};
    push(waiting, curve, spans);
    bool must_keep = curve->first < kept && kept < curve->last;
    while (count < most && (must_keep || waiting->spans[0]->farthest.squared_distance > STRAIGHT)) {
        span *left = pop(waiting), *right = &spans[count++];
        size_t split = must_keep ? kept : bend_of(curve, left);
        must_keep = false;
        *right = (span){.from = split, .to = left->to, .next = left->next};
        *left = (span){.from = left->from, .to = split, .next = right};
        push(waiting, curve, left);
        push(waiting, curve, right);
    }
    return count;
}

/* Lists the points `first` to `last`, or the ends of `spans` where there are any. */
static bool write_points(cl_job *job, const path *curve, const span *spans, size_t count,
                         cutline_curve *out)
{
    double *x = cl_take(&job->results, count, (curve->threshold ? 3 : 2) * sizeof(double));
    if (!x)
        return false;
    double *y = x + count, *threshold = curve->threshold ? y + count : NULL;
    for (size_t i = 0, point = curve->first; i < count; i++) {
        points place = points_at(curve, (size_t[]){point, point, point, point});
        x[i] = place.x[0];
        y[i] = place.y[0];
        if (threshold)
            threshold[i] = curve->threshold[point];
        point = spans ? spans->to : point + 1;
        spans = spans ? spans->next : NULL;
    }
    *out = (cutline_curve){.points = count, .threshold = threshold, .x = x, .y = y};
    return true;
}

static bool thin(cl_job *job, const path *curve, size_t max_points, size_t kept, cutline_curve *out)
{
    if (curve->last - curve->first < max_points)
        return write_points(job, curve, NULL, curve->last - curve->first + 1, out);

    cl_arena scratch = {.job = job};
    span *spans = cl_take(&scratch, max_points, sizeof *spans);
    heap waiting = {.spans = cl_take(&scratch, max_points, sizeof(span *))};
    bool done = spans && waiting.spans &&
                write_points(job, curve, spans,
                             split_spans(curve, kept, spans, max_points - 1, &waiting) + 1, out);
    if (done) {
        double worst = fmax(waiting.spans[0]->farthest.squared_distance, STRAIGHT);
        for (const span *between = spans; between; between = between->next)
            worst = greatest_distance(curve, between, worst);
        out->max_error = worst > STRAIGHT ? sqrt(worst) + 4 * DBL_EPSILON : 0;
    }
    cl_release(&scratch);
    return done;
}

typedef struct drawing {
    cl_job *job;
    const cl_tally *tally;
    size_t max_points, kept;
    cutline_curve *out[2];
} drawing;

static void draw(void *argument, size_t kind)
{
    const drawing *work = argument;
    const cl_tally *tally = work->tally;
    path curve = {.kind = (path_kind)kind,
                  .first = kind == PR, /* calling nobody has no precision */
                  .last = tally->last,
                  .threshold = tally->threshold,
                  .across = tally->fp,
                  .up = tally->tp,
                  .positives = cl_positives(tally),
                  .negatives = cl_negatives(tally),
                  .skew = tally->scale.negative / tally->scale.positive};
    if (curve.positives > 0 && (kind == PR || curve.negatives > 0))
        thin(work->job, &curve, work->max_points, work->kept, work->out[kind]);
}
CL_AVX2_TWIN(draw)

bool cl_tally_curves(cl_job *job, const cl_tally *tally, size_t max_points, size_t kept,
                     cutline_curve *roc, cutline_curve *pr)
{
    drawing work = {job, tally, max_points, kept, {[ROC] = roc, [PR] = pr}};
    return cl_run(job, 2, tally->last, CL_FASTEST(job, draw), &work);
}

bool cl_polyline_curve(cl_job *job, const double *x, const double *y, size_t count,
                       size_t max_points, cutline_curve *curve)
{
    path polyline = {.kind = POLYLINE, .last = count - 1, .across = x, .up = y};
    return thin(job, &polyline, max_points, 0, curve);
}
