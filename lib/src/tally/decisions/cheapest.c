#include "tally/decisions/cheapest.h"

static constexpr size_t BLOCK = 512;

/* The cheapest cut so far. */
typedef struct leader {
    size_t cut;
    double low, high; /* the costs that tie with its own, but for rounding */
    size_t summed_to;
    cl_bill added; /* by the cuts after it, up to `summed_to` */
} leader;

/* Of equals the first wins. Under weights, rows that are too light to move the whole cost can
 * still tell two cuts apart. */
static bool wins_tie(const cl_ledger *ledger, leader *best, size_t cut)
{
    if (!ledger->tally->positive_step)
        return false;
    const cl_bill more = cl_bill_between(ledger, best->summed_to, cut);
    best->added = (cl_bill){best->added.acted + more.acted, best->added.passed + more.passed};
    best->summed_to = cut;
    return best->added.acted < best->added.passed * (1 - CL_STEP_ROUNDING);
}

size_t cl_cheapest_cut(const cl_ledger *ledger, cl_cut_filter *allows, const struct cl_rule *rule)
{
    const cl_tally *tally = ledger->tally;
    const double noise = cl_cost_noise(ledger);
    if (isnan(cl_cost_at(ledger, 0)))
        return SIZE_MAX;
    leader best = {SIZE_MAX, .low = INFINITY, .high = INFINITY};
    for (size_t cut = 0; cut <= tally->last; cut += BLOCK) {
        double ceiling = cl_cost_at(ledger, cut) * (1 + 4 * noise);
        if (ceiling < best.high && allows(tally, cut, cut, rule))
            best.high = ceiling;
    }
    cl_bill start = cl_bill_at(ledger, 0), end, bills[BLOCK];
    for (size_t first = 0; first <= tally->last; first += BLOCK, start = end) {
        const size_t stop = cl_min(first + BLOCK, tally->last + 1);
        end = cl_bill_at(ledger, cl_min(stop, tally->last));
        /* One side of the bill only grows and the other only shrinks, which bounds the block. */
        if (start.acted + end.passed > best.high || !allows(tally, first, stop - 1, rule))
            continue;
        cl_bills_of(ledger, (cl_range){first, stop}, bills);
        for (size_t cut = first; cut < stop; cut++) {
            const double cost = bills[cut - first].acted + bills[cut - first].passed;
            if (cost <= best.high && allows(tally, cut, cut, rule) &&
                (cost < best.low || wins_tie(ledger, &best, cut)))
                best = (leader){cut, fmin(best.low, cost * (1 - noise)),
                                fmin(best.high, cost * (1 + noise)), .summed_to = cut};
        }
    }
    return best.cut;
}
