/* Reads the keys and values in the names of folders. */
#include "api/input/arrow/partition.h"

#include "api/input/columns/text_cells.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

typedef struct partition {
    char key[NAME_MAX + 1], value[NAME_MAX + 1];
} partition;

/* Writers escape such signs as / and : with a percent sign. */
static void unescape(char *out, const char *at, const char *end)
{
    for (const char *full = out + NAME_MAX; at < end && out < full; out++, at++) {
        *out = *at;
        if (*at == '%' && end - at > 2 && isxdigit((unsigned char)at[1]) &&
            isxdigit((unsigned char)at[2])) {
            *out = (char)strtol((char[]){at[1], at[2], '\0'}, nullptr, 16);
            at += 2;
        }
    }
    *out = '\0';
}

static bool next_partition(const char **path, partition *found)
{
    for (const char *end; (end = strchr(*path, '/'));) {
        const char *name = *path, *sign = memchr(name, '=', (size_t)(end - name));
        *path = end + 1;
        if (!sign || sign == name)
            continue;
        unescape(found->key, name, sign);
        unescape(found->value, sign + 1, end);
        if (strcmp(found->value, "__HIVE_DEFAULT_PARTITION__") == 0)
            *found->value = '\0'; /* null */
        return true;
    }
    return false;
}

static bool has_field(const struct ArrowSchema *frame, const char *name)
{
    for (int64_t i = 0; i < frame->n_children; i++)
        if (frame->children[i]->name && strcmp(frame->children[i]->name, name) == 0)
            return true;
    return false;
}

bool partition_add_columns(builder *columns, const char *path, const struct ArrowSchema *frame)
{
    for (partition next; next_partition(&path, &next);)
        if (!has_field(frame, next.key) &&
            !builder_add(columns, (span){next.key, strlen(next.key)}, 0))
            return false;
    return true;
}

static bool fill(column *target, span value, size_t rows)
{
    if (target->role == ROLE_IGNORED || rows == 0)
        return true;
    if (!column_set_width(target, 0, 1) || !column_claim(target, 0, rows) ||
        !column_put_text(target, 0, value, value))
        return false;
    char *cells = target->cells;
    for (size_t row = 1; row < rows; row++)
        memcpy(cells + row * target->cell_size, cells, target->cell_size);
    return true;
}

bool partition_fill_columns(builder *columns, const char *path, size_t count, size_t rows)
{
    column **target = columns->all.items, **end = target + count;
    for (partition next; target < end && next_partition(&path, &next);) {
        if (strcmp(next.key, (*target)->name) != 0)
            continue;
        if (!fill(*target++, (span){next.value, strlen(next.value)}, rows))
            return false;
    }
    return true;
}
