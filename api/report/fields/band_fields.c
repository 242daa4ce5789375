#include "api/report/fields/band_fields.h"

#include "api/report/fields/row.h"

// clang-format off
#define HOLDER cutline_bands
const field bands_fields[] = {
    VALUE(low, EXACT),
    VALUE(high, EXACT),
    VALUE(deploy_low, EXACT),
    VALUE(deploy_high, EXACT),
    VALUE(logit_low, EXACT, .needs = IF_TRANSFORMED),
    VALUE(logit_high, EXACT, .needs = IF_TRANSFORMED),
    VALUE(cost, AMOUNT, LESS),
    VALUE(rows_passed, AMOUNT),
    VALUE(rows_reviewed, AMOUNT),
    VALUE(rows_acted, AMOUNT),
    VALUE(review_rate, LESS),
    VALUE(fp, AMOUNT, LESS),
    VALUE(fn, AMOUNT, LESS),
    {}};
#undef HOLDER
// clang-format on
