#include "server/host/scripts/program.h"

#include "base/did_you_mean.h"
#include "base/text.h"
#include "protocol/message.h"
#include "server/host/console/command.h"
#include "server/host/scripts/script_limits.h"
#include "server/lua/library.h"
#include "server/lua/ordering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const SCRIPT_EVENTS[] = {
    "started",     "joined",        "left",           "gathered",       "crafted",
    "bought",      "sold",          "traded",         "dropped",        "pickedUp",
    "levelGained", "chat",          "enteredRegion",  "leftRegion",     "enteredSpace",
    "gameMessage", "objectGrabbed", "objectReleased", "transferFailed", NULL};

// --- Arguments. ---

int program_fail_unknown(lua_State *lua, const char *noun, const char *typed, const char *meant) {
    return meant
               ? luaL_error(lua, "there is no %s \"%s\"; did you mean \"%s\"?", noun, typed, meant)
               : luaL_error(lua, "there is no %s \"%s\"", noun, typed);
}

static void check_among(lua_State *lua, const char *noun, const char *typed,
                        const char *const *names) {
    DidYouMean typo = {.typed = typed};
    for (size_t i = 0; names[i]; i++) {
        if (strcmp(typed, names[i]) == 0) {
            return;
        }
    }
    for (size_t i = 0; names[i]; i++) {
        did_you_mean_offer(&typo, names[i]);
    }
    program_fail_unknown(lua, noun, typed, typo.best);
}

const char *program_check_name(lua_State *lua, int index, size_t length_max) {
    size_t length = 0;
    const char *name =
        lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &length) : "";
    if (length == 0 || length > length_max || strlen(name) != length || !text_is_plain(name)) {
        luaL_error(lua, "expected a name of 1 to %d bytes of plain text, but got %s",
                   (int)length_max, length > 0 ? name : luaL_typename(lua, index));
    }
    return name;
}

uint32_t program_check_id(lua_State *lua, int index, ContentTable table) {
    const Content *content = ((Program *)sandbox_context(lua))->content;
    const char *id = program_check_name(lua, index, ID_LENGTH_MAX);
    uint32_t found = content_find(content, table, id);
    if (found == CONTENT_NONE) {
        // Guessing reads the whole table, and the script may catch the error and try again.
        size_t count = content_count(content, table);
        bool guesses = count <= SCRIPT_HANDLERS_MAX;
        sandbox_charge(lua, guesses ? count * SANDBOX_BYTES_PER_STEP : 0);
        program_fail_unknown(lua, content_noun(table), id,
                             guesses ? content_nearest(content, table, id) : NULL);
    }
    return found;
}

Position program_check_position(lua_State *lua, int index) {
    static const char *const AXES[] = {"x", "y", "z"};
    index = lua_absindex(lua, index);
    double metres[3] = {NAN, NAN, NAN};
    for (size_t axis = 0; axis < COUNT_OF(AXES) && lua_istable(lua, index); axis++) {
        int type = lua_getfield(lua, index, AXES[axis]);
        if (type == LUA_TNUMBER || (type == LUA_TNIL && axis == 1)) {
            metres[axis] = lua_tonumber(lua, -1);
        }
        lua_pop(lua, 1);
    }
    Position position = position_from_metres(metres);
    if (!position_is_valid(position)) {
        luaL_error(lua, "a position is {x = , y = , z = }, in metres and within %d km",
                   COORDINATE_MAX_MM / 1000000);
    }
    return position;
}

uint64_t program_check_delay_ms(lua_State *lua, int index) {
    double seconds = luaL_checknumber(lua, index);
    luaL_argcheck(lua, seconds >= 0 && seconds <= SCRIPT_DELAY_MAX_DAYS * 86400.0, index,
                  "a time is from 0 seconds to ten years");
    return (uint64_t)fmax(round(seconds * 1000), SCRIPT_DELAY_MIN_MS);
}

void program_check_fields(lua_State *lua, int index, const char *const *fields) {
    luaL_checktype(lua, index, LUA_TTABLE);
    lua_Integer count = ordering_push_keys(lua, index);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        check_among(lua, "field", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "?", fields);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

// --- Looking things up. ---

const Handler *program_handler(const Program *program, HandlerKind kind, const char *name) {
    size_t index;
    return map_get_text(&program->by_name[kind], name, &index) ? program->handlers.items[index]
                                                               : NULL;
}

Leaderboard *program_leaderboard(const Program *program, const char *name) {
    for (size_t i = 0; i < program->leaderboards.count; i++) {
        if (strcmp(program->leaderboards.items[i].name, name) == 0) {
            return &program->leaderboards.items[i];
        }
    }
    return NULL;
}

const Region *program_region(const Program *program, const char *name) {
    for (size_t i = 0; i < program->regions.count; i++) {
        if (strcmp(program->regions.items[i].name, name) == 0) {
            return &program->regions.items[i];
        }
    }
    return NULL;
}

// --- Declarations. ---

// A declaration inside a handler could not be undone with the rest of a failed run.
static Program *loading_program(lua_State *lua) {
    Program *program = sandbox_context(lua);
    if (program->run) {
        luaL_error(lua, "this declares something, so it belongs at the top level of a script");
    }
    return program;
}

static void check_room(lua_State *lua, size_t count, int count_max, const char *plural) {
    if (count >= (size_t)count_max) {
        luaL_error(lua, "there can be at most %d %s", count_max, plural);
    }
}

static void check_new(lua_State *lua, bool exists, const char *name) {
    if (exists) {
        luaL_error(lua, "\"%s\" is declared twice", name);
    }
}

static const Handler *add_handler(lua_State *lua, HandlerKind kind, const char *name, int index) {
    Program *program = loading_program(lua);
    luaL_checktype(lua, index, LUA_TFUNCTION);
    check_room(lua, program->handlers.count, SCRIPT_HANDLERS_MAX, "handlers");
    Handler *last = (Handler *)program_handler(program, kind, name);
    check_new(lua, last && kind != HANDLER_EVENT && kind != HANDLER_VETO, name);
    for (size_t count = 2; last && last->next; last = last->next) {
        check_room(lua, count++, SCRIPT_HANDLERS_OF_ONE_MAX, "handlers of one thing");
    }
    lua_pushvalue(lua, index);
    int function = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_Debug source;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &source);

    Handler *handler = memory_alloc(1, sizeof *handler);
    *handler = (Handler){kind, .function = function};
    text_copy(handler->name, sizeof handler->name, name);
    text_format(handler->where, sizeof handler->where, "%s:%d", source.source + 1,
                source.linedefined);
    if (last) {
        last->next = handler;
    } else if (kind != HANDLER_INTERVAL) {
        map_put_text(&program->by_name[kind], name, program->handlers.count);
    }
    ARRAY_PUSH(&program->handlers, handler);
    return handler;
}

static int declare_on(lua_State *lua) {
    const char *name = program_check_name(lua, 1, ID_LENGTH_MAX);
    check_among(lua, "event", name, SCRIPT_EVENTS);
    add_handler(lua, HANDLER_EVENT, name, 2);
    return 0;
}

static int declare_before(lua_State *lua) {
    const char *requests[MESSAGE_TYPE_LIMIT] = {0};
    size_t count = 0;
    for (uint32_t type = 0; type < MESSAGE_TYPE_LIMIT; type++) {
        if (message_is_request(type)) {
            requests[count++] = message_name(type);
        }
    }
    const char *name = program_check_name(lua, 1, ID_LENGTH_MAX);
    check_among(lua, "request", name, requests);
    add_handler(lua, HANDLER_VETO, name, 2);
    return 0;
}

static int declare_rpc(lua_State *lua) {
    add_handler(lua, HANDLER_CALL, program_check_name(lua, 1, ID_LENGTH_MAX), 2);
    return 0;
}

static int declare_timer(lua_State *lua) {
    const char *name = program_check_name(lua, 1, WORD_LENGTH_MAX);
    luaL_argcheck(lua, !strchr(name, ':'), 1, "leave out the : and what follows it here");
    add_handler(lua, HANDLER_TIMER, name, 2);
    return 0;
}

static int declare_every(lua_State *lua) {
    uint64_t interval_us = program_check_delay_ms(lua, 1) * US_PER_MS;
    const Handler *handler = add_handler(lua, HANDLER_INTERVAL, "every", 2);
    ARRAY_PUSH(&loading_program(lua)->intervals, (Interval){handler, interval_us, 0});
    return 0;
}

static void read_text_field(lua_State *lua, const char *field, char *out, size_t size) {
    if (lua_getfield(lua, 2, field) != LUA_TNIL) {
        text_copy(out, size, program_check_name(lua, -1, size - 1));
    }
}

static int declare_command(lua_State *lua) {
    static const char *const FIELDS[] = {"usage", "help", "role", NULL};
    static const char *const ROLES[] = {"moderator", "admin", "operator", NULL};
    Program *program = loading_program(lua);
    const char *name = program_check_name(lua, 1, WORD_LENGTH_MAX);
    luaL_argcheck(lua, !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")],
                  1, "a command's name is made of letters");
    luaL_argcheck(lua, !command_find(NULL, name, ROLE_OPERATOR, NULL), 1,
                  "the server has that command");
    for (size_t i = 0; i < program->commands.count; i++) {
        check_new(lua, text_equal_nocase(program->commands.items[i].name, name), name);
    }
    check_room(lua, program->commands.count, SCRIPT_COMMANDS_MAX, "commands");
    program_check_fields(lua, 2, FIELDS);
    luaL_checktype(lua, 3, LUA_TFUNCTION);

    ScriptCommand command = {0};
    char role[WORD_LENGTH_MAX + 1] = "admin";
    text_copy(command.name, sizeof command.name, name);
    read_text_field(lua, "usage", command.usage, sizeof command.usage);
    read_text_field(lua, "help", command.help, sizeof command.help);
    read_text_field(lua, "role", role, sizeof role);
    check_among(lua, "role for commands", role, ROLES);
    while (strcmp(accounts_role_word(command.least_role), role) != 0) {
        command.least_role++;
    }
    add_handler(lua, HANDLER_COMMAND, name, 3);
    ARRAY_PUSH(&program->commands, command);
    return 0;
}

static Position position_field(lua_State *lua, const char *field) {
    lua_getfield(lua, 2, field);
    return program_check_position(lua, -1);
}

// A box whose corners give no height has any.
static ContentBox read_box(lua_State *lua) {
    ContentBox box = {position_field(lua, "min"), position_field(lua, "max")};
    if (lua_getfield(lua, -2, "y") == LUA_TNIL) {
        box.min.mm[1] = -COORDINATE_MAX_MM;
    }
    if (lua_getfield(lua, -2, "y") == LUA_TNIL) {
        box.max.mm[1] = COORDINATE_MAX_MM;
    }
    luaL_argcheck(lua, content_box_contains(box, box.min), 2, "max is below min");
    return box;
}

static int declare_region(lua_State *lua) {
    static const char *const BOX[] = {"space", "min", "max", NULL};
    static const char *const SPHERE[] = {"space", "center", "radius", NULL};
    Program *program = loading_program(lua);
    Region region = {.space = CONTENT_FIRST_SPACE};
    text_copy(region.name, sizeof region.name, program_check_name(lua, 1, ID_LENGTH_MAX));
    check_new(lua, program_region(program, region.name), region.name);
    check_room(lua, program->regions.count, SCRIPT_REGIONS_MAX, "regions");
    luaL_checktype(lua, 2, LUA_TTABLE);
    bool is_sphere = lua_getfield(lua, 2, "radius") != LUA_TNIL;
    region.radius_m = lua_tonumber(lua, -1);
    program_check_fields(lua, 2, is_sphere ? SPHERE : BOX);
    if (lua_getfield(lua, 2, "space") != LUA_TNIL) {
        region.space = program_check_id(lua, -1, CONTENT_SPACES);
    }
    if (is_sphere) {
        luaL_argcheck(lua, region.radius_m > 0, 2, "a radius is a number above 0");
        region.box.min = region.box.max = position_field(lua, "center");
    } else {
        region.box = read_box(lua);
    }
    ARRAY_PUSH(&program->regions, region);
    return 0;
}

static int declare_leaderboard(lua_State *lua) {
    static const char *const ORDERS[] = {"highest", "lowest", NULL};
    Program *program = loading_program(lua);
    Leaderboard board = {.sign = luaL_checkoption(lua, 2, ORDERS[0], ORDERS) == 0 ? -1 : 1};
    text_copy(board.name, sizeof board.name, program_check_name(lua, 1, ID_LENGTH_MAX));
    check_new(lua, program_leaderboard(program, board.name), board.name);
    check_room(lua, program->leaderboards.count, SCRIPT_LEADERBOARDS_MAX, "leaderboards");
    ARRAY_PUSH(&program->leaderboards, board);
    return 0;
}

// --- Loading. ---

typedef struct {
    void (*open_api)(lua_State *lua);
    const char *path; // of the file that is loading
} Loading;

static int load_files(lua_State *lua) {
    static const luaL_Reg DECLARATIONS[] = {{"on", declare_on},
                                            {"before", declare_before},
                                            {"rpc", declare_rpc},
                                            {"timer", declare_timer},
                                            {"every", declare_every},
                                            {"region", declare_region},
                                            {"command", declare_command},
                                            {"leaderboard", declare_leaderboard},
                                            {NULL, NULL}};
    Loading *loading = lua_touserdata(lua, 1);
    const Content *content = ((Program *)sandbox_context(lua))->content;
    library_open(lua);
    luaL_newlib(lua, DECLARATIONS);
    loading->open_api(lua);
    lua_setglobal(lua, "gather");
    for (size_t i = 0; i < content->scripts.count; i++) {
        loading->path = content->scripts.items[i].path;
        sandbox_run_file(lua, loading->path, content->scripts.items[i].text);
    }
    return 0;
}

Program *program_load(const Content *content, void (*open_api)(lua_State *lua), Log log,
                      CpuClock *clock, Error *error) {
    Program *program = memory_alloc(1, sizeof *program);
    *program = (Program){sandbox_create(program), content, .log = log};
    SandboxBudget budget = {SCRIPT_LOAD_STEPS_MAX, SCRIPT_LOAD_BYTES_MAX, clock,
                            SCRIPT_LOAD_STEPS_MAX / SCRIPT_STEPS_PER_MS * US_PER_MS};
    Loading loading = {open_api, "scripts"};
    Outcome outcome;
    sandbox_run(program->sandbox, budget, load_files, &loading, &outcome);
    if (!outcome.ok) {
        error_set(error, "%s: %s", outcome.where[0] ? outcome.where : loading.path,
                  outcome.message);
        program_destroy(program);
        return NULL;
    }
    return program;
}

void program_destroy(Program *program) {
    if (!program) {
        return;
    }
    sandbox_destroy(program->sandbox);
    for (size_t i = 0; i < program->handlers.count; i++) {
        free(program->handlers.items[i]);
    }
    for (size_t kind = 0; kind < HANDLER_KIND_COUNT; kind++) {
        map_free(&program->by_name[kind]);
    }
    for (size_t i = 0; i < program->leaderboards.count; i++) {
        ranking_free(&program->leaderboards.items[i].ranking);
    }
    free(program->handlers.items);
    free(program->commands.items);
    free(program->intervals.items);
    free(program->regions.items);
    free(program->leaderboards.items);
    free(program);
}
