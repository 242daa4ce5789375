/* What is known of an option. */
#pragma once

#include "api/table/role.h"

typedef enum option_use : uint8_t {
    FOR_REPORT,  /* shapes the report */
    FOR_CLASSES, /* says what labels and scores mean, so a stored run keeps it */
    FOR_READING, /* says how to read a body */
    FOR_COLUMNS  /* the same, by naming columns; in a JSON body, its name is the column's */
} option_use;

typedef struct option_range {
    double low, high; /* equal where any value will do */
    bool open;
} option_range;

typedef struct option_member {
    size_t offset, size;
    const struct option_storage *storage;
} option_member;

/* A row of api/options/list.h. */
typedef struct option_description {
    const char *name;
    const char *argument;       /* how a usage text shows the value; NULL where `choices` do */
    const char *const *choices; /* ends with NULL, and is in the order of the option's enum */
    const char *summary;
    const char *usual;            /* the default, or NULL */
    const char *details;          /* sentences for the specification and the man page, or NULL */
    const role_description *role; /* of the columns that it chooses, or NULL */
    option_use use;
    bool list, matrix;
    bool runs_only; /* applies to stored runs alone */
    option_range range;
    const struct option_kind *kind;
    option_member members[2];
} option_description;

static inline bool option_takes_list(const option_description *about)
{
    return about->role ? role_takes_several_columns((role)(about->role - roles)) : about->list;
}

static inline bool option_takes_number_or_column(const option_description *about)
{
    return about->role && about->range.low != about->range.high;
}

static inline const char *option_summary(const option_description *about)
{
    return about->role ? about->role->summary : about->summary;
}

static inline const char *option_argument(const option_description *about)
{
    if (!about->role)
        return about->argument;
    if (option_takes_number_or_column(about))
        return "C|NAME";
    return option_takes_list(about) ? "NAME[,...]" : "NAME";
}
