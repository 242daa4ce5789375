/* Compares the columns of two batches. */
#include "api/batches/alignment.h"

#include "api/options/options.h"

static bool same_shape(context *ctx, role which, const column_header *batch,
                       const column_header *other)
{
    const char *name = name_of_role(which);
    if (!batch->width != !other->width)
        return problem_set(&ctx->problem, PROBLEM_BATCH_MISMATCH,
                           "The batch has %s%s, but the run has %s. Send the same columns in "
                           "every batch of a run.",
                           batch->width ? "" : "no ", name, batch->width ? "none" : "them");
    if (batch->width != other->width)
        return problem_set(&ctx->problem, PROBLEM_BATCH_MISMATCH,
                           "The batch's %s have a width of %u, but the run's have %u. Send rows "
                           "of one width in every batch of a run.",
                           name, batch->width, other->width);
    return batch->named == other->named ||
           problem_set(&ctx->problem, PROBLEM_BATCH_MISMATCH,
                       "The %s's %s come in named columns, but the %s's do not, so they cannot be "
                       "matched. Send them in one form in every batch of a run.",
                       batch->named ? "batch" : "run", name, batch->named ? "run" : "batch");
}

static bool same_names(const name_list *names, const name_list *others)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], others->items[i]) != 0)
            return false;
    return true;
}

/* Where a name stands twice, the first is kept. */
static bool index_names(context *ctx, const name_list *names, dictionary *index)
{
    for (uint32_t i = 0; i < names->count; i++) {
        size_t length = strlen(names->items[i]);
        if (dictionary_find(index, names->items[i], length) == DICTIONARY_ABSENT &&
            !dictionary_add(ctx, index, names->items[i], length, i))
            return false;
    }
    return true;
}

static bool find_places(context *ctx, role which, const name_list *names, const name_list *others,
                        uint32_t *places)
{
    dictionary index = {};
    bool done = index_names(ctx, names, &index);
    memset(places, 0xFF, names->count * sizeof *places);
    for (uint32_t place = 0; done && place < others->count; place++) {
        const char *name = others->items[place];
        uint32_t i = dictionary_find(&index, name, strlen(name));
        done = i != DICTIONARY_ABSENT && places[i] == DICTIONARY_ABSENT;
        if (done)
            places[i] = place;
        else
            problem_set(&ctx->problem, PROBLEM_BATCH_MISMATCH,
                        "The run's %s have a column \"%.80s\" that the batch's lack. Send the "
                        "same columns in every batch of a run.",
                        name_of_role(which), name);
    }
    dictionary_free(ctx, &index);
    return done;
}

/* For sources that are models with a row of values each. */
static bool align_models(context *ctx, role which, const manifest *batch, const manifest *other,
                         uint32_t **places)
{
    const name_list *names = &batch->sources[which], *others = &other->sources[which];
    const uint32_t width = batch->columns[which].width;
    if (!roles[which].per_model || (names->count < 2 && others->count < 2))
        return true;
    if (names->count != others->count || width % names->count != 0)
        return problem_set(&ctx->problem, PROBLEM_BATCH_MISMATCH,
                           "The batch's %s are those of other models than the run's. Send the same "
                           "columns in every batch of a run.",
                           name_of_role(which));
    if (same_names(names, others))
        return true;
    uint32_t *made = *places = context_allocate(ctx, width, sizeof *made);
    if (!made || !find_places(ctx, which, names, others, made))
        return false;
    const uint32_t each = width / (uint32_t)names->count;
    for (uint32_t cell = width; cell-- > 0;) /* from the end, where no model's place is left */
        made[cell] = made[cell / each] * each + cell % each;
    return true;
}

bool align(context *ctx, const manifest *batch, const manifest *other, alignment *found)
{
    *found = (alignment){};
    for (role which = 0; which < ROLE_COUNT; which++) {
        const column_header *header = &batch->columns[which];
        const name_list *names = &batch->sources[which], *others = &other->sources[which];
        /* Where condensing may have added them, absent counts are 1. */
        if (which == ROLE_COUNTS && manifest_has_only_pairs(batch))
            continue;
        if (which == ROLE_TIMES || which == ROLE_IDS) /* a stored batch may do without either */
            continue;
        if (!same_shape(ctx, which, header, &other->columns[which]))
            return false;
        if (!header->named && !align_models(ctx, which, batch, other, &found->places[which]))
            return false;
        if (!header->named || same_names(names, others))
            continue;
        found->places[which] = context_allocate(ctx, names->count, sizeof(uint32_t));
        if (!found->places[which] || !find_places(ctx, which, names, others, found->places[which]))
            return false;
    }
    return true;
}

void alignment_free(context *ctx, alignment *found)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        context_free(ctx, found->places[which]);
    *found = (alignment){};
}
