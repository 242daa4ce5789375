#include "base/processor.h"
#include "base/rows.h"
#include "sort/entry.h"
#include "tasks/checks/check.h"

#include <float.h>
#include <math.h>

/* MCC multiplies four sums of masses, which must neither overflow nor vanish. */
static constexpr double MOST_MASS = 1e70;
static constexpr double MOST_CASES = 0x1p53;

/* Arithmetic in float32 leaves a probability up to a few steps outside [0, 1]. */
static constexpr double UNIT_SLACK = 1e-6;

/* Where some scores reach, as a set. */
static constexpr unsigned OUTSIDE_UNIT = 1;
static constexpr unsigned BELOW_MINUS_ONE = 2;
static constexpr unsigned ABOVE_ONE = 4;
static constexpr unsigned NOT_FINITE = 8;

typedef struct findings {
    cutline_error error;
    unsigned reach;
    double mass, cases;
} findings;

typedef struct checking {
    const cutline_data *data;
    findings found[CL_MAX_PARTS];
} checking;

static bool labels_in_range(const cutline_data *data, const cutline_label *labels, cl_range rows,
                            bool may_be_unknown)
{
    size_t width = cl_label_width(data);
    cutline_label highest = 0;
    /* Adding 1 wraps CUTLINE_NO_LABEL round to 0. */
    cutline_label shift = may_be_unknown;
    for (size_t i = rows.from * width; labels && i < rows.to * width; i++) {
        cutline_label shifted = (cutline_label)(labels[i] + shift);
        highest = shifted > highest ? shifted : highest;
    }
    return highest < (data->task == CUTLINE_MULTICLASS ? data->classes : 2) + shift;
}

static bool groups_in_range(const cutline_data *data, cl_range rows)
{
    bool in_range = true;
    for (size_t row = rows.from; data->groups && row < rows.to; row++)
        in_range &= data->groups[row] < data->group_count;
    return in_range;
}

/* As integers, the bits of negative numbers, infinities and NaN all exceed those of `most`. */
static bool from_zero_to(double most, const double *column, cl_range rows)
{
    uint64_t beyond = 0;
    for (size_t row = rows.from; column && row < rows.to; row++) {
        uint64_t bits = cl_bits(column[row] + 0.0);
        beyond |= bits | (cl_bits(most) - bits);
    }
    return !(beyond & CL_SIGN_BIT);
}

static bool costs_in_range(const double *costs, cl_range rows)
{
    return from_zero_to(1e100, costs, rows);
}

/* Adding 2^52 rounds a fraction away, and greater numbers have none. */
static bool are_whole(const double *counts, cl_range rows)
{
    uint64_t any = 0;
    for (size_t row = rows.from; counts && row < rows.to; row++)
        any |= (counts[row] < 0x1p52) & ((counts[row] + 0x1p52) - 0x1p52 != counts[row]);
    return !any;
}

static void add_up_masses(const cutline_data *data, cl_range rows, findings *found)
{
    cl_lanes mass = {}, cases = {};
    for (size_t row = rows.from; cl_has_masses(data) && row < rows.to; row += CL_LANES) {
        const cl_lanes ones = cl_same_lanes(1);
        const cl_lanes counts = data->counts ? cl_load_terms(data->counts, row, rows.to - 1) : ones;
        mass += counts * (data->weights ? cl_load_terms(data->weights, row, rows.to - 1) : ones);
        cases += counts;
    }
    found->mass = cl_add_lanes(mass);
    found->cases = data->counts ? cl_add_lanes(cases) : (double)(rows.to - rows.from);
}

static cutline_error check_costs(const cutline_data *data, cl_range rows)
{
    const char *field = !costs_in_range(data->miss_costs, rows)          ? "miss_cost"
                        : !costs_in_range(data->false_alarm_costs, rows) ? "false_alarm_cost"
                        : !costs_in_range(data->hit_costs, rows)         ? "hit_cost"
                                                                         : nullptr;
    return cl_fault(field, field ? "must lie between 0 and 1e100" : nullptr);
}

/* As from_zero_to. */
static bool floats_in_unit(const float *scores, cl_range cells)
{
    uint32_t beyond = 0;
    for (size_t cell = cells.from; scores && cell < cells.to; cell++) {
        uint32_t bits = cl_float_bits(scores[cell]);
        beyond |= bits | (cl_float_bits(1) - bits);
    }
    return beyond <= INT32_MAX;
}

static unsigned reach_of(const cutline_data *data, cl_range rows)
{
    const cutline_data local = *data;
    const cl_range cells = {rows.from * cl_score_width(data), rows.to * cl_score_width(data)};
    if (from_zero_to(1, data->scores, cells) && floats_in_unit(data->scores_f32, cells))
        return 0;
    /* A difference is negative where its bound is passed, and only NaN and infinity give NaN. */
    uint64_t nan_bits = 0, outside = 0, low = 0, high = 0;
    for (size_t cell = cells.from; cell < cells.to; cell++) {
        double score = cl_score(&local, cell);
        nan_bits |= cl_bits(score * 0);
        outside |= cl_bits(score + UNIT_SLACK) | cl_bits((1 + UNIT_SLACK) - score);
        low |= cl_bits(score + 1);
        high |= cl_bits(1 - score);
    }
    return (nan_bits & ~CL_SIGN_BIT ? NOT_FINITE : 0) | (outside & CL_SIGN_BIT ? OUTSIDE_UNIT : 0) |
           (low & CL_SIGN_BIT ? BELOW_MINUS_ONE : 0) | (high & CL_SIGN_BIT ? ABOVE_ONE : 0);
}

/* Says what is wrong with some row of the range, not which. */
static findings inspect(const cutline_data *data, cl_range rows)
{
    findings found = {.reach = reach_of(data, rows)};
    const char *out_of_range =
        data->task == CUTLINE_MULTICLASS ? "must be below the number of classes" : "must be 0 or 1";
    add_up_masses(data, rows, &found);
    if (!labels_in_range(data, data->labels, rows,
                         data->task == CUTLINE_MULTILABEL || data->partly_labelled))
        found.error = cl_fault("labels", out_of_range);
    else if (!labels_in_range(data, data->predictions, rows, false))
        found.error = cl_fault("predictions", out_of_range);
    else if (found.reach & NOT_FINITE)
        found.error = cl_fault("scores", "must be finite");
    else if (!from_zero_to(DBL_MAX, data->weights, rows))
        found.error = cl_fault("weights", "must be finite, and 0 or more");
    else if (!from_zero_to(MOST_CASES, data->counts, rows) || !are_whole(data->counts, rows))
        found.error = cl_fault("counts", "must be whole numbers from 0 to 2^53");
    else if (!groups_in_range(data, rows))
        found.error = cl_fault("groups", "must be below group_count");
    else
        found.error = check_costs(data, rows);
    return found;
}

/* Stops once it has found all that the rows reach, with mass or without. */
static unsigned reach_of_present_rows(const cutline_data *data, cl_range rows, unsigned of_all)
{
    unsigned reach = 0;
    for (size_t row = rows.from; reach != of_all && row < rows.to; row++)
        reach |= cl_mass(data, row) > 0 ? reach_of(data, (cl_range){row, row + 1}) : 0;
    return reach;
}

static void check_part(void *argument, size_t part)
{
    checking *work = argument;
    cl_range rows = cl_part(work->data->rows, cl_row_parts(work->data), part);
    findings found = inspect(work->data, rows);
    for (size_t row = rows.from; found.error.message && found.error.row == CUTLINE_NO_ROW; row++) {
        cutline_error error = inspect(work->data, (cl_range){row, row + 1}).error;
        if (error.message)
            found.error = (cutline_error){error.field, error.message, row};
    }
    if (cl_has_masses(work->data))
        found.reach = reach_of_present_rows(work->data, rows, found.reach);
    work->found[part] = found;
}
CL_VECTOR_CLONES(check_part)

cutline_error cl_check_values(cl_job *job, const cutline_data *data, cl_score_kind *kind)
{
    checking work;
    work.data = data;
    unsigned reach = cl_has_scores(data) ? 0 : OUTSIDE_UNIT;
    if (!cl_run(job, cl_row_parts(data), cl_score_count(data), CL_FASTEST(job, check_part), &work))
        return cl_fault(nullptr, nullptr);

    double mass = 0, cases = 0;
    for (size_t part = 0; part < cl_row_parts(data); part++) {
        if (work.found[part].error.message)
            return work.found[part].error;
        reach |= work.found[part].reach;
        mass += work.found[part].mass;
        cases += work.found[part].cases;
    }
    bool margins = reach & BELOW_MINUS_ONE && reach & ABOVE_ONE;
    *kind = margins ? CL_MARGINS : reach & OUTSIDE_UNIT ? CL_OTHER_SCORES : CL_PROBABILITIES;
    if (cases >= MOST_CASES)
        return cl_fault("counts", "must add up to less than 2^53");
    if (cl_has_masses(data) && mass == 0)
        return cl_fault(cases > 0 ? "weights" : "counts", "must not be 0 in every row");
    if (data->weights && (mass > MOST_MASS || mass < 1 / MOST_MASS))
        return cl_fault("weights", "must add up to between 1e-70 and 1e70; scale them all alike");
    return cl_fault(nullptr, nullptr);
}
