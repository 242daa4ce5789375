#include "python/native/values.h"

#include "api/base/number.h"
#include "api/output/json.h"
#include "api/report/cursor.h"

#include <math.h>

typedef struct builder {
    context *ctx;
    PyObject *section, *raw_decode;
} builder;

static PyObject *value_at(const builder *maker, const cursor *at);

static PyObject *number_of(double value)
{
    if (!isfinite(value))
        return Py_NewRef(Py_None);
    return number_is_whole(value) ? PyLong_FromLongLong((long long)value)
                                  : PyFloat_FromDouble(value);
}

static PyObject *list_of_numbers(const double *values, size_t count)
{
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *number = number_of(values[i]);
        if (!number || PyList_SetItem(list, (Py_ssize_t)i, number) != 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *list_of_items(const builder *maker, const cursor *items)
{
    PyObject *list = PyList_New((Py_ssize_t)items->length);
    for (size_t i = 0; list && i < items->length; i++) {
        const cursor at = cursor_item(items, i);
        PyObject *item = value_at(maker, &at);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) != 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *section_of(const builder *maker, const cursor *object)
{
    PyObject *section = PyObject_CallNoArgs(maker->section);
    for (cursor member = {}; section && cursor_next_member(object, &member);) {
        PyObject *value = value_at(maker, &member);
        PyObject *name = value ? PyUnicode_InternFromString(member.field->name) : nullptr;
        if (!name || PyDict_SetItem(section, name, value) != 0)
            Py_CLEAR(section);
        Py_XDECREF(name);
        Py_XDECREF(value);
    }
    return section;
}

/* For what holds no list of numbers, so that its text is whole once it is written. */
static PyObject *decoded(const builder *maker, const cursor *at)
{
    [[gnu::cleanup(document_free)]] document json = {.ctx = maker->ctx};
    write_json_value(&json, at);
    PyObject *pair = json.failed ? nullptr
                                 : PyObject_CallFunction(maker->raw_decode, "s#", json.text,
                                                         (Py_ssize_t)json.length);
    PyObject *value = pair ? PySequence_GetItem(pair, 0) : nullptr;
    Py_XDECREF(pair);
    return value;
}

static PyObject *value_at(const builder *maker, const cursor *at)
{
    if (!at->value)
        return Py_NewRef(Py_None);
    switch (at->field->kind) {
    case FIELD_NUMBER:
        return number_of(*(const double *)at->value);
    case FIELD_COUNT:
        return PyLong_FromSize_t(*(const size_t *)at->value);
    case FIELD_NUMBERS:
        return list_of_numbers(at->value, at->length);
    case FIELD_OBJECT:
        return section_of(maker, at);
    case FIELD_LIST:
        return list_of_items(maker, at);
    default:
        return decoded(maker, at);
    }
}

PyObject *report_values(context *ctx, const evaluation *result, PyObject *section,
                        PyObject *raw_decode)
{
    const cursor root = cursor_at_root(result);
    return value_at(&(builder){ctx, section, raw_decode}, &root);
}
