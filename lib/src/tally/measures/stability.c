#include "tally/measures/stability.h"

#include <float.h>

static constexpr int BINS = 10;

/* An empty bin would make the index infinite. */
static constexpr double LEAST_SHARE = 1e-4;

/* A share that meets a bound exactly must do so however its sums were rounded. */
static double leeway_of(const cl_tally *tally)
{
    return 1 + 4 * DBL_EPSILON + tally->rounding;
}

static size_t last_cut_below(const cl_tally *tally, double share)
{
    size_t cut = 0;
    for (size_t candidates = tally->last + 1; candidates > 1; candidates -= candidates / 2)
        cut += cl_share_at(tally, cut + candidates / 2) <= share ? candidates / 2 : 0;
    return cut;
}

size_t cl_last_cut_within(const cl_tally *tally, double share)
{
    return last_cut_below(tally, share * leeway_of(tally));
}

static double bin_term(double expected, double actual)
{
    expected = fmax(expected, LEAST_SHARE);
    actual = fmax(actual, LEAST_SHARE);
    return (actual - expected) * log(actual / expected);
}

/* A decile is the highest threshold that flags that many tenths. Tied ones make empty bins, which
 * add nothing. */
double cl_stability_index(const cl_tally *reference, const cl_tally *current)
{
    if (reference->last == 0 || current->last == 0)
        return NAN;
    double index = 0, expected_above = 0, actual_above = 0;
    for (int tenths = 1; tenths < BINS; tenths++) {
        const size_t cut =
            1 + last_cut_below(reference, (double)tenths / BINS / leeway_of(reference));
        const double expected = cl_share_at(reference, cut);
        const double actual = cl_share_at(current, cl_cut_at(current, reference->threshold[cut]));
        index += bin_term(expected - expected_above, actual - actual_above);
        expected_above = expected;
        actual_above = actual;
    }
    return index + bin_term(1 - expected_above, 1 - actual_above);
}

/* The last cut from `cut` on whose threshold is above `score`. Its strides double, so that a few
 * scores cross a long tally in few steps. */
static size_t last_cut_above(const cl_tally *tally, size_t cut, double score)
{
    size_t stride = 1;
    for (; cut + stride <= tally->last && tally->threshold[cut + stride] > score; stride *= 2)
        cut += stride;
    while ((stride /= 2) > 0)
        cut += cut + stride <= tally->last && tally->threshold[cut + stride] > score ? stride : 0;
    return cut;
}

/* Between two scores of the shorter tally, only the other's share moves, and only one way. So the
 * gap is largest just above one of those scores, or at it. */
double cl_largest_gap(const cl_tally *reference, const cl_tally *current)
{
    const bool shorter = current->last < reference->last;
    const cl_tally few = *(shorter ? current : reference), many = *(shorter ? reference : current);
    if (few.last == 0)
        return NAN;
    double largest = 0, before = 0;
    for (size_t cut = 1, other = 0; cut <= few.last; cut++) {
        other = last_cut_above(&many, other, few.threshold[cut]);
        const double share = cl_share_at(&few, cut), ahead = cl_share_at(&many, other) - before;
        other += other < many.last && many.threshold[other + 1] == few.threshold[cut];
        const double behind = share - cl_share_at(&many, other);
        const double gap = ahead > behind ? ahead : behind;
        largest = gap > largest ? gap : largest;
        before = share;
    }
    return largest;
}
