/* From settings to a service that is ready for requests. */
#include "server/cli/startup.h"

#include "server/http/listener.h"
#include "server/http/origin.h"
#include "server/monitoring/counters.h"
#include "server/monitoring/request_log.h"
#include "server/resources/machine.h"
#include "server/resources/result_cache.h"
#include "server/routes/routes.h"
#include "server/runs/expiry.h"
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

/* The cache of results has a fixed part of the budget, so what it holds never costs a request. */
static constexpr uint64_t CACHE_SHARE = 32;
static constexpr uint64_t LARGEST_CACHE = 128 << 20;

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
static bool move_out_of_arguments(const char *given, char **text, problem *failure)
{
    if (!given)
        return true;
    *text = strdup(given);
    explicit_bzero((char *)given, strlen(given));
    return *text ||
           problem_set(failure, PROBLEM_OVERLOADED, "There is too little memory to start.");
}

/* Points `token` into `text`, wherever it came from. */
static bool load_token(const char *flag, const char **token, const char *file, char **text,
                       problem *failure)
{
    char file_flag[32];
    snprintf(file_flag, sizeof file_flag, "%s-file", flag);
    if (*token && file)
        return problem_set(failure, PROBLEM_INVALID_OPTION, "Give --%s or --%s, not both.", flag,
                           file_flag);
    if (!move_out_of_arguments(*token, text, failure) || !read_file(file_flag, file, text, failure))
        return false;
    if (*text)
        *token = trim(*text);
    return !*token || fits_in_header(*token) ||
           problem_set(failure, PROBLEM_INVALID_OPTION,
                       "The token must be printable ASCII, with no spaces or line breaks.");
}

static bool load_tokens(service *shared, problem *failure)
{
    settings *chosen = &shared->settings;
    if (!load_token("token", &chosen->token, chosen->token_file, &shared->token_text, failure) ||
        !load_token("read-token", &chosen->read_token, chosen->read_token_file,
                    &shared->read_token_text, failure))
        return false;
    return !chosen->read_token ||
           (chosen->token && strcmp(chosen->token, chosen->read_token) != 0) ||
           problem_set(failure, PROBLEM_INVALID_OPTION,
                       "--read-token needs a --token that differs from it, or its holder could "
                       "change runs too.");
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

static bool open_runs(service *shared)
{
    const settings *chosen = &shared->settings;
    const uint64_t cache_bytes =
        smaller(resources_memory_budget(shared->resources) / CACHE_SHARE, LARGEST_CACHE);
    resources_set_aside(shared->resources, cache_bytes);
    return (shared->results = result_cache_create(cache_bytes)) &&
           (shared->runs = run_store_open(chosen->data_dir, chosen->max_storage_bytes)) &&
           (shared->expiry = expiry_start(shared->runs, shared->resources, &chosen->limits));
}

bool service_open(service *shared, problem *failure)
{
    const settings *chosen = &shared->settings;
    if (!load_tokens(shared, failure) || !load_tls(shared, failure) ||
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
    if (!shared->resources || !shared->counters || (chosen->log && !shared->log) ||
        (chosen->runs && !open_runs(shared)))
        return problem_set(failure, PROBLEM_OVERLOADED,
                           "There is too little memory, or too few threads, to start.");
    return choose_max_connections(shared, failure);
}

void service_close(service *shared)
{
    expiry_stop(shared->expiry);
    run_store_close(shared->runs);
    result_cache_destroy(shared->results);
    request_log_close(shared->log);
    free(shared->counters);
    resources_destroy(shared->resources);
    free(shared->tls_key);
    free(shared->tls_certificate);
    free(shared->token_text);
    free(shared->read_token_text);
}
