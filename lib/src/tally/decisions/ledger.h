/* What each cut of a tally costs, also where costs differ by row.
 *
 * A column of costs makes one more tally, of just the rows that can incur it, in which a row's mass
 * is its money. Both sides of a cut are summed from their own end, so nothing is subtracted. */
#pragma once

#include "tally/prices.h"
#include "tally/tally.h"

/* What is paid for the rows that are predicted positive, and for the rest. */
typedef struct cl_bill {
    double acted, passed;
} cl_bill;

typedef struct cl_ledger {
    const cl_tally *tally;
    cl_prices prices; /* 0 where one of the tallies below has the cost */
    cl_tally alerts;  /* tp is the money of the hits, and fp that of the false alarms */
    cl_tally misses;  /* of the negated scores, so that tp is summed from the lowest score up */
} cl_ledger;

/* Needs no rows, and so gives NaN where a cost differs by row. */
static inline cl_ledger cl_plain_ledger(const cl_tally *tally, const cutline_options *options)
{
    return (cl_ledger){.tally = tally, .prices = cl_prices_of(options)};
}

/* Adds the cost columns of the tally's rows to a plain ledger. */
[[nodiscard]] bool cl_enter_cost_columns(cl_arena *arena, const cutline_data *rows,
                                         cl_ledger *ledger);

/* Takes one search for the first of the cuts, and walks on from there. */
void cl_bills_of(const cl_ledger *ledger, cl_range cuts, cl_bill *bills);

static inline cl_bill cl_bill_at(const cl_ledger *ledger, size_t cut)
{
    cl_bill bill = {};
    cl_bills_of(ledger, (cl_range){cut, cut + 1}, &bill);
    return bill;
}

static inline double cl_cost_at(const cl_ledger *ledger, size_t cut)
{
    cl_bill bill = cl_bill_at(ledger, cut);
    return bill.acted + bill.passed;
}

/* Completes the operating point of a cut, whose cells alone cannot tell costs by row. */
static inline void cl_set_cost(cutline_point *point, const cl_ledger *ledger, size_t cut)
{
    if (isnan(point->cost))
        point->cost = cl_cost_at(ledger, cut);
}

/* What the rows between two cuts cost if they are acted on, and if they are passed. */
cl_bill cl_bill_between(const cl_ledger *ledger, size_t earlier, size_t later);

/* The share that a cut saves of what the cheaper of the two outer cuts costs. */
double cl_savings_at(const cl_ledger *ledger, size_t cut);

/* By how much two costs of one ledger can differ through rounding alone, as a share of them. */
static inline double cl_cost_noise(const cl_ledger *ledger)
{
    return 0x1p-48 + 2 * ledger->tally->rounding;
}
