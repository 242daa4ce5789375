/* Inflates gzip through ISA-L, which takes half the time that zlib does. */
#include "api/input/unwrap/gzip.h"

#include <isa-l/igzip_lib.h>

typedef struct gzip {
    stage base;
    context *ctx;
    stage *next;
    enum { BETWEEN_MEMBERS, IN_HEADER, IN_DATA } place; /* files that were joined hold several */
    struct isal_gzip_header header;
    struct inflate_state state;
    uint8_t out[1 << 17];
} gzip;

static bool check_status(const gzip *self, int status)
{
    if (status == ISAL_DECOMP_OK || status == ISAL_END_INPUT)
        return true;
    return problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                       "The gzip data is damaged: %s. With curl, send it by --data-binary.",
                       status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong"
                       : self->place == IN_HEADER        ? "a header is not valid"
                                                         : "it cannot be decoded");
}

static void find_member(gzip *self)
{
    struct inflate_state *state = &self->state;
    /* Writers of tapes and blocks pad a stream with zeros, with which no member starts. */
    for (; state->avail_in && *state->next_in == 0; state->avail_in--)
        state->next_in++;
    if (state->avail_in == 0)
        return;
    isal_inflate_reset(state);
    isal_gzip_header_init(&self->header);
    self->place = IN_HEADER;
}

/* isal_inflate would read the header too, but only one that comes in a single piece. */
static bool read_header(gzip *self)
{
    int status = isal_read_gzip_header(&self->state, &self->header);
    if (status == ISAL_DECOMP_OK)
        self->place = IN_DATA;
    return check_status(self, status);
}

static void empty_output(gzip *self)
{
    self->state.next_out = self->out;
    self->state.avail_out = sizeof self->out;
}

/* At a fault in the codes, ISA-L may count bytes that it never wrote, so that output is dropped.
 * Only full buffers and whole members go on, so what is dropped does not follow the pieces. */
static bool inflate_all(gzip *self)
{
    struct inflate_state *state = &self->state;
    for (;;) {
        const int status = isal_inflate(state);
        if (status != ISAL_INCORRECT_CHECKSUM && !check_status(self, status))
            return false;
        const bool ended = state->block_state == ISAL_BLOCK_FINISH || status < 0;
        if (!ended && state->avail_out > 0)
            return true;
        if (!self->next->feed(self->next, (char *)self->out, sizeof self->out - state->avail_out))
            return false;
        empty_output(self);
        if (ended) {
            self->place = BETWEEN_MEMBERS;
            return check_status(self, status);
        }
    }
}

static bool feed(stage *base, const char *bytes, size_t length)
{
    constexpr size_t MOST = 1 << 30; /* ISA-L counts in 32 bits */
    gzip *self = (gzip *)base;
    self->state.next_in = (uint8_t *)bytes;
    while (length) {
        const uint32_t offered = self->state.avail_in = (uint32_t)(length < MOST ? length : MOST);
        if (self->place == BETWEEN_MEMBERS)
            find_member(self);
        else if (!(self->place == IN_HEADER ? read_header(self) : inflate_all(self)))
            return false;
        length -= offered - self->state.avail_in;
    }
    return true;
}

static bool finish(stage *base)
{
    gzip *self = (gzip *)base;
    if (self->place != BETWEEN_MEMBERS)
        return problem_set(&self->ctx->problem, PROBLEM_MALFORMED_BODY,
                           "The gzip data ends early. Check that all of it was sent.");
    return self->next->finish(self->next);
}

static void close_gzip(stage *base)
{
    gzip *self = (gzip *)base;
    stage_close(self->next);
    context_free(self->ctx, self);
}

stage *gzip_open(context *ctx, stage *next)
{
    gzip *self = next ? context_zeroed(ctx, 1, sizeof *self) : nullptr;
    if (!self) {
        stage_close(next);
        return nullptr;
    }
    self->base = (stage){feed, finish, close_gzip};
    self->ctx = ctx;
    self->next = next;
    self->place = BETWEEN_MEMBERS;
    isal_inflate_init(&self->state);
    self->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    empty_output(self);
    return &self->base;
}
