/* Reads a sequence of records (array elements, row objects or lines) on all cores. */
#pragma once

#include "api/input/fast_path/pattern.h"
#include "api/input/scan/window.h"

constexpr size_t MOST_SLICES = 16;

typedef struct slice {
    const char *start;
    size_t first_row;
    text_range part;
} slice;

typedef struct lookahead {
    const pattern *layout;
    const char *end;
    const char *earliest; /* no slices are cut before the reading gets here */
    bool in_progress;     /* on other threads */
    size_t count, next;
    slice slices[MOST_SLICES];
    size_t target_count;
    column **targets; /* the layout's, which may have changed by the time a slice is adopted */
} lookahead;

typedef struct records {
    context *ctx;
    /* The format's own reader. It takes one record from the window, counts it in `rows` and
     * teaches it to `layout`; READ_DONE ends the sequence. */
    progress (*read_one)(void *reader, window *text);
    /* Fills the next row's cell where all else in the record matched, which spares a wide record
     * being read again. READ_MORE leaves the record to `read_one`. */
    progress (*read_label)(void *reader, const step *place, span spelling);
    void *reader;
    char closer; /* the byte that ends the sequence; 0 if only the body's end does */
    size_t rows;
    pattern layout;
    lookahead ahead;
} records;

/* Reads until the window or the sequence ends. */
[[nodiscard]] progress records_read(records *sequence, window *text);
/* For `read_one`: the record is no model for others, and nothing matched ahead of it holds. */
void records_forget_layout(records *sequence);

void records_free(records *sequence);
