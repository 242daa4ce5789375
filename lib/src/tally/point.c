#include "tally/point.h"

cutline_point cl_point(cl_cells c, double threshold, const cutline_options *options)
{
    cl_cells mirror = cl_mirrored(c);
    cl_agreement agreement = cl_binary_agreement(c);
    double right = c.tp + c.tn, wrong = c.fp + c.fn;
    return (cutline_point){
        .threshold = threshold,
        .tp = c.tp,
        .fp = c.fp,
        .fn = c.fn,
        .tn = c.tn,
        .cost = cl_cost(c, options->cost_ratio),
        .accuracy = cl_ratio(right, right + wrong),
        .error_rate = cl_ratio(wrong, right + wrong),
        .balanced_accuracy = (cl_recall(c) + cl_recall(mirror)) / 2,
        .precision = cl_precision(c),
        .recall = cl_recall(c),
        .specificity = cl_recall(mirror),
        .fpr = cl_fpr(c),
        .fnr = cl_fpr(mirror),
        .npv = cl_precision(mirror),
        .alert_rate = cl_alert_rate(c),
        .f1 = cl_f_beta(c, 1),
        .f_beta = cl_f_beta(c, options->beta),
        .mcc = cl_mcc_of(agreement),
        .kappa = cl_kappa_of(agreement),
    };
}

cutline_point cl_undefined_point()
{
    return cl_point((cl_cells){NAN, NAN, NAN, NAN}, NAN, &(cutline_options){});
}
