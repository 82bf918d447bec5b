#include "protocol/pose/body_layout.h"
#include "protocol/pose/fingers.h"
#include "protocol/pose/transform.h"

PoseDetail pose_body_detail(PackedPose packed) {
    return packed.size > 0 && (packed.bytes[0] & BODY_COARSE) ? POSE_DETAIL_COARSE
                                                              : POSE_DETAIL_FINE;
}

static void read_places(BitReader *reader, float steps_per_m, float *const places[BODY_PLACES]) {
    const float standing[3] = {0, BODY_HIPS_HEIGHT_M, 0};
    for (int i = 0; i < BODY_PLACES; i++) {
        const float *origin = i == 0 ? standing : places[0];
        triple_to_vector(triple_read(reader, TRIPLE_WIDTH_BITS), 1.0f / steps_per_m, places[i]);
        for (int axis = 0; axis < 3; axis++) {
            places[i][axis] += origin[axis];
        }
    }
}

static void read_minor_parts(BitReader *reader, GatherBodyPose *body, float stretch) {
    for (size_t i = 0; i < COUNT_OF(BODY_MINOR_PARTS); i++) {
        const BodyMinorPart *minor = &BODY_MINOR_PARTS[i];
        for (int bone = minor->first; (body->parts & minor->part) && bone <= minor->last; bone++) {
            triple_to_rotation(triple_read(reader, TRIPLE_WIDTH_BITS), stretch / BODY_MINOR_STEPS,
                               body->rotations[bone]);
        }
    }
}

bool pose_body_unpack(PackedPose packed, GatherBodyPose *body) {
    static const float AT_REST[4] = {0, 0, 0, 1};
    const BodyPrecision *precision = &BODY_PRECISIONS[pose_body_detail(packed)];
    BitReader reader = {packed.bytes, packed.size, 0};
    uint32_t flags = bits_read(&reader, BODY_FLAG_BITS);
    float stretch = BODY_STRETCHES[flags >> BODY_STRETCH_AT & BODY_STRETCH_MASK];
    body->size = sizeof *body;
    body->parts = flags >> BODY_PARTS_AT & BODY_PARTS_MASK;

    read_places(&reader, precision->steps_per_m,
                (float *[]){body->hips, body->head, body->hands[GATHER_HAND_LEFT],
                            body->hands[GATHER_HAND_RIGHT]});
    for (int bone = 0; bone < BODY_CORE_BONES; bone++) {
        triple_to_rotation(triple_read(&reader, precision->width_bits),
                           stretch / precision->steps[bone], body->rotations[bone]);
    }
    for (int bone = BODY_CORE_BONES; bone < GATHER_BONE_COUNT; bone++) {
        memcpy(body->rotations[bone], AT_REST, sizeof AT_REST);
    }
    read_minor_parts(&reader, body, stretch);
    if (body->parts & GATHER_POSE_FINGERS) {
        fingers_read(&reader, body);
    }
    if (flags & BODY_HAS_GRIPS) {
        transform_read_grips(&reader, body->grips);
    } else {
        body->grips[GATHER_HAND_LEFT] = (GatherGrip){.offset.rotation[3] = 1};
        body->grips[GATHER_HAND_RIGHT] = body->grips[GATHER_HAND_LEFT];
    }
    return !bits_overran(&reader);
}

static bool check_places(BitReader *reader, float steps_per_m) {
    float places[BODY_PLACES][3];
    read_places(reader, steps_per_m, (float *[]){places[0], places[1], places[2], places[3]});
    for (int i = 0; i < BODY_PLACES; i++) {
        if (!transform_place_is_valid(places[i], 1.0f / steps_per_m)) {
            return false;
        }
    }
    return true;
}

static void skip_bones(BitReader *reader, unsigned width_bits, uint32_t parts) {
    for (int bone = 0; bone < BODY_CORE_BONES; bone++) {
        triple_skip(reader, width_bits);
    }
    for (size_t i = 0; i < COUNT_OF(BODY_MINOR_PARTS); i++) {
        const BodyMinorPart *minor = &BODY_MINOR_PARTS[i];
        for (int bone = minor->first; (parts & minor->part) && bone <= minor->last; bone++) {
            triple_skip(reader, TRIPLE_WIDTH_BITS);
        }
    }
    if (parts & GATHER_POSE_FINGERS) {
        fingers_skip(reader);
    }
}

size_t pose_body_check(PackedPose packed) {
    PoseDetail detail = pose_body_detail(packed);
    BitReader reader = {packed.bytes, packed.size, 0};
    uint32_t flags = bits_read(&reader, BODY_FLAG_BITS);
    uint32_t parts = flags >> BODY_PARTS_AT & BODY_PARTS_MASK;
    if (!check_places(&reader, BODY_PRECISIONS[detail].steps_per_m)) {
        return 0;
    }
    skip_bones(&reader, BODY_PRECISIONS[detail].width_bits, parts);
    if (bits_to_bytes(reader.at) > body_size_max(detail, parts)) {
        return 0;
    }
    if (flags & BODY_HAS_GRIPS) {
        GatherGrip grips[GATHER_HAND_COUNT];
        transform_read_grips(&reader, grips);
        if (!transform_grips_are_valid(grips)) {
            return 0;
        }
    }
    return bits_overran(&reader) ? 0 : bits_to_bytes(reader.at);
}
