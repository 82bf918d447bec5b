// The pose is solved on the humanoid's joints, in model space and T-pose axes, where every skeleton
// looks alike. Only the last step deals with a skeleton's own hierarchy and axes.
#include "libgatherrig/pose/retarget.h"

#define LENGTH_MIN_M 1e-4f

// The share of a bone's length by which the hinge pulls. It decides only when the limb is straight.
#define HINGE_PULL 0.1f

// Feet this near the floor are left as the pose has them.
#define FLOOR_TOLERANCE_M 0.02f

// The most that a collarbone swings, as a share of its way to a target out of reach.
#define SHRUG_MAX 0.35f

static vec3s across(vec3s vector, vec3s axis) {
    return glms_vec3_sub(vector, glms_vec3_scale(axis, glms_vec3_dot(vector, axis)));
}

float solve_two_bone_ik(vec3s target, vec3s hinge, float stretch_max, versors turns[3],
                        vec3s places[3]) {
    vec3s upper = glms_vec3_sub(places[1], places[0]);
    vec3s lower = glms_vec3_sub(places[2], places[1]);
    vec3s wanted = glms_vec3_sub(target, places[0]);
    float upper_m = glms_vec3_norm(upper);
    float lower_m = glms_vec3_norm(lower);
    float wanted_m = glms_vec3_norm(wanted);
    if (upper_m < LENGTH_MIN_M || lower_m < LENGTH_MIN_M || wanted_m < LENGTH_MIN_M) {
        return 1;
    }
    vec3s axis = glms_vec3_scale(wanted, 1 / wanted_m);
    vec3s now = glms_vec3_normalize(glms_vec3_add(upper, lower));
    float straightness = glm_max(glms_vec3_dot(upper, lower) / (upper_m * lower_m), 0);
    float pull_m = HINGE_PULL * upper_m * glm_pow2(glm_pow2(glm_pow2(straightness)));
    vec3s bend = glms_vec3_muladds(quat_rotate(turns[0], hinge), pull_m, upper);

    // Swing the whole limb at the target, and then open or close it in its own plane.
    versors swing = quat_between(now, axis);
    upper = quat_rotate(swing, upper);
    bend = glms_vec3_normalize(across(quat_rotate(swing, bend), axis));

    float stretch = glm_clamp(wanted_m / (upper_m + lower_m), 1, stretch_max);
    upper_m *= stretch;
    lower_m *= stretch;
    float span_m = glm_clamp(wanted_m, fabsf(upper_m - lower_m), upper_m + lower_m);
    float along_m = (span_m + (upper_m * upper_m - lower_m * lower_m) / span_m) / 2;
    float aside_m = sqrtf(glm_max(upper_m * upper_m - along_m * along_m, 0));
    vec3s new_upper = glms_vec3_muladds(bend, aside_m, glms_vec3_scale(axis, along_m));
    places[1] = glms_vec3_add(places[0], new_upper);
    places[2] = glms_vec3_muladds(axis, span_m, places[0]);

    versors upper_turn = glms_quat_mul(quat_between(upper, new_upper), swing);
    versors closing =
        quat_between(quat_rotate(upper_turn, lower), glms_vec3_sub(places[2], places[1]));
    turns[0] = glms_quat_mul(upper_turn, turns[0]);
    turns[1] = glms_quat_mul(glms_quat_mul(closing, upper_turn), turns[1]);
    return stretch;
}

typedef struct {
    const ControlRig *rig;
    const Sizing *sizing;
    const GatherBodyPose *pose;
    // Those of the fingers and the face are not worked out: no IK touches them.
    versors turns[JOINTS_MAX];
    vec3s places[JOINTS_MAX];
    vec3s offsets[BODY_JOINTS]; // the rig's, stretched
} Solver;

static vec3s in_model(const Solver *self, const float position_m[3]) {
    return glms_vec3_scale(vec3_load(position_m), 1 / self->sizing->scale);
}

// Relative to its parent in the humanoid.
static inline versors posed_turn(const Solver *self, GatherBone part) {
    uint32_t group = pose_group_of(part);
    return (self->pose->parts & group) == group
               ? glms_quat_normalize(quat_load(self->pose->rotations[part]))
               : glms_quat_identity();
}

static void turn_joints(Solver *self) {
    self->turns[GATHER_BONE_HIPS] = posed_turn(self, GATHER_BONE_HIPS);
    for (GatherBone part = GATHER_BONE_SPINE; part < BODY_JOINTS; part++) {
        self->turns[part] =
            glms_quat_mul(self->turns[self->rig->parents[part]], posed_turn(self, part));
    }
    // A shorter spine must still bring the shoulders all the way round.
    self->turns[self->rig->top_of_spine] = self->turns[GATHER_BONE_UPPER_CHEST];
}

// With the hips at the origin.
static void place_joints(Solver *self) {
    self->places[GATHER_BONE_HIPS] = glms_vec3_zero();
    for (GatherBone part = GATHER_BONE_SPINE; part < BODY_JOINTS; part++) {
        GatherBone above = self->rig->above[part];
        self->places[part] = glms_vec3_add(self->places[above],
                                           quat_rotate(self->turns[above], self->offsets[part]));
    }
}

// Lengthens the spine and the legs.
static void grow(Solver *self, float stretch) {
    for (GatherBone part = GATHER_BONE_SPINE; part < GATHER_BONE_LEFT_TOES; part++) {
        GatherBone above = self->rig->above[part];
        if (above < GATHER_BONE_LEFT_SHOULDER || above > GATHER_BONE_RIGHT_HAND) {
            self->offsets[part].y *= stretch;
        }
    }
    place_joints(self);
}

static void move_body(Solver *self, vec3s by) {
    for (GatherBone part = 0; part < BODY_JOINTS; part++) {
        self->places[part] = glms_vec3_add(self->places[part], by);
    }
}

// From the hips down to the lower sole.
static float leg_drop(const Solver *self) {
    return -control_rig_sole_height(self->rig, 1, self->places);
}

// How far off the floor the player is: their hips' height, less what their own legs would span.
static float player_lift(const Solver *self) {
    const Sizing *sizing = self->sizing;
    float player_legs_m = standard_joint_height(GATHER_BONE_HIPS) * sizing->player_scale;
    float own_legs = glm_max(self->rig->positions[GATHER_BONE_HIPS].y, RIG_HEIGHT_MIN_M);
    return glm_max(self->pose->hips[1] - leg_drop(self) / own_legs * player_legs_m, 0) /
           sizing->scale;
}

// A taller avatar bends its knees, rather than sink into the floor.
static void lift_feet(Solver *self, float by) {
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        GatherBone leg = sided(GATHER_BONE_LEFT_UPPER_LEG, side);
        GatherBone toes = sided(GATHER_BONE_LEFT_TOES, side);
        vec3s ankle = self->places[leg + 2];
        solve_two_bone_ik(vec3_of(ankle.x, ankle.y + by, ankle.z), vec3_of(0, 0, 1), 1,
                          &self->turns[leg], &self->places[leg]);
        self->places[toes] =
            glms_vec3_add(self->places[toes], glms_vec3_sub(self->places[leg + 2], ankle));
    }
}

// Hangs the body from the true head. A shorter avatar grows down to the floor.
static void reach_head(Solver *self) {
    vec3s head = in_model(self, self->pose->head);
    float tolerance = FLOOR_TOLERANCE_M / self->sizing->scale;
    float height = self->places[GATHER_BONE_HEAD].y + leg_drop(self);
    float hovering = head.y - height - player_lift(self) - tolerance;
    if (hovering > 0) {
        float span = height - self->rig->positions[GATHER_BONE_LEFT_FOOT].y;
        float span_min = self->rig->positions[GATHER_BONE_HEAD].y / 2;
        grow(self, glm_min(1 + hovering / fmaxf(fmaxf(span, span_min), RIG_HEIGHT_MIN_M),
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
    if (short_by <= 0 || self->rig->above[shoulder + 1] != shoulder) {
        return;
    }
    float share = glm_min(short_by / (glms_vec3_norm(collarbone) + FLT_EPSILON), SHRUG_MAX);
    versors swing = glms_quat_nlerp(
        glms_quat_identity(), quat_between(collarbone, glms_vec3_sub(target, places[0])), share);
    vec3s moved = glms_vec3_sub(quat_rotate(swing, collarbone), collarbone);
    self->turns[shoulder] = glms_quat_mul(swing, self->turns[shoulder]);
    for (int joint = 1; joint <= 3; joint++) {
        places[joint] = glms_vec3_add(places[joint], moved);
    }
}

static void reach_hand(Solver *self, GatherHand side) {
    GatherBone arm = sided(GATHER_BONE_LEFT_UPPER_ARM, side);
    vec3s target = in_model(self, self->pose->hands[side]);
    shrug(self, arm - 1, target);
    float stretch = solve_two_bone_ik(target, vec3_of(0, 0, -1), self->sizing->stretch_max,
                                      &self->turns[arm], &self->places[arm]);
    self->offsets[arm + 1] = glms_vec3_scale(self->offsets[arm + 1], stretch);
    self->offsets[arm + 2] = glms_vec3_scale(self->offsets[arm + 2], stretch);
}

static void turn_twists(Solver *self) {
    for (int i = 0; i < self->rig->twist_count; i++) {
        const Twist *twist = &self->rig->twists[i];
        GatherBone forearm = sided(GATHER_BONE_LEFT_LOWER_ARM, twist->side);
        versors wrist = quat_relative(self->turns[forearm], self->turns[forearm + 1]);
        float angle = 2 * atan2f(wrist.w < 0 ? -wrist.x : wrist.x, fabsf(wrist.w));
        self->turns[GATHER_BONE_COUNT + i] =
            glms_quat_mul(self->turns[forearm], glms_quatv(angle * twist->share, vec3_of(1, 0, 0)));
        self->places[GATHER_BONE_COUNT + i] =
            glms_vec3_add(self->places[forearm], quat_rotate(self->turns[forearm], twist->offset));
    }
}

static bool is_small(int joint) {
    return joint >= BODY_JOINTS && joint < GATHER_BONE_COUNT;
}

// Any joint's turn in model space.
static versors turn_of(const Solver *self, int joint) {
    versors below = glms_quat_identity();
    for (; is_small(joint); joint = self->rig->parents[joint]) {
        below = glms_quat_mul(posed_turn(self, joint), below);
    }
    return joint == NO_JOINT ? below : glms_quat_mul(self->turns[joint], below);
}

static inline void set_rotation(const Drive *drive, versors relative, GatherRigLocal *local) {
    vec4s rotation;
    glm_mat4_mulv((vec4 *)drive->to_rotation.raw, relative.raw, rotation.raw);
    memcpy(local->rotation, rotation.raw, sizeof local->rotation);
}

static inline void set_position(const Drive *drive, vec3s offset, GatherRigLocal *local) {
    const vec4s *axes = drive->to_position.col;
    vec4s position = glms_vec4_muladds(axes[0], offset.x, axes[3]);
    position = glms_vec4_muladds(axes[1], offset.y, position);
    position = glms_vec4_muladds(axes[2], offset.z, position);
    memcpy(local->position, position.raw, sizeof local->position);
}

// For a bone that may hang from anything: the hips, a twist bone, a foot that hangs from the root.
static void drive_any(const Solver *self, const Drive *drive, GatherRigLocal *local) {
    versors back = quat_inverse(turn_of(self, drive->carrier));
    set_rotation(drive, glms_quat_mul(back, turn_of(self, drive->joint)), local);
    if (!is_small(drive->joint) && !is_small(drive->carrier)) {
        vec3s from = drive->carrier == NO_JOINT ? glms_vec3_zero() : self->places[drive->carrier];
        set_position(drive, quat_rotate(back, glms_vec3_sub(self->places[drive->joint], from)),
                     local);
    }
}

static void drive_bones(const Solver *self, GatherRigLocal *locals) {
    const ControlRig *rig = self->rig;
    for (const Drive *drive = rig->drives; drive < rig->drives + rig->drive_count; drive++) {
        GatherRigLocal *local = &locals[drive->bone];
        if (drive->regular && drive->joint < BODY_JOINTS) {
            set_rotation(drive,
                         quat_relative(self->turns[drive->carrier], self->turns[drive->joint]),
                         local);
            set_position(drive, self->offsets[drive->joint], local);
        } else if (drive->regular && drive->carrier == rig->parents[drive->joint]) {
            set_rotation(drive, posed_turn(self, drive->joint), local);
        } else {
            drive_any(self, drive, local);
        }
    }
}

void retarget(const ControlRig *rig, const Sizing *sizing, const GatherBodyPose *pose,
              GatherRigLocal *locals) {
    Solver self;
    self.rig = rig;
    self.sizing = sizing;
    self.pose = pose;
    memcpy(self.offsets, rig->offsets, sizeof self.offsets);
    turn_joints(&self);
    place_joints(&self);
    if (sizing->with_ik) {
        reach_head(&self);
        reach_hand(&self, GATHER_HAND_LEFT);
        reach_hand(&self, GATHER_HAND_RIGHT);
    } else {
        vec3s hips = in_model(&self, pose->hips);
        hips.y = leg_drop(&self) + player_lift(&self);
        move_body(&self, hips);
    }
    turn_twists(&self);
    drive_bones(&self, locals);
}
