#include "protocol/pose/frame.h"

#include "base/humanoid.h"
#include "base/quaternion.h"
#include "protocol/pose/body.h"

#include <assert.h>
#include <cglm/quat.h>
#include <stdlib.h>
#include <string.h>

// Steps to a metre.
#define HIPS_STEPS 2500.0f
#define PLACE_STEPS 2000.0f // no joint hangs from these, so they can be coarser

#define ROUNDING_SLACK_M 0.002f
#define FIGURE_REACH_M 1.05f // from the hips to a hand or the head, at most
#define CHANNEL_MAX 32000    // no level rounds it past 16 bits
#define LIVE_RUN_FRAMES 64

enum {
    CHANNEL_PLACES = POSE_CHANNEL_EXTRAS + 6, // head, left hand, right hand
    CHANNEL_GRIPS = CHANNEL_PLACES + 9,       // for each hand, a place and a rotation
    CHANNEL_FACE = CHANNEL_GRIPS + 12,
    PLACE_COUNT = 3,
    FINGER_BONES = GATHER_BONE_RIGHT_THUMB_METACARPAL - GATHER_BONE_LEFT_THUMB_METACARPAL
};

static const GatherBone PLACED_BONES[PLACE_COUNT] = {GATHER_BONE_HEAD, GATHER_BONE_LEFT_HAND,
                                                     GATHER_BONE_RIGHT_HAND};

// A rotation is its stereographic projection, xyz / (1 + w). Any three numbers are then a unit
// quaternion, so a stranger's need no check, and decoding takes no square root. A unit of it is
// about four radians, so a bone's steps to the unit are 4 * HIPS_STEPS times the length that it
// swings, in metres.
static const float TORSO_STEPS[3] = {2000, 2000, 2000};
static const float ARM_STEPS[4][3] = {
    {1800, 1800, 1800}, {4600, 5200, 4150}, {2500, 3600, 3600}, {1750, 1750, 1750}};
static const float LEG_STEPS[3][3] = {{7500, 2200, 6550}, {3800, 1800, 4150}, {1200, 1200, 1200}};
static const float FINGER_STEPS[3][3] = {{550, 550, 550}, {400, 400, 400}, {300, 300, 300}};
static const float TOE_STEPS[3] = {500, 500, 500};
static const float FACE_STEPS[3] = {850, 850, 850};
static const float GRIP_STEPS[3] = {4450, 4450, 4450};

typedef struct {
    unsigned channel;
    const float *steps;
    // Most bones are relative to their parent. But the errors of a chain would add up, and each of
    // the spine's bones would need the steps of the whole arm that it swings. So the torso and the
    // first bone of each limb are relative to the root.
    bool in_root_space;
} BoneCoding;

static inline BoneCoding coding_of(int bone) {
    unsigned channel = POSE_CHANNEL_TORSO + 3 * bone;
    if (bone < GATHER_BONE_LEFT_SHOULDER) {
        return (BoneCoding){channel, TORSO_STEPS, true};
    }
    if (bone < GATHER_BONE_LEFT_UPPER_LEG) {
        int link = (bone - GATHER_BONE_LEFT_SHOULDER) % 4;
        return (BoneCoding){channel, ARM_STEPS[link], link == 1};
    }
    if (bone < GATHER_BONE_LEFT_TOES) {
        int link = (bone - GATHER_BONE_LEFT_UPPER_LEG) % 3;
        return (BoneCoding){channel, LEG_STEPS[link], link == 0};
    }
    if (bone <= GATHER_BONE_RIGHT_TOES) {
        return (BoneCoding){POSE_CHANNEL_EXTRAS + 3 * (bone - GATHER_BONE_LEFT_TOES), TOE_STEPS,
                            false};
    }
    if (bone >= GATHER_BONE_LEFT_EYE) {
        return (BoneCoding){CHANNEL_FACE + 3 * (bone - GATHER_BONE_LEFT_EYE), FACE_STEPS, false};
    }
    int finger = bone - GATHER_BONE_LEFT_THUMB_METACARPAL;
    channel = finger < FINGER_BONES ? POSE_CHANNEL_LEFT_FINGERS : POSE_CHANNEL_RIGHT_FINGERS;
    return (BoneCoding){channel + 3 * (finger % FINGER_BONES), FINGER_STEPS[finger % 3], false};
}

// --- Three channels ---

static inline int16_t round_to_channel(float value) {
    return (int16_t)(value + copysignf(0.5f, value));
}

static void put_place(int16_t *channels, const float place[3], float steps) {
    for (int axis = 0; axis < 3; axis++) {
        channels[axis] = round_to_channel(place[axis] * steps);
    }
}

static inline void get_place(const int16_t *channels, float steps, float place[3]) {
    for (int axis = 0; axis < 3; axis++) {
        place[axis] = (float)channels[axis] * (1 / steps);
    }
}

// `q` need not be of unit length. Both q and -q give the same channels.
static void put_rotation(int16_t *channels, const float q[4], const float steps[3]) {
    float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    float scale = 1 / (q[3] + copysignf(length, q[3]));
    for (int axis = 0; axis < 3; axis++) {
        channels[axis] = round_to_channel(q[axis] * scale * steps[axis]);
    }
}

static inline void get_rotation(const int16_t *channels, const float steps[3], float q[4]) {
    float x = (float)channels[0] / steps[0];
    float y = (float)channels[1] / steps[1];
    float z = (float)channels[2] / steps[2];
    float scale = 2 / (1 + x * x + y * y + z * z);
    q[0] = x * scale;
    q[1] = y * scale;
    q[2] = z * scale;
    q[3] = scale - 1;
}

static inline void get_bone(const PoseFrame *frame, int bone, float q[4]) {
    BoneCoding coding = coding_of(bone);
    get_rotation(frame->channels + coding.channel, coding.steps, q);
}

// Turns `offset` by the unit quaternion `q`, and adds it to `place`.
static inline void add_turned(const float q[4], const float offset[3], float place[3]) {
    vec3 once;
    vec3 twice;
    glm_vec3_cross((float *)q, (float *)offset, once);
    glm_vec3_cross((float *)q, once, twice);
    for (int axis = 0; axis < 3; axis++) {
        place[axis] += offset[axis] + 2 * (q[3] * once[axis] + twice[axis]);
    }
}

// --- Frames from poses, and back ---

// The head and the hands travel as their distance from where the rotations put them on the
// standard figure. That hardly changes, however they move.
static void get_places(const PoseFrame *frame, float hips[3], float places[PLACE_COUNT][3]) {
    versor turns[GATHER_BONE_RIGHT_HAND + 1];
    vec3 joints[GATHER_BONE_RIGHT_HAND + 1];
    get_place(frame->channels, HIPS_STEPS, hips);
    glm_vec3_copy(hips, joints[GATHER_BONE_HIPS]);
    get_bone(frame, GATHER_BONE_HIPS, turns[GATHER_BONE_HIPS]);
#pragma GCC unroll 13
    for (int bone = GATHER_BONE_SPINE; bone <= GATHER_BONE_RIGHT_HAND; bone++) {
        const HumanoidBone *link = humanoid_bone((GatherBone)bone);
        glm_vec3_copy(joints[link->parent], joints[bone]);
        add_turned(turns[link->parent], link->offset_m, joints[bone]);
        get_bone(frame, bone, turns[bone]);
        if (!coding_of(bone).in_root_space) {
            quaternion_multiply(turns[link->parent], turns[bone], turns[bone]);
        }
    }
    for (int i = 0; i < PLACE_COUNT; i++) {
        get_place(frame->channels + CHANNEL_PLACES + 3 * i, PLACE_STEPS, places[i]);
        glm_vec3_add(places[i], joints[PLACED_BONES[i]], places[i]);
    }
}

static void put_grips(PoseFrame *frame, const GatherGrip grips[GATHER_HAND_COUNT]) {
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        int16_t *channels = frame->channels + CHANNEL_GRIPS + 6 * hand;
        frame->shape.holds[hand] = (uint8_t)grips[hand].holds;
        if (grips[hand].holds != GATHER_GRIP_NONE) {
            put_place(channels, grips[hand].offset.position, HIPS_STEPS);
            put_rotation(channels + 3, grips[hand].offset.rotation, GRIP_STEPS);
        }
    }
}

static void get_grips(const PoseFrame *frame, GatherGrip grips[GATHER_HAND_COUNT]) {
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        const int16_t *channels = frame->channels + CHANNEL_GRIPS + 6 * hand;
        grips[hand] = (GatherGrip){.holds = frame->shape.holds[hand], .offset.rotation[3] = 1};
        if (grips[hand].holds != GATHER_GRIP_NONE) {
            get_place(channels, HIPS_STEPS, grips[hand].offset.position);
            get_rotation(channels + 3, GRIP_STEPS, grips[hand].offset.rotation);
        }
    }
}

static void find_live(PoseFrame *frame) {
    for (unsigned group = 0; group < pose_group_count(&frame->shape); group++) {
        uint64_t live = 0;
        for (unsigned at = pose_group_start(group + 1); at > pose_group_start(group); at--) {
            live = live << 1 | (frame->channels[at - 1] != 0);
        }
        frame->shape.live[group] = live;
    }
}

void pose_frame_from_body(PoseFrame *frame, const GatherBodyPose *body) {
    uint32_t parts = body->parts & (GATHER_POSE_TOES | GATHER_POSE_FINGERS | GATHER_POSE_FACE);
    *frame = (PoseFrame){.shape = {.kind = POSE_KIND_BODY, .flags = (uint8_t)parts}};
    put_place(frame->channels, body->hips, HIPS_STEPS);
    versor turns[GATHER_BONE_LEFT_TOES]; // in root space
    memcpy(turns, body->rotations, sizeof turns);
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        BoneCoding coding = coding_of(bone);
        if (bone > GATHER_BONE_HIPS && bone < GATHER_BONE_LEFT_TOES) {
            quaternion_multiply(turns[humanoid_bone((GatherBone)bone)->parent], turns[bone],
                                turns[bone]);
        }
        if (bone < GATHER_BONE_LEFT_TOES || (pose_part_of(bone) & parts)) {
            put_rotation(frame->channels + coding.channel,
                         coding.in_root_space ? turns[bone] : body->rotations[bone], coding.steps);
        }
    }
    const float *wanted[PLACE_COUNT] = {body->head, body->hands[GATHER_HAND_LEFT],
                                        body->hands[GATHER_HAND_RIGHT]};
    vec3 hips;
    vec3 places[PLACE_COUNT];
    get_places(frame, hips, places);
    for (int i = 0; i < PLACE_COUNT; i++) {
        glm_vec3_sub((float *)wanted[i], places[i], places[i]);
        put_place(frame->channels + CHANNEL_PLACES + 3 * i, places[i], PLACE_STEPS);
    }
    put_grips(frame, body->grips);
    find_live(frame);
}

void pose_frame_to_body(const PoseFrame *frame, GatherBodyPose *body) {
    assert(frame->shape.kind == POSE_KIND_BODY);
    body->size = sizeof *body;
    body->parts = frame->shape.flags;
    versor turns[GATHER_BONE_LEFT_TOES]; // in root space
    for (int bone = 0; bone < GATHER_BONE_LEFT_TOES; bone++) {
        GatherBone parent = humanoid_bone((GatherBone)bone)->parent;
        versor local;
        get_bone(frame, bone, local);
        glm_quat_copy(local, turns[bone]);
        if (!coding_of(bone).in_root_space) {
            glm_quat_mul(turns[parent], local, turns[bone]);
        } else if (parent != GATHER_BONE_NONE) {
            glm_quat_conjugate(turns[parent], local);
            quaternion_multiply(local, turns[bone], local);
            glm_vec4_scale(local, copysignf(1, local[3]), local);
        }
        memcpy(body->rotations[bone], local, sizeof local);
    }
    for (int bone = GATHER_BONE_LEFT_TOES; bone < GATHER_BONE_COUNT; bone++) {
        memcpy(body->rotations[bone], (versor)GLM_QUAT_IDENTITY_INIT, sizeof(versor));
        if (pose_part_of(bone) & body->parts) {
            get_bone(frame, bone, body->rotations[bone]);
        }
    }
    vec3 places[PLACE_COUNT];
    get_places(frame, body->hips, places);
    memcpy(body->head, places[0], sizeof body->head);
    memcpy(body->hands, places + 1, sizeof body->hands);
    get_grips(frame, body->grips);
}

// A hand pose borrows a body's channels: the hips' height for that of the eyes, and the places and
// rotations of the head and hands, which are then all simply in root space.
void pose_frame_from_hands(PoseFrame *frame, const GatherHandPose *hands) {
    *frame = (PoseFrame){.shape = {.kind = POSE_KIND_HANDS, .flags = pose_hands_flags(hands)}};
    put_place(frame->channels, (vec3){0, hands->eye_height, 0}, HIPS_STEPS);
    for (int i = 0; i < PLACE_COUNT; i++) {
        const GatherTransform *transform = i == 0 ? &hands->head : &hands->palms[i - 1];
        if (i == 0 ? hands->head_active : hands->hands_active) {
            BoneCoding coding = coding_of(PLACED_BONES[i]);
            put_place(frame->channels + CHANNEL_PLACES + 3 * i, transform->position, PLACE_STEPS);
            put_rotation(frame->channels + coding.channel, transform->rotation, coding.steps);
        }
    }
    put_grips(frame, hands->grips);
    find_live(frame);
}

void pose_frame_to_hands(const PoseFrame *frame, GatherHandPose *hands) {
    assert(frame->shape.kind == POSE_KIND_HANDS);
    *hands = (GatherHandPose){.size = sizeof *hands,
                              .eye_height = (float)frame->channels[1] / HIPS_STEPS};
    pose_hands_set_flags(hands, frame->shape.flags);
    for (int i = 0; i < PLACE_COUNT; i++) {
        GatherTransform *transform = i == 0 ? &hands->head : &hands->palms[i - 1];
        transform->rotation[3] = 1;
        if (i == 0 ? hands->head_active : hands->hands_active) {
            get_place(frame->channels + CHANNEL_PLACES + 3 * i, PLACE_STEPS, transform->position);
            get_bone(frame, PLACED_BONES[i], transform->rotation);
        }
    }
    get_grips(frame, hands->grips);
}

static bool grips_are_in_reach(const PoseFrame *frame) {
    bool in_reach = true;
    for (int i = 0; i < 3 * GATHER_HAND_COUNT; i++) {
        int channel = frame->channels[CHANNEL_GRIPS + i / 3 * 6 + i % 3];
        in_reach &= abs(channel) <= POSE_GRIP_REACH_M * (int)HIPS_STEPS;
    }
    return in_reach;
}

static bool channels_are_in_range(const PoseFrame *frame) {
    uint16_t excess = 0;
    for (unsigned at = 0; at < pose_channel_count(frame); at += 8) {
        const int16_t *channels = frame->channels + at;
        for (int i = 0; i < 8; i++) {
            excess |= (uint16_t)(channels[i] + CHANNEL_MAX) > 2 * CHANNEL_MAX;
        }
    }
    return excess == 0;
}

// Nearly every body is so far within reach that no rotations could take it out.
static bool is_surely_in_reach(const PoseFrame *frame) {
    vec3 hips;
    get_place(frame->channels, HIPS_STEPS, hips);
    bool in_reach = pose_place_is_valid(hips, 0);
    for (int i = 0; i < PLACE_COUNT; i++) {
        vec3 place;
        get_place(frame->channels + CHANNEL_PLACES + 3 * i, PLACE_STEPS, place);
        glm_vec3_add(place, hips, place);
        in_reach &= pose_place_is_valid(place, -FIGURE_REACH_M);
    }
    return in_reach;
}

bool pose_frame_is_valid(const PoseFrame *frame) {
    vec3 hips;
    vec3 places[PLACE_COUNT];
    if (frame->level != 0 || frame->shape.kind == POSE_KIND_NONE || !channels_are_in_range(frame) ||
        !grips_are_in_reach(frame)) {
        return false;
    }
    if (frame->shape.kind == POSE_KIND_BODY) {
        if (is_surely_in_reach(frame)) {
            return true;
        }
        get_places(frame, hips, places);
    } else if (frame->shape.kind == POSE_KIND_HANDS && frame->channels[1] >= 0) {
        get_place(frame->channels, HIPS_STEPS, hips);
        for (int i = 0; i < PLACE_COUNT; i++) {
            get_place(frame->channels + CHANNEL_PLACES + 3 * i, PLACE_STEPS, places[i]);
        }
    } else {
        return false;
    }
    bool is_valid = pose_place_is_valid(hips, ROUNDING_SLACK_M);
    for (int i = 0; i < PLACE_COUNT; i++) {
        is_valid &= pose_place_is_valid(places[i], ROUNDING_SLACK_M);
    }
    return is_valid;
}

// --- Streams of frames ---

void pose_frame_copy(PoseFrame *to, const PoseFrame *from) {
    memcpy(to, from, pose_frame_size(from));
}

bool pose_frames_match(const PoseFrame *a, const PoseFrame *b, int tolerance) {
    if (a->shape.kind != b->shape.kind || a->shape.flags != b->shape.flags ||
        memcmp(a->shape.holds, b->shape.holds, sizeof a->shape.holds) != 0) {
        return false;
    }
    unsigned count = pose_channel_count(a);
    unsigned at = 0;
    while (at < count && abs(a->channels[at] - b->channels[at]) <= tolerance) {
        at++;
    }
    return at == count;
}

void pose_frame_keep_live(PoseFrame *frame, LiveChannels *live) {
    uint64_t *current = live->seen[live->frames / LIVE_RUN_FRAMES % 2];
    if (live->frames++ % LIVE_RUN_FRAMES == 0) {
        memset(current, 0, sizeof live->seen[0]);
    }
    for (unsigned group = 0; group < pose_group_count(&frame->shape); group++) {
        current[group] |= frame->shape.live[group];
        frame->shape.live[group] = live->seen[0][group] | live->seen[1][group];
    }
}

static bool widen_history(PoseHistory *history, size_t stride) {
    uint8_t *frames = calloc(POSE_HISTORY_FRAMES, stride);
    if (!frames) {
        return false;
    }
    for (size_t i = 0; history->frames && i < POSE_HISTORY_FRAMES; i++) {
        memcpy(frames + i * stride, history->frames + i * history->stride, history->stride);
    }
    free(history->frames);
    history->frames = frames;
    history->stride = stride;
    return true;
}

bool pose_history_put(PoseHistory *history, uint32_t number, const PoseFrame *frame) {
    size_t size = pose_frame_size(frame);
    // Nearly every first frame is only a root, and is soon followed by a body.
    size_t body_size = offsetof(PoseFrame, channels[POSE_CHANNEL_LEFT_FINGERS]);
    if (size > history->stride && !widen_history(history, MAX_OF(size, body_size))) {
        return false;
    }
    memcpy(history->frames + number % POSE_HISTORY_FRAMES * history->stride, frame, size);
    history->tags[number % POSE_HISTORY_FRAMES] = pose_frame_tag(frame);
    return true;
}

const PoseFrame *pose_history_find(const PoseHistory *history, uint32_t newest, uint32_t count,
                                   uint16_t tag) {
    assert(count <= POSE_HISTORY_FRAMES);
    for (uint32_t age = 0; tag != 0 && age < count; age++) {
        if (history->tags[(newest - age) % POSE_HISTORY_FRAMES] == tag) {
            return pose_history_at(history, newest - age);
        }
    }
    return NULL;
}
