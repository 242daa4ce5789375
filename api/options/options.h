/* A request's options, from the query, a JSON body or command-line flags. */
#pragma once

#include "api/options/kinds.h"
#include "api/options/targets.h"
#include "api/table/table.h"
#include "api/time/moment.h"
#include "api/time/settle.h"

#include <jansson.h>

typedef enum output_format {
    FORMAT_JSON,
    FORMAT_TEXT,
    FORMAT_HTML,
    FORMAT_SVG,
    FORMAT_MARKDOWN,
    FORMAT_CSV,
    FORMAT_PROMETHEUS
} output_format;
typedef enum plot_kind {
    PLOT_ROC,
    PLOT_PR,
    PLOT_COST,
    PLOT_CONFUSION,
    PLOT_CALIBRATION,
    PLOT_HISTOGRAM,
    PLOT_THRESHOLDS,
    PLOT_GAINS,
    PLOT_NET_BENEFIT,
    PLOT_GROUPS,
    PLOT_SERIES
} plot_kind;
typedef enum x_scale : uint8_t { X_SCALE_AUTO, X_SCALE_LINEAR, X_SCALE_LOG } x_scale;

typedef enum header_rule : uint8_t { HEADER_AUTO, HEADER_NONE, HEADER_FIRST } header_rule;

typedef enum option {
#define OPTION(id, ...) OPTION_##id,
#include "api/options/list.h"
#undef OPTION
    OPTION_COUNT
} option;

typedef struct options {
    cutline_options metrics;
    number_list cost_ratios, thresholds; /* where one per class was given */
    number_list cost_matrix;
    label_set positive; /* at most one */
    label_set classes;
    label_set ignore_label;
    score_transform transform; /* metrics.transform has the library's part of it */
    cutline_score_type score_type;
    cutline_task task;
    double class_axis;
    missing_rule missing;
    bool drop_missing;
    header_rule header;
    target_list at;
    name_list fields;
    name_list title, source; /* one each, at most */
    name_list tests;
    name_list baseline; /* at most one */
    name_list requirements;
    name_list by, where;
    moment from, to;
    duration step, window;
    moment time;                               /* of a stored batch */
    duration keep;                             /* of a stored run; all zero for ever */
    name_list reference;                       /* at most one */
    const struct evaluation *reference_result; /* once that run has been read */
    time_format time_format;
    output_format format;
    plot_kind plot;
    x_scale x_scale;
    name_list columns[ROLE_COUNT]; /* chosen by name; given but empty for "none" */

    instant now;      /* from which all of the request's relative times count */
    bool drawn_later; /* the caller may ask for any plot of the finished report */
    dialect dialect;  /* in which warnings name options */
    bool given[OPTION_COUNT];
    bool from_run[OPTION_COUNT]; /* given by the stored run that the rows will join */
    /* For lists given as text: the first value, and how often it came while no other did. */
    char *first_text[OPTION_COUNT];
    size_t agreeing_repeats[OPTION_COUNT];
} options;

options options_default();
void options_free(context *ctx, options *chosen);

static inline bool options_has(const options *chosen, option which)
{
    return chosen->given[which];
}

static inline bool options_ask_for(const options *chosen, cutline_task task)
{
    return options_has(chosen, OPTION_TASK) && chosen->task == task;
}

/* Whether the input need have no column of labels. */
static inline bool options_allow_no_labels(const options *chosen)
{
    return options_has(chosen, OPTION_LABELS) ? chosen->columns[ROLE_LABELS].count == 0
                                              : chosen->missing == MISSING_UNLABELLED;
}

/* The option with this name, or OPTION_COUNT. */
option option_named(const char *name, size_t length);

struct spelling;

/* Offers every option's name, also in place of its synonyms. Gives a clause, often empty, that
 * tells how the nearest one differs from what was typed. */
const char *option_offer_names(struct spelling *search);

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

/* Both refuse an unknown name (giving the nearest real one), a value of the wrong kind, a
 * number out of range, and a second value that differs from the first. Text lists are separated by
 * commas, with "\," for a comma in an item, or are given one item at a time. JSON scalars may be
 * boxed, as in [10], and null sets nothing. */
bool options_set_text(context *ctx, options *chosen, const char *name, const char *value);
bool options_set_json(context *ctx, options *chosen, const char *name, const json_t *value);
