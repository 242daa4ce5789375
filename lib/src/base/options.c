#include "base/parts.h"

#include <math.h>

cutline_options cutline_default_options()
{
    return (cutline_options){
        .cost_ratio = 1,
        .prevalence = NAN,
        .threshold = NAN,
        .beta = 1,
        .partial_fpr = 0.1,
        .min_recall = NAN,
        .min_precision = NAN,
        .max_fpr = NAN,
        .max_alert_rate = NAN,
        .assurance = NAN,
        .confidence = NAN,
        .miss_cost = NAN,
        .false_alarm_cost = NAN,
        .hit_cost = NAN,
        .review_cost = NAN,
        .max_review_rate = NAN,
        .max_points = 256,
        .class_curves = true,
        .baseline = CUTLINE_NO_BASELINE,
        .parts = cl_default_parts(),
    };
}
