/* The shared parallel-for. */
#include "server/resources/workers.h"

#include <criterion/criterion.h>
#include <pthread.h>

TestSuite(workers, .timeout = 60);

static constexpr size_t MOST_TASKS = 64;

static void count_visit(void *visits, size_t index)
{
    ((int *)visits)[index]++;
}

/* Returns NULL if some task did not run exactly once. */
static void *run_many_loops(void *pool)
{
    for (size_t round = 0; round < 300; round++) {
        int visits[MOST_TASKS] = {};
        size_t count = round % MOST_TASKS;
        workers_job *begun = nullptr;
        if (round % 3)
            workers_run(pool, count, count_visit, visits);
        else
            begun = workers_begin(pool, count, count_visit, visits);
        if (begun)
            workers_finish(pool, begun);
        for (size_t i = 0; i < MOST_TASKS; i++)
            if (visits[i] != (i < count))
                return nullptr;
    }
    return pool;
}

Test(workers, run_each_task_of_each_caller_once)
{
    for (unsigned count = 0; count < 4; count++) {
        workers *pool = workers_start(count);
        pthread_t callers[4];
        for (size_t i = 0; i < 4; i++)
            pthread_create(&callers[i], nullptr, run_many_loops, pool);
        for (size_t i = 0; i < 4; i++) {
            void *verdict;
            pthread_join(callers[i], &verdict);
            cr_expect(verdict);
        }
        workers_stop(pool);
    }
}

typedef struct blockade {
    workers *pool;
    pthread_barrier_t meeting;
} blockade;

static void meet_twice(void *argument, size_t index)
{
    (void)index;
    blockade *held = argument;
    pthread_barrier_wait(&held->meeting);
    pthread_barrier_wait(&held->meeting);
}

static void *occupy_every_thread(void *argument)
{
    blockade *held = argument;
    workers_run(held->pool, 3, meet_twice, held);
    return nullptr;
}

Test(workers, all_help_one_caller_and_still_hold_up_no_other)
{
    blockade held = {.pool = workers_start(2)};
    pthread_barrier_init(&held.meeting, nullptr, 4);
    pthread_t caller;
    pthread_create(&caller, nullptr, occupy_every_thread, &held);

    pthread_barrier_wait(&held.meeting);
    cr_expect(run_many_loops(held.pool));
    pthread_barrier_wait(&held.meeting);

    pthread_join(caller, nullptr);
    workers_stop(held.pool);
}

Test(workers, run_begun_tasks_while_the_caller_goes_on)
{
    blockade held = {.pool = workers_start(2)};
    pthread_barrier_init(&held.meeting, nullptr, 3);
    workers_job *begun = workers_begin(held.pool, 2, meet_twice, &held);
    cr_assert(begun);

    pthread_barrier_wait(&held.meeting);
    cr_expect(run_many_loops(held.pool));
    pthread_barrier_wait(&held.meeting);

    workers_finish(held.pool, begun);
    workers_stop(held.pool);
}
