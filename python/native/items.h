/* Passes over the items of a list or of an array of texts. In Python, each would take many times as
 * long as the evaluation. _core.pyi describes them. */
#pragma once

#include "python/native/error.h"

PyObject *factorize(PyObject *module, PyObject *texts);
PyObject *pack_numbers(PyObject *module, PyObject *list);
