/* The table of settings, and how their values are read. */
#include "server/settings.h"

#include "api/base/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdcountof.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define VARIABLE_PREFIX "CUTLINE_"

static constexpr uint64_t UNBOUNDED = UINT64_C(1) << 53;
static constexpr uint64_t DAY = 86400;

typedef enum value_kind { VALUE_TEXT, VALUE_SWITCH, VALUE_NUMBER } value_kind;

typedef struct setting {
    const char *flag;
    const char *argument; /* as the help shows it */
    const char *help;
    size_t offset;
    uint64_t least, most;
    value_kind kind;
    bool computing;
} setting;

#define TEXT(field) .offset = offsetof(settings, field), .kind = VALUE_TEXT
#define SWITCH(field) .offset = offsetof(settings, field), .kind = VALUE_SWITCH
#define NUMBER(field, from, to)                                                                    \
    .offset = offsetof(settings, field), .kind = VALUE_NUMBER, .least = (from), .most = (to)
#define LIMIT_SETTING(field, flag, value, counted)                                                 \
    {flag, "N", "most " counted, NUMBER(limits.most[LIMIT_##field], 1, UNBOUNDED),                 \
     .computing = true},

static const setting all_settings[] = {
    {"host", "ADDRESS", "where to listen; 0.0.0.0 or :: for everywhere", TEXT(host)},
    {"port", "N", "0 takes a free one", NUMBER(port, 0, UINT16_MAX)},
    {"token", "TOKEN", "ask clients for this bearer token", TEXT(token)},
    {"token-file", "FILE", "read the token from a file", TEXT(token_file)},
    {"read-token", "TOKEN", "a second token, which may only read", TEXT(read_token)},
    {"read-token-file", "FILE", "read that token from a file", TEXT(read_token_file)},
    {"tls-cert", "FILE", "serve HTTPS with this PEM certificate chain", TEXT(tls_cert)},
    {"tls-key", "FILE", "the certificate's PEM key", TEXT(tls_key)},
    {"cors-origins", "LIST", "origins whose pages may call the service", TEXT(cors_origins)},
    {"log", "on|off", "a JSON line on stdout for each request", SWITCH(log)},
    {"runs", "on|off", "serve /v1/runs", SWITCH(runs)},
    {"data-dir", "DIR", "where runs are kept ($XDG_STATE_HOME/cutline)", TEXT(data_dir)},
    {"max-storage-bytes", "N", "most bytes of stored runs",
     NUMBER(max_storage_bytes, 1, UNBOUNDED)},
    {"max-connections", "N", "most open connections (by the budget, up to 4096)",
     NUMBER(max_connections, 1, 1000000)},
    {"idle-seconds", "N", "drop a client that stalls this long", NUMBER(idle_seconds, 1, DAY)},
    {"min-bytes-per-second", "N", "drop a client that stays slower",
     NUMBER(min_bytes_per_second, 1, UNBOUNDED)},
    {"drain-seconds", "N", "time for requests to finish on SIGTERM", NUMBER(drain_seconds, 1, DAY)},
    {"threads", "N", "most threads on one batch (one per core)", NUMBER(threads, 1, 1024),
     .computing = true},
    {"memory-budget", "N", "bytes for all requests (3/4 of the memory)",
     NUMBER(memory_budget, 16 << 20, UNBOUNDED), .computing = true},
    LIMITS(LIMIT_SETTING)};

static constexpr size_t SETTING_COUNT = countof(all_settings);
static constexpr size_t VARIABLE_SIZE = 64;

static settings settings_default()
{
    return (settings){
        .host = "127.0.0.1",
        .port = 8080,
        .log = true,
        .runs = true,
        .max_storage_bytes = UINT64_C(16) << 30,
        .idle_seconds = 30,
        .min_bytes_per_second = 1024,
        .drain_seconds = 25,
        .limits = limits_default(),
    };
}

static bool in_scope(const setting *entry, settings_scope scope)
{
    return scope == SETTINGS_SERVING || entry->computing;
}

static const setting *setting_with_flag(const char *flag)
{
    for (const setting *entry = all_settings; entry < all_settings + SETTING_COUNT; entry++)
        if (strcmp(entry->flag, flag) == 0)
            return entry;
    return nullptr;
}

static void name_variable(const setting *entry, char variable[VARIABLE_SIZE])
{
    snprintf(variable, VARIABLE_SIZE, VARIABLE_PREFIX "%s", entry->flag);
    for (char *letter = variable; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
}

/* Reads 4096, 1e9, 1.5G, 512Mi or 2GiB. NaN for anything else. */
static double parse_amount(const char *text)
{
    static const char binary_units[] = "KMGT";
    double amount;
    const char *rest = number_parse(text, strchr(text, '\0'), &amount);
    if (!rest)
        return NAN;
    if (!*rest)
        return amount;
    const char *unit = strchr(binary_units, toupper((unsigned char)*rest++));
    rest += *rest == 'i';
    rest += *rest == 'B';
    if (!unit || *rest)
        return NAN;
    return floor(ldexp(amount, 10 * (int)(unit - binary_units + 1)));
}

static void print_amount(FILE *out, uint64_t amount)
{
    if (amount % (1 << 30) == 0)
        fprintf(out, " (%" PRIu64 "G)", amount >> 30);
    else
        fprintf(out, " (%" PRIu64 ")", amount);
}

/* `name` is the flag or the variable that the value came by. */
static bool assign(settings *chosen, const setting *entry, const char *name, const char *value,
                   problem *failure)
{
    void *field = (char *)chosen + entry->offset;
    if (!*value)
        return problem_set(failure, PROBLEM_INVALID_OPTION, "%s needs a value.", name);
    if (entry->kind == VALUE_TEXT) {
        *(const char **)field = value;
    } else if (entry->kind == VALUE_SWITCH) {
        if (strcmp(value, "on") != 0 && strcmp(value, "off") != 0)
            return problem_set(failure, PROBLEM_INVALID_OPTION, "%s must be on or off, not \"%s\".",
                               name, value);
        *(bool *)field = strcmp(value, "on") == 0;
    } else {
        double amount = parse_amount(value);
        if (amount != floor(amount) || amount < (double)entry->least ||
            amount > (double)entry->most)
            return problem_set(failure, PROBLEM_INVALID_OPTION,
                               "%s must be a whole number from %" PRIu64 " to %" PRIu64
                               ", not \"%s\".",
                               name, entry->least, entry->most, value);
        *(uint64_t *)field = (uint64_t)amount;
    }
    return true;
}

bool settings_load(settings *chosen, settings_scope scope, problem *failure)
{
    *chosen = settings_default();
    for (const setting *entry = all_settings; entry < all_settings + SETTING_COUNT; entry++) {
        char variable[VARIABLE_SIZE];
        name_variable(entry, variable);
        const char *value = in_scope(entry, scope) ? getenv(variable) : nullptr;
        if (value && *value && !assign(chosen, entry, variable, value, failure))
            return false;
    }
    return true;
}

bool settings_has_flag(settings_scope scope, const char *flag)
{
    const setting *entry = setting_with_flag(flag);
    return entry && in_scope(entry, scope);
}

bool settings_set(settings *chosen, const char *flag, const char *value, problem *failure)
{
    char name[VARIABLE_SIZE];
    snprintf(name, sizeof name, "--%s", flag);
    return assign(chosen, setting_with_flag(flag), name, value, failure);
}

void settings_offer_flags(settings_scope scope, spelling *search)
{
    for (const setting *entry = all_settings; entry < all_settings + SETTING_COUNT; entry++)
        if (in_scope(entry, scope))
            spelling_offer(search, entry->flag);
}

bool settings_is_stray_variable(const char *assignment)
{
    if (strncmp(assignment, VARIABLE_PREFIX, strlen(VARIABLE_PREFIX)) != 0)
        return false;
    for (const setting *entry = all_settings; entry < all_settings + SETTING_COUNT; entry++) {
        char variable[VARIABLE_SIZE];
        name_variable(entry, variable);
        size_t length = strlen(variable);
        if (strncmp(assignment, variable, length) == 0 && assignment[length] == '=')
            return false;
    }
    return true;
}

/* A default that is NULL or 0 is described by the help itself, or there is none. */
static void print_default(FILE *out, const setting *entry)
{
    settings defaults = settings_default();
    const void *field = (const char *)&defaults + entry->offset;
    if (entry->kind == VALUE_SWITCH)
        fprintf(out, " (%s)", *(const bool *)field ? "on" : "off");
    else if (entry->kind == VALUE_TEXT && *(const char *const *)field)
        fprintf(out, " (%s)", *(const char *const *)field);
    else if (entry->kind == VALUE_NUMBER && *(const uint64_t *)field)
        print_amount(out, *(const uint64_t *)field);
}

void settings_print_help(FILE *out, settings_scope scope)
{
    for (const setting *entry = all_settings; entry < all_settings + SETTING_COUNT; entry++) {
        if (!in_scope(entry, scope))
            continue;
        int padding = 23 - (int)strlen(entry->flag);
        fprintf(out, "  --%s %-*s %s", entry->flag, padding, entry->argument, entry->help);
        print_default(out, entry);
        fputc('\n', out);
    }
}
