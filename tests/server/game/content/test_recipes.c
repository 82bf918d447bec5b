// Recipes, stations and stores as files, and the loops that print money.
#include "tests/server/game/content/worlds.h"
#include "tests/support/suite.h"

#include <string.h>

#define ITEMS                                                                                      \
    "[{'id':'coins'},{'id':'gems'},{'id':'a','value':10},{'id':'b','value':10},"                   \
    "{'id':'c','value':30},{'id':'d'},{'id':'e'}]"
#define SELLS_A(price) "[{'id':'s','buybackRate':0.5,'items':[{'itemId':'a','price':" #price "}]}]"

static Report report;
static Content *content;

static void load(const char *recipes, const char *stores) {
    content =
        WORLD_TRY(&report, "items.json", ITEMS, "recipes/r.json", recipes, "stores.json", stores);
}

static void unload(void) {
    content_destroy(content);
    report_free(&report);
}

START_TEST(an_id_names_the_input_where_an_output_is_shared_even_with_one_left_out) {
    load("[{'output':'b','inputs':['a']},{'output':'c','inputs':['a','b']},"
         "{'output':'c','inputs':['coin']},{'id':'own','output':'d','inputs':[]}]",
         "[]");
    ck_assert_uint_eq(content->recipes.count, 3);
    ck_assert_str_eq(content->recipes.items[0].id, "r/b");
    ck_assert_str_eq(content->recipes.items[1].id, "r/c/a");
    ck_assert_str_eq(content->recipes.items[2].id, "r/own");
    world_expect_problem(&report, REPORT_WARNING,
                         "recipes/r.json: c: inputs[0]: there is no item \"coin\", so this recipe "
                         "is left out; did you mean \"coins\"?");
}
END_TEST

static const char *const MISTAKES[][3] = {
    {"[{'output':'b','input_':['a']}]", "[]", "inputs: is missing"},
    {"[{'inputs':['a']}]", "[]", "output: is missing"},
    {"[{'output':'b','inputs':['a','a']}]", "[]", "is in the list already"},
    {"[{'output':'b','inputs':[{'item':'a','amount':0}]}]", "[]", "amount: must be from 1"},
    {"[{'output':'b','inputs':[{'item':'a','quantity':5}]}]", "[]", "must be called \"amount\""},
    {"[{'output':'b','inputs':['a'],'successRate':50}]", "[]", "successRate: must be from 0 to 1"},
    {"[{'output':'b','inputs':['a']},{'output':'b','inputs':['a','c']}]", "[]", "two recipes"},
    {"[{'builds':'anvil','inputs':['a']}]", "[]", "needs burnTicks"},
    {"[]", SELLS_A(0), "price: must be from 1"},
    {"[]", "[{'id':'s','items':[{'itemId':'d'}]}]", "price: is missing"},
    {"[]", "[{'id':'s','items':[{'itemId':'a'},{'itemId':'a'}]}]", "is in the list already"},
    {"[]", "[{'id':'s','items':[{'itemId':'coins','price':1}]}]", "own currency"},
    {"[]", "[{'id':'s','items':[{'itemId':'a','stockQuantity':-0.5}]}]", "stockQuantity: must"},
    {"[]", "[{'id':'s','buybackRate':50}]", "buybackRate: must be from 0 to 1"},
};

START_TEST(a_mistake_is_an_error_that_names_its_field) {
    load(MISTAKES[_i][0], MISTAKES[_i][1]);
    ck_assert_ptr_null(content);
    world_expect_problem(&report, REPORT_ERROR, MISTAKES[_i][2]);
}
END_TEST

START_TEST(the_world_names_its_currency) {
    content = WORLD("items.json", ITEMS, "rates.json", "{'currency':'gems'}", "stores.json",
                    SELLS_A(10), "recipes/r.json", "[{'output':'b','input':'a','cost':4}]");
    uint32_t gems = content_find(content, CONTENT_ITEMS, "gems");
    ck_assert_uint_eq(content->stores.items[0].currency, gems);
    ck_assert_uint_eq(content->recipes.items[0].inputs.at[1].item, gems);
}
END_TEST

// Recipes, stores, and the loop that is reported, or NULL for none.
static const char *const MARKETS[][3] = {
    {"[]", SELLS_A(5), NULL},
    {"[]", SELLS_A(4), "5 coins for every 4 spent: buy a, sell a"},
    {"[{'output':'c','inputs':['a']}]", SELLS_A(15), NULL},
    {"[{'output':'c','inputs':['d']},{'output':'d','inputs':['a']}]", SELLS_A(14),
     "15 coins for every 14 spent: buy a, make r/d, make r/c, sell c"},
    // What no shop sells is gathered, which is work.
    {"[{'output':'c','inputs':['a','e']}]", SELLS_A(10), NULL},
    // Failures, consumables and costs count, and the best level is what matters.
    {"[{'output':'c','inputs':['a'],'successRate':0.5}]", SELLS_A(10), NULL},
    {"[{'output':'c','inputs':['a'],'sureLevel':90}]", SELLS_A(10), "make r/c, sell c"},
    {"[{'output':'c','inputs':['a'],'successRate':0.1,'failure':['a']}]", SELLS_A(10), "sell c"},
    {"[{'output':'c','inputs':['a'],'cost':5}]", SELLS_A(10), NULL},
    {"[{'output':'c','inputs':[],'consumables':[{'item':'a','uses':2}]}]", SELLS_A(28), "sell c"},
    {"[{'output':'b','inputs':['a'],'bonusLevels':[50,60]}]", SELLS_A(14), "sell b"},
    {"[{'output':'c','inputs':['e'],'substitutes':['a']}]", SELLS_A(10), "sell c"},
    // Neither output pays for the input alone.
    {"[{'outputs':['b','c'],'inputs':['a']}]", SELLS_A(20), NULL},
    {"[{'outputs':['b','c'],'inputs':['a']}]", SELLS_A(19), "sell b"},
    // Two recipes that multiply what is never sold.
    {"[{'output':'d','outputQuantity':11,'inputs':[{'item':'c','amount':10}]},"
     "{'output':'c','inputs':['d']}]",
     SELLS_A(10), "make r/d, make r/c, sell c"},
    {"[{'output':'d','inputs':['c']},{'output':'c','inputs':['d']}]", SELLS_A(10), NULL},
    {"[{'output':'coins','outputQuantity':11,'inputs':['a']}]", SELLS_A(10), "buy a, make r/coins"},
    // By way of another currency.
    {"[]",
     "[{'id':'s','items':[{'itemId':'gems','price':2}],'buybackRate':1},"
     "{'id':'t','currency':'gems','items':[{'itemId':'c','price':14}]}]",
     "30 coins for every 28 spent: buy gems, buy c, sell c"},
};

START_TEST(a_loop_is_reported_if_and_only_if_it_gains) {
    load(MARKETS[_i][0], MARKETS[_i][1]);
    ck_assert_ptr_nonnull(content);
    if (MARKETS[_i][2]) {
        world_expect_problem(&report, REPORT_WARNING, MARKETS[_i][2]);
    } else {
        ck_assert_msg(report.counts[REPORT_WARNING] == 0, "%s",
                      report.lines[REPORT_WARNING].items[0]);
    }
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, unload);
    tcase_add_test(tests, an_id_names_the_input_where_an_output_is_shared_even_with_one_left_out);
    tcase_add_loop_test(tests, a_mistake_is_an_error_that_names_its_field, 0, COUNT_OF(MISTAKES));
    tcase_add_test(tests, the_world_names_its_currency);
    tcase_add_loop_test(tests, a_loop_is_reported_if_and_only_if_it_gains, 0, COUNT_OF(MARKETS));
}
