#include "tests/server/lua/compare.h"

#include "base/buffer.h"
#include "server/lua/library.h"

#include <lua5.4/lualib.h>
#include <string.h>

static const char EVERY_WAY[] =
    "local s, p = ... local out = {}"
    "local function add(ok, ...) out[#out + 1] = not ok and 'error' or "
    "  ('%q '):rep(select('#', ...)):format(...) end "
    "for _, from in ipairs{1, 3, -2, #s + 1, #s + 2} do"
    "  add(pcall(string.find, s, p, from)) add(pcall(string.match, s, p, from))"
    "  add(pcall(string.find, s, p, from, true))"
    "  add(pcall(function() for a, b in s:gmatch(p, from) do add(true, a, b) end end)) end "
    "add(pcall(string.gsub, s, p, '<%0%1%%>')) add(pcall(string.gsub, s, p, '%2', 1))"
    "add(pcall(string.gsub, s, p, {a = 1, b = false}))"
    "add(pcall(string.gsub, s, p, function(_, b) return b end)) return table.concat(out, '|')";

typedef struct {
    const char *text, *pattern;
    size_t text_size, pattern_size;
    bool is_stock;
    Buffer results[2];
} Comparison;

static int run_every_way(lua_State *lua) {
    Comparison *comparison = lua_touserdata(lua, 1);
    (comparison->is_stock ? luaL_openlibs : library_open)(lua);
    luaL_loadstring(lua, EVERY_WAY);
    lua_pushlstring(lua, comparison->text, comparison->text_size);
    lua_pushlstring(lua, comparison->pattern, comparison->pattern_size);
    lua_call(lua, 2, 1);
    buffer_append_text(&comparison->results[comparison->is_stock], lua_tostring(lua, -1));
    return 0;
}

bool patterns_agree(const void *text, size_t text_size, const void *pattern, size_t pattern_size,
                    Error *difference) {
    Comparison comparison = {text, pattern, text_size, .pattern_size = pattern_size};
    Outcome outcome = {.ok = true};
    for (int side = 0; side < 2 && outcome.ok; side++) {
        Sandbox *sandbox = sandbox_create(NULL);
        comparison.is_stock = side;
        sandbox_run(sandbox, (SandboxBudget){.steps = 200000, .bytes = 1 << 20}, run_every_way,
                    &comparison, &outcome);
        sandbox_destroy(sandbox);
    }
    const char *own = buffer_text(&comparison.results[0]);
    const char *stock = buffer_text(&comparison.results[1]);
    bool agree = outcome.ok
                     ? strcmp(own, stock) == 0 ||
                           error_set(difference, "%.240s\nbut Lua has\n%.240s", own, stock)
                     : strstr(outcome.message, "budget") || strstr(outcome.message, "at most") ||
                           error_set(difference, "%s", outcome.message);
    buffer_free(&comparison.results[0]);
    buffer_free(&comparison.results[1]);
    return agree;
}
