/* Turns the Column tuples of cutline/_columns.py into what api/input/memory reads. */
#pragma once

#include "python/native/error.h"

#include "api/input/memory/columns.h"

/* All zero is empty. It keeps the Python objects alive, and their buffers in place. */
typedef struct held_columns {
    PyObject *tuples;
    size_t count;
    memory_column *columns;
    Py_buffer *views; /* one for each column; `obj` is NULL where it has no array */
} held_columns;

/* These give false or NULL with an exception set. Release the columns after a failure, too. */
[[nodiscard]] bool hold_columns(PyObject *tuples, held_columns *held);
[[nodiscard]] bool make_room_for_columns(held_columns *held, size_t count);
[[nodiscard]] struct ArrowArrayStream *stream_in(PyObject *capsule);

memory_array array_in(const Py_buffer *view, const dtype *type);

void release_columns(held_columns *held);
