/* Numbers that need more than a conversion: percentages, and large whole ones. */
#include "tests/input/example.h"

#include <criterion/criterion.h>

#define T(text) .body = quoted(text)

Test(percentages, are_hundredths)
{
    CHECK_EXAMPLES(
        BODY_DELIMITED,
        {T("y,score\n1,91%\n0,1.1%\n1,100%\n0,0\n"), "labels=1,0,1,0 scores=0.91,0.011,1,0"},
        {T("y;score;weights\n1;45,5 %;150%\n0;-2\xC2\xA0%;1\n"),
         "labels=1,0 scores=0.455,-0.02 weights=1.5,1"},
        {T("y;pred\n2,5%;5%\n"), "labels=2,5% predictions=5%"},
        {T("y,score\n1,91%\n0,45\n"), "!invalid_value column=score row=1", "45 among percentages"},
        {T("y,score\n1,9\n1,9\n0,45%\n"), "!invalid_value column=score row=0", "percentages"},
        {T("y,score\n1,%\n"), "!invalid_value column=score row=0", "not a number"},
        {T("y,score,counts\n1,1,100%\n"), "!invalid_value column=counts row=0"});
    CHECK_EXAMPLES(BODY_JSON_COLUMNS,
                   {T("{'y':[1,0],'score':['91%','5%']}"), "labels=1,0 scores=0.91,0.05"});
}

#define TOO_LARGE "!invalid_value column=score row=2", "2^53"

Test(whole_scores, are_refused_beyond_two_to_the_53)
{
    CHECK_EXAMPLES(BODY_DELIMITED,
                   {T("y,score\n1,1\n1,9007199254740992\n1,-9007199254740991\n1,1e30\n1,"
                      "0000000000000000007\n"),
                    "labels=1,1,1,1,1 scores=1,9007199254740992,-9007199254740991,1e+30,7"},
                   {T("y,score,weights\n1,1,1\n1,1,100000000000000000000\n"),
                    "labels=1,1 scores=1,1 weights=1,1e+20"},
                   {T("y,score\n1,1\n1,2\n1,9007199254740993\n"), TOO_LARGE},
                   {T("y,score\n1,1.5\n1,2\n1,+09007199254740993\n"), TOO_LARGE},
                   {T("y,score\n1,1\n1,2\n1,-1700000000000000000000000000000000000\n"), TOO_LARGE});
    CHECK_EXAMPLES(
        BODY_JSON_COLUMNS, {T("{'y':[1,1,1,1],'score':[1,2,1700000000000000001,3]}"), TOO_LARGE},
        {T("{'y':[1,1,1],'score':[1,2,'1700000000000000001']}"), TOO_LARGE},
        {T("[{'y':1,'score':1},{'y':1,'score':2},{'score':-9007199254740993,'y':1}]"), TOO_LARGE});
}
