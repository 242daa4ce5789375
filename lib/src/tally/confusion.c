#include "tally/confusion.h"

#include "base/rows.h"

static cl_confusion count_plain_predictions(const cutline_data *data)
{
    uint32_t positives = 0, predicted = 0, tp = 0;
    for (size_t row = 0; row < data->rows; row++) {
        positives += data->labels[row];
        predicted += data->predictions[row];
        tp += data->labels[row] & data->predictions[row];
    }
    cl_cells cells = {tp, predicted - tp, positives - tp,
                      (double)(data->rows - positives - (predicted - tp))};
    return (cl_confusion){cells, cells};
}

/* Counts are whole, so they are summed as integers, with no wait for memory or a rounding. */
static cl_confusion count_cases(const cutline_data data, bool as_predicted, double cutoff)
{
    int64_t all = 0, positives = 0, predicted = 0, tp = 0;
    for (size_t row = 0; row < data.rows; row++) {
        const int64_t cases = data.counts ? (int64_t)data.counts[row] : 1;
        const int64_t called =
            as_predicted ? data.predictions[row] : cl_score(&data, row) >= cutoff;
        const int64_t positive = cases & -(int64_t)data.labels[row];
        all += cases;
        positives += positive;
        predicted += cases & -called;
        tp += positive & -called;
    }
    const cl_cells cells = {(double)tp, (double)(predicted - tp), (double)(positives - tp),
                            (double)(all - positives - (predicted - tp))};
    return (cl_confusion){cells, cells};
}

cl_confusion cl_count_confusion(const cutline_data *data, double cutoff)
{
    bool as_predicted = isnan(cutoff) && data->predictions;
    if (as_predicted && !cl_has_masses(data))
        return count_plain_predictions(data);
    if (!data->weights)
        return count_cases(*data, as_predicted, cutoff);

    double mass[2][2] = {}, squares[2][2] = {};
    for (size_t row = 0; row < data->rows; row++) {
        bool predicted = as_predicted ? data->predictions[row] : cl_score(data, row) >= cutoff;
        mass[data->labels[row]][predicted] += cl_mass(data, row);
        squares[data->labels[row]][predicted] += cl_square(data, row);
    }
    return (cl_confusion){{mass[1][1], mass[0][1], mass[1][0], mass[0][0]},
                          {squares[1][1], squares[0][1], squares[1][0], squares[0][0]}};
}
