#include "server/game/gathering/swinging.h"

#include "server/game/game_limits.h"
#include "server/game/gathering/swing.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

// A resource that a swing could land on, with all that it takes to judge one.
typedef struct {
    uint32_t resource_id;
    float shortfall_m;
    SwingTool tool;
    SwingTarget target;
} Aim;

struct Swinger {
    Aim aims[SWING_TARGETS_MAX]; // the nearest first
    uint32_t aim_count;
    Root aimed_from;
    uint64_t aim_again_us;
    SwingTrack track;
};

void swinging_free(Swinging *swinging) {
    for (size_t slot = 0; slot < PEERS_MAX; slot++) {
        free(swinging->swingers[slot]);
    }
}

void swinging_adopt(Swinging *swinging) {
    const Content *content = swinging->env->catalog.content;
    swinging->content_accepts = false;
    for (size_t i = 0; i < content->kinds.count; i++) {
        swinging->content_accepts |= content->kinds.items[i].accepts_swings;
    }
}

void swinging_leave(Swinging *swinging, uint16_t slot) {
    free(swinging->swingers[slot]);
    swinging->swingers[slot] = NULL;
}

void swinging_follow(Swinging *swinging, const Character *character, bool jumped) {
    uint16_t slot = character->slot;
    Position position = character->root.position;
    // Nobody in a headset stands still to the millimetre.
    if (!jumped && position_distance_m(swinging->stood_at[slot], position) * 1000 < SWING_SWAY_MM) {
        return;
    }
    swinging->stood_at[slot] = position;
    swinging->reach_wanted_us[slot] = swinging->env->now_us + SWING_STILL_MS * US_PER_MS;
    if (swinging->swingers[slot]) {
        swinging->swingers[slot]->aim_again_us = 0;
    }
}

bool swinging_wants_reach(const Swinging *swinging, uint16_t slot) {
    return (swinging->env->rules.accept_swings || swinging->content_accepts) &&
           swinging->env->now_us >= swinging->reach_wanted_us[slot];
}

// --- Aiming. It is done now and then, so that a pose costs no search and no choice of tool. ---

typedef struct {
    const Environment *env;
    const Character *character;
    const Reach *reach;
    Aim aims[SWING_TARGETS_MAX];
    uint32_t aim_count;
} AimSearch;

// Keeps the nearest, in order.
static void offer(AimSearch *search, const Aim *aim) {
    uint32_t at = search->aim_count;
    if (at == SWING_TARGETS_MAX && aim->shortfall_m >= search->aims[--at].shortfall_m) {
        return;
    }
    search->aim_count = at + 1;
    for (; at > 0 && search->aims[at - 1].shortfall_m > aim->shortfall_m; at--) {
        search->aims[at] = search->aims[at - 1];
    }
    search->aims[at] = *aim;
}

static SwingTarget target_in_root_space(Root root, Position position, ContentShape shape) {
    SwingTarget target = {.shape = shape};
    for (int axis = 0; axis < 3; axis++) {
        target.base[axis] = (float)(position.mm[axis] - root.position.mm[axis]) / 1000.0f;
    }
    glm_vec3_rotate(target.base, (float)-yaw_to_radians(root.yaw), GLM_YUP);
    return target;
}

// Returns false if the character has nothing to swing at the kind.
static bool choose_tool(const Environment *env, const Character *character, const ContentKind *kind,
                        SwingTool *tool) {
    // A tool that is too hard for the player is swung too, so that they learn why nothing comes.
    ToolChoice tools = gathering_choose_tool(env, character, kind);
    uint32_t item = tools.best != 0 ? tools.best : tools.easiest;
    *tool = (SwingTool){.left_handed = character->left_handed,
                        .body_height_m = (float)character->height_mm / 1000.0f};
    if (item != 0) {
        tool->length_m = catalog_item(&env->catalog, item)->tool.length_m;
        tool->is_weapon =
            inventory_equipped(&character->inventory, GATHER_SLOT_WEAPON).item == item;
    }
    return item != 0 || kind->tool[0] == '\0';
}

static void consider(AimSearch *search, const Resource *resource) {
    const ContentKind *kind = catalog_kind(&search->env->catalog, resource->kind);
    Aim aim = {.resource_id = resource->entity.id};
    if (!(search->env->rules.accept_swings || kind->accepts_swings) ||
        !choose_tool(search->env, search->character, kind, &aim.tool)) {
        return;
    }
    aim.target =
        target_in_root_space(search->character->root, resource->entity.position, kind->shape);
    aim.shortfall_m = swing_shortfall_m(search->reach, &aim.tool, &aim.target);
    if (aim.shortfall_m <= SWING_LUNGE_MM / 1000.0f) {
        offer(search, &aim);
    }
}

static bool search_chunk(void *context, Chunk *chunk) {
    AimSearch *search = context;
    for (size_t i = 0; i < chunk->entities.count; i++) {
        const Entity *entity = chunk->entities.items[i];
        if (entity->type == &RESOURCE_TYPE &&
            character_reaches(search->env, search->character, entity->space, entity->position)) {
            consider(search, (const Resource *)entity);
        }
    }
    return true;
}

// Returns whether there is anything to swing at.
static bool take_aim(Swinging *swinging, const Character *character, const Reach *reach) {
    const Environment *env = swinging->env;
    AimSearch search = {.env = env, .character = character, .reach = reach};
    GridCircle circle = {character->space, character->root.position, env->catalog.content->reach_m};
    grid_visit(swinging->grid, &circle, search_chunk, &search);
    uint64_t again_us = env->now_us + SWING_AIM_INTERVAL_MS * US_PER_MS;
    if (search.aim_count == 0) {
        swinging->reach_wanted_us[character->slot] = again_us;
        return false;
    }
    if (!swinging->swingers[character->slot]) {
        swinging->swingers[character->slot] = memory_alloc(1, sizeof(Swinger));
    }
    Swinger *swinger = swinging->swingers[character->slot];
    memcpy(swinger->aims, search.aims, sizeof swinger->aims);
    swinger->aim_count = search.aim_count;
    swinger->aimed_from = character->root;
    swinger->aim_again_us = again_us;
    return true;
}

// Targets are kept in root space, so they are stale once the root has turned or drifted.
static bool is_aimed(const Swinging *swinging, const Character *character) {
    const Swinger *swinger = swinging->swingers[character->slot];
    return swinger && swinging->env->now_us < swinger->aim_again_us &&
           swinger->aimed_from.yaw == character->root.yaw &&
           position_distance_m(swinger->aimed_from.position, character->root.position) * 1000 <
               SWING_AIM_DRIFT_MM;
}

// --- Striking. ---

// The resource of the session comes first, so that a stroke through two does not switch.
static const Resource *find_struck(const Gathering *gathering, const Swinger *swinger,
                                   uint16_t slot) {
    const Resource *struck = NULL;
    for (uint32_t i = 0; i < swinger->aim_count; i++) {
        const Aim *aim = &swinger->aims[i];
        if (!swing_lands(&swinger->track, &aim->tool, &aim->target)) {
            continue;
        }
        const Resource *resource = resources_find(gathering->resources, aim->resource_id);
        if (resource && resource->respawn_tick == 0 &&
            (!struck || resource == gathering->sessions[slot].resource)) {
            struck = resource;
        }
    }
    return struck;
}

static void land(Swinging *swinging, Character *character, uint32_t resource_id) {
    const Environment *env = swinging->env;
    if (!character_may_act(env, character)) {
        return;
    }
    swinging->swings++;
    Message landed = {MESSAGE_SWING_LANDED, .swing_landed = {resource_id}};
    character_notify(env, character, &landed, 0);
    Message request = {MESSAGE_RESOURCE_GATHER, .resource_gather = {resource_id}};
    if (env->observer.allows &&
        !env->observer.allows(env->observer.context, character->slot, &request)) {
        return;
    }
    Refusal refusal = env->journal->failing
                          ? refusal_of(REFUSAL_STORAGE)
                          : gathering_start(swinging->gathering, character, resource_id, true);
    if (refusal.reason) {
        character_refuse(env, character, MESSAGE_RESOURCE_GATHER, refusal);
    }
}

void swinging_take_reach(Swinging *swinging, Character *character, const Reach *reach) {
    if (!swinging_wants_reach(swinging, character->slot) ||
        (!is_aimed(swinging, character) && !take_aim(swinging, character, reach))) {
        return;
    }
    Swinger *swinger = swinging->swingers[character->slot];
    swing_record(&swinger->track, reach);
    const Resource *struck = find_struck(swinging->gathering, swinger, character->slot);
    if (struck) {
        swing_restart(&swinger->track);
        land(swinging, character, struck->entity.id);
    }
}
