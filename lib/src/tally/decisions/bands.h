/* The cheapest pair of cuts between which a person decides. */
#pragma once

#include "tally/decisions/ledger.h"

/* Leaves `bands` alone if the tally has no mass. */
[[nodiscard]] bool cl_find_bands(cl_job *job, const cl_ledger *ledger,
                                 const cutline_options *options, const cutline_bands **bands);
