/* Arrow's C interface, with what no file has: offsets into buffers, null rows and failing streams.
 */
#include "tests/input/reading.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <stdlib.h>

#define SCHEMAS(...) ((struct ArrowSchema *[]){__VA_ARGS__})
#define ARRAYS(...) ((struct ArrowArray *[]){__VA_ARGS__})
#define BUFFERS(...) ((const void *[]){__VA_ARGS__})

/* Gives one batch twice, and then `error`. It counts the structs that are still to be released. */
typedef struct producer {
    struct ArrowSchema fields[2];
    struct ArrowArray columns[2];
    int64_t offset, length;
    const uint8_t *valid_rows;
    int error;

    int batches, unreleased;
    struct ArrowSchema *field_list[2];
    struct ArrowArray *column_list[2];
    const void *buffers[1];
} producer;

static void release_schema(struct ArrowSchema *schema)
{
    ((producer *)schema->private_data)->unreleased--;
}

static void release_array(struct ArrowArray *array)
{
    ((producer *)array->private_data)->unreleased--;
}

static void release_stream(struct ArrowArrayStream *stream)
{
    ((producer *)stream->private_data)->unreleased--;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    producer *self = stream->private_data;
    self->unreleased++;
    *out = (struct ArrowSchema){"+s", .n_children = 2, .children = self->field_list,
                                .release = release_schema, .private_data = self};
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    producer *self = stream->private_data;
    *out = (struct ArrowArray){};
    if (self->batches++ == 2)
        return self->error;
    self->unreleased++;
    *out = (struct ArrowArray){self->length,
                               .null_count = -1,
                               .offset = self->offset,
                               .n_buffers = 1,
                               .n_children = 2,
                               .buffers = self->buffers,
                               .children = self->column_list,
                               .release = release_array,
                               .private_data = self};
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream * /*stream*/)
{
    return "The disk is gone.";
}

static char *read_produced(producer source, reading *how)
{
    for (size_t i = 0; i < 2; i++) {
        source.field_list[i] = &source.fields[i];
        source.column_list[i] = &source.columns[i];
    }
    source.buffers[0] = source.valid_rows;
    source.unreleased = 1;
    char *outcome = read_stream(
        &(struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, &source},
        how);
    cr_assert_eq(source.unreleased, 0);
    return outcome;
}

/* Also with each allocation failing in turn. */
static void expect(producer source, const char *query, const char *outcome)
{
    reading how = {.query = query};
    char *found = read_produced(source, &how);
    cr_assert_str_eq(found, outcome, "%s: %s", found, how.problem.detail);
    free(found);
    for (size_t failing = how.allocations; failing > 0; failing--) {
        how.failing_allocation = failing;
        found = read_produced(source, &how);
        cr_assert(strncmp(found, "!overloaded", 11) == 0, "%s at %zu", found, failing);
        free(found);
    }
}

static const double numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

Test(arrow, offsets_of_a_batch_and_its_columns_add_up)
{
    const uint8_t flags[] = {0b1000'0000, 0b0000'0010}, valid[] = {0b1110'1100};
    producer source = {
        .fields = {{"b", "label"}, {"g", "score"}},
        .columns = {{4, .offset = 6, .buffers = BUFFERS(nullptr, flags)},
                    {4, .null_count = -1, .offset = 1, .buffers = BUFFERS(valid, numbers)}},
        .offset = 1,
        .length = 3};
    expect(source, "missing=drop", "labels=true,false,true,false scores=2,3,2,3 dropped=2");
    expect(source, "", "!missing_value column=score row=2");
}

Test(arrow, lists_and_dictionaries_may_be_slices)
{
    struct ArrowArray words = {2, .offset = 1,
                               .buffers = BUFFERS(nullptr, (int32_t[]){0, 3, 6, 9}, "antbeecat")};
    struct ArrowArray items = {10, .offset = 2, .buffers = BUFFERS(nullptr, numbers)};
    producer source = {
        .fields = {{"s", "label", .dictionary = &(struct ArrowSchema){"u"}},
                   {"+w:2", "score", .n_children = 1,
                    .children = SCHEMAS(&(struct ArrowSchema){"g"})}},
        .columns = {{2, .offset = 1, .buffers = BUFFERS(nullptr, (int16_t[]){0, 1, 0}),
                     .dictionary = &words},
                    {2, .offset = 1, .buffers = BUFFERS(nullptr, (int32_t[]){0, 1, 3, 5}),
                     .children = ARRAYS(&items)}},
        .length = 2};
    expect(source, "", "labels=cat,bee,cat,bee scores=4|5,6|7,4|5,6|7");
    source.fields[1].format = "+l";
    expect(source, "", "labels=cat,bee,cat,bee scores=3|4,5|6,3|4,5|6");
}

Test(arrow, a_null_row_is_missing_and_a_failure_is_not_an_end)
{
    producer source = {.fields = {{"g", "label"}, {"g", "score"}},
                       .columns = {{4, .buffers = BUFFERS(nullptr, numbers)},
                                   {4, .offset = 4, .buffers = BUFFERS(nullptr, numbers)}},
                       .length = 4,
                       .valid_rows = (uint8_t[]){0b0101}};
    expect(source, "missing=drop", "labels=0,2,0,2 scores=4,6,4,6 dropped=4");
    source.error = EIO;
    expect(source, "missing=drop", "!malformed_body");
}
