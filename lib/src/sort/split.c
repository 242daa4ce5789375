#include "sort/split.h"

size_t cl_split(cl_splitting work, size_t count, size_t size)
{
    return size == sizeof(cl_entry)
               ? cl_split_one_by_one(work, (cl_range){0, count}, 0, sizeof(cl_entry))
               : cl_split_one_by_one(work, (cl_range){0, count}, 0, sizeof(cl_narrow_entry));
}
