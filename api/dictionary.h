/* A hash table from byte strings to numbers. Lookups change nothing, so threads may share them. */
#ifndef API_DICTIONARY_H
#define API_DICTIONARY_H

#include "api/context.h"

#include <string.h>

#define DICTIONARY_ABSENT UINT32_MAX

typedef struct dictionary_slot {
    uint64_t head; /* the key's first 8 bytes, which are all of most keys */
    size_t offset; /* of the key in `keys` */
    uint32_t length;
    uint32_t value; /* DICTIONARY_ABSENT in a free slot */
} dictionary_slot;

/* All zero is empty. */
typedef struct dictionary {
    size_t count, slot_count;
    dictionary_slot *slots;
    char *keys;
    size_t key_bytes, key_capacity;
} dictionary;

/* The key is copied, and must not be there yet. */
bool dictionary_add(context *ctx, dictionary *map, const char *key, size_t length, uint32_t value);
uint32_t dictionary_find(const dictionary *map, const char *key, size_t length);
void dictionary_free(context *ctx, dictionary *map);

/* Up to the first 8 bytes, as they lie in memory, filled up with zeros. */
static inline uint64_t dictionary_head(const char *key, size_t length)
{
    uint64_t head = 0;
    if (length >= sizeof head)
        memcpy(&head, key, sizeof head);
    else if (length)
        memcpy(&head, key, length);
    return head;
}

static inline uint64_t dictionary_mix(uint64_t word)
{
    __extension__ unsigned __int128 product = (unsigned __int128)word * 0x9e3779b97f4a7c15;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline uint64_t dictionary_hash(uint64_t seed, uint64_t head, const char *key, size_t length)
{
    uint64_t hash = dictionary_mix(seed ^ head) + length;
    for (size_t done = 8; done < length; done += 8) {
        size_t from = done + 8 <= length ? done : length - 8;
        hash = dictionary_mix(hash ^ dictionary_head(key + from, 8));
    }
    return dictionary_mix(hash);
}

/* The slot that holds a key, or the free one where it belongs. `map` must have slots. For loops
 * that can load `head` faster than dictionary_head does. */
static inline dictionary_slot *dictionary_probe(const dictionary *map, uint64_t head,
                                                const char *key, size_t length)
{
    /* Addresses are randomised, so no client can prepare keys that collide. */
    for (uint64_t i = dictionary_hash((uintptr_t)map->slots, head, key, length);; i++) {
        dictionary_slot *slot = &map->slots[i & (map->slot_count - 1)];
        if (slot->head == head && slot->length == length &&
            (length <= 8 || memcmp(map->keys + slot->offset, key, length) == 0))
            return slot;
        if (slot->value == DICTIONARY_ABSENT)
            return slot;
    }
}

#endif
