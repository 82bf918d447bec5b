#include "base/humanoid.h"
#include "protocol/pose/body_layout.h"
#include "protocol/pose/fingers.h"
#include "protocol/pose/transform.h"

#include <assert.h>
#include <cglm/quat.h>

enum {
    DRAFT_SIZE = 512,      // more than any body takes, before it is made to fit
    FINGERS_SHIFT_FREE = 4 // the fingers give up this much precision before the rest gives any
};

bool pose_body_is_valid(const GatherBodyPose *body) {
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        bool travels = (body_part_of(bone) & ~body->parts) == 0;
        if (travels && !transform_rotation_is_valid(body->rotations[bone])) {
            return false;
        }
    }
    return transform_place_is_valid(body->hips, 0) && transform_place_is_valid(body->head, 0) &&
           transform_place_is_valid(body->hands[GATHER_HAND_LEFT], 0) &&
           transform_place_is_valid(body->hands[GATHER_HAND_RIGHT], 0) &&
           transform_grips_are_valid(body->grips);
}

static void write_places(BitWriter *writer, const GatherBodyPose *body, float steps_per_m) {
    const float *places[BODY_PLACES] = {body->hips, body->head, body->hands[GATHER_HAND_LEFT],
                                        body->hands[GATHER_HAND_RIGHT]};
    Triple origin = {{0, (int32_t)(BODY_HIPS_HEIGHT_M * steps_per_m), 0}};
    for (int i = 0; i < BODY_PLACES; i++) {
        Triple place = triple_from_vector(places[i], steps_per_m);
        Triple offset = {{place.axis[0] - origin.axis[0], place.axis[1] - origin.axis[1],
                          place.axis[2] - origin.axis[2]}};
        triple_write(writer, offset, TRIPLE_WIDTH_BITS);
        if (i == 0) {
            origin = place;
        }
    }
}

static void write_fine_bones(BitWriter *writer, const GatherBodyPose *body, float scale) {
    const BodyPrecision *precision = &BODY_PRECISIONS[POSE_DETAIL_FINE];
    for (int bone = 0; bone < BODY_CORE_BONES; bone++) {
        triple_write(writer,
                     triple_from_rotation(body->rotations[bone], precision->steps[bone] * scale),
                     precision->width_bits);
    }
}

// Steps this large would add up along a limb, so each bone makes good its parent's error.
static void write_coarse_bones(BitWriter *writer, const GatherBodyPose *body, float scale) {
    const BodyPrecision *precision = &BODY_PRECISIONS[POSE_DETAIL_COARSE];
    versor errors[BODY_CORE_BONES];
    for (int bone = 0; bone < BODY_CORE_BONES; bone++) {
        versor wanted;
        memcpy(wanted, body->rotations[bone], sizeof wanted);
        if (bone != GATHER_BONE_HIPS) {
            glm_quat_mul(errors[humanoid_bone((GatherBone)bone)->parent], wanted, wanted);
        }
        float steps = precision->steps[bone] * scale;
        Triple triple = triple_from_rotation(wanted, steps);
        triple_write(writer, triple, precision->width_bits);

        versor undone;
        triple_to_rotation(triple, -1.0f / steps, undone);
        glm_quat_mul(undone, wanted, errors[bone]);
    }
}

static void write_minor_parts(BitWriter *writer, const GatherBodyPose *body, uint32_t parts,
                              float scale) {
    for (size_t i = 0; i < COUNT_OF(BODY_MINOR_PARTS); i++) {
        const BodyMinorPart *minor = &BODY_MINOR_PARTS[i];
        for (int bone = minor->first; (parts & minor->part) && bone <= minor->last; bone++) {
            triple_write(writer,
                         triple_from_rotation(body->rotations[bone], BODY_MINOR_STEPS * scale),
                         TRIPLE_WIDTH_BITS);
        }
    }
}

// Writes all but the grips, and returns whether that is within its limit.
static bool write_draft(BitWriter *writer, const GatherBodyPose *body, PoseDetail detail,
                        unsigned stretch) {
    bool coarse = detail == POSE_DETAIL_COARSE;
    uint32_t parts = coarse ? 0 : body->parts & BODY_PARTS_MASK;
    bits_write(writer,
               (coarse ? BODY_COARSE : 0) | parts << BODY_PARTS_AT | stretch << BODY_STRETCH_AT |
                   (transform_has_grips(body->grips) ? BODY_HAS_GRIPS : 0),
               BODY_FLAG_BITS);
    write_places(writer, body, BODY_PRECISIONS[detail].steps_per_m);
    float scale = 1.0f / BODY_STRETCHES[stretch];
    if (coarse) {
        write_coarse_bones(writer, body, scale);
    } else {
        write_fine_bones(writer, body, scale);
    }
    write_minor_parts(writer, body, parts, scale);

    size_t size_max = body_size_max(detail, parts);
    if (parts & GATHER_POSE_FINGERS) {
        const BitWriter before = *writer;
        unsigned last = MAX_OF(FINGERS_SHIFT_FREE, stretch);
        unsigned finger_shift = 0;
        do {
            *writer = before;
            fingers_write(writer, body, finger_shift);
        } while (bits_to_bytes(writer->at) > size_max && finger_shift++ < last);
    }
    return bits_to_bytes(writer->at) <= size_max;
}

size_t pose_body_pack(const GatherBodyPose *body, PoseDetail detail,
                      uint8_t bytes[POSE_PACKED_SIZE_MAX]) {
    uint8_t draft[DRAFT_SIZE];
    BitWriter writer = {.bytes = draft};
    for (unsigned stretch = 0; !write_draft(&writer, body, detail, stretch); stretch++) {
        assert(stretch < BODY_STRETCH_MASK);
        writer = (BitWriter){.bytes = draft};
    }
    if (transform_has_grips(body->grips)) {
        transform_write_grips(&writer, body->grips);
    }
    size_t size = bits_to_bytes(writer.at);
    assert(size <= POSE_PACKED_SIZE_MAX);
    memcpy(bytes, draft, size);
    return size;
}
