#include "api/report/fields/drift_fields.h"

#include "api/report/fields/row.h"

// clang-format off
#define HOLDER cutline_drift
#define DISTANCES VALUE(psi, LESS, .heading = "PSI"), VALUE(ks, LESS, .heading = "KS distance")

const field distance_fields[] = {DISTANCES, {}};

const field drift_fields[] = {
    DISTANCES,
    VALUE(threshold, EXACT, .heading = "Reference threshold"),
    VALUE(alert_rate, .heading = "Alert rate now"),
    VALUE(reference_alert_rate, .heading = "Alert rate then"),
    VALUE(cost, AMOUNT, LESS, .heading = "Cost now"),
    VALUE(regret, AMOUNT, LESS, .parts = PART(RECOMMENDED), .heading = "Regret"),
    {}};
#undef HOLDER
// clang-format on
