/* The words in which the tables of fields are written. HOLDER is the struct that a table reads. */
#pragma once

#include "api/report/field.h"

/* Moves to what the value points to. */
void find_pointee(cursor *at);
void find_names(cursor *at);
void find_name(cursor *at);

// clang-format off
#define NAME(word) .name = #word, .name_length = sizeof #word - 1
#define KIND_OF(member) _Generic(((HOLDER *)nullptr)->member,                                      \
    double: FIELD_NUMBER, size_t: FIELD_COUNT, bool: FIELD_FLAG, cutline_interval: FIELD_INTERVAL)

/* A value that the holder has as `member`, under that name or another. */
#define VALUE_AT(word, member, ...)                                                                \
    {NAME(word), .kind = KIND_OF(member), .offset = offsetof(HOLDER, member), __VA_ARGS__}
#define VALUE(member, ...) VALUE_AT(member, member, __VA_ARGS__)

/* A value that a function finds. */
#define FOUND(word, kind_, finder, ...) {NAME(word), .kind = (kind_), .find = (finder), __VA_ARGS__}

/* An object that reads the holder itself, or its `member`. */
#define OBJECT(word, fields, ...) {NAME(word), .kind = FIELD_OBJECT, .members = (fields), __VA_ARGS__}
#define OBJECT_AT(word, member, fields, ...)                                                       \
    OBJECT(word, fields, .offset = offsetof(HOLDER, member), __VA_ARGS__)

/* A list. `finder` gives its length, and the item's own finder the value at the cursor's index. */
#define LIST(word, finder, item, ...) FOUND(word, FIELD_LIST, finder, .members = (item), __VA_ARGS__)
#define ITEM_OF(kind_, finder, ...) (&(const field){.kind = (kind_), .find = (finder), __VA_ARGS__})
#define ENTRY(finder, fields) ITEM_OF(FIELD_OBJECT, finder, .members = (fields))

/* A name_list. */
#define NAMES(word, member, ...)                                                                   \
    LIST(word, find_names, ITEM_OF(FIELD_TEXT, find_name), .offset = offsetof(HOLDER, member), __VA_ARGS__)

#define PART(name) CUTLINE_PART(name)
#define MORE .sense = MORE_IS_BETTER
#define LESS .sense = LESS_IS_BETTER
#define AMOUNT .unit = UNIT_AMOUNT
#define EXACT .unit = UNIT_EXACT
// clang-format on
