#include "server/game/character/movement.h"

#include "server/game/state.h"
#include "server/game/tell.h"
#include "server/game/world/spaces.h"

static double speed_m_per_s(const Game *game) {
    return game->rules.speed_max_m_per_s * (1.0 + MOVE_SLACK_PERCENT / 100.0);
}

// A hop has half the margin for jitter on top, or one that follows a late one would be refused.
static double allowance_max_m(const Game *game) {
    double jitter_m = speed_m_per_s(game) * MOVE_JITTER_MS / 1000.0;
    return MAX_OF(game->rules.hop_max_m + jitter_m / 2.0, jitter_m);
}

static void send_placed(Game *game, Player *player, const char *cause, CommitNumber after) {
    const Character *character = player->character;
    player->movement.has_sequence = false;
    Message message = {MESSAGE_PLACED, .placed = {++player->movement.placement, cause,
                                                  character->space, character->root}};
    tell_player(game, character, &message, after);
}

static void arrive(Game *game, Player *player, const char *cause) {
    player->movement.allowance_m = allowance_max_m(game);
    player->movement.allowance_us = game->now_us;
    swinging_unsettle(game, player);
    send_placed(game, player, cause, player->character->last_change);
    scenery_follow(game, player);
}

void movement_begin(Game *game, Player *player) {
    arrive(game, player, "join");
}

static Refusal pay_for(const Game *game, Player *player, Position to) {
    const Character *character = player->character;
    if (!content_box_contains(spaces_bounds(game, character->space), to)) {
        return REFUSAL_OUT_OF_BOUNDS;
    }
    Movement *movement = &player->movement;
    double waited_s = (double)(game->now_us - movement->allowance_us) / US_PER_S;
    double allowance_m =
        MIN_OF(movement->allowance_m + waited_s * speed_m_per_s(game), allowance_max_m(game));
    double distance_m = position_distance_m(character->root.position, to);
    if (distance_m > allowance_m) {
        return REFUSAL_TOO_FAST;
    }
    movement->allowance_m = allowance_m - distance_m;
    movement->allowance_us = game->now_us;
    return REFUSAL_NONE;
}

static void step_to(Game *game, Player *player, Root root) {
    Character *character = player->character;
    bool displaced = !position_equal(character->root.position, root.position);
    if (!displaced && character->root.yaw == root.yaw) {
        return;
    }
    character->root = root;
    character->moved = true;
    if (game->places_due_us == NEVER_US) {
        game->places_due_us = game->now_us + PLACE_STORE_INTERVAL_MS * US_PER_MS;
    }
    if (displaced) {
        swinging_unsettle(game, player);
        session_end(game, player, STOP_MOVED);
        scenery_follow(game, player);
    }
    game->sink.moved(game->sink.context, player->slot, character->space, root, false);
}

void movement_move(Game *game, Player *player, const MoveMessage *move) {
    Movement *movement = &player->movement;
    bool overtaken = movement->has_sequence && (int16_t)(move->sequence - movement->sequence) <= 0;
    if (move->placement != movement->placement || overtaken) {
        return;
    }
    movement->sequence = move->sequence;
    movement->has_sequence = true;

    Refusal refusal = pay_for(game, player, move->root.position);
    if (refusal == REFUSAL_NONE) {
        step_to(game, player, move->root);
        return;
    }
    game->counters.moves_refused++;
    Ruling ruling = ruling_of(refusal);
    tell_refusal(game, player, MESSAGE_MOVE, &ruling);
    send_placed(game, player, "correction", 0);
}

void movement_jump(Game *game, Character *character, uint32_t space, Root root, const char *cause) {
    Player *player = character->player;
    if (player) {
        session_end(game, player, STOP_TELEPORTED);
    }
    character->space = space;
    character->root = root;
    character_store(game, character);
    if (player) {
        arrive(game, player, cause);
        game->sink.moved(game->sink.context, player->slot, space, root, true);
    }
}

void movement_rescue(Game *game, Character *character) {
    if (spaces_contains(game, character->space, character->root.position)) {
        return;
    }
    uint32_t space =
        catalog_space(&game->catalog, character->space) ? character->space : spaces_first(game);
    log_event(&game->log, LOG_LEVEL_INFO,
              (LogFields){.event = "rescue", .player_id = character->player_id},
              "Player %u goes back to a spawn point: content no longer has their place in %s",
              character->player_id, catalog_id(&game->catalog, CONTENT_SPACES, character->space));
    movement_jump(game, character, space, catalog_space(&game->catalog, space)->spawn, "teleport");
}

bool movement_reaches(const Game *game, const Character *character, uint32_t space,
                      Position position) {
    return character->space == space &&
           position_distance_m(character->root.position, position) <= game->content->reach_m;
}

uint64_t movement_update(Game *game) {
    if (game->now_us < game->places_due_us) {
        return game->places_due_us;
    }
    if (game->journal->failing) {
        game->places_due_us = game->now_us + PLACE_STORE_INTERVAL_MS * US_PER_MS;
        return game->places_due_us;
    }
    for (size_t i = 0; i < game->online.count; i++) {
        character_store_walk(game, game->online.items[i]->character);
    }
    game->places_due_us = NEVER_US;
    return NEVER_US;
}
