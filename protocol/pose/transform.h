// What bodies and hand poses have in common: places within reach, transforms and grips.
#pragma once

#include "gather/pose.h"
#include "protocol/pose/bits.h"

#define TRANSFORM_STEPS_PER_M 1024.0f

// `slack_m` allows for the rounding of a place that was packed.
bool transform_place_is_valid(const float position[3], float slack_m);
bool transform_rotation_is_valid(const float rotation[4]);
bool transform_grips_are_valid(const GatherGrip grips[GATHER_HAND_COUNT]);

void transform_write(BitWriter *writer, const GatherTransform *transform);
void transform_read(BitReader *reader, GatherTransform *transform);

bool transform_has_grips(const GatherGrip grips[GATHER_HAND_COUNT]);
void transform_write_grips(BitWriter *writer, const GatherGrip grips[GATHER_HAND_COUNT]);
void transform_read_grips(BitReader *reader, GatherGrip grips[GATHER_HAND_COUNT]);
