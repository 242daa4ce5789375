/* A copy of the store, made while others read and write it. */
#pragma once

#include "server/store/database.h"

/* Copies one snapshot to `path`, closed to other users. The file appears only when it is whole and
 * synced. It may replace an earlier backup, and nothing else. */
[[nodiscard]] bool store_back_up(context *ctx, run_store *store, const char *path);
