#include "python/native/session.h"

#include "python/native/process.h"
#include "server/resources/arrow_module.h"
#include "server/resources/clock.h"

#include <unistd.h>

/* Taking the GIL may cost a wait of 5 ms, so it is done seldom. */
static constexpr int64_t POLL_INTERVAL = SECOND / 10;

static void poll_signals(session *self)
{
    /* Only the main thread runs handlers. Another that asked for the GIL while Python shuts down
     * would be ended on the spot, with workers still using its stack. */
    if (gettid() != getpid()) {
        self->next_poll = INT64_MAX;
        return;
    }
    PyEval_RestoreThread(self->released);
    self->interrupted = PyErr_CheckSignals() != 0;
    self->released = PyEval_SaveThread();
    self->next_poll = clock_now() + POLL_INTERVAL;
}

/* Workers ask too, but they have no state in Python. */
static bool is_interrupted(void *state)
{
    session *self = state;
    if (!self->interrupted && pthread_equal(pthread_self(), self->caller) && self->released &&
        clock_now() > self->next_poll)
        poll_signals(self);
    return self->interrupted;
}

bool session_begin(session *self)
{
    const process *host = process_get(&self->ctx.problem);
    if (!host)
        return raise_problem(&self->ctx.problem);
    self->ctx.limits = &host->limits;
    self->ctx.runtime = request_resources_begin(&self->resources, host->shared, nullptr);
    self->ctx.runtime.cancelled = is_interrupted;
    self->ctx.background = &resources_background;
    self->ctx.decode_arrow = arrow_module_decode;
    return true;
}

void session_end(session *self)
{
    if (self->resources.shared)
        request_resources_end(&self->resources);
}

void session_release_gil(session *self)
{
    self->caller = pthread_self();
    self->next_poll = clock_now() + POLL_INTERVAL;
    self->released = PyEval_SaveThread();
}

bool session_take_gil(session *self, bool done)
{
    PyEval_RestoreThread(self->released);
    self->released = nullptr;
    return (done && !self->interrupted) || session_raise(self);
}

PyObject *session_raise(session *self)
{
    request_resources_explain(&self->resources, &self->ctx.problem);
    return raise_problem(&self->ctx.problem);
}
