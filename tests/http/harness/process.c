/* Starts and stops the executable. */
#include "tests/http/harness/harness.h"

#include <criterion/criterion.h>
#include <curl/curl.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static constexpr size_t MAX_ARGUMENTS = 64;

static int open_in(const char *folder, const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, flags | O_CLOEXEC, 0600);
}

char *file_text(const char *folder, const char *name)
{
    FILE *file = fdopen(open_in(folder, name, O_RDONLY), "r");
    cr_assert(file, "cannot read %s in %s", name, folder);
    char *text = nullptr;
    if (getdelim(&text, &(size_t){}, '\0', file) < 0)
        text[0] = '\0';
    fclose(file);
    return text;
}

char *server_output(const test_server *server, const char *stream)
{
    return file_text(server->folder, stream);
}

static size_t append(const char **arguments, size_t count, const char *const *more)
{
    for (; more && *more; more++) {
        cr_assert(count < MAX_ARGUMENTS);
        arguments[count++] = *more;
    }
    return count;
}

static test_server spawn(const char *const *command, const char *const *flags)
{
    const char *chosen = getenv("CUTLINE_BIN");
    const char *arguments[MAX_ARGUMENTS + 1] = {chosen ? chosen : BUILT_EXECUTABLE};
    append(arguments, append(arguments, 1, command), flags);

    test_server child = {.folder = "/tmp/cutline-test-XXXXXX"};
    cr_assert(mkdtemp(child.folder));
    int output = open_in(child.folder, "stdout", O_WRONLY | O_CREAT);
    int errors = open_in(child.folder, "stderr", O_WRONLY | O_CREAT);
    child.pid = fork();
    cr_assert(child.pid >= 0);
    if (child.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        setenv("XDG_STATE_HOME", child.folder, 1);
        execv(arguments[0], (char **)arguments);
        perror(arguments[0]);
        _exit(127);
    }
    close(output);
    close(errors);
    return child;
}

test_server server_start(const char *const *flags)
{
    static bool curl_ready; /* it must be set up before a test starts threads */
    if (!curl_ready)
        curl_ready = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;

    test_server server = spawn(STRINGS("serve", "--port", "0"), flags);
    char *notices = server_output(&server, "stderr");
    while (!strchr(notices, '\n')) {
        cr_assert(waitpid(server.pid, nullptr, WNOHANG) == 0, "the server ended at once");
        usleep(1000);
        free(notices);
        notices = server_output(&server, "stderr");
    }
    cr_assert(sscanf(notices, "cutline listening on %63s", server.url) == 1, "%s", notices);
    server.port = (uint16_t)strtoul(strrchr(server.url, ':') + 1, nullptr, 10);
    free(notices);
    return server;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

/* A death by a signal gives 128 and its number, as in a shell. */
static int finish(const test_server *child, char **output, char **errors)
{
    int status;
    cr_assert(waitpid(child->pid, &status, 0) == child->pid);
    if (output)
        *output = server_output(child, "stdout");
    if (errors)
        *errors = server_output(child, "stderr");
    nftw(child->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void server_stop(test_server *server)
{
    char *errors;
    kill(server->pid, SIGTERM);
    int status = finish(server, nullptr, &errors);
    cr_assert(status == 0, "exit status %d:\n%s", status, errors);
    free(errors);
}

int server_wait(test_server *server)
{
    return finish(server, nullptr, nullptr);
}

void server_kill(test_server *server)
{
    kill(server->pid, SIGKILL);
    server_wait(server);
}

int cutline_run(const char *const *arguments, char **output)
{
    char *printed;
    char *errors;
    test_server child = spawn(arguments, nullptr);
    int status = finish(&child, &printed, &errors);
    cr_assert(asprintf(output, "%s%s", printed, errors) >= 0);
    free(printed);
    free(errors);
    return status;
}
