/* What all requests of one `cutline serve` share. */
#pragma once

#include "server/resources/runtime.h"
#include "server/settings.h"

#include <stdatomic.h>

typedef struct service {
    settings settings; /* a token is set whether it came from a flag or from a file */
    const struct route *routes;
    size_t route_count;
    bool on_loopback; /* only this machine can connect */
    atomic_bool draining;
    _Atomic uint64_t next_request_id;
    char *token_text, *read_token_text, *tls_certificate, *tls_key; /* NULL where not set */
    resources *resources;
    struct request_log *log; /* NULL when off */
    struct counters *counters;
    struct run_store *runs; /* NULL when off, as these two are then */
    struct result_cache *results;
    struct expiry *expiry;
} service;
