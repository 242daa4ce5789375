/* Problems as Python exceptions. */
#pragma once

#include <Python.h> /* before any header of the system */

#include "api/base/problem.h"

/* Raises cutline.Error, unless an exception is set already. Returns NULL. */
PyObject *raise_problem(problem *failure);
