/* The process's threads and memory, lent to each request as a cutline_runtime. */
#pragma once

#include "api/base/context.h"
#include "server/resources/slab.h"

#include <cutline/cutline.h>

typedef struct resources resources;

/* 0 takes the default from the cgroup or the machine. NULL on failure. */
[[nodiscard]] resources *resources_create(unsigned threads, uint64_t memory_budget);

/* The same inside another's program, whose settings for malloc are left as they are. */
[[nodiscard]] resources *resources_create_embedded(unsigned threads, uint64_t memory_budget);

/* For pthread_atfork, so that no lock is copied while another thread holds it. A child has no
 * workers, and must restart them before it uses the resources. */
void resources_lock_for_fork(resources *shared);
void resources_unlock_after_fork(resources *shared);
[[nodiscard]] bool resources_restart_in_child(resources *shared);

/* NULL is allowed. */
void resources_destroy(resources *shared);

/* Before any request: takes a part of the budget away from them. */
void resources_set_aside(resources *shared, uint64_t bytes);

unsigned resources_threads(const resources *shared);
uint64_t resources_memory_budget(const resources *shared);
uint64_t resources_memory_used(resources *shared);

/* Gives memory that has lain unused for a few seconds back to the system. For one thread to call
 * now and then. */
void resources_release_idle(resources *shared);

/* One request's use of the resources. It must stay in place until it ends. */
typedef struct request_resources {
    resources *shared;
    account memory;
    slab first_blocks;
    const atomic_bool *cancelled;
} request_resources;

/* `cancelled` may be NULL. */
cutline_runtime request_resources_begin(request_resources *self, resources *shared,
                                        const atomic_bool *cancelled);

/* Turns "try again" into a limit's refusal if the request outgrew the whole budget. */
void request_resources_explain(const request_resources *self, problem *failure);

/* After the last block is freed. */
void request_resources_end(request_resources *self);

/* The same for a process that has one job, never cancelled: the command line and benchmarks. */
cutline_runtime resources_runtime(resources *shared);
void resources_explain(const resources *shared, problem *failure);

/* Goes with either runtime. */
extern const background resources_background;
