/* The answers of scikit-learn and pROC, kept in answers/ beside the scripts that print them.
 *
 * A file is a comment line, then cases. A case is "case NAME", then lines of a path, a count and
 * that many numbers. Paths under "given." are the input. */
#include "support/figures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double read_number(FILE *file)
{
    char word[32], *end;
    CHECK(fscanf(file, "%31s", word) == 1);
    double value = strtod(word, &end);
    CHECK(*end == '\0');
    return value;
}

/* Reads from a case's name up to the next one's. NULL at the end of the file. */
static const figure *read_case(FILE *file)
{
    char word[64];
    if (fscanf(file, "%63s", word) != 1)
        return nullptr;
    scenario("%s", word);
    figure *lines = nullptr;
    while (fscanf(file, "%63s", word) == 1 && strcmp(word, "case") != 0) {
        size_t count = (size_t)read_number(file);
        double *values = SCRATCH(double, count);
        for (size_t i = 0; i < count; i++)
            values[i] = read_number(file);
        push_figure(&lines, word, values, count);
    }
    return lines;
}

static const double *column(const figure *lines, const char *path)
{
    const figure *found = find_figure(lines, path);
    return found ? found->values : nullptr;
}

static double setting(const figure *lines, const char *path, double otherwise)
{
    const double *value = column(lines, path);
    return value ? *value : otherwise;
}

static cutline_data data_of(const figure *lines)
{
    const figure *given = find_figure(lines, "given.labels");
    const figure *scores = find_figure(lines, "given.scores");
    cutline_label *labels = SCRATCH(cutline_label, given->count);
    for (size_t i = 0; i < given->count; i++)
        labels[i] = (cutline_label)given->values[i];
    size_t rows = (size_t)setting(lines, "given.rows", 1);
    return (cutline_data){.task = (cutline_task)setting(lines, "given.task", CUTLINE_BINARY),
                          .rows = rows,
                          .classes = scores ? scores->count / rows : 0,
                          .labels = labels,
                          .scores = column(lines, "given.scores"),
                          .weights = column(lines, "given.weights")};
}

static const figure *our_answers(const figure *lines)
{
    cutline_data data = data_of(lines);
    cutline_options options = cutline_default_options();
    options.beta = setting(lines, "given.beta", 1);
    options.top_k = (size_t)setting(lines, "given.top_k", 0);
    options.confidence = setting(lines, "given.confidence", NAN);

    const double *models = column(lines, "given.models");
    if (!models)
        return report_figures(evaluate(data, options));
    const double *scores[] = {models, models + data.rows, models + 2 * data.rows};
    return comparison_figures(compare(data, scores, countof(scores), options));
}

static void check_file(const char *path, size_t cases)
{
    FILE *file = fopen(path, "r");
    CHECK(file && fscanf(file, "#%*[^\n] case") == 0);
    for (const figure *lines; (lines = read_case(file)); cases--)
        check_figures(our_answers(lines), without("given.", lines), 1e-12);
    fclose(file);
    CHECK_EQUAL(cases, 0);
}

Test(stored_answers, scikit_learn)
{
    check_file(ANSWERS "/scikit_learn.txt", 6);
}

Test(stored_answers, proc)
{
    check_file(ANSWERS "/proc.txt", 3);
}
