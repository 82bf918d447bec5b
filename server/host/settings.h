// The server's settings: a plain struct, filled from one table of rows (settings/table.h).
//
// Start with settings_init, then read the file, then the command line. The host lays the stored
// ones over the result, and keeps the struct up to date while it runs.
#pragma once

#include "base/error.h"
#include "base/log.h"
#include "protocol/limits.h"

#define SETTING_COUNT 29
#define SETTING_OFF (-1)
#define SETTINGS_FILE_SIZE_MAX ((size_t)1024 * 1024)

typedef enum {
    SETTING_FROM_DEFAULT,
    SETTING_FROM_FILE,
    SETTING_FROM_CREDENTIAL,
    SETTING_FROM_COMMAND_LINE,
    SETTING_FROM_STORE
} SettingSource;

// Those marked "fixed" keep their value until a restart. Any other may change between calls into
// the host, which then calls Services.settings_changed.
typedef struct {
    char bind_address[PATH_LENGTH_MAX + 1]; // fixed
    uint32_t port;                          // fixed; 0 picks a free one
    uint32_t max_player_count;              // up to PLAYERS_MAX
    char server_name[TITLE_LENGTH_MAX + 1];
    char password[PASSWORD_LENGTH_MAX + 1];

    char content_folder[PATH_LENGTH_MAX + 1]; // fixed; empty for the embedded world

    bool use_legacy_hand_pose;
    uint32_t tick_ms;
    float view_range_m;
    uint64_t seed; // fixed; 0 draws a random one
    float speed_max_m_per_s;
    float hop_max_m;
    float resource_range_m;
    bool accept_swings;

    uint32_t client_budget_kbit_per_s;
    uint32_t total_budget_kbit_per_s; // 0 for no cap
    bool use_lane;                    // fixed
    bool use_aes;                     // fixed
    bool use_offload;

    bool allow_list_only;
    uint32_t connections_per_address;
    uint32_t half_open_per_address;

    int32_t metrics_port;                           // fixed; SETTING_OFF, or 0 for a free one
    char metrics_bind_address[PATH_LENGTH_MAX + 1]; // fixed

    LogLevel log_level;

    uint32_t backup_interval_minutes; // 0 for no scheduled backups
    uint32_t backups_kept;
    uint32_t history_days; // 0 keeps it for ever
    uint32_t audit_days;   // likewise

    SettingSource sources[SETTING_COUNT]; // in the table's order
} Settings;

// Every setting at its default.
void settings_init(Settings *settings);

// Reads the bytes of an INI file, in any common encoding. Every problem goes to `problems` as an
// error or a warning that starts with `path` and the line. Returns false if there was an error.
bool settings_read_file(Settings *settings, const char *path, const void *file, size_t size,
                        const Log *problems);

// Takes the `Section:key=value` of a --set.
bool settings_assign(Settings *settings, const char *assignment, Error *error);

// `name` is `Section:key`. A refused value changes nothing, and a secret one is in no error.
bool settings_set(Settings *settings, const char *name, const char *value, SettingSource source,
                  Error *error);
