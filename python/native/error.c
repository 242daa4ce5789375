#include "python/native/error.h"

#include "api/output/writer.h"

/* It goes by way of a problem document, as a server's refusal does. */
PyObject *raise_problem(problem *failure)
{
    if (PyErr_Occurred())
        return nullptr;
    problem_spell(failure, DIALECT_KEYWORDS);
    context plain = {};
    document text = {.ctx = &plain};
    write_problem_json(&text, failure);
    PyObject *module = text.failed ? PyErr_NoMemory() : PyImport_ImportModule("cutline._error");
    if (module) {
        Py_XDECREF(
            PyObject_CallMethod(module, "raise_problem", "y#", text.text, (Py_ssize_t)text.length));
        Py_DECREF(module);
    }
    document_free(&text);
    return nullptr;
}
