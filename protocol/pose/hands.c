#include "protocol/pose/hands.h"

#include "protocol/pose/transform.h"

#include <math.h>

enum {
    FLAG_BITS = 8,
    EYE_HEIGHT_BITS = 16
};

uint8_t pose_hands_flags(const GatherHandPose *hands) {
    return (hands->head_active ? POSE_HANDS_HEAD_ACTIVE : 0) |
           (hands->hands_active ? POSE_HANDS_ACTIVE : 0) | (hands->drawn ? POSE_HANDS_DRAWN : 0);
}

void pose_hands_set_flags(GatherHandPose *hands, uint32_t flags) {
    hands->head_active = flags & POSE_HANDS_HEAD_ACTIVE;
    hands->hands_active = flags & POSE_HANDS_ACTIVE;
    hands->drawn = flags & POSE_HANDS_DRAWN;
}

static bool is_valid(const GatherTransform *transform) {
    return transform_place_is_valid(transform->position, 0) &&
           transform_rotation_is_valid(transform->rotation);
}

bool pose_hands_are_valid(const GatherHandPose *hands) {
    return hands->eye_height >= 0 && hands->eye_height <= POSE_REACH_ABOVE_M &&
           (!hands->head_active || is_valid(&hands->head)) &&
           (!hands->hands_active || (is_valid(&hands->palms[GATHER_HAND_LEFT]) &&
                                     is_valid(&hands->palms[GATHER_HAND_RIGHT]))) &&
           transform_grips_are_valid(hands->grips);
}

size_t pose_hands_pack(const GatherHandPose *hands, uint8_t bytes[POSE_PACKED_SIZE_MAX]) {
    BitWriter writer = {.bytes = bytes};
    bits_write(&writer, pose_hands_flags(hands), FLAG_BITS);
    bits_write(&writer, (uint64_t)lrintf(hands->eye_height * TRANSFORM_STEPS_PER_M),
               EYE_HEIGHT_BITS);
    if (hands->head_active) {
        transform_write(&writer, &hands->head);
    }
    for (int hand = 0; hands->hands_active && hand < GATHER_HAND_COUNT; hand++) {
        transform_write(&writer, &hands->palms[hand]);
    }
    transform_write_grips(&writer, hands->grips);
    return bits_to_bytes(writer.at);
}

bool pose_hands_unpack(PackedPose packed, GatherHandPose *hands) {
    const GatherTransform unturned = {.rotation[3] = 1};
    *hands =
        (GatherHandPose){.size = sizeof *hands, .head = unturned, .palms = {unturned, unturned}};
    BitReader reader = {packed.bytes, packed.size, 0};
    pose_hands_set_flags(hands, bits_read(&reader, FLAG_BITS));
    hands->eye_height = (float)bits_read(&reader, EYE_HEIGHT_BITS) / TRANSFORM_STEPS_PER_M;
    if (hands->head_active) {
        transform_read(&reader, &hands->head);
    }
    for (int hand = 0; hands->hands_active && hand < GATHER_HAND_COUNT; hand++) {
        transform_read(&reader, &hands->palms[hand]);
    }
    transform_read_grips(&reader, hands->grips);
    return !bits_overran(&reader);
}
