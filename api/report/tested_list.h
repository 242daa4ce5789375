/* The fields that a comparison tests, as the library takes them and as the reply names them. */
#pragma once

#include <cutline/cutline.h>

typedef struct tested_field {
    char *path;  /* as it was given */
    char *name;  /* with the entry of a list: classes.cat.f1, or points.0.recall */
    bool amount; /* people read it as one, and not as a rate */
} tested_field;

typedef struct tested_list {
    size_t count;
    tested_field *fields;
    cutline_field *places;
} tested_list;
