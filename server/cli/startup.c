/* From settings to a service that is ready for requests. */
#include "server/cli/startup.h"

#include "server/http/listener.h"
#include "server/http/origin.h"
#include "server/monitoring/counters.h"
#include "server/monitoring/request_log.h"
#include "server/resources/machine.h"
#include "server/routes/routes.h"
#include "server/store/database.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

/* A connection's buffer and stack lie outside the budget, and come to a quarter of this. */
static constexpr size_t BUDGET_PER_CONNECTION = 768 << 10;
static constexpr size_t MOST_CONNECTIONS_BY_DEFAULT = 4096;
static constexpr size_t OTHER_THREADS = CONNECTIONS_OVER_LIMIT + 8;
static constexpr size_t OTHER_DESCRIPTORS = CONNECTIONS_OVER_LIMIT + 2 * MAX_READERS + 64;

/* Leaves `text` NULL if `path` is. */
static bool read_file(const char *flag, const char *path, char **text, problem *failure)
{
    if (!path)
        return true;
    errno = 0;
    FILE *file = fopen(path, "re");
    bool read = file && getdelim(text, &(size_t){}, '\0', file) > 0;
    if (!read)
        problem_set(failure, PROBLEM_INVALID_OPTION, "Cannot read --%s %s: %s.", flag, path,
                    errno ? strerror(errno) : "it is empty");
    if (file)
        fclose(file);
    return read;
}

static char *trim(char *text)
{
    static const char space[] = " \t\r\n";
    text += strspn(text, space);
    for (char *end = strchr(text, '\0'); end > text && strchr(space, end[-1]);)
        *--end = '\0';
    return text;
}

static bool fits_in_header(const char *token)
{
    do {
        if (!isgraph((unsigned char)*token))
            return false;
    } while (*++token);
    return true;
}

/* Every user of the machine can read a process's arguments. */
static bool move_token_out_of_arguments(service *shared, problem *failure)
{
    const char *given = shared->settings.token;
    if (!given)
        return true;
    shared->token_text = strdup(given);
    explicit_bzero((char *)given, strlen(given));
    return shared->token_text ||
           problem_set(failure, PROBLEM_OVERLOADED, "There is too little memory to start.");
}

static bool load_token(service *shared, problem *failure)
{
    settings *chosen = &shared->settings;
    if (chosen->token && chosen->token_file)
        return problem_set(failure, PROBLEM_INVALID_OPTION,
                           "Give --token or --token-file, not both.");
    if (!move_token_out_of_arguments(shared, failure) ||
        !read_file("token-file", chosen->token_file, &shared->token_text, failure))
        return false;
    if (shared->token_text)
        chosen->token = trim(shared->token_text);
    return !chosen->token || fits_in_header(chosen->token) ||
           problem_set(failure, PROBLEM_INVALID_OPTION,
                       "The token must be printable ASCII, with no spaces or line breaks.");
}

static bool load_tls(service *shared, problem *failure)
{
    const settings *chosen = &shared->settings;
    if (!chosen->tls_cert != !chosen->tls_key)
        return problem_set(failure, PROBLEM_INVALID_OPTION,
                           "Give both --tls-cert and --tls-key, or neither.");
    return read_file("tls-cert", chosen->tls_cert, &shared->tls_certificate, failure) &&
           read_file("tls-key", chosen->tls_key, &shared->tls_key, failure);
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Raises the limit on open files as far as it goes, and returns how many are for connections. */
static uint64_t descriptors_for_connections()
{
    struct rlimit files = {};
    getrlimit(RLIMIT_NOFILE, &files);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max}) == 0)
        files.rlim_cur = files.rlim_max;
    return files.rlim_cur - smaller(OTHER_DESCRIPTORS, files.rlim_cur / 2);
}

/* Each connection is a thread, and those over the limit need theirs to be told so. */
static uint64_t threads_for_connections(const resources *shared)
{
    uint64_t most = machine_thread_limit("");
    return most - smaller(resources_threads(shared) + OTHER_THREADS, most / 2);
}

static bool choose_max_connections(service *shared, problem *failure)
{
    uint64_t *wanted = &shared->settings.max_connections;
    uint64_t possible = descriptors_for_connections();
    uint64_t affordable =
        smaller(resources_memory_budget(shared->resources) / BUDGET_PER_CONNECTION,
                threads_for_connections(shared->resources));
    if (*wanted == 0)
        *wanted = smaller(smaller(possible, affordable), MOST_CONNECTIONS_BY_DEFAULT);
    return *wanted <= possible ||
           problem_set(failure, PROBLEM_INVALID_OPTION,
                       "The limit on open files allows %" PRIu64
                       " connections. Lower --max-connections, or raise ulimit -n.",
                       possible);
}

bool service_open(service *shared, problem *failure)
{
    const settings *chosen = &shared->settings;
    if (!load_token(shared, failure) || !load_tls(shared, failure) ||
        !check_origin_list(chosen, failure))
        return false;

    json_object_seed(0); /* jansson's first use is not safe among threads */
    uint64_t first_id;   /* random, so that replicas and restarts do not repeat one another's */
    shared->next_request_id = getentropy(&first_id, sizeof first_id) == 0 ? first_id : 0;

    shared->resources = resources_create((unsigned)chosen->threads, chosen->memory_budget);
    shared->routes = routes;
    shared->route_count = route_count;
    shared->counters = counters_create(route_count);
    shared->log = chosen->log ? request_log_open(STDOUT_FILENO) : nullptr;
    shared->runs =
        chosen->runs ? run_store_open(chosen->data_dir, chosen->max_storage_bytes) : nullptr;
    if (!shared->resources || !shared->counters || (chosen->log && !shared->log) ||
        (chosen->runs && !shared->runs))
        return problem_set(failure, PROBLEM_OVERLOADED,
                           "There is too little memory, or too few threads, to start.");
    return choose_max_connections(shared, failure);
}

void service_close(service *shared)
{
    run_store_close(shared->runs);
    request_log_close(shared->log);
    free(shared->counters);
    resources_destroy(shared->resources);
    free(shared->tls_key);
    free(shared->tls_certificate);
    free(shared->token_text);
}
