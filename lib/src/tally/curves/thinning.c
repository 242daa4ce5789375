/* Thinning is Douglas and Peucker's: the span that strays farthest from its chord is split first.
 * Some that stray almost as far are split with it, so that their steps need not wait for each
 * other. Samples steer the splits. The error is then measured over every point, so it is a true
 * bound. */
#include "tally/curves/thinning.h"

#include "base/lanes.h"
#include "base/processor.h"
#include "sort/entry.h"

#include <float.h>

static constexpr size_t SAMPLES = 12;
static constexpr uint64_t NUMBER_BITS = 15; /* room for the number of a sample */
static_assert(SAMPLES <= NUMBER_BITS + 1);
static constexpr size_t SPLIT_AT_ONCE = 16;
static constexpr size_t SCANNED_WHOLE = 32;

/* A squared distance this small is rounding, not a bend. */
static constexpr double STRAIGHT = 1e-30;

typedef struct chord {
    double x, y, dx, dy, inverse_squared_length;
} chord;

typedef struct stray {
    size_t point, reach; /* how far apart the samples around it were */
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
static constexpr unsigned RANK_BITS = 3;
static constexpr size_t RANKS = 128 << RANK_BITS;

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
static inline points points_from(const cl_path *curve, cl_lanes across, cl_lanes up)
{
    if (curve->kind == CL_POLYLINE)
        return (points){across, up};
    cl_lanes recall = up * curve->per_positive;
    if (curve->kind == CL_ROC)
        return (points){across * curve->per_negative, recall};
    cl_lanes alerts = up + curve->skew * across;
    return curve->kind == CL_PR
               ? (points){recall, up / alerts}
               : (points){alerts / (curve->positives + curve->skew * curve->negatives), recall};
}

static inline points points_at(const cl_path *curve, const size_t at[CL_LANES])
{
    return points_from(curve, gathered(curve->across, at), gathered(curve->up, at));
}

/* Lanes past the `last` point repeat it. */
static inline points points_after(const cl_path *curve, size_t point, size_t last)
{
    return points_from(curve, cl_load_lanes(curve->across, point + 1, last),
                       cl_load_lanes(curve->up, point + 1, last));
}

static chord chord_of(const cl_path *curve, const span *between)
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

/* Of the four points after `point`, and 0 from point `end` on. */
static inline cl_lanes distances_after(const cl_path *curve, const chord *line, size_t point,
                                       size_t end)
{
    return cl_choose_lanes(cl_first_lanes(end - point - 1),
                           squared_distances(line, points_after(curve, point, curve->last)),
                           (cl_lanes){});
}

/* A sample's number takes the place of its distance's last bits, so that nothing branches. */
static inline cl_lanes greater_numbered(cl_lanes known, cl_lanes distances, size_t first)
{
    const cl_lanes numbered =
        (cl_lanes)(((cl_lane_bits)distances & ~NUMBER_BITS) | ((cl_lane_bits){0, 1, 2, 3} + first));
    return cl_choose_lanes(numbered > known, numbered, known);
}

static inline bool are_few_between(size_t from, size_t to)
{
    return to - from - 1 <= SAMPLES;
}

/* Of all of a few points strictly between `from` and `to`. */
static inline stray farthest_point(const cl_path *curve, const chord *line, size_t from, size_t to)
{
    cl_lanes greatest = greater_numbered((cl_lanes){}, distances_after(curve, line, from, to), 0);
    for (size_t first = CL_LANES; from + first + 1 < to; first += CL_LANES)
        greatest =
            greater_numbered(greatest, distances_after(curve, line, from + first, to), first);
    const double distance = cl_max_lane(greatest, 0);
    return (stray){cl_min(from + 1 + (cl_bits(distance) & NUMBER_BITS), to - 1), 1, distance};
}

/* Evenly spread over the points strictly between `from` and `to`. */
static inline size_t sample_at(size_t from, size_t to, size_t number)
{
    constexpr size_t ONE = 1 << 16;
    const size_t stride = (to - from - 1) * ONE / SAMPLES;
    return from + 1 + (stride / 2 + stride * number) / ONE;
}

static inline stray farthest_sample(const cl_path *curve, const chord *line, size_t from, size_t to)
{
    if (are_few_between(from, to))
        return farthest_point(curve, line, from, to);
    cl_lanes greatest = {};
    for (size_t first = 0; first < SAMPLES; first += CL_LANES) {
        size_t at[CL_LANES];
        for (size_t lane = 0; lane < CL_LANES; lane++)
            at[lane] = sample_at(from, to, first + lane);
        greatest = greater_numbered(greatest, squared_distances(line, points_at(curve, at)), first);
    }
    const double distance = cl_max_lane(greatest, 0);
    return (stray){sample_at(from, to, cl_bits(distance) & NUMBER_BITS),
                   (to - from - 1 + SAMPLES - 1) / SAMPLES, distance};
}

static inline stray farther(stray known, stray found)
{
    const size_t is_new = -(size_t)(found.squared_distance > known.squared_distance);
    return (stray){known.point ^ ((known.point ^ found.point) & is_new),
                   known.reach ^ ((known.reach ^ found.reach) & is_new),
                   found.squared_distance > known.squared_distance ? found.squared_distance
                                                                   : known.squared_distance};
}

/* Precision swings most among the first points, so those are sampled more densely. */
static void sample(const cl_path *curve, span *between)
{
    const size_t from = between->from;
    const chord line = between->line = chord_of(curve, between);
    stray farthest = farthest_sample(curve, &line, from, between->to);
    for (size_t length = between->to - from; length > SAMPLES * (1 + from / 2);) {
        length = length / 4 + 1;
        farthest = farther(farthest, farthest_sample(curve, &line, from, from + length));
    }
    between->farthest = farthest;
}

/* Takes one step towards the bend near a span's farthest sample. */
static void close_in(const cl_path *curve, span *between)
{
    stray known = between->farthest;
    const size_t from = known.point - cl_min(known.reach, known.point - between->from);
    const size_t to = cl_min(known.point + known.reach, between->to);
    known.reach = (to - from - 1 + SAMPLES - 1) / SAMPLES;
    between->farthest = farther(known, farthest_sample(curve, &between->line, from, to));
}

/* tp and fp only grow, which boxes a tally's points in. No point of a box is farther from a chord
 * than its corners are. */
static inline points corners_around(const cl_path *curve, size_t from, size_t to)
{
    const double *fp = curve->across, *tp = curve->up;
    points corners = points_from(curve, (cl_lanes){fp[from], fp[to], fp[from], fp[to]},
                                 (cl_lanes){tp[from], tp[from], tp[to], tp[to]});
    if (curve->kind == CL_PR) /* the lowest and highest precision, at either recall */
        corners.y = (cl_lanes){corners.y[2], corners.y[1], corners.y[2], corners.y[1]};
    return corners;
}

static inline double scan_distances(const cl_path *curve, const chord *line, cl_range some,
                                    double known)
{
    cl_lanes greatest = {};
    for (size_t i = some.from; i < some.to; i += CL_LANES) {
        cl_lanes distance = distances_after(curve, line, i - 1, some.to);
        greatest = cl_choose_lanes(distance > greatest, distance, greatest);
    }
    return cl_max_lane(greatest, known);
}

/* The greatest squared distance of some points, or `known` if that is greater. Strides lengthen
 * while their boxes stay within `known`. */
static double greatest_distance(const cl_path *curve, chord line, cl_range some, double known)
{
    if (curve->kind == CL_POLYLINE || some.to <= some.from + 4 * SCANNED_WHOLE)
        return scan_distances(curve, &line, some, known);
    size_t stride = SCANNED_WHOLE;
    for (size_t from = some.from; from < some.to;) {
        size_t to = cl_min(from + stride, some.to);
        if (cl_max_lane(squared_distances(&line, corners_around(curve, from, to - 1)), known) <=
            known) {
            stride += stride / 2;
        } else if (stride > SCANNED_WHOLE) {
            stride = cl_max(stride / 2, SCANNED_WHOLE);
            continue;
        } else {
            known = scan_distances(curve, &line, (cl_range){from, to}, known);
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

static size_t top_rank(const queue *waiting)
{
    const size_t word = 31 - (size_t)__builtin_clz(waiting->filled_words);
    return 64 * word + 63 - (size_t)__builtin_clzll(waiting->filled[word]);
}

static span *top(const queue *waiting)
{
    return waiting->first[top_rank(waiting)];
}

static span *pop(queue *waiting)
{
    const size_t rank = top_rank(waiting), word = rank / 64;
    span *taken = waiting->first[rank];
    waiting->first[rank] = taken->next_waiting;
    waiting->filled[word] ^= (uint64_t)!taken->next_waiting << rank % 64;
    waiting->filled_words ^= (unsigned)!waiting->filled[word] << word;
    return taken;
}

/* Takes the span that strays farthest, and up to `most` in all that stray half as far. */
static size_t pop_some(queue *waiting, size_t most, span **taken)
{
    size_t count = 0;
    do
        taken[count++] = pop(waiting);
    while (count < most && waiting->filled_words &&
           4 * top(waiting)->farthest.squared_distance > taken[0]->farthest.squared_distance);
    return count;
}

/* Each of `left` is split at its farthest point, and the rest of it goes to `right`. */
static void split(const cl_path *curve, span *const *left, span *right, size_t count,
                  queue *waiting)
{
    for (bool exact = false; !exact;) {
        exact = true;
        for (size_t i = 0; i < count; i++) {
            if (left[i]->farthest.reach > 1) {
                close_in(curve, left[i]);
                exact = false;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        right[i].from = left[i]->farthest.point;
        right[i].to = left[i]->to;
        right[i].next = left[i]->next;
        left[i]->to = right[i].from;
        left[i]->next = &right[i];
    }
    for (size_t i = 0; i < 2 * count; i++)
        sample(curve, i < count ? left[i] : &right[i - count]);
    for (size_t i = 0; i < 2 * count; i++)
        push(waiting, i < count ? left[i] : &right[i - count]);
}

/* Links `spans` into a list that covers the curve. */
static void split_spans(const cl_path curve, size_t required_cut, span *spans, size_t most,
                        queue *waiting)
{
    span *chosen[SPLIT_AT_ONCE];
    size_t count = 1, splits = curve.first < required_cut && required_cut < curve.last;
    chosen[0] = spans;
    *spans = (span){.from = curve.first, .to = curve.last, .farthest.point = required_cut};
    if (splits == 0) {
        sample(&curve, spans);
        push(waiting, spans);
    }
    for (;;) {
        split(&curve, chosen, spans + count, splits, waiting);
        count += splits;
        if (count == most || !waiting->filled_words)
            return;
        /* The last few are chosen one by one, since their halves may stray farther than the rest.
         */
        splits = pop_some(waiting, cl_min((most - count) / 4, SPLIT_AT_ONCE), chosen);
    }
}

typedef struct spanning {
    const span *spans;             /* nullptr if every point is kept */
    double sampled;                /* a squared distance that the samples reach, */
    double measured[CL_MAX_PARTS]; /* and the greatest in each part */
} spanning;

typedef struct thinning {
    cl_arena *arena;
    const cl_path *paths;
    size_t count, max_points, required, parts;
    cl_kept_points *kept;
    spanning found[CL_MAX_PATHS];
} thinning;

static cl_path of_kind(cl_path curve, cl_path_kind kind)
{
    curve.kind = kind;
    return curve;
}

static void choose_points(void *argument, size_t index)
{
    thinning *work = argument;
    const cl_path curve = work->paths[index];
    if (work->kept[index].count <= work->max_points)
        return;
    span *spans = cl_take(work->arena, work->max_points, sizeof *spans);
    size_t *kept = cl_take(work->arena, work->max_points, sizeof *kept);
    if (!spans || !kept)
        return;
    queue waiting = {};
    /* With a constant kind, each call compiles to loops that do not ask again. */
    if (curve.kind == CL_ROC)
        split_spans(of_kind(curve, CL_ROC), work->required, spans, work->max_points - 1, &waiting);
    else if (curve.kind == CL_PR)
        split_spans(of_kind(curve, CL_PR), work->required, spans, work->max_points - 1, &waiting);
    else
        split_spans(curve, work->required, spans, work->max_points - 1, &waiting);
    work->found[index].spans = spans;
    work->found[index].sampled =
        waiting.filled_words ? top(&waiting)->farthest.squared_distance : STRAIGHT;
    size_t count = 0;
    kept[count++] = curve.first;
    for (const span *next = spans; next; next = next->next)
        kept[count++] = next->to;
    work->kept[index] = (cl_kept_points){count, .points = kept};
}
CL_VECTOR_CLONES(choose_points)

static void measure_errors(void *argument, size_t part)
{
    thinning *work = argument;
    for (size_t index = 0; index < work->count; index++) {
        const cl_path curve = work->paths[index];
        const cl_range all = cl_part(curve.last, work->parts, part);
        spanning *own = &work->found[index];
        double worst = own->sampled;
        for (const span *next = own->spans; next && next->from < all.to; next = next->next) {
            if (are_few_between(next->from, next->to)) { /* all of which have been tried */
                const uint64_t tried = cl_bits(next->farthest.squared_distance) | NUMBER_BITS;
                worst = cl_from_bits(tried) > worst ? cl_from_bits(tried) : worst;
                continue;
            }
            cl_range some = {cl_max(next->from + 1, all.from), cl_min(next->to, all.to)};
            worst = greatest_distance(&curve, next->line, some, worst);
        }
        own->measured[part] = worst;
    }
}
CL_VECTOR_CLONES(measure_errors)

bool cl_thin(cl_arena *arena, const cl_path *paths, size_t count, size_t max_points,
             size_t required, cl_kept_points *kept)
{
    cl_job *job = arena->job;
    const size_t length = paths->last;
    for (size_t i = 0; i < count; i++)
        kept[i] = (cl_kept_points){.count = length - paths[i].first + 1};
    if (length < max_points)
        return true;
    thinning work = {arena,       paths,    count,
                     max_points,  required, cl_part_count(length, CL_PARALLEL_WORK),
                     .kept = kept};
    if (!cl_run(job, count, length, CL_FASTEST(job, choose_points), &work) ||
        !cl_run(job, work.parts, length, CL_FASTEST(job, measure_errors), &work))
        return false;
    for (size_t i = 0; i < count; i++) {
        double worst = 0;
        for (size_t part = 0; part < work.parts; part++)
            worst = fmax(worst, work.found[i].measured[part]);
        kept[i].max_error = worst > STRAIGHT ? sqrt(worst) + 8 * DBL_EPSILON : 0;
    }
    return true;
}
