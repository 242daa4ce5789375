/* Reads multipart/form-data, as from curl -F: one file, and options as fields. */
#include "api/input/unwrap/multipart.h"

#include "api/input/unwrap/charset.h"

#include <stdio.h>
#include <strings.h>

static constexpr size_t BUFFER_SIZE = 1 << 16;
static constexpr size_t MOST_PARTS = 100;

typedef struct multipart {
    stage base;
    builder *columns;
    file_opener *open_file;
    unsigned layers, parts;
    enum { IN_PREAMBLE, IN_HEADERS, IN_FIELD, IN_FILE, IN_EPILOGUE } place;
    stage *file;
    char field[64];
    media_type usual; /* of parts that are typed into the form, by its field _charset_ */
    char delimiter[80];
    size_t held;
    char buffer[BUFFER_SIZE];
} multipart;

static bool refuse(const multipart *self, const char *reason)
{
    return problem_set(&self->columns->in.ctx->problem, PROBLEM_MALFORMED_BODY,
                       "The form %s. Send one file, as in curl -F file=@scores.csv.", reason);
}

static char *find(span text, const char *wanted)
{
    return memmem(text.at, text.length, wanted, strlen(wanted));
}

/* Each line of `headers` has a line end before and after it. */
static span header_value(span headers, const char *name)
{
    size_t length = strlen(name);
    const char *end = headers.at + headers.length;
    for (const char *at = headers.at, *next; at < end; at = next + 2) {
        next = find((span){at, (size_t)(end - at)}, "\r\n");
        if ((size_t)(next - at) >= length && strncasecmp(at, name, length) == 0)
            return (span){at + length, (size_t)(next - at) - length};
    }
    return (span){"", 0};
}

static bool begin_part(multipart *self, span headers)
{
    if (++self->parts > MOST_PARTS)
        return refuse(self, "has too many parts");
    span disposition = header_value(headers, "Content-Disposition:");
    span name = media_parameter(disposition, "name");
    bool uploaded = media_parameter(disposition, "filename").at;
    if (name.at && !uploaded && !span_is(name, "file")) {
        snprintf(self->field, sizeof self->field, "%.*s", SPAN_SHOWN(name));
        self->place = IN_FIELD;
        return true;
    }
    if (self->file)
        return refuse(self, "has two files");
    media_type type = media_type_parse(header_value(headers, "Content-Type:"));
    if (!uploaded && !*type.charset)
        memcpy(type.charset, self->usual.charset, sizeof type.charset);
    self->file = self->open_file(self->columns, &type, self->layers);
    self->place = IN_FILE;
    return self->file != nullptr;
}

/* Options that shape the reading must come before the file. */
static bool set_option(multipart *self, const char *value)
{
    const read_settings *in = &self->columns->in;
    option named = option_named(self->field, strlen(self->field));
    bool shapes_reading = named != OPTION_COUNT && (option_describe(named)->use == FOR_READING ||
                                                    option_describe(named)->use == FOR_COLUMNS);
    if (shapes_reading && self->file)
        return problem_set(&in->ctx->problem, PROBLEM_INVALID_OPTION,
                           "The field %s comes after the file. Put it first, or in the query.",
                           self->field);
    return options_set_text(in->ctx, in->chosen, self->field, value) &&
           (!shapes_reading || builder_start(self->columns));
}

static bool set_field(multipart *self, const char *value)
{
    context *ctx = self->columns->in.ctx;
    char *charset = self->usual.charset;
    if (strcasecmp(self->field, "_charset_") == 0) { /* RFC 7578, section 4.6 */
        snprintf(charset, sizeof self->usual.charset, "%.*s", (int)sizeof self->usual.charset - 1,
                 value);
        return true;
    }
    if (charset_is_utf8(charset))
        return set_option(self, value);
    char *converted = charset_convert(ctx, charset, (span){value, strlen(value)});
    bool done = converted && set_option(self, converted);
    context_free(ctx, converted);
    return done;
}

/* Both take what they can from the front of `rest`, which may be nothing. */

static bool read_headers(multipart *self, span *rest)
{
    if (rest->length >= 2 && memcmp(rest->at, "--", 2) == 0) {
        self->place = IN_EPILOGUE;
        return true;
    }
    const char *end = find(*rest, "\r\n\r\n");
    if (!end)
        return true;
    span headers = {rest->at, (size_t)(end + 2 - rest->at)};
    *rest = (span){end + 4, rest->length - headers.length - 2};
    return begin_part(self, headers);
}

static bool read_content(multipart *self, span *rest)
{
    char *end = find(*rest, self->delimiter);
    size_t delimiter_length = strlen(self->delimiter);
    if (!end && (self->place == IN_FIELD || rest->length < delimiter_length))
        return true;
    span content = {rest->at, end ? (size_t)(end - rest->at) : rest->length - delimiter_length};
    size_t taken = content.length + (end ? delimiter_length : 0);
    *rest = (span){rest->at + taken, rest->length - taken};

    bool done = true;
    if (self->place == IN_FILE) {
        done = self->file->feed(self->file, content.at, content.length) &&
               (!end || self->file->finish(self->file));
    } else if (self->place == IN_FIELD) {
        *end = '\0';
        done = set_field(self, content.at);
    }
    if (end)
        self->place = IN_HEADERS;
    return done;
}

static bool read_buffer(multipart *self)
{
    span rest = {self->buffer, self->held};
    for (size_t before = 0; rest.length != before && self->place != IN_EPILOGUE;) {
        before = rest.length;
        if (!(self->place == IN_HEADERS ? read_headers(self, &rest) : read_content(self, &rest)))
            return false;
    }
    self->held = self->place == IN_EPILOGUE ? 0 : rest.length;
    memmove(self->buffer, rest.at, self->held);
    return self->held < BUFFER_SIZE || refuse(self, "has a field or a header that is too long");
}

static bool feed(stage *base, const char *bytes, size_t length)
{
    multipart *self = (multipart *)base;
    for (size_t taken; length; bytes += taken, length -= taken) {
        taken = length < BUFFER_SIZE - self->held ? length : BUFFER_SIZE - self->held;
        memcpy(self->buffer + self->held, bytes, taken);
        self->held += taken;
        if (self->held == BUFFER_SIZE && !read_buffer(self))
            return false;
    }
    return true;
}

static bool finish(stage *base)
{
    multipart *self = (multipart *)base;
    if (!read_buffer(self))
        return false;
    if (self->place != IN_EPILOGUE)
        return refuse(self, "ends before its last boundary");
    return self->file || refuse(self, "has no file");
}

static void close_multipart(stage *base)
{
    multipart *self = (multipart *)base;
    stage_close(self->file);
    context_free(self->columns->in.ctx, self);
}

stage *multipart_open(builder *columns, const char *boundary, file_opener *open_file,
                      unsigned layers)
{
    multipart *self = context_zeroed(columns->in.ctx, 1, sizeof *self);
    if (!self)
        return nullptr;
    self->base = (stage){feed, finish, close_multipart};
    self->columns = columns;
    self->open_file = open_file;
    self->layers = layers;
    snprintf(self->delimiter, sizeof self->delimiter, "\r\n--%s", boundary);
    /* So that the first delimiter, which has no line end before it, looks like the others. */
    feed(&self->base, "\r\n", 2);
    if (*boundary)
        return &self->base;
    refuse(self, "has no boundary in its Content-Type");
    close_multipart(&self->base);
    return nullptr;
}
