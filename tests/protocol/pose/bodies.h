// Bodies for the tests of the pose codec and the relay.
#pragma once

#include "base/random.h"
#include "gather/pose.h"

#include <stddef.h>

// Any rotation at all, each as likely as another.
void bodies_random_rotation(Random *random, float rotation[4]);

// Every bone of `parts` turned at random, the head and hands anywhere in reach, and two grips.
void bodies_contorted(Random *random, uint32_t parts, GatherBodyPose *body);

// Bends the fingers as a glove would: from 0, flat, to 1, a fist.
void bodies_curl_fingers(GatherBodyPose *body, float curl);

// Between two rotations, the short way.
float bodies_angle_degrees(const float a[4], const float b[4]);

// Codes and decodes it, self-contained. Returns the size.
size_t bodies_round_trip(const GatherBodyPose *body, unsigned level, GatherBodyPose *decoded);
