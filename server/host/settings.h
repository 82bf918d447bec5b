// The server's settings: a plain struct, and one table with a row for each member. The file, --set,
// the console, the manual and the sample file all come from that table.
//
// Start with settings_init, then read the file, then the command line. The host lays the stored
// ones over the result, and keeps the struct up to date while it runs.
#pragma once

#include "base/error.h"
#include "base/log.h"
#include "protocol/limits.h"
#include "server/game/rules.h"
#include "server/journal/worlds.h"
#include "server/relay/rules.h"

#define SETTINGS_MAX 128 // rows that the table may have
#define SETTING_OFF (-1)

typedef enum {
    SETTING_FROM_DEFAULT,
    SETTING_FROM_FILE,
    SETTING_FROM_CREDENTIAL,
    SETTING_FROM_COMMAND_LINE,
    SETTING_FROM_STORE
} SettingSource;

// Unless its row says `needs_restart`, a member may change between calls into the host. Read it
// where it is needed, or pass it on in host_apply_settings or Services.settings_changed.
typedef struct {
    char bind_address[PATH_LENGTH_MAX + 1];
    uint32_t port;             // 0 picks a free one
    uint32_t max_player_count; // up to PLAYERS_MAX
    char server_name[TITLE_LENGTH_MAX + 1];
    char password[PASSWORD_LENGTH_MAX + 1];
    WorldName world_name;
    WorldName instance_of;             // empty for its own name
    char address[PATH_LENGTH_MAX + 1]; // empty for the one that it is bound to

    char content_folder[PATH_LENGTH_MAX + 1]; // empty for the embedded world

    // These two are handed over whole after each change.
    GameRules game;
    RelayRules relay;
    uint64_t seed; // 0 draws a random one

    uint32_t script_steps_max;
    uint32_t script_memory_max_kib;
    uint32_t script_calls_per_s;

    bool use_lane;
    bool use_aes;
    bool use_offload;

    bool allow_list_only;
    uint32_t connections_per_address;
    uint32_t half_open_per_address;
    char ticket_keys[PATH_LENGTH_MAX + 1]; // empty unless tickets are set up
    char ticket_issuer[PATH_LENGTH_MAX + 1];
    char ticket_audience[PATH_LENGTH_MAX + 1];
    bool allow_guests;

    int32_t web_port; // SETTING_OFF, or 0 for a free one
    char web_bind_address[PATH_LENGTH_MAX + 1];
    char web_address[PATH_LENGTH_MAX + 1];       // empty for the one that it is bound to
    char web_assets[PATH_LENGTH_MAX + 1];        // empty to serve no files
    char web_maker_key[PASSWORD_LENGTH_MAX + 1]; // empty if nobody may write there
    char web_certificate[PATH_LENGTH_MAX + 1];   // empty for plain HTTP
    char web_key[PATH_LENGTH_MAX + 1];
    char web_proxies[PATH_LENGTH_MAX + 1];
    char web_origins[PATH_LENGTH_MAX + 1];

    int32_t api_port; // SETTING_OFF, or 0 for a free one
    char api_bind_address[PATH_LENGTH_MAX + 1];
    uint32_t api_requests_per_s;

    int32_t metrics_port; // SETTING_OFF, or 0 for a free one
    char metrics_bind_address[PATH_LENGTH_MAX + 1];

    LogLevel log_level;

    uint32_t backup_interval_minutes; // 0 for no scheduled backups
    uint32_t backups_kept;
    char database[PATH_LENGTH_MAX + 1]; // empty for SQLite, which no other world shares
    uint32_t history_days;              // 0 keeps it for ever
    uint32_t audit_days;                // likewise

    SettingSource sources[SETTINGS_MAX]; // in the table's order
} Settings;

// Each names the type of its member of Settings. Those up to the port are written as JSON has them.
typedef enum {
    SETTING_SWITCH,      // bool
    SETTING_WHOLE,       // uint32_t
    SETTING_SEED,        // uint64_t
    SETTING_REAL,        // float
    SETTING_PORT_OR_OFF, // int32_t
    SETTING_CHOICE,      // an enum, whose words are the row's `choices`
    SETTING_WORD,        // char[], in which a `;` or a `#` can only start a comment
    SETTING_TEXT         // char[]
} SettingType;

typedef struct {
    const char *name; // Section:key
    SettingType type;
    size_t offset;
    size_t size;
    const char *initial;
    const char *help;
    double min; // of a number
    double max;
    const char *const *choices; // ended by NULL
    // A further test of the value, if it needs one, and the words for what passes it.
    bool (*check)(const char *text);
    const char *takes;
    bool needs_restart; // so /Set refuses it, and /Reload leaves it
    bool secret;        // so no log, answer or error shows it
} Setting;

typedef struct {
    char text[PATH_LENGTH_MAX + 1];
} SettingText;

// Those of a section stand together.
extern const Setting SETTINGS[];
extern const size_t SETTING_COUNT;

// --- All the settings. ---

// Every setting at its default.
void settings_init(Settings *settings);

// Takes the `Section:key=value` of a --set.
bool settings_assign(Settings *settings, const char *assignment, Error *error);

// `name` is `Section:key`. A refused value changes nothing, and a secret one is in no error.
bool settings_set(Settings *settings, const char *name, const char *value, SettingSource source,
                  Error *error);

// The name that this world shares with its other instances.
const char *settings_place_name(const Settings *settings);

// --- One row. ---

size_t setting_index(const Setting *setting);

// The part of its name after the colon.
const char *setting_key(const Setting *setting);

// By `Section:key`, or by a key that only one section has, in any case. Otherwise it returns NULL,
// and the error names the nearest.
const Setting *setting_find(const char *name, Error *error);

// Likewise, by what comes before the `=`.
const Setting *setting_of_assignment(const char *assignment, Error *error);

// A refused value changes nothing. The error never repeats a secret.
bool setting_parse(const Setting *setting, const char *text, SettingSource source,
                   Settings *settings, Error *error);

// As setting_parse takes it, secret or not.
SettingText setting_text(const Setting *setting, const Settings *settings);

// For logs and answers: a secret shows only whether it is set.
SettingText setting_shown(const Setting *setting, const Settings *settings);

// The values that it takes, such as "1 to 4000".
SettingText setting_range(const Setting *setting);

bool setting_equal(const Setting *setting, const Settings *a, const Settings *b);

// Copies its value and its source.
void setting_copy(const Setting *setting, Settings *to, const Settings *from);

// "default", "file" and so on.
const char *setting_source_word(SettingSource source);
