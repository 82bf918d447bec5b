#include "server/host/host_state.h"

GameRules host_game_rules(const Host *host) {
    const Settings *settings = host->settings;
    return (GameRules){
        .tick_ms = settings->tick_ms,
        .speed_max_m_per_s = settings->speed_max_m_per_s,
        .hop_max_m = settings->hop_max_m,
        .resource_range_m = settings->resource_range_m,
        .accept_swings = settings->accept_swings,
    };
}

RelayRules host_relay_rules(const Host *host) {
    const Settings *settings = host->settings;
    return (RelayRules){
        .use_legacy_hand_pose = settings->use_legacy_hand_pose,
        .view_range_m = settings->view_range_m,
        .client_budget_kbit_per_s = settings->client_budget_kbit_per_s,
        .total_budget_kbit_per_s = settings->total_budget_kbit_per_s,
    };
}

void host_apply_settings(Host *host) {
    GameRules game_rules = host_game_rules(host);
    RelayRules relay_rules = host_relay_rules(host);
    game_set_rules(host->game, &game_rules);
    relay_set_rules(host->relay, &relay_rules);
    players_announce_settings(host->players);
}
