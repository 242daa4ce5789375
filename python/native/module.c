/* cutline._core: the Job type, and what Python needs to know of the tables of roles, options and
 * fields, so that it repeats none of them. */
#include "python/native/job.h"

#include "api/batches/packed.h"
#include "api/report/fields/schema.h"
#include "api/report/path.h"
#include "python/native/items.h"
#include "python/native/names.h"

static PyObject *check_fit([[maybe_unused]] PyObject *module, PyObject *arguments)
{
    const char *batch, *other;
    Py_ssize_t length, other_length;
    if (!PyArg_ParseTuple(arguments, "y#y#", &batch, &length, &other, &other_length))
        return nullptr;
    context ctx = {};
    if (!packed_check_fit(&ctx, (span){batch, (size_t)length}, (span){other, (size_t)other_length}))
        return raise_problem(&ctx.problem);
    return Py_NewRef(Py_None);
}

static PyObject *sense_of([[maybe_unused]] PyObject *module, PyObject *name)
{
    const char *text;
    if (!PyArg_Parse(name, "s", &text))
        return nullptr;
    context ctx = {};
    path found;
    if (!path_resolve(&ctx, OPTION_FIELDS, schema_root(false), ANY_CONDITIONS, text, &found))
        return raise_problem(&ctx.problem);
    bool single = true;
    for (size_t i = 0; i < found.depth; i++)
        single &= found.steps[i]->kind != FIELD_LIST && found.steps[i]->kind != FIELD_NUMBERS;
    return PyLong_FromLong(single ? found.steps[found.depth - 1]->sense : NEITHER_IS_BETTER);
}

/* ---- Sets of names -------------------------------------------------------------------------- */

static bool list_roles(PyObject *names)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        if (!add_name(names, roles[which].name))
            return false;
    return true;
}

static bool list_reading_options(PyObject *names)
{
    for (option which = 0; which < OPTION_COUNT; which++) {
        const option_description *about = option_describe(which);
        bool reading = about->use == FOR_READING || about->kind == &column_name_kind;
        if (reading && !add_name(names, about->name))
            return false;
    }
    return true;
}

static bool list_report_options(PyObject *names)
{
    for (option which = 0; which < OPTION_COUNT; which++) {
        const option_description *about = option_describe(which);
        if (about->use == FOR_REPORT && !add_name(names, about->name))
            return false;
    }
    return true;
}

static bool list_entry_names_below(PyObject *names, const field *parent)
{
    const field *member = field_members(parent);
    for (; member && member->name; member++)
        if ((parent->kind == FIELD_LIST && field_names_its_entry(member) &&
             !add_name(names, member->name)) ||
            !list_entry_names_below(names, member))
            return false;
    return true;
}

static bool list_entry_names(PyObject *names)
{
    return list_entry_names_below(names, schema_root(false)) &&
           list_entry_names_below(names, schema_root(true));
}

/* ---- The module ----------------------------------------------------------------------------- */

/* Takes over `value`, which may be NULL. */
static bool add_object(PyObject *module, const char *name, PyObject *value)
{
    bool added = PyModule_AddObjectRef(module, name, value) == 0;
    Py_XDECREF(value);
    return added;
}

static bool add_set(PyObject *module, const char *name, bool (*list)(PyObject *names))
{
    PyObject *names = PyFrozenSet_New(nullptr);
    if (names && !list(names))
        Py_CLEAR(names);
    return add_object(module, name, names);
}

static int fill_module(PyObject *module)
{
    bool filled = add_object(module, "Job", PyType_FromSpec(&job_spec)) &&
                  add_object(module, "VERSION", PyUnicode_FromString(cutline_version())) &&
                  add_object(module, "PACKED_TYPE", PyUnicode_FromString(PACKED_MEDIA_TYPE)) &&
                  add_set(module, "ROLES", list_roles) &&
                  add_set(module, "READING_OPTIONS", list_reading_options) &&
                  add_set(module, "REPORT_OPTIONS", list_report_options) &&
                  add_set(module, "ENTRY_NAMES", list_entry_names);
    return filled ? 0 : -1;
}

static PyMethodDef functions[] = {{"check_fit", check_fit, METH_VARARGS, nullptr},
                                  {"factorize", factorize, METH_O, nullptr},
                                  {"pack_numbers", pack_numbers, METH_O, nullptr},
                                  {"sense_of", sense_of, METH_O, nullptr},
                                  {}};

static PyModuleDef_Slot steps[] = {{Py_mod_exec, (void *)fill_module}, {}};

static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT,
                                 .m_name = "cutline._core",
                                 .m_methods = functions,
                                 .m_slots = steps};

/* NOLINTNEXTLINE(readability-identifier-*, bugprone-reserved-*, misc-use-internal-linkage) */
PyMODINIT_FUNC PyInit__core()
{
    return PyModuleDef_Init(&definition);
}
