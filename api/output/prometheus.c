/* The samples of a metric must stand together, but the report has them entry by entry. So each
 * metric gathers its own text. */
#include "api/output/prometheus.h"

#include "api/output/terminal.h"
#include "api/report/numbers.h"

#include <math.h>
#include <stdio.h>

typedef struct exposition {
    document *out;
    document labels; /* of the entries that the walk is in, each after a comma */
    dictionary indices;
    size_t count, capacity;
    document *metrics;
} exposition;

static void put_name(document *out, const char *path)
{
    /* promtool refuses a name that holds one of its types. */
    static const char summary[] = "group_summary";
    const char *renamed = strstr(path, summary);
    document_text(out, "cutline_");
    while (*path) {
        if (path == renamed) {
            document_text(out, "across_groups");
            path += strlen(summary);
        } else {
            document_append(out, *path == '.' ? "_" : path, 1);
            path++;
        }
    }
}

static document *metric_for(exposition *self, const char *path)
{
    context *ctx = self->out->ctx;
    const uint32_t known = dictionary_find(&self->indices, path, strlen(path));
    if (known != DICTIONARY_ABSENT)
        return &self->metrics[known];
    document *metrics =
        context_reserve(ctx, self->metrics, &self->capacity, self->count + 1, sizeof *metrics);
    self->metrics = metrics ? metrics : self->metrics;
    if (!metrics || !dictionary_add(ctx, &self->indices, path, strlen(path), (uint32_t)self->count))
        return nullptr;
    document *added = &metrics[self->count++];
    *added = (document){.ctx = ctx};
    document_text(added, "# HELP ");
    put_name(added, path);
    document_printf(added, " The report's %s.\n# TYPE ", path);
    put_name(added, path);
    document_text(added, " gauge\n");
    return added;
}

static void add_sample(void *argument, const char *path, [[maybe_unused]] const field *about,
                       double value)
{
    exposition *self = argument;
    document *metric = self->out->failed ? nullptr : metric_for(self, path);
    self->out->failed |= !metric;
    if (!metric)
        return;
    put_name(metric, path);
    if (self->labels.length > 0)
        document_printf(metric, "{%.*s}", (int)self->labels.length - 1, self->labels.text + 1);
    document_text(metric, " ");
    if (isfinite(value))
        document_number(metric, value);
    else
        document_text(metric, isnan(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf");
    document_text(metric, "\n");
}

/* The format has an escape for no other control than a line feed, so the rest are spelled out. */
static void add_label(document *labels, const char *name, const cursor *value)
{
    const char *text = value->field->kind == FIELD_TEXT || !value->value
                           ? value->value
                           : ((const label *)value->value)->text;
    document_printf(labels, ",%s=\"", name);
    while (text && *text) {
        const char *start = text;
        const int32_t character = next_character(&text);
        if (character == '"' || character == '\\' || character == '\n')
            document_printf(labels, "\\%c", character == '\n' ? 'n' : *start);
        else if (is_control(character) || character == REPLACEMENT_CHARACTER)
            document_printf(labels, "U+%04X", (unsigned)character);
        else
            document_append(labels, start, (size_t)(text - start));
    }
    document_text(labels, "\"");
}

/* An entry is told from the others by the names that it always has, or else by its index. */
static void label_entry(document *labels, const cursor *list, const cursor *entry)
{
    const size_t before = labels->length;
    for (cursor name = {}; cursor_next_member(entry, &name) && field_names_its_entry(name.field);) {
        const char *key = name.field->name;
        if (name.field->kind != FIELD_LIST)
            add_label(labels,
                      !strcmp(key, "label")  ? "class"
                      : !strcmp(key, "name") ? "model"
                                             : key,
                      &name);
        for (size_t i = 0; name.field->kind == FIELD_LIST && i < name.length; i++) {
            const cursor value = cursor_item(&name, i);
            char numbered[64];
            snprintf(numbered, sizeof numbered, "%s_%zu", key, i + 1);
            add_label(labels, numbered, &value);
        }
    }
    if (labels->length == before)
        document_printf(labels, ",%s=\"%zu\"", list->field->name, entry->index);
}

static void add_field(exposition *self, const cursor *at, const char *path)
{
    if (!field_members(at->field) || !at->value) {
        cursor_visit_number(at, path, add_sample, self);
    } else if (at->field->kind == FIELD_LIST) {
        const size_t outer = self->labels.length;
        for (size_t i = 0; i < at->length && !self->out->failed; i++, self->labels.length = outer) {
            const cursor entry = cursor_item(at, i);
            if (entry.value)
                label_entry(&self->labels, at, &entry);
            self->out->failed |= self->labels.failed;
            add_field(self, &entry, path);
        }
    } else {
        for (cursor member = {}; cursor_next_member(at, &member);) {
            char inner[256];
            snprintf(inner, sizeof inner, "%s%s%s", path, *path ? "." : "", member.field->name);
            add_field(self, &member, inner);
        }
    }
}

void write_prometheus(document *out, const evaluation *result)
{
    exposition self = {.out = out, .labels.ctx = out->ctx};
    const cursor root = cursor_at_root(result);
    add_field(&self, &root, "");
    for (size_t i = 0; i < self.count; i++) {
        document *metric = &self.metrics[i];
        out->failed |= metric->failed;
        document_append(out, metric->text, metric->length);
        document_free(metric);
    }
    context_free(out->ctx, self.metrics);
    dictionary_free(out->ctx, &self.indices);
    document_free(&self.labels);
}
