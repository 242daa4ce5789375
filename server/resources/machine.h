/* How much of the machine this process may use, by its control groups and its affinity. */
#pragma once

#include <stdint.h>

/* `root` is put before /proc and /sys: "" for this machine's own. */
uint64_t machine_memory(const char *root);
unsigned machine_cores(const char *root);
