/* How much of the machine this process may use, by its control groups and its affinity. */
#pragma once

#include <stdint.h>

/* `root` is put before /proc and /sys: "" for this machine's own. */
uint64_t machine_memory(const char *root);
unsigned machine_thread_limit(const char *root);

/* At most a quarter of the thread limit, so that workers leave room for connections. */
unsigned machine_cores(const char *root);
