/* Limits from control groups, read from made-up /proc and /sys trees. */
#include "server/resources/machine.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[] = "/tmp/cutline-test-XXXXXX";

static void make_root()
{
    cr_assert(mkdtemp(root));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_root()
{
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

TestSuite(machine, .init = make_root, .fini = remove_root);

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + sizeof root; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

Test(machine, with_no_limit_is_all_there)
{
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/memory.max", "max\n");
    put("sys/fs/cgroup/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    cr_expect(machine_memory(root) == (uint64_t)(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)));
    cr_expect(machine_cores(root) >= machine_cores(""));
}

Test(machine, is_bound_by_the_tightest_group_above_it)
{
    put("proc/self/cgroup", "1:name=systemd:/other\n0::/pod/app\n");
    put("sys/fs/cgroup/other/memory.max", "1000\n");
    put("sys/fs/cgroup/pod/memory.max", "100000000\n");
    put("sys/fs/cgroup/pod/app/memory.max", "200000000\n");
    put("sys/fs/cgroup/pod/app/cpu.max", "50000 100000\n");
    cr_expect(machine_memory(root) == 100000000);
    cr_expect(machine_cores(root) == 1);
}

Test(machine, is_bound_in_a_container_that_sees_only_its_own_version_1_group)
{
    put("proc/self/cgroup", "4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "123456789\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    cr_expect(machine_memory(root) == 123456789);
    cr_expect(machine_cores(root) == 1);
}

Test(machine, is_bound_by_the_memory_at_which_it_is_throttled)
{
    put("proc/self/cgroup", "0::/app\n");
    put("sys/fs/cgroup/app/memory.max", "200000000\n");
    put("sys/fs/cgroup/app/memory.high", "100000000\n");
    cr_expect(machine_memory(root) == 100000000);
}

Test(machine, is_bound_by_the_limit_on_tasks_in_either_version)
{
    put("proc/self/cgroup", "3:pids:/old\n0::/app\n");
    put("sys/fs/cgroup/app/pids.max", "max\n");
    cr_expect(machine_thread_limit(root) == UINT_MAX);
    put("sys/fs/cgroup/app/pids.max", "512\n");
    cr_expect(machine_thread_limit(root) == 512);
    put("sys/fs/cgroup/pids/old/pids.max", "4\n");
    cr_expect(machine_thread_limit(root) == 4 && machine_cores(root) == 1);
}
