#include "api/output/people/printer.h"

printer printer_begin(const medium *kind, document *out, const evaluation *result)
{
    return (printer){kind, out, result, .words.ctx = out->ctx};
}

void printer_end(printer *to)
{
    to->out->failed |= to->words.failed;
    document_free(&to->words);
}

const char *take_words(printer *to)
{
    bool any = to->words.length > 0 && !to->words.failed;
    to->words.length = 0;
    return any ? to->words.text : "";
}

void print_sentence(printer *to, const char *owner)
{
    to->medium->sentence(to, owner, nullptr, take_words(to));
}

void print_title(printer *to)
{
    to->medium->open_table(to, take_words(to));
}

void print_cell(printer *to, const char *text)
{
    to->medium->cell(to, text, NO_RANGE);
}

void print_row(printer *to, const char *const *texts)
{
    while (*texts)
        print_cell(to, *texts++);
    to->medium->end_row(to);
}
