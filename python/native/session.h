/* What one evaluation takes from the process, and how it runs without the GIL. */
#pragma once

#include "python/native/error.h"

#include "server/resources/runtime.h"

/* It must stay in place until it ends. */
typedef struct session {
    request_resources resources; /* first, so that the runtime's context is also the session */
    context ctx;
    PyThreadState *released; /* the caller's, while it has let go of the GIL */
    pthread_t caller;
    int64_t next_poll;
    atomic_bool interrupted;
} session;

/* False with an exception set. */
[[nodiscard]] bool session_begin(session *self);

/* After the last block is freed. A session that is all zero has not begun. */
void session_end(session *self);

/* Between these, other Python threads run, and a signal whose handler raises cancels the work. The
 * second takes the work's outcome, and gives false with an exception set. */
void session_release_gil(session *self);
[[nodiscard]] bool session_take_gil(session *self, bool done);

/* Raises the context's problem. Returns NULL. */
PyObject *session_raise(session *self);
