/* The part of a text body that is in memory. Readers take whole records from its front. */
#pragma once

#include "api/base/context.h"

/* BYTES_MARGIN zeros lie before `begin` and after `end`, so scans need not check for either. */
typedef struct window {
    const char *begin, *at, *end; /* `at` is the first byte that no reader has taken */
    bool last;                    /* the body ends at `end` */
    size_t size;                  /* how much is gathered before it is read */
    uint64_t bytes_before;
    uint64_t lines_before;
    char line_end; /* the byte by which lines are counted; 0 where they are not */
} window;

typedef enum progress : uint8_t {
    READ_FAILED,
    READ_MORE,  /* the next record does not end in this window, and nothing of it was taken */
    READ_LATER, /* other threads are reading ahead: leave the window as it is, and call again */
    READ_ON,
    READ_DONE
} progress;

static inline progress progress_if(bool succeeded)
{
    return succeeded ? READ_ON : READ_FAILED;
}

/* The line of `at`, from 1; -1 where lines are not known. */
int64_t window_line(const window *text, const char *at);

/* Gives the problem the line of `at`, where lines are known. Returns READ_FAILED. */
progress window_locate(const window *text, const char *at, problem *failure);

/* A reader of one text format. */
typedef struct parser parser;
struct parser {
    /* Reads all it can. In the last window it never gives READ_MORE. */
    progress (*read)(parser *self, window *text);
    void (*close)(parser *self);
};
