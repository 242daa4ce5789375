#include "api/batches/join.h"

#include "api/classes/vocabulary.h"

static constexpr uint32_t UNMATCHED = UINT32_MAX;

typedef struct joining {
    context *ctx;
    table *joined, *added;
    const char *first_name, *name;
    bool by_id;
    uint32_t *partners; /* for each row of `joined`, its row in `added` */
} joining;

/* ---- Matching rows -------------------------------------------------------------------------- */

static void match_positions(const joining *j)
{
    const uint32_t *own = j->joined->sent_rows, *other = j->added->sent_rows;
    for (size_t row = 0, next = 0; row < j->joined->rows; row++) {
        while (next < j->added->rows && other[next] < own[row])
            next++;
        bool found = next < j->added->rows && other[next] == own[row];
        j->partners[row] = found ? (uint32_t)next : UNMATCHED;
    }
}

/* Ids that stand in one order need not be distinct. */
static bool has_same_ids(const table *a, const table *b)
{
    bool same = a->rows == b->rows;
    for (size_t row = 0; same && row < a->rows; row++) {
        const char *left = cell_text(&a->ids, row), *right = cell_text(&b->ids, row);
        same = left && right ? strcmp(left, right) == 0 : left == right;
    }
    return same;
}

typedef struct id_slot {
    uint32_t hash, row;
} id_slot;

/* The rows of a table by their ids, with open addressing. */
typedef struct id_index {
    const table_column *ids;
    size_t mask;
    id_slot *slots;
    uint32_t *hashes; /* of each id that is being added, or looked up */
} id_index;

static void hash_ids(const id_index *index, const table *holder)
{
    for (size_t row = 0; row < holder->rows; row++) {
        const char *id = cell_text(&holder->ids, row) ? cell_text(&holder->ids, row) : "";
        const size_t length = strlen(id);
        index->hashes[row] = (uint32_t)dictionary_hash((uintptr_t)index->slots,
                                                       dictionary_head_of(id, length), id, length);
    }
}

/* The slot that has a row's id, or the free one where it belongs. Slots lie at random in memory, so
 * that of a later row is fetched meanwhile. */
static id_slot *slot_for(const id_index *index, const table *holder, size_t row)
{
    constexpr size_t ROWS_AHEAD = 16;
    if (row + ROWS_AHEAD < holder->rows)
        __builtin_prefetch(&index->slots[index->hashes[row + ROWS_AHEAD] & index->mask]);
    const uint32_t hash = index->hashes[row];
    for (size_t i = hash;; i++) {
        id_slot *slot = &index->slots[i & index->mask];
        if (slot->row == UNMATCHED ||
            (slot->hash == hash &&
             strcmp(cell_text(index->ids, slot->row), cell_text(&holder->ids, row)) == 0))
            return slot;
    }
}

/* `id` is NULL where it is missing. */
static bool refuse_id(const joining *j, const table *holder, size_t row, const char *id)
{
    problem *failure = &j->ctx->problem;
    const char *name = holder == j->added ? j->name : j->first_name;
    if (id)
        problem_set(failure, PROBLEM_INVALID_VALUE, "\"%.80s\" has the id \"%.80s\" twice", name,
                    id);
    else
        problem_set(failure, PROBLEM_MISSING_VALUE, "\"%.80s\" has a row with no id", name);
    problem_add(failure, ", so its rows cannot be matched. Give each row an id of its own, or set "
                         "`ids=none` if the rows stand in one order.");
    problem_locate(failure, holder->ids.sources.items[0], holder->sent_rows[row], -1);
    return problem_state_place(failure);
}

static bool look_up_ids(const joining *j, const id_index *index, bool *taken)
{
    hash_ids(index, j->added);
    for (uint32_t row = 0; row < j->added->rows; row++) {
        const char *id = cell_text(index->ids, row);
        id_slot *slot = id ? slot_for(index, j->added, row) : nullptr;
        if (!slot || slot->row != UNMATCHED)
            return refuse_id(j, j->added, row, id);
        *slot = (id_slot){index->hashes[row], row};
    }
    hash_ids(index, j->joined);
    for (size_t row = 0; row < j->joined->rows; row++) {
        const char *id = cell_text(&j->joined->ids, row);
        uint32_t partner = j->partners[row] = id ? slot_for(index, j->joined, row)->row : UNMATCHED;
        if (!id || (partner != UNMATCHED && taken[partner]))
            return refuse_id(j, j->joined, row, id);
        if (partner != UNMATCHED)
            taken[partner] = true;
    }
    return true;
}

static bool refuse_lone_id(const joining *j, const table *holder, size_t row)
{
    const bool later = holder == j->added;
    return problem_set(&j->ctx->problem, PROBLEM_SHAPE_MISMATCH,
                       "\"%.80s\" has the id \"%.80s\", but \"%.80s\" does not. Score the same "
                       "rows with each model, or pass `missing=drop` to keep those that all have.",
                       later ? j->name : j->first_name, cell_text(&holder->ids, row),
                       later ? j->first_name : j->name);
}

static bool match_ids(const joining *j, bool drop_missing)
{
    const size_t rows = j->added->rows;
    size_t slots = 2;
    while (slots < 2 * rows)
        slots *= 2;
    const size_t most_rows = rows > j->joined->rows ? rows : j->joined->rows;
    id_index index = {&j->added->ids, slots - 1, context_allocate(j->ctx, slots, sizeof(id_slot)),
                      context_allocate(j->ctx, most_rows, sizeof(uint32_t))};
    bool *taken =
        index.slots && index.hashes ? context_zeroed(j->ctx, rows, sizeof *taken) : nullptr;
    if (taken)
        memset(index.slots, 0xFF, slots * sizeof *index.slots);
    bool done = taken && look_up_ids(j, &index, taken);
    for (size_t row = 0; done && !drop_missing && row < j->joined->rows; row++)
        done = j->partners[row] != UNMATCHED || refuse_lone_id(j, j->joined, row);
    for (size_t row = 0; done && !drop_missing && row < rows; row++)
        done = taken[row] || refuse_lone_id(j, j->added, row);
    context_free(j->ctx, taken);
    context_free(j->ctx, index.hashes);
    context_free(j->ctx, index.slots);
    return done;
}

static bool match_rows(const joining *j, bool drop_missing)
{
    const table *joined = j->joined, *added = j->added;
    const size_t sent = joined->rows + joined->rows_dropped;
    if (j->by_id && !has_same_ids(joined, added))
        return match_ids(j, drop_missing);
    if (j->by_id) {
        for (uint32_t row = 0; row < joined->rows; row++)
            j->partners[row] = row;
        return true;
    }
    match_positions(j);
    return sent == added->rows + added->rows_dropped ||
           problem_set(&j->ctx->problem, PROBLEM_SHAPE_MISMATCH,
                       "\"%.80s\" has %zu rows, but \"%.80s\" has %zu. Score the same rows with "
                       "each model, or name a column that both have in `ids`.",
                       j->first_name, sent, j->name, added->rows + added->rows_dropped);
}

static bool drop_unmatched(const joining *j)
{
    table *joined = j->joined;
    bool *marks = context_allocate(j->ctx, joined->rows, sizeof *marks);
    if (!marks)
        return false;
    for (size_t row = 0; row < joined->rows; row++)
        marks[row] = j->partners[row] == UNMATCHED;
    if (cells_remove_rows(j->partners, sizeof *j->partners, joined->rows, marks) > 0)
        joined->rows_dropped += table_remove_rows(joined, marks);
    context_free(j->ctx, marks);
    /* Rows that only the later table has were dropped too. */
    const size_t lost = j->added->rows + j->added->rows_dropped - joined->rows;
    joined->rows_dropped = lost > joined->rows_dropped ? lost : joined->rows_dropped;
    return joined->rows > 0 ||
           problem_set(&j->ctx->problem, PROBLEM_NO_ROWS,
                       "\"%.80s\" and \"%.80s\" have no row in common.", j->first_name, j->name);
}

/* ---- Columns -------------------------------------------------------------------------------- */

static bool put_in_order(const joining *j, table_column *column)
{
    const size_t rows = j->joined->rows, size = column->width * column->cell_size;
    size_t row = 0;
    while (row < rows && j->partners[row] == row)
        row++;
    if (row == rows || size == 0)
        return true;
    char *cells = context_allocate(j->ctx, rows, size);
    if (!cells)
        return false;
    for (row = 0; row < rows; row++)
        memcpy(cells + row * size, (const char *)column->cells + j->partners[row] * size, size);
    column_free_cells(j->ctx, column);
    column->cells = cells;
    return true;
}

/* Gives the first row in which the two differ, or the number of rows. */
static bool find_difference(const joining *j, role which, size_t *row)
{
    const table_column *own = &j->joined->columns[which], *other = &j->added->columns[which];
    const size_t cells = own->width == other->width ? j->joined->rows * own->width : 0;
    size_t cell = 0;
    if (role_has_levels(which)) {
        uint32_t *map = context_allocate(j->ctx, other->levels.count, sizeof *map);
        if (!map)
            return false;
        for (size_t i = 0; i < other->levels.count; i++)
            map[i] = class_find(&own->levels, &other->levels.items[i]);
        while (cell < cells && cell_level(own, cell) == map[cell_level(other, cell)])
            cell++;
        context_free(j->ctx, map);
    } else {
        while (cell < cells && cell_number(own, cell) == cell_number(other, cell))
            cell++;
    }
    *row = cell / own->width;
    return true;
}

static bool check_agreement(const joining *j, role which)
{
    size_t row;
    if (!find_difference(j, which, &row))
        return false;
    if (row == j->joined->rows)
        return true;
    problem *failure = &j->ctx->problem;
    problem_set(failure, PROBLEM_SHAPE_MISMATCH, "\"%.80s\" and \"%.80s\" have different %s",
                j->first_name, j->name, roles[which].name);
    const char *id = j->by_id ? cell_text(&j->joined->ids, row) : nullptr;
    if (id)
        return problem_add(failure, " for the id \"%.80s\". Models are compared on the same rows.",
                           id);
    problem_add(failure, ", so their rows are not the same or stand in another order. Name a "
                         "column that both have in `ids`.");
    problem_locate(failure, nullptr, j->joined->sent_rows[row], -1);
    return problem_state_place(failure);
}

static table_column take(table_column *column)
{
    table_column taken = *column;
    *column = (table_column){};
    return taken;
}

static bool merge_columns(const joining *j)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        table_column *own = &j->joined->columns[which], *other = &j->added->columns[which];
        if (other->width == 0 || (which == ROLE_IDS && own->width))
            continue;
        if (!put_in_order(j, other) || (own->width && !check_agreement(j, which)))
            return false;
        if (!own->width && !roles[which].per_model)
            *own = take(other);
    }
    return true;
}

/* The report's `columns` lists the sources of all models. */
static bool add_model(context *ctx, table *joined, table_model own, const char *name)
{
    table_model *model = nullptr;
    if (table_find_model(joined, name) == joined->model_count)
        model = table_add_model(ctx, joined, name);
    else
        problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                    "Two models are called \"%.80s\". Give each a name, as in old=a.csv new=b.csv.",
                    name);
    if (!model) {
        table_column_free(ctx, &own.scores);
        table_column_free(ctx, &own.predictions);
        return false;
    }
    model->scores = own.scores;
    model->predictions = own.predictions;
    return name_list_extend(ctx, &joined->scores.sources, &own.scores.sources) &&
           name_list_extend(ctx, &joined->predictions.sources, &own.predictions.sources);
}

bool table_join(context *ctx, table *joined, table *added, const char *name, bool drop_missing)
{
    if (!is_utf8_text(name, strlen(name)))
        return problem_set(&ctx->problem, PROBLEM_INVALID_OPTION,
                           "A model's name is not UTF-8 text. Give it one, as in old=a.csv.");
    if (!table_number_rows(ctx, added))
        return false;
    joining j = {ctx, joined, added, .name = name, .by_id = joined->ids.width && added->ids.width};
    if (joined->model_count > 0) {
        j.first_name = joined->models->name;
        j.partners = context_allocate(ctx, joined->rows, sizeof *j.partners);
        bool done =
            j.partners && match_rows(&j, drop_missing) && drop_unmatched(&j) && merge_columns(&j);
        context_free(ctx, j.partners);
        if (!done)
            return false;
    }
    table_model own = {.scores = take(&added->scores), .predictions = take(&added->predictions)};
    if (joined->model_count == 0) {
        *joined = *added;
        *added = (table){};
    }
    return add_model(ctx, joined, own, name);
}
