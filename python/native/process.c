#include "python/native/process.h"

#include "server/settings.h"

#include <pthread.h>

static process current;
static bool lost_workers;

static void before_fork()
{
    resources_lock_for_fork(current.shared);
}

static void in_parent()
{
    resources_unlock_after_fork(current.shared);
}

/* Most children never evaluate, so they get no threads until they do. */
static void in_child()
{
    resources_unlock_after_fork(current.shared);
    lost_workers = true;
}

static bool start(problem *failure)
{
    settings chosen;
    if (!settings_load(&chosen, SETTINGS_COMPUTING, failure))
        return false;
    current.limits = chosen.limits;
    current.shared = resources_create_embedded((unsigned)chosen.threads, chosen.memory_budget);
    if (current.shared && pthread_atfork(before_fork, in_parent, in_child) == 0)
        return true;
    resources_destroy(current.shared);
    current.shared = nullptr;
    return problem_out_of_memory(failure);
}

const process *process_get(problem *failure)
{
    if (!current.shared && !start(failure))
        return nullptr;
    if (lost_workers && !resources_restart_in_child(current.shared)) {
        problem_out_of_memory(failure);
        return nullptr;
    }
    lost_workers = false;
    return &current;
}
