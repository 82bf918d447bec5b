#include "server/game/requests.h"

#include "server/game/state.h"

Refusal requests_admit(const Game *game, Player *player, bool is_action, bool needs_storage) {
    // However short the tick, a player can act on every one.
    RateLimit limit = {MIN_OF(REQUEST_INTERVAL_MS, game->rules.tick_ms) * US_PER_MS, REQUEST_BURST};
    if (is_action && !rate_allow(&player->requests, limit, game->now_us)) {
        return REFUSAL_RATE;
    }
    return needs_storage && game->journal->failing ? REFUSAL_STORAGE : REFUSAL_NONE;
}
