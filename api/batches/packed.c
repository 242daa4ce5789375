#include "api/batches/packed.h"

#include "api/batches/alignment.h"
#include "api/batches/merger.h"

#include <strings.h>

typedef struct packed_prefix {
    char signature[8];
    uint64_t manifest_length;
} packed_prefix;

static const packed_prefix usual_prefix = {.signature = "cutline"};

bool is_packed_type(const char *content_type)
{
    return content_type && strcasecmp(content_type, PACKED_MEDIA_TYPE) == 0;
}

size_t packed_length(const manifest *described)
{
    return sizeof(packed_prefix) + manifest_stored_bytes(described);
}

void packed_write(const manifest *described, const table *batch, char *out)
{
    packed_prefix prefix = usual_prefix;
    prefix.manifest_length = described->length;
    out = mempcpy(out, &prefix, sizeof prefix);
    out = mempcpy(out, described->bytes, described->length);
    for (role which = 0; which < ROLE_COUNT; which++)
        if (described->columns[which].width > 0)
            out = mempcpy(out, column_stored_bytes(batch, which),
                          manifest_column_bytes(described, which));
}

/* ---- Manifests ------------------------------------------------------------------------------ */

/* Free the manifest after a failure, too. */
typedef struct packed_batch {
    manifest described;
    const char *columns[ROLE_COUNT];
} packed_batch;

static bool accept_status(context *ctx, manifest_status status)
{
    if (status == MANIFEST_DAMAGED)
        problem_set(&ctx->problem, PROBLEM_MALFORMED_BODY,
                    "The packed batch is cut, damaged, or from a later release than %s.",
                    cutline_version());
    return status == MANIFEST_OK;
}

/* The columns lie in the order of their roles, and must end where the bytes do. */
static bool find_columns(packed_batch *batch, span cells)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        if (batch->described.columns[which].width == 0)
            continue;
        size_t bytes = manifest_column_bytes(&batch->described, which);
        bool unnamed = batch->described.sources[which].count == 0 && which != ROLE_COUNTS &&
                       !(which == ROLE_LABELS && batch->described.columns[which].width == 1);
        if (bytes == 0 || bytes > cells.length || unnamed)
            return false;
        batch->columns[which] = cells.at;
        cells = (span){cells.at + bytes, cells.length - bytes};
    }
    return cells.length == 0 && (batch->columns[ROLE_SCORES] || batch->columns[ROLE_PREDICTIONS]);
}

static manifest_status open_batch(context *ctx, span bytes, packed_batch *batch)
{
    packed_prefix prefix;
    *batch = (packed_batch){};
    if (bytes.length < sizeof prefix)
        return MANIFEST_DAMAGED;
    memcpy(&prefix, bytes.at, sizeof prefix);
    size_t length = prefix.manifest_length, rest = bytes.length - sizeof prefix;
    if (memcmp(prefix.signature, usual_prefix.signature, sizeof prefix.signature) != 0 ||
        length > rest)
        return MANIFEST_DAMAGED;
    const char *start = bytes.at + sizeof prefix;
    batch->described = (manifest){.bytes = context_string(ctx, start, length), .length = length};
    manifest_status status =
        batch->described.bytes ? manifest_decode(ctx, &batch->described) : MANIFEST_FAILED;
    if (status == MANIFEST_OK && !find_columns(batch, (span){start + length, rest - length}))
        return MANIFEST_DAMAGED;
    return status;
}

static bool allows_names(context *ctx, const name_list *names)
{
    bool allowed = context_allows(ctx, LIMIT_columns, names->count);
    for (size_t i = 0; allowed && i < names->count; i++)
        allowed = context_allows(ctx, LIMIT_label_bytes, strlen(names->items[i]));
    return allowed;
}

static bool within_limits(context *ctx, const manifest *described)
{
    bool allowed = allows_names(ctx, &described->ignored);
    for (role which = 0; allowed && which < ROLE_COUNT; which++)
        allowed = allows_names(ctx, &described->sources[which]) &&
                  (!role_has_levels(which) ||
                   context_allows(ctx, roles[which].most_levels, described->levels[which].count));
    return allowed && context_allows(ctx, LIMIT_classes, manifest_widest(described));
}

bool packed_check_fit(context *ctx, span batch, span other)
{
    packed_batch added, held = {};
    alignment order = {};
    bool fits = accept_status(ctx, open_batch(ctx, batch, &added)) &&
                accept_status(ctx, open_batch(ctx, other, &held)) &&
                align(ctx, &added.described, &held.described, &order);
    alignment_free(ctx, &order);
    manifest_free(ctx, &added.described);
    manifest_free(ctx, &held.described);
    return fits;
}

/* ---- Cells ---------------------------------------------------------------------------------- */

static bool copy_column(void *argument, role which, void *cells)
{
    const packed_batch *batch = argument;
    memcpy(cells, batch->columns[which], manifest_column_bytes(&batch->described, which));
    return true;
}

static bool check_texts(context *ctx, const table_column *column, size_t cells)
{
    bool done = true;
    for (size_t cell = 0; done && cell < cells; cell++) {
        const char *text = cell_text(column, cell);
        const size_t length = text ? strlen(text) : 0;
        done = !text || (context_allows(ctx, LIMIT_label_bytes, length) &&
                         (is_utf8_text(text, length) || accept_status(ctx, MANIFEST_DAMAGED)));
    }
    return done;
}

/* Only a row with no label yet has that. Any other empty cell is missing. */
static bool has_empty_level(const table *merged, role which)
{
    const table_column *column = &merged->columns[which];
    return !(which == ROLE_LABELS && column->width == 1) &&
           label_set_find(&column->levels, &(label){.text = ""}) != LABEL_ABSENT;
}

/* What a reader would have refused. */
static bool check_column(context *ctx, const table *merged, role which)
{
    const table_column *column = &merged->columns[which];
    if (role_has_texts(which))
        return check_texts(ctx, column, merged->rows * column->width);
    if (!role_has_levels(which))
        return accept_status(ctx, numbers_suit_role(column->cells, column->cell_size,
                                                    merged->rows * column->width, which)
                                      ? MANIFEST_OK
                                      : MANIFEST_DAMAGED);
    if (has_empty_level(merged, which))
        return accept_status(ctx, MANIFEST_DAMAGED);
    size_t levels = column->levels.count;
    return context_allows(ctx, roles[which].most_levels, levels) &&
           (roles[which].kind != CELL_CLASS || levels <= CUTLINE_MAX_CLASSES ||
            problem_set(&ctx->problem, PROBLEM_LIMIT_EXCEEDED,
                        "The batches have more than %d classes.", CUTLINE_MAX_CLASSES));
}

static bool count_rows(context *ctx, const span *batches, size_t count, size_t *rows)
{
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        packed_batch batch;
        done = accept_status(ctx, open_batch(ctx, batches[i], &batch)) &&
               within_limits(ctx, &batch.described);
        *rows += batch.described.header.rows;
        manifest_free(ctx, &batch.described);
    }
    return done;
}

static bool repeats_are_countable(const table *merged)
{
    double rows = 0;
    for (size_t row = 0; merged->repeats && row < merged->rows; row++)
        rows += merged->repeats[row] > 0 ? merged->repeats[row] : INFINITY;
    return rows < 0x1p53;
}

bool packed_merge(context *ctx, const span *batches, size_t count, bool with_ids, table *merged,
                  bool *drop_missing)
{
    merger joined = {.ctx = ctx, .merged = merged, .with_ids = with_ids};
    bool done = count > 0 ? count_rows(ctx, batches, count, &joined.most_rows)
                          : problem_set(&ctx->problem, PROBLEM_NO_ROWS,
                                        "There are no batches. Add at least one row.");
    for (size_t i = 0; done && i < count; i++) {
        packed_batch batch;
        done = accept_status(ctx, open_batch(ctx, batches[i], &batch)) &&
               accept_status(ctx, merger_append(&joined, &batch.described, copy_column, &batch));
        *drop_missing |= (batch.described.header.flags & MANIFEST_DROP_MISSING) != 0;
        manifest_free(ctx, &batch.described);
    }
    merger_free(&joined);
    for (role which = 0; done && which < ROLE_COUNT; which++)
        done = check_column(ctx, merged, which);
    return done && (repeats_are_countable(merged) || accept_status(ctx, MANIFEST_DAMAGED));
}
