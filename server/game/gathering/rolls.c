#include "server/game/gathering/rolls.h"

#include "server/game/character/carrying.h"
#include "server/game/character/skills.h"
#include "server/game/content/odds.h"
#include "server/game/gathering/tools.h"
#include "server/game/ledger.h"
#include "server/game/state.h"

static Stack stack_of(const Game *game, const ContentYield *yield) {
    return (Stack){catalog_number(&game->catalog, CONTENT_ITEMS, yield->item), yield->quantity};
}

// A rare yield that finds no room falls to the ground, so that it is not lost to a full bag.
static void pay_rare(Game *game, Character *character, const ContentKind *kind, Stack stack) {
    Transfer transfer = {.cause = CAUSE_GATHER, .destination = HOLDER_BAG, .other = kind->id};
    Bag bag = character->bag;
    if (carrying_add(game, &bag, stack) == REFUSAL_NONE) {
        carrying_commit(game, character, &bag);
        carrying_tell_gain(game, character, stack);
    } else {
        transfer.destination = HOLDER_GROUND;
        ground_put(game, character, stack);
    }
    ledger_record(game, character->player_id, stack, transfer);
}

// Returns false, having changed nothing, if the main yield does not fit.
static bool pay(Game *game, Character *character, const ContentKind *kind, const Haul *haul) {
    Stack bait = {catalog_number(&game->catalog, CONTENT_ITEMS, kind->bait),
                  kind->bait != CONTENT_NONE};
    Stack main_yield = stack_of(game, haul->yields[0]);
    Bag bag = character->bag;
    bag_remove(&bag, bait);
    if (carrying_add(game, &bag, main_yield) != REFUSAL_NONE) {
        return false;
    }
    carrying_commit(game, character, &bag);
    carrying_tell_gain(game, character, main_yield);
    ledger_record(game, character->player_id, bait,
                  (Transfer){.cause = CAUSE_BAIT, .source = HOLDER_BAG, .other = kind->id});
    ledger_record(game, character->player_id, main_yield,
                  (Transfer){.cause = CAUSE_GATHER, .destination = HOLDER_BAG, .other = kind->id});

    uint32_t skill = catalog_number(&game->catalog, CONTENT_SKILLS, kind->skill);
    skills_gain(game, character, skill, haul->yields[0]->xp_tenths);
    for (uint32_t i = 1; i < haul->count; i++) {
        pay_rare(game, character, kind, stack_of(game, haul->yields[i]));
        skills_gain(game, character, skill, haul->yields[i]->xp_tenths);
    }
    return true;
}

static void roll(Game *game, Player *player) {
    Character *character = player->character;
    Resource *resource = player->session.resource;
    const ContentKind *kind = catalog_kind(&game->catalog, resource->kind);
    const ContentTool *tool = tools_get(game, player->session.tool);
    // From now, and not from when it was due, so that a stall is not made up for.
    character->roll_tick = game->clock.tick + odds_roll_ticks(kind, tool, &game->random);
    if (game->journal->failing) {
        return;
    }
    game->counters.rolls++;
    Haul haul = odds_roll(kind, tool, skills_level(game, character, kind->skill), &game->random);
    if (haul.count == 0) {
        return;
    }
    if (!pay(game, character, kind, &haul)) {
        session_end(game, player, STOP_BAG_FULL);
        return;
    }
    game->counters.yields++;
    resources_wear(game, resource);
    session_review(game, character);
}

// The order is drawn afresh each tick, so that nobody is always first to the last ore.
static void roll_those_due(Game *game) {
    Player *due[PEERS_MAX];
    uint32_t count = 0;
    for (size_t i = 0; i < game->online.count; i++) {
        Player *player = game->online.items[i];
        if (player->session.resource && player->session.end_tick <= game->clock.tick) {
            session_end(game, player, STOP_SWINGS_STOPPED);
        }
        if (player->session.resource && player->character->roll_tick <= game->clock.tick) {
            due[count++] = player;
        }
    }
    while (count > 0) {
        uint32_t drawn = random_below(&game->random, count);
        Player *player = due[drawn];
        due[drawn] = due[--count];
        if (player->session.resource) {
            roll(game, player);
        }
    }
}

static uint64_t next_due_tick(const Game *game) {
    uint64_t tick = NEVER_TICK;
    for (size_t i = 0; i < game->online.count; i++) {
        const Player *player = game->online.items[i];
        if (player->session.resource) {
            tick = MIN_OF(tick, MIN_OF(player->character->roll_tick, player->session.end_tick));
        }
    }
    return tick;
}

uint64_t rolls_update(Game *game) {
    if (game->counters.sessions == 0) {
        game->sessions_due_tick = NEVER_TICK;
    }
    if (game->sessions_due_tick <= game->clock.tick) {
        game->counters.ticks++;
        game->counters.ticks_late += game->sessions_due_tick < game->clock.tick;
        roll_those_due(game);
        game->sessions_due_tick = next_due_tick(game);
    }
    return world_clock_tick_us(game, game->sessions_due_tick);
}
