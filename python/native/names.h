#pragma once

#include "python/native/error.h"

/* Adds text to a Python set. False with an exception set. */
[[nodiscard]] static inline bool add_name(PyObject *names, const char *text)
{
    PyObject *name = PyUnicode_InternFromString(text);
    bool added = name && PySet_Add(names, name) == 0;
    Py_XDECREF(name);
    return added;
}
