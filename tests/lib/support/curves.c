#include "curves.h"

#include "search.h"

static cutline_curve whole_curve(cuts all, bool roc)
{
    double positives = all.at[0].fn, negatives = all.at[0].tn;
    if (positives == 0 || (roc && negatives == 0))
        return (cutline_curve){};
    size_t points = roc ? all.count : all.count - 1;
    double *threshold = SCRATCH(double, points);
    double *x = SCRATCH(double, points), *y = SCRATCH(double, points);
    for (size_t i = 0; i < points; i++) {
        cut at = all.at[roc ? i : i + 1];
        threshold[i] = at.threshold;
        x[i] = roc ? at.fp / negatives : at.tp / positives;
        y[i] = roc ? at.tp / positives : at.tp / (at.tp + at.fp);
    }
    return (cutline_curve){points, threshold, x, y, 0};
}

cutline_curve whole_roc(cuts all)
{
    return whole_curve(all, true);
}

cutline_curve whole_pr(cuts all)
{
    return whole_curve(all, false);
}

static double distance_to_segment(double x, double y, const cutline_curve *line, size_t end)
{
    double dx = line->x[end] - line->x[end - 1], dy = line->y[end] - line->y[end - 1];
    x -= line->x[end - 1];
    y -= line->y[end - 1];
    double along = dx == 0 && dy == 0 ? 0 : (x * dx + y * dy) / (dx * dx + dy * dy);
    along = along < 0 ? 0 : along > 1 ? 1 : along;
    x -= along * dx;
    y -= along * dy;
    return sqrt(x * x + y * y);
}

static void check_dropped(double x, double y, const cutline_curve *kept, size_t likely_segment)
{
    double nearest = likely_segment ? distance_to_segment(x, y, kept, likely_segment)
                                    : hypot(x - kept->x[0], y - kept->y[0]);
    for (size_t end = 1; end < kept->points && nearest > kept->max_error + ROUNDING; end++)
        nearest = fmin(nearest, distance_to_segment(x, y, kept, end));
    if (!(nearest <= kept->max_error + ROUNDING))
        fail("(%g, %g) is %g from a curve with max_error %g", x, y, nearest, kept->max_error);
}

static bool is_same_point(const cutline_curve *kept, size_t k, const cutline_curve *whole, size_t i)
{
    if (kept->threshold && isfinite(whole->threshold[i]) &&
        kept->threshold[k] != whole->threshold[i])
        return false;
    return fabs(kept->x[k] - whole->x[i]) <= ROUNDING && fabs(kept->y[k] - whole->y[i]) <= ROUNDING;
}

void check_thinning(const cutline_curve *kept, cutline_curve whole, size_t max_points)
{
    CHECK(kept->points <= max_points);
    /* An averaged curve has no thresholds to show, so it may skip points on a straight line. */
    if (whole.points <= max_points && (kept->threshold || max_points == CUTLINE_ALL_POINTS))
        CHECK_EQUAL(kept->points, whole.points);
    if (!whole.points)
        return;
    CHECK(kept->points > 0 && is_same_point(kept, 0, &whole, 0));
    CHECK(is_same_point(kept, kept->points - 1, &whole, whole.points - 1));
    CHECK(kept->points < whole.points || kept->max_error == 0);

    size_t matched = 0;
    for (size_t i = 0; i < whole.points; i++) {
        if (matched < kept->points && is_same_point(kept, matched, &whole, i))
            matched++;
        else
            check_dropped(whole.x[i], whole.y[i], kept, matched - (matched == kept->points));
    }
    CHECK_EQUAL(matched, kept->points);
}

static bool has_threshold(const cutline_curve *curve, double threshold)
{
    for (size_t i = 0; i < curve->points; i++)
        if (curve->threshold[i] == threshold)
            return true;
    return false;
}

/* The cut that is cheapest just past the ratio where `from` stops being so; NULL at the end. */
static const cut *next_cheapest(cuts all, const cut *from, double *ratio)
{
    const cut *next = nullptr;
    for (const cut *other = from + 1; other < all.at + all.count; other++) {
        if (other->tp == other[-1].tp)
            continue;
        double break_even = (other->fp - from->fp) / (other->tp - from->tp);
        if (!next || break_even <= *ratio * (1 + 1e-13)) {
            next = other;
            *ratio = break_even;
        }
    }
    return next;
}

static void check_cost_table(const cutline_cost_table *table, cuts all)
{
    const cut *at = all.at;
    while (at + 1 < all.at + all.count && at[1].fp == 0)
        at++;
    size_t row = 0;
    for (double ratio = 0; at; at = next_cheapest(all, at, &ratio), row++) {
        CHECK(row < table->points);
        check_threshold(table->threshold[row], all, at);
        check_near("min_cost_ratio", table->min_cost_ratio[row], ratio, 1e-8);
        check_near("cost.fp", table->fp[row], at->fp, 1e-8);
        check_near("cost.fn", table->fn[row], at->fn, 1e-8);
    }
    CHECK_EQUAL(table->points, row);
}

void check_curves(const cutline_curves *actual, const cutline_recommendation *recommended, cuts all,
                  size_t max_points)
{
    check_thinning(&actual->roc, whole_roc(all), max_points);
    check_thinning(&actual->pr, whole_pr(all), max_points);
    check_cost_table(&actual->cost, all);
    if (actual->roc.points)
        check_threshold(actual->roc.threshold[0], all, all.at);
    if (!recommended->found)
        return;
    const cutline_point *point = &recommended->point;
    CHECK(!actual->roc.points || has_threshold(&actual->roc, point->threshold));
    CHECK(!actual->pr.points || !point->alert_rate || has_threshold(&actual->pr, point->threshold));
}

double check_calibration(const cutline_calibration *actual, samples rows)
{
    if (!are_probabilities(rows)) {
        CHECK_EQUAL(actual->points, 0);
        return NAN;
    }
    size_t used = 0;
    double gaps = 0;
    for (int bin = 0; bin < CUTLINE_CALIBRATION_BINS; bin++) {
        double low = bin ? bin / 10.0 : -1, high = bin < 9 ? (bin + 1) / 10.0 : 2;
        long double mass = 0, scores = 0, positives = 0;
        for (const sample *row = rows.at; row < rows.at + rows.count; row++)
            if (row->score > low && row->score <= high) {
                mass += row->mass;
                scores += row->mass * fmin(fmax(row->score, 0), 1);
                positives += row->mass * row->positive;
            }
        if (mass == 0)
            continue;
        CHECK(used < actual->points);
        CHECK_NEAR(actual->support[used], (double)mass);
        CHECK_NEAR(actual->mean_score[used], (double)(scores / mass));
        CHECK_NEAR(actual->positive_rate[used], (double)(positives / mass));
        gaps += fabs((double)(scores - positives));
        used++;
    }
    CHECK_EQUAL(actual->points, used);
    return gaps / (class_mass(rows, true) + class_mass(rows, false));
}
