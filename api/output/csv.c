#include "api/output/csv.h"

#include "api/output/terminal.h"
#include "api/report/numbers.h"
#include "api/report/time_series.h"

#include <math.h>
#include <stdcountof.h>

/* ---- Cells ---------------------------------------------------------------------------------- */

static bool starts_a_formula(int32_t character)
{
    static constexpr int32_t signs[] = {'=', '+', '-', '@', U'＝', U'＋', U'－', U'＠'};
    for (size_t i = 0; i < countof(signs); i++)
        if (character == signs[i])
            return true;
    return false;
}

/* A spreadsheet shows what follows an apostrophe as text. One that separates cells by semicolons
 * starts a cell after each, whatever the quotes. */
static void put_text(document *out, const char *text)
{
    const bool quoted = strpbrk(text, ",;\"");
    document_text(out, quoted ? "\"" : "");
    for (bool starts_cell = true; *text;) {
        const char *start = text;
        const int32_t character = next_character(&text);
        if (starts_cell && starts_a_formula(character))
            document_text(out, "'");
        if (character == REPLACEMENT_CHARACTER || is_control(character))
            document_text(out, "\uFFFD");
        else
            document_append(out, start, (size_t)(text - start));
        document_text(out, character == '"' ? "\"" : "");
        starts_cell = character == ';' || (starts_cell && (character == ' ' || character == '"'));
    }
    document_text(out, quoted ? "\"" : "");
}

static void put_label(document *out, const label *value)
{
    if (value->text && value->kind == LABEL_NUMBER)
        document_text(out, value->text);
    else if (value->text)
        put_text(out, value->text);
}

static void put_number(document *out, double value)
{
    if (isfinite(value))
        document_number(out, value);
}

/* ---- A series ------------------------------------------------------------------------------- */

void write_series_csv(document *out, const evaluation *result)
{
    const time_series *series = result->series;
    const bool grouped = series->fields[0].of_groups;
    document_text(out, grouped ? "time,group" : "time");
    for (size_t i = 0; i < series->field_count; i++) {
        document_text(out, ",");
        put_text(out, series->fields[i].path);
    }
    document_text(out, "\n");
    for (size_t slice = 0; slice <= series->group_count; slice++) {
        for (size_t step = 0; step < series->steps.count && !out->failed; step++) {
            document_text(out, instant_format(step_start(&series->steps, step)).text);
            document_text(out, grouped ? "," : "");
            if (slice > 0)
                put_label(out, &series->group_labels[slice - 1]);
            for (size_t i = 0; i < series->field_count; i++) {
                document_text(out, ",");
                put_number(out, series_values(series, slice, i)[step]);
            }
            document_text(out, "\n");
        }
    }
}

/* ---- A report ------------------------------------------------------------------------------- */

/* Entries may differ in their numbers, since some have no recommendation. So a first pass finds
 * the columns. */
typedef struct sheet {
    document *out;
    cursor entries; /* a list, or the one object */
    bool named;     /* each entry's first member is its name */
    dictionary columns;
    double *row;
} sheet;

static cursor choose_entries(const evaluation *result)
{
    static const char *const lists[] = {"models", "groups", "classes"};
    const cursor root = cursor_at_root(result);
    for (size_t i = 0; i < countof(lists); i++)
        for (cursor member = {}; cursor_next_member(&root, &member);)
            if (strcmp(member.field->name, lists[i]) == 0)
                return member;
    return root;
}

static cursor entry_at(const sheet *self, size_t index)
{
    return self->named ? cursor_item(&self->entries, index) : self->entries;
}

static void add_column(void *argument, const char *path, [[maybe_unused]] const field *about,
                       [[maybe_unused]] double value)
{
    sheet *self = argument;
    dictionary *columns = &self->columns;
    if (self->out->failed || dictionary_find(columns, path, strlen(path)) != DICTIONARY_ABSENT)
        return;
    document_text(self->out, self->named || columns->count > 0 ? "," : "");
    put_text(self->out, path);
    self->out->failed |=
        !dictionary_add(self->out->ctx, columns, path, strlen(path), (uint32_t)columns->count);
}

static void fill_cell(void *argument, const char *path, [[maybe_unused]] const field *about,
                      double value)
{
    const sheet *self = argument;
    self->row[dictionary_find(&self->columns, path, strlen(path))] = value;
}

static void put_entry(sheet *self, const cursor *entry)
{
    cursor name = {};
    if (self->named && cursor_next_member(entry, &name)) {
        if (name.field->kind == FIELD_TEXT)
            put_text(self->out, name.value);
        else if (name.field->kind == FIELD_LIST) /* crossed groups */
            put_label(self->out, &entry->result->group_labels[entry->index]);
        else
            put_label(self->out, name.value);
    }
    for (size_t i = 0; i < self->columns.count; i++)
        self->row[i] = NAN;
    cursor_each_number(entry, fill_cell, self);
    for (size_t i = 0; i < self->columns.count; i++) {
        document_text(self->out, self->named || i > 0 ? "," : "");
        put_number(self->out, self->row[i]);
    }
    document_text(self->out, "\n");
}

void write_csv(document *out, const evaluation *result)
{
    sheet self = {.out = out, .entries = choose_entries(result)};
    self.named = self.entries.field->kind == FIELD_LIST;
    const size_t rows = self.named ? self.entries.length : 1;
    document_text(out, self.named ? field_members(self.entries.field)->name : "");
    for (size_t i = 0; i < rows; i++) {
        const cursor entry = entry_at(&self, i);
        cursor_each_number(&entry, add_column, &self);
    }
    document_text(out, "\n");
    out->failed |= !(self.row = context_allocate(out->ctx, self.columns.count + 1, sizeof(double)));
    for (size_t i = 0; i < rows && !out->failed; i++) {
        const cursor entry = entry_at(&self, i);
        put_entry(&self, &entry);
    }
    context_free(out->ctx, self.row);
    dictionary_free(out->ctx, &self.columns);
}
