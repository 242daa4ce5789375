#include "api/output/plots/bins.h"

#include <math.h>

static constexpr size_t USUAL_BARS = 40;

/* Scores are crowded if so many of the cases lie so near the ends of their range. */
static constexpr double CROWD = 2.0 / 3;
static constexpr double NEAR_END = 0.025;

/* Of each class, the share that may lie beyond each end of an axis that is not linear. */
static constexpr double STRAY = 0.002;

typedef struct range {
    double low, high;
} range;

static constexpr range EMPTY = {INFINITY, -INFINITY};

static range including(range so_far, double value)
{
    return (range){fmin(so_far.low, value), fmax(so_far.high, value)};
}

static double unlabelled_in(const cutline_histogram *bins, size_t bin)
{
    return bins->unlabelled ? bins->unlabelled[bin] : 0;
}

double unlabelled_mass(const cutline_histogram *bins)
{
    double mass = 0;
    for (size_t i = 0; i < bins->points; i++)
        mass += unlabelled_in(bins, i);
    return mass;
}

bool next_edge(edge_walk *at)
{
    if (at->passed == at->bins->points)
        return false;
    at->threshold = at->bins->threshold[at->passed];
    at->tp += at->bins->positives[at->passed];
    at->unlabelled += unlabelled_in(at->bins, at->passed);
    at->fp += at->bins->negatives[at->passed++];
    return true;
}

/* The first edge lies beyond the scores, which may be all the probabilities that there are. */
static range range_of_scores(const evaluation *result)
{
    range all = EMPTY, inner = EMPTY;
    for (size_t model = 0; model < result->report_count; model++) {
        const cutline_histogram *bins = &result->reports[model].curves.histogram;
        for (size_t i = 0; i < bins->points; i++) {
            all = including(all, bins->threshold[i]);
            inner = i > 0 ? including(inner, bins->threshold[i]) : inner;
        }
    }
    if (inner.low >= 0 && inner.high <= 1 && inner.low < inner.high)
        return (range){fmax(all.low, 0), fmin(all.high, 1)};
    return all;
}

/* The greatest share of a model's cases that lies near the low end, or near either. */
static double crowding(const evaluation *result, range all, bool either)
{
    const double margin = NEAR_END * all.high - NEAR_END * all.low;
    double most = 0;
    for (const cutline_report *model = result->reports;
         model < result->reports + result->report_count; model++) {
        const cutline_histogram *bins = &model->curves.histogram;
        double mass = 0;
        for (size_t i = 1; i < bins->points; i++) {
            const range bin =
                including(including(EMPTY, bins->threshold[i - 1]), bins->threshold[i]);
            if (bin.high <= all.low + margin || (either && bin.low >= all.high - margin))
                mass += bins->positives[i] + bins->negatives[i] + unlabelled_in(bins, i);
        }
        most = fmax(most, mass / (model->positives + model->negatives + unlabelled_mass(bins)));
    }
    return most;
}

static bool is_stray(double so_far, double all)
{
    return so_far <= STRAY * all;
}

/* Adds the places of the edges that have more than strays on both sides, and of the cut. */
static range include_bulk(range places, const cutline_report *model, axis_scale kind)
{
    const double positives = model->positives, negatives = model->negatives;
    const double unlabelled = unlabelled_mass(&model->curves.histogram);
    edge_walk before = {.bins = &model->curves.histogram}, at = before;
    for (; next_edge(&at); before = at) {
        const bool outside = (is_stray(at.tp, positives) && is_stray(at.fp, negatives) &&
                              is_stray(at.unlabelled, unlabelled)) ||
                             (is_stray(positives - before.tp, positives) &&
                              is_stray(negatives - before.fp, negatives) &&
                              is_stray(unlabelled - before.unlabelled, unlabelled));
        const double ends[] = {axis_place(kind, at.threshold), axis_place(kind, before.threshold)};
        for (size_t i = 0; !outside && i < 2; i++)
            places = isfinite(ends[i]) ? including(places, ends[i]) : places;
    }
    const double cut = axis_place(kind, model->recommended.point.threshold);
    return model->recommended.found && isfinite(cut) ? including(places, cut) : places;
}

static axis_scale scale_for(const evaluation *result, range all)
{
    const bool shares = all.low >= 0 && all.high <= 1 && all.high > 0.9;
    if (result->options->x_scale == X_SCALE_LINEAR || all.low < 0)
        return AXIS_LINEAR;
    if (result->options->x_scale == X_SCALE_LOG)
        return AXIS_LOG;
    if (crowding(result, all, shares) < CROWD)
        return AXIS_LINEAR;
    return shares ? AXIS_LOGIT : AXIS_LOG;
}

static axis even_axis(const char *title, range all, size_t *bars)
{
    const double step = round_step(all.high / 50 - all.low / 50);
    const double first = floor(all.low / step + 1e-9), last = ceil(all.high / step - 1e-9);
    if (!isnormal(step) || !(fabs(first) < 1e9) || !isfinite((last - first) * step))
        return axis_linear(title, all.low, all.high);
    *bars = (size_t)fmin(last - first, MOST_BARS);
    return axis_linear(title, first * step, last * step);
}

axis score_axis(const evaluation *result, const char *title, size_t *bars)
{
    const range all = range_of_scores(result);
    *bars = USUAL_BARS;
    if (!(all.low <= all.high))
        return result->options->x_scale == X_SCALE_LOG ? axis_logarithmic(title, 1e-4, 1)
                                                       : axis_unit(title);
    const axis_scale kind = scale_for(result, all);
    range places = EMPTY;
    for (size_t model = 0; kind != AXIS_LINEAR && model < result->report_count; model++)
        places = include_bulk(places, &result->reports[model], kind);
    if (!(places.low <= places.high))
        return even_axis(title, all, bars);
    /* Room for the end bars, and for some round number to label. */
    const double span = places.high - places.low, least = kind == AXIS_LOG ? 1 : 5;
    const double room = fmax(span / 20, (least - span) / 2);
    if (kind == AXIS_LOGIT)
        return axis_logit(title, places.low - room, places.high + room);
    const double high = pow(10, places.high + room);
    return axis_logarithmic(title, fmax(pow(10, places.low - room), 1e-307),
                            all.high <= 1 ? fmin(high, 1) : high);
}

/* The bins that lie between two edges, the earlier of which is at `from`. */
static bar bar_between(const cutline_histogram *bins, size_t earlier, size_t later, double from,
                       double to)
{
    const double one = bins->threshold[earlier], other = bins->threshold[later];
    bar joined = {fmin(from, to), fmax(from, to), fmin(one, other), fmax(one, other), {}};
    for (size_t i = earlier + 1; i <= later; i++) {
        joined.mass[0] += bins->negatives[i];
        joined.mass[1] += bins->positives[i];
        joined.mass[UNLABELLED_SIDE] += unlabelled_in(bins, i);
    }
    return joined;
}

static double place_of(const axis *scale, double threshold, bool rising)
{
    return rising ? axis_share(scale, threshold) : 1 - axis_share(scale, threshold);
}

size_t join_bins(const cutline_histogram *bins, const axis *scale, size_t count,
                 bar bars[static MOST_BARS])
{
    /* Places count bars, from the end that has the fewest alerts. */
    const size_t last = bins->points - 1;
    const bool rising = bins->threshold[0] < bins->threshold[last];
    const double whole = (double)count;
    const size_t start =
        (size_t)fmin(floor(place_of(scale, bins->threshold[0], rising) * whole + 1e-6), whole - 1);
    const size_t end = (size_t)fmax(
        ceil(place_of(scale, bins->threshold[last], rising) * whole - 1e-6), (double)start + 1);

    /* For each whole place between those two, the edge that is nearest, if any is near. */
    struct {
        size_t edge;
        double place;
    } nearest[MOST_BARS + 1] = {};
    for (size_t i = 1; i < last; i++) {
        const double place = place_of(scale, bins->threshold[i], rising) * whole;
        auto best = &nearest[lround(place)];
        if (best->edge == 0 || fabs(place - round(place)) < fabs(best->place - round(place)))
            *best = (typeof(*best)){i, place};
    }
    nearest[start] = (typeof(*nearest)){0, (double)start};
    nearest[end] = (typeof(*nearest)){last, (double)end};

    size_t made = 0;
    for (size_t from = start, to = start + 1; to <= end; to++) {
        if (nearest[to].edge == 0)
            continue;
        const double one = nearest[from].place / whole, other = nearest[to].place / whole;
        bars[made++] = bar_between(bins, nearest[from].edge, nearest[to].edge,
                                   rising ? one : 1 - one, rising ? other : 1 - other);
        from = to;
    }
    return made;
}
