/* One file becomes the table as it is. Several are each packed, and merged as a run's batches are.
 */
#include "server/cli/parts.h"

#include "api/batches/packed.h"
#include "api/input/arrow/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static constexpr size_t BUFFER_BYTES = 256 << 10;

typedef struct bytes_read {
    uint64_t done, total;
} bytes_read;

/* ---- One file ------------------------------------------------------------------------------- */

static bool read_in_pieces(const part_reader *self, const input_file *part, int file,
                           bytes_read *count)
{
    /* The first bytes tell every format but JSON Lines whose first row is very long. */
    const char *name = basename(part->path);
    bool lines = strcasestr(name, ".jsonl") || strcasestr(name, ".ndjson");
    char type[128], buffer[BUFFER_BYTES];
    snprintf(type, sizeof type, "%s%s%s", lines ? "application/x-ndjson" : "text/plain",
             self->charset ? "; charset=" : "", self->charset ? self->charset : "");
    evaluator_expect_body(self->job, part->size);
    if (!evaluator_begin_body(self->job, type, nullptr))
        return false;
    for (ssize_t length; (length = read(file, buffer, sizeof buffer)) != 0;) {
        if (length < 0)
            return system_failure(self->ctx, "read", part->path);
        if (!evaluator_feed(self->job, buffer, (size_t)length))
            return false;
        count->done += (uint64_t)length;
        progress_reading(self->line, count->done, count->total);
    }
    return evaluator_end_body(self->job);
}

/* Parquet and Arrow files are mapped, so that columns with no role never leave the disk. */
static span map_arrow_file(int file)
{
    char head[16];
    if (lseek(file, 0, SEEK_CUR) != 0 || pread(file, head, sizeof head, 0) != sizeof head ||
        !is_arrow_file((span){head, sizeof head}))
        return (span){};
    struct stat status;
    if (fstat(file, &status) != 0)
        return (span){};
    size_t length = (size_t)status.st_size;
    void *bytes = mmap(nullptr, length, PROT_READ, MAP_PRIVATE, file, 0);
    return bytes == MAP_FAILED ? (span){} : (span){bytes, length};
}

static bool read_part(const part_reader *self, const input_file *part, bytes_read *count)
{
    int file =
        strcmp(part->path, "-") == 0 ? dup(STDIN_FILENO) : open(part->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return system_failure(self->ctx, "open", part->path);
    span mapped = map_arrow_file(file);
    bool done = mapped.at
                    ? evaluator_read_arrow_file(self->job, mapped, part->path + part->below_folder)
                    : read_in_pieces(self, part, file, count);
    if (mapped.at) {
        munmap((void *)mapped.at, mapped.length);
        count->done += mapped.length;
        progress_reading(self->line, count->done, count->total);
    }
    close(file);
    return done;
}

/* ---- Several -------------------------------------------------------------------------------- */

typedef struct packed_parts {
    size_t count;
    span *items;
    const char *first_path;
    size_t rows_dropped; /* by parts that kept none, since the last that kept some */
} packed_parts;

static bool pack_table(const part_reader *self, span *packed)
{
    table *batch = evaluator_table(self->job);
    manifest described;
    manifest_setup setup = {evaluator_options(self->job)->drop_missing, .unchecked = true};
    char *bytes = manifest_make(self->ctx, batch, setup, &described)
                      ? context_allocate(self->ctx, packed_length(&described), 1)
                      : nullptr;
    if (bytes) {
        packed_write(&described, batch, bytes);
        *packed = (span){bytes, packed_length(&described)};
    }
    manifest_free(self->ctx, &described);
    return bytes;
}

static bool keep_part(const part_reader *self, const input_file *part, packed_parts *kept)
{
    span *added = &kept->items[kept->count];
    table *batch = evaluator_table(self->job);
    batch->rows_dropped += kept->rows_dropped;
    if ((kept->rows_dropped > 0 && !table_add_gap(self->ctx, batch, 0, kept->rows_dropped)) ||
        !pack_table(self, added))
        return false;
    kept->rows_dropped = 0;
    if (kept->count++ == 0)
        kept->first_path = part->path;
    if (kept->count == 1 || packed_check_fit(self->ctx, *added, kept->items[0]))
        return true;
    if (self->ctx->problem.kind == PROBLEM_BATCH_MISMATCH)
        problem_set(&self->ctx->problem, PROBLEM_BATCH_MISMATCH,
                    "Its columns differ from those of %.300s, in their roles, names or widths. "
                    "Give the parts of one table.",
                    kept->first_path);
    return false;
}

static bool pack_parts(const part_reader *self, const file_list *files, packed_parts *kept)
{
    bytes_read count = {.total = files->size};
    table *batch = evaluator_table(self->job);
    for (const input_file *part = files->items; part < files->items + files->count; part++) {
        bool has_rows = read_part(self, part, &count);
        if (has_rows ? !keep_part(self, part, kept) : self->ctx->problem.kind != PROBLEM_NO_ROWS)
            return self->ctx->problem.kind == PROBLEM_STORAGE_FAILED
                       ? false
                       : problem_prefix(&self->ctx->problem, part->path);
        kept->rows_dropped += has_rows ? 0 : batch->rows_dropped;
        table_free(self->ctx, batch);
    }
    return kept->count > 0 ||
           problem_set(&self->ctx->problem, PROBLEM_NO_ROWS, "None of the %zu files has a%s row.",
                       files->count, kept->rows_dropped ? " complete" : "");
}

bool read_parts(const part_reader *self, const file_list *files)
{
    if (files->count == 1)
        return read_part(self, files->items, &(bytes_read){.total = files->size});
    packed_parts kept = {.items = context_allocate(self->ctx, files->count, sizeof(span))};
    bool done = kept.items && pack_parts(self, files, &kept) &&
                evaluator_read_packed(self->job, kept.items, kept.count);
    evaluator_table(self->job)->rows_dropped += kept.rows_dropped;
    for (size_t i = 0; i < kept.count; i++)
        context_free(self->ctx, (void *)kept.items[i].at);
    context_free(self->ctx, kept.items);
    return done;
}
