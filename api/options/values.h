/* One option's whole value, in the struct that its description's offsets refer to. */
#pragma once

#include "api/options/kinds.h"

#include <jansson.h>

/* `whole` is false where the text is only a part of a list. */
[[nodiscard]] bool option_read_text(context *ctx, void *into, const option_description *about,
                                    const char *text, bool whole);
[[nodiscard]] bool option_read_json(context *ctx, void *into, const option_description *about,
                                    const json_t *json);

bool option_values_equal(const option_description *about, void *a, void *b);

void option_value_release(context *ctx, void *owner, const option_description *about);

/* Releases the value, and puts the one from `usual`, which owns no memory, in its place. */
void option_value_reset(context *ctx, void *owner, const option_description *about, void *usual);
