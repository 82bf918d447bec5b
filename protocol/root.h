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

// A unit quaternion [x, y, z, w], in parts of ROTATION_ONE.
typedef struct {
    int16_t xyzw[4];
} Rotation;

#define ROTATION_ONE INT16_MAX
#define ROTATION_IDENTITY ((Rotation){{0, 0, 0, ROTATION_ONE}})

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

// One that is not finite, or whose length is a tenth or more from 1, becomes one that
// rotation_is_valid refuses.
Rotation rotation_from_floats(const float xyzw[4]);
Rotation rotation_from_yaw(uint16_t yaw);

// The rotation must be valid.
void rotation_to_floats(Rotation rotation, float xyzw[4]);

bool rotation_is_valid(Rotation rotation);
bool rotation_equal(Rotation a, Rotation b);

// It fails the stream on one that is not valid.
void rotation_serialize(Stream *stream, Rotation *rotation);

void position_serialize(Stream *stream, Position *position);
