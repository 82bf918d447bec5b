#include "protocol/pose/delta.h"

#include "base/vectorise.h"

#include <assert.h>

enum {
    LANES = 8, // channels in one vector

    // Each bone of the torso turns much as the one below it does, so these channels are coded less
    // the change of their parents'.
    FIRST_FOLLOWER = POSE_CHANNEL_TORSO + 3,
    FOLLOWER_COUNT = POSE_CHANNEL_LIMBS - FIRST_FOLLOWER,

    LEVEL_BITS = 4,
    KIND_BITS = 2,
    FLAG_BITS = 3,
    SCALE_BITS = 4,
    SCALE_BIAS = 3,
    ESCAPE_ZEROS = 12, // a longer quotient is replaced by the whole residual
    RESIDUAL_BITS = 16,
    ROOT_SIDEWAYS_ORDER = 7,
    ROOT_TIME_ORDER = 6,
    FRESH_SEQUENCE_ORDER = 10, // against no baseline
    FRESH_TIME_ORDER = 31
};

// How many channels of each group are in use.
static const uint8_t GROUP_SIZES[POSE_GROUPS_MAX] = {63, 36, 45, 45};

// How many more bits than the group's scale each channel's residual usually takes.
// clang-format off
static const int32_t RICE_OFFSETS[POSE_CHANNELS_MAX] = {
    -1, 0, -1,                                               // the hips' place
    0, -1, 0,  0, -1, 0,  0, -1, -1,  -1, -1, -1,  0, -1, 0,  0, 0, 0, // hips to head
    -1, -1, -1,  3, 3, 2,  -1, 2, 1,  1, 0, 0,               // arms
    -1, -1, -1,  3, 3, 2,  -1, 2, 1,  1, 0, 0,
    2, 0, 1,  2, -2, -2,  0, 0, -1,                          // legs
    2, 0, 1,  2, -2, -2,  0, 0, -1,
};
// clang-format on

static const PoseFrame NO_FRAME;

// --- Channels, eight at a time. Everything wraps at 16 bits, so no input is out of range. ---

static inline uint16_t high_half(uint16_t a, uint16_t b) {
    return (uint16_t)((uint32_t)a * b >> 16);
}

// To the nearest multiple of the step, as a count of steps; halves go away from zero. Vectors
// cannot divide, so it multiplies by the step's reciprocal and shifts, which is exact for every
// channel.
static void quantise(const int16_t *restrict channels, unsigned count, int step,
                     int16_t *restrict steps) {
    if (step == 1) {
        memcpy(steps, channels, count * sizeof *steps);
        return;
    }
    int shift = 31 - __builtin_clz((unsigned)step - 1);
    uint16_t reciprocal = (uint16_t)(((1 << (16 + shift)) + step - 1) / step);
    uint16_t unshift = (uint16_t)(1 << (16 - shift));
    for (unsigned at = 0; at < count; at += LANES, channels += LANES, steps += LANES) {
        for (int i = 0; i < LANES; i++) {
            int16_t sign = (int16_t)(channels[i] >> 15);
            uint16_t size = (uint16_t)((channels[i] ^ sign) - sign + step / 2);
            steps[i] = (int16_t)((high_half(high_half(size, reciprocal), unshift) ^ sign) - sign);
        }
    }
}

static void dequantise(const int16_t *restrict steps, unsigned count, int step,
                       int16_t *restrict channels) {
    for (unsigned at = 0; at < count; at += LANES, channels += LANES, steps += LANES) {
        for (int i = 0; i < LANES; i++) {
            channels[i] = (int16_t)(steps[i] * step);
        }
    }
}

static void subtract(int16_t *restrict values, const int16_t *restrict less, unsigned count) {
    for (unsigned at = 0; at < count; at += LANES, values += LANES, less += LANES) {
        for (int i = 0; i < LANES; i++) {
            values[i] = (int16_t)(values[i] - less[i]);
        }
    }
}

// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
static void zigzag(const int16_t *restrict values, unsigned count, uint32_t *restrict codes) {
    for (unsigned at = 0; at < count; at += LANES, values += LANES, codes += LANES) {
        for (int i = 0; i < LANES; i++) {
            codes[i] = (uint16_t)(values[i] * 2 ^ values[i] >> 15);
        }
    }
}

// How many channels there are up to the last that is live, in whole vectors.
static unsigned count_to_last_live(const PoseShape *shape) {
    unsigned group = pose_group_count(shape) - 1;
    unsigned last = 63 - (unsigned)__builtin_clzll(shape->live[group] | 1);
    return pose_group_start(group) + (last / LANES + 1) * LANES;
}

// The baseline as the other end has it, in steps of this level.
static void predict(PoseBaseline baseline, unsigned count, unsigned level, int16_t *steps) {
    unsigned known = MIN_OF(count, pose_channel_count(baseline.frame));
    const int16_t *channels = baseline.frame->channels;
    int16_t rounded[POSE_CHANNELS_MAX];
    if (baseline.level != level && baseline.level != baseline.frame->level) {
        quantise(channels, known, pose_level_step(baseline.level), steps);
        dequantise(steps, known, pose_level_step(baseline.level), rounded);
        channels = rounded;
    }
    quantise(channels, known, pose_level_step(level), steps);
    memset(steps + known, 0, (count - known) * sizeof *steps);
}

static inline uint32_t rice_bits(unsigned scale, int32_t offset) {
    int32_t bits = (int32_t)scale - SCALE_BIAS + offset;
    return (uint32_t)MAX_OF(bits, 0);
}

// --- Writing ---

// All ones in the lanes of live channels. `live` has the first in its lowest bit.
static inline uint32_t lane_mask(uint64_t live, int lane) {
    static const uint32_t BITS[LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    return -(uint32_t)(((uint32_t)live & BITS[lane]) != 0);
}

// A Rice code is shortest where its low bits hold about two thirds of the mean. Returns 0 if the
// group is unchanged.
static unsigned choose_scale(const uint32_t *codes, const int32_t *offsets, uint64_t live) {
    unsigned count = (unsigned)__builtin_popcountll(live);
    uint32_t sums[LANES] = {0}; // in eighths, with each channel's offset taken out
    for (; live; live >>= LANES, codes += LANES, offsets += LANES) {
        for (int i = 0; i < LANES; i++) {
            sums[i] += codes[i] << (SCALE_BIAS - offsets[i]) & lane_mask(live, i);
        }
    }
    uint32_t sum = 0;
    for (int i = 0; i < LANES; i++) {
        sum += sums[i];
    }
    unsigned scale = 31 - (unsigned)__builtin_clz((sum + sum / 16) / count | 2);
    return sum == 0 ? 0 : MIN_OF(scale, (1U << SCALE_BITS) - 1);
}

// Only joining the codes is serial, so they are made eight at a time and joined in pairs.
static void write_group(BitWriter *writer, const uint32_t *codes, const int32_t *offsets,
                        uint64_t live) {
    unsigned scale = choose_scale(codes, offsets, live);
    bits_write(writer, scale, SCALE_BITS);
    for (live = scale > 0 ? live : 0; live; live >>= LANES, codes += LANES, offsets += LANES) {
        uint32_t words[LANES];
        uint32_t widths[LANES];
        for (int i = 0; i < LANES; i++) {
            uint32_t bits = rice_bits(scale, offsets[i]);
            uint32_t quotient = MIN_OF(codes[i] >> bits, (uint32_t)ESCAPE_ZEROS);
            uint32_t escapes = -(uint32_t)(quotient == ESCAPE_ZEROS);
            uint32_t rest =
                (codes[i] & escapes) | ((2 * (codes[i] ^ quotient << bits) + 1) & ~escapes);
            words[i] = rest << quotient & lane_mask(live, i);
            widths[i] = (quotient + ((RESIDUAL_BITS & escapes) | ((bits + 1) & ~escapes))) &
                        lane_mask(live, i);
        }
#pragma GCC unroll 4
        for (int i = 0; i < LANES; i += 2) {
            bits_write(writer, words[i] | (uint64_t)words[i + 1] << widths[i],
                       widths[i] + widths[i + 1]);
        }
    }
}

static void write_channels(BitWriter *writer, const PoseFrame *frame, unsigned level,
                           PoseBaseline baseline) {
    unsigned count = count_to_last_live(&frame->shape);
    int16_t changes[POSE_CHANNELS_MAX];
    int16_t predicted[POSE_CHANNELS_MAX];
    // The followers are worked on whole, also where `count` ends among them.
    memset(changes, 0, (FIRST_FOLLOWER + 2 * LANES) * sizeof *changes);
    quantise(frame->channels, count, pose_level_step(level), changes);
    predict(baseline, count, level, predicted);
    subtract(changes, predicted, count);

    int16_t of_parents[2 * LANES];
    uint64_t parents = frame->shape.live[0] >> POSE_CHANNEL_TORSO & bits_mask(FOLLOWER_COUNT);
    for (int at = 0; at < 2 * LANES; at += LANES) {
        for (int i = 0; i < LANES; i++) {
            of_parents[at + i] =
                (int16_t)(changes[POSE_CHANNEL_TORSO + at + i] & lane_mask(parents >> at, i));
        }
    }
    subtract(changes + FIRST_FOLLOWER, of_parents, 2 * LANES);

    uint32_t codes[POSE_CHANNELS_MAX];
    zigzag(changes, count, codes);
    for (unsigned group = 0; group < pose_group_count(&frame->shape); group++) {
        unsigned first = pose_group_start(group);
        if (frame->shape.live[group]) {
            write_group(writer, codes + first, RICE_OFFSETS + first, frame->shape.live[group]);
        }
    }
}

// Writes whether something is so, and returns that.
static bool write_flag(BitWriter *writer, bool flag) {
    bits_write(writer, flag, 1);
    return flag;
}

static void write_shape(BitWriter *writer, const PoseShape *shape) {
    bits_write(writer, shape->generation, 8);
    bits_write(writer, shape->kind, KIND_BITS);
    if (shape->kind == POSE_KIND_NONE) {
        return;
    }
    bits_write(writer, shape->flags, FLAG_BITS);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        if (write_flag(writer, shape->holds[hand] != GATHER_GRIP_NONE)) {
            bits_write(writer, shape->holds[hand], 8);
        }
    }
    for (unsigned group = 0; group < pose_group_count(shape); group++) {
        for (unsigned at = 0; at < GROUP_SIZES[group]; at += 3) {
            uint64_t three = shape->live[group] >> at & 7;
            if (write_flag(writer, three != 7) && write_flag(writer, three != 0)) {
                bits_write(writer, three, 3);
            }
        }
    }
}

static void write_root(BitWriter *writer, const PoseFrame *frame, Root before) {
    for (int axis = 0; axis < 3; axis++) {
        uint32_t step_mm = (uint32_t)frame->root.position.mm[axis] - before.position.mm[axis];
        bits_write_difference(writer, step_mm, axis == 1 ? 0 : ROOT_SIDEWAYS_ORDER);
    }
    if (write_flag(writer, frame->root.yaw != before.yaw)) {
        bits_write(writer, frame->root.yaw, 16);
    }
    bits_write_difference(writer, frame->root_time_ms - frame->time_ms, ROOT_TIME_ORDER);
}

// Most senders keep to 30 poses a second.
static uint32_t expected_time_ms(const PoseFrame *before, uint32_t sequence) {
    return before->time_ms + (sequence - before->sequence) * 100 / 3;
}

// The writer comes and goes as a copy, which stays in registers while bytes are stored.
VECTORISED static BitWriter write_frame(BitWriter copy, const PoseFrame *frame, unsigned level,
                                        PoseBaseline baseline) {
    BitWriter local = copy;
    BitWriter *writer = &local;
    assert(level <= POSE_LEVEL_MAX && baseline.level <= POSE_LEVEL_MAX);
    bool is_fresh = !baseline.frame;
    baseline = is_fresh ? (PoseBaseline){.frame = &NO_FRAME} : baseline;
    const PoseFrame *before = baseline.frame;
    if (write_flag(writer, level != baseline.level)) {
        bits_write(writer, level, LEVEL_BITS);
    }
    if (write_flag(writer, memcmp(&frame->shape, &before->shape, sizeof frame->shape) != 0)) {
        write_shape(writer, &frame->shape);
    }
    bits_write_difference(writer, frame->sequence - before->sequence - baseline.age,
                          is_fresh ? FRESH_SEQUENCE_ORDER : 0);
    bits_write_difference(writer, frame->time_ms - expected_time_ms(before, frame->sequence),
                          is_fresh ? FRESH_TIME_ORDER : 1);
    // The same root may come again with a later time, so the time tells whether it is news.
    if (write_flag(writer, frame->root_time_ms != before->root_time_ms ||
                               frame->root.yaw != before->root.yaw ||
                               memcmp(&frame->root.position, &before->root.position,
                                      sizeof(Position)) != 0)) {
        write_root(writer, frame, before->root);
    }
    if (frame->shape.kind != POSE_KIND_NONE) {
        write_channels(writer, frame, level, baseline);
    }
    return local;
}

void pose_delta_write(BitWriter *writer, const PoseFrame *frame, unsigned level,
                      PoseBaseline baseline) {
    *writer = write_frame(*writer, frame, level, baseline);
}

// --- Reading ---

static inline int16_t read_residual(BitReader *reader, unsigned bits) {
    uint64_t word = bits_peek(reader);
    unsigned quotient = (unsigned)__builtin_ctzll(word | 1U << ESCAPE_ZEROS);
    uint16_t code;
    if (quotient < ESCAPE_ZEROS) {
        code = (uint16_t)(quotient << bits | (word >> (quotient + 1) & bits_mask(bits)));
        reader->at += quotient + 1 + bits;
    } else {
        code = (uint16_t)(word >> ESCAPE_ZEROS);
        reader->at += ESCAPE_ZEROS + RESIDUAL_BITS;
    }
    return (int16_t)(code >> 1 ^ -(code & 1));
}

VECTORISED static BitReader read_channels(BitReader reader, PoseFrame *frame,
                                          PoseBaseline baseline) {
    int16_t predicted[POSE_CHANNELS_MAX];
    int16_t torso_changes[POSE_CHANNEL_LIMBS] = {0};
    int step = pose_level_step(frame->level);
    predict(baseline, count_to_last_live(&frame->shape), frame->level, predicted);
    memset(frame->channels, 0, pose_channel_count(frame) * sizeof *frame->channels);
    for (unsigned group = 0; group < pose_group_count(&frame->shape); group++) {
        uint64_t live = frame->shape.live[group];
        unsigned scale = live ? bits_read(&reader, SCALE_BITS) : 0;
        for (; live; live &= live - 1) {
            unsigned channel = pose_group_start(group) + (unsigned)__builtin_ctzll(live);
            int change =
                scale > 0 ? read_residual(&reader, rice_bits(scale, RICE_OFFSETS[channel])) : 0;
            if (channel < POSE_CHANNEL_LIMBS) {
                change += channel >= FIRST_FOLLOWER ? torso_changes[channel - 3] : 0;
                torso_changes[channel] = (int16_t)change;
            }
            frame->channels[channel] = (int16_t)((predicted[channel] + change) * step);
        }
    }
    return reader;
}

static void read_shape(BitReader *reader, PoseShape *shape) {
    *shape = (PoseShape){.generation = (uint8_t)bits_read(reader, 8)};
    shape->kind = (uint8_t)bits_read(reader, KIND_BITS);
    if (shape->kind == POSE_KIND_NONE) {
        return;
    }
    shape->flags = (uint8_t)bits_read(reader, FLAG_BITS);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        shape->holds[hand] = bits_read(reader, 1) ? (uint8_t)bits_read(reader, 8) : 0;
    }
    for (unsigned group = 0; group < pose_group_count(shape); group++) {
        for (unsigned at = 0; at < GROUP_SIZES[group]; at += 3) {
            uint64_t three = 7;
            if (bits_read(reader, 1)) {
                three = bits_read(reader, 1) ? bits_read(reader, 3) : 0;
            }
            shape->live[group] |= three << at;
        }
    }
}

static void read_root(BitReader *reader, PoseFrame *frame) {
    for (int axis = 0; axis < 3; axis++) {
        int32_t *mm = &frame->root.position.mm[axis];
        *mm = (int32_t)(*mm + bits_read_difference(reader, axis == 1 ? 0 : ROOT_SIDEWAYS_ORDER));
    }
    if (bits_read(reader, 1)) {
        frame->root.yaw = (uint16_t)bits_read(reader, 16);
    }
    frame->root_time_ms = frame->time_ms + bits_read_difference(reader, ROOT_TIME_ORDER);
}

bool pose_delta_read(BitReader *reader, PoseFrame *frame, PoseBaseline baseline) {
    bool is_fresh = !baseline.frame;
    baseline = is_fresh ? (PoseBaseline){.frame = &NO_FRAME} : baseline;
    const PoseFrame *before = baseline.frame;
    assert(baseline.level == before->level);
    memcpy(frame, before, offsetof(PoseFrame, channels));
    if (bits_read(reader, 1)) {
        frame->level = bits_read(reader, LEVEL_BITS);
    }
    if (bits_read(reader, 1)) {
        read_shape(reader, &frame->shape);
    }
    frame->sequence +=
        baseline.age + bits_read_difference(reader, is_fresh ? FRESH_SEQUENCE_ORDER : 0);
    frame->time_ms = expected_time_ms(before, frame->sequence) +
                     bits_read_difference(reader, is_fresh ? FRESH_TIME_ORDER : 1);
    if (bits_read(reader, 1)) {
        read_root(reader, frame);
    }
    if (frame->level > POSE_LEVEL_MAX || frame->shape.kind > POSE_KIND_HANDS ||
        !position_is_valid(frame->root.position)) {
        return false;
    }
    if (frame->shape.kind != POSE_KIND_NONE) {
        *reader = read_channels(*reader, frame, baseline);
    }
    return !bits_overran(reader);
}
