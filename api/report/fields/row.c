#include "api/report/fields/row.h"

void find_pointee(cursor *at)
{
    at->value = *(const void *const *)at->value;
}

void find_names(cursor *at)
{
    at->length = ((const name_list *)at->value)->count;
}

void find_name(cursor *at)
{
    at->value = ((const name_list *)at->value)->items[at->index];
}
