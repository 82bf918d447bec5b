// One player as they are shown: libgatherrig poses their avatar, moves its face and hangs their
// things on it. A frame takes one call, and gives one run of floats.
#include "base/humanoid.h"
#include "base/memory.h"
#include "base/text.h"
#include "javascript/wasm/rig/animation.h"
#include "javascript/wasm/rig/exports.h"

#include <cglm/vec3.h>
#include <math.h>
#include <string.h>

#define ELAPSED_MAX_S 1.0f
#define FIGURE_HEAD_M 0.25f // from its joint to its top, as the figure is drawn
#define HEAD_MIN_M 0.1f     // for an avatar whose head has no mesh

enum {
    MATRIX_SIZE = 16,
    FIGURE_BONES = GATHER_BONE_RIGHT_FOOT + 1,
    NO_WEAR = -1 // an arrow that is no item
};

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

// An item, the tool or a cosmetic.
typedef struct {
    char id[GATHERRIG_NAME_SIZE];
    char slot[GATHERRIG_NAME_SIZE];
    bool is_cosmetic;
    GatherRigFitting fitting; // of version 0 if it has none
} Wear;

// The size and proportions of an avatar, as it is worn.
typedef struct {
    int32_t bone_count;
    int32_t head;
    float neck_m; // the height of the head's joint, in model space
    float scale;  // from there to the world
} Build;

struct Actor {
    GatherPresence presence;
    GatherBodyPose body;
    GatherHandPose hands;
    GatherFace face;
    double origin[3];

    const AvatarFile *file;
    Build build;
    float figure_neck_m;
    GatherRigAvatarDef def;
    GatherRigAvatar *avatar;
    GatherRigOutfit *outfit;
    bool left_handed;
    Animation animation;
    GatherFace weighed_face;
    ARRAY(Wear) wears;
    ARRAY(float) out;
    float anchor[MATRIX_SIZE];
};

static Build measure(const GatherRigAvatar *avatar, const GatherRigSkeleton *skeleton) {
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(skeleton, &info);
    int32_t index = gatherrig_skeleton_humanoid(skeleton, GATHER_BONE_HEAD);
    GatherRigBone head = {.size = sizeof head};
    gatherrig_skeleton_bone(skeleton, index, &head);
    float scene[MATRIX_SIZE];
    gatherrig_avatar_scene_matrix(avatar, NULL, scene);
    return (Build){info.bone_count, index, head.position[1], glm_vec3_norm(scene) / info.scale};
}

Actor *actor_create(const AvatarFile *figure, double phase_s) {
    Actor *actor = memory_alloc(1, sizeof *actor);
    actor->file = figure;
    actor->def = (GatherRigAvatarDef){.size = sizeof actor->def, .allow_partial_skin = true};
    actor->avatar = gatherrig_avatar_create(figure->skeleton, &actor->def, NULL);
    actor->outfit = gatherrig_outfit_create(NULL);
    actor->animation = (Animation){.time_s = phase_s, .weights[ACTION_IDLE] = 1};
    memory_require(actor->avatar && actor->outfit);
    actor->build = measure(actor->avatar, figure->skeleton);
    actor->figure_neck_m = actor->build.neck_m;
    return actor;
}

void actor_destroy(Actor *actor) {
    gatherrig_avatar_destroy(actor->avatar);
    gatherrig_outfit_destroy(actor->outfit);
    free(actor->wears.items);
    free(actor->out.items);
    free(actor);
}

void *actor_input(Actor *actor, int part) {
    return (void *[]){&actor->presence, &actor->body, &actor->hands, &actor->face,
                      actor->origin}[part];
}

JsValue actor_set_looks(Actor *actor, const AvatarFile *file, float height_m, bool left_handed) {
    GatherRigAvatarDef def = actor->def;
    def.player_height_m = height_m;
    GatherRigError error;
    if (!gatherrig_avatar_swap(actor->avatar, file->skeleton, &def, &error)) {
        return js_text(error.message);
    }
    actor->file = file;
    actor->build = measure(actor->avatar, file->skeleton);
    actor->weighed_face.size = 0;
    actor->def = def;
    actor->left_handed = left_handed;
    gatherrig_outfit_set_dominant_hand(actor->outfit,
                                       left_handed ? GATHER_HAND_LEFT : GATHER_HAND_RIGHT);
    return JS_NULL;
}

static GatherRigItem read_item(JsValue wear) {
    return (GatherRigItem){.size = sizeof(GatherRigItem),
                           .id = js_to_text(js_member(wear, "id")),
                           .slot = js_to_text(js_member(wear, "slot")),
                           .slot_number = (uint32_t)js_to_number(js_member(wear, "slotNumber")),
                           .weapon_type = js_to_text(js_member(wear, "weaponType")),
                           .two_handed = js_to_bool(js_member(wear, "twoHanded")) == 1};
}

JsValue actor_dress(Actor *actor, JsValue wears) {
    GatherRigItem equipment[GATHERRIG_EQUIPMENT_MAX];
    int32_t equipment_count = 0;
    GatherRigItem tool = {0};
    actor->wears.count = 0;
    gatherrig_outfit_set_equipment(actor->outfit, equipment, 0, NULL);
    gatherrig_outfit_set_tool(actor->outfit, NULL, NULL);
    for (int32_t i = 0; i < js_length(wears); i++) {
        JsValue given = js_element(wears, i);
        GatherRigItem item = read_item(given);
        const char *role = js_to_text(js_member(given, "role"));
        Wear wear = {.is_cosmetic = strcmp(role, "cosmetic") == 0};
        text_copy(wear.id, sizeof wear.id, item.id);
        text_copy(wear.slot, sizeof wear.slot, item.slot);
        uintptr_t fitting = (uintptr_t)js_to_number(js_member(given, "fitting"));
        if (fitting) {
            wear.fitting = *(const GatherRigFitting *)fitting; // NOLINT(performance-no-int-to-ptr)
        }
        ARRAY_PUSH(&actor->wears, wear);
        if (strcmp(role, "tool") == 0) {
            tool = item;
        } else if (!wear.is_cosmetic && equipment_count < GATHERRIG_EQUIPMENT_MAX) {
            equipment[equipment_count++] = item;
        }
    }
    GatherRigError error;
    bool dressed =
        gatherrig_outfit_set_equipment(actor->outfit, equipment, equipment_count, &error) &&
        gatherrig_outfit_set_tool(actor->outfit, tool.size ? &tool : NULL, &error);
    return dressed ? JS_NULL : js_text(error.message);
}

// --- Posing. ---

static float height_of(const Actor *actor) {
    return actor->def.player_height_m > 0 ? actor->def.player_height_m : HUMANOID_HEIGHT_M;
}

static void make_body(Actor *actor, int action, float elapsed_s) {
    const GatherPresence *presence = &actor->presence;
    CannedAction canned = action == ACTION_IDLE && presence->drawn ? ACTION_GUARD : action;
    animation_advance(&actor->animation, canned,
                      hypotf(presence->velocity[0], presence->velocity[2]),
                      fmaxf(fminf(elapsed_s, ELAPSED_MAX_S), 0));
    if (presence->driver == GATHER_DRIVER_HANDS) {
        actor->body.size = sizeof actor->body;
        gatherrig_body_from_hands(&actor->hands, &actor->body);
        animation_walk(&actor->animation, &actor->body);
    } else if (presence->driver == GATHER_DRIVER_ANIMATION && action == ACTION_COUNT) {
        humanoid_rest_pose(&actor->body);
    } else if (presence->driver == GATHER_DRIVER_ANIMATION) {
        animation_pose(&actor->animation, height_of(actor), actor->left_handed, &actor->body);
    }
}

static void pose(Actor *actor) {
    // Tracking reaches true positions by IK. Canned animation has none, and fits the avatar's size.
    bool tracked = actor->presence.driver != GATHER_DRIVER_ANIMATION;
    if (actor->def.without_ik == tracked) {
        actor->def.without_ik = !tracked;
        memory_require(
            gatherrig_avatar_swap(actor->avatar, actor->file->skeleton, &actor->def, NULL));
    }
    gatherrig_outfit_set_drawn(actor->outfit, actor->presence.drawn);
    gatherrig_outfit_set_grips(actor->outfit, tracked ? actor->body.grips : NULL);
    if (tracked) {
        gatherrig_outfit_join_hands(actor->outfit, true, &actor->body);
    }
    if (actor->file->face) {
        gatherrig_face_turn_eyes(actor->file->face, &actor->face, &actor->body, NULL);
    }
    gatherrig_avatar_place(actor->avatar, actor->presence.position, actor->presence.yaw);
    gatherrig_avatar_pose(actor->avatar, &actor->body, NULL);
}

// --- What a frame gives. ---

// Room for so many more floats, which lasts until the next call.
static float *put(Actor *actor, size_t count) {
    ARRAY_RESERVE(&actor->out, actor->out.count + count);
    actor->out.count += count;
    return actor->out.items + actor->out.count - count;
}

// Heads differ greatly in size, so a name goes over the top of the model and not over its joint.
static void put_crown(Actor *actor) {
    float matrix[MATRIX_SIZE];
    gatherrig_avatar_bone_matrix(actor->avatar, actor->build.head, actor->origin, matrix);
    matrix[13] += (HUMANOID_HEIGHT_M - actor->build.neck_m) * actor->build.scale;
    glm_vec3_copy(&matrix[12], put(actor, 3));
}

static void put_bones(Actor *actor) {
    if (!actor->file->face) {
        for (int bone = 0; bone < FIGURE_BONES; bone++) {
            gatherrig_avatar_bone_matrix(actor->avatar, bone, actor->origin,
                                         put(actor, MATRIX_SIZE));
        }
        return;
    }
    gatherrig_avatar_scene_matrix(actor->avatar, actor->origin, put(actor, MATRIX_SIZE));
    size_t size = (size_t)actor->build.bone_count * sizeof(GatherRigLocal);
    memcpy(put(actor, size / sizeof(float)), gatherrig_avatar_locals(actor->avatar), size);
}

static void put_morphs(Actor *actor) {
    const GatherRigFace *face = actor->file->face;
    size_t count = face ? (size_t)gatherrig_face_morph_count(face) : 0;
    float *weights = put(actor, count);
    // Most faces are still, and then the last frame's weights are still there.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    if (count == 0 || memcmp(&actor->face, &actor->weighed_face, sizeof actor->face) == 0) {
        return;
    }
    actor->weighed_face = actor->face;
    if (!gatherrig_face_weights(face, &actor->face, weights, NULL)) {
        memset(weights, 0, count * sizeof *weights);
    }
}

// A model with no fitting is taken to be made for the standard figure. In a hand it grows with the
// avatar, as a fitted one does. libgatherrig has done so for what is worn, which has besides to
// suit a head or a body that is another share of the whole.
static float unfitted_scale(const Actor *actor, const GatherRigHanging *hanging) {
    float neck_m = actor->build.neck_m;
    if (hanging->carry != GATHERRIG_CARRY_WORN) {
        return actor->build.scale;
    }
    bool is_on_a_files_head = actor->file->face && strcmp(hanging->anchor, "head") == 0;
    return is_on_a_files_head ? fmaxf(HUMANOID_HEIGHT_M - neck_m, HEAD_MIN_M) / FIGURE_HEAD_M
                              : neck_m / actor->figure_neck_m;
}

static void put_thing(Actor *actor, const GatherRigHanging *hanging, int wear) {
    const GatherRigFitting *fitting = wear == NO_WEAR ? NULL : &actor->wears.items[wear].fitting;
    fitting = fitting && fitting->version > 0 ? fitting : NULL;
    float thing[2 + MATRIX_SIZE] = {(float)wear, (float)hanging->carry};
    if (gatherrig_hanging_matrix(actor->avatar, hanging, fitting, actor->origin, &thing[2])) {
        float scale = fitting ? 1 : unfitted_scale(actor, hanging);
        for (size_t axis = 0; axis < 3; axis++) {
            glm_vec3_scale(&thing[2 + 4 * axis], scale, &thing[2 + 4 * axis]);
        }
        memcpy(put(actor, COUNT_OF(thing)), thing, sizeof thing);
        actor->out.items[0]++;
    }
}

static int find_item(const Actor *actor, const char *id) {
    for (size_t i = 0; i < actor->wears.count; i++) {
        if (!actor->wears.items[i].is_cosmetic && strcmp(actor->wears.items[i].id, id) == 0) {
            return (int)i;
        }
    }
    return NO_WEAR;
}

static void put_things(Actor *actor) {
    GatherRigHanging hangings[GATHERRIG_HANGINGS_MAX];
    int32_t count = gatherrig_outfit_list(actor->outfit, hangings);
    for (int32_t i = 0; i < count; i++) {
        put_thing(actor, &hangings[i], find_item(actor, hangings[i].item));
    }
    for (size_t i = 0; i < actor->wears.count; i++) {
        const Wear *wear = &actor->wears.items[i];
        for (size_t row = 0; wear->is_cosmetic && row < COUNT_OF(COSMETIC_ANCHORS); row++) {
            if (strcmp(COSMETIC_ANCHORS[row].slot, wear->slot) == 0) {
                GatherRigHanging hanging = {.item = wear->id,
                                            .slot = wear->slot,
                                            .anchor = COSMETIC_ANCHORS[row].anchor,
                                            .offset.rotation = {0, 0, 0, 1}};
                put_thing(actor, &hanging, (int)i);
            }
        }
    }
}

const float *actor_pose(Actor *actor, int action, float elapsed_s) {
    make_body(actor, action, elapsed_s);
    pose(actor);

    actor->out.count = 0;
    *put(actor, 1) = 0; // the count of things
    for (int axis = 0; axis < 3; axis++) {
        *put(actor, 1) = (float)(actor->presence.position[axis] - actor->origin[axis]);
    }
    put_crown(actor);
    put_bones(actor);
    put_morphs(actor);
    put_things(actor);
    return actor->out.items;
}

const float *actor_anchor(Actor *actor, const char *name) {
    return gatherrig_anchor_matrix(actor->avatar, name, actor->origin, actor->anchor)
               ? actor->anchor
               : NULL;
}
