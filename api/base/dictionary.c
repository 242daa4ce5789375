/* Open addressing with linear probes, at most a quarter full. */
#include "api/base/dictionary.h"

static bool grow_slots(context *ctx, dictionary *map)
{
    dictionary old = *map;
    size_t count = old.slot_count ? 2 * old.slot_count : 16;
    dictionary_slot *slots = context_allocate(ctx, count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < count; i++)
        slots[i] = (dictionary_slot){.length = UINT32_MAX, .value = DICTIONARY_ABSENT};
    map->slots = slots;
    map->slot_count = count;
    for (size_t i = 0; i < old.slot_count; i++) {
        const dictionary_slot *slot = &old.slots[i];
        dictionary_head head = {slot->head[0], slot->head[1]};
        if (slot->value != DICTIONARY_ABSENT)
            *dictionary_probe(map, head, map->keys + slot->offset, slot->length) = *slot;
    }
    context_free(ctx, old.slots);
    return true;
}

bool dictionary_add(context *ctx, dictionary *map, const char *key, size_t length, uint32_t value)
{
    char *keys = context_reserve(ctx, map->keys, &map->key_capacity, map->key_bytes + length, 1);
    if (!keys)
        return false;
    map->keys = keys;
    if (4 * map->count >= map->slot_count && !grow_slots(ctx, map))
        return false;

    dictionary_head head = dictionary_head_of(key, length);
    *dictionary_probe(map, head, key, length) =
        (dictionary_slot){{head[0], head[1]}, map->key_bytes, (uint32_t)length, value};
    memcpy(keys + map->key_bytes, key, length);
    map->key_bytes += length;
    map->count++;
    return true;
}

uint32_t dictionary_find(const dictionary *map, const char *key, size_t length)
{
    return dictionary_find_by_head(map, dictionary_head_of(key, length), key, length);
}

void dictionary_free(context *ctx, dictionary *map)
{
    context_free(ctx, map->slots);
    context_free(ctx, map->keys);
    *map = (dictionary){};
}
