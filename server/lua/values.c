#include "server/lua/values.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/lua/ordering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Every reader of JSON holds integers up to this exactly.
#define EXACT_MAX (INT64_C(1) << 53)

enum {
    STEPS_PER_VALUE = 16
};

typedef struct {
    lua_State *lua;
    const char *what;
    size_t length_max;
    size_t length; // so far, at least
} Encoder;

static void count_length(Encoder *encoder, size_t length) {
    sandbox_charge(encoder->lua, STEPS_PER_VALUE + length / SANDBOX_BYTES_PER_STEP);
    encoder->length += length;
    if (encoder->length > encoder->length_max) {
        luaL_error(encoder->lua, "%s is over %d bytes as JSON", encoder->what,
                   (int)encoder->length_max);
    }
}

static const char *check_text(Encoder *encoder, int index) {
    size_t size;
    const char *text = lua_tolstring(encoder->lua, index, &size);
    count_length(encoder, size);
    if (!text_is_valid(text, size)) {
        luaL_error(encoder->lua, "%s has a string that is not UTF-8 text", encoder->what);
    }
    return text;
}

// cJSON would print some numbers with too few digits to read back the same.
static cJSON *create_number(const Encoder *encoder) {
    lua_State *lua = encoder->lua;
    double number = lua_tonumber(lua, -1);
    lua_Integer integer = lua_tointeger(lua, -1);
    char text[32];
    if (!isfinite(number) ||
        (lua_isinteger(lua, -1) && (integer > EXACT_MAX || integer < -EXACT_MAX))) {
        luaL_error(lua, "%s has %s, which JSON cannot hold", encoder->what,
                   luaL_tolstring(lua, -1, NULL));
    }
    text_format(text, sizeof text, lua_isinteger(lua, -1) ? "%.0f" : "%.15g", number);
    if (strtod(text, NULL) != number) {
        text_format(text, sizeof text, "%.17g", number);
    }
    return cJSON_CreateRaw(text);
}

static cJSON *create_scalar(Encoder *encoder) {
    lua_State *lua = encoder->lua;
    switch (lua_type(lua, -1)) {
    case LUA_TNIL:
        return cJSON_CreateNull();
    case LUA_TBOOLEAN:
        return cJSON_CreateBool(lua_toboolean(lua, -1));
    case LUA_TNUMBER:
        return create_number(encoder);
    case LUA_TSTRING:
        return cJSON_CreateString(check_text(encoder, -1));
    default:
        luaL_error(lua, "%s has a %s, which JSON cannot hold", encoder->what,
                   luaL_typename(lua, -1));
        return NULL;
    }
}

static cJSON *attach(cJSON *parent, const char *key, cJSON *json) {
    memory_require(key ? cJSON_AddItemToObject(parent, key, json)
                       : cJSON_AddItemToArray(parent, json));
    return json;
}

// Pops a value, and adds it to `parent`. Each node joins the tree before anything can fail.
static void encode(Encoder *encoder, cJSON *parent, const char *key, int depth) {
    lua_State *lua = encoder->lua;
    int value = lua_gettop(lua);
    count_length(encoder, 1);
    if (!lua_istable(lua, value)) {
        attach(parent, key, create_scalar(encoder));
        lua_pop(lua, 1);
        return;
    }
    if (depth == JSON_DEPTH_MAX) {
        luaL_error(lua, "%s has tables over %d deep, or one inside itself", encoder->what, depth);
    }
    lua_Integer count = ordering_push_keys(lua, value);
    bool is_object = lua_rawgeti(lua, value + 1, 1) == LUA_TSTRING;
    cJSON *json = attach(parent, key, is_object ? cJSON_CreateObject() : cJSON_CreateArray());
    for (lua_Integer i = 1; i <= count; i++) {
        lua_settop(lua, value + 1);
        int type = lua_rawgeti(lua, value + 1, i);
        if (is_object ? type != LUA_TSTRING : type != LUA_TNUMBER || lua_tointeger(lua, -1) != i) {
            luaL_error(lua,
                       "%s has a table whose keys are neither all strings nor 1, 2, 3...; "
                       "to use an id as a key, write tostring(id)",
                       encoder->what);
        }
        const char *name = is_object ? check_text(encoder, -1) : NULL;
        lua_rawget(lua, value);
        encode(encoder, json, name, depth + 1);
    }
    lua_settop(lua, value - 1);
}

const char *values_push_json(lua_State *lua, int index, size_t length_max, const char *what) {
    Encoder encoder = {lua, what, length_max, 0};
    cJSON *holder = sandbox_hold_json(lua, cJSON_CreateArray());
    memory_require(holder);
    lua_pushvalue(lua, index);
    encode(&encoder, holder, NULL, 0);

    char text[2 * JSON_LENGTH_MAX]; // cJSON wants room to spare
    bool fits = cJSON_PrintPreallocated(holder->child, text, sizeof text, false);
    encoder.length = 0;
    count_length(&encoder, fits ? strlen(text) : sizeof text);
    return lua_pushstring(lua, text);
}

void values_push(lua_State *lua, const cJSON *json) {
    luaL_checkstack(lua, 2, NULL);
    sandbox_charge(lua, STEPS_PER_VALUE);
    if (cJSON_IsArray(json) || cJSON_IsObject(json)) {
        lua_newtable(lua);
        lua_Integer index = 0;
        for (const cJSON *member = json->child; member; member = member->next) {
            values_push(lua, member);
            if (cJSON_IsObject(json)) {
                lua_setfield(lua, -2, member->string);
            } else {
                lua_rawseti(lua, -2, ++index);
            }
        }
    } else if (cJSON_IsNumber(json)) {
        double number = json->valuedouble;
        if (number == floor(number) && fabs(number) <= (double)EXACT_MAX) {
            lua_pushinteger(lua, (lua_Integer)number);
        } else {
            lua_pushnumber(lua, number);
        }
    } else if (cJSON_IsRaw(json)) {
        if (lua_stringtonumber(lua, json->valuestring) == 0) {
            lua_pushstring(lua, json->valuestring);
        }
    } else if (cJSON_IsBool(json)) {
        lua_pushboolean(lua, cJSON_IsTrue(json));
    } else {
        lua_pushstring(lua, cJSON_GetStringValue(json));
    }
}

void values_push_parsed(lua_State *lua, const char *text) {
    const cJSON *json = text ? sandbox_hold_json(lua, cJSON_ParseWithOpts(text, NULL, true)) : NULL;
    if (json) {
        values_push(lua, json);
    } else {
        lua_pushstring(lua, text);
    }
}
