/* Encodes and decodes manifests. */
#include "server/store/manifest.h"

#include "api/classes/recode.h"
#include "server/store/view.h"

#include <string.h>
#include <zlib.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are stored as they are held");
static_assert(sizeof(manifest_header) == 184 && sizeof(cutline_label) == 2, "the stored sizes");
static_assert(ROLE_LABELS == 0 && ROLE_SCORES == 1 && ROLE_PREDICTIONS == 2 && ROLE_WEIGHTS == 3 &&
                  ROLE_COUNTS == 4 && ROLE_GROUPS == 5,
              "the stored order");

#define MANY_CASES 0x1p62

uint32_t checksum(const void *bytes, size_t length)
{
    return (uint32_t)crc32_z(0, bytes, length);
}

uint32_t checksum_text(uint32_t crc, const char *text)
{
    return (uint32_t)crc32_z(crc, (const Bytef *)text, strlen(text) + 1);
}

size_t manifest_value_count(const manifest *batch, role which)
{
    return batch->header.rows * batch->header.columns[which].width;
}

size_t manifest_part_bytes(const manifest *batch, role which)
{
    return manifest_value_count(batch, which) * batch->header.columns[which].value_bytes;
}

bool manifest_copy_sources(context *ctx, const manifest *batch, table *into)
{
    into->scores.named = batch->header.columns[ROLE_SCORES].named;
    for (role which = 0; which < ROLE_COUNT; which++) {
        const name_list *names = &batch->sources[which];
        for (size_t i = 0, capacity = 0; i < names->count; i++)
            if (!append_name(ctx, &into->columns[which].sources, &capacity, names->items[i]))
                return false;
    }
    return true;
}

size_t manifest_widest(const manifest *batch)
{
    size_t widest = 0;
    for (role which = 0; which < ROLE_COUNT; which++)
        if (batch->header.columns[which].width > widest)
            widest = batch->header.columns[which].width;
    return widest;
}

uint64_t manifest_stored_bytes(const manifest *batch)
{
    uint64_t bytes = batch->length;
    for (role which = 0; which < ROLE_COUNT; which++)
        bytes += manifest_part_bytes(batch, which);
    return bytes;
}

static uint32_t manifest_checksum(const manifest *batch)
{
    size_t skipped = sizeof batch->header.crc;
    return checksum(batch->bytes + skipped, batch->length - skipped);
}

/* Points the lists at the texts, and says whether they are just as many as the header claims. */
static manifest_status index_texts(context *ctx, manifest *batch)
{
    const manifest_header *header = &batch->header;
    char *next = batch->bytes + sizeof *header, *end = batch->bytes + batch->length;
    size_t count = (size_t)header->class_count + header->ignored_count;
    for (role which = 0; which < ROLE_COUNT; which++)
        count += (size_t)header->columns[which].source_count + header->columns[which].label_count;
    if (count > (size_t)(end - next))
        return MANIFEST_DAMAGED;
    char **text = batch->texts = context_allocate(ctx, count, sizeof *text);
    if (!text)
        return MANIFEST_FAILED;
    for (size_t i = 0; i < count; i++) {
        text[i] = next;
        if (!(next = memchr(next, '\0', (size_t)(end - next))))
            return MANIFEST_DAMAGED;
        next++;
    }

    for (role which = 0; which < ROLE_COUNT; which++) {
        batch->sources[which] = (name_list){header->columns[which].source_count, text};
        text += batch->sources[which].count;
        batch->labels[which] = (name_list){header->columns[which].label_count, text};
        text += batch->labels[which].count;
    }
    batch->classes = (name_list){header->class_count, text};
    batch->ignored = (name_list){header->ignored_count, text + header->class_count};
    return next == end ? MANIFEST_OK : MANIFEST_DAMAGED;
}

/* A checksum shows accidents; this keeps a file that something else wrote from overrunning us. */
static bool is_possible(const column_header *stored, role which, uint64_t rows)
{
    if (stored->width == 0)
        return which != ROLE_LABELS && !stored->named;
    return role_allows_shape(which, stored->width, stored->value_bytes) &&
           rows <= SIZE_MAX / sizeof(double) / stored->width &&
           (!stored->named || stored->source_count == stored->width);
}

manifest_status manifest_decode(context *ctx, manifest *read)
{
    if (read->length < sizeof read->header)
        return MANIFEST_DAMAGED;
    memcpy(&read->header, read->bytes, sizeof read->header);
    if (read->header.crc != manifest_checksum(read))
        return MANIFEST_DAMAGED;
    for (role which = 0; which < ROLE_COUNT; which++)
        if (!is_possible(&read->header.columns[which], which, read->header.rows))
            return MANIFEST_DAMAGED;
    return index_texts(ctx, read);
}

/* A manifest while its texts are appended. */
typedef struct draft {
    context *ctx;
    manifest *made;
    size_t capacity;
} draft;

static bool append(draft *out, const void *bytes, size_t length)
{
    manifest *made = out->made;
    char *grown = context_reserve(out->ctx, made->bytes, &out->capacity, made->length + length, 1);
    if (!grown)
        return false;
    memcpy(grown + made->length, bytes, length);
    made->bytes = grown;
    made->length += length;
    return true;
}

static bool append_text(draft *out, const char *text, uint32_t *count)
{
    ++*count;
    return append(out, text, strlen(text) + 1);
}

static bool append_texts(draft *out, const name_list *names, uint32_t *count)
{
    for (size_t i = 0; i < names->count; i++)
        if (!append_text(out, names->items[i], count))
            return false;
    return true;
}

static bool append_used_labels(draft *out, column_view view, size_t values, uint32_t *count)
{
    const label_set *labels = view.labels;
    uint32_t *map = context_zeroed(out->ctx, labels->count, sizeof *map);
    if (!map)
        return false;
    view_mark_used(view, values, map);
    bool done = true;
    for (size_t i = 0; done && i < labels->count; i++) {
        bool used = map[i];
        map[i] = *count;
        done = !used || append_text(out, labels->items[i].text, count);
    }
    if (done && *count < labels->count)
        view_recode(view, values, map, labels->count);
    context_free(out->ctx, map);
    return done;
}

static bool append_column(draft *out, table *batch, role which)
{
    column_view view = view_of(batch, which);
    if (view.width == 0)
        return true;
    const name_list *sources = &batch->columns[which].sources;
    size_t values = batch->rows * view.width;
    column_header *header = &out->made->header.columns[which];
    header->width = (uint32_t)view.width;
    header->value_bytes = (uint32_t)view.value_bytes;
    header->named = view.width > 1 && sources->count == view.width;
    if (!append_texts(out, sources, &header->source_count) ||
        (view.labels && !append_used_labels(out, view, values, &header->label_count)))
        return false;
    header->crc = checksum(view.values, values * view.value_bytes);
    return true;
}

static bool append_classes(draft *out, const table *batch)
{
    if (batch->labels.width > 1 || batch->predictions.width > 1)
        return true;
    size_t count = 0, most = batch->labels.levels.count + batch->predictions.levels.count;
    label *found = context_allocate(out->ctx, most, sizeof *found);
    bool done = found && find_used_labels(out->ctx, batch, &batch->labels, found, &count) &&
                find_used_labels(out->ctx, batch, &batch->predictions, found, &count);
    for (size_t i = 0; done && i < count; i++)
        done = append_text(out, found[i].text, &out->made->header.class_count);
    context_free(out->ctx, found);
    return done;
}

/* Exact up to 2^53, past which no run is taken. */
static uint64_t count_cases(const table *batch)
{
    if (!batch->counts.numbers)
        return batch->rows;
    double cases = 0;
    for (size_t row = 0; row < batch->rows; row++)
        cases += batch->counts.numbers[row];
    return (uint64_t)(cases < MANY_CASES ? cases : MANY_CASES);
}

bool manifest_make(context *ctx, table *batch, bool drop_missing, manifest *made)
{
    *made = (manifest){.header = {.drop_missing = drop_missing,
                                  .rows = batch->rows,
                                  .rows_dropped = batch->rows_dropped,
                                  .cases = count_cases(batch)}};
    manifest_header *header = &made->header;
    draft out = {.ctx = ctx, .made = made};
    bool done = append(&out, header, sizeof *header);
    for (role which = 0; done && which < ROLE_COUNT; which++)
        done = append_column(&out, batch, which);
    if (!done || !append_classes(&out, batch) ||
        !append_texts(&out, &batch->ignored, &header->ignored_count))
        return false;

    memcpy(made->bytes, header, sizeof *header);
    header->crc = manifest_checksum(made);
    memcpy(made->bytes, &header->crc, sizeof header->crc);
    return index_texts(ctx, made) == MANIFEST_OK;
}

void manifest_free(context *ctx, manifest *batch)
{
    context_free(ctx, batch->bytes);
    context_free(ctx, batch->texts);
    *batch = (manifest){};
}
