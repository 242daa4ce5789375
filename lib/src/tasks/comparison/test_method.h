/* Which method tests a field. The estimate of work asks this too, so it reads no rows. */
#pragma once

#include <cutline/cutline.h>

typedef enum cl_test_kind : uint8_t { CL_BY_BOOTSTRAP, CL_BY_DELONG, CL_BY_MCNEMAR } cl_test_kind;

typedef struct cl_test_method {
    cl_test_kind kind;
    int label;   /* McNemar: that of the rows to count, or CL_ANY_LABEL */
    bool errors; /* McNemar: the field is their share of wrong calls, and not of right ones */
} cl_test_method;

/* `countable` says that there are no weights, and that no threshold is fitted. */
cl_test_method cl_test_method_for(const cutline_field *field, const cutline_options *options,
                                  cutline_task task, bool countable);

static inline size_t cl_test_resamples(const cutline_options *options)
{
    return options->bootstrap ? options->bootstrap : CUTLINE_TEST_RESAMPLES;
}
