/* A table as bytes: a signature, the length of its manifest, the manifest, and each column's cells.
 * Accumulators keep their batches so, and the Python client sends them. */
#pragma once

#include "api/batches/manifest.h"
#include "api/input/scan/span.h"

#define PACKED_MEDIA_TYPE "application/vnd.cutline.batch"

/* Whether a Content-Type, which may be NULL, is that one. */
bool is_packed_type(const char *content_type);

/* `described` is the batch's manifest. It needs no checksums of the columns. */
size_t packed_length(const manifest *described);
void packed_write(const manifest *described, const table *batch, char *out);

/* Merges one or more packed batches into the empty `merged`; free that after a failure, too. The
 * bytes may come from anyone. Sets `drop_missing` if a batch was read with missing=drop. */
[[nodiscard]] bool packed_merge(context *ctx, const span *batches, size_t count, bool with_ids,
                                table *merged, bool *drop_missing);

/* Refuses a packed batch that could not be merged with the other. It reads no cells. */
[[nodiscard]] bool packed_check_fit(context *ctx, span batch, span other);
