#include "server/game/world/scenery.h"

#include "server/game/state.h"

#include <stdlib.h>

void scenery_free(Scenery *scenery) {
    patches_free(&scenery->patches);
    free(scenery->pending.items);
}

// The player can be a step from their anchor, and must still know everything in range.
static Vicinity range_of(const Game *game, const Outlook *outlook, double margin_m) {
    double radius_m = game->rules.resource_range_m + SCENERY_STEP_M + margin_m;
    return (Vicinity){outlook->space, outlook->anchor, radius_m};
}

static bool has_room(const Game *game, const Player *player) {
    return game->sink.has_room(game->sink.context, player->slot);
}

static void make_pending(Game *game, Player *player) {
    if (!player->outlook.pending) {
        player->outlook.pending = true;
        ARRAY_PUSH(&game->scenery.pending, player);
        game->scenery.pending_due_us = game->now_us;
    }
}

static void watch(Player *player, Patch *patch) {
    ARRAY_PUSH(&player->outlook.watched, patch);
    ARRAY_PUSH(&patch->watchers, player->slot);
}

// --- Things. ---

// A new patch has nothing to catch up on, so those in range can watch it from the start.
static void find_watchers(Game *game, Patch *patch) {
    for (size_t i = 0; i < game->online.count; i++) {
        Player *player = game->online.items[i];
        Vicinity range = range_of(game, &player->outlook, 0.0);
        if (!patches_touches(patch, &range)) {
            continue;
        }
        if (has_room(game, player)) {
            watch(player, patch);
        } else {
            make_pending(game, player);
        }
    }
}

static void link_thing(Game *game, Thing *thing) {
    thing->patch = patches_with_room(&game->scenery.patches, thing->space, thing->position);
    if (thing->patch->things.count == 0) {
        find_watchers(game, thing->patch);
    }
    ARRAY_PUSH(&thing->patch->things, thing);
}

static void unlink_thing(Game *game, Patch *patch, const Thing *thing) {
    ARRAY_DROP(&patch->things, thing);
    if (patch->things.count > 0) {
        return;
    }
    for (size_t i = 0; i < patch->watchers.count; i++) {
        ARRAY_DROP(&game->by_slot[patch->watchers.items[i]]->outlook.watched, patch);
    }
    patches_destroy(&game->scenery.patches, patch);
}

void scenery_tell(Game *game, const Thing *thing, const Message *message, CommitNumber after) {
    Patch *patch = thing->patch;
    patch->last_change = MAX_OF(patch->last_change, after);
    for (size_t i = 0; i < patch->watchers.count; i++) {
        game->sink.send(game->sink.context, patch->watchers.items[i], message, after);
    }
}

void scenery_add(Game *game, Thing *thing, CommitNumber after) {
    link_thing(game, thing);
    Message entered = thing->type->entered(thing);
    scenery_tell(game, thing, &entered, after);
}

void scenery_remove(Game *game, Thing *thing, CommitNumber after) {
    Message left = thing->type->left(thing);
    scenery_tell(game, thing, &left, after);
    unlink_thing(game, thing->patch, thing);
    thing->patch = NULL;
}

void scenery_move(Game *game, Thing *thing, Position to, const Message *moved) {
    Patch *from = thing->patch;
    thing->position = to;
    link_thing(game, thing);
    Patch *patch = thing->patch;
    patch->last_change = MAX_OF(patch->last_change, from->last_change);

    bool knew[PEERS_MAX] = {0};
    for (size_t i = 0; i < from->watchers.count; i++) {
        knew[from->watchers.items[i]] = true;
    }
    Message entered = thing->type->entered(thing);
    for (size_t i = 0; i < patch->watchers.count; i++) {
        uint16_t slot = patch->watchers.items[i];
        game->sink.send(game->sink.context, slot, knew[slot] ? moved : &entered,
                        knew[slot] ? 0 : patch->last_change);
        knew[slot] = false;
    }
    Message left = thing->type->left(thing);
    for (size_t i = 0; i < from->watchers.count; i++) {
        if (knew[from->watchers.items[i]]) {
            game->sink.send(game->sink.context, from->watchers.items[i], &left, 0);
        }
    }
    unlink_thing(game, from, thing);
}

// --- Players. ---

void scenery_follow(Game *game, Player *player) {
    Outlook *outlook = &player->outlook;
    const Character *character = player->character;
    if (outlook->space != character->space ||
        position_distance_m(outlook->anchor, character->root.position) > SCENERY_STEP_M) {
        outlook->space = character->space;
        outlook->anchor = character->root.position;
        make_pending(game, player);
    }
}

void scenery_review_all(Game *game) {
    for (size_t i = 0; i < game->online.count; i++) {
        make_pending(game, game->online.items[i]);
    }
}

void scenery_forget(Game *game, Player *player) {
    Outlook *outlook = &player->outlook;
    for (size_t i = 0; i < outlook->watched.count; i++) {
        ARRAY_DROP(&outlook->watched.items[i]->watchers, player->slot);
    }
    free(outlook->watched.items);
    if (outlook->pending) {
        ARRAY_DROP(&game->scenery.pending, player);
    }
    *outlook = (Outlook){0};
}

// One turn of bringing pending players up to date.
typedef struct {
    Game *game;
    Player *player;
    size_t work; // messages sent and patches looked at
} CatchUp;

static bool can_go_on(const CatchUp *turn) {
    return turn->work < SCENERY_WORK_PER_UPDATE_MAX && has_room(turn->game, turn->player);
}

static void send_patch(CatchUp *turn, const Patch *patch, bool entering) {
    const GameSink *sink = &turn->game->sink;
    for (size_t i = 0; i < patch->things.count; i++) {
        const Thing *thing = patch->things.items[i];
        Message message = entering ? thing->type->entered(thing) : thing->type->left(thing);
        sink->send(sink->context, turn->player->slot, &message, entering ? patch->last_change : 0);
    }
    turn->work += patch->things.count;
}

// Marks the patches that stay.
static bool drop_far_patches(CatchUp *turn) {
    Outlook *outlook = &turn->player->outlook;
    Vicinity range = range_of(turn->game, outlook, SCENERY_HYSTERESIS_M);
    for (size_t i = outlook->watched.count; i-- > 0;) {
        Patch *patch = outlook->watched.items[i];
        if (patches_touches(patch, &range)) {
            patch->mark = turn->game->scenery.last_mark;
            continue;
        }
        if (!can_go_on(turn)) {
            return false;
        }
        send_patch(turn, patch, false);
        ARRAY_DROP(&patch->watchers, turn->player->slot);
        outlook->watched.items[i] = outlook->watched.items[--outlook->watched.count];
    }
    return true;
}

static bool watch_if_new(void *context, Patch *patch) {
    CatchUp *turn = context;
    if (patch->mark == turn->game->scenery.last_mark) {
        return true;
    }
    if (!can_go_on(turn)) {
        return false;
    }
    send_patch(turn, patch, true);
    watch(turn->player, patch);
    return true;
}

static bool catch_up(CatchUp *turn) {
    if (!can_go_on(turn)) {
        return false;
    }
    Scenery *scenery = &turn->game->scenery;
    const Outlook *outlook = &turn->player->outlook;
    Vicinity range = range_of(turn->game, outlook, 0.0);
    scenery->last_mark++;
    bool done =
        drop_far_patches(turn) && patches_visit(&scenery->patches, &range, watch_if_new, turn);
    turn->work += outlook->watched.count;
    return done;
}

uint64_t scenery_update(Game *game) {
    Scenery *scenery = &game->scenery;
    if (scenery->pending.count > 0 && game->now_us >= scenery->pending_due_us) {
        CatchUp turn = {.game = game};
        size_t waiting = 0;
        for (size_t i = 0; i < scenery->pending.count; i++) {
            turn.player = scenery->pending.items[i];
            if (catch_up(&turn)) {
                turn.player->outlook.pending = false;
                turn.player->outlook.synced = true;
            } else {
                scenery->pending.items[waiting++] = turn.player;
            }
        }
        scenery->pending.count = waiting;
        bool cut_short = turn.work >= SCENERY_WORK_PER_UPDATE_MAX;
        scenery->pending_due_us = game->now_us + (cut_short ? 0 : SCENERY_RETRY_MS * US_PER_MS);
    }
    return scenery->pending.count > 0 ? scenery->pending_due_us : NEVER_US;
}
