/* Turns text in a named encoding into UTF-8 through iconv. */
#include "api/input/unwrap/charset.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <strings.h>

typedef struct charset {
    stage base;
    context *ctx;
    stage *next;
    iconv_t converter;
    size_t held; /* bytes of `in`, which between calls are the start of one character */
    char in[1 << 13], out[1 << 15];
} charset;

static bool refuse(charset *self)
{
    return problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                       "The body is not text in the charset that was named. Name the right one, "
                       "or save the data as UTF-8.");
}

/* A NULL `at` gives out what the converter has held back. */
static bool convert(charset *self, char **at)
{
    for (int error = E2BIG; error == E2BIG;) {
        char *out = self->out;
        size_t room = sizeof self->out;
        error = iconv(self->converter, at, &self->held, &out, &room) == (size_t)-1 ? errno : 0;
        if (error == EILSEQ || (error == EINVAL && self->held == sizeof self->in))
            return refuse(self);
        if (!self->next->feed(self->next, self->out, sizeof self->out - room))
            return false;
    }
    return true;
}

static bool feed(stage *base, const char *bytes, size_t length)
{
    charset *self = (charset *)base;
    for (size_t taken; length; bytes += taken, length -= taken) {
        size_t room = sizeof self->in - self->held;
        taken = length < room ? length : room;
        memcpy(self->in + self->held, bytes, taken);
        self->held += taken;
        char *at = self->in;
        if (!convert(self, &at))
            return false;
        memmove(self->in, at, self->held);
    }
    return true;
}

static bool finish(stage *base)
{
    charset *self = (charset *)base;
    return self->held ? refuse(self) : convert(self, nullptr) && self->next->finish(self->next);
}

static void close_charset(stage *base)
{
    charset *self = (charset *)base;
    iconv_close(self->converter);
    stage_close(self->next);
    context_free(self->ctx, self);
}

bool charset_is_utf8(const char *name)
{
    return !*name || strcasecmp(name, "utf-8") == 0 || strcasecmp(name, "utf8") == 0;
}

stage *charset_open(context *ctx, const char *name, stage *next)
{
    charset *self = next ? context_zeroed(ctx, 1, sizeof *self) : nullptr;
    if (self) {
        self->base = (stage){feed, finish, close_charset};
        self->ctx = ctx;
        self->next = next;
        /* After a slash come iconv's own switches, such as //IGNORE. */
        if (!strchr(name, '/') && (intptr_t)(self->converter = iconv_open("UTF-8", name)) != -1)
            return &self->base;
        problem_set(&ctx->problem, PROBLEM_UNSUPPORTED_FORMAT,
                    "The charset \"%s\" is not known. Use a name such as utf-8, utf-16 or "
                    "windows-1252.",
                    name);
    }
    context_free(ctx, self);
    stage_close(next);
    return nullptr;
}

/* A last stage that keeps what it is fed. */
typedef struct collector {
    stage base;
    context *ctx;
    scratch text;
    size_t length;
} collector;

static bool collect(stage *base, const char *bytes, size_t length)
{
    collector *self = (collector *)base;
    char *grown = context_reserve(self->ctx, self->text.bytes, &self->text.capacity,
                                  self->length + length + 1, 1);
    if (!grown)
        return false;
    self->text.bytes = grown;
    *(char *)mempcpy(grown + self->length, bytes, length) = '\0';
    self->length += length;
    return true;
}

static bool finish_collecting(stage *base)
{
    return collect(base, "", 0);
}

char *charset_convert(context *ctx, const char *name, span text)
{
    collector kept = {.base = {.feed = collect, .finish = finish_collecting}, .ctx = ctx};
    stage *first = charset_open(ctx, name, &kept.base);
    bool done = first && feed(first, text.at, text.length) && finish(first);
    stage_close(first);
    if (!done)
        context_free(ctx, kept.text.bytes);
    return done ? kept.text.bytes : nullptr;
}
