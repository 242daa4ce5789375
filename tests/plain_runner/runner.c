/* Runs each test in a process of its own. As for Criterion, CRITERION_TEST_PATTERN may hold an
   extended shell pattern for SUITE/NAME. */
#include <criterion/criterion.h>

#include <fnmatch.h>
#include <stdcountof.h>
#include <sys/wait.h>
#include <unistd.h>

static plain_test *tests;
static _Atomic bool has_failed;

void plain_register(plain_test *test)
{
    test->next = tests;
    tests = test;
}

void plain_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    has_failed = true;
}

void plain_stop(int status)
{
    _exit(has_failed ? EXIT_FAILURE : status);
}

static plain_test suite_of(const plain_test *test)
{
    for (const plain_test *entry = tests; entry; entry = entry->next)
        if (!entry->name && strcmp(entry->suite, test->suite) == 0)
            return *entry;
    return (plain_test){};
}

static int exit_status_of(const plain_test *test)
{
    pid_t child = fork();
    if (child == 0) {
        plain_test suite = suite_of(test);
        void (*steps[])() = {suite.init, test->init, test->body, test->fini, suite.fini};
        for (size_t i = 0; i < countof(steps); i++)
            if (steps[i])
                steps[i]();
        exit(has_failed);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status))
        return EXIT_FAILURE;
    return WEXITSTATUS(status);
}

int main()
{
    const char *pattern = getenv("CRITERION_TEST_PATTERN");
    unsigned passed = 0, failed = 0, skipped = 0;
    for (const plain_test *test = tests; test; test = test->next) {
        if (!test->name)
            continue;
        char path[256];
        snprintf(path, sizeof path, "%s/%s", test->suite, test->name);
        if (pattern && fnmatch(pattern, path, FNM_EXTMATCH) != 0)
            continue;
        int status = exit_status_of(test);
        if (status == EXIT_SUCCESS) {
            passed++;
        } else if (status == PLAIN_SKIPPED) {
            skipped++;
        } else {
            fprintf(stderr, "FAILED: %s\n", path);
            failed++;
        }
    }
    printf("%u passed, %u failed, %u skipped\n", passed, failed, skipped);
    return failed > 0 || passed == 0;
}
