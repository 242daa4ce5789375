/* Reads safetensors: the length of a JSON header, the header, then each tensor's bytes in turn. */
#include "api/input/stage.h"
#include "api/input/tensor.h"

#include <stdlib.h>

/* The header goes to jansson, whose memory is outside the budget. */
enum { PREFIX_SIZE = sizeof(uint64_t), LONGEST_HEADER = 1 << 19 };

typedef struct tensor {
    column *target;
    const dtype *type; /* of a used tensor */
    uint64_t begin, end;
} tensor;

typedef struct safetensors {
    stage base;
    context *ctx;
    builder *columns;
    scratch header; /* with its prefix */
    size_t header_length, header_wanted;
    tensor *tensors; /* by their place in the data, once the header is read */
    size_t count, current;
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

static bool size_at(const json_t *array, size_t index, uint64_t *size)
{
    const json_t *item = json_array_get(array, index);
    *size = (uint64_t)json_integer_value(item);
    return json_is_integer(item) && json_integer_value(item) >= 0;
}

static bool describe_used(const safetensors *self, tensor *item, const json_t *entry)
{
    column *target = item->target;
    const char *type_name = json_string_value(json_object_get(entry, "dtype"));
    const json_t *shape = json_object_get(entry, "shape");
    if (!type_name || !json_is_array(shape))
        return refuse(self, "has a tensor with no dtype or no shape");
    if (!(item->type = dtype_named(type_name)))
        return column_refuse(target, SIZE_MAX, PROBLEM_UNSUPPORTED_FORMAT,
                             "has the type %.20s. Convert it to float32.", type_name);
    size_t dimensions = json_array_size(shape);
    if (dimensions < 1 || dimensions > 2)
        return column_refuse(target, SIZE_MAX, PROBLEM_SHAPE_MISMATCH,
                             "has %zu dimensions. Reshape it to (rows) or (rows, classes).",
                             dimensions);

    uint64_t rows, width = 1, cells, bytes;
    if (!size_at(shape, 0, &rows) || (dimensions == 2 && !size_at(shape, 1, &width)) ||
        __builtin_mul_overflow(rows, width, &cells) ||
        __builtin_mul_overflow(cells, item->type->size, &bytes) || bytes != item->end - item->begin)
        return refuse(self, "has a tensor whose shape does not fit its offsets");
    if (target->role == ROLE_SCORES && self->columns->used[ROLE_SCORES].count == 1 &&
        dtype_is_narrow_float(item->type))
        target->cell_size = sizeof(float);
    return column_set_width(target, SIZE_MAX, width) &&
           context_allows(self->ctx, LIMIT_scores, cells);
}

static bool list_tensors(safetensors *self, json_t *header)
{
    const char *name;
    json_t *entry;
    json_object_del(header, "__metadata__");
    self->tensors = context_allocate(self->ctx, json_object_size(header), sizeof *self->tensors);
    if (!self->tensors)
        return false;
    json_object_foreach(header, name, entry)
    {
        tensor *item = &self->tensors[self->count++];
        const json_t *offsets = json_object_get(entry, "data_offsets");
        *item = (tensor){.target = builder_add(self->columns, (span){name, strlen(name)})};
        if (!item->target)
            return false;
        if (json_array_size(offsets) != 2 || !size_at(offsets, 0, &item->begin) ||
            !size_at(offsets, 1, &item->end) || item->begin > item->end)
            return refuse(self, "has a tensor with bad offsets");
    }
    if (!builder_check_roles(self->columns))
        return false;
    tensor *item = self->tensors;
    json_object_foreach(header, name, entry)
    {
        if (item->target->role != ROLE_IGNORED && !describe_used(self, item, entry))
            return false;
        item++;
    }
    return true;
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
    json_t *header = json_loadb(self->header.bytes + PREFIX_SIZE, self->header_length - PREFIX_SIZE,
                                JSON_REJECT_DUPLICATES, NULL);
    bool listed = json_is_object(header) ? list_tensors(self, header)
                                         : refuse(self, "has a header that is not a JSON object");
    json_decref(header);
    if (!listed)
        return false;
    qsort(self->tensors, self->count, sizeof *self->tensors, by_offsets);
    for (size_t i = 0; i < self->count; i++)
        if (self->tensors[i].begin != (i ? self->tensors[i - 1].end : 0))
            return refuse(self, "has tensors that overlap or leave a gap");
    return context_allows(self->ctx, LIMIT_body_bytes, self->tensors[self->count - 1].end);
}

static bool take_header(safetensors *self, const char *bytes, size_t length)
{
    char *grown = context_reserve(self->ctx, self->header.bytes, &self->header.capacity,
                                  self->header_length + length, 1);
    if (!grown)
        return false;
    self->header.bytes = grown;
    memcpy(grown + self->header_length, bytes, length);
    self->header_length += length;
    if (self->header_length == PREFIX_SIZE) {
        uint64_t claimed;
        memcpy(&claimed, grown, sizeof claimed);
        if (claimed > LONGEST_HEADER)
            return refuse(self, "claims a header of more than 512 KiB");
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
    return (self->count && self->position == self->tensors[self->count - 1].end) ||
           refuse(self, "ends early");
}

static void close_safetensors(stage *base)
{
    safetensors *self = (safetensors *)base;
    context_free(self->ctx, self->header.bytes);
    context_free(self->ctx, self->tensors);
    context_free(self->ctx, self);
}

stage *safetensors_open(builder *columns)
{
    safetensors *self = context_allocate(columns->in.ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (safetensors){.base = {feed, finish, close_safetensors},
                          .ctx = columns->in.ctx,
                          .columns = columns,
                          .header_wanted = PREFIX_SIZE};
    return &self->base;
}
