#include "server/host/scripts/fields.h"

#include "server/host/scripts/program.h"
#include "server/lua/values.h"

#include <assert.h>
#include <math.h>

enum {
    FIELDS_MAX = 16 // of a request, or of one element of its lists
};

// The table that it fills or reads is on top of the stack.
typedef struct {
    FieldVisitor visitor;
    lua_State *lua;
    const Catalog *catalog;
    int strings;
    const char *names[FIELDS_MAX + 1]; // of the fields that it has read, and NULL
    size_t name_count;
} TableVisitor;

static ContentTable content_table(GatherTable table) {
    static const ContentTable TABLES[] = {
        [GATHER_TABLE_SLOTS] = CONTENT_SLOTS,       [GATHER_TABLE_SKILLS] = CONTENT_SKILLS,
        [GATHER_TABLE_SPACES] = CONTENT_SPACES,     [GATHER_TABLE_ITEMS] = CONTENT_ITEMS,
        [GATHER_TABLE_KINDS] = CONTENT_KINDS,       [GATHER_TABLE_COSMETICS] = CONTENT_COSMETICS,
        [GATHER_TABLE_STATIONS] = CONTENT_STATIONS, [GATHER_TABLE_RECIPES] = CONTENT_RECIPES};
    return TABLES[table];
}

// --- From a message. ---

static void push_position(lua_State *lua, Position position) {
    static const char *const AXES[] = {"x", "y", "z"};
    lua_createtable(lua, 0, 3);
    for (size_t axis = 0; axis < COUNT_OF(AXES); axis++) {
        lua_pushnumber(lua, position.mm[axis] / 1000.0);
        lua_setfield(lua, -2, AXES[axis]);
    }
}

static void push_rotation(lua_State *lua, Rotation rotation) {
    float xyzw[4];
    rotation_to_floats(rotation, xyzw);
    lua_createtable(lua, COUNT_OF(xyzw), 0);
    for (size_t i = 0; i < COUNT_OF(xyzw); i++) {
        lua_pushnumber(lua, xyzw[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

static void push_list(TableVisitor *own, const Field *list) {
    luaL_checkstack(own->lua, LUA_MINSTACK, NULL);
    lua_newtable(own->lua);
    for (uint32_t i = 0; i < *(uint32_t *)list->value; i++) {
        lua_newtable(own->lua);
        field_visit_element(&own->visitor, list, i);
        lua_rawseti(own->lua, -2, i + 1);
    }
}

static void push_value(TableVisitor *own, const Field *field) {
    lua_State *lua = own->lua;
    const void *value = field->value;
    const CatalogEntry *entry;
    switch (field->type) {
    case FIELD_BOOL:
        lua_pushboolean(lua, *(const bool *)value);
        return;
    case FIELD_U8:
        lua_pushinteger(lua, *(const uint8_t *)value);
        return;
    case FIELD_U16:
        lua_pushinteger(lua, *(const uint16_t *)value);
        return;
    case FIELD_U64:
        lua_pushinteger(lua, (lua_Integer) * (const uint64_t *)value);
        return;
    case FIELD_F32:
        lua_pushnumber(lua, *(const float *)value);
        return;
    case FIELD_VARINT:
    case FIELD_QUANTITY:
        lua_pushinteger(lua, *(const uint32_t *)value);
        return;
    case FIELD_TENTHS:
        lua_pushnumber(lua, *(const uint32_t *)value / 10.0);
        return;
    case FIELD_MILLIMETRES:
        lua_pushnumber(lua, *(const uint16_t *)value / 1000.0);
        return;
    case FIELD_CATALOG:
        entry = catalog_entry(own->catalog, content_table(field->table), *(const uint32_t *)value);
        lua_pushstring(lua, entry ? entry->id : NULL);
        return;
    case FIELD_TEXT:
        lua_pushstring(lua, *(const char *const *)value);
        return;
    case FIELD_JSON:
        values_push_parsed(lua, *(const char *const *)value);
        return;
    case FIELD_POSITION:
        push_position(lua, *(const Position *)value);
        return;
    case FIELD_ROTATION:
        push_rotation(lua, *(const Rotation *)value);
        return;
    case FIELD_YAW:
        lua_pushnumber(lua, yaw_to_radians(*(const uint16_t *)value) * DEGREES_PER_RADIAN);
        return;
    case FIELD_LIST:
        push_list(own, field);
        return;
    default:
        lua_pushnil(lua);
    }
}

// A field with no name is a whole element of a list, so it takes the place of the table.
static void push_field(FieldVisitor *visitor, const Field *field) {
    TableVisitor *own = (TableVisitor *)visitor;
    push_value(own, field);
    if (field->name) {
        lua_setfield(own->lua, -2, field->name);
    } else {
        lua_replace(own->lua, -2);
    }
}

void fields_push(lua_State *lua, const Catalog *catalog, const Message *message) {
    TableVisitor own = {{.visit = push_field}, .lua = lua, .catalog = catalog};
    Message copy = *message;
    lua_newtable(lua);
    message_visit(&copy, &own.visitor);
}

// --- To a message. The value is on top of the stack. ---

static uint32_t read_scaled(lua_State *lua, const Field *field, double scale, double max) {
    double number = lua_type(lua, -1) == LUA_TNUMBER ? round(lua_tonumber(lua, -1) * scale) : NAN;
    if (!(number >= 0 && number <= max)) {
        luaL_error(lua, "%s must be a number from 0 to %f", field->name, max / scale);
    }
    return (uint32_t)number;
}

uint32_t fields_check_number(lua_State *lua, int index, const Catalog *catalog,
                             ContentTable table) {
    const char *id = program_check_name(lua, index, ID_LENGTH_MAX);
    uint32_t number = catalog_find(catalog, table, id);
    if (number == 0) {
        program_fail_unknown(lua, content_noun(table), id,
                             content_nearest(catalog->content, table, id));
    }
    return number;
}

static const char *keep_string(const TableVisitor *own) {
    const char *text = luaL_checkstring(own->lua, -1);
    lua_pushvalue(own->lua, -1);
    luaL_ref(own->lua, own->strings);
    return text;
}

static Rotation read_rotation(lua_State *lua) {
    float xyzw[4];
    for (size_t i = 0; i < COUNT_OF(xyzw); i++) {
        lua_geti(lua, -1, (lua_Integer)i + 1);
        xyzw[i] = (float)lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
    return rotation_from_floats(xyzw);
}

static void read_list(TableVisitor *own, const Field *list) {
    lua_State *lua = own->lua;
    if (!lua_istable(lua, -1) || lua_rawlen(lua, -1) > list->max) {
        luaL_error(lua, "%s must be a list of at most %d", list->name, (int)list->max);
    }
    *(uint32_t *)list->value = (uint32_t)lua_rawlen(lua, -1);
    for (uint32_t i = 0; i < *(uint32_t *)list->value; i++) {
        TableVisitor element = {own->visitor, lua, own->catalog, .strings = own->strings};
        lua_rawgeti(lua, -1, i + 1);
        field_visit_element(&element.visitor, list, i);
        if (element.name_count > 0) {
            program_check_fields(lua, lua_gettop(lua), element.names);
        }
        lua_pop(lua, 1);
    }
}

static void read_value(TableVisitor *own, const Field *field) {
    lua_State *lua = own->lua;
    void *value = field->value;
    switch (field->type) {
    case FIELD_BOOL:
        *(bool *)value = lua_toboolean(lua, -1);
        return;
    case FIELD_U8:
        *(uint8_t *)value = (uint8_t)read_scaled(lua, field, 1, UINT8_MAX);
        return;
    case FIELD_U16:
    case FIELD_MILLIMETRES:
        *(uint16_t *)value =
            (uint16_t)read_scaled(lua, field, field->type == FIELD_U16 ? 1 : 1000, UINT16_MAX);
        return;
    case FIELD_F32:
        *(float *)value = (float)lua_tonumber(lua, -1);
        return;
    case FIELD_VARINT:
    case FIELD_QUANTITY:
        *(uint32_t *)value = read_scaled(lua, field, 1, UINT32_MAX);
        return;
    case FIELD_CATALOG:
        *(uint32_t *)value =
            fields_check_number(lua, -1, own->catalog, content_table(field->table));
        return;
    case FIELD_JSON:
        values_push_json(lua, -1, field->max, field->name);
        *(const char **)value = keep_string(own);
        return;
    case FIELD_TEXT:
        *(const char **)value = keep_string(own);
        return;
    case FIELD_POSITION:
        *(Position *)value = program_check_position(lua, -1);
        return;
    case FIELD_ROTATION:
        *(Rotation *)value = read_rotation(lua);
        return;
    case FIELD_YAW:
        *(uint16_t *)value = yaw_from_radians(lua_tonumber(lua, -1) / DEGREES_PER_RADIAN);
        return;
    case FIELD_LIST:
        read_list(own, field);
        return;
    default:
        luaL_error(lua, "%s cannot be given from Lua", field->name);
    }
}

static void read_field(FieldVisitor *visitor, const Field *field) {
    TableVisitor *own = (TableVisitor *)visitor;
    int top = lua_gettop(own->lua);
    if (field->name) {
        assert(own->name_count < FIELDS_MAX);
        own->names[own->name_count++] = field->name;
        lua_getfield(own->lua, top, field->name);
    }
    if (!lua_isnil(own->lua, -1)) {
        read_value(own, field);
    } else if (field->type == FIELD_QUANTITY) {
        *(uint32_t *)field->value = 1;
    } else if (field->type == FIELD_ROTATION) {
        *(Rotation *)field->value = rotation_from_yaw(0);
    } else if (field->type == FIELD_TEXT && !*(const char **)field->value) {
        *(const char **)field->value = "";
    }
    lua_settop(own->lua, top);
}

void fields_read(lua_State *lua, int index, const Catalog *catalog, Message *message) {
    index = lua_absindex(lua, index);
    lua_newtable(lua);
    TableVisitor own = {
        {.visit = read_field, .fills = true}, lua, catalog, .strings = lua_gettop(lua)};
    lua_pushvalue(lua, index);
    message_visit(message, &own.visitor);
    program_check_fields(lua, index, own.names);
    lua_pop(lua, 1);
}
