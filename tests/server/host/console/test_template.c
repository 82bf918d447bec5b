#include "base/random.h"
#include "base/text.h"
#include "server/host/console/json.h"
#include "server/host/console/template.h"
#include "tests/support/suite.h"

static const char ANSWER[] =
    "{\"name\":\"Ann\",\"wide\":\"\xe5\xb1\xb1\",\"evil\":\"a\\n{name}\\u001b\",\"zero\":0,"
    "\"none\":null,\"empty\":[],\"on\":true,\"at\":[1.5,0,-3],\"time\":86400,\"share\":0.125,"
    "\"bag\":[{\"id\":\"logs\",\"n\":2},{\"id\":\"bait\",\"n\":0}],\"xp\":{\"a\":1,\"b\":2}}";

START_TEST(a_template_words_each_kind_of_member) {
    const char *const cases[][2] = {
        {"{name} at {at}, {xp.b}, {on}{none}", "Ann at 1.5 0 -3, 2, true"},
        {"[{name:5}][{name:-5}][{wide:-3}][{name:2}]", "[  Ann][Ann  ][\xe5\xb1\xb1 ][Ann]"},
        {"{time:date}|{time:s:7}|{time:ms}", "1970-01-02 00:00:00 UTC|  1d 0h|1m 26s"},
        {"{time:MB} {share:percent}", "0.1 MB 12.5%"},
        {"{?zero}a{/}{?none}b{/}{?empty}c{/}{?gone}{gone}{/}{?on}e{!zero}f{/}{/}g", "efg"},
        {"{#bag}{id}{?n} x{n}{/}{,}, {/}.", "logs x2, bait."},
        {"{#xp}{@}={.};{/}{#empty}x{/}", "a=1;b=2;"},
        {"{evil}", "a\\n{name}\\x1b"},
        {"{nmae} {", "{nmae} {"},
        {"{name:-72} {at:wrap}", "Ann                                                           "
                                 "           1.5 0\n                                            "
                                 "                             -3"},
    };
    cJSON *json = cJSON_Parse(ANSWER);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer text = {0};
        template_render(cases[i][0], json, &text);
        ck_assert_str_eq(buffer_text(&text), cases[i][1]);
        buffer_free(&text);
    }
    cJSON_Delete(json);
}
END_TEST

START_TEST(a_malformed_template_still_gives_safe_text) {
    const char *const pieces[] = {"{",    "}",   "{/}",   "{#bag}", "{#.}",  "{?on}", "{!on}",
                                  "{,}",  "{@}", "{.}",   "{evil",  "{at",   ":",     "wrap",
                                  "date", "-",   "99999", ".",      "{name", "{}"};
    cJSON *json = cJSON_Parse(ANSWER);
    Random random = {1};
    for (int round = 0; round < 5000; round++) {
        Buffer template = {0};
        Buffer text = {0};
        for (uint32_t left = random_below(&random, 30); left > 0; left--) {
            buffer_append_text(&template, pieces[random_below(&random, COUNT_OF(pieces))]);
        }
        template_render(buffer_text(&template), json, &text);
        if (!text_is_valid(buffer_text(&text), text.size) || strchr(buffer_text(&text), '\x1b')) {
            ck_abort_msg("%s", buffer_text(&template));
        }
        buffer_free(&template);
        buffer_free(&text);
    }
    cJSON_Delete(json);
}
END_TEST

START_TEST(scripts_never_see_what_is_only_for_the_text) {
    cJSON *json = cJSON_Parse("{\"$a\":1,\"_b\":[{\"$c\":2,\"d\":3}],\"$e\":{}}");
    json_drop_text_only(json);
    char *text = cJSON_PrintUnformatted(json);
    ck_assert_str_eq(text, "{\"_b\":[{\"d\":3}]}");
    cJSON_free(text);
    cJSON_Delete(json);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_template_words_each_kind_of_member);
    tcase_add_test(tests, a_malformed_template_still_gives_safe_text);
    tcase_add_test(tests, scripts_never_see_what_is_only_for_the_text);
}
