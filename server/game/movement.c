#include "server/game/movement.h"

#include "base/text.h"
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
    environment_report(movement->env,
                       (GameEvent){GAME_EVENT_MOVED, .player_id = character->player_id});
    gathering_follow(movement->gathering, character);
    crafting_follow(movement->crafting, character);
    shops_follow(movement->shops, character);
    swinging_follow(movement->swinging, character, jumped);
    replication_follow(movement->replication, character->slot, character->space,
                       character->root.position);
}

static const Collider *collider_of(const Movement *movement, const Character *character) {
    return catalog_collider(&movement->env->catalog, character->space);
}

static void reset_footing(Movement *movement, const Character *character) {
    const Collider *collider = collider_of(movement, character);
    if (collider->mesh) {
        collision_place(collider, &movement->movers[character->slot].footing,
                        character->root.position, movement->env->now_us);
    }
}

static void arrive(Movement *movement, const Character *character, const char *cause) {
    Mover *mover = &movement->movers[character->slot];
    mover->allowance_m = allowance_max_m(&movement->env->rules);
    mover->allowance_us = movement->env->now_us;
    mover->may_be_stuck = false;
    reset_footing(movement, character);
    send_placed(movement, character, cause, character->last_change);
    follow(movement, character, true);
}

void movement_join(Movement *movement, const Character *character) {
    movement->movers[character->slot] = (Mover){0};
    arrive(movement, character, "join");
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

void movement_jump(Movement *movement, Character *character, uint32_t space, Root root,
                   const char *cause) {
    Environment *env = movement->env;
    gathering_stop(movement->gathering, character, STOP_TELEPORTED);
    crafting_stop(movement->crafting, character, STOP_TELEPORTED);
    text_copy(character->world, sizeof character->world, env->world);
    character->space = space;
    character->root = root;
    character_store(env, character);
    if (character->online) {
        arrive(movement, character, cause);
        env->callbacks.moved(env->callbacks.context, character->slot, space, root, true);
    }
}

// --- Rescuing. ---

static bool is_in_bounds(const Movement *movement, uint32_t space, Position position) {
    return content_box_contains(catalog_space_bounds(&movement->env->catalog, space), position);
}

// Indoors, what is overhead is the roof, from which there may be no way back.
static bool lift(Movement *movement, uint32_t space, Position *position) {
    const ContentSpace *known = catalog_space(&movement->env->catalog, space);
    Position lifted = *position;
    if (!collision_lift(&known->collider, &lifted) || !is_in_bounds(movement, space, lifted)) {
        return false;
    }
    bool is_indoors = !isinf(collision_headroom(&known->collider, known->spawn.position));
    if (is_indoors && position_distance_m(*position, lifted) > JUMP_HEIGHT_DEFAULT_M) {
        return false;
    }
    *position = lifted;
    return true;
}

bool movement_find_room(Movement *movement, uint32_t space, Position *position) {
    const Collider *collider = catalog_collider(&movement->env->catalog, space);
    return !collider->mesh ||
           collision_classify(collider, *position, &movement->rescue_work) == PLACE_FREE ||
           lift(movement, space, position);
}

static void respawn(Movement *movement, Character *character, const char *why) {
    const Catalog *catalog = &movement->env->catalog;
    uint32_t space = character->space;
    log_event(&movement->env->log, LOG_LEVEL_INFO,
              (LogFields){.event = "rescue", .player_id = character->player_id},
              "Player %u goes back to a spawn point: %s in %s", character->player_id, why,
              catalog_id(catalog, CONTENT_SPACES, space));
    space = catalog_space(catalog, space) ? space : catalog_first_space(catalog);
    movement_jump(movement, character, space, catalog_space(catalog, space)->spawn, "teleport");
}

static void keep_in_bounds(Movement *movement, Character *character) {
    if (!catalog_has_space(&movement->env->catalog, character->space) ||
        !is_in_bounds(movement, character->space, character->root.position)) {
        respawn(movement, character, "content no longer has their place");
    }
}

static void dig_out(Movement *movement, Character *character) {
    Root root = character->root;
    if (!movement_find_room(movement, character->space, &root.position)) {
        respawn(movement, character, "nobody can stand at their place");
    } else if (!position_equal(root.position, character->root.position)) {
        movement_jump(movement, character, character->space, root, "teleport");
    }
}

void movement_rescue(Movement *movement, Character *character) {
    keep_in_bounds(movement, character);
    dig_out(movement, character);
}

void movement_adopt(Movement *movement, Character *character) {
    keep_in_bounds(movement, character);
    reset_footing(movement, character);
    movement->movers[character->slot].may_be_stuck = true;
    movement->any_may_be_stuck = true;
}

static void finish_adopting(Movement *movement, Character *character) {
    Mover *mover = &movement->movers[character->slot];
    const Collider *collider = collider_of(movement, character);
    bool is_due = mover->may_be_stuck && collider->mesh;
    mover->may_be_stuck = false;
    // One with nothing under them and nothing over them may be in the middle of a jump.
    Position feet = character->root.position;
    if (is_due && (!isinf(collision_headroom(collider, feet)) || collision_drop(collider, &feet))) {
        dig_out(movement, character);
    }
}

// Returns whether any are left.
static bool finish_adopting_some(Movement *movement) {
    movement->rescue_work = 0;
    for (size_t i = 0; i < movement->roster->online.count; i++) {
        if (movement->rescue_work >= RESCUE_WORK_PER_UPDATE_MAX) {
            return true;
        }
        finish_adopting(movement, movement->roster->online.items[i]);
    }
    return false;
}

// --- Moves. ---

static StrideVerdict judge(Movement *movement, const Character *character, Position to,
                           uint32_t moves_missed) {
    const GameRules *rules = &movement->env->rules;
    const Collider *collider = collider_of(movement, character);
    Mover *mover = &movement->movers[character->slot];
    uint64_t now_us = movement->env->now_us;
    double earned_m = (double)(now_us - mover->allowance_us) / US_PER_S * speed_m_per_s(rules);
    double allowance_m = MIN_OF(mover->allowance_m + earned_m, allowance_max_m(rules));

    double cost_m = position_distance_m(character->root.position, to);
    StrideVerdict verdict = cost_m <= allowance_m ? STRIDE_ALLOWED : STRIDE_TOO_LONG;
    if (collider->mesh) {
        Stride stride = {.from = character->root.position,
                         .to = to,
                         .moves_missed = moves_missed,
                         .now_us = now_us,
                         .speed_m_per_s = (float)speed_m_per_s(rules),
                         .hop_m = rules->hop_max_m,
                         .allowance_m = (float)allowance_m,
                         .all_searches = &movement->searches};
        verdict = collision_judge(collider, &mover->footing, &stride, &cost_m);
    }
    if (verdict == STRIDE_ALLOWED) {
        // The lost moves would have spent what was earned meanwhile, and left the savings alone.
        double late_m = MIN_OF(earned_m, speed_m_per_s(rules) * MOVE_JITTER_MS / 1000.0);
        double funds_m = MAX_OF(allowance_m, moves_missed > 0 ? mover->allowance_m + late_m : 0);
        mover->allowance_m = MIN_OF(funds_m - cost_m, allowance_max_m(rules));
        mover->allowance_us = now_us;
    }
    return verdict;
}

static void refuse(Movement *movement, const Character *character, RefusalReason reason) {
    movement->moves_refused++;
    character_refuse(movement->env, character, MESSAGE_MOVE, refusal_of(reason));
}

static void put_back(Movement *movement, const Character *character, RefusalReason reason) {
    refuse(movement, character, reason);
    send_placed(movement, character, "correction", 0);
}

// To put them back would leave them in the air. With no floor to put them on, they have fallen off
// the world, which is no offence.
static void put_down(Movement *movement, Character *character, RefusalReason reason) {
    Root root = character->root;
    if (!collision_drop(collider_of(movement, character), &root.position) ||
        !is_in_bounds(movement, character->space, root.position)) {
        respawn(movement, character, "they fell off the world");
        return;
    }
    step_to(movement, character, root);
    reset_footing(movement, character);
    put_back(movement, character, reason);
}

static void take_move(Movement *movement, Character *character, Root root, uint32_t moves_missed) {
    if (!is_in_bounds(movement, character->space, root.position)) {
        int32_t lowest_mm =
            catalog_space_bounds(&movement->env->catalog, character->space).min.mm[1];
        if (collider_of(movement, character)->mesh && root.position.mm[1] < lowest_mm) {
            put_down(movement, character, REFUSAL_OUT_OF_BOUNDS);
        } else {
            put_back(movement, character, REFUSAL_OUT_OF_BOUNDS);
        }
        return;
    }
    switch (judge(movement, character, root.position, moves_missed)) {
    case STRIDE_ALLOWED:
        step_to(movement, character, root);
        break;
    case STRIDE_TOO_LONG:
        put_back(movement, character, REFUSAL_TOO_FAST);
        break;
    case STRIDE_BLOCKED:
        put_back(movement, character, REFUSAL_BLOCKED);
        break;
    case STRIDE_FLYING:
    case STRIDE_FELL_OUT:
        put_down(movement, character, REFUSAL_FLYING);
        break;
    }
}

void movement_move(Movement *movement, Character *character, const MoveMessage *move) {
    Mover *mover = &movement->movers[character->slot];
    finish_adopting(movement, character);
    int16_t ahead = (int16_t)(move->sequence - mover->sequence);
    bool is_current = move->placement == mover->placement;
    if (mover->has_sequence && (!is_current || ahead <= 0)) {
        return;
    }
    // Moves from before a placement are counted too, so that they do not look lost afterwards.
    mover->sequence = is_current || ahead > 0 ? move->sequence : mover->sequence;
    if (is_current) {
        mover->has_sequence = true;
        take_move(movement, character, move->root, ahead > 0 ? (uint32_t)ahead - 1 : 0);
    }
}

uint64_t movement_update(Movement *movement) {
    Environment *env = movement->env;
    movement->any_may_be_stuck = movement->any_may_be_stuck && finish_adopting_some(movement);
    if (movement->any_may_be_stuck) {
        return env->now_us;
    }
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
