/* A band from cut i to cut j costs acted(i) + review_cost x mass(i, j] + passed(j). For each j, the
 * best i is a minimum over a sliding window, which two stacks give in linear time and by additions
 * alone. That search runs on evenly spaced cuts first, to rule out most of the others. */
#include "tally/decisions/bands.h"

#include "tally/deploy.h"

static constexpr size_t STRIDE = 256;

/* A cut at which a band may start or end. */
typedef struct candidate {
    size_t cut;
    cl_bill bill;
    cl_masses step; /* from the candidate before */
} candidate;

/* A band, less the rows that are passed below it. */
typedef struct opening {
    size_t cut;
    double acted;
    cl_masses reviewed;
} opening;

typedef struct band {
    opening from;
    size_t to;
    double cost;
} band;

/* What is known of the openings from one candidate on, up to the window's anchor. */
typedef struct stacked {
    cl_masses reach; /* of the widest */
    opening best;
} stacked;

typedef struct search {
    cl_scale scale;
    double review_cost, budget, noise;
    candidate *candidates;
    size_t count;
    stacked *stack; /* by candidate */
} search;

/* The openings that the budget allows, for one end of the band. */
typedef struct window {
    size_t first, anchor; /* the stack holds those from `first` to `anchor` */
    cl_masses ahead;      /* from the anchor to the end */
    opening recent;       /* the best after the anchor */
} window;

static constexpr opening NO_OPENING = {.acted = INFINITY};

static inline double mass_of(const search *work, cl_masses masses)
{
    return masses.positive * work->scale.positive + masses.negative * work->scale.negative;
}

static inline double cost_of(const search *work, opening start)
{
    return start.acted + work->review_cost * mass_of(work, start.reviewed);
}

/* Of equals the narrower wins, since it needs fewer people. */
static inline opening cheaper(const search *work, opening wide, opening narrow)
{
    return cost_of(work, narrow) <= cost_of(work, wide) * (1 + work->noise) ? narrow : wide;
}

static inline opening widened(opening start, cl_masses more)
{
    start.reviewed = cl_masses_added(start.reviewed, more);
    return start;
}

/* Stacks the openings from `end` back to `earliest`, as far as the budget allows. */
static window anchored_at(const search *work, size_t earliest, size_t end)
{
    stacked top = {.best = NO_OPENING};
    for (size_t i = end;; i--) {
        const candidate *own = &work->candidates[i];
        top.best = cheaper(work, (opening){own->cut, own->bill.acted, top.reach}, top.best);
        work->stack[i] = top;
        top.reach = cl_masses_added(top.reach, own->step);
        if (i == earliest || mass_of(work, top.reach) > work->budget)
            return (window){i, end, .recent = NO_OPENING};
    }
}

/* The cheapest band that ends at a candidate. It must be called for each in turn. */
static inline band band_to(const search *work, window *open, size_t end)
{
    const candidate *own = &work->candidates[end];
    if (end > 0) {
        open->ahead = cl_masses_added(open->ahead, own->step);
        open->recent = cheaper(work, widened(open->recent, own->step),
                               (opening){.cut = own->cut, .acted = own->bill.acted});
        while (open->first <= open->anchor &&
               mass_of(work, cl_masses_added(work->stack[open->first].reach, open->ahead)) >
                   work->budget)
            open->first++;
    }
    if (end == 0 || open->first > open->anchor)
        *open = anchored_at(work, open->first, end);
    opening from = cheaper(work, widened(work->stack[open->first].best, open->ahead), open->recent);
    return (band){from, own->cut, cost_of(work, from) + own->bill.passed};
}

static band cheapest_band(const search *work)
{
    window open = {};
    band best = band_to(work, &open, 0);
    double least = best.cost;
    for (size_t end = 1; end < work->count; end++) {
        const band next = band_to(work, &open, end);
        if (next.cost > least * (1 + work->noise))
            continue;
        if (next.cost < best.cost * (1 - work->noise) ||
            mass_of(work, next.from.reviewed) <
                mass_of(work, best.from.reviewed) * (1 - work->noise))
            best = next;
        least = fmin(least, next.cost);
    }
    return best;
}

static bool make_room(cl_arena *arena, size_t count, search *work)
{
    work->count = count;
    work->candidates = cl_take(arena, count, sizeof *work->candidates);
    work->stack = cl_take(arena, count, sizeof *work->stack);
    return work->candidates && work->stack;
}

static bool space_evenly(cl_arena *arena, const cl_ledger *ledger, search *grid)
{
    const cl_tally *tally = ledger->tally;
    if (!make_room(arena, (tally->last + STRIDE - 1) / STRIDE + 1, grid))
        return false;
    for (size_t i = 0, before = 0; i < grid->count; i++) {
        const size_t cut = cl_min(i * STRIDE, tally->last);
        grid->candidates[i] =
            (candidate){cut, cl_bill_at(ledger, cut), cl_masses_between(tally, before, cut)};
        before = cut;
    }
    return true;
}

/* Marks the grid's cuts near which the best band may end or, `mirrored`, start. Narrowing a band
 * to the grid keeps it allowed, and leaving out the rows just beyond its ends makes it no dearer.
 * So it is a lower bound on the band that it came from. */
static void mark_promising(const search *grid, const search *bounds, double ceiling, bool mirrored,
                           bool *promising)
{
    const size_t last = grid->count - 1;
    for (size_t i = 0; i <= last; i++) {
        const candidate *own = &grid->candidates[i], *before = own - (i > 0),
                        *after = own + (i < last);
        if (mirrored)
            bounds->candidates[last - i] =
                (candidate){own->cut, {after->bill.passed, before->bill.acted}, after->step};
        else
            bounds->candidates[i] =
                (candidate){own->cut, {before->bill.acted, after->bill.passed}, own->step};
    }
    window open = {};
    for (size_t i = 0; i <= last; i++)
        promising[mirrored ? last - i : i] |= band_to(bounds, &open, i).cost <= ceiling;
}

/* The grid, and every cut on both sides of its promising ones. */
static bool refine(cl_arena *arena, const cl_ledger *ledger, const search *grid,
                   const bool *promising, search *fine)
{
    const candidate *coarse = grid->candidates;
    size_t count = 1;
    for (size_t i = 1; i < grid->count; i++)
        count += promising[i - 1] || promising[i] ? coarse[i].cut - coarse[i - 1].cut : 1;
    if (!make_room(arena, count, fine))
        return false;
    candidate *next = fine->candidates;
    for (size_t i = 0; i < grid->count; i++) {
        if (i == 0 || !(promising[i - 1] || promising[i])) {
            *next++ = coarse[i];
            continue;
        }
        const cl_range cuts = {coarse[i - 1].cut + 1, coarse[i].cut + 1};
        cl_bill bills[STRIDE];
        cl_bills_of(ledger, cuts, bills);
        for (size_t cut = cuts.from; cut < cuts.to; cut++)
            *next++ = (candidate){cut, bills[cut - cuts.from], cl_step_to(ledger->tally, cut)};
    }
    return true;
}

static cutline_bands described(const cl_tally *tally, const search *work, band best)
{
    const cl_cells upper = cl_cells_at(tally, best.from.cut), lower = cl_cells_at(tally, best.to);
    const double reviewed = mass_of(work, best.from.reviewed);
    const double passed = lower.fn + lower.tn, acted = upper.tp + upper.fp;
    const size_t low = tally->format.negated ? best.from.cut : best.to;
    const size_t high = tally->format.negated ? best.to : best.from.cut;
    return (cutline_bands){.low = cl_threshold_at(tally, low),
                           .high = cl_threshold_at(tally, high),
                           .deploy_low = cl_deploy_threshold(tally, low),
                           .deploy_high = cl_deploy_threshold(tally, high),
                           .logit_low = cl_logit_threshold_at(tally, low),
                           .logit_high = cl_logit_threshold_at(tally, high),
                           .cost = best.cost,
                           .rows_passed = passed,
                           .rows_reviewed = reviewed,
                           .rows_acted = acted,
                           .review_rate = reviewed / (passed + reviewed + acted),
                           .fp = upper.fp,
                           .fn = lower.fn};
}

bool cl_find_bands(cl_job *job, const cl_ledger *ledger, const cutline_options *options,
                   const cutline_bands **bands)
{
    constexpr double SAFETY = 1 + 1e-9; /* wider than the rounding of any sum */
    const cl_tally *tally = ledger->tally;
    if (tally->last == 0)
        return true;
    const double noise = cl_cost_noise(ledger), total = cl_total(cl_cells_at(tally, 0));
    const double rate = options->max_review_rate < 1 ? options->max_review_rate : INFINITY;
    search grid = {tally->scale, options->review_cost, rate * total * (1 + noise), .noise = noise};
    search bounds = grid, fine = grid;
    CL_SCOPED cl_arena scratch = {.job = job};
    if (!space_evenly(&scratch, ledger, &grid) || !make_room(&scratch, grid.count, &bounds))
        return false;
    bool *promising = cl_take_zeroed(&scratch, grid.count, sizeof *promising);
    cutline_bands *found = cl_take(&job->results, 1, sizeof *found);
    if (!promising || !found)
        return false;
    const double ceiling = cheapest_band(&grid).cost * SAFETY;
    bounds.budget *= SAFETY;
    mark_promising(&grid, &bounds, ceiling, false, promising);
    mark_promising(&grid, &bounds, ceiling, true, promising);
    if (!refine(&scratch, ledger, &grid, promising, &fine))
        return false;
    *found = described(tally, &fine, cheapest_band(&fine));
    *bands = found;
    return true;
}
