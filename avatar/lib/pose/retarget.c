// The pose is solved on the humanoid's joints, in model space and T-pose axes, where every skeleton
// looks alike. Only the last step deals with a skeleton's own hierarchy and axes.
#include "avatar/lib/pose/retarget.h"

#include "avatar/lib/pose/reach.h"

// Feet this near the floor are left as the pose has them.
#define FLOOR_TOLERANCE_M 0.02f

// The most that a collarbone swings, as a share of its way to a target out of reach.
#define SHRUG_MAX 0.35f

typedef struct {
    const Figure *figure;
    const Sizing *sizing;
    versors turns[JOINTS_MAX];
    vec3s places[JOINTS_MAX];
} Solver;

static vec3s in_model(const Solver *self, const float position_m[3]) {
    return glms_vec3_scale(vec3_load(position_m), 1 / self->sizing->scale);
}

static void turn_range(Solver *self, const GatherBodyPose *pose, GatherBone first, GatherBone end,
                       bool posed) {
    for (GatherBone part = first; part < end; part++) {
        versors above = self->turns[self->figure->parents[part]];
        self->turns[part] =
            posed ? glms_quat_mul(above, glms_quat_normalize(quat_load(pose->rotations[part])))
                  : above;
    }
}

static void turn_joints(Solver *self, const GatherBodyPose *pose) {
    self->turns[GATHER_BONE_HIPS] =
        glms_quat_normalize(quat_load(pose->rotations[GATHER_BONE_HIPS]));
    turn_range(self, pose, GATHER_BONE_SPINE, GATHER_BONE_LEFT_TOES, true);
    turn_range(self, pose, GATHER_BONE_LEFT_TOES, BODY_JOINTS, pose->parts & GATHER_POSE_TOES);
    turn_range(self, pose, BODY_JOINTS, GATHER_BONE_LEFT_EYE, pose->parts & GATHER_POSE_FINGERS);
    turn_range(self, pose, GATHER_BONE_LEFT_EYE, GATHER_BONE_COUNT, pose->parts & GATHER_POSE_FACE);
    // A shorter spine must still bring the shoulders all the way round.
    self->turns[self->figure->top_of_spine] = self->turns[GATHER_BONE_UPPER_CHEST];
}

// With the hips at the origin.
static void place_joints(Solver *self, float stretch) {
    const Figure *figure = self->figure;
    for (GatherBone part = GATHER_BONE_SPINE; part < BODY_JOINTS; part++) {
        GatherBone above = figure->above[part];
        bool arm = above >= GATHER_BONE_LEFT_SHOULDER && above <= GATHER_BONE_RIGHT_HAND;
        vec3s offset = glms_quat_rotatev(self->turns[above], figure->offsets[part]);
        if (stretch > 1 && !arm && part < GATHER_BONE_LEFT_TOES) {
            float rise = (stretch - 1) * figure->offsets[part].y;
            offset =
                glms_vec3_add(offset, glms_quat_rotatev(self->turns[above], vec3_of(0, rise, 0)));
        }
        self->places[part] = glms_vec3_add(self->places[above], offset);
    }
}

static void move_body(Solver *self, vec3s by) {
    for (GatherBone part = 0; part < BODY_JOINTS; part++) {
        self->places[part] = glms_vec3_add(self->places[part], by);
    }
}

// From the hips down to the lower sole.
static float leg_drop(const Solver *self) {
    return -figure_sole_height(self->figure, 1, self->places);
}

// How far off the floor the player is: their hips' height, less what their own legs would span.
static float player_lift(const Solver *self, const GatherBodyPose *pose) {
    const Sizing *sizing = self->sizing;
    float player_legs_m = figure_standard_height(GATHER_BONE_HIPS) * sizing->player_scale;
    float own_legs = glm_max(self->figure->positions[GATHER_BONE_HIPS].y, RIG_HEIGHT_MIN_M);
    return glm_max(pose->hips[1] - leg_drop(self) / own_legs * player_legs_m, 0) / sizing->scale;
}

// A taller avatar bends its knees, rather than sink into the floor.
static void lift_feet(Solver *self, float by) {
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        GatherBone leg = sided(GATHER_BONE_LEFT_UPPER_LEG, side);
        GatherBone toes = sided(GATHER_BONE_LEFT_TOES, side);
        vec3s ankle = self->places[leg + 2];
        reach_for(vec3_of(ankle.x, ankle.y + by, ankle.z), vec3_of(0, 0, 1), 1, &self->turns[leg],
                  &self->places[leg]);
        self->places[toes] =
            glms_vec3_add(self->places[toes], glms_vec3_sub(self->places[leg + 2], ankle));
    }
}

// Hangs the body from the true head. A shorter avatar grows down to the floor.
static void reach_head(Solver *self, const GatherBodyPose *pose) {
    vec3s head = in_model(self, pose->head);
    float tolerance = FLOOR_TOLERANCE_M / self->sizing->scale;
    float height = self->places[GATHER_BONE_HEAD].y + leg_drop(self);
    float hovering = head.y - height - player_lift(self, pose) - tolerance;
    if (hovering > 0) {
        float span = height - self->figure->positions[GATHER_BONE_LEFT_FOOT].y;
        float span_min = self->figure->positions[GATHER_BONE_HEAD].y / 2;
        place_joints(self, glm_min(1 + hovering / fmaxf(fmaxf(span, span_min), RIG_HEIGHT_MIN_M),
                                   self->sizing->stretch_max));
    }
    move_body(self, glms_vec3_sub(head, self->places[GATHER_BONE_HEAD]));
    float sunk = leg_drop(self) - tolerance;
    if (sunk > 0) {
        lift_feet(self, sunk);
    }
}

// Swings the collarbone at a target that the arm alone would fall short of.
static void shrug(Solver *self, GatherBone shoulder, vec3s target) {
    vec3s *places = &self->places[shoulder];
    vec3s collarbone = glms_vec3_sub(places[1], places[0]);
    float short_by = glms_vec3_distance(target, places[1]) -
                     glms_vec3_distance(places[1], places[2]) -
                     glms_vec3_distance(places[2], places[3]);
    if (short_by <= 0 || self->figure->above[shoulder + 1] != shoulder) {
        return;
    }
    float share = glm_min(short_by / (glms_vec3_norm(collarbone) + FLT_EPSILON), SHRUG_MAX);
    versors swing = glms_quat_nlerp(
        glms_quat_identity(), quat_between(collarbone, glms_vec3_sub(target, places[0])), share);
    vec3s moved = glms_vec3_sub(glms_quat_rotatev(swing, collarbone), collarbone);
    self->turns[shoulder] = glms_quat_mul(swing, self->turns[shoulder]);
    for (int joint = 1; joint <= 3; joint++) {
        places[joint] = glms_vec3_add(places[joint], moved);
    }
}

static void reach_hand(Solver *self, const GatherBodyPose *pose, GatherHand side) {
    GatherBone arm = sided(GATHER_BONE_LEFT_UPPER_ARM, side);
    vec3s target = in_model(self, pose->hands[side]);
    shrug(self, arm - 1, target);
    reach_for(target, vec3_of(0, 0, -1), self->sizing->stretch_max, &self->turns[arm],
              &self->places[arm]);
}

static void turn_twists(Solver *self) {
    for (int i = 0; i < self->figure->twist_count; i++) {
        const Twist *twist = &self->figure->twists[i];
        GatherBone forearm = sided(GATHER_BONE_LEFT_LOWER_ARM, twist->side);
        versors wrist = quat_relative(self->turns[forearm], self->turns[forearm + 1]);
        float angle = 2 * atan2f(wrist.w < 0 ? -wrist.x : wrist.x, fabsf(wrist.w));
        self->turns[GATHER_BONE_COUNT + i] =
            glms_quat_mul(self->turns[forearm], glms_quatv(angle * twist->share, vec3_of(1, 0, 0)));
        self->places[GATHER_BONE_COUNT + i] = glms_vec3_add(
            self->places[forearm], glms_quat_rotatev(self->turns[forearm], twist->offset));
    }
}

static void drive_bones(const Solver *self, GatherRigLocal *locals) {
    for (int i = 0; i < self->figure->drive_count; i++) {
        const Drive *drive = &self->figure->drives[i];
        bool carried = drive->carrier != NO_JOINT;
        versors back =
            carried ? glms_quat_conjugate(self->turns[drive->carrier]) : glms_quat_identity();
        versors turn = glms_quat_mul(glms_quat_mul(drive->before, back),
                                     glms_quat_mul(self->turns[drive->joint], drive->after));
        quat_store(turn, locals[drive->bone].rotation);
        if (drive->moves) {
            vec3s from = carried ? self->places[drive->carrier] : glms_vec3_zero();
            vec3s offset = glms_quat_rotatev(back, glms_vec3_sub(self->places[drive->joint], from));
            vec3_store(glms_mat4_mulv3(drive->to_parent, offset, 1), locals[drive->bone].position);
        }
    }
}

void retarget(const Figure *figure, const Sizing *sizing, const GatherBodyPose *pose,
              GatherRigLocal *locals) {
    Solver self = {.figure = figure, .sizing = sizing};
    turn_joints(&self, pose);
    place_joints(&self, 1);
    if (sizing->with_ik) {
        reach_head(&self, pose);
        reach_hand(&self, pose, GATHER_HAND_LEFT);
        reach_hand(&self, pose, GATHER_HAND_RIGHT);
    } else {
        vec3s hips = in_model(&self, pose->hips);
        hips.y = leg_drop(&self) + player_lift(&self, pose);
        move_body(&self, hips);
    }
    turn_twists(&self);
    drive_bones(&self, locals);
}
