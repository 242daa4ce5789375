/* What the rules for labels and for columns share while they make a plan. */
#pragma once

#include "api/classes/plan.h"

typedef struct planner {
    context *ctx;
    table *batch;
    const options *chosen;
    class_plan *plan;
    label_set *classes; /* the plan's */
    size_t score_width; /* 1 in a comparison */
    bool comparing;
    bool stated;           /* the request lists the classes */
    uint32_t *label_order; /* for rows of labels: the class of each of their columns */
} planner;

#define REFUSE(p, kind, ...) problem_set(&(p)->ctx->problem, PROBLEM_##kind, __VA_ARGS__)
