/* Reads safetensors: the length of a JSON header, the header, then each tensor's bytes in turn. */
#include "api/input/tensor/safetensors.h"

#include "api/input/columns/nested.h"
#include "api/input/scan/bytes.h"
#include "api/input/scan/json_syntax.h"
#include "api/input/tensor/tensor.h"

#include <stdckdint.h>
#include <stdcountof.h>
#include <stdlib.h>

static constexpr size_t PREFIX_SIZE = sizeof(uint64_t);

typedef struct tensor {
    column *target;
    const char *entry; /* its object in the header */
    const dtype *type; /* of a used tensor */
    uint64_t begin, end;
    size_t rows;
    row_shape shape; /* of each row */
} tensor;

typedef struct safetensors {
    stage base;
    context *ctx;
    builder *columns;
    scratch name, header; /* with its prefix */
    size_t header_length, header_wanted;
    tensor *tensors; /* by their place in the data, once the header is read */
    size_t count, capacity, current;
    uint64_t position;              /* in the data */
    char partial[sizeof(uint64_t)]; /* an element that is split between pieces */
} safetensors;

static bool refuse(const safetensors *self, const char *reason)
{
    return problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                       "The safetensors data %s. Send the bytes of safetensors' save() unchanged.",
                       reason);
}

/* ---- The header ----------------------------------------------------------------------------- */

/* Gives the length of an array of sizes, and the first `most` of them; SIZE_MAX if it is not one.
 */
static size_t read_sizes(span array, uint64_t *sizes, size_t most)
{
    if (!array.at || *array.at != '[')
        return SIZE_MAX;
    size_t count = 0;
    for (json_walk walk = {.at = array.at}; json_walk_next(&walk); count++) {
        if (bytes_leading_digits(walk.value.at) != walk.value.length)
            return SIZE_MAX;
        if (count < most)
            sizes[count] = strtoull(walk.value.at, nullptr, 10);
    }
    return count;
}

static bool describe_used(const safetensors *self, tensor *item)
{
    column *target = item->target;
    uint64_t shape[1 + MAX_ROW_AXES], bytes;
    size_t dimensions = read_sizes(json_member(item->entry, "\"shape\""), shape, countof(shape));
    span type = json_member(item->entry, "\"dtype\"");
    if (!type.at || *type.at != '"' || dimensions == SIZE_MAX)
        return refuse(self, "has a tensor with no dtype or no shape");
    if (!(item->type = dtype_named((span){type.at + 1, type.length - 2})))
        return column_refuse(target, SIZE_MAX, PROBLEM_UNSUPPORTED_FORMAT,
                             "has the type %.*s. Convert it to float32.", SPAN_SHOWN(type));
    if (dimensions < 1 || dimensions > countof(shape))
        return column_refuse(target, SIZE_MAX, PROBLEM_SHAPE_MISMATCH,
                             "has %zu dimensions. Give it from 1 to %zu.", dimensions,
                             countof(shape));
    item->rows = shape[0];
    item->shape.rank = dimensions - 1;
    uint64_t width = 1, cells;
    bool overflows = false;
    for (size_t axis = 0; axis < item->shape.rank; axis++)
        overflows |= ckd_mul(&width, width, item->shape.extents[axis] = shape[1 + axis]);
    if (overflows || ckd_mul(&cells, item->rows, width) ||
        ckd_mul(&bytes, cells, item->type->size) || bytes != item->end - item->begin)
        return refuse(self, "has a tensor whose shape does not fit its offsets");

    tensor_prepare(target, item->type, self->columns->used[target->role].count == 1);
    /* Room is taken a row at a time, so a long row is read as single cells and shaped at the end.
     */
    bool long_rows = width > self->ctx->limits->most[LIMIT_classes];
    target->expected_rows = long_rows ? cells : item->rows;
    return column_set_shape(target, long_rows ? &(row_shape){} : &item->shape) &&
           context_allows(self->ctx, LIMIT_scores, cells);
}

static bool add_tensor(safetensors *self, span key, const char *entry)
{
    uint64_t offsets[2];
    if (read_sizes(json_member(entry, "\"data_offsets\""), offsets, 2) != 2 ||
        offsets[0] > offsets[1])
        return refuse(self, "has a tensor with bad offsets");
    tensor *tensors = context_reserve(self->ctx, self->tensors, &self->capacity, self->count + 1,
                                      sizeof *tensors);
    if (!tensors)
        return false;
    self->tensors = tensors;
    span name;
    column *target = json_unquote(self->ctx, &self->name, key, &name)
                         ? builder_add(self->columns, name, 0)
                         : nullptr;
    tensors[self->count++] = (tensor){target, entry, .begin = offsets[0], .end = offsets[1]};
    return target != nullptr;
}

static int by_offsets(const void *left, const void *right)
{
    const tensor *a = left, *b = right;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

static bool read_header(safetensors *self)
{
    const char *header = self->header.bytes + PREFIX_SIZE;
    const char *end = memset(self->header.bytes + self->header_length, 0, BYTES_MARGIN);
    json_fault fault;
    const char *scanned = *header == '{' ? json_scan_value(header, &fault) : nullptr;
    if (!scanned || json_scan_space(scanned) != end)
        return refuse(self, "has a header that is not a JSON object");
    for (json_walk walk = {.at = header}; json_walk_next(&walk);)
        if (!span_is(walk.key, "\"__metadata__\"") && !add_tensor(self, walk.key, walk.value.at))
            return false;
    if (!builder_check_roles(self->columns))
        return false;

    qsort(self->tensors, self->count, sizeof *self->tensors, by_offsets);
    for (tensor *item = self->tensors; item < self->tensors + self->count; item++) {
        if (item->begin != (item > self->tensors ? item[-1].end : 0))
            return refuse(self, "has tensors that overlap or leave a gap");
        if (item->target->role != ROLE_IGNORED && !describe_used(self, item))
            return false;
    }
    return context_allows(self->ctx, LIMIT_body_bytes, self->tensors[self->count - 1].end);
}

static bool take_header(safetensors *self, const char *bytes, size_t length)
{
    char *grown = context_reserve(self->ctx, self->header.bytes, &self->header.capacity,
                                  self->header_length + length + BYTES_MARGIN, 1);
    if (!grown)
        return false;
    self->header.bytes = grown;
    memcpy(grown + self->header_length, bytes, length);
    self->header_length += length;
    if (self->header_length == PREFIX_SIZE) {
        uint64_t claimed;
        memcpy(&claimed, grown, sizeof claimed);
        if (claimed > self->ctx->limits->most[LIMIT_row_bytes])
            return refuse(self, "claims a header that is longer than --max-row-bytes");
        self->header_wanted += claimed;
    }
    return self->header_length < self->header_wanted || read_header(self);
}

/* ---- The data ------------------------------------------------------------------------------- */

static bool put_elements(const tensor *item, size_t first, const char *elements, size_t count)
{
    column *target = item->target;
    size_t rows = (first + count + target->width - 1) / target->width;
    return column_claim(target, 0, rows) && tensor_put(target, first, item->type, elements, count);
}

/* Takes up to `*length` bytes of the current tensor, and says how many. */
static bool take_data(safetensors *self, const char *bytes, size_t *length)
{
    const tensor *item = &self->tensors[self->current];
    if (*length > item->end - self->position)
        *length = item->end - self->position;
    if (!item->type || *length == 0)
        return true;
    size_t size = item->type->size, done = self->position - item->begin, held = done % size;
    if (held == 0 && *length >= size) {
        *length -= *length % size;
        return put_elements(item, done / size, bytes, *length / size);
    }
    *length = *length < size - held ? *length : size - held;
    memcpy(self->partial + held, bytes, *length);
    return held + *length < size || put_elements(item, done / size, self->partial, 1);
}

static bool feed(stage *base, const char *bytes, size_t length)
{
    safetensors *self = (safetensors *)base;
    for (size_t taken; length; bytes += taken, length -= taken) {
        size_t awaited = self->header_wanted - self->header_length;
        taken = awaited && awaited < length ? awaited : length;
        if (awaited) {
            if (!take_header(self, bytes, taken))
                return false;
        } else if (self->current == self->count) {
            return refuse(self, "goes on after its last tensor");
        } else {
            if (!take_data(self, bytes, &taken))
                return false;
            self->position += taken;
            self->current += self->position == self->tensors[self->current].end;
        }
    }
    return true;
}

static bool finish(stage *base)
{
    safetensors *self = (safetensors *)base;
    if (self->count == 0 || self->position != self->tensors[self->count - 1].end)
        return refuse(self, "ends early");
    for (const tensor *item = self->tensors; item < self->tensors + self->count; item++) {
        if (item->type && !column_set_shape(item->target, &item->shape))
            return false;
        if (item->type)
            item->target->rows = item->rows;
    }
    return true;
}

static void close_safetensors(stage *base)
{
    safetensors *self = (safetensors *)base;
    context_free(self->ctx, self->name.bytes);
    context_free(self->ctx, self->header.bytes);
    context_free(self->ctx, self->tensors);
    context_free(self->ctx, self);
}

stage *safetensors_open(builder *columns)
{
    safetensors *self = context_allocate(columns->in.ctx, 1, sizeof *self);
    if (!self)
        return nullptr;
    *self = (safetensors){.base = {feed, finish, close_safetensors},
                          .ctx = columns->in.ctx,
                          .columns = columns,
                          .header_wanted = PREFIX_SIZE};
    return &self->base;
}
