#include "api/report/numbers.h"

#include <math.h>
#include <stdio.h>

void cursor_visit_number(const cursor *leaf, const char *path, number_visitor *visit,
                         void *argument)
{
    const field *about = leaf->field;
    const void *value = leaf->value;
    if (about->kind == FIELD_NUMBER) {
        visit(argument, path, about, value ? *(const double *)value : NAN);
    } else if (about->kind == FIELD_COUNT) {
        visit(argument, path, about, value ? (double)*(const size_t *)value : NAN);
    } else if (about->kind == FIELD_FLAG) {
        visit(argument, path, about, value ? (double)*(const bool *)value : NAN);
    } else if (about->kind == FIELD_INTERVAL) {
        const cutline_interval range =
            value ? *(const cutline_interval *)value : (cutline_interval){NAN, NAN};
        char end[4200];
        snprintf(end, sizeof end, "%s.low", path);
        visit(argument, end, about, range.low);
        snprintf(end, sizeof end, "%s.high", path);
        visit(argument, end, about, range.high);
    }
}

typedef struct number_walk {
    number_visitor *visit;
    void *argument;
} number_walk;

static void visit_leaf(void *argument, const char *path, const cursor *leaf)
{
    const number_walk *walk = argument;
    cursor_visit_number(leaf, path, walk->visit, walk->argument);
}

void cursor_each_number(const cursor *object, number_visitor *visit, void *argument)
{
    cursor_each_leaf(object, visit_leaf, &(number_walk){visit, argument});
}
