/* Encodes manifests in format 2, and decodes both formats. */
#include "api/batches/manifest.h"

#include "api/base/byte_buffer.h"
#include "api/batches/texts.h"
#include "api/classes/ignore.h"
#include "api/classes/recode.h"
#include "api/table/relabel.h"

#include <isa-l/crc.h>
#include <stdckdint.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are stored as they are held");
static_assert(sizeof(manifest_header) == 40 && sizeof(column_header) == 24 &&
                  sizeof(cutline_label) == 2,
              "the stored sizes");
static_assert(ROLE_LABELS == 0 && ROLE_SCORES == 1 && ROLE_PREDICTIONS == 2 && ROLE_WEIGHTS == 3 &&
                  ROLE_COUNTS == 4 && ROLE_GROUPS == 5,
              "the roles of format 1 come first, in its order");

static constexpr double MANY_CASES = 0x1p62;

uint32_t checksum(const void *bytes, size_t length)
{
    return crc32_gzip_refl(0, bytes, length);
}

uint32_t checksum_text(uint32_t crc, const char *text)
{
    return crc32_gzip_refl(crc, (const unsigned char *)text, strlen(text) + 1);
}

static uint32_t manifest_checksum(const manifest *batch)
{
    size_t skipped = sizeof batch->header.crc;
    return checksum(batch->bytes + skipped, batch->length - skipped);
}

size_t manifest_cell_count(const manifest *batch, role which)
{
    return batch->header.rows * batch->columns[which].width;
}

size_t manifest_column_bytes(const manifest *batch, role which)
{
    const column_header *stored = &batch->columns[which];
    return role_has_texts(which) ? stored->text_bytes
                                 : manifest_cell_count(batch, which) * stored->cell_size;
}

bool manifest_has_only_pairs(const manifest *batch)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        if (which != ROLE_COUNTS &&
            batch->columns[which].width != (which == ROLE_LABELS || which == ROLE_PREDICTIONS))
            return false;
    return true;
}

size_t manifest_widest(const manifest *batch)
{
    size_t widest = 0;
    for (role which = 0; which < ROLE_COUNT; which++)
        if (batch->columns[which].width > widest)
            widest = batch->columns[which].width;
    return widest;
}

uint64_t manifest_stored_bytes(const manifest *batch)
{
    uint64_t bytes = batch->length;
    for (role which = 0; which < ROLE_COUNT; which++)
        bytes += manifest_column_bytes(batch, which);
    return bytes;
}

bool manifest_copy_sources(context *ctx, const manifest *batch, table *into)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        const name_list *names = &batch->sources[which];
        into->columns[which].named = batch->columns[which].named;
        for (size_t i = 0, capacity = 0; i < names->count; i++)
            if (!name_list_append(ctx, &into->columns[which].sources, &capacity, names->items[i]))
                return false;
    }
    return true;
}

void manifest_free(context *ctx, manifest *batch)
{
    context_free(ctx, batch->bytes);
    context_free(ctx, batch->texts);
    *batch = (manifest){};
}

/* ---- Decoding ------------------------------------------------------------------------------- */

/* A checksum shows accidents; this keeps a file that something else wrote from overrunning us. */
static bool is_possible(const column_header *stored, role which, uint64_t rows)
{
    if (stored->width == 0)
        return memcmp(stored, &(column_header){}, sizeof *stored) == 0;
    size_t widened_bytes;
    return role_allows_shape(which, stored->width, stored->cell_size) &&
           !ckd_mul(&widened_bytes, rows, (uint64_t)stored->width * sizeof(double)) &&
           (stored->named == 0 || (stored->named == 1 && stored->source_count == stored->width)) &&
           (!roles[which].crossed || stored->source_count == stored->width) &&
           (!roles[which].per_model || stored->source_count == 0 ||
            stored->width % stored->source_count == 0) &&
           stored->sent_as <= CUTLINE_BFLOAT16 &&
           (role_has_texts(which) ? stored->text_bytes >= rows
                                  : role_has_levels(which) || stored->level_count == 0);
}

typedef struct text_reader {
    char **next;
    size_t left;
    bool overrun;
} text_reader;

/* Fills `texts` with the texts from `offset` on. */
static manifest_status index_texts(context *ctx, manifest *read, size_t offset, text_reader *found)
{
    char *next = read->bytes + offset, *end = read->bytes + read->length;
    if (next < end && end[-1])
        return MANIFEST_DAMAGED;
    for (const char *at = next; at < end; at++)
        found->left += *at == '\0';
    if (!(found->next = read->texts = context_allocate(ctx, found->left, sizeof *read->texts)))
        return MANIFEST_FAILED;
    for (size_t i = 0; i < found->left; i++, next += strlen(next) + 1)
        read->texts[i] = next;
    return MANIFEST_OK;
}

static name_list take_texts(text_reader *from, size_t count)
{
    if ((from->overrun |= count > from->left))
        return (name_list){};
    from->next += count;
    from->left -= count;
    return (name_list){count, from->next - count};
}

/* Moves `offset` past them. */
static bool find_gaps(manifest *read, size_t *offset)
{
    uint32_t count;
    if (read->length - *offset < sizeof count)
        return false;
    memcpy(&count, read->bytes + *offset, sizeof count);
    read->gap_count = count;
    read->gaps = read->bytes + *offset + sizeof count;
    *offset += sizeof count + count * sizeof(row_gap);
    return *offset <= read->length;
}

static manifest_status decode_body(context *ctx, manifest *read)
{
    const manifest_header *header = &read->header;
    bool has_role_names = header->column_count > 0;
    size_t count = has_role_names ? header->column_count : FORMAT_1_ROLES;
    size_t texts_offset = sizeof *header + count * sizeof(column_header);
    if (count > ROLE_COUNT || texts_offset > read->length ||
        (header->flags & MANIFEST_GAPS && !find_gaps(read, &texts_offset)))
        return MANIFEST_DAMAGED;
    column_header stored[ROLE_COUNT];
    memcpy(stored, read->bytes + sizeof *header, count * sizeof *stored);

    text_reader texts = {};
    manifest_status status = index_texts(ctx, read, texts_offset, &texts);
    for (size_t i = 0; status == MANIFEST_OK && i < count; i++) {
        const name_list name = take_texts(&texts, has_role_names);
        role which = name.count ? role_named(name.items[0]) : (role)i;
        if (which == ROLE_COUNT || read->columns[which].width > 0 ||
            !is_possible(&stored[i], which, header->rows))
            return MANIFEST_DAMAGED;
        read->columns[which] = stored[i];
        read->sources[which] = take_texts(&texts, stored[i].source_count);
        read->levels[which] =
            take_texts(&texts, role_has_levels(which) ? stored[i].level_count : 0);
    }
    if (status != MANIFEST_OK)
        return status;
    read->classes = take_texts(&texts, header->class_count);
    read->ignored = take_texts(&texts, header->ignored_count);
    if (texts.overrun || texts.left > 0)
        return MANIFEST_DAMAGED;
    if (manifest_is_condensed(read) &&
        !(manifest_has_only_pairs(read) && read->columns[ROLE_COUNTS].width > 0))
        return MANIFEST_DAMAGED;
    return read->columns[ROLE_LABELS].width > 0 ? MANIFEST_OK : MANIFEST_DAMAGED;
}

manifest_status manifest_decode(context *ctx, manifest *read)
{
    if (read->length < sizeof read->header)
        return MANIFEST_DAMAGED;
    memcpy(&read->header, read->bytes, sizeof read->header);
    if (read->header.crc != manifest_checksum(read) || read->header.flags & ~MANIFEST_KNOWN_FLAGS)
        return MANIFEST_DAMAGED;
    return decode_body(ctx, read);
}

/* ---- Encoding ------------------------------------------------------------------------------- */

typedef struct encoder {
    context *ctx;
    manifest *made;
    byte_buffer written;
    bool unchecked;
} encoder;

static bool append(encoder *out, const void *bytes, size_t length)
{
    return byte_buffer_append(out->ctx, &out->written, bytes, length);
}

static bool append_text(encoder *out, const char *text)
{
    return append(out, text, strlen(text) + 1);
}

static bool append_names(encoder *out, const name_list *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (!append_text(out, names->items[i]))
            return false;
    return true;
}

static bool append_labels(encoder *out, const label *labels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!append_text(out, labels[i].text))
            return false;
    return true;
}

static bool drop_unused_levels(context *ctx, table_column *column, size_t cells)
{
    label_set used = {};
    bool done = relabel(ctx, (label_cells){column->cells, cells, column->cell_size},
                        &column->levels, &used);
    label_set_free(ctx, done ? &column->levels : &used);
    if (done)
        column->levels = used;
    return done;
}

static bool append_column_header(encoder *out, table *batch, role which)
{
    table_column *column = &batch->columns[which];
    size_t cells = batch->rows * column->width;
    if (role_has_levels(which) && !drop_unused_levels(out->ctx, column, cells))
        return false;
    if (role_has_texts(which) && !texts_put_in_row_order(out->ctx, column, cells))
        return false;
    const size_t bytes = role_has_texts(which) ? column->text_bytes : cells * column->cell_size;
    column_header header = {
        .width = (uint32_t)column->width,
        .cell_size = (uint32_t)column->cell_size,
        .named = column->width > 1 && column->sources.count == column->width,
        .sent_as = has_floats(column) && column->sent_as == CUTLINE_FLOAT32
                       ? 0
                       : (uint16_t)column->sent_as,
        .crc = out->unchecked ? 0 : checksum(column_stored_bytes(batch, which), bytes),
        .source_count = (uint32_t)column->sources.count,
        .level_count = role_has_levels(which) ? (uint32_t)column->levels.count : 0,
    };
    if (role_has_texts(which))
        header.text_bytes = (uint32_t)bytes;
    out->made->header.column_count++;
    return append(out, &header, sizeof header);
}

/* They number the worst rows, which need scores, and match models' rows, which are not condensed.
 */
static bool append_gaps(encoder *out, const table *batch)
{
    const uint32_t count = (uint32_t)batch->gaps.count;
    if (count == 0 || batch->repeats)
        return true;
    out->made->header.flags |= MANIFEST_GAPS;
    return append(out, &count, sizeof count) &&
           append(out, batch->gaps.items, count * sizeof(row_gap));
}

static bool append_column_texts(encoder *out, const table *batch, role which)
{
    const table_column *column = &batch->columns[which];
    return append_text(out, roles[which].name) && append_names(out, &column->sources) &&
           (!role_has_levels(which) ||
            append_labels(out, column->levels.items, column->levels.count));
}

static bool append_classes(encoder *out, const table *batch, const options *chosen)
{
    if (batch->labels.width > 1)
        return true;
    size_t count = 0, most = batch->labels.levels.count + batch->predictions.levels.count;
    label *found = context_allocate(out->ctx, most, sizeof *found);
    bool done = found && find_used_labels(out->ctx, batch, &batch->labels, found, &count) &&
                find_counted_predictions(out->ctx, batch, chosen, found, &count) &&
                append_labels(out, found, count);
    out->made->header.class_count = (uint32_t)count;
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

bool manifest_make(context *ctx, table *batch, manifest_setup setup, manifest *made)
{
    *made = (manifest){.header = {.flags = (setup.drop_missing ? MANIFEST_DROP_MISSING : 0) |
                                           (batch->repeats ? MANIFEST_CONDENSED : 0),
                                  .ignored_count = (uint32_t)batch->ignored.count,
                                  .rows = batch->rows,
                                  .rows_dropped = batch->rows_dropped,
                                  .cases = count_cases(batch)}};
    manifest_header *header = &made->header;
    encoder out = {.ctx = ctx, .made = made, .unchecked = setup.unchecked};
    bool done = append(&out, header, sizeof *header);
    for (role which = 0; done && which < ROLE_COUNT; which++)
        done = batch->columns[which].width == 0 || append_column_header(&out, batch, which);
    done = done && append_gaps(&out, batch);
    for (role which = 0; done && which < ROLE_COUNT; which++)
        done = batch->columns[which].width == 0 || append_column_texts(&out, batch, which);
    done = done && append_classes(&out, batch, setup.chosen) && append_names(&out, &batch->ignored);
    made->bytes = out.written.bytes;
    made->length = out.written.length;
    if (!done)
        return false;

    memcpy(made->bytes, header, sizeof *header);
    header->crc = manifest_checksum(made);
    memcpy(made->bytes, &header->crc, sizeof header->crc);

    /* Decoding it here means that nothing is stored which could not be read. */
    manifest_status status = decode_body(ctx, made);
    if (status == MANIFEST_DAMAGED)
        problem_set(&ctx->problem, PROBLEM_SHAPE_MISMATCH, "A run cannot hold these columns.");
    return status == MANIFEST_OK;
}
