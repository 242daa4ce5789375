/* Flags and variables are checked at the start, and the manual lists them as they are. */
#include "server/settings.h"
#include "tests/http/checks.h"

#include <criterion/criterion.h>

#include <stdcountof.h>

TestSuite(settings, .timeout = 120);

Test(settings, a_mistake_stops_the_start_and_is_named)
{
    const struct {
        const char *flag, *value, *words;
    } mistakes[] = {
        {"--prot", "1", "no flag --prot"},
        {"--port", "65536", "--port must be a whole number from 0 to 65535"},
        {"--max-groups", "1.5", "--max-groups must be"},
        {"--max-groups", "nan", "--max-groups must be"},
        {"--memory-budget", "2 gigs", "--memory-budget must be"},
        {"--log", "maybe", "on or off"},
        {"--token", "", "--token needs a value"},
        {"--token", "--log", "--token needs a value"},
        {"--token", "two words", "no spaces"},
        {"--token-file", "/dev/null", "it is empty"},
        {"--token-file", "/dev/null/token", "Cannot read --token-file"},
        {"--tls-key", "key.pem", "both --tls-cert and --tls-key"},
        {"--cors-origins", "*", "no path or wildcard"},
        {"--cors-origins", "https://a.example,https://b.example/", "\"https://b.example/\""},
        {"8080", nullptr, "not a flag"},
    };
    for (size_t i = 0; i < countof(mistakes); i++)
        expect_exit(STRINGS("serve", "--port=0", mistakes[i].flag, mistakes[i].value), 2,
                    mistakes[i].words);
    setenv("CUTLINE_THREADS", "many", 1);
    expect_exit(STRINGS("serve", "--port=0"), 2, "CUTLINE_THREADS must be");
}

Test(settings, amounts_may_have_exponents_and_units)
{
    const struct {
        const char *text;
        uint64_t value;
    } amounts[] = {{"7", 7},
                   {"1e9", 1000000000},
                   {"2k", 2048},
                   {"512Mi", 1 << 29},
                   {"1.5GiB", 3 << 29},
                   {"3MB", 3 << 20},
                   {"1T", UINT64_C(1) << 40}};
    for (size_t i = 0; i < countof(amounts); i++) {
        settings chosen;
        problem failure;
        cr_assert(settings_set(&chosen, "max-body-bytes", amounts[i].text, &failure));
        cr_expect(chosen.limits.most[LIMIT_body_bytes] == amounts[i].value, "%s", amounts[i].text);
    }
}

Test(settings, variables_apply_unless_a_flag_does_and_stray_ones_are_noticed)
{
    setenv("CUTLINE_MAX_CONNECTIONS", "77", 1);
    setenv("CUTLINE_MEMORY_BUDGET", "1G", 1);
    setenv("CUTLINE_THREADS", "", 1);
    setenv("CUTLINE_TOKN", "secret", 1);
    test_server server = server_start(STRINGS("--memory-budget=64M"));
    cr_expect(metric(&server, "cutline_max_connections") == 77);
    cr_expect(metric(&server, "cutline_memory_budget_bytes") == 64 << 20);

    char *notices = server_output(&server, "stderr");
    cr_expect(strstr(notices, "CUTLINE_TOKN is not a setting"));
    cr_expect(!strstr(notices, "secret") && !strstr(notices, "CUTLINE_THREADS"));
    free(notices);
    server_stop(&server);
}

/* A line of help is "  --flag ARGUMENT  words (default)", and its row "| `--flag` | default |". */
static void expect_row(const char *manual, char *line)
{
    char *fallback = strrchr(line, '(');
    char row[256];
    snprintf(row, sizeof row, "\n| `%.*s` | %s |", (int)strcspn(line + 2, " "), line + 2,
             fallback ? strsep(&(char *){fallback + 1}, ")") : "none");
    cr_expect(strstr(manual, row), "docs/operations.md lacks%s", row);
}

Test(settings, the_manual_has_every_flag_with_its_default_and_no_other)
{
    char *manual = file_text(SOURCE_FOLDER, "docs/operations.md");
    char *help;
    cr_assert(cutline_run(STRINGS("serve", "--help"), &help) == 0);

    size_t flags = 0;
    char *rest = help;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "  --", 4) == 0) {
            expect_row(manual, line);
            flags++;
        }
    }
    size_t rows = 0;
    for (const char *row = manual; (row = strstr(row, "\n| `--")); row++)
        rows++;
    cr_expect(flags > LIMIT_COUNT && rows == flags, "%zu rows for %zu flags", rows, flags);
    free(help);
    free(manual);
}
