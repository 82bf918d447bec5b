#include "gatherview/show/actor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ELAPSED_MAX_S 1.0f

// Cosmetics are rigid here. One for the limbs is shown on each side.
static const struct {
    const char *slot;
    const char *anchor;
} COSMETIC_ANCHORS[] = {
    {"Head", "head"},         {"Hair", "head"},          {"Face", "head"},
    {"Chest", "spine"},       {"Accessories", "spine"},  {"Arms", "leftHand"},
    {"Arms", "rightHand"},    {"Hands", "leftHand"},     {"Hands", "rightHand"},
    {"Legs", "leftUpperLeg"}, {"Legs", "rightUpperLeg"}, {"Feet", "leftFoot"},
    {"Feet", "rightFoot"},
};

ShownPlayer actor_make(uint32_t player_id, const GatherRigSkeleton *figure) {
    ShownPlayer actor = {
        .player_id = player_id,
        .asset = ASSET_NONE,
        .avatar = gatherrig_avatar_create(figure, NULL, NULL),
        .outfit = gatherrig_outfit_create(NULL),
        .animation = {.time_s = player_id * 0.37}, // or a crowd would chop in step
    };
    memory_require(actor.avatar && actor.outfit);
    return actor;
}

void actor_free(ShownPlayer *actor) {
    gatherrig_avatar_destroy(actor->avatar);
    gatherrig_outfit_destroy(actor->outfit);
    free(actor->things.items);
}

static GatherRigItem describe(const GatherClient *client, const GatherItem *item, uint32_t slot) {
    return (GatherRigItem){
        .size = sizeof(GatherRigItem),
        .id = item->id,
        .slot = gather_catalog_id(client, GATHER_TABLE_SLOTS, slot),
        .slot_number = slot,
        .weapon_type = item->weapon_type,
        .two_handed = item->two_handed,
    };
}

static void dress(ShownPlayer *actor, const GatherPlayer *player, const GatherClient *client) {
    GatherRigItem items[GATHERRIG_EQUIPMENT_MAX];
    int32_t count = 0;
    for (uint32_t index = 0; index < MIN_OF(player->equipment_count, COUNT_OF(items)); index++) {
        const GatherItem *item = gather_item(client, player->equipment[index].item);
        if (item) {
            items[count++] = describe(client, item, player->equipment[index].slot);
        }
    }
    gatherrig_outfit_set_equipment(actor->outfit, items, count, NULL);

    const GatherItem *tool = gather_item(client, player->tool_item);
    if (tool) {
        items[0] = describe(client, tool, player->tool_slot);
    }
    gatherrig_outfit_set_tool(actor->outfit, tool ? &items[0] : NULL, NULL);
    actor->dressed = true;
}

// Tracking reaches true positions by IK. Canned animation has none, and fits the avatar's own size.
static void choose_skeleton(ShownPlayer *actor, const Scene *scene, float height_m, bool tracked) {
    const Asset *asset = assets_at(scene->assets, actor->asset);
    const GatherRigSkeleton *skeleton = asset ? asset->skeleton : scene->figure;
    if (skeleton == actor->skeleton && height_m == actor->def.player_height_m &&
        tracked != actor->def.without_ik) {
        return;
    }
    actor->skeleton = skeleton;
    actor->def = (GatherRigAvatarDef){.size = sizeof actor->def,
                                      .player_height_m = height_m,
                                      .without_ik = !tracked,
                                      .allow_partial_skin = true};
    memory_require(gatherrig_avatar_swap(actor->avatar, skeleton, &actor->def, NULL));
}

static CannedAction action_of(const GatherClient *client, const GatherPlayer *player, bool drawn) {
    const GatherResource *resource = gather_resource(client, player->resource_id);
    const GatherKind *kind = resource ? gather_kind(client, resource->kind) : NULL;
    if (!kind) {
        return drawn ? ACTION_GUARD : ACTION_IDLE;
    }
    if (strcmp(gather_catalog_id(client, GATHER_TABLE_SKILLS, kind->skill), "fishing") == 0) {
        return ACTION_FISH;
    }
    return player->tool_item ? ACTION_SWING : ACTION_PICK;
}

static void animate(ShownPlayer *actor, const GatherPlayer *player, const GatherClient *client,
                    const GatherPresence *presence) {
    uint64_t now_us = gather_now_us(client);
    float elapsed_s = fminf((float)(now_us - actor->shown_us) / (float)US_PER_S, ELAPSED_MAX_S);
    actor->shown_us = now_us;
    animation_advance(&actor->animation, action_of(client, player, presence->drawn),
                      hypotf(presence->velocity[0], presence->velocity[2]), elapsed_s);
}

static void pose(ShownPlayer *actor, const GatherPlayer *player, const GatherPresence *presence,
                 GatherBodyPose *body, const GatherHandPose *hands) {
    bool tracked = presence->driver != GATHER_DRIVER_ANIMATION;
    if (presence->driver == GATHER_DRIVER_HANDS) {
        gatherrig_body_from_hands(hands, body);
        animation_walk(&actor->animation, body);
    } else if (!tracked) {
        animation_pose(&actor->animation, player->height_m, player->left_handed, body);
    }
    gatherrig_outfit_set_drawn(actor->outfit, presence->drawn);
    gatherrig_outfit_set_dominant_hand(actor->outfit,
                                       player->left_handed ? GATHER_HAND_LEFT : GATHER_HAND_RIGHT);
    gatherrig_outfit_set_grips(actor->outfit, tracked ? body->grips : NULL);
    if (tracked) {
        gatherrig_outfit_join_hands(actor->outfit, true, body);
    }
    gatherrig_avatar_place(actor->avatar, presence->position, presence->yaw);
    gatherrig_avatar_pose(actor->avatar, body, NULL);
}

static void hang(ShownPlayer *actor, const Scene *scene, const GatherRigHanging *hanging,
                 FrameThing thing) {
    const Asset *asset =
        assets_at(scene->assets, casting_of(scene->casting, thing.table, thing.number));
    // The page gives a file with no fitting the size of our own model.
    const GatherRigFitting *fitting = asset && asset->fitting.version > 0 ? &asset->fitting : NULL;
    thing.carry = hanging->carry;
    if (gatherrig_hanging_matrix(actor->avatar, hanging, fitting, scene->origin, thing.matrix)) {
        ARRAY_PUSH(&actor->things, thing);
    }
}

static void hang_equipment(ShownPlayer *actor, const Scene *scene) {
    GatherRigHanging hangings[GATHERRIG_HANGINGS_MAX];
    int32_t count = gatherrig_outfit_list(actor->outfit, hangings);
    for (int32_t index = 0; index < count; index++) {
        uint32_t number =
            gather_catalog_find(scene->client, GATHER_TABLE_ITEMS, hangings[index].item);
        hang(actor, scene, &hangings[index],
             (FrameThing){.table = GATHER_TABLE_ITEMS, .number = number});
    }
}

static void hang_cosmetic(ShownPlayer *actor, const Scene *scene, uint32_t number) {
    const GatherCosmetic *cosmetic = gather_cosmetic(scene->client, number);
    for (size_t row = 0; cosmetic && row < COUNT_OF(COSMETIC_ANCHORS); row++) {
        if (strcmp(COSMETIC_ANCHORS[row].slot, cosmetic->slot) == 0) {
            GatherRigHanging hanging = {.item = cosmetic->id,
                                        .slot = cosmetic->slot,
                                        .anchor = COSMETIC_ANCHORS[row].anchor,
                                        .offset.rotation = {0, 0, 0, 1}};
            hang(actor, scene, &hanging,
                 (FrameThing){.table = GATHER_TABLE_COSMETICS, .number = number});
        }
    }
}

void actor_show(ShownPlayer *actor, const GatherPlayer *player, const Scene *scene, Buffer *frame) {
    GatherPresence presence = scene->self;
    GatherBodyPose body = {.size = sizeof body};
    GatherHandPose hands = *scene->self_hands;
    if (player->id != gather_session(scene->client)->player_id &&
        !gather_present(scene->client, player->id, &presence, &body, &hands)) {
        return;
    }
    if (!actor->dressed) {
        dress(actor, player, scene->client);
    }
    choose_skeleton(actor, scene, player->height_m, presence.driver != GATHER_DRIVER_ANIMATION);
    animate(actor, player, scene->client, &presence);
    pose(actor, player, &presence, &body, &hands);

    actor->things.count = 0;
    hang_equipment(actor, scene);
    for (uint32_t index = 0; index < player->cosmetic_count; index++) {
        hang_cosmetic(actor, scene, player->cosmetics[index]);
    }

    FrameBody shown = {.player_id = player->id,
                       .asset = actor->asset,
                       .driver = presence.driver,
                       .drawn = presence.drawn,
                       .yaw = presence.yaw};
    for (int axis = 0; axis < 3; axis++) {
        shown.position[axis] = (float)(presence.position[axis] - scene->origin[axis]);
    }
    frame_append_body(frame, shown, actor->avatar, actor->skeleton, scene->origin, &actor->things);
}
