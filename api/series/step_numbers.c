#include "api/series/step_numbers.h"

#include "api/report/fields/schema.h"
#include "api/report/numbers.h"
#include "api/report/path.h"
#include "api/report/warning.h"

#include <math.h>

/* A record is its kind, its unit, its text, and then a number's value or a warning's code. A
 * group has a text for each of its values, and then an empty one. */

typedef struct recorder {
    document *out;
    size_t numbers;
} recorder;

static void begin_record(document *out, record_kind kind, field_unit unit, const char *text)
{
    document_append(out, (const char[]){(char)kind, (char)unit}, 2);
    document_append(out, text, strlen(text) + 1);
}

static void record_number(void *argument, const char *name, const field *about, double value)
{
    recorder *to = argument;
    begin_record(to->out, RECORD_NUMBER, about->unit, name);
    document_append(to->out, (const char *)&value, sizeof value);
    to->numbers++;
}

static void record_warning(void *out, const char *code, const char *message)
{
    begin_record(out, RECORD_WARNING, UNIT_RATE, message);
    document_append(out, code, strlen(code) + 1);
}

static const field *groups_field()
{
    return field_named(schema_root(false)->members, "groups");
}

/* Numbers that are named one by one are in the series, in that order, even if no step has them. */
static void declare(recorder *to, const evaluation *step, bool of_groups)
{
    const name_list *paths = &step->options->fields;
    const conditions holding = conditions_of(step);
    for (size_t i = 0; i < paths->count; i++) {
        path found;
        if (!path_resolve(to->out->ctx, OPTION_FIELDS, schema_root(false), holding, paths->items[i],
                          &found))
            continue;
        bool single = (found.steps[0] == groups_field()) == of_groups && found.depth > of_groups;
        for (size_t depth = of_groups; depth < found.depth; depth++)
            single &= found.steps[depth]->kind != FIELD_LIST;
        if (single)
            cursor_visit_number(&(cursor){.field = found.steps[found.depth - 1]},
                                paths->items[i] + (of_groups ? strlen("groups.") : 0),
                                record_number, to);
    }
}

static void record_whole(recorder *to, const evaluation *step)
{
    cutline_report without_groups = *step->reports;
    without_groups.group_count = 0;
    evaluation whole = *step;
    whole.reports = &without_groups;
    const cursor root = cursor_at_root(&whole);
    cursor_each_number(&root, record_number, to);
    evaluation_each_warning(step, step->reports, root.parts, record_warning, to->out);
}

static void record_groups(recorder *to, const evaluation *step)
{
    const cursor root = cursor_at_root(step);
    cursor groups = {};
    while (cursor_next_member(&root, &groups) && groups.field != groups_field())
        ;
    for (size_t i = 0; i < groups.length; i++) {
        const cursor group = cursor_item(&groups, i);
        if (group.report->rows == 0)
            continue;
        const label *values = &step->group_values[i * step->group_columns];
        begin_record(to->out, RECORD_GROUP, UNIT_RATE, values->text);
        for (size_t column = 1; column < step->group_columns; column++)
            document_append(to->out, values[column].text, strlen(values[column].text) + 1);
        document_append(to->out, "", 1);
        cursor_each_number(&group, record_number, to);
    }
}

size_t step_numbers_write(document *out, const evaluation *step, size_t rows)
{
    recorder to = {out, 0};
    out->length = 0;
    declare(&(recorder){out, 0}, step, false);
    if (step->reports)
        record_whole(&to, step);
    record_number(&(recorder){out, 0}, "rows", field_named(report_fields, "rows"), (double)rows);
    if (step->batch->groups.width) {
        begin_record(out, RECORD_GROUP, UNIT_RATE, "");
        declare(&(recorder){out, 0}, step, true);
        if (step->reports)
            record_groups(&to, step);
    }
    return to.numbers;
}

bool step_numbers_next(step_numbers numbers, size_t *position, step_record *record)
{
    if (*position >= numbers.length)
        return false;
    const char *at = numbers.bytes + *position;
    *record = (step_record){.kind = (record_kind)at[0], .unit = (field_unit)at[1], .text = at + 2};
    at += 2 + strlen(at + 2) + 1;
    if (record->kind == RECORD_NUMBER) {
        memcpy(&record->value, at, sizeof record->value);
        at += sizeof record->value;
    } else if (record->kind == RECORD_WARNING) {
        record->code = at;
        at += strlen(at) + 1;
    } else if (*record->text) {
        while (*at)
            at += strlen(at) + 1;
        record->length = (size_t)(at++ - record->text);
    }
    *position = (size_t)(at - numbers.bytes);
    return true;
}
