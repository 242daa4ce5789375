/* One JSON line for each request. */
#include "server/request_log.h"

#include "server/clock.h"
#include "server/routes/routes.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BATCH_BYTES = 2 << 20, LINE_BYTES = 512 };

/* Lines gather for this long, so that a busy server makes few system calls for them. */
#define GATHERING_TIME (20 * MILLISECOND)

/* Requests append to `filling` while the writer empties the other batch. `lock` guards
 * `filling`, `length` and `closing`. */
struct request_log {
    int descriptor;
    pthread_t writer;
    pthread_mutex_t lock;
    pthread_cond_t added;
    bool closing;
    size_t filling, length;
    char batches[2][BATCH_BYTES];
};

/* Only here may the writer be cancelled, since here it holds no lock. */
static void write_all(int descriptor, const char *text, size_t length)
{
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    while (length > 0) {
        ssize_t written = write(descriptor, text, length);
        if (written <= 0)
            break;
        text += written;
        length -= (size_t)written;
    }
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
}

static void *run_writer(void *argument)
{
    request_log *log = argument;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    for (;;) {
        pthread_mutex_lock(&log->lock);
        while (log->length == 0 && !log->closing)
            pthread_cond_wait(&log->added, &log->lock);
        const char *text = log->batches[log->filling];
        size_t length = log->length;
        bool last = log->closing;
        log->filling = !log->filling;
        log->length = 0;
        pthread_mutex_unlock(&log->lock);

        write_all(log->descriptor, text, length);
        if (last)
            return NULL;
        nanosleep(&(struct timespec){.tv_nsec = GATHERING_TIME}, NULL);
    }
}

request_log *request_log_open(int descriptor)
{
    request_log *log = calloc(1, sizeof *log);
    if (!log)
        return NULL;
    log->descriptor = descriptor;
    pthread_mutex_init(&log->lock, NULL);
    pthread_cond_init(&log->added, NULL);
    if (pthread_create(&log->writer, NULL, run_writer, log) != 0) {
        free(log);
        return NULL;
    }
    return log;
}

/* The calendar is consulted once a second, as it takes a lock that all threads share. */
static const char *calendar_time(time_t second)
{
    static _Thread_local time_t known;
    static _Thread_local char text[sizeof "2000-01-01T00:00:00"];
    struct tm parts;
    if (second != known && gmtime_r(&second, &parts)) {
        strftime(text, sizeof text, "%FT%T", &parts);
        known = second;
    }
    return text;
}

static size_t format_line(char line[LINE_BYTES], const outcome *result)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (size_t)snprintf(
        line, LINE_BYTES,
        "{\"time\":\"%s.%03dZ\",\"id\":\"%s\",\"client\":\"%s\",\"method\":\"%s\","
        "\"route\":\"%s\",\"status\":%u,\"code\":\"%s\",\"rows\":%" PRIu64 ",\"bytes_in\":%" PRIu64
        ",\"bytes_out\":%" PRIu64 ",\"microseconds\":%" PRId64 "}\n",
        calendar_time(now.tv_sec), (int)(now.tv_nsec / MILLISECOND), result->id, result->client,
        result->method, result->route ? result->route->path : "", result->status,
        result->code ? result->code : "", result->rows, result->bytes_in, result->bytes_out,
        result->duration / MICROSECOND);
}

bool request_log_add(request_log *log, const outcome *result)
{
    char line[LINE_BYTES];
    size_t length = format_line(line, result);

    pthread_mutex_lock(&log->lock);
    bool fits = length < LINE_BYTES && log->length + length <= BATCH_BYTES;
    if (fits) {
        memcpy(log->batches[log->filling] + log->length, line, length);
        log->length += length;
        pthread_cond_signal(&log->added);
    }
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
    if (pthread_timedjoin_np(log->writer, NULL, &deadline) == ETIMEDOUT) {
        pthread_cancel(log->writer);
        pthread_join(log->writer, NULL);
    }
    pthread_cond_destroy(&log->added);
    pthread_mutex_destroy(&log->lock);
    free(log);
}
