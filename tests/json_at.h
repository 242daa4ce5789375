/* Finds a value inside JSON. */
#pragma once

#include <jansson.h>
#include <string.h>

/* The value at a path such as "recommended.threshold" or "classes.0.label"; NULL if absent. */
static inline json_t *json_at(json_t *value, const char *path)
{
    while (value && *path) {
        size_t length = strcspn(path, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(path, nullptr, 10))
                                     : json_object_getn(value, path, length);
        path += length + (path[length] == '.');
    }
    return value;
}
