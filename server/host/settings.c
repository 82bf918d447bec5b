#include "server/host/settings.h"

#include "base/did_you_mean.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "protocol/address.h"
#include "server/host/access/proxies.h"
#include "server/host/worlds/addresses.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// --- The table. ---

static const char *const LOG_LEVELS[] = {[LOG_LEVEL_ERROR] = "error",
                                         [LOG_LEVEL_WARNING] = "warning",
                                         [LOG_LEVEL_INFO] = "info",
                                         [LOG_LEVEL_DEBUG] = "debug",
                                         NULL};

static const char BIND_ADDRESS[] = "an IPv4 address or a hostname";

// Digits and dots must make an address. A hostname is resolved when the server starts.
static bool is_bind_address(const char *text) {
    if (text[strspn(text, "0123456789.")] == '\0') {
        return address_parse(text, &(Address){0});
    }
    return !strpbrk(text, ":/ ");
}

static const char TCP_BIND_ADDRESS[] = "an IP address or a hostname";

// Only ENet is held to IPv4.
static bool is_tcp_bind_address(const char *text) {
    Address address;
    return is_bind_address(text) || (address_parse(text, &address) && address.port == 0);
}

static const char MAKER_KEY[] = "20 to 64 of A-Z, a-z, 0-9, - and _";

// It is too long to be guessed, and goes into an address as it is.
static bool is_maker_key(const char *text) {
    size_t length =
        strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");
    return text[length] == '\0' && (length == 0 || (length >= 20 && length <= 64));
}

static bool is_world_name_or_empty(const char *text) {
    return text[0] == '\0' || worlds_is_name(text);
}

#define MEMBER(member) offsetof(Settings, member), sizeof((Settings *)0)->member

const Setting SETTINGS[] = {
    {"GameServer:sBindAddress", SETTING_WORD, MEMBER(bind_address), "127.0.0.1",
     .help = "The address to listen on. 0.0.0.0 opens the server to the network.",
     .check = is_bind_address, .takes = BIND_ADDRESS, .needs_restart = true},
    {"GameServer:uPort", SETTING_WHOLE, MEMBER(port), "10578",
     .help = "The UDP port. 0 picks a free one.", .max = UINT16_MAX, .needs_restart = true},
    {"GameServer:uMaxPlayerCount", SETTING_WHOLE, MEMBER(max_player_count), "1000",
     .help = "How many may be online at once. Lowering it removes nobody.", .min = 1,
     .max = PLAYERS_MAX},
    {"GameServer:sServerName", SETTING_TEXT, MEMBER(server_name), "gatherd",
     .help = "The name that players and pings see."},
    {"GameServer:sPassword", SETTING_TEXT, MEMBER(password), "",
     .help = "What players must give to join, unless they were invited. Empty asks for none.",
     .secret = true},
    {"GameServer:sWorld", SETTING_WORD, MEMBER(world_name), "main",
     .help = "This world's name among those that share a PostgreSQL database.",
     .check = worlds_is_name, .takes = WORLD_NAME_RULE, .needs_restart = true},
    {"GameServer:sInstanceOf", SETTING_WORD, MEMBER(instance_of), "",
     .help =
         "The name that doors use for this world and others of the same content. Empty is sWorld.",
     .check = is_world_name_or_empty, .takes = WORLD_NAME_RULE, .needs_restart = true},
    {"GameServer:sAddress", SETTING_WORD, MEMBER(address), "",
     .help = "Where other worlds send players to reach this one. Empty is the address that it "
             "listens on.",
     .check = world_address_is_valid, .takes = "HOST or HOST:PORT", .needs_restart = true},

    {"Content:sFolder", SETTING_TEXT, MEMBER(content_folder), "",
     .help = "The folder of the world's content, as --content. Empty serves the embedded world.",
     .needs_restart = true},

    {"Scripts:uMaxInstructions", SETTING_WHOLE, MEMBER(script_steps_max), "250000",
     .help = "The most Lua instructions in one run of a handler. Nothing else runs meanwhile.",
     .min = 10000, .max = 10000000},
    {"Scripts:uMaxMemoryKiB", SETTING_WHOLE, MEMBER(script_memory_max_kib), "2048",
     .help = "The most memory that one run of a handler may allocate.", .min = 128, .max = 16384},
    {"Scripts:uMaxCallsPerSecond", SETTING_WHOLE, MEMBER(script_calls_per_s), "50",
     .help = "The most calls that one player may make a second, on average.", .min = 1, .max = 500},

    {"Gameplay:bUseLegacyHandPose", SETTING_SWITCH, MEMBER(relay.use_legacy_hand_pose), "false",
     .help = "Relay only heads and hands, and refuse body poses."},
    {"Gameplay:uTickMs", SETTING_WHOLE, MEMBER(game.tick_ms), "600",
     .help = "Milliseconds in a tick of gathering and respawning.", .min = 1, .max = 60000},
    {"Gameplay:fViewRange", SETTING_REAL, MEMBER(relay.view_range_m), "100",
     .help = "Metres within which players see and hear each other.", .min = 1, .max = 10000},
    {"Gameplay:uSeed", SETTING_SEED, MEMBER(seed), "0",
     .help = "Seeds the rolls, and never a key. 0 draws a random one.", .needs_restart = true},
    {"Gameplay:fMaxSpeed", SETTING_REAL, MEMBER(game.speed_max_m_per_s), "8",
     .help = "Metres a second that a player may move, on average.", .min = 0.1, .max = 1000},
    {"Gameplay:fMaxHop", SETTING_REAL, MEMBER(game.hop_max_m), "10",
     .help = "Metres in the longest single move, such as a hop of VR teleport locomotion.",
     .min = 0.1, .max = 1000},
    {"Gameplay:fResourceRange", SETTING_REAL, MEMBER(game.resource_range_m), "220",
     .help = "Metres within which players are told of resources.", .min = 10, .max = 2000},
    {"Gameplay:bAcceptSwings", SETTING_SWITCH, MEMBER(game.accept_swings), "false",
     .help = "Accept real swings at every resource, and not only where content says so."},

    {"Voice:uMaxVoices", SETTING_WHOLE, MEMBER(relay.voices_max), "8",
     .help = "Voices that one player hears at once, at most. 0 turns voice off.", .max = 16},
    {"Voice:fWhisperRange", SETTING_REAL, MEMBER(relay.whisper_range_m), "3",
     .help = "Metres that a whisper carries.", .max = 10000},
    {"Voice:fTalkRange", SETTING_REAL, MEMBER(relay.talk_range_m), "25",
     .help = "Metres that talk carries.", .max = 10000},
    {"Voice:fShoutRange", SETTING_REAL, MEMBER(relay.shout_range_m), "60",
     .help = "Metres that a shout carries. No range goes past the view range.", .max = 10000},
    {"Voice:fFaceRange", SETTING_REAL, MEMBER(relay.face_range_m), "10",
     .help = "Metres within which faces are sent. 0 turns them off.", .max = 10000},

    {"Network:uClientKbps", SETTING_WHOLE, MEMBER(relay.client_budget_kbit_per_s), "1000",
     .help = "Kilobits a second of poses that one player is sent, at most.", .min = 64,
     .max = 15000},
    {"Network:uTotalKbps", SETTING_WHOLE, MEMBER(relay.total_budget_kbit_per_s), "0",
     .help = "Kilobits a second of poses for all players together. 0 sets no cap.",
     .max = 10000000},
    {"Network:bPoseLane", SETTING_SWITCH, MEMBER(use_lane), "true",
     .help = "Offer the pose lane. Without it poses go through ENet, which costs more.",
     .needs_restart = true},
    {"Network:bAes", SETTING_SWITCH, MEMBER(use_aes), "true",
     .help = "Seal the lane with AES-256-GCM where both ends have the instructions.",
     .needs_restart = true},
    {"Network:bSegmentationOffload", SETTING_SWITCH, MEMBER(use_offload), "true",
     .help = "Send the lane's datagrams with UDP segmentation offload, where it works."},

    {"Access:bAllowListOnly", SETTING_SWITCH, MEMBER(allow_list_only), "false",
     .help = "Admit only the allowed, the invited, moderators and admins."},
    {"Access:uMaxPerAddress", SETTING_WHOLE, MEMBER(connections_per_address), "32",
     .help = "Connections from one address; loopback is exempt over UDP. 0 sets no limit.",
     .max = PEERS_MAX},
    {"Access:uMaxHalfOpenPerAddress", SETTING_WHOLE, MEMBER(half_open_per_address), "16",
     .help = "How many of those may not have logged in yet. 0 sets no limit.", .max = PEERS_MAX},
    {"Access:sTicketKeys", SETTING_TEXT, MEMBER(ticket_keys), "",
     .help = "The JWKS file with the keys that sign login tickets. /Reload reads it again.",
     .needs_restart = true},
    {"Access:sTicketIssuer", SETTING_WORD, MEMBER(ticket_issuer), "",
     .help = "The issuer (iss) that a ticket must have, to the letter.", .needs_restart = true},
    {"Access:sTicketAudience", SETTING_WORD, MEMBER(ticket_audience), "",
     .help = "The audience (aud) that a ticket must have.", .needs_restart = true},
    {"Access:bAllowGuests", SETTING_SWITCH, MEMBER(allow_guests), "false",
     .help = "Once tickets are set up, also admit players who have none."},

    {"Web:uPort", SETTING_PORT_OR_OFF, MEMBER(web_port), "off",
     .help = "The TCP port of the page and its WebSocket. 0 picks a free one.", .max = UINT16_MAX,
     .needs_restart = true},
    {"Web:sBindAddress", SETTING_WORD, MEMBER(web_bind_address), "127.0.0.1",
     .help = "The address that they are served on. :: opens them to IPv4 and IPv6.",
     .check = is_tcp_bind_address, .takes = TCP_BIND_ADDRESS, .needs_restart = true},
    {"Web:sAddress", SETTING_WORD, MEMBER(web_address), "",
     .help = "Where other worlds send browsers to reach this one. Empty is the address that it "
             "listens on.",
     .check = world_web_address_is_valid, .takes = "an origin such as https://forest.example.org",
     .needs_restart = true},
    {"Web:sAssets", SETTING_TEXT, MEMBER(web_assets), "",
     .help = "A folder of avatars and models, which anyone may download from /assets/.",
     .needs_restart = true},
    {"Web:sMakerKey", SETTING_TEXT, MEMBER(web_maker_key), "",
     .help = "A secret with which the fitting room saves into sAssets. Empty lets nobody.",
     .check = is_maker_key, .takes = MAKER_KEY, .needs_restart = true, .secret = true},
    {"Web:sCertificate", SETTING_TEXT, MEMBER(web_certificate), "",
     .help = "The PEM file with the TLS certificate and its chain. /Reload reads it again.",
     .needs_restart = true},
    {"Web:sKey", SETTING_TEXT, MEMBER(web_key), "",
     .help = "The PEM file with that certificate's key. /Reload reads it again.",
     .needs_restart = true},
    {"Web:sProxies", SETTING_WORD, MEMBER(web_proxies), "",
     .help = "The reverse proxies whose X-Forwarded-For is believed.", .check = proxies_are_valid,
     .takes = "a list of addresses, or ranges such as 10.0.0.0/8", .needs_restart = true},
    {"Web:sOrigins", SETTING_WORD, MEMBER(web_origins), "",
     .help = "Other sites whose pages may connect and load assets. * admits all.",
     .check = origins_are_valid, .takes = "a list of origins such as https://example.org",
     .needs_restart = true},

    {"Api:uPort", SETTING_PORT_OR_OFF, MEMBER(api_port), "off",
     .help = "The TCP port of the backend API. 0 picks a free one.", .max = UINT16_MAX,
     .needs_restart = true},
    {"Api:sBindAddress", SETTING_WORD, MEMBER(api_bind_address), "127.0.0.1",
     .help = "The address that it is served on, in plain HTTP.", .check = is_tcp_bind_address,
     .takes = TCP_BIND_ADDRESS, .needs_restart = true},
    {"Api:uRequestsPerSecond", SETTING_WHOLE, MEMBER(api_requests_per_s), "1000",
     .help = "How many requests each token may make.", .min = 1, .max = 100000},

    {"Metrics:uPort", SETTING_PORT_OR_OFF, MEMBER(metrics_port), "off",
     .help = "The TCP port of /metrics and /healthz. 0 picks a free one.", .max = UINT16_MAX,
     .needs_restart = true},
    {"Metrics:sBindAddress", SETTING_WORD, MEMBER(metrics_bind_address), "127.0.0.1",
     .help = "The address that they are served on.", .check = is_tcp_bind_address,
     .takes = TCP_BIND_ADDRESS, .needs_restart = true},

    {"Log:sLevel", SETTING_CHOICE, MEMBER(log_level), "info",
     .help = "The least important lines that are logged.", .choices = LOG_LEVELS},

    {"Backup:uIntervalMinutes", SETTING_WHOLE, MEMBER(backup_interval_minutes), "360",
     .help = "Minutes between scheduled backups. 0 takes none.", .max = 525600},
    {"Backup:uKeep", SETTING_WHOLE, MEMBER(backups_kept), "8",
     .help = "How many scheduled backups are kept.", .min = 1, .max = 1000},

    {"Storage:sDatabase", SETTING_TEXT, MEMBER(database), "",
     .help = "A PostgreSQL connection string. Empty is SQLite, in the data folder.",
     .needs_restart = true, .secret = true},
    {"Storage:uHistoryDays", SETTING_WHOLE, MEMBER(history_days), "90",
     .help = "Days that item changes and the feed's events are kept. 0 keeps them for ever.",
     .max = 36500},
    {"Storage:uAuditDays", SETTING_WHOLE, MEMBER(audit_days), "365",
     .help = "Days that admin actions and idempotency keys are kept. 0 keeps them for ever.",
     .max = 36500},
};

const size_t SETTING_COUNT = COUNT_OF(SETTINGS);
static_assert(COUNT_OF(SETTINGS) <= SETTINGS_MAX, "raise SETTINGS_MAX");

// --- Finding a row. ---

size_t setting_index(const Setting *setting) {
    assert(setting >= SETTINGS && setting < SETTINGS + SETTING_COUNT);
    return (size_t)(setting - SETTINGS);
}

const char *setting_key(const Setting *setting) {
    return strchr(setting->name, ':') + 1;
}

// A key in the wrong section, or one without its type's letter, is far from the whole name. So the
// keys alone get a second try.
static const char *nearest_name(const char *name) {
    const char *colon = strchr(name, ':');
    DidYouMean by_name = {.typed = name};
    DidYouMean by_key = {.typed = colon ? colon + 1 : name};
    const char *owner = NULL;
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        did_you_mean_offer(&by_name, setting->name);
        did_you_mean_offer(&by_key, setting_key(setting));
        if (by_key.best == setting_key(setting)) {
            owner = setting->name;
        }
    }
    bool is_small_typo = by_name.best && by_name.distance <= 2;
    return is_small_typo || !owner ? by_name.best : owner;
}

const Setting *setting_find(const char *name, Error *error) {
    const Setting *by_key = NULL;
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        if (text_equal_nocase(name, setting->name)) {
            return setting;
        }
        if (text_equal_nocase(name, setting_key(setting))) {
            if (by_key) {
                error_set(error, "%s needs its section: %s or %s", name, by_key->name,
                          setting->name);
                return NULL;
            }
            by_key = setting;
        }
    }
    if (by_key) {
        return by_key;
    }

    // What follows a space or an equals sign may be a password, typed in the wrong form.
    char shown[DID_YOU_MEAN_LENGTH_MAX];
    text_escape(shown, sizeof shown, name);
    size_t length = strcspn(shown, " =\\");
    const char *more = shown[length] ? "..." : "";
    shown[length] = '\0';
    const char *nearest = nearest_name(shown);
    if (nearest) {
        error_set(error, "there is no setting %s%s; did you mean %s?", shown, more, nearest);
    } else {
        error_set(error, "there is no setting %s%s", shown, more);
    }
    return NULL;
}

// --- A value, to and from the text that a person writes. ---

static const char *const YES[] = {"true", "yes", "on", "1", NULL};
static const char *const NO[] = {"false", "no", "off", "0", NULL};

// Room for a member of Settings of any type.
typedef union {
    bool on;
    uint32_t whole;
    uint64_t seed;
    float real;
    int32_t port;
    int choice;
    SettingText words;
} Value;

// Returns -1 if it is none of them.
static int find_word(const char *text, const char *const *words) {
    for (int i = 0; words[i]; i++) {
        if (text_equal_nocase(text, words[i])) {
            return i;
        }
    }
    return -1;
}

// Of the member that a row of this type must name; 0 for any.
static size_t member_size(SettingType type) {
    static const size_t SIZES[SETTING_TEXT + 1] = {
        [SETTING_SWITCH] = sizeof(bool),         [SETTING_WHOLE] = sizeof(uint32_t),
        [SETTING_SEED] = sizeof(uint64_t),       [SETTING_REAL] = sizeof(float),
        [SETTING_PORT_OR_OFF] = sizeof(int32_t), [SETTING_CHOICE] = sizeof(int)};
    return SIZES[type];
}

static bool parse_seed(const char *text, uint64_t *seed) {
    errno = 0;
    *seed = strtoull(text, NULL, 10);
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0' && errno == 0;
}

static bool parse_value(const Setting *setting, const char *text, Value *value) {
    int64_t whole = 0;
    double real = 0;
    bool is_whole =
        number_parse_integer(text, (int64_t)setting->min, (int64_t)setting->max, &whole);
    switch (setting->type) {
    case SETTING_SWITCH:
        value->on = find_word(text, YES) >= 0;
        return value->on || find_word(text, NO) >= 0;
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
        return is_whole || text[0] == '\0' || find_word(text, NO) >= 0;
    case SETTING_CHOICE:
        value->choice = find_word(text, setting->choices);
        return value->choice >= 0;
    case SETTING_WORD:
    case SETTING_TEXT:
        return text_is_plain(text) && text_copy(value->words.text, setting->size, text);
    }
    return false;
}

bool setting_parse(const Setting *setting, const char *text, SettingSource source,
                   Settings *settings, Error *error) {
    Value value = {.words = {{0}}};
    if (parse_value(setting, text, &value) && (!setting->check || setting->check(text))) {
        memcpy((char *)settings + setting->offset, &value, setting->size);
        settings->sources[setting_index(setting)] = source;
        return true;
    }
    SettingText range = setting_range(setting);
    if (setting->type == SETTING_TEXT && !setting->takes) {
        return error_set(error, "%s takes %s of UTF-8, with no control characters", setting->name,
                         range.text);
    }
    if (setting->secret) {
        return error_set(error, "%s takes %s", setting->name, range.text);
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
    case SETTING_CHOICE:
        text_copy(out.text, sizeof out.text, setting->choices[value.choice]);
        break;
    case SETTING_WORD:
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
    SettingText out = {0};
    if (setting->takes) {
        text_copy(out.text, sizeof out.text, setting->takes);
        return out;
    }
    switch (setting->type) {
    case SETTING_SWITCH:
        return (SettingText){"true or false"};
    case SETTING_SEED:
        return (SettingText){"a whole number of up to 64 bits"};
    case SETTING_CHOICE:
        for (const char *const *word = setting->choices; *word; word++) {
            size_t length = strlen(out.text);
            const char *link = length == 0 ? "" : word[1] ? ", " : " or ";
            text_format(out.text + length, sizeof out.text - length, "%s%s", link, *word);
        }
        return out;
    case SETTING_WORD:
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

// --- All the settings. ---

const char *settings_place_name(const Settings *settings) {
    return settings->instance_of[0] ? settings->instance_of : settings->world_name;
}

void settings_init(Settings *settings) {
    *settings = (Settings){0};
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        assert(setting->size <= sizeof(Value));
        assert(member_size(setting->type) == 0 || member_size(setting->type) == setting->size);
        bool fits = setting_parse(setting, setting->initial, SETTING_FROM_DEFAULT, settings, NULL);
        assert(fits && "a default must be within its own bounds");
        (void)fits;
    }
}

const Setting *setting_of_assignment(const char *assignment, Error *error) {
    char *name = memory_copy_text(assignment);
    name[strcspn(name, "=")] = '\0';
    const Setting *setting = setting_find(name, error);
    free(name);
    return setting;
}

bool settings_assign(Settings *settings, const char *assignment, Error *error) {
    size_t name_length = strcspn(assignment, "=");
    const Setting *setting = setting_of_assignment(assignment, error);
    if (!setting) {
        return false;
    }
    if (assignment[name_length] != '=') {
        return error_set(error, "%s needs a value, as in %s=%s", setting->name, setting->name,
                         setting->initial);
    }
    return setting_parse(setting, assignment + name_length + 1, SETTING_FROM_COMMAND_LINE, settings,
                         error);
}

bool settings_set(Settings *settings, const char *name, const char *value, SettingSource source,
                  Error *error) {
    const Setting *setting = setting_find(name, error);
    return setting && setting_parse(setting, value, source, settings, error);
}
