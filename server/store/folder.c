/* Finds and makes the store's folder. */
#include "server/store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

bool folder_choose(const char *given, const char **base, const char **below)
{
    /* The XDG specification has relative paths ignored. */
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (given) {
        *base = given[0] == '/' ? "" : "./"; /* or SQLite would take file:x for a URI */
        *below = given;
    } else if (state && state[0] == '/') {
        *base = state;
        *below = "/cutline";
    } else {
        *base = home;
        *below = "/.local/state/cutline";
    }
    return given || (*base && **base == '/');
}

static int make_folder(const char *path)
{
    return mkdir(path, S_IRWXU);
}

/* SQLite gives its log and index the same mode. */
static int make_file(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return file < 0 ? -1 : close(file);
}

/* Some file systems cannot sync a folder, so, as in SQLite, a failure is let pass. */
static void sync_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static bool create(const char *path, int (*make)(const char *path))
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const char *parent = dirname(copy);
    bool made = make(path) == 0 || (errno == ENOENT && strcmp(parent, path) != 0 &&
                                    create(parent, make_folder) && make(path) == 0);
    if (made)
        sync_folder(parent);
    return made || errno == EEXIST;
}

bool folder_create_file(const char *path)
{
    return create(path, make_file);
}

bool folder_allocate_file(const char *path, size_t bytes)
{
    int file = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    constexpr off_t STEP = 16 << 10;
    int failure = 0;
    for (off_t taken = 0; !failure && taken < (off_t)bytes; taken += STEP)
        failure = posix_fallocate(file, taken, STEP);
    close(file);
    errno = failure;
    return !failure;
}

bool folder_rename(const char *from, const char *to)
{
    if (rename(from, to) != 0)
        return false;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", to);
    sync_folder(dirname(copy));
    return true;
}

uint64_t folder_free_bytes(const char *folder)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0)
        return UINT64_MAX;
    return (uint64_t)disk.f_bavail * disk.f_frsize;
}
