/* How much of the machine this process may use. */
#include "server/resources/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Where one version of control groups keeps one limit. */
typedef struct cgroup_limit {
    const char *controller; /* "" in version 2 */
    const char *file;
    /* For a limit that is a quotient: where the divisor is, and which number there, from 0. */
    const char *divisor_file;
    int divisor_field;
} cgroup_limit;

/* Each list has the files of both versions, and ends with an empty row. */
static const cgroup_limit memory_limits[] = {
    {"", "memory.max", nullptr, 0},
    {"", "memory.high", nullptr, 0}, /* past it, the kernel slows the process to a crawl */
    {"memory", "memory.limit_in_bytes", nullptr, 0},
    {},
};

static const cgroup_limit core_limits[] = {
    {"", "cpu.max", "cpu.max", 1},
    {"cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us", 0},
    {},
};

static const cgroup_limit thread_limits[] = {
    {"", "pids.max", nullptr, 0},
    {"pids", "pids.max", nullptr, 0},
    {},
};

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < (int)sizeof path ? fopen(path, "re") : nullptr;
}

/* NaN for a missing file, and for "max" and -1, which mean no limit. */
static double number_in(const char *folder, const char *name, int field)
{
    char line[64] = "";
    FILE *file = open_in(folder, name);
    if (!file)
        return NAN;
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    double number = 0;
    for (int i = 0; rest && i <= field; i++)
        number = strtod(rest, &rest);
    return number > 0 ? number : NAN;
}

static bool lists_controller(char *controllers, const char *wanted)
{
    while (controllers)
        if (strcmp(strsep(&controllers, ","), wanted) == 0)
            return true;
    return false;
}

/* Appends this process's group, from lines such as "4:cpu,cpuacct:/system/cutline". */
static void append_group(const char *root, const char *controller, char folder[PATH_MAX])
{
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *group = line;
        strsep(&group, ":");
        if (lists_controller(strsep(&group, ":"), controller) && group) {
            size_t used = strlen(folder);
            snprintf(folder + used, PATH_MAX - used, "%s", strsep(&group, "\n"));
            break;
        }
    }
    fclose(file);
}

/* The limits of all groups above this one bind it too. Inside a container only the top of the
 * path may exist. */
static double tightest_on_path(const char *root, const cgroup_limit *kind)
{
    char folder[PATH_MAX];
    int top = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s", root, kind->controller);
    append_group(root, kind->controller, folder);
    double tightest = INFINITY;
    for (char *end = strchr(folder, '\0'); end && end >= folder + top; end = strrchr(folder, '/')) {
        *end = '\0';
        double divisor =
            kind->divisor_file ? number_in(folder, kind->divisor_file, kind->divisor_field) : 1;
        tightest = fmin(tightest, number_in(folder, kind->file, 0) / divisor);
    }
    return tightest;
}

static double within_cgroups(const char *root, const cgroup_limit *kinds, double amount)
{
    for (const cgroup_limit *kind = kinds; kind->file; kind++)
        amount = fmin(amount, tightest_on_path(root, kind));
    return amount;
}

uint64_t machine_memory(const char *root)
{
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (uint64_t)within_cgroups(root, memory_limits, installed);
}

unsigned machine_thread_limit(const char *root)
{
    return (unsigned)within_cgroups(root, thread_limits, UINT_MAX);
}

unsigned machine_cores(const char *root)
{
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    double usable = fmin((double)cores, machine_thread_limit(root) / 4.0);
    return (unsigned)ceil(within_cgroups(root, core_limits, usable));
}
