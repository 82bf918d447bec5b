#include "server/host/settings/table.h"

#include "base/nearest.h"
#include "base/text.h"

#include <string.h>

#define MEMBER(member) offsetof(Settings, member), sizeof((Settings *)0)->member

const Setting SETTINGS[] = {
    {"GameServer:sBindAddress", SETTING_ADDRESS, MEMBER(bind_address), "127.0.0.1",
     .help = "The address to listen on. 0.0.0.0 opens the server to the network.",
     .needs_restart = true},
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

    {"Content:sFolder", SETTING_TEXT, MEMBER(content_folder), "",
     .help = "The folder of the world's content, as --content. Empty serves the embedded world.",
     .needs_restart = true},

    {"Gameplay:bUseLegacyHandPose", SETTING_SWITCH, MEMBER(use_legacy_hand_pose), "false",
     .help = "Relay only heads and hands, and refuse body poses."},
    {"Gameplay:uTickMs", SETTING_WHOLE, MEMBER(tick_ms), "600",
     .help = "Milliseconds in a tick of gathering and respawning.", .min = 1, .max = 60000},
    {"Gameplay:fViewRange", SETTING_REAL, MEMBER(view_range_m), "100",
     .help = "Metres within which players see and hear each other.", .min = 1, .max = 10000},
    {"Gameplay:uSeed", SETTING_SEED, MEMBER(seed), "0",
     .help = "Seeds the rolls, and never a key. 0 draws a random one.", .needs_restart = true},
    {"Gameplay:fMaxSpeed", SETTING_REAL, MEMBER(speed_max_m_per_s), "8",
     .help = "Metres a second that a player may move, on average.", .min = 0.1, .max = 1000},
    {"Gameplay:fMaxHop", SETTING_REAL, MEMBER(hop_max_m), "10",
     .help = "Metres in the longest single move, such as a hop of VR teleport locomotion.",
     .min = 0.1, .max = 1000},
    {"Gameplay:fResourceRange", SETTING_REAL, MEMBER(resource_range_m), "220",
     .help = "Metres within which players are told of resources.", .min = 10, .max = 2000},
    {"Gameplay:bAcceptSwings", SETTING_SWITCH, MEMBER(accept_swings), "false",
     .help = "Accept real swings at every resource, and not only where content says so."},

    {"Network:uClientKbps", SETTING_WHOLE, MEMBER(client_budget_kbit_per_s), "2000",
     .help = "Kilobits a second of poses that one player is sent, at most.", .min = 64,
     .max = 15000},
    {"Network:uTotalKbps", SETTING_WHOLE, MEMBER(total_budget_kbit_per_s), "0",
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
     .help = "Connections from one address; loopback is exempt. 0 sets no limit.",
     .max = PEERS_MAX},
    {"Access:uMaxHalfOpenPerAddress", SETTING_WHOLE, MEMBER(half_open_per_address), "16",
     .help = "How many of those may not have logged in yet. 0 sets no limit.", .max = PEERS_MAX},

    {"Metrics:uPort", SETTING_PORT_OR_OFF, MEMBER(metrics_port), "off",
     .help = "The TCP port of /metrics and /healthz. 0 picks a free one.", .max = UINT16_MAX,
     .needs_restart = true},
    {"Metrics:sBindAddress", SETTING_ADDRESS, MEMBER(metrics_bind_address), "127.0.0.1",
     .help = "The address that they are served on.", .needs_restart = true},

    {"Log:sLevel", SETTING_LOG_LEVEL, MEMBER(log_level), "info",
     .help = "The least important lines that are logged."},

    {"Backup:uIntervalMinutes", SETTING_WHOLE, MEMBER(backup_interval_minutes), "360",
     .help = "Minutes between scheduled backups. 0 takes none.", .max = 525600},
    {"Backup:uKeep", SETTING_WHOLE, MEMBER(backups_kept), "8",
     .help = "How many scheduled backups are kept.", .min = 1, .max = 1000},

    {"Storage:uHistoryDays", SETTING_WHOLE, MEMBER(history_days), "90",
     .help = "Days that item changes are kept for /History. 0 keeps them for ever.", .max = 36500},
    {"Storage:uAuditDays", SETTING_WHOLE, MEMBER(audit_days), "365",
     .help = "Days that admin actions are kept for /Audit. 0 keeps them for ever.", .max = 36500},
};

size_t setting_index(const Setting *setting) {
    return (size_t)(setting - SETTINGS);
}

const char *setting_key(const Setting *setting) {
    return strchr(setting->name, ':') + 1;
}

// A key in the wrong section, or one without its type's letter, is far from the whole name. So the
// keys alone get a second try.
static const char *nearest_name(const char *name) {
    const char *colon = strchr(name, ':');
    Nearest by_name = {.typed = name};
    Nearest by_key = {.typed = colon ? colon + 1 : name};
    const char *owner = NULL;
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        nearest_offer(&by_name, setting->name);
        nearest_offer(&by_key, setting_key(setting));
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
    char shown[NEAREST_LENGTH_MAX];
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
