/* The library's functions link and run from C++. */
#include <cutline/cutline.h>

#include <vector>

int main()
{
    const std::vector<cutline_label> labels{0, 0, 1, 1};
    const std::vector<double> scores{0.1, 0.4, 0.35, 0.8};
    cutline_data data{};
    data.rows = labels.size();
    data.labels = labels.data();
    data.scores = scores.data();

    const cutline_options options = cutline_default_options();
    cutline_report *report;
    cutline_error error;
    if (cutline_evaluate(&data, &options, nullptr, &report, &error) != CUTLINE_OK)
        return 1;
    const bool is_right = report->auroc == 0.75;
    cutline_report_free(report);
    return is_right ? 0 : 1;
}
