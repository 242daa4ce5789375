/* Thinning is Douglas and Peucker's: the span that strays farthest from its chord is split first.
 * Samples steer the splits. The error is then measured over every point, so it is a true bound. */
#include "curve.h"

#include <float.h>

enum { SAMPLES = 12, ZOOM_SAMPLES = 8, SCANNED_WHOLE = 16 };

/* A squared distance this small is rounding, not a bend. */
#define STRAIGHT 1e-30

typedef enum path_kind { ROC, PR, POLYLINE } path_kind;

/* The points `first` to `last` of a curve. For a tally they are its cuts. */
typedef struct path {
    path_kind kind;
    size_t first, last;
    const cl_xy *points;
    const double *threshold, *tp, *fp;
    double positives, negatives;
    double skew; /* what a negative weighs against a positive */
} path;

typedef struct chord {
    cl_xy start, direction;
    double inverse_squared_length;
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

static inline cl_xy point_at(const path *curve, size_t i)
{
    if (curve->kind == POLYLINE)
        return curve->points[i];
    double tp = curve->tp[i], fp = curve->fp[i], recall = tp / curve->positives;
    return curve->kind == ROC ? (cl_xy){fp / curve->negatives, recall}
                              : (cl_xy){recall, tp / (tp + curve->skew * fp)};
}

static chord chord_of(const path *curve, const span *between)
{
    cl_xy start = point_at(curve, between->from), end = point_at(curve, between->to);
    cl_xy direction = {end.x - start.x, end.y - start.y};
    double squared_length = direction.x * direction.x + direction.y * direction.y;
    return (chord){start, direction, 1 / (squared_length + DBL_MIN)};
}

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double squared_distance(const chord *line, cl_xy point)
{
    double x = point.x - line->start.x, y = point.y - line->start.y;
    double along = (x * line->direction.x + y * line->direction.y) * line->inverse_squared_length;
    along = (fabs(along) - fabs(along - 1) + 1) / 2; /* clamped to [0, 1] with no branch */
    x -= along * line->direction.x;
    y -= along * line->direction.y;
    return x * x + y * y;
}

/* Among the points strictly between `from` and `to`, about `stride` apart. The first few are all
 * tried, since precision swings most there. */
static stray farthest_sample(const path *curve, const chord *line, size_t from, size_t to,
                             size_t stride, stray farthest)
{
    for (size_t i = from + cl_min(stride, 1 + from / 2); i < to; i += cl_min(stride, 1 + i / 2)) {
        double distance = squared_distance(line, point_at(curve, i));
        farthest.point ^= (farthest.point ^ i) & -(size_t)(distance > farthest.squared_distance);
        farthest.squared_distance = larger(distance, farthest.squared_distance);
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

/* The greatest squared distance of the points `from` to `to`, or `known` if that is greater. */
static double greatest_distance(const path *curve, const chord *line, size_t from, size_t to,
                                double known)
{
    if (to - from <= SCANNED_WHOLE || curve->kind == POLYLINE) {
        for (size_t i = from; i <= to; i++)
            known = larger(squared_distance(line, point_at(curve, i)), known);
        return known;
    }
    /* tp and fp only grow, which boxes the points in. No point of a box is farther from a chord
     * than its corners are. */
    cl_xy low = point_at(curve, from), high = point_at(curve, to);
    if (curve->kind == PR) {
        low.y = curve->tp[from] / (curve->tp[from] + curve->skew * curve->fp[to]);
        high.y = curve->tp[to] / (curve->tp[to] + curve->skew * curve->fp[from]);
    }
    double bound = larger(larger(squared_distance(line, low), squared_distance(line, high)),
                          larger(squared_distance(line, (cl_xy){low.x, high.y}),
                                 squared_distance(line, (cl_xy){high.x, low.y})));
    if (bound <= larger(known, STRAIGHT))
        return known;
    size_t middle = from + (to - from) / 2;
    known = greatest_distance(curve, line, from, middle, known);
    return greatest_distance(curve, line, middle + 1, to, known);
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
        cl_xy place = point_at(curve, point);
        x[i] = place.x;
        y[i] = place.y;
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
        double worst = waiting.spans[0]->farthest.squared_distance;
        for (const span *between = spans; between; between = between->next) {
            chord line = chord_of(curve, between);
            worst = greatest_distance(curve, &line, between->from + 1, between->to, worst);
        }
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
                  .tp = tally->tp,
                  .fp = tally->fp,
                  .positives = cl_positives(tally),
                  .negatives = cl_negatives(tally),
                  .skew = tally->scale.negative / tally->scale.positive};
    if (curve.positives > 0 && (kind == PR || curve.negatives > 0))
        thin(work->job, &curve, work->max_points, work->kept, work->out[kind]);
}

bool cl_tally_curves(cl_job *job, const cl_tally *tally, size_t max_points, size_t kept,
                     cutline_curve *roc, cutline_curve *pr)
{
    drawing work = {job, tally, max_points, kept, {[ROC] = roc, [PR] = pr}};
    return cl_run(job, 2, tally->last, draw, &work);
}

bool cl_polyline_curve(cl_job *job, const cl_xy *points, size_t count, size_t max_points,
                       cutline_curve *curve)
{
    path polyline = {.kind = POLYLINE, .last = count - 1, .points = points};
    return thin(job, &polyline, max_points, 0, curve);
}
