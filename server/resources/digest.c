#include "server/resources/digest.h"

#include <gnutls/crypto.h>
#include <stdlib.h>
#include <string.h>

/* It takes no memory, so only a broken library fails, whose keys would all be alike. */
static digest hash(const void *bytes, size_t length)
{
    digest made;
    if (gnutls_hash_fast(GNUTLS_DIG_SHA256, bytes, length, made.bytes) < 0)
        abort();
    return made;
}

void digest_add(digest *self, const void *bytes, size_t length)
{
    const digest pair[] = {*self, hash(bytes, length)};
    *self = hash(pair, sizeof pair);
}

void digest_text(digest *self, const char *text)
{
    digest_add(self, text, strlen(text));
}
