/* A reply is one tree of named values. A field is a node of it: its name, where its value is kept,
 * when it is there, and what the library must compute for it. The writers, the `fields` option and
 * the check of the specification all read this tree, which api/report/fields/schema.c lays out. */
#pragma once

#include "api/report/condition.h"
#include "api/report/result.h"

typedef enum field_kind : uint8_t {
    FIELD_NUMBER,   /* a double; NaN where it is undefined */
    FIELD_COUNT,    /* a size_t */
    FIELD_FLAG,     /* a bool */
    FIELD_INTERVAL, /* a cutline_interval */
    FIELD_TEXT,     /* a terminated string */
    FIELD_LABEL,    /* a label */
    FIELD_NUMBERS,  /* an array of doubles */
    FIELD_WARNINGS,
    FIELD_OBJECT,
    FIELD_LIST
} field_kind;

/* Which way a number moves when a model improves. */
typedef enum field_sense : int8_t {
    LESS_IS_BETTER = -1,
    NEITHER_IS_BETTER,
    MORE_IS_BETTER
} field_sense;

/* How people read a number: 0.9381, 71,202, or with every digit. */
typedef enum field_unit : uint8_t { UNIT_RATE, UNIT_AMOUNT, UNIT_EXACT } field_unit;

typedef struct field field;

/* The fields that a request names, as a tree of their own. */
typedef struct selection {
    const field *field;
    bool whole;          /* a path ends here, so the usual members are wanted */
    cutline_parts parts; /* in a field that has warnings: what they must concern */
    struct selection *members, *next;
} selection;

/* A field of one evaluation. */
typedef struct cursor {
    const field *field;
    const void *value; /* NULL where the reply says null */
    size_t length;     /* of a list or an array of numbers */
    size_t index;      /* in the nearest list */
    const evaluation *result;
    const cutline_report *report; /* the nearest: of the batch, a model or a group */
    conditions holding;
    const selection *named; /* the members that were asked for by name; may be NULL */
    bool whole;             /* the usual members are wanted too */
    cutline_parts parts;    /* what is wanted of the nearest holder of warnings */
} cursor;

struct field {
    const char *name; /* NULL in a list's item, and after an object's last member */

    /* The value is `offset` bytes into its parent's. Then `find`, if any, may move the cursor's
     * value elsewhere. That of a list or an array also sets the length. */
    size_t offset;
    void (*find)(cursor *at);
    const field *members; /* of an object; for a list, its one item */

    conditions needs; /* without these it does not exist, and naming it is refused */
    conditions usual; /* without these it is left out, unless it is named */
    cutline_parts parts;

    const char *heading; /* in reports for people, which show only the fields that have one */
    bool detail;         /* those leave it out where room is short */
    field_sense sense;
    field_unit unit;

    field_kind kind;
    uint8_t name_length;
    bool optional; /* a list that is left out where it is empty, unless it is named */
    bool always;   /* it stays when `fields` names only others */
};

/* The members of an object, or of the objects in a list; NULL for any other field. */
const field *field_members(const field *parent);

/* The first of `members` with this name, or NULL. */
const field *field_named(const field *members, const char *name);

/* An entry of a list is named by its first members, where those always stay. */
static inline bool field_names_its_entry(const field *member)
{
    field_kind kind = member->kind == FIELD_LIST ? member->members->kind : member->kind;
    return member->always && (kind == FIELD_LABEL || kind == FIELD_TEXT);
}

/* The number in a FIELD_NUMBER that needs no `find`, given its parent's value. */
static inline double field_number(const field *number, const void *parent)
{
    return *(const double *)((const char *)parent + number->offset);
}
