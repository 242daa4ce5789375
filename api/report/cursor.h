/* Walks the fields that one evaluation's reply holds. */
#pragma once

#include "api/report/field.h"

/* The reply as a whole, with what the request's `fields` chose. */
cursor cursor_at_root(const evaluation *result);

/* The report of the batch, or of one of the models. */
cursor cursor_at_report(const evaluation *result, size_t index);

/* Steps `member`, which starts with no field, through those of an object that is not null. */
bool cursor_next_member(const cursor *object, cursor *member);

/* A member of an object, whether the reply holds it or not. That of null is null. */
cursor cursor_member(const cursor *object, const field *member);

/* One of a list's `length` items. */
cursor cursor_item(const cursor *list, size_t index);

/* Writes the name of a list's entry after the first `length` bytes of a dotted path, as far as it
 * fits in `size`, and returns the new length. */
size_t cursor_name_entry(const cursor *entry, char *path, size_t size, size_t length);

/* `path` names list entries by their group, label or name, or else by their index, as in
 * groups.north.auroc. It may hold users' text, and lasts for the call. */
typedef void leaf_visitor(void *argument, const char *path, const cursor *leaf);

/* Visits what is neither an object nor a list of objects, or is null, but for the warnings and the
 * names of entries. */
void cursor_each_leaf(const cursor *object, leaf_visitor *visit, void *argument);
