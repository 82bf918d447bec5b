#include "server/game/game.h"

#include "server/game/adopt.h"
#include "server/game/character/banking.h"
#include "server/game/character/carrying.h"
#include "server/game/character/equipping.h"
#include "server/game/character/skills.h"
#include "server/game/character/wardrobe.h"
#include "server/game/definitions.h"
#include "server/game/gathering/rolls.h"
#include "server/game/requests.h"
#include "server/game/restore.h"
#include "server/game/state.h"
#include "server/game/tell.h"

#include <assert.h>
#include <stdlib.h>

Game *game_create(const GameDef *def) {
    Game *game = memory_alloc(1, sizeof *game);
    game->rules = def->rules;
    game->journal = def->journal;
    game->sink = def->sink;
    game->log = def->log;
    game->random.state = def->seed;
    game->now_us = def->now_us;
    game->unix_s = def->unix_s;
    game->clock.tick_began_us = def->now_us;
    game->sessions_due_tick = NEVER_TICK;
    game->places_due_us = NEVER_US;

    restore_counters(game, def->stored);
    adopt_content(game, def->content);
    restore_characters(game, def->stored);
    restore_world(game, def->stored);
    definitions_announce_changes(game);
    return game;
}

static void destroy_player(Player *player) {
    free(player->outlook.watched.items);
    free(player->swinging);
    free(player);
}

void game_destroy(Game *game) {
    for (size_t i = 0; i < game->online.count; i++) {
        destroy_player(game->online.items[i]);
    }
    free(game->online.items);
    scenery_free(&game->scenery);
    resources_free(&game->resources);
    things_free(&game->ground.piles);
    things_free(&game->fixtures.all);
    character_free_roster(&game->roster);
    catalog_free(&game->catalog);
    content_destroy(game->content);
    free(game);
}

void game_set_rules(Game *game, const GameRules *rules) {
    GameRules old = game->rules;
    game->rules = *rules;
    if (rules->tick_ms != old.tick_ms) {
        game->clock.tick_began_us = game->now_us;
    }
    if (rules->resource_range_m != old.resource_range_m) {
        scenery_review_all(game);
    }
    if (rules->accept_swings != old.accept_swings) {
        definitions_announce_changes(game);
    }
}

void game_set_time(Game *game, uint64_t now_us, int64_t unix_s) {
    world_clock_advance(game, now_us);
    game->unix_s = unix_s;
}

static uint64_t sooner(uint64_t a_us, uint64_t b_us) {
    return MIN_OF(a_us, b_us);
}

// While the journal fails these wait, since their news would hold up every player's queue.
static uint64_t run_stored_timers(Game *game) {
    if (game->journal->failing) {
        return world_clock_tick_us(game, game->clock.tick + 1);
    }
    uint64_t next_us = resources_respawn_due(game);
    next_us = sooner(next_us, ground_expire_due(game));
    return sooner(next_us, world_clock_update(game, next_us != NEVER_US));
}

uint64_t game_update(Game *game) {
    uint64_t next_us = rolls_update(game);
    next_us = sooner(next_us, run_stored_timers(game));
    // With nobody to see them, spots rest, so that an empty server sleeps.
    if (game->online.count > 0) {
        next_us = sooner(next_us, resources_move_due(game));
    }
    next_us = sooner(next_us, movement_update(game));
    return sooner(next_us, scenery_update(game));
}

void game_checkpoint(Game *game) {
    world_clock_store(game);
}

// --- Players. ---

static Player *player_at(const Game *game, uint16_t slot) {
    assert(slot < PEERS_MAX && game->by_slot[slot]);
    return game->by_slot[slot];
}

// A login that says nothing of appearance, or nothing valid, keeps the stored one.
static bool take_appearance(Character *character, const Appearance *asked) {
    bool silent =
        asked->avatar[0] == '\0' && asked->height_mm == HEIGHT_DEFAULT_MM && !asked->left_handed;
    return !silent && !character_check_appearance(asked).refusal &&
           character_set_appearance(character, asked);
}

static Character *prepare_character(Game *game, uint32_t player_id, const Appearance *appearance) {
    Character *character = character_find(game, player_id);
    bool is_new = !character;
    if (is_new) {
        character = character_add(game, player_id);
        carrying_give_starter_kit(game, character);
    }
    bool restyled = !game->journal->failing && take_appearance(character, appearance);
    if (is_new || restyled) {
        character_store(game, character);
    }
    movement_rescue(game, character);
    return character;
}

void game_join(Game *game, uint16_t slot, uint32_t player_id, const Appearance *appearance) {
    Appearance asked = {appearance->avatar ? appearance->avatar : "",
                        appearance->height_mm > 0 ? appearance->height_mm : HEIGHT_DEFAULT_MM,
                        appearance->left_handed};
    Character *character = prepare_character(game, player_id, &asked);
    assert(slot < PEERS_MAX && !game->by_slot[slot] && !character->player);
    Player *player = memory_alloc(1, sizeof *player);
    player->slot = slot;
    player->character = character;
    character->player = player;
    game->by_slot[slot] = player;
    ARRAY_PUSH(&game->online, player);

    definitions_send_all(game, player);
    movement_begin(game, player);
    carrying_send_all(game, character);
    banking_send_all(game, character);
    skills_send_all(game, character);
    if (character->equipment.count > 0) {
        Message equipment = equipping_message(character);
        tell_player(game, character, &equipment, character->last_change);
    }
    wardrobe_send_all(game, player);
    Ruling looks = character_check_appearance(&asked);
    if (looks.refusal) {
        tell_refusal(game, player, MESSAGE_LOGIN, &looks);
    }
}

bool game_is_synced(const Game *game, uint16_t slot) {
    return player_at(game, slot)->outlook.synced;
}

void game_leave(Game *game, uint16_t slot) {
    Player *player = player_at(game, slot);
    Character *character = player->character;
    session_end(game, player, STOP_DISCONNECTED);
    scenery_forget(game, player);
    character_store_walk(game, character);
    character->player = NULL;
    game->by_slot[slot] = NULL;
    ARRAY_DROP(&game->online, player);
    destroy_player(player);
}

GamePresence game_presence(const Game *game, uint16_t slot) {
    const Character *character = player_at(game, slot)->character;
    return (GamePresence){character->space, character->root, character_appearance(character),
                          character->last_visible_change};
}

void game_describe(const Game *game, uint16_t slot, Stream *records) {
    const Player *player = player_at(game, slot);
    if (player->character->equipment.count > 0) {
        Message equipment = equipping_message(player->character);
        message_write(records, &equipment);
    }
    if (player->shown_cosmetics.count > 0) {
        Message cosmetics = wardrobe_message(player);
        message_write(records, &cosmetics);
    }
    if (player->session.tool != 0) {
        Message tool = session_tool_message(player);
        message_write(records, &tool);
    }
}

void game_move(Game *game, uint16_t slot, const MoveMessage *move) {
    movement_move(game, player_at(game, slot), move);
}

static bool settle(Game *game, const Player *player, MessageType request, Ruling ruling) {
    if (ruling.refusal) {
        tell_refusal(game, player, request, &ruling);
    }
    return ruling.refusal == REFUSAL_NONE;
}

bool game_admit(Game *game, uint16_t slot, MessageType request, bool is_action,
                bool needs_storage) {
    Player *player = player_at(game, slot);
    Refusal refusal = requests_admit(game, player, is_action, needs_storage);
    return !refusal || settle(game, player, request, ruling_of(refusal));
}

bool game_handle(Game *game, uint16_t slot, GameHandler *handler, const Message *request) {
    Player *player = player_at(game, slot);
    return settle(game, player, request->type, handler(game, player, request));
}

Ruling game_set_appearance(Game *game, Player *player, const Message *request) {
    const Appearance *appearance = &request->set_appearance.appearance;
    Ruling ruling = character_check_appearance(appearance);
    if (!ruling.refusal && character_set_appearance(player->character, appearance)) {
        character_store(game, player->character);
    }
    return ruling;
}

bool game_wants_reach(const Game *game, uint16_t slot) {
    return swinging_wants_reach(game, slot);
}

void game_reach(Game *game, uint16_t slot, const Reach *reach) {
    swinging_take_reach(game, player_at(game, slot), reach);
}
