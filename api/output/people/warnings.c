#include "api/output/people/warnings.h"

#include "api/report/time_series.h"
#include "api/report/warning.h"

#include <stdio.h>

static constexpr size_t MOST_WARNINGS = 20;
static constexpr size_t MOST_OWNERS = 3;

typedef struct shared_warning {
    const char *code;
    char message[MESSAGE_BYTES];
    char owners[MOST_OWNERS * 512];
    size_t owner_count;
} shared_warning;

typedef struct warning_list {
    size_t count, unlisted;
    shared_warning items[MOST_WARNINGS];
} warning_list;

static void note(void *argument, const char *owner, const char *code, const char *message)
{
    warning_list *list = argument;
    shared_warning *same = list->items, *end = list->items + list->count;
    while (same < end && (!same->owner_count != !owner || strcmp(same->message, message) != 0))
        same++;
    if (same == list->items + MOST_WARNINGS) {
        list->unlisted++;
        return;
    }
    if (same == end) {
        *same = (shared_warning){.code = code};
        snprintf(same->message, sizeof same->message, "%.*s", (int)sizeof same->message - 1,
                 message);
        list->count++;
    }
    size_t used = strlen(same->owners);
    if (owner && same->owner_count++ < MOST_OWNERS)
        snprintf(same->owners + used, sizeof same->owners - used, "%s%s", used ? "; " : "", owner);
}

static void gather(const evaluation *result, warning_list *list)
{
    list->count = list->unlisted = 0;
    const time_series *series = result->series;
    if (!series)
        evaluation_all_warnings(result, note, list);
    for (size_t i = 0; series && i < series->warning_count; i++)
        note(list, nullptr, series->warnings[i].code, series_warning_text(series, i).text);
}

void print_warnings(printer *to)
{
    warning_list *list = context_allocate(to->out->ctx, 1, sizeof *list);
    to->out->failed |= !list;
    if (!list)
        return;
    gather(to->result, list);
    if (list->count > 0)
        to->medium->open_section(to, SECTION_WARNINGS, "Warnings");
    for (const shared_warning *next = list->items; next < list->items + list->count; next++) {
        document_text(&to->words, next->owners);
        if (next->owner_count > MOST_OWNERS)
            document_printf(&to->words, " and %s more",
                            prose_amount((double)(next->owner_count - MOST_OWNERS)).text);
        const char *owners = take_words(to);
        to->medium->sentence(to, next->owner_count ? owners : nullptr, next->code, next->message);
    }
    if (list->unlisted > 0) {
        document_printf(&to->words, "The JSON report lists %s more.",
                        prose_amount((double)list->unlisted).text);
        print_sentence(to, nullptr);
    }
    if (list->count > 0)
        to->medium->close_section(to);
    context_free(to->out->ctx, list);
}
