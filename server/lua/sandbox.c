#include "server/lua/sandbox.h"

#include "base/memory.h"
#include "base/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define REFUSAL_TYPE "refusal"

enum {
    STEPS_PER_HOOK = 250,
    STRING_OVERHEAD = 25,  // Lua's header, and the zero at the end
    COLLECTOR_PAUSE = 150, // percent of the live heap at which a collection starts
};

typedef enum {
    LIMIT_NONE,
    LIMIT_STEPS,
    LIMIT_BYTES,
    LIMIT_HEAP,
    LIMIT_STRING,
    LIMIT_TIME,
    LIMIT_INTERRUPTED
} Limit;

// Ahead of each block that Lua has.
typedef struct {
    _Alignas(max_align_t) uint64_t serial;
} BlockHeader;

struct Sandbox {
    lua_State *lua;
    void *context;
    size_t heap_size;
    size_t allocated_since_collection;
    uint64_t serial;

    // Of the run.
    bool is_running;
    SandboxBudget budget;
    uint64_t steps;
    size_t bytes;
    uint64_t deadline_us; // 0 until the clock is first read, which a short run never does
    Limit passed;
    cJSON *json;
};

static Sandbox *sandbox_of(lua_State *lua) {
    return *(Sandbox **)lua_getextraspace(lua);
}

void *sandbox_context(lua_State *lua) {
    return sandbox_of(lua)->context;
}

// --- Budgets. ---

static void describe_limit(const Sandbox *sandbox, char *out, size_t size) {
    const SandboxBudget *budget = &sandbox->budget;
    if (sandbox->passed == LIMIT_STEPS) {
        text_format(out, size, "this run is over its budget of %ju instructions",
                    (uintmax_t)budget->steps);
    } else if (sandbox->passed == LIMIT_BYTES) {
        text_format(out, size, "this run is over its budget of %zu KiB of memory",
                    budget->bytes >> 10);
    } else if (sandbox->passed == LIMIT_HEAP) {
        text_format(out, size, "the scripts' variables hold over %d MiB", SANDBOX_HEAP_MAX >> 20);
    } else if (sandbox->passed == LIMIT_INTERRUPTED) {
        text_copy(out, size, "this run is interrupted");
    } else if (sandbox->passed == LIMIT_STRING) {
        text_format(out, size, "a string has at most %d bytes", SANDBOX_STRING_MAX);
    } else {
        text_format(out, size, "this run has taken over %ju ms",
                    (uintmax_t)(budget->cpu_us / US_PER_MS));
    }
}

static void raise_if_over(lua_State *lua) {
    if (sandbox_of(lua)->passed) {
        char message[96];
        describe_limit(sandbox_of(lua), message, sizeof message);
        lua_pushstring(lua, message);
        lua_error(lua);
    }
}

static void on_instructions(lua_State *lua, lua_Debug *event);

// It raises nothing, so the allocator can call it. The next instruction does.
static void pass_limit(Sandbox *sandbox, Limit limit) {
    if (!sandbox->passed) {
        sandbox->passed = limit;
        lua_sethook(sandbox->lua, on_instructions, LUA_MASKCOUNT, 1);
    }
}

void sandbox_charge(lua_State *lua, uint64_t steps) {
    Sandbox *sandbox = sandbox_of(lua);
    uint64_t left = sandbox->budget.steps - sandbox->steps;
    sandbox->steps += MIN_OF(steps, left);
    if (steps > left) {
        pass_limit(sandbox, LIMIT_STEPS);
    }
    raise_if_over(lua);
}

void sandbox_interrupt(lua_State *lua) {
    pass_limit(sandbox_of(lua), LIMIT_INTERRUPTED);
    raise_if_over(lua);
}

static void on_instructions(lua_State *lua, lua_Debug *event) {
    (void)event;
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->budget.clock) {
        uint64_t now_us = sandbox->budget.clock();
        if (sandbox->deadline_us == 0) {
            sandbox->deadline_us = now_us + sandbox->budget.cpu_us;
        } else if (now_us > sandbox->deadline_us) {
            pass_limit(sandbox, LIMIT_TIME);
        }
    }
    sandbox_charge(lua, STEPS_PER_HOOK);
}

static void count_growth(Sandbox *sandbox, size_t growth, bool is_string) {
    sandbox->bytes += growth;
    sandbox->allocated_since_collection += growth;
    if (is_string && growth > SANDBOX_STRING_MAX + STRING_OVERHEAD) {
        pass_limit(sandbox, LIMIT_STRING);
    } else if (sandbox->bytes > sandbox->budget.bytes) {
        pass_limit(sandbox, LIMIT_BYTES);
    } else if (sandbox->heap_size + growth > SANDBOX_HEAP_MAX) {
        pass_limit(sandbox, LIMIT_HEAP);
    }
}

// The block that passes a limit is still given out. Lua answers a refusal by collecting the whole
// heap, and then with an error that has no line.
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    Sandbox *sandbox = context;
    BlockHeader *header = block ? (BlockHeader *)block - 1 : NULL;
    size_t had = block ? old_size : 0; // of a new block, `old_size` is the type
    if (size == 0) {
        free(header);
        sandbox->heap_size -= had;
        return NULL;
    }
    if (size > had && sandbox->is_running) {
        count_growth(sandbox, size - had, !block && old_size == LUA_TSTRING);
        if (sandbox->heap_size + (size - had) > 2 * (size_t)SANDBOX_HEAP_MAX) {
            return NULL;
        }
    }
    header = realloc(header, sizeof *header + size);
    if (!header) {
        return NULL;
    }
    if (!block && (old_size == LUA_TTABLE || old_size == LUA_TFUNCTION)) {
        header->serial = ++sandbox->serial;
    }
    sandbox->heap_size += size - had;
    return header + 1;
}

uint64_t sandbox_identity(lua_State *lua, int index) {
    assert(lua_istable(lua, index) || lua_isfunction(lua, index));
    if (lua_iscfunction(lua, index)) {
        if (!lua_getupvalue(lua, index, 1)) {
            return 0; // a bare C function has no block
        }
        lua_pop(lua, 1);
    }
    return ((const BlockHeader *)lua_topointer(lua, index) - 1)->serial;
}

// --- Errors. ---

// The innermost line of a file, or nothing. Code that is built in has a name with no @.
static void push_where(lua_State *lua) {
    lua_Debug frame;
    for (int level = 0; level < 32 && lua_getstack(lua, level, &frame); level++) {
        if (lua_getinfo(lua, "Sl", &frame) && frame.currentline > 0 && frame.source[0] == '@') {
            lua_pushfstring(lua, "%s:%d", frame.source + 1, frame.currentline);
            return;
        }
    }
    lua_pushliteral(lua, "");
}

static int refusal_to_string(lua_State *lua) {
    lua_getfield(lua, 1, "message");
    return 1;
}

int sandbox_refuse(lua_State *lua, const char *reason, const char *message) {
    lua_createtable(lua, 0, 2);
    lua_pushstring(lua, reason);
    lua_setfield(lua, -2, "reason");
    lua_pushstring(lua, message);
    lua_setfield(lua, -2, "message");
    if (luaL_newmetatable(lua, REFUSAL_TYPE)) {
        lua_pushcfunction(lua, refusal_to_string);
        lua_setfield(lua, -2, "__tostring");
        lua_pushboolean(lua, false);
        lua_setfield(lua, -2, "__metatable");
    }
    lua_setmetatable(lua, -2);
    return lua_error(lua);
}

static void copy_field(lua_State *lua, const char *name, char *out, size_t size) {
    lua_pushstring(lua, name);
    text_copy(out, size, lua_rawget(lua, 1) == LUA_TSTRING ? lua_tostring(lua, -1) : "");
}

// Lua starts most messages with their place, which is then truer than the stack: error() can blame
// a caller, and a syntax error is in no frame.
static void split_message(const char *text, Outcome *outcome) {
    const char *extension = strstr(text, ".lua:");
    const char *line = extension ? extension + strlen(".lua:") : text;
    const char *end = line + strspn(line, "0123456789");
    if (extension && end > line && strncmp(end, ": ", 2) == 0) {
        text_format(outcome->where, sizeof outcome->where, "%.*s", (int)(end - text), text);
        text = end + 2;
    }
    text_copy(outcome->message, sizeof outcome->message, text);
}

// The message handler of a run. It calls no metamethod, since hooks may be off by now.
static int note_error(lua_State *lua) {
    Outcome *outcome = lua_touserdata(lua, lua_upvalueindex(1));
    push_where(lua);
    if (!outcome->where[0]) { // else this is a later error, of a variable that is being closed
        text_copy(outcome->where, sizeof outcome->where, lua_tostring(lua, -1));
    }
    luaL_getmetatable(lua, REFUSAL_TYPE);
    if (lua_getmetatable(lua, 1) && lua_rawequal(lua, -1, -2)) {
        copy_field(lua, "reason", outcome->reason, sizeof outcome->reason);
        copy_field(lua, "message", outcome->message, sizeof outcome->message);
    } else if (lua_isstring(lua, 1)) {
        split_message(lua_tostring(lua, 1), outcome);
    } else {
        text_format(outcome->message, sizeof outcome->message, "the error is a %s, not a string",
                    luaL_typename(lua, 1));
    }
    return 1;
}

static int note_where_if_over(lua_State *lua) {
    if (sandbox_of(lua)->passed && lua_type(lua, 1) == LUA_TSTRING &&
        !strstr(lua_tostring(lua, 1), ".lua:")) {
        push_where(lua);
        lua_pushfstring(lua, "%s: ", lua_tostring(lua, -1));
    }
    return 1;
}

bool sandbox_try(lua_State *lua, int argument_count) {
    int base = lua_gettop(lua) - argument_count;
    lua_pushcfunction(lua, note_where_if_over);
    lua_insert(lua, base);
    bool ok = lua_pcall(lua, argument_count, LUA_MULTRET, base) == LUA_OK;
    lua_remove(lua, base);
    if (!ok && sandbox_of(lua)->passed) {
        lua_error(lua);
    }
    return ok;
}

// --- Runs. ---

cJSON *sandbox_hold_json(lua_State *lua, cJSON *json) {
    cJSON_Delete(sandbox_of(lua)->json);
    sandbox_of(lua)->json = json;
    return json;
}

void sandbox_run_file(lua_State *lua, const char *path, const char *text) {
    if (luaL_loadbufferx(lua, text, strlen(text), lua_pushfstring(lua, "@%s", path), "t")) {
        lua_error(lua);
    }
    lua_call(lua, 0, 0);
    lua_pop(lua, 1);
}

// A full heap may be mostly garbage. But collecting it takes long, so that waits until there can
// be enough to be worth it.
static void collect_if_full(Sandbox *sandbox) {
    if (sandbox->heap_size + sandbox->budget.bytes > SANDBOX_HEAP_MAX &&
        sandbox->allocated_since_collection > SANDBOX_HEAP_MAX / 4) {
        lua_gc(sandbox->lua, LUA_GCCOLLECT);
        sandbox->allocated_since_collection = 0;
    }
}

void sandbox_run(Sandbox *sandbox, SandboxBudget budget, lua_CFunction body, void *argument,
                 Outcome *outcome) {
    assert(!sandbox->is_running);
    lua_State *lua = sandbox->lua;
    *outcome = (Outcome){0};
    sandbox->budget = budget;
    sandbox->steps = sandbox->bytes = sandbox->deadline_us = 0;
    sandbox->passed = LIMIT_NONE;
    collect_if_full(sandbox);

    lua_pushlightuserdata(lua, outcome);
    lua_pushcclosure(lua, note_error, 1);
    lua_pushcfunction(lua, body);
    lua_pushlightuserdata(lua, argument);
    lua_sethook(lua, on_instructions, LUA_MASKCOUNT, STEPS_PER_HOOK);
    sandbox->is_running = true;
    int status = lua_pcall(lua, 1, 0, 1);
    sandbox->is_running = false;

    outcome->ok = status == LUA_OK && !sandbox->passed;
    outcome->steps =
        sandbox->passed && sandbox->passed != LIMIT_INTERRUPTED ? budget.steps : sandbox->steps;
    if (sandbox->passed) {
        outcome->reason[0] = '\0';
        describe_limit(sandbox, outcome->message, sizeof outcome->message);
    } else if (status != LUA_OK && status != LUA_ERRRUN) { // the handler was not called
        text_copy(outcome->message, sizeof outcome->message, "out of memory or of stack");
    }
    lua_settop(lua, 0);
    sandbox_hold_json(lua, NULL);
}

Sandbox *sandbox_create(void *context) {
    Sandbox *sandbox = memory_alloc(1, sizeof *sandbox);
    sandbox->context = context;
    sandbox->lua = lua_newstate(allocate, sandbox);
    memory_require(sandbox->lua);
    *(Sandbox **)lua_getextraspace(sandbox->lua) = sandbox;
    lua_gc(sandbox->lua, LUA_GCINC, COLLECTOR_PAUSE, 0, 0);
    return sandbox;
}

void sandbox_destroy(Sandbox *sandbox) {
    lua_close(sandbox->lua);
    free(sandbox);
}
