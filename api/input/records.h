/* Reads a sequence of records (array elements, row objects or lines) on all cores. */
#ifndef API_INPUT_RECORDS_H
#define API_INPUT_RECORDS_H

#include "api/input/pattern.h"
#include "api/input/window.h"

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
} records;

/* Reads until the window or the sequence ends. */
progress records_read(records *sequence, window *text);

#endif
