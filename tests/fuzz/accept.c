/* The Accept and Accept-Encoding headers. */
#include "server/http/negotiation.h"

#include <ctype.h>
#include <stdcountof.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const types[] = {"application/json", "text/plain; charset=utf-8", "text/html",
                                    "image/svg+xml"};

static void require(bool holds)
{
    if (!holds)
        abort();
}

static char *joined(const char *first, const char *second)
{
    char *list;
    require(asprintf(&list, "%s, %s", first, second) > 0);
    return list;
}

static size_t choice_from(const char *first, const char *second)
{
    char *list = joined(first, second);
    size_t chosen = preferred_type(list, types, countof(types));
    free(list);
    return chosen;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *header = strndup((const char *)data, size);
    size_t chosen = preferred_type(header, types, countof(types));
    bool gzip = gzip_is_preferred(header, SIZE_MAX, false);
    require(chosen < countof(types));

    /* An entry for something else changes nothing, and a refusal holds whatever follows it. */
    require(choice_from(header, "video/mp4") == chosen);
    require(choice_from("image/svg+xml;q=0", header) != 3);
    char *refusal = joined("gzip;q=0", header);
    require(!gzip_is_preferred(refusal, SIZE_MAX, false));
    free(refusal);

    /* No weight is above 1, and the first of equals wins. */
    require(choice_from("application/json", header) == 0);

    for (char *letter = header; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    require(preferred_type(header, types, countof(types)) == chosen);
    require(gzip_is_preferred(header, SIZE_MAX, false) == gzip);
    free(header);
    return 0;
}
