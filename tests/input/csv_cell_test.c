/* Cells of delimited text that hold a list, a thousands separator or a total. */
#include "tests/input/example.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define T(text) .body = quoted(text)

Test(list_cells, are_rows_of_scores_however_they_were_printed)
{
    static const char *const forms[] = {
        "'[0.25, 0.75]'",
        "'[0.25,0.75]'",
        "[0.25 0.75]",
        "[ 2.5e-01  .75 ]",
        "'[[0.25\n  0.75]]'",
        "'(0.25, 0.75)'",
        "'[np.float32(0.25), np.float32(0.75)]'",
        "'array([0.25, 0.75], dtype=float32)'",
        "'tensor([0.2500, 0.7500], device=cuda:0, grad_fn=<Softmax>)'",
    };
    for (size_t i = 0; i < countof(forms); i++) {
        char body[512];
        snprintf(body, sizeof body, "y,prob\n1,%s\n1,%s\n0,[1. 0.]\n", forms[i], forms[i]);
        check_example((example){T(body), "labels=1,1,0 scores=0.25|0.75,0.25|0.75,1|0"},
                      BODY_DELIMITED);
    }
    CHECK_EXAMPLES(BODY_DELIMITED,
                   {T("y,prob\n1,[0.5]\n0,tensor(0.25)\n0,1\n"), "labels=1,0,0 scores=0.5,0.25,1"},
                   {T("y;prob;weights\n1;[0.5, 1];0,5\n"), "labels=1 scores=0.5|1 weights=0.5"},
                   {T("y,prob\n1,\n0,[1 2]\n0,NA\n0,[nan 1]\n1,[3 4]\n1,\n"),
                    "labels=0,1 scores=1|2,3|4 dropped=4", .query = "missing=drop"});
}

Test(list_cells, are_rows_of_labels_only_if_they_are_indicators)
{
    CHECK_EXAMPLES(BODY_DELIMITED,
                   {T("y,pred\n[0 1],[ True False]\n[1 1],[False False]\n[1 0],[ True  True]\n"),
                    "labels=0|1,1|1,1|0 predictions=true|false,false|false,true|true"},
                   {T("y,pred,groups\n'[2,5]',[a],[0 1]\n'[0,1]',[b],[0 1]\n"),
                    "labels=[2,5],[0,1] predictions=[a],[b] groups=[0 1],[0 1]"},
                   {T("y,score\n[0 1],1\n[1 2],1\n"), "labels=[0 1],[1 2] scores=1,1",
                    .query = "classes=[0 1],[1 2]"});
}

Test(list_cells, name_what_is_wrong)
{
#define SECOND(cell, code, says)                                                                   \
    {T("y,prob\n1,[1 2]\n0," cell "\n"), "!" code " column=prob row=1", says}
    CHECK_EXAMPLES(
        BODY_DELIMITED, SECOND("[1 2 3]", "shape_mismatch", "3 after rows of 2"),
        SECOND("1", "shape_mismatch", "Line 3"), SECOND("[]", "shape_mismatch", "no values"),
        SECOND("[1 ]", "shape_mismatch", "1 after"), SECOND("", "missing_value", "Line 3"),
        SECOND("[1 ... 2]", "invalid_value", "tolist"), SECOND("[1 x]", "invalid_value", "\"x\""),
        {T("y;prob\n1;[0,2 0,8]\n"), "!invalid_value column=prob row=0", "not a number"},
        {T("y;prob\n1;(1,234)\n"), "!invalid_value column=prob row=0", "not a number"});
}

Test(counts, with_three_decimals_need_evidence_of_the_mark)
{
    CHECK_EXAMPLES(
        BODY_DELIMITED,
        {T("y;pred;counts\n0;0;950\n1;1;2.000\n1;1;3.000\n"), "!invalid_value column=counts row=1",
         "2.000"},
        {T("y,counts,score\n1,2.000,1\n0,3.000,0.5\n"), "labels=1,0 scores=1,0.5 counts=2,3"},
        {T("y,pred,counts\n1,1,2.000\n0,0,1500.000\n"), "labels=1,0 predictions=1,0 counts=2,1500"},
        {T("y,pred,counts\n1,1,2.0\n"), "labels=1 predictions=1 counts=2"},
        {T("y,pred,weights\n1,1,2.000\n"), "labels=1 predictions=1 weights=2"});
}

Test(total_row, is_refused_at_the_end)
{
#define CASES "id,y,pred\na,1,1\nb,0,1\n"
#define PLAIN "labels=1,0 predictions=1,1"
    CHECK_EXAMPLES(
        BODY_DELIMITED, {T(CASES "Total,1,1"), "!invalid_value row=2", "Line 4: The last row says"},
        {T(CASES "\n'GRAND TOTAL:',1,2\r\n\r\n,,\n"), "!invalid_value row=2", "Line 5: "},
        {T("y,score\na,1,0.5\nTotal,1,0.5\n"), "!invalid_value row=1", "Total"},
        {T(CASES "Total,,2\n"), "!missing_value column=y row=2", "Total"},
        {T(CASES "Total,,2\n"), PLAIN " dropped=1 ignored=id", .query = "missing=drop"},
        {T("id,y,pred\nTotal,1,1\nTotal Recall,0,1\n"), PLAIN " ignored=id"},
        {T("y,pred\npartial,total\ntotal,total\n"),
         "labels=partial,total predictions=total,total"});
}
