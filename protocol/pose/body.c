#include "protocol/pose/body.h"

#include "base/humanoid.h"
#include "protocol/pose/transform.h"

#include <assert.h>
#include <cglm/quat.h>

enum {
    BODY_COARSE = 0x01,
    BODY_PARTS_AT = 1, // three bits of GATHER_POSE_* flags
    BODY_PARTS_MASK = GATHER_POSE_TOES | GATHER_POSE_FINGERS | GATHER_POSE_FACE,
    BODY_STRETCH_AT = 4, // three bits that pick one of BODY_STRETCHES
    BODY_STRETCH_MASK = 7,
    BODY_HAS_GRIPS = 0x80,
    BODY_FLAG_BITS = 8,

    BODY_CORE_BONES = GATHER_BONE_LEFT_TOES, // those before it are in every body
    BODY_PLACES = 4                          // hips, head, left hand, right hand
};

#define BODY_HIPS_HEIGHT_M 0.875f // the hips travel as an offset from here
#define BODY_MINOR_STEPS 256.0f   // of toes, eyes and jaw

// A body that is too bent to fit has the steps of its rotations stretched by one of these.
static const float BODY_STRETCHES[BODY_STRETCH_MASK + 1] = {1, 1.25f, 1.5f, 2, 4, 8, 16, 128};

typedef struct {
    float steps_per_m;
    unsigned width_bits;          // of a rotation
    float steps[BODY_CORE_BONES]; // to a unit of a rotation's projection
} BodyPrecision;

// A bone's steps follow the length of what it moves.
static const BodyPrecision BODY_PRECISIONS[POSE_DETAIL_COUNT] = {
    [POSE_DETAIL_FINE] = {2048,
                          TRIPLE_WIDTH_BITS,
                          {
                              4096, 4096, 4096, 4096, 2048, 2048, // hips to head
                              4096, 4096, 2048, 2048,             // shoulder to hand
                              4096, 4096, 2048, 2048,             //
                              4096, 2048, 1024,                   // upper leg to foot
                              4096, 2048, 1024,                   //
                          }},
    [POSE_DETAIL_COARSE] = {64,
                            TRIPLE_SHORT_WIDTH_BITS,
                            {
                                32, 24, 24, 24, 16, 16, // hips to head
                                24, 40, 32, 16,         // shoulder to hand
                                24, 40, 32, 16,         //
                                40, 40, 16,             // upper leg to foot
                                40, 40, 16,             //
                            }},
};

typedef struct {
    uint32_t part;
    GatherBone first;
    GatherBone last;
} BodyMinorPart;

static const BodyMinorPart BODY_MINOR_PARTS[] = {
    {GATHER_POSE_TOES, GATHER_BONE_LEFT_TOES, GATHER_BONE_RIGHT_TOES},
    {GATHER_POSE_FACE, GATHER_BONE_LEFT_EYE, GATHER_BONE_JAW},
};

uint32_t pose_part_of(int bone) {
    if (bone < BODY_CORE_BONES) {
        return 0;
    }
    if (bone <= GATHER_BONE_RIGHT_TOES) {
        return GATHER_POSE_TOES;
    }
    return bone < GATHER_BONE_LEFT_EYE ? GATHER_POSE_FINGERS : GATHER_POSE_FACE;
}

// In bytes, grips aside.
static size_t body_size_max(PoseDetail detail, uint32_t parts) {
    if (detail == POSE_DETAIL_COARSE) {
        return POSE_COARSE_SIZE_MAX;
    }
    return parts & GATHER_POSE_FINGERS ? POSE_FINGERS_SIZE_MAX : POSE_FINE_SIZE_MAX;
}

// --- Fingers ---

// Like joints turn about like axes, and most about one only. So the bones go in three groups, each
// with a width for each axis, and an axis that a group does not use costs nothing.

#define FINEST_STEPS 512.0f

enum {
    SHIFT_BITS = 3,
    BONES_PER_HAND = GATHER_BONE_RIGHT_THUMB_METACARPAL - GATHER_BONE_LEFT_THUMB_METACARPAL,
    GROUP_SIZE_MAX = 8 // in one hand
};

typedef struct {
    unsigned size;
    GatherBone left[GROUP_SIZE_MAX]; // those of the right hand follow, in the same order
} Group;

static const Group GROUPS[] = {
    {3,
     {GATHER_BONE_LEFT_THUMB_METACARPAL, GATHER_BONE_LEFT_THUMB_PROXIMAL,
      GATHER_BONE_LEFT_THUMB_DISTAL}},
    {4,
     {GATHER_BONE_LEFT_INDEX_PROXIMAL, GATHER_BONE_LEFT_MIDDLE_PROXIMAL,
      GATHER_BONE_LEFT_RING_PROXIMAL, GATHER_BONE_LEFT_LITTLE_PROXIMAL}},
    {8,
     {GATHER_BONE_LEFT_INDEX_INTERMEDIATE, GATHER_BONE_LEFT_INDEX_DISTAL,
      GATHER_BONE_LEFT_MIDDLE_INTERMEDIATE, GATHER_BONE_LEFT_MIDDLE_DISTAL,
      GATHER_BONE_LEFT_RING_INTERMEDIATE, GATHER_BONE_LEFT_RING_DISTAL,
      GATHER_BONE_LEFT_LITTLE_INTERMEDIATE, GATHER_BONE_LEFT_LITTLE_DISTAL}},
};

static int member(const Group *group, unsigned index) {
    return index < group->size ? group->left[index]
                               : group->left[index - group->size] + BONES_PER_HAND;
}

static void write_group(BitWriter *writer, const Group *group, const GatherBodyPose *body,
                        float steps) {
    Triple triples[GATHER_HAND_COUNT * GROUP_SIZE_MAX];
    unsigned widths[3] = {0};
    for (unsigned i = 0; i < GATHER_HAND_COUNT * group->size; i++) {
        triples[i] = triple_from_rotation(body->rotations[member(group, i)], steps);
        for (int axis = 0; axis < 3; axis++) {
            widths[axis] = MAX_OF(widths[axis], bits_needed(triples[i].axis[axis]));
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        bits_write(writer, widths[axis], TRIPLE_WIDTH_BITS);
    }
    for (unsigned i = 0; i < GATHER_HAND_COUNT * group->size; i++) {
        for (int axis = 0; axis < 3; axis++) {
            bits_write(writer, (uint64_t)triples[i].axis[axis] & bits_mask(widths[axis]),
                       widths[axis]);
        }
    }
}

static void fingers_write(BitWriter *writer, const GatherBodyPose *body, unsigned shift) {
    bits_write(writer, shift, SHIFT_BITS);
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        write_group(writer, &GROUPS[i], body, FINEST_STEPS / (float)(1U << shift));
    }
}

static void read_group(BitReader *reader, const Group *group, GatherBodyPose *body, float step) {
    unsigned x = bits_read(reader, TRIPLE_WIDTH_BITS);
    unsigned y = bits_read(reader, TRIPLE_WIDTH_BITS);
    unsigned z = bits_read(reader, TRIPLE_WIDTH_BITS);
    for (unsigned i = 0; i < GATHER_HAND_COUNT * group->size; i++) {
        uint64_t word = bits_peek(reader);
        reader->at += x + y + z;
        Triple triple = {
            {bits_signed(word, x), bits_signed(word >> x, y), bits_signed(word >> (x + y), z)}};
        triple_to_rotation(triple, step, body->rotations[member(group, i)]);
    }
}

static void fingers_read(BitReader *reader, GatherBodyPose *body) {
    float step = (float)(1U << bits_read(reader, SHIFT_BITS)) / FINEST_STEPS;
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        read_group(reader, &GROUPS[i], body, step);
    }
}

static void fingers_skip(BitReader *reader) {
    reader->at += SHIFT_BITS;
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        size_t bone_bits = 0;
        for (int axis = 0; axis < 3; axis++) {
            bone_bits += bits_read(reader, TRIPLE_WIDTH_BITS);
        }
        reader->at += bone_bits * GATHER_HAND_COUNT * GROUPS[i].size;
    }
}

// --- Packing ---

enum {
    DRAFT_SIZE = 512,      // more than any body takes, before it is made to fit
    FINGERS_SHIFT_FREE = 4 // the fingers give up this much precision before the rest gives any
};

bool pose_body_is_valid(const GatherBodyPose *body) {
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        bool travels = (pose_part_of(bone) & ~body->parts) == 0;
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

// --- Unpacking ---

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
