#include "server/game/gathering/swinging.h"

#include "server/game/character/equipping.h"
#include "server/game/gathering/tools.h"
#include "server/game/requests.h"
#include "server/game/state.h"
#include "server/game/tell.h"

#include <cglm/cglm.h>

bool swinging_is_accepted(const Game *game, const ContentKind *kind) {
    return game->rules.accept_swings || kind->accepts_swings;
}

static bool targets_are_stale(const Game *game, const Player *player) {
    uint64_t searched_us = player->swinging.searched_us;
    return searched_us <= player->movement.arrived_us ||
           game->now_us - searched_us >= SWING_TARGETS_REFRESH_MS * US_PER_MS;
}

bool swinging_wants_reach(const Game *game, const Player *player) {
    return (game->rules.accept_swings || game->content_accepts_swings) &&
           game->now_us - player->movement.arrived_us >= SWING_STILL_MS * US_PER_MS &&
           (player->swinging.target_count > 0 || targets_are_stale(game, player));
}

typedef struct {
    const Game *game;
    Vicinity reach;
    Swinging *swinging;
    double distances_m[SWING_TARGETS_MAX];
} TargetSearch;

// Keeps the targets in order of distance.
static void offer_target(TargetSearch *search, uint32_t resource_id, double distance_m) {
    Swinging *swinging = search->swinging;
    uint32_t at = swinging->target_count;
    if (at == SWING_TARGETS_MAX && distance_m >= search->distances_m[--at]) {
        return;
    }
    swinging->target_count = at + 1;
    for (; at > 0 && search->distances_m[at - 1] > distance_m; at--) {
        swinging->targets[at] = swinging->targets[at - 1];
        search->distances_m[at] = search->distances_m[at - 1];
    }
    swinging->targets[at] = resource_id;
    search->distances_m[at] = distance_m;
}

static bool search_patch(void *context, Patch *patch) {
    TargetSearch *search = context;
    for (size_t i = 0; i < patch->things.count; i++) {
        const Thing *thing = patch->things.items[i];
        double distance_m = position_distance_m(thing->position, search->reach.centre);
        if (thing->type == &RESOURCE_TYPE && distance_m <= search->reach.radius_m &&
            swinging_is_accepted(search->game, catalog_kind(&search->game->catalog,
                                                            ((const Resource *)thing)->kind))) {
            offer_target(search, thing->id, distance_m);
        }
    }
    return true;
}

static void find_targets(const Game *game, Player *player) {
    const Character *character = player->character;
    TargetSearch search = {
        .game = game,
        .reach = {character->space, character->root.position, game->content->reach_m},
        .swinging = &player->swinging};
    player->swinging.target_count = 0;
    player->swinging.searched_us = game->now_us;
    patches_visit(&game->scenery.patches, &search.reach, search_patch, &search);
}

static SwingTarget target_in_root_space(Root root, Position position, ContentShape shape) {
    SwingTarget target = {.shape = shape};
    for (int axis = 0; axis < 3; axis++) {
        target.base[axis] = (float)(position.mm[axis] - root.position.mm[axis]) / 1000.0f;
    }
    glm_vec3_rotate(target.base, (float)-yaw_to_radians(root.yaw), GLM_YUP);
    return target;
}

static bool lands_on(const Game *game, const Player *player, const Resource *resource) {
    if (!resource || resource->respawn_tick != 0) {
        return false;
    }
    const Character *character = player->character;
    const ContentKind *kind = catalog_kind(&game->catalog, resource->kind);
    // A tool that is too hard for the player is swung too, so that they learn why nothing comes.
    ToolChoice tools = tools_choose(game, character, kind);
    uint32_t item = tools.best != 0 ? tools.best : tools.easiest;
    if (!swinging_is_accepted(game, kind) || (item == 0 && kind->tool[0] != '\0')) {
        return false;
    }
    SwingTool tool = {.length_m = item != 0 ? tools_get(game, item)->length_m : 0.0f,
                      .is_weapon =
                          item != 0 && equipping_get(character, GATHER_SLOT_WEAPON).item == item,
                      .left_handed = character->left_handed,
                      .body_height_m = (float)character->height_mm / 1000.0f};
    SwingTarget target =
        target_in_root_space(character->root, resource->thing.position, kind->shape);
    return swing_lands(player->swinging.track, &tool, &target);
}

// The resource of the session comes first, so that a stroke through two does not switch.
static const Resource *find_struck(const Game *game, const Player *player) {
    if (lands_on(game, player, player->session.resource)) {
        return player->session.resource;
    }
    for (uint32_t i = 0; i < player->swinging.target_count; i++) {
        const Resource *resource = resources_find(game, player->swinging.targets[i]);
        if (resource != player->session.resource && lands_on(game, player, resource)) {
            return resource;
        }
    }
    return NULL;
}

static void land(Game *game, Player *player, uint32_t resource_id) {
    swing_restart(player->swinging.track);
    Refusal refusal = requests_admit(game, player);
    if (refusal == REFUSAL_RATE) {
        return;
    }
    game->counters.swings++;
    Message landed = {MESSAGE_SWING_LANDED, .swing_landed = {resource_id}};
    tell_player(game, player->character, &landed, 0);
    Ruling ruling = refusal ? ruling_of(refusal) : session_start(game, player, resource_id, true);
    if (ruling.refusal) {
        tell_refusal(game, player, MESSAGE_RESOURCE_GATHER, &ruling);
    }
}

void swinging_take_reach(Game *game, Player *player, const Reach *reach) {
    Swinging *swinging = &player->swinging;
    if (!swinging_wants_reach(game, player)) {
        return;
    }
    if (targets_are_stale(game, player)) {
        find_targets(game, player);
    }
    if (swinging->target_count == 0) {
        return;
    }
    if (!swinging->track) {
        swinging->track = memory_alloc(1, sizeof *swinging->track);
    }
    swing_record(swinging->track, reach);
    const Resource *struck = find_struck(game, player);
    if (struck) {
        land(game, player, struck->thing.id);
    }
}
