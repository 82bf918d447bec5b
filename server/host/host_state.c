#include "server/host/host_state.h"

void host_apply_settings(Host *host) {
    game_set_rules(host->game, &host->settings->game);
    relay_set_rules(host->relay, &host->settings->relay);
    players_announce_settings(host->players);
}

bool host_is_shared(const Host *host) {
    return host->settings->database[0] != '\0';
}
