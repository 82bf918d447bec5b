#include "server/game/gathering/swinging.h"

#include "server/game/character/equipping.h"
#include "server/game/gathering/tools.h"
#include "server/game/requests.h"
#include "server/game/state.h"
#include "server/game/tell.h"

#include <cglm/cglm.h>
#include <string.h>

bool swinging_is_accepted(const Game *game, const ContentKind *kind) {
    return game->rules.accept_swings || kind->accepts_swings;
}

void swinging_unsettle(Game *game, const Player *player) {
    game->reach_wanted_us[player->slot] = game->now_us + SWING_STILL_MS * US_PER_MS;
    if (player->swinging) {
        player->swinging->aim_again_us = 0;
    }
}

bool swinging_wants_reach(const Game *game, uint16_t slot) {
    return (game->rules.accept_swings || game->content_accepts_swings) &&
           game->now_us >= game->reach_wanted_us[slot];
}

// --- Aiming. It is done now and then, so that a pose costs no search and no choice of tool. ---

typedef struct {
    const Game *game;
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
static bool choose_tool(const Game *game, const Character *character, const ContentKind *kind,
                        SwingTool *tool) {
    // A tool that is too hard for the player is swung too, so that they learn why nothing comes.
    ToolChoice tools = tools_choose(game, character, kind);
    uint32_t item = tools.best != 0 ? tools.best : tools.easiest;
    *tool = (SwingTool){.left_handed = character->left_handed,
                        .body_height_m = (float)character->height_mm / 1000.0f};
    if (item != 0) {
        tool->length_m = tools_get(game, item)->length_m;
        tool->is_weapon = equipping_get(character, GATHER_SLOT_WEAPON).item == item;
    }
    return item != 0 || kind->tool[0] == '\0';
}

static void consider(AimSearch *search, const Resource *resource) {
    const ContentKind *kind = catalog_kind(&search->game->catalog, resource->kind);
    Aim aim = {.resource_id = resource->thing.id};
    if (!swinging_is_accepted(search->game, kind) ||
        !choose_tool(search->game, search->character, kind, &aim.tool)) {
        return;
    }
    aim.target =
        target_in_root_space(search->character->root, resource->thing.position, kind->shape);
    aim.shortfall_m = swing_shortfall_m(search->reach, &aim.tool, &aim.target);
    if (aim.shortfall_m <= SWING_LUNGE_MM / 1000.0f) {
        offer(search, &aim);
    }
}

static bool search_patch(void *context, Patch *patch) {
    AimSearch *search = context;
    for (size_t i = 0; i < patch->things.count; i++) {
        const Thing *thing = patch->things.items[i];
        if (thing->type == &RESOURCE_TYPE &&
            movement_reaches(search->game, search->character, thing->space, thing->position)) {
            consider(search, (const Resource *)thing);
        }
    }
    return true;
}

// Returns whether there is anything to swing at.
static bool take_aim(Game *game, Player *player, const Reach *reach) {
    const Character *character = player->character;
    AimSearch search = {.game = game, .character = character, .reach = reach};
    Vicinity vicinity = {character->space, character->root.position, game->content->reach_m};
    patches_visit(&game->scenery.patches, &vicinity, search_patch, &search);
    uint64_t again_us = game->now_us + SWING_AIM_INTERVAL_MS * US_PER_MS;
    if (search.aim_count == 0) {
        game->reach_wanted_us[player->slot] = again_us;
        return false;
    }
    if (!player->swinging) {
        player->swinging = memory_alloc(1, sizeof *player->swinging);
    }
    Swinging *swinging = player->swinging;
    memcpy(swinging->aims, search.aims, sizeof swinging->aims);
    swinging->aim_count = search.aim_count;
    swinging->aimed_yaw = character->root.yaw;
    swinging->aim_again_us = again_us;
    return true;
}

// --- Striking. ---

// The resource of the session comes first, so that a stroke through two does not switch.
static const Resource *find_struck(const Game *game, const Player *player) {
    const Swinging *swinging = player->swinging;
    const Resource *struck = NULL;
    for (uint32_t i = 0; i < swinging->aim_count; i++) {
        const Aim *aim = &swinging->aims[i];
        if (!swing_lands(&swinging->track, &aim->tool, &aim->target)) {
            continue;
        }
        const Resource *resource = resources_find(game, aim->resource_id);
        if (resource && resource->respawn_tick == 0 &&
            (!struck || resource == player->session.resource)) {
            struck = resource;
        }
    }
    return struck;
}

static void land(Game *game, Player *player, uint32_t resource_id) {
    swing_restart(&player->swinging->track);
    Refusal refusal = requests_admit(game, player, true, true);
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
    const Swinging *swinging = player->swinging;
    bool is_aimed = swinging && game->now_us < swinging->aim_again_us &&
                    swinging->aimed_yaw == player->character->root.yaw;
    if (!swinging_wants_reach(game, player->slot) ||
        (!is_aimed && !take_aim(game, player, reach))) {
        return;
    }
    swing_record(&player->swinging->track, reach);
    const Resource *struck = find_struck(game, player);
    if (struck) {
        land(game, player, struck->thing.id);
    }
}
