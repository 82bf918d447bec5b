#include "server/lua/patterns.h"

#include <ctype.h>
#include <string.h>

enum {
    CAPTURES_MAX = 32,
    DEPTH_MAX = 200,
    // In place of a capture's length.
    CAPTURE_OPEN = -1,
    CAPTURE_POSITION = -2
};

typedef struct {
    lua_State *lua;
    const char *text, *text_end;
    const char *pattern, *pattern_end; // Lua's strings have a zero at their end, so it can be read
    int depth;
    int capture_count;
    struct {
        const char *start;
        ptrdiff_t length;
    } captures[CAPTURES_MAX];
} Matcher;

// --- Single characters. ---

static bool is_in_class(unsigned char letter, unsigned char class) {
    static const char NAMES[] = "acdglpsuwx";
    static int (*const TESTS[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    bool is_negated = class >= 'A' && class <= 'Z';
    int name = is_negated ? class - 'A' + 'a' : class;
    const char *found = name ? strchr(NAMES, name) : NULL;
    if (!found && name != 'z') {
        return letter == class;
    }
    // Only ASCII, so that no locale decides what a script does.
    bool is_in = found ? letter < 0x80 && TESTS[found - NAMES](letter) : letter == 0;
    return is_in != is_negated;
}

// `set` is at the [, and `end` at the ].
static bool is_in_set(unsigned char letter, const char *set, const char *end) {
    bool is_negated = set[1] == '^';
    for (const char *at = set + 1 + is_negated; at < end; at++) {
        bool is_in = letter == (unsigned char)*at;
        if (*at == '%') {
            is_in = is_in_class(letter, (unsigned char)*++at);
        } else if (at[1] == '-' && at + 2 < end) {
            is_in = (unsigned char)at[0] <= letter && letter <= (unsigned char)at[2];
            at += 2;
        }
        if (is_in) {
            return !is_negated;
        }
    }
    return is_negated;
}

// Past the character, class or set that starts here.
static const char *item_end(const Matcher *matcher, const char *item) {
    const char *end = matcher->pattern_end;
    if (*item == '%' && item + 1 == end) {
        luaL_error(matcher->lua, "malformed pattern (ends with '%%')");
    }
    if (*item != '[') {
        return item + (*item == '%' ? 2 : 1);
    }
    const char *at = item + 1 + (item[1] == '^');
    do { // the first may be a ]
        if (at == end) {
            luaL_error(matcher->lua, "malformed pattern (missing ']')");
        }
        at += *at == '%' && at + 1 < end ? 2 : 1;
    } while (*at != ']');
    return at + 1;
}

static bool item_matches(const Matcher *matcher, const char *at, const char *item,
                         const char *end) {
    sandbox_charge(matcher->lua, 1 + (uint64_t)(end - item) / 4);
    if (at == matcher->text_end) {
        return false;
    }
    unsigned char letter = (unsigned char)*at;
    return *item == '%'   ? is_in_class(letter, (unsigned char)item[1])
           : *item == '[' ? is_in_set(letter, item, end - 1)
                          : *item == '.' || *item == *at;
}

// --- Matching. Each function returns where its match ends in the text, or NULL. ---

static const char *match(Matcher *matcher, const char *at, const char *pattern);

static const char *open_capture(Matcher *matcher, const char *at, const char *pattern) {
    if (matcher->capture_count == CAPTURES_MAX) {
        luaL_error(matcher->lua, "too many captures");
    }
    bool is_position = pattern[1] == ')';
    matcher->captures[matcher->capture_count].start = at;
    matcher->captures[matcher->capture_count++].length =
        is_position ? CAPTURE_POSITION : CAPTURE_OPEN;
    const char *end = match(matcher, at, pattern + 1 + is_position);
    matcher->capture_count -= !end;
    return end;
}

static const char *close_capture(Matcher *matcher, const char *at, const char *pattern) {
    for (int i = matcher->capture_count - 1; i >= 0; i--) {
        if (matcher->captures[i].length == CAPTURE_OPEN) {
            matcher->captures[i].length = at - matcher->captures[i].start;
            const char *end = match(matcher, at, pattern + 1);
            matcher->captures[i].length = end ? matcher->captures[i].length : CAPTURE_OPEN;
            return end;
        }
    }
    luaL_error(matcher->lua, "invalid pattern capture");
    return NULL;
}

static const char *match_balanced(const Matcher *matcher, const char *at, const char *pair) {
    if (matcher->pattern_end - pair < 2) {
        luaL_error(matcher->lua, "malformed pattern (missing arguments to '%%b')");
    }
    if (at == matcher->text_end || *at != pair[0]) {
        return NULL;
    }
    for (size_t open = 1; ++at < matcher->text_end;) {
        sandbox_charge(matcher->lua, 1);
        if (*at == pair[1] && --open == 0) {
            return at + 1;
        }
        open += *at == pair[0] && *at != pair[1];
    }
    return NULL;
}

static const char *match_again(const Matcher *matcher, const char *at, int index) {
    if (index < 0 || index >= matcher->capture_count ||
        matcher->captures[index].length == CAPTURE_OPEN) {
        luaL_error(matcher->lua, "invalid capture index %%%d", index + 1);
        return NULL;
    }
    ptrdiff_t length = matcher->captures[index].length;
    if (length < 0 || length > matcher->text_end - at) {
        return NULL;
    }
    sandbox_charge(matcher->lua, (uint64_t)length / SANDBOX_BYTES_PER_STEP);
    return memcmp(matcher->captures[index].start, at, (size_t)length) == 0 ? at + length : NULL;
}

// %b, %f or %1, which take no repetition. It moves the pattern past them.
static const char *match_special(const Matcher *matcher, const char *at, const char **pattern) {
    char kind = (*pattern)[1];
    const char *rest = *pattern += 2;
    if (kind == 'b') {
        at = match_balanced(matcher, at, rest);
        *pattern += 2;
        return at;
    }
    if (kind != 'f') {
        return match_again(matcher, at, kind - '1');
    }
    if (*rest != '[') {
        luaL_error(matcher->lua, "missing '[' after '%%f' in pattern");
    }
    *pattern = item_end(matcher, rest);
    sandbox_charge(matcher->lua, (uint64_t)(*pattern - rest) / 2);
    unsigned char before = at == matcher->text ? 0 : (unsigned char)at[-1];
    bool is_frontier =
        !is_in_set(before, rest, *pattern - 1) && is_in_set((unsigned char)*at, rest, *pattern - 1);
    return is_frontier ? at : NULL;
}

// An item that matches here once, and is followed by *, + or -; and the rest of the pattern.
static const char *match_repeated(Matcher *matcher, const char *at, const char *item,
                                  const char *repetition) {
    const char *end = NULL;
    if (*repetition == '-') {
        while (!(end = match(matcher, at, repetition + 1)) &&
               item_matches(matcher, at, item, repetition)) {
            at++;
        }
        return end;
    }
    ptrdiff_t count = 1;
    while (item_matches(matcher, at + count, item, repetition)) {
        count++;
    }
    for (; !end && count >= (*repetition == '+'); count--) {
        end = match(matcher, at + count, repetition + 1);
    }
    return end;
}

static const char *match_sequence(Matcher *matcher, const char *at, const char *pattern) {
    while (at && pattern < matcher->pattern_end) {
        if (*pattern == '(' || *pattern == ')') {
            return (*pattern == '(' ? open_capture : close_capture)(matcher, at, pattern);
        }
        if (*pattern == '$' && pattern + 1 == matcher->pattern_end) {
            return at == matcher->text_end ? at : NULL;
        }
        if (*pattern == '%' && pattern[1] && strchr("bf0123456789", pattern[1])) {
            sandbox_charge(matcher->lua, 1);
            at = match_special(matcher, at, &pattern);
            continue;
        }
        const char *next = item_end(matcher, pattern);
        bool is_optional = *next == '*' || *next == '-' || *next == '?';
        if (!item_matches(matcher, at, pattern, next)) {
            at = is_optional ? at : NULL;
        } else if (*next == '?') {
            const char *end = match(matcher, at + 1, next + 1);
            if (end) {
                return end;
            }
        } else if (is_optional || *next == '+') {
            return match_repeated(matcher, at, pattern, next);
        } else {
            at++;
        }
        pattern = next + is_optional;
    }
    return at;
}

static const char *match(Matcher *matcher, const char *at, const char *pattern) {
    sandbox_charge(matcher->lua, 1);
    if (++matcher->depth > DEPTH_MAX) {
        luaL_error(matcher->lua, "pattern too complex");
    }
    const char *end = match_sequence(matcher, at, pattern);
    matcher->depth--;
    return end;
}

static const char *match_at(Matcher *matcher, const char *at) {
    matcher->capture_count = matcher->depth = 0;
    return match(matcher, at, matcher->pattern);
}

// --- The functions. ---

static void start(Matcher *matcher, lua_State *lua, int text_index, int pattern_index) {
    size_t size;
    matcher->lua = lua;
    matcher->text = luaL_checklstring(lua, text_index, &size);
    matcher->text_end = matcher->text + size;
    matcher->pattern = luaL_checklstring(lua, pattern_index, &size);
    matcher->pattern_end = matcher->pattern + size;
}

static bool take_anchor(Matcher *matcher) {
    bool is_anchored = *matcher->pattern == '^';
    matcher->pattern += is_anchored;
    return is_anchored;
}

// The third argument, as an offset. It is one past the text's size if it lies beyond.
static lua_Integer first_offset(const Matcher *matcher) {
    lua_Integer size = matcher->text_end - matcher->text;
    lua_Integer position = luaL_optinteger(matcher->lua, 3, 1);
    return position > 0 ? MIN_OF(position - 1, size + 1)
                        : (position == 0 || position < -size ? 0 : size + position);
}

// A pattern with no captures has the whole match as its first.
static void push_capture(const Matcher *matcher, int index, const char *at, const char *end) {
    lua_State *lua = matcher->lua;
    if (index >= matcher->capture_count) {
        if (index > 0) {
            luaL_error(lua, "invalid capture index %%%d", index + 1);
        }
        lua_pushlstring(lua, at, (size_t)(end - at));
    } else if (matcher->captures[index].length == CAPTURE_OPEN) {
        luaL_error(lua, "unfinished capture");
    } else if (matcher->captures[index].length == CAPTURE_POSITION) {
        lua_pushinteger(lua, matcher->captures[index].start - matcher->text + 1);
    } else {
        lua_pushlstring(lua, matcher->captures[index].start,
                        (size_t)matcher->captures[index].length);
    }
}

static int push_captures(const Matcher *matcher, int least, const char *at, const char *end) {
    int count = MAX_OF(matcher->capture_count, least);
    luaL_checkstack(matcher->lua, count, "too many captures");
    for (int i = 0; i < count; i++) {
        push_capture(matcher, i, at, end);
    }
    return count;
}

static const char *search(Matcher *matcher, bool is_plain, const char **at) {
    if (is_plain) {
        size_t left = (size_t)(matcher->text_end - *at);
        size_t size = (size_t)(matcher->pattern_end - matcher->pattern);
        const char *found = memmem(*at, left, matcher->pattern, size);
        sandbox_charge(matcher->lua,
                       (size + (found ? (size_t)(found - *at) : left)) / SANDBOX_BYTES_PER_STEP);
        matcher->capture_count = 0;
        *at = found;
        return found ? found + size : NULL;
    }
    bool is_anchored = take_anchor(matcher);
    const char *end;
    while (!(end = match_at(matcher, *at)) && !is_anchored && *at < matcher->text_end) {
        ++*at;
    }
    return end;
}

static bool has_no_magic(const Matcher *matcher) {
    size_t size = (size_t)(matcher->pattern_end - matcher->pattern);
    sandbox_charge(matcher->lua, size / 2);
    for (size_t i = 0; i < size; i++) {
        if (matcher->pattern[i] && strchr("^$*+?.([%-", matcher->pattern[i])) {
            return false;
        }
    }
    return true;
}

static int find_or_match(lua_State *lua, bool is_find) {
    Matcher matcher;
    start(&matcher, lua, 1, 2);
    const char *at = matcher.text + first_offset(&matcher);
    bool is_plain = is_find && (lua_toboolean(lua, 4) || has_no_magic(&matcher));
    const char *end = at <= matcher.text_end ? search(&matcher, is_plain, &at) : NULL;
    if (!end) {
        luaL_pushfail(lua);
        return 1;
    }
    if (!is_find) {
        return push_captures(&matcher, 1, at, end);
    }
    lua_pushinteger(lua, at - matcher.text + 1);
    lua_pushinteger(lua, end - matcher.text);
    return 2 + push_captures(&matcher, 0, at, end);
}

static int string_find(lua_State *lua) {
    return find_or_match(lua, true);
}

static int string_match(lua_State *lua) {
    return find_or_match(lua, false);
}

// Its upvalues are the text, the pattern, the offset to go on from, and that of the last match's
// end, where no empty match counts.
static int next_match(lua_State *lua) {
    Matcher matcher;
    start(&matcher, lua, lua_upvalueindex(1), lua_upvalueindex(2));
    lua_Integer last_end = lua_tointeger(lua, lua_upvalueindex(4));
    for (const char *at = matcher.text + lua_tointeger(lua, lua_upvalueindex(3));
         at <= matcher.text_end; at++) {
        const char *end = match_at(&matcher, at);
        if (end && end - matcher.text != last_end) {
            lua_pushinteger(lua, end - matcher.text);
            lua_copy(lua, -1, lua_upvalueindex(3));
            lua_replace(lua, lua_upvalueindex(4));
            return push_captures(&matcher, 1, at, end);
        }
    }
    return 0;
}

static int string_gmatch(lua_State *lua) {
    Matcher matcher;
    start(&matcher, lua, 1, 2);
    lua_Integer offset = first_offset(&matcher);
    lua_settop(lua, 2);
    lua_pushinteger(lua, offset);
    lua_pushinteger(lua, -1);
    lua_pushcclosure(lua, next_match, 4);
    return 1;
}

static void add_template(const Matcher *matcher, luaL_Buffer *out, const char *at,
                         const char *end) {
    size_t size;
    const char *template = lua_tolstring(matcher->lua, 3, &size);
    for (size_t i = 0; i < size; i++) {
        sandbox_charge(matcher->lua, 1);
        if (template[i] != '%' || template[++i] == '%') {
            luaL_addchar(out, template[i]);
        } else if (template[i] == '0') {
            luaL_addlstring(out, at, (size_t)(end - at));
        } else if (template[i] >= '1' && template[i] <= '9') {
            push_capture(matcher, template[i] - '1', at, end);
            luaL_addvalue(out);
        } else {
            luaL_error(matcher->lua, "invalid use of '%%' in replacement string");
        }
    }
}

static void add_replacement(const Matcher *matcher, luaL_Buffer *out, const char *at,
                            const char *end) {
    lua_State *lua = matcher->lua;
    if (lua_isstring(lua, 3)) {
        add_template(matcher, out, at, end);
        return;
    }
    if (lua_isfunction(lua, 3)) {
        lua_pushvalue(lua, 3);
        lua_call(lua, push_captures(matcher, 1, at, end), 1);
    } else {
        push_capture(matcher, 0, at, end);
        lua_gettable(lua, 3);
    }
    if (!lua_toboolean(lua, -1)) {
        lua_pop(lua, 1);
        luaL_addlstring(out, at, (size_t)(end - at));
    } else if (lua_isstring(lua, -1)) {
        luaL_addvalue(out);
    } else {
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    }
}

static int string_gsub(lua_State *lua) {
    Matcher matcher;
    start(&matcher, lua, 1, 2);
    lua_Integer count_max = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
    luaL_argexpected(lua, lua_isstring(lua, 3) || lua_isfunction(lua, 3) || lua_istable(lua, 3), 3,
                     "string/function/table");
    bool is_anchored = take_anchor(&matcher);
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    const char *at = matcher.text;
    const char *last_end = NULL;
    lua_Integer count = 0;
    for (bool goes_on = true; goes_on && count < count_max; goes_on &= !is_anchored) {
        const char *end = match_at(&matcher, at);
        if (end && end != last_end) {
            add_replacement(&matcher, &out, at, end);
            at = last_end = end;
            count++;
        } else if (at < matcher.text_end) {
            luaL_addchar(&out, *at++);
        } else {
            goes_on = false;
        }
    }
    luaL_addlstring(&out, at, (size_t)(matcher.text_end - at));
    luaL_pushresult(&out);
    lua_pushinteger(lua, count);
    return 2;
}

void patterns_open(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {{"find", string_find},
                                         {"match", string_match},
                                         {"gmatch", string_gmatch},
                                         {"gsub", string_gsub},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, FUNCTIONS, 0);
}
