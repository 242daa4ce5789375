#include "sort/split.h"

size_t cl_split([[maybe_unused]] const cl_job *job, cl_splitting work, size_t count, size_t size)
{
#ifdef CL_HAS_CLONES
    if (cl_may_use_avx2(job))
        return cl_split_avx2(work, count, size);
#endif
    return size == sizeof(cl_entry)
               ? cl_split_one_by_one(work, (cl_range){0, count}, 0, sizeof(cl_entry))
               : cl_split_one_by_one(work, (cl_range){0, count}, 0, sizeof(cl_narrow_entry));
}
