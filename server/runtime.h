/* The process's threads and memory, lent to each request as a cutline_runtime. */
#ifndef SERVER_RUNTIME_H
#define SERVER_RUNTIME_H

#include <cutline/cutline.h>

typedef struct resources resources;

/* 0 takes the default from the cgroup or the machine. NULL on failure. */
resources *resources_create(unsigned threads, uint64_t memory_budget);
void resources_destroy(resources *shared);

/* A runtime that is never cancelled, for the command line and benchmarks. */
cutline_runtime resources_runtime(resources *shared);

#endif
