#include "python/native/columns.h"

static_assert(sizeof(Py_ssize_t) == sizeof(uint64_t), "a buffer's shape is read as it lies");

struct ArrowArrayStream *stream_in(PyObject *capsule)
{
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, "arrow_array_stream");
    if (!stream || stream->release)
        return stream;
    PyErr_SetString(PyExc_ValueError, "The Arrow stream has been read already.");
    return nullptr;
}

memory_array array_in(const Py_buffer *view, const dtype *type)
{
    return (memory_array){.type = type,
                          .elements = view->buf,
                          .rank = (size_t)view->ndim,
                          .shape = (const uint64_t *)view->shape};
}

static bool hold_levels(PyObject *texts, memory_array *array)
{
    Py_ssize_t count = PyTuple_Size(texts);
    span *levels = count < 0 ? nullptr : PyMem_Calloc((size_t)count + 1, sizeof *levels);
    if (!levels)
        return !PyErr_Occurred() && PyErr_NoMemory();
    array->levels = levels;
    array->level_count = (size_t)count;
    for (Py_ssize_t i = 0; i < count; i++) {
        Py_ssize_t length;
        const char *text = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(texts, i), &length);
        if (!text)
            return false;
        levels[i] = (span){text, (size_t)length};
    }
    return true;
}

static bool hold_array(PyObject *values, Py_buffer *view, memory_array *array)
{
    const char *type, *extents = nullptr;
    PyObject *elements, *levels;
    Py_ssize_t rows = 0, rank = 0, extents_size;
    if (!PyArg_ParseTuple(values, "sOO|nny#", &type, &elements, &levels, &rows, &rank, &extents,
                          &extents_size) ||
        PyObject_GetBuffer(elements, view, PyBUF_C_CONTIGUOUS) != 0)
        return false;
    bool instants = strcmp(type, "TIME") == 0;
    type = instants ? "I64" : type;
    *array = array_in(view, dtype_named((span){type, strlen(type)}));
    array->instants = instants;
    array->ragged = (ragged_rows){(size_t)rows, (size_t)rank, (const int64_t *)extents};
    bool coded = levels != Py_None;
    if (!array->type || array->type->size != (size_t)view->itemsize ||
        (coded && strcmp(type, "I32") != 0)) {
        PyErr_Format(PyExc_TypeError, "The buffer does not hold elements of type %s.", type);
        return false;
    }
    return !coded || hold_levels(levels, array);
}

static bool hold_column(PyObject *tuple, Py_buffer *view, memory_column *out)
{
    const char *role_name;
    Py_ssize_t length;
    int member;
    PyObject *values;
    if (!PyArg_ParseTuple(tuple, "s#zpO", &out->name.at, &length, &role_name, &member, &values))
        return false;
    out->name.length = (size_t)length;
    out->role = role_name ? role_named(role_name) : ROLE_COUNT;
    out->member = member;
    if (PyCapsule_CheckExact(values))
        return (out->stream = stream_in(values));
    return values == Py_None || hold_array(values, view, &out->array);
}

bool make_room_for_columns(held_columns *held, size_t count)
{
    held->columns = PyMem_Calloc(count, sizeof *held->columns);
    held->views = PyMem_Calloc(count, sizeof *held->views);
    return (held->columns && held->views) || PyErr_NoMemory();
}

bool hold_columns(PyObject *tuples, held_columns *held)
{
    *held = (held_columns){.tuples = PySequence_Tuple(tuples)};
    if (!held->tuples)
        return false;
    size_t count = (size_t)PyTuple_Size(held->tuples);
    if (!make_room_for_columns(held, count))
        return false;
    held->count = count;
    for (size_t i = 0; i < count; i++)
        if (!hold_column(PyTuple_GetItem(held->tuples, (Py_ssize_t)i), &held->views[i],
                         &held->columns[i]))
            return false;
    return true;
}

void release_columns(held_columns *held)
{
    for (size_t i = 0; i < held->count; i++) {
        PyBuffer_Release(&held->views[i]);
        PyMem_Free((void *)held->columns[i].array.levels);
    }
    PyMem_Free(held->columns);
    PyMem_Free(held->views);
    Py_XDECREF(held->tuples);
    *held = (held_columns){};
}
