/* All that a series keeps of one step: a list of records, in plain bytes that hold no pointer.
 * They follow from the step's rows, its table's classes and the options that are not of time, so
 * they may be kept and given to another series. They are no storage format. */
#pragma once

#include "api/output/document.h"
#include "api/report/field.h"

/* All zero for a step that has not been evaluated. `bytes` are the context's. */
typedef struct step_numbers {
    size_t length;
    char *bytes;
} step_numbers;

typedef enum record_kind : uint8_t {
    RECORD_NUMBER,  /* `text` is its path, in the whole or in the last group */
    RECORD_GROUP,   /* `text` has its values, or none where the numbers only declare paths */
    RECORD_WARNING, /* `text` is its message */
} record_kind;

typedef struct step_record {
    record_kind kind;
    field_unit unit;
    double value;
    const char *text, *code;
    size_t length; /* of a group's values, each with its terminator */
} step_record;

/* Replaces the text of `out` by the records of a step, which has no `reports` if it has no rows
 * that count. Gives how many numbers its report has. */
size_t step_numbers_write(document *out, const evaluation *step, size_t rows);

/* Start `position` at 0. False after the last record. */
bool step_numbers_next(step_numbers numbers, size_t *position, step_record *record);
