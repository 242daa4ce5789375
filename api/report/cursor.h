/* Walks the fields that one evaluation's reply holds. */
#pragma once

#include "api/report/field.h"

/* The reply as a whole, with what the request's `fields` chose. */
cursor cursor_at_root(const evaluation *result);

/* Steps `member`, which starts with no field, through those of an object that is not null. */
bool cursor_next_member(const cursor *object, cursor *member);

/* A member of an object, whether the reply holds it or not. That of null is null. */
cursor cursor_member(const cursor *object, const field *member);

/* One of a list's `length` items. */
cursor cursor_item(const cursor *list, size_t index);

/* `path` names list entries by their group, label or name, or else by their index, as in
 * groups.north.auroc. It may hold users' text, and lasts for the call. */
typedef void leaf_visitor(void *argument, const char *path, const cursor *leaf);

/* Visits what is neither an object nor a list of objects, or is null, but for the warnings and the
 * names of entries. */
void cursor_each_leaf(const cursor *object, leaf_visitor *visit, void *argument);
