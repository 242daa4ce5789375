/* The words of a row in list.h. A new kind is a `read` function and a line here. */
#pragma once

// clang-format off
#define MEMBER(path)                                                                               \
    {offsetof(options, path), sizeof((options){}.path),                                            \
     _Generic((options){}.path, number_list: &number_list_storage, name_list: &name_list_storage,  \
              target_list: &target_list_storage,                                                   \
              label_set: &label_set_storage, default: nullptr)}
#define KIND(name, path) .kind = &(name), .members[0] = MEMBER(path)

#define NUMBER(path)        KIND(number_kind, path)                      /* double */
#define NUMBERS(one, many)  NUMBER(one), .members[1] = MEMBER(many), .list = true
#define WHOLE(path)         KIND(whole_kind, path)                       /* size_t or uint64_t */
#define WHOLE_OR_ALL(path)  KIND(whole_or_all_kind, path)
#define CHOICE(path, ...)   KIND(choice_kind, path),                     /* an enum or a bool */   \
                            .choices = (const char *const[]){__VA_ARGS__, nullptr}
#define TRANSFORMS(path, part) KIND(transform_kind, path), .members[1] = MEMBER(part),             \
    .choices = (const char *const[]){"none", "softmax", "sigmoid", "confidence", nullptr}
#define MISSING_RULES(path, drops) KIND(missing_kind, path), .members[1] = MEMBER(drops),          \
    .choices = (const char *const[]){"refuse", "drop", "unlabelled", nullptr}
#define LABEL(path)         KIND(label_name_kind, path)                  /* label_set */
#define LABELS(path)        LABEL(path), .list = true
#define COLUMN(path)        KIND(column_name_kind, path)                 /* name_list */
#define TEXT(path)          KIND(text_kind, path)                        /* name_list */
#define TEXTS(path)         TEXT(path), .list = true
#define MOMENT(path)        KIND(moment_kind, path)                      /* moment */
#define DURATION(path)      KIND(duration_kind, path)                    /* duration */
#define LIFETIME(path)      KIND(lifetime_kind, path)                    /* duration */
#define TARGETS(path)       KIND(target_kind, path), .list = true        /* target_list */
/* A double, or else a name_list. */
#define NUMBER_OR_COLUMN(number, name) KIND(number_or_column_kind, number), .members[1] = MEMBER(name)
/* A square number_list, row after row. JSON may nest the rows, and text may end them with ";". */
#define MATRIX(path)        KIND(number_kind, path), .list = true, .matrix = true

#define RANGE(low, high)      {low, high, false}
#define OPEN_RANGE(low, high) {low, high, true}
// clang-format on
