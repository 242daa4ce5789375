/* JSON as clients write it, and as they get it wrong. */
#include "tests/input/example.h"

#include <criterion/criterion.h>

#define PLAIN "labels=1,0,0 scores=0.8,0.1,0.9"
#define COLUMNS "'labels':[1,0,0],'scores':[0.8,0.1,0.9]"
#define J(text) .body = quoted(text)

Test(json_columns, take_what_clients_send)
{
    CHECK_EXAMPLES(
        BODY_JSON_COLUMNS, {J("{" COLUMNS "}"), PLAIN},
        {J("\xEF\xBB\xBF {\n 'scores' : [\n  0.8,\n  0.1 ,\r\n\t9e-1\n ],\n 'Y True': [1.0, 0e0, "
           "-0]}\n"),
         PLAIN},
        {J("{'y':['1',' 0 ','0.0'],'prob':['0.8',' .1','+0.9']}"), PLAIN},
        {J("{'labels':[[1],[0],[0]],'scores':[[0.8],[0.1],[0.9]]}"), PLAIN},
        {J("{'l\\u0061bels':[1,0,0],'scores':[0.8,0.1,0.9],'weights':null}"), PLAIN},
        {J("{'labels':[true,false,'TRUE'],'pred':['a\\'b','\\u00e9','e\\u0301']}"),
         "labels=true,false,true predictions=a\"b,\xC3\xA9,\xC3\xA9"},
        {J("{'labels':['\\ud83d\\ude00','a,b','a,b','a]'],'scores':[1,2,3,4]}"),
         "labels=\xF0\x9F\x98\x80,a,b,a,b,a] scores=1,2,3,4"},
        {J("{'labels':[9007199254740993,9007199254740992,1,10],'scores':[1,2,3,4]}"),
         "labels=9007199254740993,9007199254740992,1,10 scores=1,2,3,4"},
        {J("{'labels':[[1,0],[0,1],[1,1]],'scores':[[1,2],[3,4],[5,6]]}"),
         "labels=1|0,0|1,1|1 scores=1|2,3|4,5|6"},
        {J("{" COLUMNS ",'sample_weight':[0.5,0,2],'counts':[1,2,3e2],'groups':['NA',7,'NA']}"),
         PLAIN " weights=0.5,0,2 counts=1,2,300 groups=NA,7,NA"},
        {J("{'a':[1,2],'b':[3,4],'y':[0,1]}"), "labels=0,1 scores=3|1,4|2 named=b,a",
         .query = "scores=B,a"},
        {J("{'id':[{'a':[1,{}]},'\xFF',NaN]," COLUMNS ",'weight':[70,55,90]}"),
         PLAIN " ignored=id,weight"});
}

Test(json_columns, match_rows_by_their_keys)
{
    CHECK_EXAMPLES(
        BODY_JSON_COLUMNS,
        {J("{'label':{'7':1,'2':0,'40':0},'score':{'7':0.8,'2':0.1,'40':0.9}}"), PLAIN},
        {J("{'score':{'40':0.9,'7':0.8,'2':0.1},'x':{'7':1,'2':2,'40':3},"
           "'label':{'7':1,'2':0,'40':0}}"),
         PLAIN " ignored=x"},
        {J("{'label':{'a':1,'b':0,'c':1},'score':{'c':[1,2],'b':[3,4],'a':null}}"),
         "labels=0,1 scores=3|4,1|2 dropped=1", .query = "missing=drop"},
        {J("{'label':{'7':1,'2':0},'score':{'7':0.8,'3':0.1}}"), "!shape_mismatch column=score",
         "index keys"},
        {J("{'label':[1,0],'score':{'7':0.8,'3':0.1}}"), "!shape_mismatch column=score", "arrays"},
        {J("{'x':{'a':1,'b':1,2:1}," COLUMNS "}"), "!malformed_body column=x row=2"});
}

Test(json_columns, tell_options_from_columns_by_length)
{
    CHECK_EXAMPLES(
        BODY_JSON_COLUMNS, {J("{'cost_ratio':10," COLUMNS "}"), PLAIN " cost_ratio=10"},
        {J("{'cost_ratio':[10],'seed':[5]," COLUMNS "}"), PLAIN " cost_ratio=10 seed=5"},
        {J("{'seed':[5,6,7]," COLUMNS "}"), PLAIN " ignored=seed"},
        {J("{'cost_ratio':[10],'labels':[1],'scores':[2]}"), "labels=1 scores=2 cost_ratio=10"},
        {J("{'seed':[5,6]," COLUMNS "}"), "!invalid_option", "seed takes one value"},
        {J("{" COLUMNS ",'cost_ration':10}"), "!unknown_option", "cost_ratio"},
        {J("{" COLUMNS ",'cost_ration':[10]}"), "!unknown_option", "cost_ratio"},
        {J("{" COLUMNS ",'options':{'cost_ratio':10}}"), "!unknown_option"},
        {J("{" COLUMNS ",'options':{'beta':2,'seed':1,'top_k':2}}"), "!unknown_option"},
        {J("{" COLUMNS ",'cost_ratio':NaN}"), "!invalid_option"},
        {J("{" COLUMNS ",'cost_ratio':[[1]]}"), "!invalid_option"},
        {J("{" COLUMNS ",'cost_ratio':2}"), "!invalid_option", .query = "cost_ratio=3"},
        {J("{" COLUMNS ",'seed\\u0000':2}"), "!unknown_option"},
        {J("{" COLUMNS ",'groups':'sex'}"), "!invalid_option", "query"});
}

Test(json_columns, refuse_or_drop_missing_values)
{
    CHECK_EXAMPLES(
        BODY_JSON_COLUMNS,
        {J("{'labels':[1,0,1],'scores':[0.9,NaN,0.4]}"), "!missing_value column=scores row=1",
         "missing=drop"},
        {J("{'labels':[1,0,'NA'],'scores':[1,2,3]}"), "!missing_value column=labels row=2"},
        {J("{'labels':[null,0,1,'NA',1,1,''],'scores':[1,2,null,4,'NA',6,7],'missing':'drop'}"),
         "labels=0,1 scores=2,6 dropped=5"},
        {J("{'labels':[1,0,1,0],'scores':[null,[1,2],[3,null],null],'missing':['drop']}"),
         "labels=0 scores=1|2 dropped=3"},
        {J("{'labels':['NA','EU'],'scores':[1,2],'classes':['EU','NA']}"),
         "labels=NA,EU scores=1,2"},
        {J("{'labels':[1,0],'scores':[null,null],'missing':'drop'}"), "!no_rows"});
}

Test(json_columns, name_what_is_wrong)
{
    CHECK_EXAMPLES(
        BODY_JSON_COLUMNS, {J("{}"), "!missing_column", "No columns"}, {J(" "), "!no_rows"},
        {J("{'labels':[],'scores':[]}"), "!no_rows"},
        {J("{'lables':[1],'scores':[1]}"), "!missing_column", "\"lables\", \"scores\""},
        {J("{" COLUMNS ",'prob':[1,2,3]}"), "!ambiguous_column", "\"scores\" and \"prob\""},
        {J("{" COLUMNS "," COLUMNS "}"), "!ambiguous_column"},
        {J("{'labels':[1,0,1],'scores':[1,2]}"), "!shape_mismatch column=scores"},
        {J("{'labels':[1,0,1],'scores':[[1,2],[3,4],[5]]}"), "!shape_mismatch column=scores row=2"},
        {J("{'labels':[1],'scores':[[[1]]]}"), "!shape_mismatch column=scores row=0"},
        {J("{'labels':[1,0,0],'scores':[1,2,-Infinity]}"), "!invalid_value column=scores row=2"},
        {J("{'labels':[1,0,0],'scores':[1,1e999,2]}"), "!invalid_value column=scores row=1"},
        {J("{'labels':[1,0],'scores':[1,'high']}"), "!invalid_value column=scores row=1", "high"},
        {J("{" COLUMNS ",'weights':[2,-1,1]}"), "!invalid_value column=weights row=1", "-1"},
        {J("{" COLUMNS ",'counts':[2,1.5,1]}"), "!invalid_value column=counts row=1", "whole"},
        {J("{'y':[1,0],'y_pred':[1,0.2]}"), "!invalid_value column=y_pred row=1", "scores=y_pred"},
        {J("{'y':['a','\\ud800'],'score':[1,2]}"), "!invalid_value column=y row=1", "UTF-8"},
        {J("{'y':['a','a\\u0000'],'score':[1,2]}"), "!invalid_value column=y row=1"},
        {J("'{\\'labels\\':[1]}'"), "!malformed_body", "data=df.to_json()"});
}

Test(json_columns, hold_to_the_grammar_on_the_fast_path_too)
{
#define BAD(number) {J("{'scores':[1,2," number ",4]}"), "!malformed_body column=scores row=2"}
    CHECK_EXAMPLES(BODY_JSON_COLUMNS, BAD("01"), BAD("1."), BAD(".5"), BAD("+1"), BAD("1e"),
                   BAD("-"), BAD(""), BAD("0x1"), BAD("nan"), BAD("1 2"), BAD("'a\tb'"),
                   BAD("'\\x'"),
                   {J("{'labels':['a','a',a,'a']}"), "!malformed_body column=labels row=2"},
                   {J("{'labels':[1,1,]}"), "!malformed_body column=labels row=2"},
                   {J("{" COLUMNS ",}"), "!malformed_body", "a key"},
                   {J("{" COLUMNS), "!malformed_body", "ends after"},
                   {J("{" COLUMNS "} x"), "!malformed_body", "Line 1: "});
}

Test(json_columns, take_models_to_compare)
{
#define MODELS "{'labels':[1,0],'scores':{'old':[1,2],'new':[3,4]},'pred':[0.5,1]}"
    CHECK_EXAMPLES(
        BODY_JSON_COLUMNS,
        {J(MODELS), "labels=1,0 scores=1|3,2|4 named=old,new ignored=pred", .comparing = true},
        {J(MODELS), "labels=1,0 scores=3|1,4|2 named=new,old ignored=pred",
         .query = "scores=new,old", .comparing = true},
        {J(MODELS), "!shape_mismatch", "/v1/compare"},
        {J("{'y':[1],'scores':{'a':[1],'a':[2]}}"), "!ambiguous_column", .comparing = true},
        {J("{'y':[1],'scores':{'a':[1],'b':[[2,3]]}}"), "!shape_mismatch column=b row=0",
         .comparing = true},
        {J("{'y':[1],'scores':{'a':[1],'b':[2,3]}}"), "!shape_mismatch column=b",
         .comparing = true});
}

Test(json_rows, take_what_clients_send)
{
#define ROWS(gap)                                                                                  \
    "{'label':1,'score':0.8}" gap "{'label':0,'score':0.1}" gap "{'label':0,'score':0.9}"
#define SPARK(y, a, b) "{'label':" y ",'probability':{'type':1,'values':[" a "," b "]}}\n"
    CHECK_EXAMPLES(
        BODY_JSON_ROWS, {J("[" ROWS(",") "]"), PLAIN}, {J(" [\n " ROWS(",\n ") "\n]\n"), PLAIN},
        {J(ROWS("\n") "\n"), PLAIN}, {J(ROWS("\r\n\r\n")), PLAIN}, {J(ROWS("")), PLAIN},
        {J("{'id':7,'score':0.8,'label':1}\n"), "labels=1 scores=0.8 ignored=id"},
        {J("{'label':1,'score':0.8}\n{'score':0.1,'x':[],'label':0}\n{'label':0,'score':0.9}"),
         PLAIN " ignored=x"},
        {J(SPARK("1.0", "0.25", "0.75") SPARK("0.0", "0.5", "0.5") SPARK("0.0", "1.0", "0.0")),
         "labels=1,0,0 scores=0.25|0.75,0.5|0.5,1|0"},
        {J("{'labels':[1,0],'scores':[1,2]}\n{'labels':[0,1],'scores':[3,4]}"),
         "labels=1|0,0|1 scores=1|2,3|4"},
        {J("[{'y':1},{'y':1},{'y':0,'score':1},{'score':2},{'y':1,'score':3},{'y':0},{'y':0}]"),
         "labels=0,1 scores=1,3 dropped=5", .query = "missing=drop"});
}

Test(json_rows, may_have_their_keys_in_any_order)
{
#define LEARNED "{'y':10,'x':0,'score':1}\n{'y':2,'x':0,'score':2}\n"
    CHECK_EXAMPLES(
        BODY_JSON_ROWS,
        {J(LEARNED "{'score':3,'y':10}\n{ 'x':{'y':2}, 'score':4 ,'y':2 }\n{'score':5,'y':100}\n"),
         "labels=10,2,10,2,100 scores=1,2,3,4,5 ignored=x"},
        {J(LEARNED "{'score':3,'z':1,'y':2}\n{'\\u0079':2,'score':4}\n"),
         "labels=10,2,2,2 scores=1,2,3,4 ignored=x,z"},
        {J("[{'y':1,'score':[1,2]},{'score':[3,4],'y':1},{'y':1},{'score':[5,6],'y':1},{'y':1},"
           "{'score':null,'y':1},{'y':1,'score':[7,8]}]"),
         "labels=1,1,1,1 scores=1|2,3|4,5|6,7|8 dropped=3", .query = "missing=drop"},
        {J(LEARNED "{'x':1,'score':3}\n"), "!missing_value column=y row=2"},
        {J(LEARNED "{'score':3,'y':2,'score':4}\n"), "!ambiguous_column column=score row=2"},
        {J(LEARNED "{'score':3,'y':2,}\n"), "!malformed_body"},
        {J(LEARNED "{'score':3,'y':2]\n"), "!malformed_body"});
}

Test(json_rows, name_what_is_wrong)
{
    CHECK_EXAMPLES(
        BODY_JSON_ROWS, {J("[]"), "!no_rows"}, {J("[[1,0.5]]"), "!missing_column row=0", "objects"},
        {J(ROWS("\n") "\n\n{'label':1}"), "!missing_value column=score row=3", "Line 5: "},
        {J("{'label':1}\n" ROWS("\n")), "!missing_value column=score row=0", "Row 0"},
        {J("[{'y':1,'score':1,'score':2}]"), "!ambiguous_column column=score row=0", "twice"},
        {J("[{'y':1,'prob':{'type':0,'size':2,'indices':[0],'values':[1]}}]"),
         "!invalid_value column=prob row=0", "vector_to_array"},
        {J(ROWS("\n") "\n{'label':1,"), "!malformed_body", "Line 4: "},
        {J("[{'y':'a\\u0000','score':1}]"), "!invalid_value column=y row=0", "NUL"},
        {J("[" ROWS(",") "] x"), "!malformed_body"});
}
