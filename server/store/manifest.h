/* All of a stored batch but its values: sizes, checksums, names and labels. Its bytes are part of
 * the storage format, as docs/runs.md gives it, and must not change within a version. */
#pragma once

#include "api/table.h"

typedef struct column_header {
    uint32_t width; /* 0 if absent, and then so is all else */
    uint32_t value_bytes;
    uint32_t named; /* 1 if a row has several values, and each has a source of its own */
    uint32_t crc;   /* of the values */
    uint32_t source_count, label_count;
} column_header;

/* Followed by terminated texts: each column's sources and labels, the classes, and the ignored
 * columns. */
typedef struct manifest_header {
    uint32_t crc;          /* of all that follows it */
    uint32_t drop_missing; /* 1 if it was read with missing=drop */
    uint32_t class_count, ignored_count;
    uint64_t rows, rows_dropped;
    uint64_t cases; /* the sum of the counts, or `rows` */
    column_header columns[ROLE_COUNT];
} manifest_header;

/* All zero is empty. The lists point into `bytes`. */
typedef struct manifest {
    manifest_header header;
    name_list sources[ROLE_COUNT], labels[ROLE_COUNT], ignored;
    name_list classes; /* the single labels, then predictions, of rows that have any weight */
    char *bytes;
    size_t length;
    char **texts;
} manifest;

/* A batch is stored as its manifest and then a part for each column. */
enum { PART_MANIFEST = 0 };

static inline int part_of(role which)
{
    return 1 + (int)which;
}

/* Lists only the labels that some row has, and renumbers the batch's values to match. Either way,
 * free the manifest afterwards. */
bool manifest_make(context *ctx, table *batch, bool drop_missing, manifest *made);

typedef enum manifest_status { MANIFEST_OK, MANIFEST_DAMAGED, MANIFEST_FAILED } manifest_status;

/* Checks `bytes` and fills in the rest. Only MANIFEST_FAILED sets the problem. */
manifest_status manifest_decode(context *ctx, manifest *read);

void manifest_free(context *ctx, manifest *batch);

/* Gives the table the names of the columns. */
bool manifest_copy_sources(context *ctx, const manifest *batch, table *into);

size_t manifest_widest(const manifest *batch);
size_t manifest_value_count(const manifest *batch, role which);
size_t manifest_part_bytes(const manifest *batch, role which);

/* Of all its parts. */
uint64_t manifest_stored_bytes(const manifest *batch);

uint32_t checksum(const void *bytes, size_t length);

/* Goes on from `crc` over the text and its terminator. */
uint32_t checksum_text(uint32_t crc, const char *text);
