/* Counts lines, for messages. */
#include "api/input/scan/window.h"

#include "api/input/scan/bytes.h"

progress window_locate(const window *text, const char *at, problem *failure)
{
    if (text->line_end || text->bytes_before == 0) {
        size_t ends =
            bytes_count(text->begin, at, (unsigned char)(text->line_end ? text->line_end : '\n'));
        problem_locate(failure, nullptr, -1, (int64_t)(text->lines_before + ends + 1));
    }
    return READ_FAILED;
}
