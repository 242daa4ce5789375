/* What all requests of one `cutline serve` share. */
#ifndef SERVER_SERVICE_H
#define SERVER_SERVICE_H

#include "server/runtime.h"
#include "server/settings.h"

#include <stdatomic.h>

typedef struct service {
    settings settings; /* `token` is set whether it came from a flag or from a file */
    bool on_loopback;  /* only this machine can connect */
    atomic_bool draining;
    resources *resources;
    struct request_log *log; /* NULL when off */
    struct counters *counters;
    struct run_store *runs; /* NULL when off */
} service;

#endif
