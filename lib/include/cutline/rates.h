/* The rates that follow from the four cells of a confusion matrix. cutline.h includes this. */
#ifndef CUTLINE_RATES_H
#define CUTLINE_RATES_H

/* X(name, formula, lowest, highest, which way is better, who is shown it, heading, summary)
 *
 * A row makes a member of cutline_point, its arithmetic, its field in every operating point of a
 * report, and its entries in the help and the specification. Only the library expands the formula,
 * in which `c` holds the cells. A rate is shown to PEOPLE, in DETAIL where there is room, or only
 * to PROGRAMS. */
/* clang-format off */
#define CUTLINE_RATES(X)                                                                           \
    X(precision, cl_ratio(c.tp, c.tp + c.fp), 0, 1, MORE, PEOPLE, "Precision",                     \
      "share of the predicted positives that are positive")                                        \
    X(recall, cl_ratio(c.tp, c.tp + c.fn), 0, 1, MORE, PEOPLE, "Recall",                           \
      "share of the positives that are caught")                                                    \
    X(specificity, cl_ratio(c.tn, c.tn + c.fp), 0, 1, MORE, PEOPLE, "Specificity",                 \
      "share of the negatives that are passed")                                                    \
    X(fpr, cl_ratio(c.fp, c.fp + c.tn), 0, 1, LESS, PROGRAMS, "False positive rate",               \
      "share of the negatives that are flagged")                                                   \
    X(fnr, cl_ratio(c.fn, c.fn + c.tp), 0, 1, LESS, PROGRAMS, "False negative rate",               \
      "share of the positives that are missed")                                                    \
    X(npv, cl_ratio(c.tn, c.tn + c.fn), 0, 1, MORE, DETAIL, "Negative predictive value",           \
      "share of the predicted negatives that are negative")                                        \
    X(alert_rate, cl_ratio(c.tp + c.fp, (c.tp + c.fp) + (c.fn + c.tn)), 0, 1, NEITHER, DETAIL,     \
      "Alert rate", "share of all cases that are flagged")                                         \
    X(accuracy, cl_ratio(c.tp + c.tn, (c.tp + c.tn) + (c.fp + c.fn)), 0, 1, MORE, PEOPLE,          \
      "Accuracy", "share of all cases that are predicted rightly")                                 \
    X(error_rate, cl_ratio(c.fp + c.fn, (c.tp + c.tn) + (c.fp + c.fn)), 0, 1, LESS, PROGRAMS,      \
      "Error rate", "share of all cases that are predicted wrongly")                               \
    X(balanced_accuracy, (cl_recall(c) + cl_specificity(c)) / 2, 0, 1, MORE, PROGRAMS,             \
      "Balanced accuracy", "mean of recall and specificity")                                       \
    X(f1, cl_f_beta(c, 1), 0, 1, MORE, PEOPLE, "F1", "harmonic mean of precision and recall")      \
    X(iou, cl_ratio(c.tp, c.tp + (c.fp + c.fn)), 0, 1, MORE, PROGRAMS, "IoU",                      \
      "intersection over union of the positives and the predicted positives")                      \
    X(mcc, cl_mcc_of(cl_binary_agreement(c)), -1, 1, MORE, PEOPLE, "MCC",                          \
      "Matthews correlation between labels and predictions")                                       \
    X(kappa, cl_kappa_of(cl_binary_agreement(c)), -1, 1, MORE, PROGRAMS, "Kappa",                  \
      "agreement beyond chance, after Cohen")                                                      \
    X(lift, cl_ratio(cl_recall(c), cl_alert_rate(c)), 0, INFINITY, MORE, PROGRAMS, "Lift",         \
      "precision as a multiple of the prevalence")                                                 \
    X(lr_positive, cl_ratio(cl_recall(c), cl_fpr(c)), 0, INFINITY, MORE, PROGRAMS,                 \
      "Positive likelihood ratio", "factor by which a positive call changes the odds")             \
    X(lr_negative, cl_ratio(cl_fnr(c), cl_specificity(c)), 0, INFINITY, LESS, PROGRAMS,            \
      "Negative likelihood ratio", "factor by which a negative call changes the odds")
/* clang-format on */

#endif
