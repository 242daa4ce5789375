/* One JSON line for each request. */
#include "server/monitoring/request_log.h"

#include "server/resources/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static constexpr size_t BATCH_ENTRIES = 10000;
static constexpr size_t LINE_BYTES = 512;
static constexpr size_t TEXT_BYTES = 64 << 10;

/* Entries gather for this long, and are then formatted and written together, which takes less
 * time than for each request to do its own. */
static constexpr int64_t BATCHING_TIME = 20 * MILLISECOND;

typedef struct entry {
    struct timespec time;
    outcome result;
} entry;

/* Requests append to `filling` while the writer empties the other batch. `lock` guards
 * `filling`, `count` and `closing`. */
struct request_log {
    int descriptor;
    pthread_t writer;
    pthread_mutex_t lock;
    pthread_cond_t added;
    bool closing;
    size_t filling, count;
    entry batches[2][BATCH_ENTRIES];
    char text[TEXT_BYTES]; /* the writer's */
};

static size_t format_line(char line[LINE_BYTES], const entry *logged)
{
    const outcome *result = &logged->result;
    char second[sizeof "2000-01-01T00:00:00"] = "";
    struct tm parts;
    if (gmtime_r(&logged->time.tv_sec, &parts))
        strftime(second, sizeof second, "%FT%T", &parts);
    int length = snprintf(
        line, LINE_BYTES,
        "{\"time\":\"%s.%03dZ\",\"id\":\"%s\",\"client\":\"%s\",\"method\":\"%s\","
        "\"route\":\"%s\",\"status\":%u,\"code\":\"%s\",\"rows\":%" PRIu64 ",\"bytes_in\":%" PRIu64
        ",\"bytes_out\":%" PRIu64 ",\"microseconds\":%" PRId64 "}\n",
        second, (int)(logged->time.tv_nsec / MILLISECOND), result->id, result->client,
        result->method, result->route ? result->route : "", result->status,
        result->code ? result->code : "", result->rows, result->bytes_in, result->bytes_out,
        result->duration / MICROSECOND);
    return (size_t)length < LINE_BYTES ? (size_t)length : 0;
}

static void write_all(int descriptor, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        ssize_t written = write(descriptor, text, (size_t)(end - text));
        if (written > 0)
            text += written;
        else if (written < 0 && errno == EAGAIN) /* whoever shares it has made it non-blocking */
            nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, nullptr);
        else
            break;
    }
}

static void write_entries(request_log *log, const entry *entries, size_t count)
{
    for (size_t next = 0; next < count;) {
        size_t length = 0;
        while (next < count && length + LINE_BYTES <= TEXT_BYTES)
            length += format_line(log->text + length, &entries[next++]);
        write_all(log->descriptor, log->text, length);
    }
}

static void *run_writer(void *argument)
{
    request_log *log = argument;
    for (;;) {
        pthread_mutex_lock(&log->lock);
        while (log->count == 0 && !log->closing)
            pthread_cond_wait(&log->added, &log->lock);
        const entry *entries = log->batches[log->filling];
        size_t count = log->count;
        bool last = log->closing;
        log->filling = !log->filling;
        log->count = 0;
        pthread_mutex_unlock(&log->lock);

        write_entries(log, entries, count);
        if (last)
            return nullptr;
        nanosleep(&(struct timespec){.tv_nsec = BATCHING_TIME}, nullptr);
    }
}

request_log *request_log_open(int descriptor)
{
    request_log *log = calloc(1, sizeof *log);
    if (!log)
        return nullptr;
    log->descriptor = descriptor;
    pthread_mutex_init(&log->lock, nullptr);
    pthread_cond_init(&log->added, nullptr);
    if (pthread_create(&log->writer, nullptr, run_writer, log) != 0) {
        free(log);
        return nullptr;
    }
    return log;
}

bool request_log_add(request_log *log, const outcome *result)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);

    pthread_mutex_lock(&log->lock);
    bool fits = log->count < BATCH_ENTRIES;
    if (fits)
        log->batches[log->filling][log->count++] = (entry){now, *result};
    pthread_cond_signal(&log->added);
    pthread_mutex_unlock(&log->lock);
    return fits;
}

void request_log_close(request_log *log)
{
    if (!log)
        return;
    pthread_mutex_lock(&log->lock);
    log->closing = true;
    pthread_cond_signal(&log->added);
    pthread_mutex_unlock(&log->lock);

    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    if (pthread_timedjoin_np(log->writer, nullptr, &deadline) == ETIMEDOUT) {
        pthread_detach(log->writer); /* it is stuck in a write, and ends with the process */
        return;
    }
    pthread_cond_destroy(&log->added);
    pthread_mutex_destroy(&log->lock);
    free(log);
}
