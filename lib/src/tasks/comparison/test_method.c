#include "tasks/comparison/test_method.h"

#include "inference/mcnemar.h"

#include <math.h>
#include <stdcountof.h>

static const struct {
    size_t offset;
    int label;
    bool errors;
} SHARES[] = {
    {offsetof(cutline_report, metrics.accuracy), CL_ANY_LABEL, false},
    {offsetof(cutline_report, metrics.error_rate), CL_ANY_LABEL, true},
    {offsetof(cutline_report, metrics.recall), 1, false},
    {offsetof(cutline_report, metrics.fnr), 1, true},
    {offsetof(cutline_report, metrics.specificity), 0, false},
    {offsetof(cutline_report, metrics.fpr), 0, true},
};

cl_test_method cl_test_method_for(const cutline_field *field, const cutline_options *options,
                                  cutline_task task, bool countable)
{
    const bool binary = task == CUTLINE_BINARY, own = field->holder == CUTLINE_IN_REPORT;
    if (own && binary && field->offset == offsetof(cutline_report, auroc))
        return (cl_test_method){.kind = CL_BY_DELONG};
    /* A prevalence reweights the classes, which changes no share within one of them. */
    for (size_t i = 0; own && countable && i < countof(SHARES); i++)
        if (field->offset == SHARES[i].offset &&
            (SHARES[i].label == CL_ANY_LABEL ? isnan(options->prevalence) : binary))
            return (cl_test_method){CL_BY_MCNEMAR, SHARES[i].label, SHARES[i].errors};
    return (cl_test_method){.kind = CL_BY_BOOTSTRAP};
}
