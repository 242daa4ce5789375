/* One JSON line for each request. */
#include "server/monitoring/request_log.h"

#include "api/base/number.h"
#include "server/resources/clock.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static constexpr size_t BATCH_ENTRIES = 10000;
static constexpr size_t LINE_BYTES = 1024; /* twice what an outcome can take */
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
    /* The rest is the writer's. */
    time_t second;
    char second_text[sizeof "2000-01-01T00:00:00."];
    char text[TEXT_BYTES];
};

static char *put_text(char *at, const char *before, const char *text)
{
    return stpcpy(stpcpy(at, before), text ? text : "");
}

static char *put_count(char *at, const char *before, uint64_t count)
{
    return number_format(stpcpy(at, before), (double)count);
}

/* strftime and snprintf for each line would take a twentieth of a small request's time. */
static char *format_line(request_log *log, char *at, const entry *logged)
{
    struct tm parts;
    if (logged->time.tv_sec != log->second && gmtime_r(&logged->time.tv_sec, &parts))
        strftime(log->second_text, sizeof log->second_text, "%FT%T.", &parts);
    log->second = logged->time.tv_sec;
    at = put_text(at, "{\"time\":\"", log->second_text);
    for (long unit = 100 * MILLISECOND; unit >= MILLISECOND; unit /= 10)
        *at++ = (char)('0' + logged->time.tv_nsec / unit % 10);

    const outcome *result = &logged->result;
    at = put_text(at, "Z\",\"id\":\"", result->id);
    at = put_text(at, "\",\"client\":\"", result->client);
    at = put_text(at, "\",\"method\":\"", result->method);
    at = put_text(at, "\",\"route\":\"", result->route);
    at = put_count(at, "\",\"status\":", result->status);
    at = put_text(at, ",\"code\":\"", result->code);
    at = put_count(at, "\",\"rows\":", result->rows);
    at = put_count(at, ",\"bytes_in\":", result->bytes_in);
    at = put_count(at, ",\"bytes_out\":", result->bytes_out);
    at = put_count(at, ",\"microseconds\":", (uint64_t)(result->duration / MICROSECOND));
    return stpcpy(at, "}\n");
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
        char *at = log->text;
        while (next < count && at <= log->text + TEXT_BYTES - LINE_BYTES)
            at = format_line(log, at, &entries[next++]);
        write_all(log->descriptor, log->text, (size_t)(at - log->text));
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
