/* What may be true of a request, and decides which fields its reply has. */
#pragma once

#include "api/report/result.h"

/* X(name, what a field that needs it is said to need) */
#define CONDITIONS(X)                                                                              \
    X(BINARY, "a binary task")                                                                     \
    X(MULTICLASS, "a multiclass task")                                                             \
    X(MULTILABEL, "a multilabel task")                                                             \
    X(MANY_CLASSES, "a multiclass or multilabel task")                                             \
    X(ONE_CLASS_A_ROW, "a binary or multiclass task")                                              \
    X(COMPARING, "a comparison")                                                                   \
    X(GROUPS, "the option `groups`")                                                               \
    X(CROSSED, "several group columns")                                                            \
    X(UNCROSSED, "one group column")                                                               \
    X(ONE_MODEL, "a single model")                                                                 \
    X(BASELINE, "the option `baseline`")                                                           \
    X(GATED, "the option `require`")                                                               \
    X(ASSURED_GATE, "the options `require` and `assurance`")                                       \
    X(PRICED, "costs in money")                                                                    \
    X(REVIEW, "the option `review_cost`")                                                          \
    X(COST_MATRIX, "the option `cost_matrix`")                                                     \
    X(TESTED, "the option `test`")                                                                 \
    X(WORST, "the option `worst`")                                                                 \
    X(TOP_K, "the option `top_k`")                                                                 \
    X(INTERVALS, "the option `confidence` or `bootstrap`")                                         \
    X(BOOTSTRAP, "the option `bootstrap`")                                                         \
    X(AT, "the option `at`")                                                                       \
    X(ASSURANCE, "`assurance` with `min_recall` or `max_fpr`")                                     \
    X(CURVES, "`max_points` above 0")                                                              \
    X(TRANSFORMED, "`transform=sigmoid` or `transform=softmax`")                                   \
    X(SCORED, "scores")                                                                            \
    X(CLASS_CURVES, "`max_points`, with this many classes")                                        \
    X(UNFITTED, "a threshold that is chosen in advance")                                           \
    X(DROPPING, "`missing=drop`")                                                                  \
    X(IGNORING, "rows with the label that is ignored")                                             \
    X(UNLABELLED, "rows with no label")                                                            \
    X(REFERENCE, "the option `reference`")                                                         \
    X(STORED, "a stored run")                                                                      \
    X(NAMED, "to be named") /* never true, so that an extra comes only through `fields` */

typedef uint64_t conditions;

constexpr conditions ANY_CONDITIONS = UINT64_MAX;

enum condition_bit {
#define X(name, words) CONDITION_##name,
    CONDITIONS(X)
#undef X
};

#define X(name, words) constexpr conditions IF_##name = (conditions)1 << CONDITION_##name;
CONDITIONS(X)
#undef X

/* What holds of an evaluation. Before it has its reports, all but IF_UNFITTED is known. */
conditions conditions_of(const evaluation *result);

/* Goes on with a problem's detail, with what the first of `unmet` stands for. Returns false. */
bool problem_add_condition(problem *out, conditions unmet);
