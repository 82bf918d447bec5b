#include "protocol/root.h"

#include "protocol/limits.h"

#include <math.h>

#define TURN_RADIANS 6.283185307179586
#define TURN_STEPS 65536.0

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

void position_serialize(Stream *stream, Position *position) {
    for (int axis = 0; axis < 3; axis++) {
        stream_i32(stream, &position->mm[axis]);
    }
}

void root_serialize(Stream *stream, Root *root) {
    position_serialize(stream, &root->position);
    stream_u16(stream, &root->yaw);
}
