/* Criterion aborts under ThreadSanitizer. This stands in for it there, with the macros that the
   tests of the library and of the server's resources use. */
#pragma once

/* Criterion brings these, and tests rely on that. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct plain_test {
    const char *suite, *name; /* a suite's own entry has no name */
    void (*body)(), (*init)(), (*fini)();
    unsigned timeout; /* not kept to, since instrumented code is many times slower */
    struct plain_test *next;
} plain_test;

constexpr int PLAIN_SKIPPED = 77;

void plain_register(plain_test *test);
void plain_fail(const char *file, int line, const char *condition);
[[noreturn]] void plain_stop(int status);

#define PLAIN_REGISTER(id, ...)                                                                    \
    [[gnu::constructor]] static void register_##id()                                               \
    {                                                                                              \
        static plain_test entry = {__VA_ARGS__};                                                   \
        plain_register(&entry);                                                                    \
    }

#define TestSuite(group, ...)                                                                      \
    PLAIN_REGISTER(group, .suite = #group, __VA_ARGS__)                                            \
    static_assert(true)

#define Test(group, title, ...)                                                                    \
    static void group##_##title##_body();                                                          \
    PLAIN_REGISTER(group##_##title, .suite = #group, .name = #title,                               \
                   .body = group##_##title##_body, __VA_ARGS__)                                    \
    static void group##_##title##_body()

#define PLAIN_CHECK(on_failure, condition, ...)                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            plain_fail(__FILE__, __LINE__, #condition);                                            \
            __VA_OPT__(fprintf(stderr, __VA_ARGS__); fputc('\n', stderr);)                         \
            on_failure;                                                                            \
        }                                                                                          \
    } while (false)

#define cr_expect(...) PLAIN_CHECK(, __VA_ARGS__)
#define cr_assert(...) PLAIN_CHECK(plain_stop(EXIT_FAILURE), __VA_ARGS__)
#define cr_assert_fail(...) cr_assert(false, __VA_ARGS__)
#define cr_skip_test(...) plain_stop(PLAIN_SKIPPED)
#define cr_log_info(...) (printf(__VA_ARGS__), putchar('\n'))
