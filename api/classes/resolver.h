/* What the rules for labels and for columns share while they resolve the classes. */
#pragma once

#include "api/classes/resolved.h"
#include "api/options/options.h"

typedef struct resolver {
    context *ctx;
    table *batch;
    const options *chosen;
    resolved_classes *resolved;
    label_set *classes; /* the result's */
    size_t score_width;
    const label_set *predicted; /* by any model of a comparison; else NULL */
    bool stated;                /* the request lists the classes */
    bool by_position;           /* nothing but their order gave the score columns their classes */
    uint32_t *label_order;      /* for rows of labels: the class of each of their columns */
    bool *unlabelled;           /* marks the rows with no label while they are hidden; else NULL */
    double *sent_counts;        /* the table's own, meanwhile */
} resolver;

#define REFUSE(r, kind, ...) problem_set(&(r)->ctx->problem, PROBLEM_##kind, __VA_ARGS__)

static inline bool asks_for(const resolver *r, cutline_task task)
{
    return options_ask_for(r->chosen, task);
}

/* Whether the request says ignore_label=none. */
static inline bool ignores_no_label(const options *chosen)
{
    return chosen->ignore_label.count == 1 && strcmp(chosen->ignore_label.items->text, "none") == 0;
}

static inline bool is_stated_positive(const options *chosen, const label *value)
{
    return chosen->positive.count > 0 && label_compare(chosen->positive.items, value) == 0;
}
