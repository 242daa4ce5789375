#include "python/native/items.h"

#include "api/base/dictionary.h"
#include "api/input/scan/span.h"

/* Texts that hardly repeat, such as ids, would be copied here, where Python's own dict shares them.
 */
static constexpr size_t MOST_TEXTS = 1 << 14;

/* Either a list, or a buffer of texts that are padded to one length. */
typedef struct text_items {
    PyObject *list;
    Py_buffer padded;
    Py_ssize_t count;
} text_items;

/* False where the item is no string, or with an exception set. */
static bool find_text(const text_items *items, Py_ssize_t index, span *text)
{
    Py_ssize_t length = items->padded.itemsize;
    if (items->list) {
        PyObject *item = PyList_GetItem(items->list, index);
        text->at = PyUnicode_CheckExact(item) ? PyUnicode_AsUTF8AndSize(item, &length) : nullptr;
    } else {
        text->at = (const char *)items->padded.buf + index * length;
    }
    text->length = (size_t)length;
    return text->at;
}

static bool append_index(PyObject *list, Py_ssize_t index)
{
    PyObject *number = PyLong_FromSsize_t(index);
    const bool appended = number && PyList_Append(list, number) == 0;
    Py_XDECREF(number);
    return appended;
}

static bool fill_codes(const text_items *items, char *codes, PyObject *firsts)
{
    context ctx = {};
    dictionary seen = {};
    Py_ssize_t index = 0;
    for (span text; index < items->count && find_text(items, index, &text); index++) {
        uint32_t code = dictionary_find(&seen, text.at, text.length);
        if (code == DICTIONARY_ABSENT) {
            code = (uint32_t)seen.count;
            if (code == MOST_TEXTS ||
                !(dictionary_add(&ctx, &seen, text.at, text.length, code) || PyErr_NoMemory()) ||
                !append_index(firsts, index))
                break;
        }
        codes = mempcpy(codes, &code, sizeof code);
    }
    dictionary_free(&ctx, &seen);
    return index == items->count;
}

static PyObject *none_unless_failed()
{
    return PyErr_Occurred() ? nullptr : Py_NewRef(Py_None);
}

PyObject *factorize([[maybe_unused]] PyObject *module, PyObject *texts)
{
    /* Made first, since that may run finalizers, which could change a list. */
    PyObject *firsts = PyList_New(0), *codes = nullptr;
    text_items items = {.list = PyList_Check(texts) ? texts : nullptr};
    if (firsts && (items.list || PyObject_GetBuffer(texts, &items.padded, PyBUF_ND) == 0)) {
        items.count = items.list ? PyList_Size(texts) : items.padded.shape[0];
        codes = PyBytes_FromStringAndSize(nullptr, items.count * (Py_ssize_t)sizeof(uint32_t));
    }
    PyObject *pair = codes && fill_codes(&items, PyBytes_AsString(codes), firsts)
                         ? PyTuple_Pack(2, codes, firsts)
                         : none_unless_failed();
    Py_XDECREF(firsts);
    Py_XDECREF(codes);
    PyBuffer_Release(&items.padded);
    return pair;
}

static bool fill_numbers(PyObject *list, Py_ssize_t count, char *out)
{
    const bool floats = count > 0 && PyFloat_CheckExact(PyList_GetItem(list, 0));
    int overflow = 0;
    for (Py_ssize_t i = 0; i < count && !overflow; i++) {
        PyObject *item = PyList_GetItem(list, i);
        if (floats && PyFloat_CheckExact(item))
            out = mempcpy(out, &(double){PyFloat_AsDouble(item)}, sizeof(double));
        else if (!floats && PyLong_CheckExact(item))
            out = mempcpy(out, &(int64_t){PyLong_AsLongLongAndOverflow(item, &overflow)},
                          sizeof(int64_t));
        else
            return false;
    }
    return count > 0 && !overflow;
}

PyObject *pack_numbers([[maybe_unused]] PyObject *module, PyObject *list)
{
    const Py_ssize_t count = PyList_Size(list);
    PyObject *packed = count < 0
                           ? nullptr
                           : PyBytes_FromStringAndSize(nullptr, count * (Py_ssize_t)sizeof(double));
    if (packed && !fill_numbers(list, count, PyBytes_AsString(packed)))
        Py_CLEAR(packed);
    return packed ? packed : none_unless_failed();
}
