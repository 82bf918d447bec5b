#include "protocol/root.h"

#include "protocol/limits.h"

#include <math.h>
#include <string.h>

#define TURN_RADIANS 6.283185307179586
#define TURN_STEPS 65536.0
#define ROTATION_LENGTH_ERROR_MAX 0.1

Position position_from_metres(const double metres[3]) {
    Position position;
    for (int axis = 0; axis < 3; axis++) {
        double mm = round(metres[axis] * 1000.0);
        position.mm[axis] = fabs(mm) <= COORDINATE_MAX_MM ? (int32_t)mm : INT32_MAX;
    }
    return position;
}

void position_to_metres(Position position, double metres[3]) {
    for (int axis = 0; axis < 3; axis++) {
        metres[axis] = position.mm[axis] / 1000.0;
    }
}

bool position_is_valid(Position position) {
    for (int axis = 0; axis < 3; axis++) {
        if (position.mm[axis] < -COORDINATE_MAX_MM || position.mm[axis] > COORDINATE_MAX_MM) {
            return false;
        }
    }
    return true;
}

bool position_equal(Position a, Position b) {
    return a.mm[0] == b.mm[0] && a.mm[1] == b.mm[1] && a.mm[2] == b.mm[2];
}

double position_distance_m(Position a, Position b) {
    double squared = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        double apart = (double)a.mm[axis] - b.mm[axis];
        squared += apart * apart;
    }
    return sqrt(squared) / 1000.0;
}

uint16_t yaw_from_radians(double radians) {
    if (!isfinite(radians)) {
        return 0;
    }
    return (uint16_t)lround(fmod(radians, TURN_RADIANS) / TURN_RADIANS * TURN_STEPS);
}

double yaw_to_radians(uint16_t yaw) {
    return (int16_t)yaw / TURN_STEPS * TURN_RADIANS;
}

static double length_of(double x, double y, double z, double w) {
    return sqrt(x * x + y * y + z * z + w * w);
}

static double rotation_length(Rotation rotation) {
    return length_of(rotation.xyzw[0], rotation.xyzw[1], rotation.xyzw[2], rotation.xyzw[3]);
}

Rotation rotation_from_floats(const float xyzw[4]) {
    Rotation rotation = {0};
    double length = length_of(xyzw[0], xyzw[1], xyzw[2], xyzw[3]);
    for (int i = 0; i < 4 && fabs(length - 1) < ROTATION_LENGTH_ERROR_MAX; i++) {
        rotation.xyzw[i] = (int16_t)lround(xyzw[i] / length * ROTATION_ONE);
    }
    return rotation;
}

Rotation rotation_from_yaw(uint16_t yaw) {
    double half = yaw_to_radians(yaw) / 2;
    return rotation_from_floats((float[]){0, (float)sin(half), 0, (float)cos(half)});
}

void rotation_to_floats(Rotation rotation, float xyzw[4]) {
    double length = rotation_length(rotation);
    for (int i = 0; i < 4; i++) {
        xyzw[i] = (float)(rotation.xyzw[i] / length);
    }
}

bool rotation_is_valid(Rotation rotation) {
    return fabs(rotation_length(rotation) / ROTATION_ONE - 1) < ROTATION_LENGTH_ERROR_MAX;
}

bool rotation_equal(Rotation a, Rotation b) {
    return memcmp(a.xyzw, b.xyzw, sizeof a.xyzw) == 0;
}

void rotation_serialize(Stream *stream, Rotation *rotation) {
    for (int i = 0; i < 4; i++) {
        stream_u16(stream, (uint16_t *)&rotation->xyzw[i]);
    }
    stream_require(stream, rotation_is_valid(*rotation));
}

void position_serialize(Stream *stream, Position *position) {
    for (int axis = 0; axis < 3; axis++) {
        stream_i32(stream, &position->mm[axis]);
    }
}
