/* Reports for people are laid out once, as sections of sentences and as tables. A medium sets those
 * for a terminal, as Markdown or as HTML, and keeps users' text as text. */
#pragma once

#include "api/output/prose.h"
#include "api/report/cursor.h"

typedef enum section : uint8_t {
    SECTION_PASSED,
    SECTION_FAILED,
    SECTION_DECISION,
    SECTION_NOTES,
    SECTION_WARNINGS
} section;

typedef struct printer printer;

typedef struct medium {
    bool roomy; /* it has room for details, and for every interval */

    void (*open_section)(printer *to, section kind, const char *heading);
    /* `owner`, which is what the sentence is about, and a warning's `code` may be NULL. */
    void (*sentence)(printer *to, const char *owner, const char *code, const char *text);
    void (*close_section)(printer *to);

    /* The first row holds the headings, and the first cell of each other row its name. With no
     * title, each row is one named figure, and there are no headings. */
    void (*open_table)(printer *to, const char *title);
    void (*cell)(printer *to, const char *text, cutline_interval range);
    void (*end_row)(printer *to);
    void (*close_table)(printer *to);

    void (*after_decision)(printer *to);
    void (*plots)(printer *to); /* may be NULL */
    void (*named_fields)(printer *to, const cursor *root);
} medium;

/* A medium's own state follows this in a larger struct. */
struct printer {
    const medium *medium;
    document *out;
    const evaluation *result;
    document words; /* the sentence or title under construction */
};

constexpr cutline_interval NO_RANGE = {__builtin_nan(""), __builtin_nan("")};

printer printer_begin(const medium *kind, document *out, const evaluation *result);
void printer_end(printer *to);

/* What was built in `words`, which lasts until they are next added to. */
const char *take_words(printer *to);

/* Prints the words as a sentence. */
void print_sentence(printer *to, const char *owner);

/* Opens a table with the words as its title. */
void print_title(printer *to);

void print_cell(printer *to, const char *text);

/* A whole row. The texts end with NULL. */
void print_row(printer *to, const char *const *texts);
