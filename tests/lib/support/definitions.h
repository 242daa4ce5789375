/* Each metric of one class against the rest, by its slow and obvious definition. */
#pragma once

#include "scenario.h"

typedef struct sample {
    double score, mass;
    bool positive;
    bool called; /* by the predictions, or else the arg-max */
} sample;

/* Only rows with mass. */
typedef struct samples {
    size_t count;
    sample *at;
} samples;

/* Score column k, which is 0 for binary data. */
samples samples_of(const cutline_data *data, size_t k);
/* The columns together: those that are `wanted`, or all if that is NULL. */
samples pooled_samples(const cutline_data *data, const bool *wanted);
/* The negative class's view. */
samples mirrored(samples rows);
samples at_prevalence(samples rows, double prevalence);
samples called_at(samples rows, double threshold);

size_t predicted_class(const cutline_data *data, size_t row);
double class_mass(samples rows, bool positive);
bool are_probabilities(samples rows);
bool are_margins(samples rows);

/* NaN for 0 / 0. */
double quotient(double part, double whole);

cutline_point point_of_cells(double tp, double fp, double fn, double tn,
                             const cutline_options *options);
/* By `called` if the threshold is NaN. */
cutline_point point_by_counting(samples rows, double threshold, const cutline_options *options);

/* The share of positive-negative pairs in the right order, a tie counting half. */
double auroc_by_pairs(samples rows);
double log_loss_of(samples rows);
double brier_of(samples rows);

/* Every way to cut, from calling nobody (at an infinite threshold) to calling everybody. */
typedef struct cut {
    double threshold, tp, fp, fn, tn;
} cut;

typedef struct cuts {
    size_t count;
    const cut *at;
} cuts;

cuts every_cut(samples rows);
double auroc_by_trapezoids(cuts all);
double average_precision(cuts all);
double pr_trapezoid_area(cuts all);
