/* cutline._core.Job: an evaluator as a Python object. cutline/_core.pyi describes its methods. */
#pragma once

#include "python/native/error.h"

extern PyType_Spec job_spec;
