/* A request's options, from the query, a JSON body or command-line flags. */
#pragma once

#include "api/table.h"

#include <jansson.h>

typedef enum output_format { FORMAT_JSON, FORMAT_TEXT, FORMAT_HTML, FORMAT_SVG } output_format;
typedef enum plot_kind { PLOT_ROC, PLOT_PR, PLOT_COST, PLOT_CONFUSION, PLOT_CALIBRATION } plot_kind;

typedef enum option {
    OPTION_COST_RATIO,
    OPTION_PREVALENCE,
    OPTION_THRESHOLD,
    OPTION_TRANSFORM,
    OPTION_BETA,
    OPTION_POSITIVE,
    OPTION_CLASSES,
    OPTION_TASK,
    OPTION_OBJECTIVE,
    OPTION_MIN_RECALL,
    OPTION_MIN_PRECISION,
    OPTION_MAX_FPR,
    OPTION_MAX_ALERT_RATE,
    OPTION_ASSURANCE,
    OPTION_TOP_K,
    OPTION_CONFIDENCE,
    OPTION_BOOTSTRAP,
    OPTION_SEED,
    OPTION_MAX_POINTS,
    OPTION_MISSING,
    OPTION_FORMAT,
    OPTION_PLOT,
    /* The names of columns, in the order of `role`. */
    OPTION_LABELS,
    OPTION_SCORES,
    OPTION_PREDICTIONS,
    OPTION_WEIGHTS,
    OPTION_COUNTS,
    OPTION_GROUPS,
    OPTION_COUNT
} option;

typedef struct number_list {
    size_t count;
    double *items;
} number_list;

typedef struct options {
    uint32_t given; /* bit n is set once option n is */
    cutline_options metrics;
    number_list cost_ratios, thresholds; /* where one per class was given */
    label_set positive;                  /* at most one */
    label_set classes;
    cutline_task task;
    bool drop_missing;
    output_format format;
    plot_kind plot;
    name_list columns[ROLE_COUNT]; /* chosen by name; given but empty for "none" */
} options;

options options_default();
void options_free(context *ctx, options *chosen);

static inline bool options_has(const options *chosen, option which)
{
    return chosen->given >> which & 1;
}

/* The option with this name, or OPTION_COUNT. */
option option_named(const char *name, size_t length);

struct spelling;

/* Offers every option's name, also in place of what scikit-learn calls it. */
void option_offer_names(struct spelling *search);

typedef struct option_description {
    const char *name;
    const char *argument;       /* how a usage text shows the value; NULL where `choices` do */
    const char *const *choices; /* ends with NULL, and is in the order of the option's enum */
    const char *summary;
} option_description;

const option_description *option_describe(option which);

/* The option that chooses the role's columns, and its name. */
static inline option role_option(role which)
{
    return (option)(OPTION_LABELS + which);
}

static inline const char *name_of_role(role which)
{
    return option_describe(role_option(which))->name;
}

/* Reads "1000", "1000.0" or "1e3". */
bool option_parse_whole(const char *text, uint64_t *value);

/* Both refuse an unknown name (giving the nearest real one), a value of the wrong kind, a single
 * number out of range, and a second value that differs from the first. Text lists are separated by
 * commas, with "\," for a comma in an item. JSON scalars may be boxed, as in [10], and null sets
 * nothing. */
bool options_set_text(context *ctx, options *chosen, const char *name, const char *value);
bool options_set_json(context *ctx, options *chosen, const char *name, const json_t *value);
