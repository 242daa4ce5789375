/* The folder that the store lives in. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define STORE_FILE "runs.db"

/* Its path is `base` then `below`: the given folder, or for NULL one in the user's state folder.
 * False if the environment names none. */
bool folder_choose(const char *given, const char **base, const char **below);

/* Durably makes an empty file unless there is one, and any missing folders above it, all closed to
 * other users. Sets errno on failure. */
[[nodiscard]] bool folder_create_file(const char *path);

/* Makes a private file that takes up `bytes` of the disk. On failure it keeps what there was, and
 * sets errno. */
[[nodiscard]] bool folder_allocate_file(const char *path, size_t bytes);

/* Durably renames a file within its folder. Sets errno on failure. */
[[nodiscard]] bool folder_rename(const char *from, const char *to);

/* UINT64_MAX if the file system does not say. */
uint64_t folder_free_bytes(const char *folder);
