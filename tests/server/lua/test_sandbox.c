#include "base/buffer.h"
#include "base/random.h"
#include "server/lua/library.h"
#include "server/lua/values.h"
#include "tests/server/lua/compare.h"
#include "tests/support/suite.h"

#include <string.h>

static const SandboxBudget BUDGET = {.steps = 250000, .bytes = 2 << 20};

static int to_json(lua_State *lua) {
    values_push_json(lua, 1, 200, "it");
    return 1;
}

static int from_json(lua_State *lua) {
    values_push_parsed(lua, luaL_checkstring(lua, 1));
    return 1;
}

static int run_text(lua_State *lua) {
    const char *text = lua_touserdata(lua, 1);
    library_open(lua);
    lua_register(lua, "toJson", to_json);
    lua_register(lua, "fromJson", from_json);
    sandbox_run_file(lua, "a.lua", text);
    return 0;
}

static Outcome run(const char *text, SandboxBudget budget) {
    Sandbox *sandbox = sandbox_create(NULL);
    Outcome outcome;
    sandbox_run(sandbox, budget, run_text, (void *)text, &outcome);
    sandbox_destroy(sandbox);
    return outcome;
}

// With no clock, each of these would hang the test if its work were not counted.
static const struct {
    const char *text;
    const char *error;
} FAILURES[] = {
    {"while true do end", "instructions"},
    {"while true do pcall(function() while true do end end) end", "instructions"},
    {"xpcall(function() while true do end end, function() while true do end end)", "instructions"},
    {"xpcall(error, function() while true do end end)", "instructions"},
    {"local x <close> = setmetatable({}, {__close = function() while true do end end}) "
     "while true do end",
     "instructions"},
    {"local function f() return 1 + f() end f()", "budget"},
    {"('a'):rep(40):find(('a*'):rep(40) .. 'b')", "instructions"},
    {"('a'):rep(40):gsub(('a-'):rep(40) .. 'b', '')", "instructions"},
    {"for _ in ('('):rep(60000):gmatch('%b()') do end", "instructions"},
    {"(''):rep(1e18)", "instructions"},
    {"('x'):rep(1e9)", "instructions"},
    {"table.move({}, 1, 1 << 60, 2)", "instructions"},
    {"table.unpack({}, 1, 900000)", "instructions"},
    {"table.concat(setmetatable({}, {__index = rawlen}), '', 1, 1 << 60)", "instructions"},
    {"table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 1)", "__len"},
    {"table.sort(setmetatable({}, {__len = function() return 1 << 30 end}))", "instructions"},
    {"local t = {('x'):rep(30000):byte(1, -1)} table.sort(t)", "instructions"},
    {"local s = 'x' while true do s = s .. s end", "a string has at most"},
    {"local s, t = ('x'):rep(60000), {} for i = 1, 99 do pcall(function() t[i] = s .. i end) end",
     "memory"},
    {"setmetatable({}, {__gc = true})", "cannot use __gc"},
    {"setmetatable({}, {__mode = 'k'})", "cannot use __mode"},
    {"('%-5p'):format({})", "differ from run to run"},
    {"error({})", "not a string"},
    {"error('plain', 0)", "plain"},
    {"x = = 1", "unexpected symbol"},
    {"toJson(0/0)", "cannot hold"},
    {"toJson(1 << 60)", "cannot hold"},
    {"toJson({type})", "a function"},
    {"toJson({1, nil, 3})", "neither"},
    {"toJson({1, a = 2})", "neither"},
    {"toJson('\\xff')", "UTF-8"},
    {"local t = {} t[1] = t toJson(t)", "inside itself"},
    {"toJson(('\\n'):rep(150))", "over 200 bytes"},
};

START_TEST(a_run_that_fails_ends_and_names_its_line) {
    Buffer text = {0};
    buffer_printf(&text, "\n\n;%s", FAILURES[_i].text);
    Outcome outcome = run(buffer_text(&text), BUDGET);
    ck_assert(!outcome.ok);
    ck_assert_msg(strstr(outcome.message, FAILURES[_i].error), "%s", outcome.message);
    ck_assert_str_eq(outcome.where, "a.lua:3");
    buffer_free(&text);
}

static const char *const TRUTHS[] = {
    "assert(not (io or os or debug or package or require or load or dofile or loadfile or "
    "coroutine or collectgarbage or warn or string.dump or ('').dump or math.randomseed))",
    "local a, b, order = {}, {}, '' "
    "for _, v in pairs{[b] = 7, [a] = 6, [true] = 5, z = 4, m = 3, [9] = 2, [-1.5] = 1} do "
    "order = order .. v end assert(order == '1234567', order)",
    "local t, order = {c = 1, a = 1, b = 1}, '' for k in next, t do order = order .. k t[k] = nil "
    "end assert(order == 'abc' and next(t) == nil)",
    "local t = {a = 1, b = 2} for k in pairs(t) do t.b = nil assert(k == 'a') end",
    "local t = {} for i = 1, 300 do t[i] = {i % 3, i} end "
    "table.sort(t, function(a, b) return a[1] < b[1] end) for i = 2, 300 do "
    "assert(t[i - 1][1] < t[i][1] or t[i - 1][1] == t[i][1] and t[i - 1][2] < t[i][2]) end",
    "assert(tostring({}):match('^table: %d+$') and ('%s'):format(run or {}):match(': %d+$'))",
    "local ok, why = xpcall(error, string.upper, 'no') assert(not ok and why == 'NO') "
    "assert(select(3, xpcall(math.modf, error, 1.5)) == 0.5)",
    "local json = '{\"a\":[1,0.1,true,\"\\\\n\"],\"b\":9007199254740991,\"c\":[]}' "
    "assert(toJson(fromJson(json)) == json and math.type(fromJson('3')) == 'integer')",
    "assert(fromJson(toJson(0.1 + 0.2)) == 0.1 + 0.2 and fromJson('no json') == 'no json')",
};

START_TEST(the_library_is_as_documented) {
    Outcome outcome = run(TRUTHS[_i], BUDGET);
    ck_assert_msg(outcome.ok, "%s", outcome.message);
}

START_TEST(two_states_give_the_same_run) {
    const char *text = "local t, s = {}, '' for i = 1, 30 do t['k' .. i] = {} end "
                       "for k, v in pairs(t) do s = s .. k .. tostring(v) .. math.random(9) end "
                       "error(s)";
    Outcome first = run(text, BUDGET);
    Sandbox *in_the_way = sandbox_create(NULL); // so that addresses differ
    Outcome second = run(text, BUDGET);
    sandbox_destroy(in_the_way);
    ck_assert(strstr(first.message, "k1table"));
    ck_assert_str_eq(first.message, second.message);
    ck_assert_uint_eq(first.steps, second.steps);
}

static uint64_t slow_clock(void) {
    static uint64_t now_us;
    return now_us += US_PER_MS;
}

START_TEST(the_clock_ends_a_run_whose_instructions_are_slow) {
    Outcome outcome = run("while true do end", (SandboxBudget){1 << 30, 1 << 20, slow_clock, 5000});
    ck_assert_str_eq(outcome.message, "this run has taken over 5 ms");
}

static int hoard(lua_State *lua) {
    sandbox_run_file(lua, "a.lua", lua_touserdata(lua, 1));
    return 0;
}

START_TEST(garbage_is_free_but_what_is_kept_is_bounded) {
    Sandbox *sandbox = sandbox_create(NULL);
    Outcome outcome;
    sandbox_run(sandbox, BUDGET, run_text, (void *)"s, kept = ('x'):rep(60000), {}", &outcome);
    for (int i = 0; i < 60; i++) {
        sandbox_run(sandbox, BUDGET, hoard, (void *)"for i = 1, 20 do t = s .. i end", &outcome);
        ck_assert_msg(outcome.ok, "%s", outcome.message);
    }
    for (int i = 0; i < 60 && outcome.ok; i++) {
        sandbox_run(sandbox, BUDGET, hoard, (void *)"for i = 1, 20 do kept[#kept + 1] = s .. i end",
                    &outcome);
    }
    ck_assert_str_eq(outcome.message, "the scripts' variables hold over 32 MiB");
    sandbox_destroy(sandbox);
}

START_TEST(random_patterns_match_as_luas_own_do) {
    static const char *const PIECES[] = {
        "a", "b", ".", "%a", "%S", "[ab]", "[^a]",  "[a-c]", "*",     "+",
        "-", "?", "(", ")",  "()", "(a*)", "%1",    "%b()",  "%f[a]", "^",
        "$", "%", "[", "]",  "%(", "[]]",  "[%]-]", "(.-)",  "%baa",  " "};
    Random random = {1};
    for (int round = 0; round < 1500; round++) {
        Buffer pattern = {0};
        char text[12];
        size_t size = random_below(&random, sizeof text);
        for (size_t i = 0; i < size; i++) {
            text[i] = "aaabb() ]\0"[random_below(&random, 10)];
        }
        for (uint32_t count = random_below(&random, 6); count > 0; count--) {
            buffer_append_text(&pattern, PIECES[random_below(&random, COUNT_OF(PIECES))]);
        }
        Error difference;
        ck_assert_msg(patterns_agree(text, size, buffer_text(&pattern), pattern.size, &difference),
                      "%s: %s", buffer_text(&pattern), difference.message);
        buffer_free(&pattern);
    }
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, a_run_that_fails_ends_and_names_its_line, 0, COUNT_OF(FAILURES));
    tcase_add_loop_test(tests, the_library_is_as_documented, 0, COUNT_OF(TRUTHS));
    tcase_add_test(tests, two_states_give_the_same_run);
    tcase_add_test(tests, the_clock_ends_a_run_whose_instructions_are_slow);
    tcase_add_test(tests, garbage_is_free_but_what_is_kept_is_bounded);
    tcase_add_test(tests, random_patterns_match_as_luas_own_do);
}
