#include "gatherbot/repl/parts.h"

#include "base/humanoid.h"

#include <math.h>

static const char *const HAND_NAMES[GATHER_HAND_COUNT] = {"left", "right"};

static double tidy(float value) {
    // Adding 0 turns -0 into 0.
    return round(value * 1e6) / 1e6 + 0.0;
}

void parts_add_float(cJSON *json, const char *name, float value) {
    cJSON_AddNumberToObject(json, name, tidy(value));
}

static void add_floats(cJSON *json, const char *name, const float *values, int count) {
    cJSON *array = cJSON_AddArrayToObject(json, name);
    for (int i = 0; i < count; i++) {
        cJSON_AddItemToArray(array, cJSON_CreateNumber(tidy(values[i])));
    }
}

static void add_position(cJSON *json, const double position[3]) {
    cJSON_AddItemToObject(json, "position", cJSON_CreateDoubleArray(position, 3));
}

static void add_transform(cJSON *json, const GatherTransform *transform) {
    add_floats(json, "position", transform->position, 3);
    add_floats(json, "rotation", transform->rotation, 4);
}

void parts_add_id(cJSON *json, const char *name, const GatherClient *client, GatherTable table,
                  uint32_t number) {
    if (number == 0) {
        cJSON_AddNullToObject(json, name);
    } else {
        cJSON_AddStringToObject(json, name, gather_catalog_id(client, table, number));
    }
}

void parts_add_place(cJSON *json, const double position[3], float yaw) {
    add_position(json, position);
    parts_add_float(json, "yaw", yaw);
}

void parts_add_welcome(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    cJSON_AddStringToObject(json, "name", event->text);
    cJSON_AddStringToObject(json, "serverName", gather_session(client)->server_name);
}

void parts_add_settings(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    (void)client;
    const GatherSession *session = event->session;
    cJSON_AddBoolToObject(json, "bUseLegacyHandPose", session->use_legacy_hand_pose);
    cJSON_AddNumberToObject(json, "tickMs", session->tick_ms);
    parts_add_float(json, "viewRange", session->view_range_m);
    parts_add_float(json, "speedMax", session->speed_max_m_per_s);
    parts_add_float(json, "hopMax", session->hop_max_m);
}

void parts_add_topic(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    (void)client;
    cJSON_AddStringToObject(json, "topic", event->reason);
}

void parts_add_placement(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    cJSON_AddStringToObject(json, "cause", event->reason);
    parts_add_id(json, "space", client, GATHER_TABLE_SPACES, event->space);
}

void parts_add_player(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    (void)client;
    const GatherPlayer *player = event->player;
    cJSON_AddStringToObject(json, "name", player->name);
    parts_add_place(json, player->position, player->yaw);
    cJSON_AddStringToObject(json, "avatar", player->avatar);
    parts_add_float(json, "height", player->height_m);
    cJSON_AddBoolToObject(json, "leftHanded", player->left_handed);
}

void parts_add_equipment(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    cJSON *equipment = cJSON_AddObjectToObject(json, "equipment");
    for (uint32_t i = 0; i < event->player->equipment_count; i++) {
        const GatherStack *stack = &event->player->equipment[i];
        parts_add_id(equipment, gather_catalog_id(client, GATHER_TABLE_SLOTS, stack->slot), client,
                     GATHER_TABLE_ITEMS, stack->item);
    }
}

void parts_add_cosmetics(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    cJSON *ids = cJSON_AddArrayToObject(json, "cosmeticIds");
    for (uint32_t i = 0; i < event->player->cosmetic_count; i++) {
        const char *id =
            gather_catalog_id(client, GATHER_TABLE_COSMETICS, event->player->cosmetics[i]);
        cJSON_AddItemToArray(ids, cJSON_CreateString(id));
    }
}

static void add_grips(cJSON *json, const GatherClient *client,
                      const GatherGrip grips[GATHER_HAND_COUNT]) {
    cJSON *both = cJSON_AddObjectToObject(json, "grips");
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        uint32_t holds = grips[hand].holds;
        if (holds != GATHER_GRIP_NONE) {
            cJSON *grip = cJSON_AddObjectToObject(both, HAND_NAMES[hand]);
            const char *slot = gather_catalog_id(client, GATHER_TABLE_SLOTS, holds);
            cJSON_AddStringToObject(grip, "holds", holds == GATHER_GRIP_TOOL ? "tool" : slot);
            add_transform(grip, &grips[hand].offset);
        }
    }
}

static bool has_bone(const GatherBodyPose *body, GatherBone bone) {
    if (bone >= GATHER_BONE_LEFT_EYE) {
        return body->parts & GATHER_POSE_FACE;
    }
    if (bone > GATHER_BONE_RIGHT_TOES) {
        return body->parts & GATHER_POSE_FINGERS;
    }
    return bone < GATHER_BONE_LEFT_TOES || body->parts & GATHER_POSE_TOES;
}

void parts_add_body(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    const GatherBodyPose *body = event->body;
    cJSON_AddNumberToObject(json, "sequence", event->sequence);
    cJSON_AddBoolToObject(json, "lost", !body);
    cJSON *bones = cJSON_AddObjectToObject(json, "bones");
    if (!body) {
        return;
    }
    for (GatherBone bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        if (has_bone(body, bone)) {
            add_floats(bones, humanoid_bone(bone)->name, body->rotations[bone], 4);
        }
    }
    cJSON_AddNumberToObject(json, "timeMs", event->time_ms);
    add_floats(json, "hips", body->hips, 3);
    add_floats(json, "head", body->head, 3);
    cJSON *hands = cJSON_AddObjectToObject(json, "hands");
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        add_floats(hands, HAND_NAMES[hand], body->hands[hand], 3);
    }
    add_grips(json, client, body->grips);
}

void parts_add_hands(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    const GatherHandPose *hands = event->hands;
    cJSON_AddBoolToObject(json, "drawn", hands->drawn);
    cJSON_AddBoolToObject(json, "handsActive", hands->hands_active);
    // Word of a change of state has no head, and no places for its hands.
    if (!hands->head_active) {
        return;
    }
    add_transform(cJSON_AddObjectToObject(json, "head"), &hands->head);
    cJSON *palms = cJSON_AddObjectToObject(json, "palms");
    for (int hand = 0; hands->hands_active && hand < GATHER_HAND_COUNT; hand++) {
        add_transform(cJSON_AddObjectToObject(palms, HAND_NAMES[hand]), &hands->palms[hand]);
    }
    add_grips(json, client, hands->grips);
}

void parts_add_resource(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    parts_add_id(json, "kind", client, GATHER_TABLE_KINDS, event->resource->kind);
    add_position(json, event->resource->position);
    cJSON_AddBoolToObject(json, "depleted", event->resource->depleted);
}

void parts_add_ground_item(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    const GatherGroundItem *item = event->ground_item;
    cJSON_AddNumberToObject(json, "groundItemId", item->id);
    parts_add_id(json, "itemId", client, GATHER_TABLE_ITEMS, item->item);
    cJSON_AddNumberToObject(json, "quantity", item->quantity);
    add_position(json, item->position);
}

void parts_add_fixture(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    const GatherFixture *fixture = event->fixture;
    cJSON_AddNumberToObject(json, "fixtureId", fixture->id);
    cJSON_AddStringToObject(json, "kind", fixture->type);
    cJSON_AddStringToObject(json, "name", fixture->name);
    add_position(json, fixture->position);
    parts_add_id(json, "leadsTo", client, GATHER_TABLE_SPACES, fixture->leads_to);
}

void parts_add_bag_index(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    (void)client;
    cJSON_AddNumberToObject(json, "index", event->slot);
}

void parts_add_ownership(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    parts_add_id(json, "cosmeticId", client, GATHER_TABLE_COSMETICS, event->cosmetic);
    cJSON_AddBoolToObject(json, "owned", event->quantity != 0);
}
