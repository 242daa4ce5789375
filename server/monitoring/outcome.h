/* What became of one request: all that the log and the metrics are told. None of it is the
 * client's data, no string needs escaping, and those that it points to last for ever. */
#pragma once

#include <netinet/in.h>
#include <stddef.h>
#include <stdint.h>

constexpr size_t REQUEST_ID_SIZE = 64 + 1;

typedef struct outcome {
    char id[REQUEST_ID_SIZE];
    char client[INET6_ADDRSTRLEN];
    const char *method;
    const char *route;  /* its pattern; NULL if none matched */
    size_t route_index; /* the number of routes if none matched */
    unsigned status;
    const char *code; /* the problem's; NULL on success */
    uint64_t rows, bytes_in, bytes_out;
    int64_t duration;
} outcome;
