/* Simulated models whose true metrics are known, and the counting of intervals that hold them. */
#pragma once

#include "draw.h"

/* Each model's negatives are standard normal, and its positives are shifted by its `mean`. */
typedef struct population {
    size_t clusters, size; /* of each cluster, or its mean size where `uneven` */
    double correlation;    /* between the scores of a cluster's rows of one class */
    double prevalence;
    double mean[2]; /* by model */
    bool mixed;     /* a cluster holds both classes; else all its rows have one */
    bool uneven, weighted;
} population;

typedef struct two_models {
    cutline_data data; /* with the first model's scores */
    const double *scores[2];
} two_models;

two_models draw_models(const population *from);

/* The chance that a standard normal is above z. */
double normal_tail(double z);

typedef struct true_values {
    double auroc, auprc, recall, specificity, precision, accuracy, f1;
} true_values;

true_values true_values_of(const population *from, size_t model, double threshold);

typedef struct coverage {
    const char *name;
    double truth;
    unsigned held;
} coverage;

/* So many, times the variable CUTLINE_TRIALS. */
unsigned trials_of(unsigned usual);

static inline void count_coverage(coverage *own, cutline_interval interval)
{
    own->held += interval.low <= own->truth && own->truth <= interval.high;
}

/* Logs each share, and fails if it is outside [least, most] by more than two standard errors. */
void check_coverages(const char *setting, const coverage *each, size_t count, unsigned trials,
                     double least, double most);
