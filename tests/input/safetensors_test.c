/* Tensors of every type, and headers that lie. */
#include "tests/input/example.h"

#include <criterion/criterion.h>
#include <stdcountof.h>
#include <stdio.h>

typedef struct typed {
    const char *name;
    size_t size;
    uint64_t bits[2];
    const char *values;
} typed;

static void check_file(const char *header, const void *data, size_t size, example given)
{
    char body[1024];
    uint64_t length = strlen(header);
    memcpy(mempcpy(mempcpy(body, &length, 8), quoted(header), length), data, size);
    given.body = body;
    given.length = 8 + length + size;
    check_example(given, BODY_UNKNOWN);
}

Test(safetensors, reads_every_type_as_labels_and_as_scores)
{
    static const typed types[] = {
        {"U8", 1, {255, 0}, "255,0"},
        {"I8", 1, {255, 1}, "-1,1"},
        {"U16", 2, {65535, 2}, "65535,2"},
        {"I16", 2, {0x8000, 2}, "-32768,2"},
        {"U32", 4, {0xFFFFFFFF, 3}, "4294967295,3"},
        {"I32", 4, {0xFFFFFFFE, 3}, "-2,3"},
        {"U64", 8, {UINT64_C(1) << 40, 0}, "1099511627776,0"},
        {"I64", 8, {UINT64_MAX, UINT64_MAX}, "-1,-1"},
        {"F16", 2, {0xC100, 0x0001}, "-2.5,5.960464477539063e-08"},
        {"F16", 2, {0x7BFF, 0x3555}, "65504,0.333251953125"},
        {"BF16", 2, {0x3F80, 0xBE20}, "1,-0.15625"},
        {"F32", 4, {0x3DCCCCCD, 0}, "0.10000000149011612,0"},
        {"F64", 8, {0x3FB999999999999A, 0x3FF0000000000000}, "0.1,1"},
    };
    for (const typed *type = types; type < types + countof(types); type++) {
        char header[256], outcome[128], data[32];
        size_t size = type->size;
        for (size_t i = 0; i < 4; i++)
            memcpy(data + i * size, &type->bits[i % 2], size);
        snprintf(header, sizeof header,
                 "{'labels':{'dtype':'%s','shape':[2],'data_offsets':[%zu,%zu]},"
                 "'scores':{'dtype':'%s','shape':[2,1],'data_offsets':[0,%zu]}}  ",
                 type->name, 2 * size, 4 * size, type->name, 2 * size);
        snprintf(outcome, sizeof outcome, "labels=%s scores=%s", type->values, type->values);
        check_file(header, data, 4 * size, (example){.outcome = outcome});
    }
}

Test(safetensors, refuses_whole_scores_that_would_round)
{
    const char *header = "{'y':{'dtype':'U8','shape':[2],'data_offsets':[16,18]},"
                         "'score':{'dtype':'I64','shape':[2],'data_offsets':[0,16]}}";
    int64_t data[] = {INT64_C(1) << 53, -(INT64_C(1) << 53), 1};
    check_file(header, data, 18,
               (example){.outcome = "labels=1,0 scores=9007199254740992,-9007199254740992"});
    data[1]--;
    check_file(header, data, 18,
               (example){.outcome = "!invalid_value column=score row=1", "-9007199254740993"});
}

#define TENSOR(name, type, shape, offsets)                                                         \
    "'" name "':{'dtype':'" type "','shape':[" shape "],'data_offsets':[" offsets "]}"
#define Y TENSOR("y", "BOOL", "2", "0,2")
#define WITH_SCORES(type, shape, offsets) "{" Y "," TENSOR("score", type, shape, offsets) "}"

Test(safetensors, reads_matrices_and_named_columns)
{
    static const char data[] = "\1\0"
                               "\0\x3C\0\x40\0\x7E\0\x44"; /* 1, 2, NaN, 4 */
    check_file(WITH_SCORES("F16", "2,2", "2,10"), data, 10,
               (example){.outcome = "labels=true scores=1|2 dropped=1", .query = "missing=drop"});
    check_file(WITH_SCORES("F16", "2,2", "2,10"), data, 10,
               (example){.outcome = "!missing_value column=score row=1"});
    check_file("{'__metadata__':{'a':'b'}," Y "," TENSOR("a", "F16", "2", "2,6") "," TENSOR(
                   "b", "U8", "2", "6,8") "," TENSOR("x", "F8_E4M3", "1,1,2", "8,10") "}",
               data, 10,
               (example){.outcome = "labels=true,false scores=1|0,2|126 named=a,b ignored=x",
                         .query = "scores=a,b"});
    check_file(WITH_SCORES("F16", "2", "2,6"), "\1\0\0\0\0\x7C", 6,
               (example){.outcome = "!invalid_value column=score row=1"});
}

Test(safetensors, checks_every_offset_and_shape)
{
    static const struct {
        const char *header, *outcome;
    } faults[] = {
        {WITH_SCORES("U8", "2", "1,3"), "!malformed_body"},
        {WITH_SCORES("U8", "2", "3,5"), "!malformed_body"},
        {WITH_SCORES("U8", "2", "4,2"), "!malformed_body"},
        {WITH_SCORES("U8", "3", "2,4"), "!malformed_body"},
        {WITH_SCORES("U8", "-2", "2,4"), "!malformed_body"},
        {WITH_SCORES("U8", "3", "2,5"), "!malformed_body"},
        {WITH_SCORES("U8", "1", "2,3"), "!malformed_body"},
        {WITH_SCORES("U8", "6148914691236517206,3", "2,4"), "!malformed_body"},
        {WITH_SCORES("U8", "300000000", "2,300000002"), "!limit_exceeded"},
        {WITH_SCORES("U8", "2,1,1,1,1,1,1,1,1", "2,4"), "!shape_mismatch column=score"},
        {WITH_SCORES("U8", "1,2", "2,4"), "!shape_mismatch column=score"},
        {WITH_SCORES("C64", "2", "2,4"), "!unsupported_format column=score"},
        {"{" Y "," Y "}", "!ambiguous_column"},
        {"{" Y, "!malformed_body"},
        {"{" Y ",'score':7}", "!malformed_body"},
        {"{}", "!missing_column"},
    };
    for (size_t i = 0; i < countof(faults); i++)
        check_file(faults[i].header, "\1\0\1\2", 4, (example){.outcome = faults[i].outcome});
}

Test(safetensors, moves_the_class_axis_last)
{
    const char *header =
        "{" TENSOR("y", "U8", "1,3", "0,3") "," TENSOR("score", "U8", "1,2,3", "3,9") "}";
    check_file(header, "\0\1\0\1\2\3\4\5\6", 9,
               (example){.outcome = "labels=0,1,0 scores=1|4,2|5,3|6"});
}
