#include "protocol/pose/fingers.h"

#include "protocol/pose/triple.h"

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

void fingers_write(BitWriter *writer, const GatherBodyPose *body, unsigned shift) {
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

void fingers_read(BitReader *reader, GatherBodyPose *body) {
    float step = (float)(1U << bits_read(reader, SHIFT_BITS)) / FINEST_STEPS;
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        read_group(reader, &GROUPS[i], body, step);
    }
}

void fingers_skip(BitReader *reader) {
    reader->at += SHIFT_BITS;
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        size_t bone_bits = 0;
        for (int axis = 0; axis < 3; axis++) {
            bone_bits += bits_read(reader, TRIPLE_WIDTH_BITS);
        }
        reader->at += bone_bits * GATHER_HAND_COUNT * GROUPS[i].size;
    }
}
