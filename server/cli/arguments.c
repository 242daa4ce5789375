/* Reads command lines, and describes those of `evaluate` and `compare`. */
#include "server/cli/arguments.h"

#include "api/base/spelling.h"

#include <string.h>
#include <unistd.h>

static constexpr char CHARSET_FLAG[] = "charset";
static constexpr size_t FLAG_BYTES = 64;
static constexpr int HELP_COLUMN = 28;

/* A flag without its dashes, and its value; or, with an empty flag, a file. */
typedef struct argument {
    char flag[FLAG_BYTES];
    const char *value; /* NULL where it is missing */
} argument;

static void replace_all(char *text, char from, char to)
{
    while ((text = strchr(text, from)))
        *text = to;
}

/* Takes `--flag value`, `--flag=value` or a file from the arguments, which end with NULL. */
static argument take_argument(char ***next)
{
    const char *word = *(*next)++;
    argument taken = {"", word};
    if (strcmp(word, "--") == 0 && **next)
        taken.value = *(*next)++;
    if (word[0] != '-' || word[strspn(word, "-")] == '\0')
        return taken;

    word += strspn(word, "-");
    size_t length = strcspn(word, "=");
    snprintf(taken.flag, sizeof taken.flag, "%.*s", (int)(length ? length : 1), word);
    replace_all(taken.flag, '_', '-');
    if (word[length])
        taken.value = word + length + 1;
    else
        taken.value = **next && strncmp(**next, "--", 2) != 0 ? *(*next)++ : nullptr;
    return taken;
}

static option option_of(argument given)
{
    replace_all(given.flag, '-', '_');
    return option_named(given.flag, strlen(given.flag));
}

static argument flag_of(const char *option_name)
{
    argument named = {};
    snprintf(named.flag, sizeof named.flag, "%s", option_name);
    replace_all(named.flag, '_', '-');
    return named;
}

static bool refuse_flag(const char *flag, settings_scope scope, problem *failure)
{
    spelling search = {.typed = flag};
    const char *advice = "";
    settings_offer_flags(scope, &search);
    if (scope == SETTINGS_COMPUTING) {
        spelling_offer(&search, CHARSET_FLAG);
        advice = option_offer_names(&search);
    }
    return problem_set(failure, PROBLEM_UNKNOWN_OPTION,
                       "There is no flag --%s. The nearest is --%s%s; see --help.", flag,
                       flag_of(search.nearest).flag, advice);
}

static bool accept_argument(argument given, arguments *parsed, problem *failure)
{
    if (!given.flag[0]) {
        parsed->path_count++;
        return true;
    }
    bool is_setting = settings_has_flag(SETTINGS_COMPUTING, given.flag);
    bool is_charset = strcmp(given.flag, CHARSET_FLAG) == 0;
    if (!is_setting && !is_charset && option_of(given) == OPTION_COUNT)
        return refuse_flag(given.flag, SETTINGS_COMPUTING, failure);
    if (!given.value)
        return problem_set(failure, PROBLEM_INVALID_OPTION, "--%s needs a value.", given.flag);
    if (is_charset)
        parsed->charset = given.value;
    return !is_setting || settings_set(&parsed->computing, given.flag, given.value, failure);
}

bool arguments_parse(char **argv, arguments *parsed, problem *failure)
{
    *parsed = (arguments){};
    if (!settings_load(&parsed->computing, SETTINGS_COMPUTING, failure))
        return false;
    for (char **next = argv + 1; *next;)
        if (!accept_argument(take_argument(&next), parsed, failure))
            return false;
    return parsed->path_count > 0 || !isatty(STDIN_FILENO) ||
           problem_set(failure, PROBLEM_INVALID_OPTION,
                       "Name a file, or - for standard input. See --help.");
}

const char *arguments_next_path(char ***next)
{
    while (**next) {
        argument given = take_argument(next);
        if (!given.flag[0])
            return given.value;
    }
    return nullptr;
}

bool arguments_set_options(char **argv, evaluator *job)
{
    for (char **next = argv + 1; *next;) {
        argument given = take_argument(&next);
        option which = option_of(given);
        if (which < OPTION_COUNT && !evaluator_set(job, option_describe(which)->name, given.value))
            return false;
    }
    return true;
}

bool arguments_parse_serving(char **argv, settings *chosen, const char **path, problem *failure)
{
    if (!settings_load(chosen, SETTINGS_SERVING, failure))
        return false;
    for (char **next = argv + 1; *next;) {
        argument given = take_argument(&next);
        if (!given.flag[0] && path && !*path) {
            *path = given.value;
            continue;
        }
        if (!given.flag[0])
            return problem_set(failure, PROBLEM_UNKNOWN_OPTION, "\"%s\" is not a flag. See --help.",
                               given.value);
        if (!settings_has_flag(SETTINGS_SERVING, given.flag))
            return refuse_flag(given.flag, SETTINGS_SERVING, failure);
        if (!settings_set(chosen, given.flag, given.value ? given.value : "", failure))
            return false;
    }
    return true;
}

static void print_option(const option_description *about)
{
    int width = printf("  --%s %s", flag_of(about->name).flag,
                       about->choices ? "" : option_argument(about));
    for (size_t i = 0; about->choices && about->choices[i]; i++)
        width += printf("%s%s", i > 0 ? "|" : "", about->choices[i]);
    if (width >= HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s %s", HELP_COLUMN - width, "", option_summary(about));
    if (about->usual)
        printf(" (%s)", about->usual);
    putchar('\n');
}

void arguments_print_help(bool comparing)
{
    fputs(comparing ? "Usage: cutline compare FILE --scores OLD,NEW[,...] [FLAGS]\n"
                      "       cutline compare [NAME=]FILE [NAME=]FILE... [FLAGS]\n\n"
                      "Evaluates each model, which is a column or a file, and tests every pair.\n"
                    : "Usage: cutline evaluate FILE... [FLAGS]\n\n"
                      "Reports a classifier's metrics, and the threshold that costs least.\n",
          stdout);
    fputs("FILE is CSV, JSON, JSON Lines, Parquet, Arrow or safetensors, plain or in gzip\n"
          "or zstd. It may be a folder of parts, or - for standard input. The report is a\n"
          "table on a terminal and JSON in a pipe.\n\nOptions:\n",
          stdout);
    for (option which = 0; which < OPTION_COUNT; which++)
        if (!option_describe(which)->runs_only)
            print_option(option_describe(which));
    print_option(&(option_description){.name = CHARSET_FLAG,
                                       .argument = "NAME",
                                       .summary = "encoding of the file, such as windows-1252",
                                       .usual = "UTF-8"});
    fputs("\nRates for --fields, as in metrics.recall or recommended.f1:\n", stdout);
#define X(name, formula, low, high, better, shown, heading, summary)                               \
    printf("  %-*s %s\n", (int)HELP_COLUMN - 2, #name, summary);
    CUTLINE_RATES(X)
#undef X
    fputs("\nResources and limits, each also a CUTLINE_* variable:\n", stdout);
    settings_print_help(stdout, SETTINGS_COMPUTING);
    fputs("\nExit status: 0 done, 1 system failure, 2 bad flag, 3 unusable data, 4 past a limit,\n"
          "5 a requirement is not met.\n",
          stdout);
}
