/* Delimited text as programs and people save it. */
#include "tests/input/example.h"

#include <criterion/criterion.h>

#include <stdcountof.h>

#define PLAIN "labels=1,0,0 scores=0.8,0.1,0.9"
#define ROWS "1,0.8\n0,0.1\n0,0.9\n"
#define T(text) .body = quoted(text)

Test(delimited, gives_one_table_however_it_was_saved)
{
    static const char *const forms[] = {
        "label,score\n1,0.8\n0,0.1\n0,0.9\n",
        "\xEF\xBB\xBFLabel,SCORE\r\n1,0.8\r\n0,0.1\r\n0,0.9",
        "label,score\r1,0.8\r0,0.1\r0,0.9\r",
        "label\tscore\n1\t0,8\n0\t0,1\n0\t0,9\n",
        "label|score\n1|.8\n0|.1\n0|.9\n",
        " label , score \n 1 , 0.8 \n 0 , 0.1 \n0,  0.9\xC2\xA0\n",
        "'label','score'\n'1','0.8'\n'0', '0.1'\n'0','0.9'\n",
        "label,score\n1,'0,8'\n0,'0,1'\n0,'0,9'\n",
        ",label,score\n0,1.0,0.8\n1,0.0,0.1\n2,0.0,0.9\n",
        "# label,score\n1.0e+00,8.000000000000000444e-01\n0e0,1e-1\n0,.9\n# end\n",
        "# label score\n1 0.8\n0 0.1\n0 0.9\n",
        "  label   score\n      1     0.8\n      0     0.1 \n      0     0.9\n",
        "'';'label';'score'\n'1';1,0;0,8\n'2';0,0;1e-01\n'3';0;0,9\n",
        "'label' 'score'\n'1' 1 0.8\n'2' 0 0.1\n'3' 0 0.9\n",
        "label,score\na,1,0.8\nb,0,0.1\nc,0,0.9\n",
        "Label and score report, May\n\n,\nlabel,score\n1,0.8\n0,0.1\n0,0.9\n",
        "sep=;\nlabel;score\n1;0.8\n0;0.1\n0;0.9\n",
        "label,score,,\n1,0.8,,\n,,,\n0,0.1\n\n \n0,0.9,,,\n,,,\n",
        "label,score\n1,0.8\nlabel,score\n0,0.1\n0,0.9\n",
    };
    for (size_t i = 0; i < countof(forms); i++)
        check_example((example){T(forms[i]), PLAIN}, BODY_DELIMITED);
}

Test(delimited, finds_columns)
{
    CHECK_EXAMPLES(
        BODY_DELIMITED,
        {T("Label,Score,weight\n1,0.8,70\n0,0.1,55\n0,0.9,90\n"), PLAIN " ignored=weight"},
        {T("y,note,score\n1,'a,\n''b''',0.8\n0,'Hi' \xFF,0.1\n0,5' nail,0.9\n"),
         PLAIN " ignored=note"},
        {T("y,pred\n'a,''b''',c\n'a,''b''',c\n'x\ny',c\n"),
         "labels=a,\"b\",a,\"b\",x\ny predictions=c,c,c"},
        {T("obs,pred,F,VF,fold\nF,VF,1,2,a\nVF,F,3,4,b\n"),
         "labels=F,VF scores=2|1,4|3 predictions=VF,F groups=a,b named=VF,F",
         .query = "labels=OBS&scores=VF,F&groups=fold"},
        {T("a,b,p,q\n1,0,1,2\ntrue,1,3,4\n"), "labels=1|0,true|1 scores=1|2,3|4 named=p,q",
         .query = "labels=a,b&scores=p,q"},
        {T("y,X,x\n1,2,3\n"), "labels=1 scores=3 ignored=X", .query = "scores=x"},
        {T("y,\xC3\x89t\xC3\xA9,\xE9\n1,2,3\n"), "labels=1 scores=2 ignored=\xE9",
         .query = "scores=\xC3\xA9t\xC3\xA9"},
        {T("y,prediction,score\n1,0.5,2\n"), "labels=1 scores=0.5 ignored=score",
         .query = "scores=prediction"},
        {T("y,score,groups\n1,1,NA\n,2,a\n0,NA,a\nNaN,4,a\n0,5,a\n1,,a\n0,#N/A,a\n"),
         "labels=1,0 scores=1,5 groups=NA,a dropped=5", .query = "missing=drop"});
}

Test(delimited, tells_a_new_label_from_a_line_that_is_no_row)
{
    CHECK_EXAMPLES(BODY_DELIMITED,
                   {T("y,0,1\ncat,1,2\ndog,3,4\ny,0,1\n'a,b',5,6\n"),
                    "labels=cat,dog,a,b scores=1|2,3|4,5|6 named=0,1", .query = "scores=0,1"},
                   {T("y,score\ncat,\ncat,1\n,\ndog,2\n"), "labels=cat,dog scores=1,2 dropped=1",
                    .query = "missing=drop"});
}

Test(delimited, names_what_is_wrong)
{
    CHECK_EXAMPLES(
        BODY_DELIMITED, {T("label,score1,0.90,0.2"), "!no_rows", "--data-binary"},
        {T("label,score\n"), "!no_rows"},
        {T("Title\nlabel;risk\n1;2\n"), "!missing_column", "\"label\", \"risk\""},
        {T("// May\n{'y':[1],'score':[1]}"), "!malformed_body", "JSON"},
        {T("y,a\n[1,2]\n"), "!malformed_body", "JSON", "scores=a,b"},
        {T("y,target,score\n1,1,1\n"), "!ambiguous_column", "labels=NAME"},
        {T("y,score\n1,1\n"), "!missing_column column=p", "\"y\", \"score\"", "scores=p"},
        {T("y,score\n1,1\n"), "!invalid_option", "twice", "scores=y&groups=y"},
        {T("Title\r\ny,score\r\n1,1\r\n\r\n0,\r\n"), "!missing_value column=score row=1",
         "Line 5: "},
        {T("y,score\r1,1\r0,x\r"), "!invalid_value column=score row=1", "Line 3: "},
        {T("y,score\n1,1\nNA,2\n"), "!missing_value column=y row=1", "Line 3: "},
        {T("y,score\ncat,1\nNA,2\n"), "!missing_value column=y row=1", "Line 3: "},
        {T("y,score\n1,0,9\n0,0,2\n"), "!shape_mismatch row=0", "decimal comma"},
        {T("y,score\n" ROWS "1\n"), "!shape_mismatch row=3", "Line 5: Expected 2 fields"},
        {T("y,score\n" ROWS "1,2,3\n"), "!shape_mismatch row=3"},
        {T("y,score\n1,'0,5'\n0,'0,5'\n1,0,5\n"), "!shape_mismatch row=2"},
        {T("y,score,x\n1,1,a\n0,2,'b\n1,3,c\n"), "!malformed_body", "Line 3: "},
        {T("y,score,x\n1,1,a\n0,2,'b\n1,3,'c'\n"), "!malformed_body", "Line 3: "},
        {T("y,score\n1,'1,25'\f\n1,'1,2\n0,9\n"), "!malformed_body", "Line 3: "},
        {T("y,score\n1,'1.5'\xC2\xA0\n1,'1.2\n0,9\n"), "!malformed_body", "Line 3: "},
        {T("y,score\n1,\f'1.5'\n1,1.2'\n0,9\n"), "!invalid_value column=score row=1", "Line 3: "},
        {T("y;score;counts\n1;0,5;2\n0;0,2;1.000\n"), "!invalid_value column=counts row=1",
         "thousands"},
        {T("y,score\n1,'1,234'\n0,987\n"), "!invalid_value column=score row=0", "thousands"},
        {T("y;pred\n1;0,8\n"), "!invalid_value column=pred row=0", "scores"},
        {T("y,score\nn\xE9gatif,1\n"), "!invalid_value column=y row=0", "charset"});
}
