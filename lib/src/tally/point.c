#include "tally/point.h"

cutline_point cl_point(cl_cells c, double threshold, const cutline_options *options)
{
    cutline_point point = {.threshold = threshold,
                           .tp = c.tp,
                           .fp = c.fp,
                           .fn = c.fn,
                           .tn = c.tn,
                           .cost = cl_priced(c, cl_prices_of(options)),
                           .f_beta = cl_f_beta(c, options->beta)};
#define X(name, ...) point.name = cl_##name(c);
    CUTLINE_RATES(X)
#undef X
    return point;
}

cutline_point cl_undefined_point()
{
#define X(name, ...) .name = NAN,
    return (cutline_point){NAN, NAN, NAN, NAN, NAN, NAN, CUTLINE_RATES(X).f_beta = NAN};
#undef X
}
