/* Splits text and JSON into items, for the option's kind to read. */
#include "api/options/values.h"

#include "api/base/number.h"

#include <stdcountof.h>
#include <stdio.h>
#include <string.h>

static void *member_in(void *owner, option_member member)
{
    return (char *)owner + member.offset;
}

void option_value_release(context *ctx, void *owner, const option_description *about)
{
    for (size_t i = 0; i < countof(about->members); i++)
        if (about->members[i].storage)
            about->members[i].storage->release(ctx, member_in(owner, about->members[i]));
}

void option_value_reset(context *ctx, void *owner, const option_description *about, void *usual)
{
    option_value_release(ctx, owner, about);
    for (size_t i = 0; i < countof(about->members); i++)
        memcpy(member_in(owner, about->members[i]), member_in(usual, about->members[i]),
               about->members[i].size);
}

bool option_values_equal(const option_description *about, void *a, void *b)
{
    bool same = true;
    for (size_t i = 0; same && i < countof(about->members); i++) {
        option_member member = about->members[i];
        const void *first = member_in(a, member), *second = member_in(b, member);
        same = member.storage ? member.storage->same(first, second)
                              : memcmp(first, second, member.size) == 0;
    }
    return same;
}

static bool read_item(context *ctx, void *into, const option_item *item)
{
    const option_member *members = item->about->members;
    return item->about->kind->read(ctx, item, member_in(into, members[0]),
                                   member_in(into, members[1]));
}

/* Copies the item at `text` into `copy`, and returns where it ends. */
static const char *split_item(const char *text, const option_description *about, char *copy)
{
    for (; *text && !(option_takes_list(about) && *text == ',') && !(about->matrix && *text == ';');
         text++) {
        text += option_takes_list(about) && text[0] == '\\' && text[1] == ',';
        *copy++ = *text;
    }
    *copy = '\0';
    return text;
}

/* "A+" in a query arrives as "A ", and trimming would silently make that the class A. */
static bool keeps_its_plus(context *ctx, const option_item *item)
{
    const char *text = item->text;
    return !item->about->kind->verbatim || text[strspn(text, " \t")] == '\0' ||
           text[strlen(text) - 1] != ' ' ||
           problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "In `%s`, \"%.80s\" ends with a space. Remove it or, if a + was meant in a "
                       "query, write it as %%2B.",
                       item->about->name, text);
}

static bool refuse_matrix(context *ctx, const option_description *about)
{
    return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                       "`%s` must be square: as many numbers in each row as there are rows.",
                       about->name);
}

/* Text with no semicolon is a flat list, whose length the option's user checks. */
static bool has_square_rows(const char *text)
{
    size_t rows = 1, width = 1;
    for (const char *at = text; *at; at++)
        rows += *at == ';';
    if (rows == 1)
        return true;
    for (; *text; text++) {
        if (*text == ';' && width != rows)
            return false;
        width = *text == ';' ? 1 : width + (*text == ',');
    }
    return width == rows;
}

bool option_read_text(context *ctx, void *into, const option_description *about, const char *text,
                      bool whole)
{
    if (about->matrix && !has_square_rows(text))
        return refuse_matrix(ctx, about);
    char *copy = context_allocate(ctx, strlen(text) + 1, 1);
    bool ok = copy != nullptr;
    for (bool more = true; ok && more; whole = false) {
        text = split_item(text, about, copy);
        more = *text++ != '\0';
        option_item item = {about, copy, whole && !more};
        ok = keeps_its_plus(ctx, &item) && read_item(ctx, into, &item);
    }
    context_free(ctx, copy);
    return ok;
}

/* The text of a scalar, perhaps in `digits`; NULL for anything else. */
static const char *scalar_text(const json_t *value, char digits[NUMBER_MAX_LENGTH + 1])
{
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    if (json_is_integer(value))
        snprintf(digits, NUMBER_MAX_LENGTH + 1, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        *number_format(digits, json_real_value(value)) = '\0';
    else
        return json_string_value(value);
    return digits;
}

static bool read_json_items(context *ctx, void *into, const option_description *about,
                            const json_t *json)
{
    size_t count = json_is_array(json) ? json_array_size(json) : 1;
    bool shaped = count == 1 || (count > 1 && option_takes_list(about));
    for (size_t i = 0; shaped && i < count; i++) {
        char digits[NUMBER_MAX_LENGTH + 1];
        const json_t *scalar = json_is_array(json) ? json_array_get(json, i) : json;
        option_item item = {about, scalar_text(scalar, digits), count == 1};
        shaped = item.text != nullptr;
        if (shaped && !read_item(ctx, into, &item))
            return false;
    }
    return shaped || problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                                 "`%s` must be one number, string or boolean%s.", about->name,
                                 option_takes_list(about) ? ", or an array of them" : "");
}

bool option_read_json(context *ctx, void *into, const option_description *about, const json_t *json)
{
    /* The items of such a list are words of ours, so a string can be split as in a query. */
    if (json_is_string(json) && option_takes_list(about) && !about->kind->verbatim &&
        (about->kind != &number_kind || about->matrix))
        return option_read_text(ctx, into, about, json_string_value(json), true);
    if (!about->matrix || !json_is_array(json_array_get(json, 0)))
        return read_json_items(ctx, into, about, json);
    bool ok = true;
    for (size_t row = 0; ok && row < json_array_size(json); row++)
        ok = json_array_size(json_array_get(json, row)) == json_array_size(json)
                 ? read_json_items(ctx, into, about, json_array_get(json, row))
                 : refuse_matrix(ctx, about);
    return ok;
}
