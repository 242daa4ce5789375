#include "python/native/plain.h"

#include "api/options/options.h"

/* Not a subclass, whose buffer may leave out its mask. */
static bool is_numpy_array(PyObject *value)
{
    static PyTypeObject *known; /* the GIL guards it */
    if (!known && PyObject_CheckBuffer(value)) {
        PyObject *module = PyDict_GetItemString(PyImport_GetModuleDict(), "numpy");
        known = module ? (PyTypeObject *)PyObject_GetAttrString(module, "ndarray") : nullptr;
        PyErr_Clear();
    }
    return Py_TYPE(value) == known;
}

/* NULL unless it is one number in this machine's order of bytes. */
static const dtype *dtype_of(const Py_buffer *view)
{
    static const char *const letters[] = {[DTYPE_BOOL] = "?",
                                          [DTYPE_UNSIGNED] = "BHILQ",
                                          [DTYPE_SIGNED] = "bhilq",
                                          [DTYPE_FLOAT] = "efd"};
    const char *format = view->format;
    for (dtype_kind kind = DTYPE_BOOL; kind <= DTYPE_FLOAT && *format && !format[1]; kind++)
        if (strchr(letters[kind], *format))
            return dtype_of_kind(kind, (size_t)view->itemsize);
    return nullptr;
}

static bool hold_plain_array(role which, PyObject *value, held_columns *held)
{
    Py_buffer *view = &held->views[held->count];
    if (PyObject_GetBuffer(value, view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
        PyErr_Clear();
        return false;
    }
    const char *name = roles[which].name;
    const dtype *type = dtype_of(view);
    held->columns[held->count++] =
        (memory_column){{name, strlen(name)}, which, .array = array_in(view, type)};
    return type && view->ndim > 0;
}

/* Python has a refusal of its own for these two. */
static bool is_plain_option(const char *name, size_t length, PyObject *value)
{
    const option which = option_named(name, length);
    return which < OPTION_COUNT && which != OPTION_FORMAT && which != OPTION_PLOT &&
           (PyUnicode_CheckExact(value) || PyLong_CheckExact(value) || PyFloat_CheckExact(value));
}

static bool take_keyword(PyObject *key, PyObject *value, held_columns *held, PyObject *texts)
{
    Py_ssize_t length;
    const char *name = PyUnicode_AsUTF8AndSize(key, &length);
    if (!name || strlen(name) != (size_t)length)
        return false;
    if (is_numpy_array(value)) {
        const role which = role_named(name);
        return which < ROLE_COUNT && hold_plain_array(which, value, held);
    }
    PyObject *text = is_plain_option(name, (size_t)length, value) ? PyObject_Str(value) : nullptr;
    const bool taken = text && PyDict_SetItem(texts, key, text) == 0;
    Py_XDECREF(text);
    return taken;
}

PyObject *hold_plain_keywords(PyObject *keywords, held_columns *held)
{
    *held = (held_columns){};
    const Py_ssize_t count = PyDict_Size(keywords);
    PyObject *texts =
        count >= 0 && make_room_for_columns(held, (size_t)count) ? PyDict_New() : nullptr;
    PyObject *key, *value;
    for (Py_ssize_t at = 0; texts && PyDict_Next(keywords, &at, &key, &value);)
        if (value != Py_None && !take_keyword(key, value, held, texts))
            Py_CLEAR(texts);
    return texts;
}
