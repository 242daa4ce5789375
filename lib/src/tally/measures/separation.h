/* Summaries of the ROC curve other than its whole area. */
#pragma once

#include "tally/tally.h"

static inline cutline_separation cl_no_separation()
{
    return (cutline_separation){NAN, NAN, NAN, NAN};
}

cutline_separation cl_measure_separation(const cl_tally *tally, const cl_tally *hull, double auroc,
                                         double partial_fpr);
