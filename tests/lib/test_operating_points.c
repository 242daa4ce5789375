/* Holds the points of `at`, the summaries of the ROC curve and the extra curves against their slow
 * definitions. */
#include "support/definitions.h"
#include "support/draw.h"
#include "support/figures.h"
#include "support/rows.h"

static const cutline_target TARGETS[] = {{CUTLINE_AT_THRESHOLD, 0.4137},
                                         {CUTLINE_AT_RECALL, 0.6137},
                                         {CUTLINE_AT_RECALL, 1},
                                         {CUTLINE_AT_FPR, 0.2137},
                                         {CUTLINE_AT_FPR, 0},
                                         {CUTLINE_AT_PRECISION, 0.6137},
                                         {CUTLINE_AT_PRECISION, 1},
                                         {CUTLINE_AT_ALERT_RATE, 0.3137},
                                         {CUTLINE_AT_ALERTS, 4.137}};

static const char EXTRAS[] = "points. separation logistic gains histogram net_benefit isotonic";

static cutline_options every_extra()
{
    cutline_options options = cutline_default_options();
    options.parts = CUTLINE_ALL_PARTS;
    options.at = TARGETS;
    options.at_count = countof(TARGETS);
    options.partial_fpr = 0.3137;
    options.max_points = 1000;
    return options;
}

static cutline_data draw_rows(cutline_task task, size_t groups)
{
    recipe plan = draw_recipe(task);
    plan.logits = plan.predictions = false;
    plan.groups = groups;
    cutline_data data = draw_batch(plan);
    if (data.weights && draw_chance(0.5)) {
        double *wide = scaled(data.weights, data.rows, 1);
        for (size_t row = 0; row < data.rows; row++)
            wide[row] *= pow(10, 60 * draw_uniform() - 30);
        data.weights = wide;
    }
    return data;
}

static void check_mass(const char *what, double actual, double expected)
{
    if (!(fabs(actual - expected) <= 1e-9 * expected))
        fail("%s is %.17g, not %.17g", what, actual, expected);
}

/* Of one class's rows that score from `low` up to, but not including, `high`. */
static double mass_between(samples rows, bool positive, double low, double high)
{
    double mass = 0;
    for (const sample *row = rows.at; row < rows.at + rows.count; row++)
        mass += row->positive == positive && row->score >= low && row->score < high ? row->mass : 0;
    return mass;
}

/* Each cell is summed by itself, so that no light row is lost. */
static cuts exact_cuts(samples rows)
{
    const cuts all = every_cut(rows);
    cut *own = SCRATCH(cut, all.count);
    for (size_t i = 0; i < all.count; i++) {
        own[i] = all.at[i];
        own[i].fn = mass_between(rows, true, -INFINITY, own[i].threshold);
        own[i].tn = mass_between(rows, false, -INFINITY, own[i].threshold);
    }
    return (cuts){all.count, own};
}

static bool meets(const cut *c, cutline_target target)
{
    const double bound = target.value;
    switch (target.kind) {
    case CUTLINE_AT_THRESHOLD:
        return c->threshold >= bound;
    case CUTLINE_AT_RECALL:
        return c->tp * (1 - bound) >= c->fn * bound;
    case CUTLINE_AT_FPR:
        return c->fp + c->tn > 0 && c->fp * (1 - bound) <= c->tn * bound;
    case CUTLINE_AT_PRECISION:
        return c->tp > 0 && c->tp * (1 - bound) >= c->fp * bound;
    case CUTLINE_AT_ALERT_RATE:
        return (c->tp + c->fp) * (1 - bound) <= (c->fn + c->tn) * bound;
    default:
        return c->tp + c->fp <= bound;
    }
}

static const cut *cut_for(samples rows, cuts all, cutline_target target)
{
    const cut *best = nullptr;
    if (target.kind != CUTLINE_AT_THRESHOLD && class_mass(rows, true) == 0)
        return nullptr;
    for (const cut *next = all.at; next < all.at + all.count; next++)
        if (meets(next, target) &&
            (!best || target.kind == CUTLINE_AT_THRESHOLD ||
             (target.kind != CUTLINE_AT_RECALL &&
              mass_between(rows, true, next->threshold, best->threshold) > 0)))
            best = next;
    return best;
}

static void check_points(const cutline_target_point *points, samples rows)
{
    const cuts all = exact_cuts(rows);
    for (size_t i = 0; i < countof(TARGETS); i++) {
        const cut *expected = cut_for(rows, all, TARGETS[i]);
        const cutline_point *at = &points[i].point;
        CHECK_EQUAL(points[i].found, expected != nullptr);
        if (!expected)
            continue;
        check_mass("tp", at->tp, expected->tp);
        check_mass("fp", at->fp, expected->fp);
        check_mass("fn", at->fn, expected->fn);
        check_mass("tn", at->tn, expected->tn);
        for (size_t label = 0; label < 2; label++) {
            const double called = label ? expected->tp : expected->fp;
            check_mass("at threshold", mass_between(rows, label, at->threshold, INFINITY), called);
            check_mass("deployed", mass_between(rows, label, points[i].deploy_threshold, INFINITY),
                       called);
        }
        const double positives = at->tp + at->fn, negatives = at->fp + at->tn;
        CHECK_NEAR(at->lift, quotient(at->precision, positives / (positives + negatives)));
        CHECK_NEAR(at->lr_positive, quotient(at->tp * negatives, at->fp * positives));
        CHECK_NEAR(at->lr_negative, quotient(at->fn * negatives, at->tn * positives));
    }
}

static void check_separation(cutline_separation actual, samples rows, double most_fpr)
{
    const cuts all = every_cut(rows);
    const double positives = class_mass(rows, true), negatives = class_mass(rows, false);
    if (positives == 0 || negatives == 0) {
        CHECK(isnan(actual.ks) && isnan(actual.eer) && isnan(actual.partial_auroc));
        return;
    }
    double ks = 0, eer = NAN, area = 0;
    for (const cut *to = all.at + 1; to < all.at + all.count; to++) {
        const double x0 = to[-1].fp / negatives, y0 = to[-1].tp / positives;
        const double x1 = to->fp / negatives, y1 = to->tp / positives;
        ks = fmax(ks, y1 - x1);
        if (x0 + y0 < 1 && x1 + y1 >= 1)
            eer = x0 + (x1 - x0) * (1 - x0 - y0) / ((x1 + y1) - (x0 + y0));
        const double width = fmin(x1, most_fpr) - x0;
        area += width > 0 ? width * (y0 + (y1 - y0) * width / (x1 - x0) / 2) : 0;
    }
    const double chance = most_fpr * most_fpr / 2;
    CHECK_NEAR(actual.ks, ks);
    CHECK_NEAR(actual.gini, 2 * auroc_by_pairs(rows) - 1);
    CHECK_NEAR(actual.eer, eer);
    CHECK_NEAR(actual.partial_auroc, (1 + (area - chance) / (most_fpr - chance)) / 2);
}

/* The greatest, over where a block starts, of the least mean over where it ends. */
static double isotonic_fit(samples rows, cuts all, double score)
{
    double greatest = 0;
    for (const cut *low = all.at + 1; low < all.at + all.count; low++) {
        double least = 1;
        for (const cut *above = all.at; above->threshold > score; above++) {
            const double yes = mass_between(rows, true, low->threshold, above->threshold);
            least = fmin(least,
                         yes / (yes + mass_between(rows, false, low->threshold, above->threshold)));
            if (above + 1 == all.at + all.count)
                break;
        }
        greatest = low->threshold <= score ? fmax(greatest, least) : greatest;
    }
    return greatest;
}

static void check_calibration(const cutline_report *report, samples rows)
{
    const cutline_isotonic *steps = &report->curves.isotonic;
    const cutline_calibration_fit *fit = &report->calibration;
    const cuts all = every_cut(rows);
    const double total = class_mass(rows, true) + class_mass(rows, false);
    double recalibrated = 0, residual = 0, spread = 0;
    for (const sample *row = rows.at; row < rows.at + rows.count; row++) {
        size_t step = 0;
        while (step + 1 < steps->points && steps->threshold[step] > row->score)
            step++;
        const double fitted = isotonic_fit(rows, all, row->score);
        CHECK(row->score <= steps->first_score[step] && row->score >= steps->threshold[step]);
        check_near("isotonic", steps->positive_rate[step], fitted, 1e-9);
        recalibrated += row->mass / total * pow(fitted - row->positive, 2);
        const double p = fmin(fmax(row->score, 0x1p-52), 1 - 0x1p-52);
        const double odds = p / (1 - p) * exp(fit->intercept);
        const double error = row->mass * (row->positive ? 1 : -odds) / (1 + odds);
        residual += error;
        spread += fabs(error);
    }
    CHECK_NEAR(fit->miscalibration, brier_of(rows) - recalibrated);
    CHECK_NEAR(fit->miscalibration - fit->discrimination + fit->uncertainty, brier_of(rows));
    CHECK(report->positives == 0 || report->negatives == 0 ? isnan(fit->intercept)
                                                           : fabs(residual) <= 1e-8 * spread);
}

static void check_curves(const cutline_curves *curves, samples rows)
{
    const double positives = class_mass(rows, true), total = positives + class_mass(rows, false);
    const cutline_histogram *bins = &curves->histogram;
    CHECK(bins->points >= 2 && curves->net_benefit.points >= 99);
    for (size_t i = 0; i < bins->points; i++) {
        const double low = i + 1 < bins->points ? bins->threshold[i] : -INFINITY;
        const double high = i ? bins->threshold[i - 1] : INFINITY;
        check_mass("positives", bins->positives[i], mass_between(rows, true, low, high));
        check_mass("negatives", bins->negatives[i], mass_between(rows, false, low, high));
    }
    CHECK_EQUAL(curves->gains.points > 0, positives > 0);
    for (size_t i = 0; i < curves->gains.points; i++) {
        const double at = curves->gains.threshold[i], tp = mass_between(rows, true, at, INFINITY);
        CHECK_NEAR(curves->gains.x[i], (tp + mass_between(rows, false, at, INFINITY)) / total);
        CHECK_NEAR(curves->gains.y[i], tp / positives);
    }
    for (size_t i = 0; i < curves->net_benefit.points; i++) {
        const double risk = curves->net_benefit.threshold[i], odds = risk / (1 - risk);
        CHECK_NEAR(curves->net_benefit.net_benefit[i],
                   (mass_between(rows, true, risk, INFINITY) -
                    mass_between(rows, false, risk, INFINITY) * odds) /
                       total);
    }
}

Test(operating_points, follow_their_definitions_under_any_masses)
{
    FOR_SEEDS (400) {
        const cutline_data data = draw_rows(CUTLINE_BINARY, 0);
        cutline_options options = every_extra();
        options.prevalence = DRAW_FROM(NAN, NAN, 0.03);
        const cutline_report *report = evaluate(data, options);
        const samples rows = at_prevalence(samples_of(&data, 0), options.prevalence);
        check_points(report->points, rows);
        check_separation(report->separation, rows, options.partial_fpr);
        check_curves(&report->curves, rows);
        check_calibration(report, rows);
    }
}

Test(operating_points, each_class_and_group_has_its_own)
{
    FOR_SEEDS (150) {
        const cutline_data data = draw_rows(TASK_OF(seed), 2);
        const cutline_options options = every_extra();
        const cutline_report *report = evaluate(data, options);
        for (size_t k = 0; data.task != CUTLINE_BINARY && k < data.classes; k++) {
            const cutline_class *entry = &report->classes[k];
            check_points(entry->points, samples_of(&data, k));
            check_separation(entry->separation, samples_of(&data, k), options.partial_fpr);
            check_curves(&entry->curves, samples_of(&data, k));
        }
        for (uint32_t group = 0; group < 2; group++) {
            const cutline_data part = rows_of_group(&data, group);
            if (part.rows > 0 && !WARNS(&report->groups[group], EMPTY_GROUP))
                check_figures(report_figures(&report->groups[group]),
                              only(EXTRAS, report_figures(evaluate(part, options))), ROUNDING);
        }
    }
}

static void check_mirrored(const cutline_report *lower, const cutline_report *higher)
{
    check_figures(
        report_figures(lower),
        without("threshold score stability loss brier ece calibration logistic net_benefit "
                "warnings groups",
                report_figures(higher)),
        0);
    CHECK_EQUAL(lower->recommended.point.threshold, -higher->recommended.point.threshold);
    CHECK_EQUAL(lower->recommended.deploy_threshold, -higher->recommended.deploy_threshold);
    CHECK_EQUAL(lower->recommended.next_lower_score, -higher->recommended.next_lower_score);
    CHECK_EQUAL(lower->recommended.stability.low, -higher->recommended.stability.high);
    for (size_t i = 0; lower->points && i < countof(TARGETS) - 1; i++) {
        const cutline_target_point *own = &lower->points[i], *other = &higher->points[i];
        CHECK_EQUAL(own->deploy_threshold, -other->deploy_threshold);
        if (own->found)
            CHECK_EQUAL(own->intervals->threshold.low, -other->intervals->threshold.high);
    }
    if (higher->bands) {
        CHECK_EQUAL(lower->bands->cost, higher->bands->cost);
        CHECK_EQUAL(lower->bands->low, -higher->bands->high);
        CHECK_EQUAL(lower->bands->high, -higher->bands->low);
    }
    for (size_t group = 0; group < higher->group_count; group++)
        check_mirrored(&lower->groups[group], &higher->groups[group]);
}

Test(operating_points, lower_mirrors_higher_with_costs_bands_and_clusters)
{
    FOR_SEEDS (200) {
        cutline_data data = draw_rows(CUTLINE_BINARY, seed % 2 ? 2 : 0);
        uint32_t *clusters = SCRATCH(uint32_t, data.rows);
        double *amounts = SCRATCH(double, data.rows);
        for (size_t row = 0; row < data.rows; row++) {
            clusters[row] = (uint32_t)draw_below(6);
            amounts[row] = 9 * draw_uniform();
        }
        data.clusters = draw_chance(0.5) ? clusters : nullptr;
        data.miss_costs = draw_chance(0.5) ? amounts : nullptr;
        cutline_options options = every_extra();
        options.at = TARGETS + 1;
        options.at_count--;
        options.review_cost = 0.3;
        options.bootstrap = 10;
        options.threshold = 0.4137;
        const cutline_report *higher = evaluate(data, options);
        data.scores = scaled(data.scores, data.rows, -1);
        options.threshold *= -1;
        options.direction = CUTLINE_LOWER;
        check_mirrored(evaluate(data, options), higher);
    }
}
