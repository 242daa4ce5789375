#include "api/report/cursor.h"

#include "api/report/fields/schema.h"

#include <stdio.h>

cursor cursor_at_root(const evaluation *result)
{
    const selection *named = result->fields;
    return (cursor){.field = schema_root(result->model_names),
                    .value =
                        result->comparison ? (const void *)result->comparison : result->reports,
                    .result = result,
                    .report = result->reports,
                    .holding = conditions_of(result),
                    .named = named,
                    .whole = !named || named->whole,
                    .parts = named ? named->parts : CUTLINE_ALL_PARTS};
}

cursor cursor_at_report(const evaluation *result, size_t index)
{
    cursor at = cursor_at_root(result);
    at.field = schema_root(false);
    at.value = at.report = &result->reports[index];
    at.index = index;
    at.named = nullptr;
    at.whole = true;
    return at;
}

static void descend(cursor *at, const field *child)
{
    at->field = child;
    at->value = (const char *)at->value + child->offset;
    if (child->find)
        child->find(at);
}

static const selection *named_member(const selection *parent, const field *member)
{
    const selection *named = parent ? parent->members : nullptr;
    while (named && named->field != member)
        named = named->next;
    return named;
}

bool cursor_next_member(const cursor *object, cursor *member)
{
    for (const field *next = member->field ? member->field + 1 : object->field->members; next->name;
         next++) {
        const selection *named = named_member(object->named, next);
        bool usual =
            (object->whole || next->always) && !((next->needs | next->usual) & ~object->holding);
        if (!named && !usual)
            continue;
        *member = *object;
        member->named = named;
        member->whole = usual || named->whole;
        if (named && named->parts)
            member->parts = named->parts | (usual ? object->parts : 0);
        descend(member, next);
        if (named || !next->optional || member->length > 0)
            return true;
    }
    return false;
}

cursor cursor_member(const cursor *object, const field *member)
{
    cursor at = *object;
    at.field = member;
    at.named = nullptr;
    at.whole = true;
    if (at.value)
        descend(&at, member);
    return at;
}

cursor cursor_item(const cursor *list, size_t index)
{
    cursor item = *list;
    item.index = index;
    descend(&item, list->field->members);
    return item;
}

typedef struct leaf_walk {
    leaf_visitor *visit;
    void *argument;
    char path[4096];
} leaf_walk;

static size_t extend_path(char *path, size_t size, size_t length, const char *step)
{
    size_t room = size - length;
    size_t added = (size_t)snprintf(path + length, room, "%s%s", length ? "." : "", step);
    return length + (added < room ? added : room - 1);
}

static size_t extend_by_name(char *path, size_t size, size_t length, const cursor *name)
{
    if (name->field->kind == FIELD_LIST) {
        for (size_t i = 0; i < name->length; i++) {
            cursor value = cursor_item(name, i);
            length = extend_by_name(path, size, length, &value);
        }
        return length;
    }
    const char *text = name->field->kind == FIELD_TEXT || !name->value
                           ? name->value
                           : ((const label *)name->value)->text;
    return text ? extend_path(path, size, length, text) : length;
}

size_t cursor_name_entry(const cursor *entry, char *path, size_t size, size_t length)
{
    size_t start = length;
    bool has_members = entry->value && entry->field->kind == FIELD_OBJECT;
    for (cursor name = {};
         has_members && cursor_next_member(entry, &name) && field_names_its_entry(name.field);)
        length = extend_by_name(path, size, length, &name);
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", entry->index);
    return length > start ? length : extend_path(path, size, length, digits);
}

static void walk_leaves(leaf_walk *walk, size_t length, const cursor *at)
{
    if (!at->value || !field_members(at->field)) {
        walk->visit(walk->argument, walk->path, at);
    } else if (at->field->kind == FIELD_LIST) {
        for (size_t i = 0; i < at->length; i++) {
            cursor entry = cursor_item(at, i);
            walk_leaves(walk, cursor_name_entry(&entry, walk->path, sizeof walk->path, length),
                        &entry);
        }
    } else {
        for (cursor member = {}; cursor_next_member(at, &member);)
            if (member.field->kind != FIELD_WARNINGS && !field_names_its_entry(member.field))
                walk_leaves(walk,
                            extend_path(walk->path, sizeof walk->path, length, member.field->name),
                            &member);
    }
}

void cursor_each_leaf(const cursor *object, leaf_visitor *visit, void *argument)
{
    walk_leaves(&(leaf_walk){.visit = visit, .argument = argument}, 0, object);
}
