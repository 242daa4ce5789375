/* A first pass finds the fields, groups and warnings, and a second puts each number in its place.
 */
#include "api/series/gather.h"

#include <math.h>

typedef struct gathering {
    context *ctx;
    time_series *series;
    table *groups;
    dictionary paths, messages, group_values; /* to their indices */
    size_t field_capacity, warning_capacity, group_capacity;
} gathering;

static uint32_t index_of(const dictionary *map, const char *text)
{
    return dictionary_find(map, text, strlen(text));
}

static char *copy_of(context *ctx, const char *text)
{
    return context_string(ctx, text, strlen(text));
}

static bool note_field(gathering *self, const step_record *number, bool in_group)
{
    time_series *series = self->series;
    uint32_t index = index_of(&self->paths, number->text);
    if (index == DICTIONARY_ABSENT) {
        index = (uint32_t)series->field_count;
        series_field *fields = context_reserve(self->ctx, series->fields, &self->field_capacity,
                                               index + 1, sizeof *fields);
        if (!fields)
            return false;
        series->fields = fields;
        fields[series->field_count++] =
            (series_field){.path = copy_of(self->ctx, number->text), .unit = number->unit};
        if (!fields[index].path ||
            !dictionary_add(self->ctx, &self->paths, number->text, strlen(number->text), index))
            return false;
    }
    series->fields[index].of_groups |= in_group;
    series->fields[index].of_whole |= !in_group;
    return true;
}

static bool note_warning(gathering *self, const step_record *warning)
{
    time_series *series = self->series;
    const uint32_t index = index_of(&self->messages, warning->text);
    if (index != DICTIONARY_ABSENT) {
        series->warnings[index].steps++;
        return true;
    }
    series_warning *warnings = context_reserve(self->ctx, series->warnings, &self->warning_capacity,
                                               series->warning_count + 1, sizeof *warnings);
    if (!warnings)
        return false;
    series->warnings = warnings;
    series_warning *added = &warnings[series->warning_count++];
    *added =
        (series_warning){copy_of(self->ctx, warning->code), copy_of(self->ctx, warning->text), 1};
    return added->code && added->message &&
           dictionary_add(self->ctx, &self->messages, warning->text, strlen(warning->text),
                          (uint32_t)series->warning_count - 1);
}

static uint32_t group_row(const gathering *self, const step_record *group)
{
    return dictionary_find(&self->group_values, group->text, group->length);
}

static bool note_group(gathering *self, const step_record *group)
{
    if (group->length == 0 || group_row(self, group) != DICTIONARY_ABSENT)
        return true;
    table_column *column = &self->groups->groups;
    const size_t row = self->groups->rows++, first = row * column->width;
    size_t width = 0;
    for (const char *text = group->text; *text; text += strlen(text) + 1, width++) {
        uint32_t *cells = context_reserve(self->ctx, column->categories, &self->group_capacity,
                                          first + width + 1, sizeof *cells);
        if (!cells)
            return false;
        column->categories = cells;
        if (!label_set_add_text(self->ctx, &column->levels, text, strlen(text),
                                &cells[first + width]))
            return false;
    }
    column->width = width;
    column->cell_size = sizeof(uint32_t);
    return dictionary_add(self->ctx, &self->group_values, group->text, group->length,
                          (uint32_t)row);
}

static bool note_step(gathering *self, step_numbers numbers)
{
    bool done = true, in_group = false;
    step_record record;
    for (size_t at = 0; done && step_numbers_next(numbers, &at, &record);) {
        in_group |= record.kind == RECORD_GROUP;
        if (record.kind == RECORD_NUMBER)
            done = note_field(self, &record, in_group);
        else
            done = (record.kind == RECORD_WARNING ? note_warning : note_group)(self, &record);
    }
    return done;
}

/* Afterwards, each row of the table holds its group's place. */
static bool order_groups(gathering *self, group_list *ordered)
{
    if (self->groups->rows > 0 && !number_groups(self->ctx, self->groups, &(options){}, ordered))
        return false;
    time_series *series = self->series;
    series->group_count = ordered->count;
    series->group_labels = ordered->names ? ordered->names : ordered->values;
    series->group_values = ordered->values;
    series->group_columns = ordered->width;
    return true;
}

static bool make_room(gathering *self)
{
    time_series *series = self->series;
    const size_t steps = series->steps.count;
    const size_t lines = (1 + series->group_count) * series->field_count;
    if (!context_allows(self->ctx, LIMIT_series_values, lines * steps) ||
        !(series->values = context_allocate(self->ctx, lines * steps, sizeof(double))))
        return false;
    for (size_t line = 0; line < lines; line++)
        for (size_t step = 0; step < steps; step++)
            series->values[line * steps + step] = line % series->field_count ? NAN : 0;
    return true;
}

static void place_step(const gathering *self, step_numbers numbers, size_t step)
{
    constexpr size_t NO_SLICE = SIZE_MAX;
    size_t slice = 0;
    step_record record;
    for (size_t at = 0; step_numbers_next(numbers, &at, &record);) {
        if (record.kind == RECORD_GROUP && !*record.text)
            slice = NO_SLICE;
        else if (record.kind == RECORD_GROUP)
            slice = 1 + self->groups->groups.categories[group_row(self, &record)];
        else if (record.kind == RECORD_NUMBER && slice != NO_SLICE)
            series_values(self->series, slice, index_of(&self->paths, record.text))[step] =
                record.value;
    }
}

bool series_gather(context *ctx, const time_steps *steps, const step_numbers *numbers,
                   gathered_series *made)
{
    made->series.steps = *steps;
    gathering self = {.ctx = ctx, .series = &made->series, .groups = &made->groups};
    bool done = note_field(&self, &(step_record){.text = "rows", .unit = UNIT_AMOUNT}, false);
    for (size_t step = 0; done && step < steps->count; step++)
        done = note_step(&self, numbers[step]);
    done = done && order_groups(&self, &made->ordered) && make_room(&self);
    for (size_t step = 0; done && step < steps->count; step++)
        place_step(&self, numbers[step], step);
    dictionary_free(ctx, &self.paths);
    dictionary_free(ctx, &self.messages);
    dictionary_free(ctx, &self.group_values);
    return done;
}

void gathered_series_free(context *ctx, gathered_series *made)
{
    time_series *series = &made->series;
    for (size_t i = 0; i < series->field_count; i++)
        context_free(ctx, series->fields[i].path);
    for (size_t i = 0; i < series->warning_count; i++) {
        context_free(ctx, series->warnings[i].code);
        context_free(ctx, series->warnings[i].message);
    }
    context_free(ctx, series->fields);
    context_free(ctx, series->warnings);
    group_list_free(ctx, &made->ordered);
    context_free(ctx, series->values);
    table_free(ctx, &made->groups);
    *made = (gathered_series){};
}
