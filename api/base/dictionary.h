/* A hash table from byte strings to numbers. Lookups change nothing, so threads may share them. */
#pragma once

#include "api/base/context.h"
#include "api/base/integers.h"

#include <string.h>

constexpr uint32_t DICTIONARY_ABSENT = UINT32_MAX;

/* A key's first 16 bytes, filled up with zeros. They are all of most keys. */
typedef uint64_t dictionary_head [[gnu::vector_size(16)]];

typedef struct dictionary_slot {
    uint64_t head[2];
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
[[nodiscard]] bool dictionary_add(context *ctx, dictionary *map, const char *key, size_t length,
                                  uint32_t value);
uint32_t dictionary_find(const dictionary *map, const char *key, size_t length);
void dictionary_free(context *ctx, dictionary *map);

/* Loads that overlap read no byte past the key. A copy of `length` bytes would take longer than
 * the rest of a lookup. */
static inline dictionary_head dictionary_head_of(const char *key, size_t length)
{
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    if (length > 8) {
        const size_t end = lesser_size(length, sizeof(dictionary_head));
        return (dictionary_head){load_unsigned(key, 8),
                                 load_unsigned(key + end - 8, 8) >> 8 * (16 - end)};
    }
#define PLACED(offset, size) (load_unsigned(key + (offset), size) << 8 * (offset))
    if (length >= 4)
        return (dictionary_head){load_unsigned(key, 4) | PLACED(length - 4, 4)};
    if (length > 0)
        return (dictionary_head){load_unsigned(key, 1) | PLACED(length / 2, 1) |
                                 PLACED(length - 1, 1)};
    return (dictionary_head){};
#undef PLACED
}

static inline uint64_t dictionary_mix(uint64_t word)
{
    __extension__ unsigned __int128 product = (unsigned __int128)word * 0x9e3779b97f4a7c15;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline uint64_t dictionary_hash(uint64_t seed, dictionary_head head, const char *key,
                                       size_t length)
{
    uint64_t hash = dictionary_mix((dictionary_mix(seed ^ head[0]) + length) ^ head[1]);
    for (size_t done = sizeof head; done < length; done += sizeof hash) {
        uint64_t word;
        memcpy(&word, key + (done + sizeof word <= length ? done : length - sizeof word),
               sizeof word);
        hash = dictionary_mix(hash ^ word);
    }
    return hash;
}

/* The slot that holds a key, or the free one where it belongs. `map` must have slots. */
static inline dictionary_slot *dictionary_probe(const dictionary *map, dictionary_head head,
                                                const char *key, size_t length)
{
    /* Addresses are randomised, so no client can prepare keys that collide. */
    for (uint64_t i = dictionary_hash((uintptr_t)map->slots, head, key, length);; i++) {
        dictionary_slot *slot = &map->slots[i & (map->slot_count - 1)];
        if (slot->head[0] == head[0] && slot->head[1] == head[1] && slot->length == length &&
            (length <= sizeof head || memcmp(map->keys + slot->offset, key, length) == 0))
            return slot;
        if (slot->value == DICTIONARY_ABSENT)
            return slot;
    }
}

/* dictionary_find, for loops that can load `head` faster than dictionary_head_of does. */
static inline uint32_t dictionary_find_by_head(const dictionary *map, dictionary_head head,
                                               const char *key, size_t length)
{
    return map->count ? dictionary_probe(map, head, key, length)->value : DICTIONARY_ABSENT;
}
