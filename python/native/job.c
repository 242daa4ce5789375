#include "python/native/job.h"

#include "api/batches/condense.h"
#include "api/batches/packed.h"
#include "api/evaluator.h"
#include "python/native/columns.h"
#include "python/native/names.h"
#include "python/native/plain.h"
#include "python/native/process.h"
#include "python/native/session.h"
#include "python/native/values.h"
#include "server/cli/parts.h"

typedef struct job {
    PyObject base;
    session work;
    evaluator *evaluator;
    held_columns held; /* which the table may borrow */
} job;

static void job_dealloc(job *self)
{
    PyTypeObject *type = Py_TYPE(&self->base);
    evaluator_close(self->evaluator);
    release_columns(&self->held);
    session_end(&self->work);
    PyObject_Free(self);
    Py_DECREF(type);
}

static bool set_options(job *self, PyObject *keywords)
{
    PyObject *name, *value;
    for (Py_ssize_t at = 0; PyDict_Next(keywords, &at, &name, &value);) {
        const char *name_text, *text;
        if (!PyArg_Parse(name, "s", &name_text) || !PyArg_Parse(value, "s", &text))
            return false;
        if (!evaluator_set(self->evaluator, name_text, text))
            return session_raise(&self->work);
    }
    return true;
}

static job *open_job(PyTypeObject *type, PyObject *keywords, bool comparing, bool storing)
{
    job *self = (job *)PyType_GenericAlloc(type, 0);
    if (!self)
        return nullptr;
    if (session_begin(&self->work)) {
        evaluator_setup setup = {.comparing = comparing, .dialect = DIALECT_KEYWORDS};
        self->evaluator = evaluator_open(&self->work.ctx, setup);
        if (self->evaluator && storing)
            evaluator_read_for_storing(self->evaluator);
        if (!self->evaluator)
            session_raise(&self->work);
        else if (set_options(self, keywords))
            return self;
    }
    Py_DECREF(&self->base);
    return nullptr;
}

static PyObject *job_new(PyTypeObject *type, PyObject *arguments, [[maybe_unused]] PyObject *unused)
{
    PyObject *keywords;
    int comparing = false, storing = false;
    return PyArg_ParseTuple(arguments, "O!|pp", &PyDict_Type, &keywords, &comparing, &storing)
               ? (PyObject *)open_job(type, keywords, comparing, storing)
               : nullptr;
}

static PyObject *none_if(bool done)
{
    return done ? Py_NewRef(Py_None) : nullptr;
}

/* ---- Reading -------------------------------------------------------------------------------- */

static PyObject *job_find_used(job *self, PyObject *tuples)
{
    [[gnu::cleanup(release_columns)]] held_columns held;
    if (!hold_columns(tuples, &held))
        return nullptr;
    PyObject *used = PyBytes_FromStringAndSize(nullptr, (Py_ssize_t)held.count);
    memory_table input = {held.columns, held.count, nullptr};
    if (!used || evaluator_find_used(self->evaluator, &input, (bool *)PyBytes_AsString(used)))
        return used;
    Py_DECREF(used);
    return session_raise(&self->work);
}

static bool read_held(job *self, struct ArrowArrayStream *frame)
{
    const memory_table input = {self->held.columns, self->held.count, frame};
    session_release_gil(&self->work);
    return session_take_gil(&self->work, evaluator_read_memory(self->evaluator, &input));
}

static PyObject *job_read_columns(job *self, PyObject *arguments)
{
    PyObject *tuples, *capsule;
    struct ArrowArrayStream *frame = nullptr;
    return none_if(PyArg_ParseTuple(arguments, "OO", &tuples, &capsule) &&
                   hold_columns(tuples, &self->held) &&
                   (capsule == Py_None || (frame = stream_in(capsule))) && read_held(self, frame));
}

static PyObject *job_of_plain(PyTypeObject *type, PyObject *keywords)
{
    held_columns held;
    PyObject *texts = hold_plain_keywords(keywords, &held);
    job *self = texts ? open_job(type, texts, false, false) : nullptr;
    Py_XDECREF(texts);
    if (!self) {
        release_columns(&held);
        return none_if(!PyErr_Occurred());
    }
    self->held = held;
    if (!read_held(self, nullptr))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static bool bytes_of(PyObject *object, span *found)
{
    char *bytes;
    Py_ssize_t length;
    if (PyBytes_AsStringAndSize(object, &bytes, &length) != 0)
        return false;
    *found = (span){bytes, (size_t)length};
    return true;
}

typedef bool span_reader(job *self, const span *items, size_t count);

/* Runs a reader without the GIL, on a tuple of bytes. */
static PyObject *read_tuple(job *self, PyObject *tuple, span_reader *read)
{
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 0)
        return nullptr;
    span *items = context_allocate(&self->work.ctx, (size_t)count, sizeof *items);
    if (!items)
        return session_raise(&self->work);
    bool done = true;
    for (Py_ssize_t i = 0; done && i < count; i++)
        done = bytes_of(PyTuple_GetItem(tuple, i), &items[i]);
    if (done) {
        session_release_gil(&self->work);
        done = session_take_gil(&self->work, read(self, items, (size_t)count));
    }
    context_free(&self->work.ctx, items);
    return none_if(done);
}

static bool read_files(job *self, const span *paths, size_t count)
{
    context *ctx = &self->work.ctx;
    file_list files = {};
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = file_list_add(ctx, &files, paths[i].at);
    part_reader reader = {.ctx = ctx, .job = self->evaluator, .line = &(progress){}};
    done = done && read_parts(&reader, &files);
    file_list_free(ctx, &files);
    return done;
}

static PyObject *job_read_files(job *self, PyObject *paths)
{
    return read_tuple(self, paths, read_files);
}

static bool read_packed(job *self, const span *batches, size_t count)
{
    return evaluator_read_packed(self->evaluator, batches, count);
}

static PyObject *job_read_packed(job *self, PyObject *arguments)
{
    PyObject *batches;
    Py_ssize_t dropped;
    if (!PyArg_ParseTuple(arguments, "On", &batches, &dropped))
        return nullptr;
    PyObject *outcome = read_tuple(self, batches, read_packed);
    evaluator_table(self->evaluator)->rows_dropped += (size_t)dropped;
    evaluator_options(self->evaluator)->drop_missing |= dropped > 0;
    return outcome;
}

static PyObject *job_rows_dropped(job *self, [[maybe_unused]] PyObject *unused)
{
    return PyLong_FromSize_t(evaluator_table(self->evaluator)->rows_dropped);
}

/* ---- Results -------------------------------------------------------------------------------- */

static PyObject *job_given(job *self, [[maybe_unused]] PyObject *unused)
{
    PyObject *names = PySet_New(nullptr);
    for (option which = 0; names && which < OPTION_COUNT; which++)
        if (options_has(evaluator_options(self->evaluator), which) &&
            !add_name(names, option_describe(which)->name))
            Py_CLEAR(names);
    return names;
}

static PyObject *job_classes(job *self, [[maybe_unused]] PyObject *unused)
{
    const label_set *classes = &evaluator_options(self->evaluator)->classes;
    PyObject *texts = PyList_New((Py_ssize_t)classes->count);
    for (size_t i = 0; texts && i < classes->count; i++) {
        PyObject *text = PyUnicode_FromString(classes->items[i].text);
        if (!text || PyList_SetItem(texts, (Py_ssize_t)i, text) != 0)
            Py_CLEAR(texts);
    }
    return texts;
}

static PyObject *job_condense(job *self, [[maybe_unused]] PyObject *unused)
{
    table *batch = evaluator_table(self->evaluator);
    session_release_gil(&self->work);
    if (!session_take_gil(&self->work, table_condense(&self->work.ctx, batch)))
        return nullptr;
    return PyBool_FromLong(table_is_condensable(batch));
}

static PyObject *job_pack(job *self, [[maybe_unused]] PyObject *unused)
{
    context *ctx = &self->work.ctx;
    table *batch = evaluator_table(self->evaluator);
    manifest_setup setup = {.drop_missing = evaluator_options(self->evaluator)->drop_missing,
                            .unchecked = true};
    manifest described;
    PyObject *packed =
        manifest_make(ctx, batch, setup, &described)
            ? PyBytes_FromStringAndSize(nullptr, (Py_ssize_t)packed_length(&described))
            : session_raise(&self->work);
    if (packed) {
        char *out = PyBytes_AsString(packed);
        PyThreadState *released = PyEval_SaveThread();
        packed_write(&described, batch, out);
        PyEval_RestoreThread(released);
    }
    manifest_free(ctx, &described);
    return packed;
}

/* Fills `whole` with the report, its deferred numbers included. */
static bool write_whole(job *self, output_format format, plot_kind plot, document *whole)
{
    constexpr size_t PIECE_BYTES = 16 << 10;
    if (!evaluator_write_as(self->evaluator, format, plot, whole))
        return false;
    if (!whole->deferred)
        return true;
    [[gnu::cleanup(document_free)]] document report = *whole;
    *whole = (document){.ctx = report.ctx};
    for (size_t length = 1; length > 0;) {
        char *end = context_continues(whole->ctx) ? document_reserve(whole, PIECE_BYTES) : nullptr;
        if (!end)
            return false;
        length = document_read(&report, end, PIECE_BYTES);
        document_end_at(whole, end + length);
    }
    return true;
}

static PyObject *job_finish(job *self, PyObject *arguments)
{
    PyObject *section, *raw_decode;
    if (!PyArg_ParseTuple(arguments, "OO", &section, &raw_decode))
        return nullptr;
    context *ctx = &self->work.ctx;
    evaluator_options(self->evaluator)->drawn_later = true;
    session_release_gil(&self->work);
    bool done = evaluator_finish(self->evaluator);
    /* A report may be kept for long, and must hold neither the caller's arrays nor our copies. */
    for (role which = 0; which < ROLE_COUNT; which++)
        column_free_cells(ctx, &evaluator_table(self->evaluator)->columns[which]);
    done = session_take_gil(&self->work, done);
    release_columns(&self->held);
    if (!done)
        return nullptr;
    const evaluation *result = evaluator_result(self->evaluator);
    if (result->series)
        return Py_NewRef(Py_None);
    PyObject *values = report_values(ctx, result, section, raw_decode);
    return values ? values : session_raise(&self->work);
}

/* It keeps the GIL, as several threads may print one report. */
static PyObject *job_write(job *self, PyObject *arguments)
{
    const char *format, *plot = nullptr;
    context *ctx = &self->work.ctx;
    if (!PyArg_ParseTuple(arguments, "s|z", &format, &plot))
        return nullptr;
    options asked = options_default();
    [[gnu::cleanup(document_free)]] document whole = {.ctx = ctx};
    bool done = process_get(&ctx->problem) && /* the report may be older than a fork */
                options_set_text(ctx, &asked, "format", format) &&
                (!plot || options_set_text(ctx, &asked, "plot", plot)) &&
                write_whole(self, asked.format, asked.plot, &whole);
    options_free(ctx, &asked);
    return done ? PyUnicode_DecodeUTF8(whole.text, (Py_ssize_t)whole.length, "replace")
                : session_raise(&self->work);
}

static PyMethodDef methods[] = {
    {"of_plain", (PyCFunction)job_of_plain, METH_O | METH_CLASS, nullptr},
    {"find_used", (PyCFunction)job_find_used, METH_O, nullptr},
    {"read_columns", (PyCFunction)job_read_columns, METH_VARARGS, nullptr},
    {"read_files", (PyCFunction)job_read_files, METH_O, nullptr},
    {"read_packed", (PyCFunction)job_read_packed, METH_VARARGS, nullptr},
    {"rows_dropped", (PyCFunction)job_rows_dropped, METH_NOARGS, nullptr},
    {"given", (PyCFunction)job_given, METH_NOARGS, nullptr},
    {"classes", (PyCFunction)job_classes, METH_NOARGS, nullptr},
    {"condense", (PyCFunction)job_condense, METH_NOARGS, nullptr},
    {"pack", (PyCFunction)job_pack, METH_NOARGS, nullptr},
    {"finish", (PyCFunction)job_finish, METH_VARARGS, nullptr},
    {"write", (PyCFunction)job_write, METH_VARARGS, nullptr},
    {}};

static PyType_Slot slots[] = {{Py_tp_new, (void *)job_new},
                              {Py_tp_dealloc, (void *)job_dealloc},
                              {Py_tp_methods, methods},
                              {}};

PyType_Spec job_spec = {.name = "cutline._core.Job",
                        .basicsize = sizeof(job),
                        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE,
                        .slots = slots};
