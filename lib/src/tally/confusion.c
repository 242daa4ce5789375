#include "tally/confusion.h"

#include "base/rows.h"

static cl_calls count_plain_predictions(const cutline_data *data)
{
    uint32_t positives = 0, called = 0, tp = 0;
    for (size_t row = 0; row < data->rows; row++) {
        positives += data->labels[row];
        called += data->predictions[row];
        tp += data->labels[row] & data->predictions[row];
    }
    cl_cells cells = {tp, called - tp, positives - tp,
                      (double)(data->rows - positives - (called - tp))};
    return (cl_calls){cells, cells};
}

cl_calls cl_count_calls(const cutline_data *data, double threshold)
{
    bool predicted = isnan(threshold) && data->predictions;
    if (predicted && !cl_has_masses(data))
        return count_plain_predictions(data);

    double mass[2][2] = {{0}}, squares[2][2] = {{0}};
    for (size_t row = 0; row < data->rows; row++) {
        bool called = predicted ? data->predictions[row] : cl_score(data, row) >= threshold;
        mass[data->labels[row]][called] += cl_mass(data, row);
        squares[data->labels[row]][called] += cl_square(data, row);
    }
    return (cl_calls){{mass[1][1], mass[0][1], mass[1][0], mass[0][0]},
                      {squares[1][1], squares[0][1], squares[1][0], squares[0][0]}};
}
