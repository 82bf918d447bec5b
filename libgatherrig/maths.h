// cglm's types, and the way between them and the plain arrays of the public headers, which need not
// be aligned.
#pragma once

#include "base/common.h"
#include "gatherrig/types.h"

#include <cglm/struct.h>
#include <string.h>

#define LOCAL_IDENTITY ((GatherRigLocal){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

static inline vec3s vec3_of(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

static inline vec3s vec3_load(const float from[3]) {
    return vec3_of(from[0], from[1], from[2]);
}

static inline void vec3_store(vec3s vector, float to[3]) {
    memcpy(to, vector.raw, sizeof vector.raw);
}

static inline versors quat_load(const float from[4]) {
    versors rotation;
    memcpy(rotation.raw, from, sizeof rotation.raw);
    return rotation;
}

static inline void quat_store(versors rotation, float to[4]) {
    memcpy(to, rotation.raw, sizeof rotation.raw);
}

static inline mat4s mat4_load(const float from[16]) {
    mat4s matrix;
    memcpy(matrix.raw, from, sizeof matrix.raw);
    return matrix;
}

static inline void mat4_store(mat4s matrix, float to[16]) {
    memcpy(to, matrix.raw, sizeof matrix.raw);
}

static inline vec3s mat4_position(mat4s matrix) {
    return glms_vec3(matrix.col[3]);
}

// The next two take unit quaternions. cglm's own write single components, or normalise first, and
// either costs more than all the rest of retargeting a bone.
static inline versors quat_inverse(versors rotation) {
    glm_vec4_mul(rotation.raw, (vec4){-1, -1, -1, 1}, rotation.raw);
    return rotation;
}

static inline vec3s quat_rotate(versors rotation, vec3s vector) {
    vec3s axis = vec3_of(rotation.x, rotation.y, rotation.z);
    vec3s twice = glms_vec3_scale(glms_vec3_cross(axis, vector), 2);
    return glms_vec3_add(glms_vec3_muladds(twice, rotation.w, vector),
                         glms_vec3_cross(axis, twice));
}

// `child` as `parent` sees it.
static inline versors quat_relative(versors parent, versors child) {
    return glms_quat_mul(quat_inverse(parent), child);
}

// The shortest turn from one direction to another, of any lengths. None, if either is zero.
versors quat_between(vec3s from, vec3s to);

versors quat_about_y(float angle);

// The angle about +Y from +Z to where the rotation faces. It is steady when looking up or down.
float quat_heading(versors rotation);

mat4s mat4_from_local(const GatherRigLocal *local);
mat4s mat4_from_rigid(vec3s position, versors rotation);
mat4s mat4_from_transform(const GatherTransform *transform);
mat4s mat4_from_scale(float scale);

// Drops any shear. A mirror becomes a negative scale.
GatherRigLocal mat4_to_local(mat4s matrix);
versors mat4_rotation(mat4s matrix);
GatherTransform mat4_to_transform(mat4s matrix);

// Whether it has an inverse, and one with no number over RIG_NUMBER_MAX.
bool mat4_is_invertible(mat4s matrix);

// Whether each is a number no larger than `limit`.
bool floats_within(const float *values, size_t count, float limit);
