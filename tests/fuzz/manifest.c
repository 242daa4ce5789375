/* A stored batch's manifest, in either format, with a checksum that lets it through. */
#include "api/batches/manifest.h"

#include "api/batches/alignment.h"
#include "tests/fuzz/agreement.h"

#include <string.h>

static size_t text_bytes(const name_list *names)
{
    size_t bytes = 0;
    for (size_t i = 0; i < names->count; i++)
        bytes += strlen(names->items[i]) + 1;
    return bytes;
}

/* What merging relies on. */
static void check_decoded(context *ctx, const manifest *read)
{
    size_t columns = read->header.column_count;
    size_t bytes = sizeof read->header +
                   (columns ? columns : FORMAT_1_ROLES) * sizeof(column_header) +
                   text_bytes(&read->classes) + text_bytes(&read->ignored);
    if (read->header.flags & MANIFEST_GAPS)
        bytes += sizeof(uint32_t) + read->gap_count * sizeof(row_gap);
    for (role which = 0; which < ROLE_COUNT; which++) {
        const column_header *stored = &read->columns[which];
        bytes += text_bytes(&read->sources[which]) + text_bytes(&read->levels[which]);
        bytes += columns && stored->width ? strlen(roles[which].name) + 1 : 0;
        require(!stored->width ||
                    manifest_column_bytes(read, which) / stored->cell_size / stored->width ==
                        read->header.rows,
                roles[which].name, "a size that does not wrap");
    }
    require(bytes == read->length, "the manifest", "a place for each byte");

    alignment order;
    table named = {};
    require(align(ctx, read, read, &order), "the manifest", "to line up with itself");
    require(manifest_copy_sources(ctx, read, &named), "the manifest", "names that can be copied");
    alignment_free(ctx, &order);
    table_free(ctx, &named);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    context ctx = {};
    uint32_t crc = checksum(data, size);
    manifest read = {.length = sizeof crc + size};
    read.bytes = context_allocate(&ctx, read.length, 1);
    memcpy(read.bytes, &crc, sizeof crc);
    memcpy(read.bytes + sizeof crc, data, size);
    if (manifest_decode(&ctx, &read) == MANIFEST_OK)
        check_decoded(&ctx, &read);
    manifest_free(&ctx, &read);
    return 0;
}
