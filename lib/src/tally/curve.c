/* Thinning is Douglas and Peucker's: the span that strays farthest from its chord is split first.
 * Samples steer the splits. The error is then measured over every point, so it is a true bound. */
#include "tally/curve.h"

#include "base/lanes.h"
#include "base/processor.h"
#include "sort/entry.h"

#include <float.h>

constexpr size_t SAMPLES = 12;
constexpr size_t ZOOM_SAMPLES = 8;
constexpr size_t SCANNED_WHOLE = 32;

/* A squared distance this small is rounding, not a bend. */
constexpr double STRAIGHT = 1e-30;

typedef enum path_kind : uint8_t { ROC, PR, GAINS, POLYLINE } path_kind;

/* The points `first` to `last` of a curve. For a tally they are its cuts. */
typedef struct path {
    path_kind kind;
    size_t first, last;
    const double *across, *up;  /* a tally's fp and tp, or a polyline's x and y */
    const cl_tally *thresholds; /* nullptr for an averaged curve */
    double positives, negatives, per_positive, per_negative;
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
    chord line;
    stray farthest;
    struct span *next, *next_waiting;
} span;

/* The spans that bend, in lists by how far they stray. A rank is the leading bits of a squared
 * distance, so it is right to 6% of the distance. Unlike a heap, this does not branch. */
constexpr unsigned RANK_BITS = 3;
constexpr size_t RANKS = 128 << RANK_BITS;

typedef struct queue {
    unsigned filled_words;
    uint64_t filled[RANKS / 64];
    span *first[RANKS];
} queue;

typedef struct points {
    cl_lanes x, y;
} points;

static inline cl_lanes gathered(const double *values, const size_t at[CL_LANES])
{
    return (cl_lanes){values[at[0]], values[at[1]], values[at[2]], values[at[3]]};
}

/* Within an ulp of the points that are reported, for less work. */
static inline points points_from(const path *curve, cl_lanes across, cl_lanes up)
{
    if (curve->kind == POLYLINE)
        return (points){across, up};
    cl_lanes recall = up * curve->per_positive;
    if (curve->kind == ROC)
        return (points){across * curve->per_negative, recall};
    cl_lanes alerts = up + curve->skew * across;
    return curve->kind == PR
               ? (points){recall, up / alerts}
               : (points){alerts / (curve->positives + curve->skew * curve->negatives), recall};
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
    stray farthest = between->farthest;
    for (size_t reach = stride_of(between); reach > 1;) {
        size_t from = farthest.point - cl_min(reach, farthest.point - between->from);
        size_t to = cl_min(farthest.point + reach, between->to);
        reach = cl_max(2 * reach / ZOOM_SAMPLES, 1);
        farthest = farthest_sample(curve, &between->line, from, to, reach, farthest);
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

/* The greatest squared distance of some points, or `known` if that is greater. Strides lengthen
 * while their boxes stay within `known`. */
static double greatest_distance(const path *curve, chord line, cl_range some, double known)
{
    size_t stride = SCANNED_WHOLE;
    for (size_t from = some.from; from < some.to;) {
        size_t to = cl_min(from + stride, some.to);
        if (curve->kind != POLYLINE &&
            cl_max_lane(squared_distances(&line, corners_around(curve, from, to - 1)), known) <=
                known) {
            stride += stride / 2;
        } else if (stride > SCANNED_WHOLE) {
            stride = cl_max(stride / 2, SCANNED_WHOLE);
            continue;
        } else {
            cl_lanes greatest = {};
            for (size_t i = from; i < to; i += CL_LANES) {
                points four = points_from(curve, cl_load_lanes(curve->across, i, to - 1),
                                          cl_load_lanes(curve->up, i, to - 1));
                cl_lanes distance = squared_distances(&line, four);
                greatest = cl_choose_lanes(distance > greatest, distance, greatest);
            }
            known = cl_max_lane(greatest, known);
        }
        from = to;
    }
    return known;
}

static void push(queue *waiting, span *between)
{
    const double squared = between->farthest.squared_distance;
    if (!(squared > STRAIGHT))
        return;
    size_t rank = (cl_bits(squared) - cl_bits(STRAIGHT)) >> (DBL_MANT_DIG - 1 - RANK_BITS);
    rank = cl_min(rank, RANKS - 1);
    uint64_t *word = &waiting->filled[rank / 64], bit = UINT64_C(1) << rank % 64;
    between->next_waiting = waiting->first[rank];
    waiting->first[rank] = between;
    *word |= bit;
    waiting->filled_words |= 1U << rank / 64;
}

static span *pop(queue *waiting)
{
    unsigned word = 31 - (unsigned)__builtin_clz(waiting->filled_words);
    unsigned bit = 63 - (unsigned)__builtin_clzll(waiting->filled[word]);
    span *top = waiting->first[64 * word + bit];
    waiting->first[64 * word + bit] = top->next_waiting;
    waiting->filled[word] ^= (uint64_t)!top->next_waiting << bit;
    waiting->filled_words ^= (unsigned)!waiting->filled[word] << word;
    return top;
}

static void sample(const path *curve, span *between, queue *waiting)
{
    between->line = chord_of(curve, between);
    between->farthest = farthest_sample(curve, &between->line, between->from, between->to,
                                        stride_of(between), (stray){});
    push(waiting, between);
}

static void split(const path *curve, span *left, size_t point, span *right, queue *waiting)
{
    *right = (span){.from = point, .to = left->to, .next = left->next};
    *left = (span){.from = left->from, .to = point, .next = right};
    sample(curve, left, waiting);
    sample(curve, right, waiting);
}

/* Links `spans` into a list that covers the curve, and returns how many it took. */
static size_t split_spans(const path *curve, size_t required_cut, span *spans, size_t most,
                          queue *waiting)
{
    size_t count = 1;
    spans[0] = (span){.from = curve->first, .to = curve->last};
    if (curve->first < required_cut && required_cut < curve->last)
        split(curve, spans, required_cut, &spans[count++], waiting);
    else
        sample(curve, spans, waiting);
    while (count < most && waiting->filled_words) {
        span *left = pop(waiting);
        split(curve, left, bend_of(curve, left), &spans[count++], waiting);
    }
    return count;
}

/* Lists the points `first` to `last`, or the ends of `spans` where there are any. */
static bool write_points(cl_job *job, const path *curve, const span *spans, size_t count,
                         cutline_curve *out)
{
    double *x = cl_take(&job->results, count, (curve->thresholds ? 3 : 2) * sizeof(double));
    if (!x)
        return false;
    double *y = x + count, *threshold = curve->thresholds ? y + count : nullptr;
    for (size_t i = 0, point = curve->first; i < count; i++) {
        double across = curve->across[point], up = curve->up[point];
        x[i] = curve->kind == PR ? up / curve->positives : across / curve->negatives;
        if (curve->kind == GAINS)
            x[i] = cl_alert_rate(cl_cells_at(curve->thresholds, point));
        y[i] = up / (curve->kind == PR ? up + curve->skew * across : curve->positives);
        if (threshold)
            threshold[i] = cl_threshold_at(curve->thresholds, point);
        point = spans ? spans->to : point + 1;
        spans = spans ? spans->next : nullptr;
    }
    *out = (cutline_curve){.points = count, .threshold = threshold, .x = x, .y = y};
    return true;
}

typedef struct thinning {
    path curve;
    cutline_curve *out;
    const span *spans;             /* nullptr if every point is kept */
    double sampled;                /* a squared distance that the samples reach, */
    double measured[CL_MAX_PARTS]; /* and the greatest in each part */
} thinning;

typedef struct drawing {
    cl_arena scratch;
    size_t max_points, required_cut, parts, count;
    thinning curves[2];
} drawing;

static void choose_points(void *argument, size_t index)
{
    drawing *work = argument;
    thinning *own = &work->curves[index];
    const path curve = own->curve;
    size_t count = curve.last - curve.first + 1;
    if (count > work->max_points) {
        span *spans = cl_take(&work->scratch, work->max_points, sizeof *spans);
        queue waiting = {};
        if (!spans)
            return;
        count = split_spans(&curve, work->required_cut, spans, work->max_points - 1, &waiting) + 1;
        own->spans = spans;
        own->sampled = waiting.filled_words ? pop(&waiting)->farthest.squared_distance : STRAIGHT;
    }
    write_points(work->scratch.job, &curve, own->spans, count, own->out);
}
CL_VECTOR_CLONES(choose_points)

static void measure_errors(void *argument, size_t part)
{
    drawing *work = argument;
    for (thinning *own = work->curves; own < work->curves + work->count; own++) {
        const path curve = own->curve;
        const cl_range all = cl_part(curve.last, work->parts, part);
        double worst = own->sampled;
        for (const span *next = own->spans; next && next->from < all.to; next = next->next) {
            cl_range some = {cl_max(next->from + 1, all.from), cl_min(next->to, all.to)};
            worst = greatest_distance(&curve, next->line, some, worst);
        }
        own->measured[part] = worst;
    }
}
CL_VECTOR_CLONES(measure_errors)

static bool draw(cl_job *job, drawing *work, size_t length)
{
    work->parts = cl_part_count(length, CL_PARALLEL_WORK);
    bool done = cl_run(job, work->count, length, CL_FASTEST(job, choose_points), work) &&
                cl_run(job, work->parts, length, CL_FASTEST(job, measure_errors), work);
    for (thinning *own = work->curves; done && own < work->curves + work->count; own++) {
        double worst = 0;
        for (size_t part = 0; part < work->parts; part++)
            worst = fmax(worst, own->measured[part]);
        own->out->max_error = worst > STRAIGHT ? sqrt(worst) + 8 * DBL_EPSILON : 0;
    }
    cl_release(&work->scratch);
    return done;
}

static path path_of(const cl_tally *tally, path_kind kind)
{
    return (path){.kind = kind,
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
    path curve = path_of(tally, ROC);
    drawing work = {{.job = job}, max_points, .required_cut = required_cut};
    if (roc && curve.positives > 0 && curve.negatives > 0)
        work.curves[work.count++] = (thinning){curve, .out = roc};
    curve.kind = PR;
    curve.first = 1; /* calling nobody has no precision */
    if (pr && curve.positives > 0)
        work.curves[work.count++] = (thinning){curve, .out = pr};
    return work.count == 0 || draw(job, &work, tally->last);
}

bool cl_gains_curve(cl_job *job, const cl_tally *tally, size_t max_points, size_t required_cut,
                    cutline_curve *gains)
{
    drawing work = {{.job = job},
                    max_points,
                    required_cut,
                    .count = 1,
                    .curves = {{path_of(tally, GAINS), .out = gains}}};
    return cl_positives(tally) == 0 || draw(job, &work, tally->last);
}

bool cl_polyline_curve(cl_job *job, const double *x, const double *y, size_t count,
                       size_t max_points, cutline_curve *curve)
{
    const path polyline = {POLYLINE, .last = count - 1, x, y, .positives = 1, .negatives = 1};
    drawing work = {{.job = job}, max_points, .count = 1, .curves = {{polyline, .out = curve}}};
    return draw(job, &work, count);
}
