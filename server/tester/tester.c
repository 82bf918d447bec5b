#include "server/tester/tester.h"

#include "base/did_you_mean.h"
#include "base/text.h"
#include "server/game/game_parts.h"
#include "server/host/scripts/fields.h"
#include "server/host/scripts/program.h"
#include "server/lua/library.h"
#include "server/lua/values.h"
#include "server/tester/world.h"

#include <stdlib.h>
#include <string.h>

extern const FileSet embedded_prelude;

// Enough for any test, and an end for one that loops.
static const SandboxBudget TEST_BUDGET = {.steps = 200000000, .bytes = 1 << 30};

// One file of tests.
typedef struct {
    const char *path;
    const char *text;
    lua_Integer count;
    int run_test; // the prelude's function, in the registry
    // Of the test in hand.
    lua_Integer index;
    char name[TITLE_LENGTH_MAX + 1];
    TestWorld *world;
    ARRAY(TestPlayer *) players;
    Buffer output; // what it and the scripts print, which is shown if it fails
    Buffer errors; // that the scripts logged, and the test has not asked for
} Suite;

static Suite *suite_of(lua_State *lua) {
    return sandbox_context(lua);
}

static const Game *game_of(lua_State *lua) {
    if (!suite_of(lua)->world) {
        luaL_error(lua, "there is a world only inside a test");
    }
    return test_world_host(suite_of(lua)->world)->game;
}

static TestPlayer *check_player(lua_State *lua) {
    lua_Integer number = luaL_checkinteger(lua, 1);
    if (number < 0 || (size_t)number >= suite_of(lua)->players.count) {
        luaL_error(lua, "that player is of another test");
    }
    return suite_of(lua)->players.items[number];
}

// --- What the prelude is made of. ---

static int native_join(lua_State *lua) {
    Suite *suite = suite_of(lua);
    TestPlayer *player = test_world_join(suite->world, program_check_name(lua, 1, NAME_LENGTH_MAX));
    ARRAY_PUSH(&suite->players, player);
    lua_pushinteger(lua, (lua_Integer)suite->players.count - 1);
    return 1;
}

static int native_leave(lua_State *lua) {
    test_player_leave(check_player(lua));
    return 0;
}

static MessageType check_type(lua_State *lua, int index, bool is_request) {
    DidYouMean typo = {.typed = luaL_checkstring(lua, index)};
    for (uint32_t type = 0; type < MESSAGE_TYPE_LIMIT; type++) {
        const char *name = message_name(type);
        if (name && is_request == (message_is_request(type) || type == MESSAGE_MOVE)) {
            if (strcmp(name, typo.typed) == 0) {
                return (MessageType)type;
            }
            did_you_mean_offer(&typo, name);
        }
    }
    return program_fail_unknown(lua, is_request ? "request" : "message", typo.typed, typo.best);
}

// A test that looks for a misspelt thing would find none, and might pass.
static int native_check(lua_State *lua) {
    const char *noun = luaL_checkstring(lua, 1);
    if (strcmp(noun, "message") == 0) {
        check_type(lua, 2, false);
    } else {
        fields_check_number(lua, 2, &game_of(lua)->env.catalog,
                            strcmp(noun, "item") == 0 ? CONTENT_ITEMS : CONTENT_SKILLS);
    }
    return 0;
}

static int native_send(lua_State *lua) {
    Message message;
    memset(&message, 0, sizeof message);
    message.type = check_type(lua, 2, true);
    message.request_id = (uint32_t)luaL_optinteger(lua, 4, 0);
    if (message.type == MESSAGE_GAME_MESSAGE) {
        message.game_message.to = "server";
        message.game_message.is_reliable = true;
    }
    luaL_checktype(lua, 3, LUA_TTABLE);
    fields_read(lua, 3, &game_of(lua)->env.catalog, &message);
    if (message.type == MESSAGE_MOVE_OBJECT) {
        message.object_moved.time_ms = (uint32_t)(game_of(lua)->env.now_us / US_PER_MS);
    }
    if (!test_player_send(check_player(lua), &message)) {
        return luaL_error(lua, "the player has left, or a field of that %s is over its limit",
                          message_name(message.type));
    }
    return 0;
}

static int native_receive(lua_State *lua) {
    Message message;
    MessageText text;
    if (!test_player_receive(check_player(lua), &message, &text)) {
        return 0;
    }
    lua_pushstring(lua, message_name(message.type));
    fields_push(lua, &game_of(lua)->env.catalog, &message);
    lua_pushinteger(lua, message.request_id);
    return 3;
}

static int native_wait(lua_State *lua) {
    test_world_run(suite_of(lua)->world, program_check_delay_ms(lua, 1) * US_PER_MS);
    return 0;
}

static int native_command(lua_State *lua) {
    values_push_parsed(lua, test_world_command(suite_of(lua)->world, luaL_checkstring(lua, 1)));
    return 1;
}

static int native_value(lua_State *lua) {
    lua_Integer player_id = luaL_checkinteger(lua, 1);
    Select select = {player_id ? &VALUES_TABLE : &WORLD_VALUES_TABLE,
                     .all = {{"name", .data = luaL_checkstring(lua, 2)},
                             {player_id ? "player_id" : NULL, .integer = player_id}}};
    Query query = {0};
    ARRAY_PUSH(&query.selects, select);
    test_world_query(suite_of(lua)->world, &query);
    ValueRow row = {.value = "null"};
    if (select_row_count(query.selects.items) > 0) {
        row = *(const ValueRow *)select_row(query.selects.items, 0);
    }
    query_free(&query);
    values_push_parsed(lua, row.value);
    return 1;
}

static int native_errors(lua_State *lua) {
    lua_pushstring(lua, buffer_text(&suite_of(lua)->errors));
    buffer_clear(&suite_of(lua)->errors);
    return 1;
}

static int native_name(lua_State *lua) {
    text_escape(suite_of(lua)->name, sizeof suite_of(lua)->name, luaL_checkstring(lua, 1));
    return 0;
}

static void add_line(Buffer *out, const char *text) {
    char line[LOG_LINE_SIZE];
    text_escape(line, sizeof line, text);
    buffer_printf(out, "       %s\n", line);
}

static int print(lua_State *lua) {
    add_line(&suite_of(lua)->output, library_join_arguments(lua));
    return 0;
}

// --- Running. ---

// The prelude takes the natives, and returns the list of tests and the function that runs one.
static int load_suite(lua_State *lua) {
    static const luaL_Reg NATIVES[] = {{"join", native_join},
                                       {"leave", native_leave},
                                       {"send", native_send},
                                       {"receive", native_receive},
                                       {"wait", native_wait},
                                       {"command", native_command},
                                       {"value", native_value},
                                       {"errors", native_errors},
                                       {"name", native_name},
                                       {"check", native_check},
                                       {NULL, NULL}};
    Suite *suite = suite_of(lua);
    const FileImage *prelude = embedded_prelude.files;
    library_open(lua);
    lua_register(lua, "print", print);
    if (luaL_loadbufferx(lua, prelude->data, prelude->size, "=prelude", "t")) {
        return lua_error(lua);
    }
    luaL_newlib(lua, NATIVES);
    lua_call(lua, 1, 2);
    suite->run_test = luaL_ref(lua, LUA_REGISTRYINDEX);
    sandbox_run_file(lua, suite->path, suite->text);
    suite->count = luaL_len(lua, -1);
    return suite->count > 0 ? 0 : luaL_error(lua, "it declares no test");
}

static int call_test(lua_State *lua) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, suite_of(lua)->run_test);
    lua_pushinteger(lua, suite_of(lua)->index);
    lua_call(lua, 1, 0);
    return 0;
}

static void keep_log(void *context, LogLevel level, const LogFields *fields, const char *line) {
    Suite *suite = context;
    if (level == LOG_LEVEL_ERROR) {
        buffer_printf(&suite->errors, "%s\n", line);
    }
    if (level == LOG_LEVEL_ERROR || (fields->event && strcmp(fields->event, "script") == 0)) {
        add_line(&suite->output, line);
    }
}

// Lua blames a native's error on its caller, which is no line of the maker's.
static const char *without_prelude(const char *message) {
    const char *rest = strstr(message, ": ");
    return rest && strncmp(message, "prelude:", strlen("prelude:")) == 0 ? rest + 2 : message;
}

static void report(Tester *tester, Suite *suite, const Outcome *outcome) {
    bool passed = outcome->ok && suite->errors.size == 0;
    ++*(passed ? &tester->passed : &tester->failed);
    buffer_printf(&tester->report, "%-6s %s: %s\n", passed ? "ok" : "FAILED", suite->path,
                  suite->name);
    buffer_append_text(&tester->report, passed ? "" : buffer_text(&suite->output));
    if (!outcome->ok) {
        Error why;
        error_set(&why, "%s: %s", outcome->where[0] ? outcome->where : suite->path,
                  without_prelude(outcome->message));
        add_line(&tester->report, why.message);
    }
    buffer_clear(&suite->output);
    buffer_clear(&suite->errors);
}

void tester_run_file(Tester *tester, const char *path, const char *text) {
    Suite suite = {path, text, .name = "loading"};
    Sandbox *sandbox = sandbox_create(&suite);
    Outcome outcome;
    sandbox_run(sandbox, TEST_BUDGET, load_suite, NULL, &outcome);
    if (!outcome.ok) {
        report(tester, &suite, &outcome);
    }
    for (suite.index = 1; suite.index <= suite.count; suite.index++) {
        Content *content = tester->load_content(tester->context);
        outcome = (Outcome){.message = "the content no longer loads"};
        if (content) {
            suite.world = test_world_create(tester->settings, content, (Log){keep_log, &suite});
            sandbox_run(sandbox, TEST_BUDGET, call_test, NULL, &outcome);
            test_world_destroy(suite.world);
            suite.players.count = 0;
        }
        report(tester, &suite, &outcome);
    }
    sandbox_destroy(sandbox);
    free(suite.players.items);
    buffer_free(&suite.output);
    buffer_free(&suite.errors);
}
