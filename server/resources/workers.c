/* A parallel-for that any number of callers share. */
#include "server/resources/workers.h"

#include "server/resources/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>

/* A large request's calls come in quick succession, and waking a sleeping core takes a good part
 * of one. So a thread that runs out of work stays awake for this long. */
static constexpr int64_t SPIN_TIME = 200 * MICROSECOND;

/* Each thread starts on the same share of every job, and helps with the other shares when its own
 * is done. Successive passes over an array then find most of it in their own core's cache. */
static constexpr size_t MOST_SHARES = 32;

typedef struct share {
    alignas(64) atomic_size_t next;
    size_t end;
} share;

typedef struct job {
    share shares[MOST_SHARES];
    size_t share_count;
    void (*task)(void *argument, size_t index);
    void *argument;
    atomic_bool all_taken;
    atomic_uint helpers;
    LIST_ENTRY(job) link;
} job;

/* `lock` guards `jobs`, `stopping`, `avoided_core` and `started`, and every change to `posts` and
 * to a job's `helpers`. A worker joins only a job that is listed, and a caller returns only when
 * its job is unlisted and has no helper. */
struct workers {
    pthread_mutex_t lock;
    pthread_cond_t posted, helper_left;
    LIST_HEAD(, job) jobs;
    atomic_uint posts;
    bool stopping;
    int avoided_core;
    unsigned count, started;
    pthread_t threads[];
};

/* The caller's index is 0. */
static void run_tasks(job *work, unsigned thread_index)
{
    for (size_t turn = 0; turn < work->share_count && !work->all_taken; turn++) {
        share *tasks = &work->shares[(thread_index + turn) % work->share_count];
        for (size_t i; (i = atomic_fetch_add(&tasks->next, 1)) < tasks->end;)
            work->task(work->argument, i);
    }
    work->all_taken = true;
}

static job *least_helped_job(workers *pool)
{
    job *best = nullptr;
    for (job *work = LIST_FIRST(&pool->jobs); work; work = LIST_NEXT(work, link))
        if (!work->all_taken && (!best || work->helpers < best->helpers))
            best = work;
    return best;
}

/* This and await_job are entered and left with the lock held. */
static void help_with(workers *pool, job *work, unsigned thread_index)
{
    work->helpers++;
    pthread_mutex_unlock(&pool->lock);
    run_tasks(work, thread_index);
    pthread_mutex_lock(&pool->lock);
    if (--work->helpers == 0)
        pthread_cond_broadcast(&pool->helper_left);
}

static void await_job(workers *pool)
{
    unsigned seen = pool->posts;
    pthread_mutex_unlock(&pool->lock);
    for (int64_t end = clock_now() + SPIN_TIME; pool->posts == seen && clock_now() < end;)
        sched_yield(); /* so that the wait takes nothing from a thread that has work */
    pthread_mutex_lock(&pool->lock);
    while (pool->posts == seen && !pool->stopping)
        pthread_cond_wait(&pool->posted, &pool->lock);
}

static void *run_worker(void *argument)
{
    workers *pool = argument;
    pthread_mutex_lock(&pool->lock);
    const unsigned thread_index = ++pool->started;
    while (!pool->stopping) {
        job *work = least_helped_job(pool);
        if (work)
            help_with(pool, work, thread_index);
        else
            await_job(pool);
    }
    pthread_mutex_unlock(&pool->lock);
    return nullptr;
}

/* The kernel often wakes a worker on its caller's core, and leaves the two to take turns there for
 * milliseconds while another core idles. A refusal costs only that time. */
static void avoid_callers_core(workers *pool)
{
    int core = sched_getcpu();
    cpu_set_t others;
    if (core < 0 || core == pool->avoided_core || sched_getaffinity(0, sizeof others, &others) != 0)
        return;
    pool->avoided_core = core;
    CPU_CLR((unsigned)core, &others);
    for (unsigned i = 0; i < pool->count; i++)
        pthread_setaffinity_np(pool->threads[i], sizeof others, &others);
}

static void post(workers *pool, job *work, size_t helpers_wanted)
{
    pthread_mutex_lock(&pool->lock);
    if (LIST_EMPTY(&pool->jobs))
        avoid_callers_core(pool);
    LIST_INSERT_HEAD(&pool->jobs, work, link);
    pool->posts++;
    pthread_mutex_unlock(&pool->lock);
    for (size_t woken = 0; woken < pool->count && woken < helpers_wanted; woken++)
        pthread_cond_signal(&pool->posted);
}

static void withdraw(workers *pool, job *work)
{
    /* No yielding here: on a busy core that would cost the request a whole time slice. */
    for (int64_t end = clock_now() + SPIN_TIME; work->helpers > 0 && clock_now() < end;)
        continue;
    pthread_mutex_lock(&pool->lock);
    LIST_REMOVE(work, link);
    while (work->helpers > 0)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void share_out(const workers *pool, job *work, size_t count)
{
    work->share_count = pool->count < MOST_SHARES ? pool->count + 1 : MOST_SHARES;
    for (size_t i = 0; i < work->share_count; i++) {
        atomic_init(&work->shares[i].next, count * i / work->share_count);
        work->shares[i].end = count * (i + 1) / work->share_count;
    }
}

void workers_run(workers *pool, size_t count, void (*task)(void *argument, size_t index),
                 void *argument)
{
    job work = {.task = task, .argument = argument};
    share_out(pool, &work, count);
    bool shared = count > 1 && pool->count > 0;
    if (shared)
        post(pool, &work, count - 1);
    run_tasks(&work, 0);
    if (shared)
        withdraw(pool, &work);
}

workers_job *workers_begin(workers *pool, size_t count, void (*task)(void *argument, size_t index),
                           void *argument)
{
    job *work = pool->count > 0 ? aligned_alloc(alignof(job), sizeof *work) : nullptr;
    if (!work) {
        workers_run(pool, count, task, argument);
        return nullptr;
    }
    *work = (job){.task = task, .argument = argument};
    share_out(pool, work, count);
    post(pool, work, count);
    return work;
}

void workers_finish(workers *pool, workers_job *work)
{
    run_tasks(work, 0);
    withdraw(pool, work);
    free(work);
}

workers *workers_start(unsigned count)
{
    workers *pool = calloc(1, sizeof *pool + count * sizeof *pool->threads);
    if (!pool)
        return nullptr;
    pool->avoided_core = -1;
    pthread_mutex_init(&pool->lock, nullptr);
    pthread_cond_init(&pool->posted, nullptr);
    pthread_cond_init(&pool->helper_left, nullptr);
    for (; pool->count < count; pool->count++) {
        if (pthread_create(&pool->threads[pool->count], nullptr, run_worker, pool) != 0) {
            workers_stop(pool);
            return nullptr;
        }
    }
    return pool;
}

void workers_stop(workers *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->count; i++)
        pthread_join(pool->threads[i], nullptr);
    pthread_cond_destroy(&pool->helper_left);
    pthread_cond_destroy(&pool->posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
