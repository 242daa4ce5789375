/* Clients that crawl, vanish or crowd. */
#include "server/resources/clock.h"
#include "tests/http/checks.h"
#include "tests/http/wire.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#define EVALUATIONS(status)                                                                        \
    "cutline_requests_total{method=\"POST\",route=\"/v1/evaluate\",status=\"" #status "\"}"

TestSuite(clients, .timeout = 120);

static int post_and_wait(const test_server *server, const char *path, const char *batch)
{
    int wire = wire_begin_post(server, path, strlen(batch));
    cr_assert(wire_text(wire, batch));
    return wire;
}

Test(clients, that_stall_or_crawl_are_dropped_and_steady_ones_are_not)
{
    constexpr int STEPS = 35;
    constexpr size_t STEADY_STEP = 3000; /* each step earns back nearly all of the time */
    char padding[STEADY_STEP];
    memset(padding, ' ', sizeof padding);
    test_server server = server_start(STRINGS("--idle-seconds", "3"));

    int silent = wire_open(&server);
    int slow_head = wire_open(&server);
    int slow_body = wire_begin_post(&server, EVALUATE, 1000);
    int steady = wire_begin_post(&server, EVALUATE, STEPS * sizeof padding + strlen(SMALL_BATCH));
    wire_text(slow_head, "GET /healthz HTTP/1.1\r\nX-Slow: ");
    for (int step = 0; step < STEPS; step++) {
        usleep(100000);
        wire_text(slow_head, "x");
        wire_text(slow_body, " ");
        wire_send(steady, padding, sizeof padding);
    }
    wire_text(steady, SMALL_BATCH);
    expect_auroc(wire_reply(steady), SMALL_AUROC);

    for (int open = 2; open > 0; usleep(100000))
        open = wire_text(slow_head, "x") + wire_text(slow_body, " ");
    expect_status(wire_reply(silent), 0);
    await_metric(&server, EVALUATIONS(408), 1, 1);
    expect_unharmed(&server);
    server_stop(&server);
}

/* Reads on until `total` bytes have come, or the stream ends. */
static void read_up_to(int wire, size_t *received, size_t total)
{
    char piece[4096];
    for (ssize_t length; *received < total && (length = recv(wire, piece, sizeof piece, 0)) > 0;)
        *received += (size_t)length;
}

/* At these rates the kernel's buffers hide even the steady reader's progress for longer than
 * --idle-seconds. */
Test(clients, that_download_steadily_are_kept_and_slower_ones_are_dropped)
{
    constexpr size_t LEAST_RATE = 32 << 10;
    test_server server =
        server_start(STRINGS("--idle-seconds", "1", "--min-bytes-per-second", "32K"));
    char *batch = ladder_batch(200000);
    int not_reading = post_and_wait(&server, EVALUATE "?max_points=all", batch);
    int slow = post_and_wait(&server, EVALUATE "?max_points=all", batch);
    int steady = post_and_wait(&server, EVALUATE "?max_points=all", batch);
    expect_status(wire_head(steady), 200);

    size_t slow_bytes = 0, steady_bytes = 0;
    for (int64_t start = clock_now(); !(metric(&server, EVALUATIONS(408)) >= 2); usleep(50000)) {
        size_t least = LEAST_RATE * (size_t)(clock_now() - start) / SECOND;
        cr_assert(least < 60 * LEAST_RATE, "the slower clients are kept");
        read_up_to(slow, &slow_bytes, least / 4);
        read_up_to(steady, &steady_bytes, least * 3 / 2);
    }
    read_up_to(steady, &steady_bytes, SIZE_MAX);
    cr_expect(metric(&server, EVALUATIONS(200)) == 1 && metric(&server, EVALUATIONS(408)) == 2);
    expect_unharmed(&server);
    server_stop(&server);
    close(not_reading);
    close(slow);
    close(steady);
    free(batch);
}

Test(clients, may_leave_at_any_stage)
{
    char *batch = ladder_batch(200000);
    test_server server = server_start(STRINGS("--max-resampled-scores", "1e12"));

    int wire = wire_open(&server);
    close(wire);
    wire = wire_open(&server);
    wire_text(wire, "POST " EVALUATE " HTTP/1.1\r\nContent-Le");
    close(wire);
    expect_unharmed(&server);

    wire = wire_begin_post(&server, EVALUATE, strlen(batch));
    wire_send(wire, batch, strlen(batch) / 2);
    close(wire);
    await_metric(&server, EVALUATIONS(499), 1, 1);

    /* Left to run, this would take many minutes. */
    wire = post_and_wait(&server, EVALUATE "?bootstrap=1000000", batch);
    await_metric(&server, "cutline_memory_used_bytes", 2 << 20, 1e12);
    close(wire);
    await_metric(&server, EVALUATIONS(499), 2, 2);

    wire = post_and_wait(&server, EVALUATE "?max_points=all", batch);
    cr_assert(recv(wire, &(char){}, 1, 0) == 1);
    close(wire);
    await_metric(&server, EVALUATIONS(499), 3, 3);

    expect_unharmed(&server);
    server_stop(&server);
    free(batch);
}

typedef struct caller {
    const test_server *server;
    size_t rows, requests;
    pthread_t thread;
    size_t right, turned_away;
} caller;

static void *call(void *argument)
{
    caller *self = argument;
    char *batch = ladder_batch(self->rows);
    for (size_t i = 0; i < self->requests; i++) {
        http_reply reply = http_post(self->server, EVALUATE, batch);
        self->right += http_number(&reply, "auroc") == ladder_auroc(self->rows);
        self->turned_away += reply.status == 503 && http_header(&reply, "retry-after");
        http_reply_free(&reply);
    }
    free(batch);
    return nullptr;
}

static void call_at_once(caller *callers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cr_assert(pthread_create(&callers[i].thread, nullptr, call, &callers[i]) == 0);
    for (size_t i = 0; i < count; i++)
        pthread_join(callers[i].thread, nullptr);
}

/* Powers of two, so that each AUROC is exact in a double. */
Test(clients, at_once_each_get_their_own_answer)
{
    constexpr size_t CALLERS = 8;
    test_server server = server_start(STRINGS("--threads", "4"));
    caller callers[CALLERS];
    for (size_t i = 0; i < CALLERS; i++)
        callers[i] = (caller){&server, .rows = (size_t)16 << 2 * i, .requests = i < 5 ? 30 : 3};
    call_at_once(callers, CALLERS);
    for (size_t i = 0; i < CALLERS; i++)
        cr_expect(callers[i].right == callers[i].requests);
    expect_unharmed(&server);
    server_stop(&server);
}

Test(clients, that_overfill_the_budget_get_an_answer_or_a_503)
{
    constexpr size_t LARGE_CALLERS = 8;
    test_server server = server_start(STRINGS("--memory-budget", "40M", "--threads", "2"));
    caller callers[LARGE_CALLERS + 1] = {[LARGE_CALLERS] = {&server, .rows = 128, .requests = 100}};
    for (size_t i = 0; i < LARGE_CALLERS; i++)
        callers[i] = (caller){&server, .rows = 1 << 18, .requests = 3};
    call_at_once(callers, LARGE_CALLERS + 1);

    size_t right = 0;
    for (size_t i = 0; i < LARGE_CALLERS; i++) {
        cr_expect(callers[i].right + callers[i].turned_away == callers[i].requests);
        right += callers[i].right;
    }
    cr_expect(right > 0);
    cr_expect(callers[LARGE_CALLERS].right == callers[LARGE_CALLERS].requests);
    expect_unharmed(&server);
    server_stop(&server);
}
