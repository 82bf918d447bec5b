// Where things stand. Positions are whole millimetres, so precision is the same everywhere.
#pragma once

#include "protocol/stream.h"

typedef struct {
    int32_t mm[3];
} Position;

typedef struct {
    Position position;
    uint16_t yaw; // in 65,536ths of a turn about +Y; 0 faces +Z, and a quarter turn faces +X
} Root;

// A coordinate that is not finite, or is past COORDINATE_MAX_MM, becomes one that
// position_is_valid refuses.
Position position_from_metres(const double metres[3]);
void position_to_metres(Position position, double metres[3]);

bool position_is_valid(Position position);
bool position_equal(Position a, Position b);
double position_distance_m(Position a, Position b);

// An angle that is not finite becomes 0.
uint16_t yaw_from_radians(double radians);

// From -pi up to pi.
double yaw_to_radians(uint16_t yaw);

void position_serialize(Stream *stream, Position *position);
void root_serialize(Stream *stream, Root *root);
