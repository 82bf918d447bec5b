// The thirty finger bones of a packed body.
//
// Like joints turn about like axes, and most about one only. So the bones go in three groups, each
// with a width for each axis, and an axis that a group does not use costs nothing.
#pragma once

#include "gather/pose.h"
#include "protocol/pose/bits.h"

// Each step of `shift` halves the precision.
void fingers_write(BitWriter *writer, const GatherBodyPose *body, unsigned shift);
void fingers_read(BitReader *reader, GatherBodyPose *body);
void fingers_skip(BitReader *reader);
