#include "server/game/movement.h"

#include "server/game/game_limits.h"

static double speed_m_per_s(const GameRules *rules) {
    return rules->speed_max_m_per_s * (1.0 + MOVE_SLACK_PERCENT / 100.0);
}

// A hop has half the margin for jitter on top, or one that follows a late one would be refused.
static double allowance_max_m(const GameRules *rules) {
    double jitter_m = speed_m_per_s(rules) * MOVE_JITTER_MS / 1000.0;
    return MAX_OF(rules->hop_max_m + jitter_m / 2.0, jitter_m);
}

// A new placement outdates every move that the client sent before it heard.
static void send_placed(Movement *movement, const Character *character, const char *cause,
                        CommitNumber after) {
    Mover *mover = &movement->movers[character->slot];
    mover->has_sequence = false;
    Message message = {MESSAGE_PLACED,
                       .placed = {++mover->placement, cause, character->space, character->root}};
    character_notify(movement->env, character, &message, after);
}

static void follow(Movement *movement, const Character *character, bool jumped) {
    gathering_follow(movement->gathering, character);
    swinging_follow(movement->swinging, character, jumped);
    replication_follow(movement->replication, character->slot, character->space,
                       character->root.position);
}

static void arrive(Movement *movement, const Character *character, const char *cause) {
    Mover *mover = &movement->movers[character->slot];
    mover->allowance_m = allowance_max_m(&movement->env->rules);
    mover->allowance_us = movement->env->now_us;
    send_placed(movement, character, cause, character->last_change);
    follow(movement, character, true);
}

void movement_join(Movement *movement, const Character *character) {
    movement->movers[character->slot] = (Mover){0};
    arrive(movement, character, "join");
}

static RefusalReason pay_for(const Environment *env, Mover *mover, const Character *character,
                             Position to) {
    if (!content_box_contains(catalog_space_bounds(&env->catalog, character->space), to)) {
        return REFUSAL_OUT_OF_BOUNDS;
    }
    double waited_s = (double)(env->now_us - mover->allowance_us) / US_PER_S;
    double allowance_m = MIN_OF(mover->allowance_m + waited_s * speed_m_per_s(&env->rules),
                                allowance_max_m(&env->rules));
    double distance_m = position_distance_m(character->root.position, to);
    if (distance_m > allowance_m) {
        return REFUSAL_TOO_FAST;
    }
    mover->allowance_m = allowance_m - distance_m;
    mover->allowance_us = env->now_us;
    return REFUSAL_NONE;
}

static void step_to(Movement *movement, Character *character, Root root) {
    const Environment *env = movement->env;
    bool displaced = !position_equal(character->root.position, root.position);
    if (!displaced && character->root.yaw == root.yaw) {
        return;
    }
    character->root = root;
    character->moved = true;
    if (movement->store_due_us == NEVER_US) {
        movement->store_due_us = env->now_us + PLACE_STORE_INTERVAL_MS * US_PER_MS;
    }
    if (displaced) {
        follow(movement, character, false);
    }
    env->callbacks.moved(env->callbacks.context, character->slot, character->space, root, false);
}

void movement_move(Movement *movement, Character *character, const MoveMessage *move) {
    Mover *mover = &movement->movers[character->slot];
    bool overtaken = mover->has_sequence && (int16_t)(move->sequence - mover->sequence) <= 0;
    if (move->placement != mover->placement || overtaken) {
        return;
    }
    mover->sequence = move->sequence;
    mover->has_sequence = true;

    RefusalReason reason = pay_for(movement->env, mover, character, move->root.position);
    if (reason == REFUSAL_NONE) {
        step_to(movement, character, move->root);
        return;
    }
    movement->moves_refused++;
    character_refuse(movement->env, character, MESSAGE_MOVE, refusal_of(reason));
    send_placed(movement, character, "correction", 0);
}

void movement_jump(Movement *movement, Character *character, uint32_t space, Root root,
                   const char *cause) {
    Environment *env = movement->env;
    gathering_stop(movement->gathering, character, STOP_TELEPORTED);
    character->space = space;
    character->root = root;
    character_store(env, character);
    if (character->online) {
        arrive(movement, character, cause);
        env->callbacks.moved(env->callbacks.context, character->slot, space, root, true);
    }
}

void movement_rescue(Movement *movement, Character *character) {
    const Catalog *catalog = &movement->env->catalog;
    uint32_t space = character->space;
    if (catalog_has_space(catalog, space) &&
        content_box_contains(catalog_space_bounds(catalog, space), character->root.position)) {
        return;
    }
    log_event(&movement->env->log, LOG_LEVEL_INFO,
              (LogFields){.event = "rescue", .player_id = character->player_id},
              "Player %u goes back to a spawn point: content no longer has their place in %s",
              character->player_id, catalog_id(catalog, CONTENT_SPACES, space));
    space = catalog_space(catalog, space) ? space : catalog_first_space(catalog);
    movement_jump(movement, character, space, catalog_space(catalog, space)->spawn, "teleport");
}

uint64_t movement_update(Movement *movement) {
    Environment *env = movement->env;
    if (env->now_us < movement->store_due_us) {
        return movement->store_due_us;
    }
    if (env->journal->failing) {
        movement->store_due_us = env->now_us + PLACE_STORE_INTERVAL_MS * US_PER_MS;
        return movement->store_due_us;
    }
    for (size_t i = 0; i < movement->roster->online.count; i++) {
        character_store_walk(env, movement->roster->online.items[i]);
    }
    movement->store_due_us = NEVER_US;
    return NEVER_US;
}
