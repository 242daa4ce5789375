#include "api/report/field.h"

#include <string.h>

const field *field_members(const field *parent)
{
    while (parent->kind == FIELD_LIST)
        parent = parent->members;
    return parent->kind == FIELD_OBJECT ? parent->members : nullptr;
}

const field *field_named(const field *members, const char *name)
{
    for (; members->name; members++)
        if (strcmp(members->name, name) == 0)
            return members;
    return nullptr;
}
