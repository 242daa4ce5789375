/* Manifests that something else wrote, with a right checksum. */
#include "api/batches/manifest.h"

#include <criterion/criterion.h>
#include <string.h>

static manifest_status decode_three_models(uint32_t width)
{
    constexpr char TEXTS[] = "labels\0y\0cat\0scores\0a\0b\0c\0cat";
    struct {
        manifest_header header;
        column_header labels, scores;
        char texts[sizeof TEXTS];
    } stored = {{.column_count = 2, .class_count = 1, .rows = 1, .cases = 1},
                {.width = 1, .cell_size = 2, .source_count = 1, .level_count = 1},
                {.width = width, .cell_size = 8, .source_count = 3},
                {}};
    memcpy(stored.texts, TEXTS, sizeof TEXTS);
    const size_t length = offsetof(typeof(stored), texts) + sizeof TEXTS;
    stored.header.crc = checksum((char *)&stored + sizeof(uint32_t), length - sizeof(uint32_t));

    context ctx = {};
    manifest read = {.bytes = context_allocate(&ctx, length, 1), .length = length};
    memcpy(read.bytes, &stored, length);
    const manifest_status status = manifest_decode(&ctx, &read);
    manifest_free(&ctx, &read);
    return status;
}

Test(manifest, gives_each_model_an_equal_share_of_a_row)
{
    cr_expect_eq(decode_three_models(6), MANIFEST_OK);
    cr_expect_eq(decode_three_models(7), MANIFEST_DAMAGED);
    cr_expect_eq(decode_three_models(2), MANIFEST_DAMAGED);
}
