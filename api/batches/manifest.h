/* All of a stored batch but its values: sizes, checksums, names and labels. Its bytes are part of
 * the storage format, as docs/storage-format.md gives it. */
#pragma once

#include "api/table/table.h"

/* Format 1 has a column for each of these, present or not, and knows them by their order. */
constexpr role FORMAT_1_ROLES = 6;

typedef enum manifest_flag : uint16_t {
    MANIFEST_DROP_MISSING = 1, /* the batch was read with missing=drop */
    MANIFEST_CONDENSED = 2,    /* each row stands for as many that were sent as its count says */
    MANIFEST_GAPS = 0x100, /* the columns' headers are followed by a 32-bit count, and row_gaps */
    MANIFEST_KNOWN_FLAGS = MANIFEST_GAPS | MANIFEST_DROP_MISSING | MANIFEST_CONDENSED
} manifest_flag;

/* It is followed by the columns' headers, and then by terminated texts. */
typedef struct manifest_header {
    uint32_t crc; /* of all that follows it */
    uint16_t flags;
    uint16_t column_count; /* 0 in format 1 */
    uint32_t class_count, ignored_count;
    uint64_t rows, rows_dropped;
    uint64_t cases; /* the sum of the counts, or `rows` */
} manifest_header;

typedef struct column_header {
    uint32_t width; /* 0 if absent, and then so is all else */
    uint32_t cell_size;
    uint16_t named;   /* 1 if a row has several cells, and each has a source of its own */
    uint16_t sent_as; /* a cutline_score_type, where that is narrower than the cells */
    uint32_t crc;     /* of the cells */
    uint32_t source_count;
    union {
        uint32_t level_count;
        uint32_t text_bytes; /* ids are kept as their terminated texts, in place of cells */
    };
} column_header;

/* All zero is empty. The lists point into `bytes`. */
typedef struct manifest {
    manifest_header header;
    column_header columns[ROLE_COUNT];
    name_list sources[ROLE_COUNT], levels[ROLE_COUNT], ignored;
    name_list classes; /* the single labels of rows with any weight, then predictions that count */
    size_t gap_count;
    const char *gaps; /* not aligned */
    char *bytes;
    size_t length;
    char **texts;
} manifest;

typedef struct manifest_setup {
    bool drop_missing;
    bool unchecked; /* leaves the columns' checksums at 0, for cells that go to no disk */
    const struct options *chosen; /* which say what labels are ignored; NULL for none */
} manifest_setup;

/* Drops from the batch's columns the levels that no row has. Either way, free the manifest
 * afterwards. */
[[nodiscard]] bool manifest_make(context *ctx, table *batch, manifest_setup setup, manifest *made);

typedef enum manifest_status : uint8_t {
    MANIFEST_OK,
    MANIFEST_DAMAGED,
    MANIFEST_FAILED
} manifest_status;

/* Checks `bytes`, in either format, and fills in the rest. Only MANIFEST_FAILED sets the problem.
 */
[[nodiscard]] manifest_status manifest_decode(context *ctx, manifest *read);

void manifest_free(context *ctx, manifest *batch);

/* Gives the table the names of the columns. */
[[nodiscard]] bool manifest_copy_sources(context *ctx, const manifest *batch, table *into);

static inline bool manifest_is_condensed(const manifest *batch)
{
    return (batch->header.flags & MANIFEST_CONDENSED) != 0;
}

static inline uint64_t manifest_rows_sent(const manifest *batch)
{
    return manifest_is_condensed(batch) ? batch->header.cases : batch->header.rows;
}

/* Whether it has one label and one prediction a row, and at most counts beside them. */
bool manifest_has_only_pairs(const manifest *batch);

size_t manifest_widest(const manifest *batch);
size_t manifest_cell_count(const manifest *batch, role which);
size_t manifest_column_bytes(const manifest *batch, role which);

/* The bytes that are kept of a column, once its manifest is made. */
static inline const void *column_stored_bytes(const table *batch, role which)
{
    return role_has_texts(which) ? batch->columns[which].texts : batch->columns[which].cells;
}

/* Of the manifest and all the columns. */
uint64_t manifest_stored_bytes(const manifest *batch);

uint32_t checksum(const void *bytes, size_t length);

/* Goes on from `crc` over the text and its terminator. */
uint32_t checksum_text(uint32_t crc, const char *text);
