#include "server/host/settings/value.h"

#include "base/number.h"
#include "base/text.h"
#include "server/host/access/network.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const YES[] = {"true", "yes", "on", "1"};
static const char *const NO[] = {"false", "no", "off", "0"};
static const char *const LEVELS[] = {[LOG_LEVEL_ERROR] = "error",
                                     [LOG_LEVEL_WARNING] = "warning",
                                     [LOG_LEVEL_INFO] = "info",
                                     [LOG_LEVEL_DEBUG] = "debug"};

// Room for a member of Settings of any type.
typedef union {
    bool on;
    uint32_t whole;
    uint64_t seed;
    float real;
    int32_t port;
    LogLevel level;
    SettingText words;
} Value;

// Returns `count` if it is none of them.
static size_t find_word(const char *text, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && !text_equal_nocase(text, words[index])) {
        index++;
    }
    return index;
}

static bool parse_seed(const char *text, uint64_t *seed) {
    errno = 0;
    *seed = strtoull(text, NULL, 10);
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0' && errno == 0;
}

// Digits and dots must make an address. A host's name is resolved when the server starts.
static bool is_address(const char *text) {
    Network network;
    if (text[strspn(text, "0123456789.")] == '\0') {
        return network_parse(text, &network);
    }
    return text_is_plain(text) && !strpbrk(text, ":/ ");
}

static bool parse_value(const Setting *setting, const char *text, Value *value) {
    int64_t whole = 0;
    double real = 0;
    bool is_whole =
        number_parse_integer(text, (int64_t)setting->min, (int64_t)setting->max, &whole);
    switch (setting->type) {
    case SETTING_SWITCH:
        value->on = find_word(text, YES, COUNT_OF(YES)) < COUNT_OF(YES);
        return value->on || find_word(text, NO, COUNT_OF(NO)) < COUNT_OF(NO);
    case SETTING_WHOLE:
        value->whole = (uint32_t)whole;
        return is_whole;
    case SETTING_SEED:
        return parse_seed(text, &value->seed);
    case SETTING_REAL:
        if (!number_parse_real(text, setting->min, setting->max, &real)) {
            return false;
        }
        value->real = (float)real;
        return true;
    case SETTING_PORT_OR_OFF:
        value->port = is_whole ? (int32_t)whole : SETTING_OFF;
        return is_whole || text[0] == '\0' || find_word(text, NO, COUNT_OF(NO)) < COUNT_OF(NO);
    case SETTING_LOG_LEVEL:
        value->level = (LogLevel)find_word(text, LEVELS, COUNT_OF(LEVELS));
        return value->level < COUNT_OF(LEVELS);
    case SETTING_ADDRESS:
        return is_address(text) && text_copy(value->words.text, setting->size, text);
    case SETTING_TEXT:
        return text_is_plain(text) && text_copy(value->words.text, setting->size, text);
    }
    return false;
}

bool setting_parse(const Setting *setting, const char *text, SettingSource source,
                   Settings *settings, Error *error) {
    Value value = {.words = {{0}}};
    if (parse_value(setting, text, &value)) {
        memcpy((char *)settings + setting->offset, &value, setting->size);
        settings->sources[setting_index(setting)] = source;
        return true;
    }
    SettingText range = setting_range(setting);
    if (setting->type == SETTING_TEXT) {
        return error_set(error, "%s takes %s of UTF-8, with no control characters", setting->name,
                         range.text);
    }
    char shown[64];
    text_escape(shown, sizeof shown, text);
    return error_set(error, "%s takes %s, not \"%s\"", setting->name, range.text, shown);
}

SettingText setting_text(const Setting *setting, const Settings *settings) {
    Value value = {.words = {{0}}};
    memcpy(&value, (const char *)settings + setting->offset, setting->size);
    SettingText out;
    switch (setting->type) {
    case SETTING_SWITCH:
        text_copy(out.text, sizeof out.text, value.on ? YES[0] : NO[0]);
        break;
    case SETTING_WHOLE:
        text_format(out.text, sizeof out.text, "%" PRIu32, value.whole);
        break;
    case SETTING_SEED:
        text_format(out.text, sizeof out.text, "%" PRIu64, value.seed);
        break;
    case SETTING_REAL:
        text_format(out.text, sizeof out.text, "%.7g", value.real);
        break;
    case SETTING_PORT_OR_OFF:
        text_format(out.text, sizeof out.text, "%" PRId32, value.port);
        if (value.port == SETTING_OFF) {
            text_copy(out.text, sizeof out.text, "off");
        }
        break;
    case SETTING_LOG_LEVEL:
        text_copy(out.text, sizeof out.text, LEVELS[value.level]);
        break;
    case SETTING_ADDRESS:
    case SETTING_TEXT:
        out = value.words;
        break;
    }
    return out;
}

SettingText setting_shown(const Setting *setting, const Settings *settings) {
    SettingText value = setting_text(setting, settings);
    return setting->secret && value.text[0] ? (SettingText){"(hidden)"} : value;
}

SettingText setting_range(const Setting *setting) {
    SettingText out;
    switch (setting->type) {
    case SETTING_SWITCH:
        return (SettingText){"true or false"};
    case SETTING_SEED:
        return (SettingText){"a whole number of up to 64 bits"};
    case SETTING_LOG_LEVEL:
        return (SettingText){"error, warning, info or debug"};
    case SETTING_ADDRESS:
        return (SettingText){"an IPv4 address or a host name"};
    case SETTING_TEXT:
        text_format(out.text, sizeof out.text, "up to %zu bytes", setting->size - 1);
        return out;
    default:
        text_format(out.text, sizeof out.text, "%s%s from %.10g to %.10g",
                    setting->type == SETTING_PORT_OR_OFF ? "off, or " : "",
                    setting->type == SETTING_REAL ? "a number" : "a whole number", setting->min,
                    setting->max);
        return out;
    }
}

bool setting_equal(const Setting *setting, const Settings *a, const Settings *b) {
    return strcmp(setting_text(setting, a).text, setting_text(setting, b).text) == 0;
}

void setting_copy(const Setting *setting, Settings *to, const Settings *from) {
    memcpy((char *)to + setting->offset, (const char *)from + setting->offset, setting->size);
    to->sources[setting_index(setting)] = from->sources[setting_index(setting)];
}

const char *setting_source_word(SettingSource source) {
    static const char *const WORDS[] = {[SETTING_FROM_DEFAULT] = "default",
                                        [SETTING_FROM_FILE] = "file",
                                        [SETTING_FROM_CREDENTIAL] = "credential",
                                        [SETTING_FROM_COMMAND_LINE] = "command line",
                                        [SETTING_FROM_STORE] = "stored"};
    return WORDS[source];
}
