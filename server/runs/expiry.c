#include "server/runs/expiry.h"

#include "server/resources/clock.h"
#include "server/runs/option_scope.h"
#include "server/runs/removal.h"

#include <semaphore.h>
#include <stdlib.h>

static constexpr int64_t INTERVAL = 60 * SECOND;

struct expiry {
    run_store *store;
    resources *shared;
    const limits *bounds;
    pthread_t thread;
    atomic_bool stopping;
    sem_t woken;
};

/* A read finds the runs that are due, and each one's write then decides anew. */
static bool find_end(connection *db, run *whole, instant *end)
{
    duration keep = {};
    const bool done =
        run_find(db, whole) && (!whole->id || run_options_keep(db->ctx, whole->options, &keep));
    *end = expiry_at(instant_now(), keep);
    return done;
}

static bool is_due(connection *db, const char *name)
{
    run whole = {.name = name};
    batch_list old = {};
    instant end;
    const bool due =
        find_end(db, &whole, &end) && batches_before(db, &whole, end, &old) && old.count > 0;
    batch_list_free(db->ctx, &old);
    run_free(db->ctx, &whole);
    return due;
}

static bool find_due_runs(connection *db, void *argument)
{
    sqlite3_stmt *row = runs_with_keep(db);
    for (size_t capacity = 0; sql_step(db, row);)
        if (is_due(db, sql_text(row, 0)) &&
            !name_list_append(db->ctx, argument, &capacity, sql_text(row, 0)))
            return false;
    return true;
}

static bool expire(connection *db, void *name)
{
    run whole = {.name = name};
    removed_amount removed = {};
    instant end;
    const bool done = find_end(db, &whole, &end) &&
                      remove_batches_before(db, &whole, end, 0, &removed) && removed.batches > 0 &&
                      run_update(db, &whole);
    run_free(db->ctx, &whole);
    return done;
}

/* What fails is tried again next time. A damaged run says so to whoever reads it. */
static void look(expiry *self)
{
    request_resources lent;
    context ctx = {.limits = self->bounds,
                   .runtime = request_resources_begin(&lent, self->shared, &self->stopping)};
    name_list due = {};
    if (store_read(&ctx, self->store, find_due_runs, &due))
        for (size_t i = 0; i < due.count && !self->stopping; i++)
            (void)store_remove(&ctx, self->store, expire, due.items[i]);
    name_list_free(&ctx, &due);
    request_resources_end(&lent);
}

static void *watch(void *argument)
{
    expiry *self = argument;
    while (!self->stopping) {
        look(self);
        const struct timespec next = clock_timespec(clock_now() + INTERVAL);
        sem_clockwait(&self->woken, CLOCK_MONOTONIC, &next);
    }
    return nullptr;
}

expiry *expiry_start(run_store *store, resources *shared, const limits *bounds)
{
    expiry *self = malloc(sizeof *self);
    if (!self)
        return nullptr;
    *self = (expiry){.store = store, .shared = shared, .bounds = bounds};
    sem_init(&self->woken, 0, 0);
    if (pthread_create(&self->thread, nullptr, watch, self) == 0)
        return self;
    free(self);
    return nullptr;
}

void expiry_stop(expiry *self)
{
    if (!self)
        return;
    self->stopping = true;
    sem_post(&self->woken);
    pthread_join(self->thread, nullptr);
    sem_destroy(&self->woken);
    free(self);
}
