/* Draws and erases the progress line. */
#include "server/cli/progress.h"

#include "server/resources/clock.h"

#include <stdio.h>
#include <unistd.h>

static constexpr int64_t FIRST_DELAY = 300 * MILLISECOND;
static constexpr int64_t REDRAW_DELAY = 100 * MILLISECOND;
static constexpr int LINE_WIDTH = 40;

static void show(progress *line, const char *text)
{
    fprintf(stderr, "\r%-*s\r", LINE_WIDTH, text);
    line->shown = text[0] != '\0';
}

progress progress_begin()
{
    return (progress){.wanted = isatty(STDERR_FILENO), .due = clock_now() + FIRST_DELAY};
}

void progress_reading(progress *line, uint64_t done, uint64_t total)
{
    if (!line->wanted || clock_now() < line->due)
        return;
    line->due = clock_now() + REDRAW_DELAY;
    char text[LINE_WIDTH + 1];
    double megabytes = (double)done / 1e6;
    if (total >= done)
        snprintf(text, sizeof text, "Reading: %.0f MB (%.0f%%)", megabytes,
                 100 * (double)done / (double)total);
    else
        snprintf(text, sizeof text, "Reading: %.0f MB", megabytes);
    show(line, text);
}

void progress_evaluating(progress *line, bool slow)
{
    if (line->shown || (line->wanted && slow))
        show(line, "Evaluating");
}

void progress_clear(progress *line)
{
    if (line->shown)
        show(line, "");
}
