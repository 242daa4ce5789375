/* Files with no header, and columns chosen by position or by pattern. */
#include "tests/input/example.h"

#include <criterion/criterion.h>

#define T(text) .body = quoted(text)
#define PLAIN "labels=1,0,0 scores=0.8,0.1,0.9"
#define UNCLEAR "!ambiguous_column", "header=first"
#define UNNAMED "!ambiguous_column", "labels=@1"

Test(no_header, reads_two_columns_when_only_one_can_be_the_labels)
{
    CHECK_EXAMPLES(
        BODY_DELIMITED, {T("1,0.8\n0,0.1\n0,0.9\n"), PLAIN}, {T("0.8 1\n0.1 0\n0.9 0"), PLAIN},
        {T("\xEF\xBB\xBF'1';'0,8'\r\n0;0,1\r\n;\r\n0;0,9\r\n"), PLAIN},
        {T("1 0,8\n0 0,1\n0 0,9\n"), PLAIN}, {T("1.0\t8e-1\r0.0\t1e-1\r0.0\t9e-1\r"), PLAIN},
        {T("Scores of May\n\n# a, b\n1,0.8,,\n0,0.1,,\n0,0.9,,\n"), PLAIN},
        {T("sep=;\n1;0,8\n0;0,1\n0;0,9\n"), PLAIN}, {T("1,1\n0,0.5\n"), "labels=1,0 scores=1,0.5"},
        {T("4.5 target\n-3 nontarget\n"), "labels=target,nontarget scores=4.5,-3"},
        {T("good,720\nbad,580\ngood,690\n"), "labels=good,bad,good scores=720,580,690"},
        {T("0,1\n1,0.5\n"), "labels=0,1 scores=1,0.5", .query = "header=none"},
        {T("1,0.5"), "labels=1 scores=0.5", .query = "header=none"},
        {T("1,\n0,0.5\n"), "!missing_value column=@2 row=0", "Line 1: "},
        {T("1,0.5\n0,0.5\n1,x\n"), "!invalid_value column=@2 row=2", "Line 3: "});
}

Test(no_header, refuses_what_has_two_readings)
{
    CHECK_EXAMPLES(
        BODY_DELIMITED, {T("1,0\n0,0\n2,1\n"), UNNAMED}, {T("0.5,0.1\n0.2,0.7\n"), UNNAMED},
        {T("yes,1\nno,0\nyes,0\n"), UNNAMED}, {T("0,1\n1.0,0.9\n0.0,0.2\n"), UNCLEAR},
        {T("0,1\n1,0.9\n"), UNCLEAR, "labels=0&scores=1"},
        {T("0,1\n1,0.9\n"), UNCLEAR, "labels=@1&scores=@2"},
        {T("1,1\n1,0\n0,0\n"), UNCLEAR, "labels=0&predictions=1"},
        {T("cat,dog\ndog,dog\n"), UNCLEAR, "labels=@1&predictions=@2"},
        {T("y,0,1\n1,0.2,0.8\n"), UNCLEAR, "labels=@1&scores=@2,@3"},
        {T("7\n1,0.2\n0,0.3\n"), "!missing_column column=@2", .query = "labels=@1&scores=@2"},
        {T("outcome,2024\nsick,0.9\nwell,0.2\n"), "!missing_column", "\"outcome\""},
        {T("1,risk\n1,0.9\n0,0.2\n"), "!missing_column", "\"risk\". If the file has no header"},
        {T("a b 0.9 target\n"), "!missing_column"},
        {T("a,1,0.9\nb,0,0.2\n"), "!missing_column", "header=none"});
}

Test(header, may_be_numbers_when_that_is_certain)
{
    CHECK_EXAMPLES(
        BODY_DELIMITED,
        {T("0,1\n1,0.9\n"), "labels=1 scores=0.9", .query = "header=first&labels=0&scores=1"},
        {T("5,6\n0,1\n"), "!missing_column column=0", .query = "header=first&labels=0&scores=1"},
        {T(",0,1\n7,1,0.9\n"), "labels=1 scores=0.9", .query = "labels=0&scores=1"},
        {T("y,0.5\n1,0.9\n"), "labels=1 scores=0.9", .query = "scores=0.5"},
        {T("May\ny,score\n1,0.9\n"), "labels=1 scores=0.9", .query = "header=first"});
}

Test(positions, choose_columns)
{
#define REPEATED T("May\nrisk,label,risk\n0.9,1,0.1\nrisk,label,risk\n0.2,0,0.8\n")
    CHECK_EXAMPLES(
        BODY_DELIMITED, {REPEATED, "!ambiguous_column", "scores=@1 or scores=@3", "scores=risk"},
        {REPEATED, "labels=1,0 scores=0.1,0.8 ignored=risk", .query = "scores=@3"},
        {REPEATED, "labels=1,0 scores=0.1|0.9,0.8|0.2 named=@3,risk", .query = "scores=@3,@1"},
        {REPEATED, "labels=1,0 scores=0.9,0.2 ignored=risk", .query = "labels=@2&scores=@1"},
        {REPEATED, "!missing_column column=@4", "from @1", "scores=@4"},
        {T("1,0\n0,0\n"), "labels=1,0 predictions=0,0", .query = "labels=@1&predictions=@2"},
        {T("a,b\nb,b\n"), "labels=a,b predictions=b,b",
         .query = "header=none&labels=@1&predictions=@2"},
        {T("a,b\nb,b\n"), "labels=b predictions=b",
         .query = "header=first&labels=@1&predictions=@2"},
        {T("a x 0.9 target\nb x -1 nontarget\n"),
         "labels=target,nontarget scores=0.9,-1 ignored=@1,@2", .query = "labels=@4&scores=@3"},
        {T("a x 0.9 target\nb x -1 nontarget\n"), "!missing_column", .query = "scores=@3"},
        {T("y,@1\n1,0.5\n"), "!missing_column", .query = "scores=@1"});
    CHECK_EXAMPLES(BODY_JSON_COLUMNS, {T("{'y':[1],'p':[1]}"), "!missing_column column=@2",
                                       "JSON and safetensors have none", "scores=@2"});
}

Test(patterns, choose_columns_in_the_order_of_the_file)
{
#define WIDE T("P_b,y,q,p_a,p[0]\n1,1,2,3,4\n")
    CHECK_EXAMPLES(
        BODY_DELIMITED,
        {WIDE, "labels=1 scores=1|3 named=P_b,p_a ignored=q,p[0]", .query = "scores=p_*"},
        {WIDE, "labels=1 scores=1|3|2 named=P_b,p_a,q ignored=p[0]", .query = "scores=*_*,q"},
        {WIDE, "labels=1 scores=4 ignored=P_b,q,p_a", .query = "scores=p[*]"},
        {WIDE, "labels=1 scores=1|3|4 weights=2 named=P_b,p_a,p[0]",
         .query = "scores=*&weights=q*"},
        {WIDE, "!missing_column column=z*", "pattern", "scores=z*"},
        {WIDE, "!missing_column column=q*q", .query = "scores=q*q"},
        {WIDE, "!ambiguous_column", .query = "scores=q&weights=p*"},
        {T("y,p1,p2,p*,p3\n1,1,2,3,4\n"), "labels=1 scores=3 ignored=p1,p2,p3",
         .query = "scores=p*"},
        {T("y,p1,p1\n1,1,2\n"), "!ambiguous_column", "@3", "scores=p*"},
        {T(",y,a,b\n0,1,2,3\n"), "labels=1 scores=2|3 named=a,b", .query = "scores=*"},
        {T("a,0.2,0.8\nb,1,0\n"), "labels=a,b scores=0.2|0.8,1|0 named=@2,@3",
         .query = "labels=@1&scores=*"});
    CHECK_EXAMPLES(BODY_JSON_COLUMNS,
                   {T("{'y':[1],'s1':[1],'seed':3,'s2':[2]}"),
                    "labels=1 scores=1|2 named=s1,s2 seed=3", .query = "scores=s*"});
    CHECK_EXAMPLES(BODY_JSON_ROWS, {T("[{'y':1,'s1':1,'s2':2},{'s2':4,'y':0,'s1':3}]"),
                                    "labels=1,0 scores=1|2,3|4 named=s1,s2", .query = "scores=s*"});
}
