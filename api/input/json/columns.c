/* Reads one JSON object of columns and options. */
#include "api/input/json/columns.h"

#include "api/input/columns/row_keys.h"
#include "api/input/json/cells.h"
#include "api/input/json/options.h"

typedef struct json_columns {
    json_reader json;
    enum {
        BEFORE_OBJECT,
        BEFORE_FIRST_KEY,
        BEFORE_KEY,
        IN_COLUMN,
        AFTER_VALUE,
        AFTER_OBJECT
    } stage;
    bool in_models; /* within "scores": {"old": [...], "new": [...]} */
    role models_role;
    column *current;
    column *undecided; /* an object of arrays before any labels: keyed rows, or perhaps models */
    size_t option_count;
    /* By name, the first element of each array that could be an option in R's box: "beta": [2] */
    json_t *boxed;
} json_columns;

/* ---- Columns -------------------------------------------------------------------------------- */

static bool put_key(json_columns *self, span key)
{
    records *sequence = &self->json.sequence;
    column *keys = self->current->role == ROLE_IGNORED ? nullptr : self->current->keys;
    if (keys && !column_claim(keys, sequence->rows, sequence->rows + 1))
        return false;
    if (keys)
        ((uint64_t *)keys->cells)[sequence->rows] =
            row_key(dictionary_head_of(key.at, key.length), key.at, key.length);
    return pattern_add_key(self->json.ctx, &sequence->layout, keys, key);
}

static bool put_element(json_columns *self, const json_element *element)
{
    column *target = self->current;
    pattern_start(&self->json.sequence.layout, element->start);
    if (element->key.at)
        return put_key(self, element->key) && json_put_value(&self->json, target, element->value);
    if (target->role == ROLE_IGNORED && self->json.sequence.rows == 0 &&
        !json_options_defer(self->json.ctx, &self->boxed, target->name, element->value))
        return false;
    return json_put_value(&self->json, target, element->value);
}

static progress read_element(void *reader, window *text)
{
    json_columns *self = reader;
    records *sequence = &self->json.sequence;
    context *ctx = self->json.ctx;
    json_element element;
    progress state = json_scan_element(ctx, text, sequence->closer, sequence->rows == 0, &element);
    if (state == READ_FAILED)
        problem_locate(&ctx->problem, self->current->name, (int64_t)sequence->rows, -1);
    if (state != READ_ON)
        return state;
    if (element.value.at && !put_element(self, &element))
        return READ_FAILED;
    return json_take_element(&self->json, text, &element);
}

static progress read_column(json_columns *self, window *text)
{
    progress state = records_read(&self->json.sequence, text);
    if (state != READ_DONE)
        return state;
    self->stage = AFTER_VALUE;
    return progress_if(column_end(self->current, self->json.sequence.rows));
}

static progress begin_column(json_columns *self, window *text, span name, const char *value)
{
    builder *columns = self->json.columns;
    column *added = self->in_models ? builder_add_model(columns, self->models_role, name)
                                    : builder_add(columns, name, 0);
    if (!added || (*value == '{' && !row_keys_open(added)))
        return READ_FAILED;
    added->is_option = !self->in_models && added->role == ROLE_IGNORED; /* until lengths tell */
    added->expected_rows = self->current ? self->current->rows : 0;
    self->current = added;
    self->json.sequence.rows = 0;
    self->json.sequence.closer = *value == '[' ? ']' : '}';
    self->stage = IN_COLUMN;
    text->at = value + 1;
    return READ_ON;
}

/* ---- Members -------------------------------------------------------------------------------- */

static bool check_scalar(json_columns *self, span name, span value)
{
    role_match match;
    if (!match_role(&self->json.columns->matcher, name, 0, &match))
        return false;
    option named = option_named(name.at, name.length);
    bool names_a_column = named >= OPTION_LABELS && named != OPTION_COUNT;
    if (names_a_column && option_describe(named)->kind == &number_or_column_kind &&
        *value.at != '"')
        return true; /* one number for all rows */
    if (match.by <= MATCH_PATTERN && !names_a_column && !self->in_models)
        return true;
    return problem_set(&self->json.ctx->problem, PROBLEM_INVALID_OPTION,
                       "\"%.*s\" is %.*s, where an array with one value per row belongs. To choose "
                       "a column by name, give an option such as `labels=outcome` in the query "
                       "or as a flag.",
                       SPAN_SHOWN(name), SPAN_SHOWN(value));
}

static progress read_option(json_columns *self, window *text, span name, const char *at)
{
    json_fault fault;
    const char *end = json_scan_value(at, &fault);
    if (!end)
        return json_refuse(self->json.ctx, text, fault);
    if (end == text->end && !text->last)
        return READ_MORE;
    span value = {at, (size_t)(end - at)};
    text->at = end;
    self->stage = AFTER_VALUE;
    if (!context_allows(self->json.ctx, LIMIT_columns, ++self->option_count))
        return READ_FAILED;
    if (*at == 'n' && usual_role(name) != ROLE_IGNORED)
        return READ_ON; /* "weights": null is no weights */
    return progress_if((json_opens_container(at) || check_scalar(self, name, value)) &&
                       json_options_set(&self->json.columns->in, name, value));
}

static bool refuse_models(const builder *columns, span name)
{
    return problem_set(&columns->in.ctx->problem, PROBLEM_SHAPE_MISMATCH,
                       columns->in.storing
                           ? "\"%.*s\" is an object of arrays. If they are models, put the labels "
                             "before it. If they are rows, send them as an array."
                           : "\"%.*s\" is an object of arrays. Send several models to "
                             "/v1/compare (cutline compare), or one array of scores per row.",
                       SPAN_SHOWN(name));
}

static bool has_plain_labels(const builder *columns)
{
    const column_list *labels = &columns->used[ROLE_LABELS];
    return labels->count > 0 && labels->items[0] && !labels->items[0]->keys;
}

/* An object of scores holds models if its members are columns; else it is one column, by keys.
 * Outside a comparison, arrays may also be keyed rows of scores, but not beside plain labels. */
static progress read_score_object(json_columns *self, window *text, span name, const char *object)
{
    const builder *columns = self->json.columns;
    json_fault fault;
    span key;
    const char *first = json_scan_space(object + 1);
    if (*first != '}' && !(first = json_scan_key(first, &key, &fault)))
        return json_refuse(self->json.ctx, text, fault);
    if (first == text->end)
        return json_refuse(self->json.ctx, text, (json_fault){first, "a value"});
    if (!json_opens_container(first))
        return begin_column(self, text, name, object);

    const bool plain_labels = has_plain_labels(columns);
    const bool several_chosen = columns->in.chosen->columns[usual_role(name)].count > 1;
    if (columns->in.comparing || (columns->in.storing && (plain_labels || several_chosen))) {
        self->in_models = true;
        self->models_role = usual_role(name);
        self->stage = BEFORE_KEY;
        text->at = object + 1;
        return READ_ON;
    }
    if (plain_labels)
        return progress_if(refuse_models(columns, name));
    const progress state = begin_column(self, text, name, object);
    if (state == READ_ON && columns->used[ROLE_LABELS].count == 0)
        self->undecided = self->current;
    return state;
}

static progress read_member(json_columns *self, window *text)
{
    context *ctx = self->json.ctx;
    const char *at = json_scan_space(text->at);
    if (self->stage == BEFORE_FIRST_KEY && *at == '}') {
        self->stage = AFTER_VALUE;
        return READ_ON;
    }
    json_fault fault;
    span key, name;
    const char *value = json_scan_key(at, &key, &fault);
    if (!value)
        return json_refuse(ctx, text, fault);
    if (!json_unquote(ctx, &self->json.space, key, &name))
        return READ_FAILED;

    if (!json_opens_container(value) || (!self->in_models && json_options_is_list(name)))
        return read_option(self, text, name, value);
    if (*value == '{' && !self->in_models && roles[usual_role(name)].per_model)
        return read_score_object(self, text, name, value);
    return begin_column(self, text, name, value);
}

static progress read_separator(json_columns *self, window *text)
{
    const char *at = json_scan_space(text->at);
    if (*at == ',')
        self->stage = BEFORE_KEY;
    else if (*at == '}' && self->in_models)
        self->in_models = false;
    else if (*at == '}')
        self->stage = AFTER_OBJECT;
    else
        return json_refuse(self->json.ctx, text, (json_fault){at, "a comma or }"});
    text->at = at + 1;
    return READ_ON;
}

/* ---- The object ----------------------------------------------------------------------------- */

/* R sends one number as [5], which beside longer columns is a cost for all rows. */
static bool unbox_costs(builder *columns)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        column_list *used = &columns->used[which];
        column *boxed = used->count == 1 ? used->items[0] : nullptr;
        if (!option_takes_number_or_column(option_describe(role_option(which))) || !boxed ||
            options_has(columns->in.chosen, role_option(which)) || boxed->rows != 1 ||
            column_is_missing(boxed, 0) || builder_first_used(columns)->rows == 1)
            continue;
        json_t *number = json_real(*(const double *)boxed->cells);
        bool done = number ? options_set_json(columns->in.ctx, columns->in.chosen,
                                              roles[which].name, number)
                           : problem_out_of_memory(&columns->in.ctx->problem);
        json_decref(number);
        if (!done)
            return false;
        used->count = 0;
        boxed->role = ROLE_IGNORED;
    }
    return true;
}

/* An unused array with one value per row is a column, and any other is an option. */
static bool resolve_options(json_columns *self)
{
    builder *columns = self->json.columns;
    size_t rows;
    const bool unlabelled =
        columns->used[ROLE_LABELS].count == 0 && options_allow_no_labels(columns->in.chosen);
    if (self->undecided && (unlabelled || has_plain_labels(columns)))
        return refuse_models(columns, (span){self->undecided->name, strlen(self->undecided->name)});
    if (!builder_check_roles(columns) || !unbox_costs(columns) ||
        !builder_count_rows(columns, &rows))
        return false;
    bool keyed = builder_first_used(columns)->keys != nullptr;
    for (size_t i = 0; i < columns->all.count; i++) {
        column *unused = columns->all.items[i];
        unused->is_option &= unused->rows != rows || (unused->keys && !keyed);
        if (unused->is_option &&
            !json_options_set_deferred(&columns->in, self->boxed, unused->name, unused->rows, rows))
            return false;
        unused->is_option |=
            unused->rows != rows && unused->role == ROLE_IGNORED; /* an unboxed cost */
    }
    return true;
}

static progress read_next(json_columns *self, window *text)
{
    switch (self->stage) {
    case BEFORE_OBJECT:
        text->at = json_scan_space(text->at);
        if (*text->at != '{')
            return json_refuse(self->json.ctx, text, (json_fault){text->at, "{ or ["});
        text->at++;
        self->stage = BEFORE_FIRST_KEY;
        return READ_ON;
    case IN_COLUMN:
        return read_column(self, text);
    case AFTER_VALUE:
        return read_separator(self, text);
    case AFTER_OBJECT:
        return json_scan_end(self->json.ctx, text);
    default:
        return read_member(self, text);
    }
}

static progress read_object(parser *base, window *text)
{
    json_columns *self = (json_columns *)base;
    progress state = READ_ON;
    while (state == READ_ON)
        state = read_next(self, text);
    return state == READ_DONE && !resolve_options(self) ? READ_FAILED : state;
}

static void close_object(parser *base)
{
    json_columns *self = (json_columns *)base;
    json_decref(self->boxed);
    json_reader_close(&self->json);
}

parser *json_columns_open(builder *columns)
{
    columns->in.options_pending = true;
    return json_reader_open(columns, sizeof(json_columns), (parser){read_object, close_object},
                            read_element);
}
