/* Counts lines, for messages. */
#include "api/input/scan/window.h"

#include "api/input/scan/bytes.h"

int64_t window_line(const window *text, const char *at)
{
    if (!text->line_end && text->bytes_before > 0)
        return -1;
    unsigned char counted = (unsigned char)(text->line_end ? text->line_end : '\n');
    return (int64_t)(text->lines_before + bytes_count(text->begin, at, counted) + 1);
}

progress window_locate(const window *text, const char *at, problem *failure)
{
    return progress_if(problem_locate(failure, nullptr, -1, window_line(text, at)));
}
