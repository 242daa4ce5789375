#include "api/options/time_range.h"

bool asks_for_range(const options *chosen)
{
    return options_has(chosen, OPTION_FROM) || options_has(chosen, OPTION_TO);
}

time_range chosen_range(const options *chosen)
{
    return (time_range){
        options_has(chosen, OPTION_FROM) ? moment_at(chosen->from, chosen->now) : START_OF_TIME,
        options_has(chosen, OPTION_TO) ? moment_at(chosen->to, chosen->now) : END_OF_TIME};
}
