#include "tests/protocol/pose/bodies.h"

#include "base/humanoid.h"
#include "protocol/pose/body.h"
#include "protocol/pose/delta.h"

#include <cglm/quat.h>
#include <check.h>
#include <string.h>

static float between(Random *random, float low, float high) {
    return low + (high - low) * (float)random_unit(random);
}

void bodies_random_rotation(Random *random, float rotation[4]) {
    versor q;
    do {
        for (int i = 0; i < 4; i++) {
            q[i] = between(random, -1, 1);
        }
    } while (glm_quat_norm(q) > 1 || glm_quat_norm(q) < 0.1f);
    glm_quat_normalize(q);
    memcpy(rotation, q, sizeof q);
}

static void random_place(Random *random, float position[3]) {
    position[0] = between(random, -1.41f, 1.41f);
    position[1] = between(random, -POSE_REACH_BELOW_M, POSE_REACH_ABOVE_M);
    position[2] = between(random, -1.41f, 1.41f);
}

void bodies_contorted(Random *random, uint32_t parts, GatherBodyPose *body) {
    humanoid_rest_pose(body);
    body->parts = parts;
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        bodies_random_rotation(random, body->rotations[bone]);
    }
    random_place(random, body->hips);
    random_place(random, body->head);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        random_place(random, body->hands[hand]);
        GatherGrip *grip = &body->grips[hand];
        grip->holds = 1 + random_below(random, GATHER_GRIP_TOOL);
        for (int axis = 0; axis < 3; axis++) {
            grip->offset.position[axis] = between(random, -POSE_GRIP_REACH_M, POSE_GRIP_REACH_M);
        }
        bodies_random_rotation(random, grip->offset.rotation);
    }
}

void bodies_curl_fingers(GatherBodyPose *body, float curl) {
    body->parts |= GATHER_POSE_FINGERS;
    for (int i = 0; i < 30; i++) {
        float side = i < 15 ? -1.0f : 1.0f;
        int finger = i % 15 / 3;
        float spread = i % 3 == 0 ? 0.06f * (float)(finger - 2) : 0;
        vec3 axis = {0, spread, side};
        if (finger == 0) {
            glm_vec3_copy((vec3){0.5f, -side, 0.4f * side}, axis);
        }
        versor q;
        glm_quatv(q, curl * (finger == 0 ? 0.8f : 1.6f - 0.05f * (float)finger), axis);
        memcpy(body->rotations[GATHER_BONE_LEFT_THUMB_METACARPAL + i], q, sizeof q);
    }
}

float bodies_angle_degrees(const float a[4], const float b[4]) {
    versor from, to, between_them;
    memcpy(from, a, sizeof from);
    memcpy(to, b, sizeof to);
    glm_quat_conjugate(from, from);
    glm_quat_mul(from, to, between_them);
    return glm_deg(2 * atan2f(glm_vec3_norm(between_them), fabsf(between_them[3])));
}

size_t bodies_round_trip(const GatherBodyPose *body, unsigned level, GatherBodyPose *decoded) {
    PoseFrame frame;
    bool is_valid = pose_body_is_valid(body);
    pose_frame_from_body(&frame, body);
    is_valid &= pose_frame_is_valid(&frame);
    uint8_t bytes[POSE_DELTA_SIZE_MAX];
    BitWriter writer = {.bytes = bytes};
    pose_delta_write(&writer, &frame, level, (PoseBaseline){0});
    BitReader reader = {bytes, bits_to_bytes(writer.at), 0};
    ck_assert(is_valid && pose_delta_read(&reader, &frame, (PoseBaseline){0}) &&
              reader.at == writer.at);
    pose_frame_to_body(&frame, decoded);
    return reader.size;
}
