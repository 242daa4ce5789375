/* Walks folders of parts. */
#include "server/cli/files.h"

#include <errno.h>
#include <fts.h>
#include <stdcountof.h>
#include <string.h>
#include <sys/stat.h>

bool system_failure(context *ctx, const char *action, const char *name)
{
    return problem_set(&ctx->problem, PROBLEM_STORAGE_FAILED, "Cannot %s %.500s: %s.", action, name,
                       strerror(errno));
}

static bool append(context *ctx, file_list *files, const char *path, size_t below_folder,
                   const struct stat *status)
{
    input_file *items =
        context_reserve(ctx, files->items, &files->capacity, files->count + 1, sizeof *items);
    if (!items)
        return false;
    files->items = items;
    input_file *added = &items[files->count++];
    *added = (input_file){context_string(ctx, path, strlen(path)), below_folder,
                          S_ISREG(status->st_mode) ? (uint64_t)status->st_size : 0};
    files->size += added->size;
    return added->path;
}

/* Some names show that a folder's files are not the rows of its table. */
static bool check_passed_over(context *ctx, const FTSENT *entry)
{
    static const char has_old_rows[] =
        "so the folder may also hold rows that were deleted. Export the table as Parquet.";
    static const struct {
        const char *name, *meaning;
    } signs[] = {
        {"_delta_log", has_old_rows},
        {".hoodie", has_old_rows},
        {"_temporary", "so the job that writes the folder has not finished."},
    };
    for (size_t i = 0; i < countof(signs); i++)
        if (strcmp(entry->fts_name, signs[i].name) == 0)
            return problem_set(&ctx->problem, PROBLEM_UNSUPPORTED_FORMAT, "There is %.500s, %s",
                               entry->fts_path, signs[i].meaning);
    return true;
}

static bool visit(context *ctx, file_list *files, FTS *walk, FTSENT *entry, size_t folder_length)
{
    if (entry->fts_level > FTS_ROOTLEVEL && strchr("._", *entry->fts_name)) {
        fts_set(walk, entry, FTS_SKIP);
        return check_passed_over(ctx, entry);
    }
    if (entry->fts_info == FTS_F)
        return append(ctx, files, entry->fts_path, folder_length, entry->fts_statp);
    errno = entry->fts_info == FTS_SLNONE ? ENOENT : entry->fts_errno;
    return errno == 0 || system_failure(ctx, "read", entry->fts_path);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_folder(context *ctx, file_list *files, const char *path)
{
    const size_t before = files->count;
    FTS *walk = fts_open((char *[]){(char *)path, nullptr}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return system_failure(ctx, "read", path);
    bool done = true;
    for (FTSENT *entry; done && (entry = fts_read(walk));)
        done = visit(ctx, files, walk, entry, strlen(path));
    done = done && (errno == 0 || system_failure(ctx, "read", path));
    fts_close(walk);
    return done && (files->count > before || problem_set(&ctx->problem, PROBLEM_NO_ROWS,
                                                         "The folder %.500s has no files.", path));
}

bool file_list_add(context *ctx, file_list *files, const char *path)
{
    struct stat status;
    if ((strcmp(path, "-") == 0 ? fstat(0, &status) : stat(path, &status)) != 0)
        return system_failure(ctx, "open", path);
    return S_ISDIR(status.st_mode) && strcmp(path, "-") != 0
               ? add_folder(ctx, files, path)
               : append(ctx, files, path, strlen(path), &status);
}

void file_list_free(context *ctx, file_list *files)
{
    for (size_t i = 0; i < files->count; i++)
        context_free(ctx, files->items[i].path);
    context_free(ctx, files->items);
    *files = (file_list){};
}
