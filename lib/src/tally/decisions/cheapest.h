/* The least-cost cut where no single ratio describes the costs, so that the hull cannot tell it. */
#pragma once

#include "tally/decisions/ledger.h"

struct cl_rule;

/* Whether a rule may allow any of the cuts from `first` to `last`. It is exact for one cut. */
typedef bool cl_cut_filter(const cl_tally *tally, size_t first, size_t last,
                           const struct cl_rule *rule);

/* The highest of the cheapest allowed cuts, or SIZE_MAX if none is allowed or has a cost. */
size_t cl_cheapest_cut(const cl_ledger *ledger, cl_cut_filter *allows, const struct cl_rule *rule);
