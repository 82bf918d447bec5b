#include "libgatherrig/face/face.h"

#include "libgatherrig/check.h"
#include "libgatherrig/maths.h"

#include <math.h>

// The presets that stand in for ARKit's shapes, on an avatar that has none.
static const struct {
    GatherArkitShape shape;
    GatherExpression preset;
    float share;
} STAND_INS[] = {
    {GATHER_ARKIT_EYE_BLINK_LEFT, GATHER_EXPRESSION_BLINK_LEFT, 1},
    {GATHER_ARKIT_EYE_BLINK_RIGHT, GATHER_EXPRESSION_BLINK_RIGHT, 1},
    {GATHER_ARKIT_JAW_OPEN, GATHER_EXPRESSION_AA, 1},
    {GATHER_ARKIT_MOUTH_CLOSE, GATHER_EXPRESSION_AA, -1},
    {GATHER_ARKIT_MOUTH_PUCKER, GATHER_EXPRESSION_OU, 1},
    {GATHER_ARKIT_MOUTH_FUNNEL, GATHER_EXPRESSION_OH, 1},
    {GATHER_ARKIT_MOUTH_STRETCH_LEFT, GATHER_EXPRESSION_EE, 0.5f},
    {GATHER_ARKIT_MOUTH_STRETCH_RIGHT, GATHER_EXPRESSION_EE, 0.5f},
    {GATHER_ARKIT_MOUTH_SMILE_LEFT, GATHER_EXPRESSION_HAPPY, 0.5f},
    {GATHER_ARKIT_MOUTH_SMILE_RIGHT, GATHER_EXPRESSION_HAPPY, 0.5f},
    {GATHER_ARKIT_BROW_DOWN_LEFT, GATHER_EXPRESSION_ANGRY, 0.5f},
    {GATHER_ARKIT_BROW_DOWN_RIGHT, GATHER_EXPRESSION_ANGRY, 0.5f},
    {GATHER_ARKIT_MOUTH_FROWN_LEFT, GATHER_EXPRESSION_SAD, 0.5f},
    {GATHER_ARKIT_MOUTH_FROWN_RIGHT, GATHER_EXPRESSION_SAD, 0.5f},
    {GATHER_ARKIT_EYE_WIDE_LEFT, GATHER_EXPRESSION_SURPRISED, 0.5f},
    {GATHER_ARKIT_EYE_WIDE_RIGHT, GATHER_EXPRESSION_SURPRISED, 0.5f},
};

// NaN becomes 0.
static float saturate(float weight) {
    return fminf(fmaxf(weight, 0), 1);
}

int32_t gatherrig_face_morph_count(const GatherRigFace *rig) {
    return (int32_t)rig->morphs.count;
}

const GatherRigMorph *gatherrig_face_morphs(const GatherRigFace *rig) {
    return rig->morphs.items;
}

// 0 for a gaze that goes the other way.
static float map_gaze(const GatherRigFace *rig, GazeDirection direction, float radians) {
    GazeMap map = rig->gaze[direction];
    return saturate(glm_deg(radians) / fmaxf(map.input_max_deg, 0.001f)) * map.output;
}

// Each kind of face shows what it can on an avatar that was made for the other.
static void take_weights(const GatherRigFace *rig, const GatherFace *face, float *inputs) {
    float *shapes = inputs + EXPRESSION_FIRST_ARKIT;
    bool is_arkit = face->kind == GATHER_FACE_ARKIT;
    for (int i = 0; is_arkit && i < GATHER_ARKIT_COUNT; i++) {
        shapes[i] = saturate(face->arkit[i]);
    }
    for (int i = 0; !is_arkit && i < GATHER_EXPRESSION_COUNT; i++) {
        inputs[i] = saturate(face->expressions[i]);
    }
    for (size_t i = 0; i < COUNT_OF(STAND_INS); i++) {
        GatherExpression preset = STAND_INS[i].preset;
        bool is_blink = preset >= GATHER_EXPRESSION_BLINK_LEFT;
        bool has_preset = rig->expressions[preset].is_bound ||
                          (is_blink && rig->expressions[EXPRESSION_BLINK].is_bound);
        if (is_arkit && !rig->has_arkit) {
            inputs[preset] += shapes[STAND_INS[i].shape] * STAND_INS[i].share;
        } else if (!is_arkit && !has_preset && STAND_INS[i].share > 0) {
            shapes[STAND_INS[i].shape] = inputs[preset];
        }
    }
}

// What both eyes do is a blink, and the rest is a wink. Not every avatar has both.
static void share_blinks(const GatherRigFace *rig, float *inputs) {
    if (rig->expressions[EXPRESSION_BLINK].is_bound) {
        float *left = &inputs[GATHER_EXPRESSION_BLINK_LEFT];
        float *right = &inputs[GATHER_EXPRESSION_BLINK_RIGHT];
        inputs[EXPRESSION_BLINK] = fminf(*left, *right);
        *left -= inputs[EXPRESSION_BLINK];
        *right -= inputs[EXPRESSION_BLINK];
    }
}

// FACE_PART_COUNT for an expression that nothing overrides.
static FacePart part_of(int expression) {
    if (expression < GATHER_EXPRESSION_AA || expression >= EXPRESSION_FIRST_ARKIT) {
        return FACE_PART_COUNT;
    }
    return expression <= GATHER_EXPRESSION_OH ? FACE_PART_MOUTH
           : expression <= EXPRESSION_BLINK   ? FACE_PART_BLINK
                                              : FACE_PART_GAZE;
}

static void apply_overrides(const GatherRigFace *rig, float *inputs) {
    float held_back[FACE_PART_COUNT + 1] = {0};
    for (int i = 0; i < EXPRESSION_COUNT; i++) {
        const Expression *expression = &rig->expressions[i];
        inputs[i] = expression->is_binary ? (float)(inputs[i] > 0.5f) : saturate(inputs[i]);
        for (FacePart part = 0; part < FACE_PART_COUNT; part++) {
            if (part != part_of(i) && expression->overrides[part] != OVERRIDE_NONE) {
                bool blocks = expression->overrides[part] == OVERRIDE_BLOCK;
                held_back[part] += blocks ? ceilf(inputs[i]) : inputs[i];
            }
        }
    }
    for (int i = 0; i < EXPRESSION_COUNT; i++) {
        float share = saturate(held_back[part_of(i)]);
        inputs[i] *= 1 - (rig->expressions[i].is_binary ? ceilf(share) : share);
    }
}

bool gatherrig_face_weights(const GatherRigFace *rig, const GatherFace *face, float *weights,
                            GatherRigError *error) {
    if (!RIG_CHECK_SIZE(GatherFace, face, error)) {
        return false;
    }
    float inputs[EXPRESSION_COUNT] = {0};
    take_weights(rig, face, inputs);
    share_blinks(rig, inputs);
    // ARKit's own shapes already move the eyes of an avatar that has them.
    if (rig->looks_by_expression && !(face->kind == GATHER_FACE_ARKIT && rig->has_arkit)) {
        inputs[EXPRESSION_LOOK_LEFT] = map_gaze(rig, GAZE_OUTER, face->gaze_yaw);
        inputs[EXPRESSION_LOOK_RIGHT] = map_gaze(rig, GAZE_OUTER, -face->gaze_yaw);
        inputs[EXPRESSION_LOOK_UP] = map_gaze(rig, GAZE_UP, face->gaze_pitch);
        inputs[EXPRESSION_LOOK_DOWN] = map_gaze(rig, GAZE_DOWN, -face->gaze_pitch);
    }
    apply_overrides(rig, inputs);
    for (size_t i = 0; i < rig->morphs.count; i++) {
        weights[i] = 0;
    }
    for (size_t i = 0; i < rig->binds.count; i++) {
        const MorphBind *bind = &rig->binds.items[i];
        weights[bind->morph] =
            saturate(weights[bind->morph] + inputs[bind->expression] * bind->weight);
    }
    return true;
}

static void turn_eye(float rotation[4], float left_deg, float up_deg) {
    versors pitch = glms_quat(glm_rad(-up_deg), 1, 0, 0);
    versors turned = glms_quat_mul(quat_about_y(glm_rad(left_deg)), pitch);
    memcpy(rotation, turned.raw, sizeof turned.raw);
}

bool gatherrig_face_turn_eyes(const GatherRigFace *rig, const GatherFace *face,
                              GatherBodyPose *body, GatherRigError *error) {
    if (!RIG_CHECK_SIZE(GatherFace, face, error) || !RIG_CHECK_SIZE(GatherBodyPose, body, error)) {
        return false;
    }
    if (rig->looks_by_expression) {
        return true;
    }
    if (!(body->parts & GATHER_POSE_FACE)) {
        body->parts |= GATHER_POSE_FACE;
        turn_eye(body->rotations[GATHER_BONE_JAW], 0, 0);
    }
    float yaw = face->gaze_yaw;
    float up_deg =
        map_gaze(rig, GAZE_UP, face->gaze_pitch) - map_gaze(rig, GAZE_DOWN, -face->gaze_pitch);
    turn_eye(body->rotations[GATHER_BONE_LEFT_EYE],
             map_gaze(rig, GAZE_OUTER, yaw) - map_gaze(rig, GAZE_INNER, -yaw), up_deg);
    turn_eye(body->rotations[GATHER_BONE_RIGHT_EYE],
             map_gaze(rig, GAZE_INNER, yaw) - map_gaze(rig, GAZE_OUTER, -yaw), up_deg);
    return true;
}
