/* Converts binary elements. Each loop is compiled once per element size. */
#include "api/input/tensor/tensor.h"

#include "api/base/integers.h"
#include "api/base/number.h"
#include "api/input/columns/ids.h"
#include "api/input/columns/numbers.h"
#include "api/input/columns/text_cells.h"
#include "api/input/scan/numeral.h"

#include <inttypes.h>
#include <stdcountof.h>
#include <stdio.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are read as they lie");

static const dtype dtypes[] = {
    {"BOOL", 1, DTYPE_BOOL},    {"U8", 1, DTYPE_UNSIGNED},  {"U16", 2, DTYPE_UNSIGNED},
    {"U32", 4, DTYPE_UNSIGNED}, {"U64", 8, DTYPE_UNSIGNED}, {"I8", 1, DTYPE_SIGNED},
    {"I16", 2, DTYPE_SIGNED},   {"I32", 4, DTYPE_SIGNED},   {"I64", 8, DTYPE_SIGNED},
    {"F16", 2, DTYPE_FLOAT},    {"F32", 4, DTYPE_FLOAT},    {"F64", 8, DTYPE_FLOAT},
    {"BF16", 2, DTYPE_BFLOAT},
};

const dtype *dtype_named(span name)
{
    for (size_t i = 0; i < countof(dtypes); i++)
        if (span_is(name, dtypes[i].name))
            return &dtypes[i];
    return nullptr;
}

const dtype *dtype_of_kind(dtype_kind kind, size_t size)
{
    for (size_t i = 0; i < countof(dtypes); i++)
        if (dtypes[i].kind == kind && dtypes[i].size == size)
            return &dtypes[i];
    return nullptr;
}

void tensor_prepare(column *target, const dtype *type, bool alone)
{
    if (type->kind < DTYPE_FLOAT || type->size > sizeof(float))
        return;
    if (roles[target->role].float32 && alone)
        target->cell_size = sizeof(float);
    target->sent_as = type->kind == DTYPE_BFLOAT    ? CUTLINE_BFLOAT16
                      : type->size == sizeof(float) ? CUTLINE_FLOAT32
                                                    : CUTLINE_FLOAT16;
}

ALWAYS_INLINE uint64_t bits_at(const char *elements, size_t index, size_t size)
{
    return load_unsigned(elements + index * size, size);
}

ALWAYS_INLINE float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The exponent and fraction move to their places in a float, and a product corrects the bias. */
ALWAYS_INLINE float half_value(uint32_t bits)
{
    uint32_t moved = (bits & 0x8000) << 16 | (bits & 0x7FFF) << 13;
    return (bits & 0x7C00) == 0x7C00 ? float_of(moved | 0x7F800000) : float_of(moved) * 0x1p112F;
}

ALWAYS_INLINE int64_t signed_value(uint64_t bits, size_t size)
{
    return (int64_t)(bits << (64 - 8 * size)) >> (64 - 8 * size);
}

ALWAYS_INLINE double value_of(const dtype *type, uint64_t bits, size_t size)
{
    double wide;
    switch (type->kind) {
    case DTYPE_BOOL:
        return bits != 0;
    case DTYPE_UNSIGNED:
        return (double)bits;
    case DTYPE_SIGNED:
        return (double)signed_value(bits, size);
    case DTYPE_BFLOAT:
        return float_of((uint32_t)bits << 16);
    default:
        memcpy(&wide, &bits, sizeof wide);
        return size == 8 ? wide : size == 4 ? float_of((uint32_t)bits) : half_value((uint32_t)bits);
    }
}

static span spelled(char text[static NUMBER_MAX_LENGTH], const dtype *type, uint64_t bits)
{
    if (type->kind == DTYPE_BOOL)
        snprintf(text, NUMBER_MAX_LENGTH, "%s", bits ? "true" : "false");
    else if (type->kind == DTYPE_UNSIGNED)
        snprintf(text, NUMBER_MAX_LENGTH, "%" PRIu64, bits);
    else if (type->kind == DTYPE_SIGNED)
        snprintf(text, NUMBER_MAX_LENGTH, "%" PRId64, signed_value(bits, type->size));
    else
        *number_format(text, value_of(type, bits, type->size)) = '\0';
    return (span){text, strlen(text)};
}

/* ---- Labels --------------------------------------------------------------------------------- */

static bool put_new_label(column *target, size_t cell, const dtype *type, uint64_t bits,
                          span spelling)
{
    char text[NUMBER_MAX_LENGTH];
    double value = value_of(type, bits, type->size);
    if (isnan(value))
        return column_put_missing(target, cell);
    if (isinf(value))
        return column_put_number(target, cell, value); /* which refuses it */
    return column_put_text(target, cell, spelling, spelled(text, type, bits));
}

ALWAYS_INLINE uint32_t known_code(const column *target, uint64_t bits, size_t size)
{
    return dictionary_find_by_head(&target->spellings, (dictionary_head){bits}, (const char *)&bits,
                                   size);
}

/* False unless the elements are all 0 or 1, and both have been seen. It becomes vector code. */
ALWAYS_INLINE bool put_flags(column *target, size_t first, const char *restrict elements,
                             size_t count, size_t size)
{
    if (target->labels.count != 2 || target->cell_size != sizeof(cutline_label))
        return false;
    const uint32_t zero = known_code(target, 0, size), one = known_code(target, 1, size);
    if (zero > 1 || one != (zero ^ 1))
        return false;
    cutline_label *restrict codes = (cutline_label *)target->cells + first;
    uint64_t seen = 0;
    uint16_t seen_narrow = 0; /* so that small elements need not be widened */
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = bits_at(elements, i, size);
        seen |= size > sizeof seen_narrow ? bits : 0;
        seen_narrow |= size > sizeof seen_narrow ? 0 : (uint16_t)bits;
        codes[i] = (cutline_label)(bits ^ zero); /* the two codes are 0 and 1 too */
    }
    return (seen | seen_narrow) <= 1;
}

/* A label is spelled by its bytes. A small cache before the dictionary makes that one load. */
ALWAYS_INLINE bool put_labels(column *target, size_t first, const dtype *type, const char *elements,
                              size_t count, size_t size, bool only_known)
{
    constexpr int CACHE_BITS = 8;
    struct {
        uint64_t bits;
        uint32_t code;
    } cache[1 << CACHE_BITS];
    memset(cache, 0xFF, sizeof cache);

    bool wide_codes = target->cell_size == sizeof(uint32_t);
    void *codes = target->cells;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = bits_at(elements, i, size);
        size_t slot = bits * 0x9e3779b97f4a7c15 >> (64 - CACHE_BITS);
        if (RARELY(cache[slot].bits != bits || cache[slot].code == COLUMN_MISSING)) {
            span spelling = {elements + i * size, size};
            uint32_t code = known_code(target, bits, size);
            if (code == DICTIONARY_ABSENT &&
                (only_known || !put_new_label(target, first + i, type, bits, spelling)))
                return false;
            cache[slot].bits = bits;
            cache[slot].code = code == DICTIONARY_ABSENT ? column_code(target, first + i) : code;
        }
        if (wide_codes)
            ((uint32_t *)codes)[first + i] = cache[slot].code;
        else
            ((cutline_label *)codes)[first + i] = (cutline_label)cache[slot].code;
    }
    return true;
}

/* ---- Numbers -------------------------------------------------------------------------------- */

static bool put_floats(column *target, size_t first, const dtype *type, const char *elements,
                       size_t count)
{
    float *restrict cells = (float *)target->cells + first;
    if (type->size == sizeof(float))
        memcpy(cells, elements, count * sizeof(float));
    else if (type->kind == DTYPE_BFLOAT)
        for (size_t i = 0; i < count; i++)
            cells[i] = float_of((uint32_t)bits_at(elements, i, 2) << 16);
    else
        for (size_t i = 0; i < count; i++)
            cells[i] = half_value((uint32_t)bits_at(elements, i, 2));

    int unusable = 0; /* with no early exit, so that it becomes vector code */
    for (size_t i = 0; i < count; i++)
        unusable |= !(fabsf(cells[i]) < INFINITY);
    for (size_t i = 0; unusable && i < count; i++)
        if (!isfinite(cells[i]) && !column_put_number(target, first + i, cells[i]))
            return false;
    return true;
}

/* For a number that may be refused or missing. */
static bool put_doubtful(column *target, size_t cell, const dtype *type, uint64_t bits)
{
    char space[NUMBER_MAX_LENGTH];
    if (type->kind < DTYPE_FLOAT && roles[target->role].ranked) {
        span text = spelled(space, type, bits);
        if (numeral_is_too_large_whole(text, '.'))
            return column_refuse_large_whole(target, cell, text);
    }
    return column_put_number(target, cell, value_of(type, bits, type->size));
}

/* False if one is not finite. It becomes vector code. */
static bool copy_finite_doubles(double *restrict cells, const char *restrict elements, size_t count)
{
    constexpr uint64_t EXPONENT = 0x7FF0'0000'0000'0000;
    uint64_t carries = 0; /* into the sign, from an exponent that has every bit set */
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = bits_at(elements, i, sizeof bits);
        memcpy(cells + i, &bits, sizeof bits);
        carries |= (bits & EXPONENT) + (EXPONENT & -EXPONENT);
    }
    return carries >> 63 == 0;
}

ALWAYS_INLINE bool put_doubles(column *target, size_t first, const dtype *type,
                               const char *elements, size_t count, size_t size)
{
    double *cells = (double *)target->cells + first;
    const dtype local = *type;
    const role_description about = roles[target->role];
    if (size == sizeof(double) && local.kind == DTYPE_FLOAT && !about.rule &&
        copy_finite_doubles(cells, elements, count))
        return true;
    const double bound = local.kind < DTYPE_FLOAT ? NUMBER_MAX_WHOLE : INFINITY;
    for (size_t i = 0; i < count; i++) {
        double value = value_of(&local, bits_at(elements, i, size), size);
        cells[i] = value;
        if (RARELY(!(fabs(value) < bound) || !role_accepts(&about, value)) &&
            !put_doubtful(target, first + i, type, bits_at(elements, i, size)))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool put_sized(column *target, size_t first, const dtype *type, const char *elements,
                             size_t count, size_t size, bool only_known)
{
    if (!column_holds_labels(target))
        return put_doubles(target, first, type, elements, count, size);
    return put_flags(target, first, elements, count, size) ||
           put_labels(target, first, type, elements, count, size, only_known);
}

static bool put_any_size(column *target, size_t first, const dtype *type, const char *elements,
                         size_t count, bool only_known)
{
    switch (type->size) {
    case 1:
        return put_sized(target, first, type, elements, count, 1, only_known);
    case 2:
        return put_sized(target, first, type, elements, count, 2, only_known);
    case 4:
        return put_sized(target, first, type, elements, count, 4, only_known);
    default:
        return put_sized(target, first, type, elements, count, 8, only_known);
    }
}

static bool put_ids(column *target, size_t first, const dtype *type, const char *elements,
                    size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char text[NUMBER_MAX_LENGTH];
        const uint64_t bits = bits_at(elements, i, type->size);
        const bool known = isfinite(value_of(type, bits, type->size));
        if (!column_put_id(target, first + i, known ? spelled(text, type, bits) : (span){"", 0}))
            return false;
    }
    return true;
}

bool tensor_put(column *target, size_t first_cell, const dtype *type, const char *elements,
                size_t count)
{
    if (role_has_texts(target->role))
        return put_ids(target, first_cell, type, elements, count);
    if (!column_holds_labels(target) && target->cell_size == sizeof(float))
        return put_floats(target, first_cell, type, elements, count);
    return put_any_size(target, first_cell, type, elements, count, false);
}

bool tensor_put_known(column *target, size_t first_cell, const dtype *type, const char *elements,
                      size_t count)
{
    return put_any_size(target, first_cell, type, elements, count, true);
}
