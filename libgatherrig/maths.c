#include "libgatherrig/maths.h"

#include "libgatherrig/limits.h"

versors quat_between(vec3s from, vec3s to) {
    float lengths = sqrtf(glms_vec3_norm2(from) * glms_vec3_norm2(to));
    if (lengths < 1e-12f) {
        return glms_quat_identity();
    }
    // cglm's own rounds turns below 0.03 degrees to nothing, which makes a slow limb step.
    float real = lengths + glms_vec3_dot(from, to);
    if (real < 1e-6f * lengths) {
        return glms_quatv(GLM_PIf, glms_vec3_ortho(from));
    }
    vec3s axis = glms_vec3_cross(from, to);
    float scale = 1 / sqrtf(glms_vec3_norm2(axis) + real * real);
    return glms_quat_init(axis.x * scale, axis.y * scale, axis.z * scale, real * scale);
}

versors quat_about_y(float angle) {
    return glms_quatv(angle, vec3_of(0, 1, 0));
}

float quat_heading(versors rotation) {
    return remainderf(2 * atan2f(rotation.y, rotation.w), 2 * GLM_PIf);
}

mat4s mat4_from_rigid(vec3s position, versors rotation) {
    mat4s matrix = glms_quat_mat4(rotation);
    matrix.col[3] = glms_vec4(position, 1);
    return matrix;
}

mat4s mat4_from_local(const GatherRigLocal *local) {
    return glms_scale(mat4_from_rigid(vec3_load(local->position), quat_load(local->rotation)),
                      vec3_load(local->scale));
}

mat4s mat4_from_scale(float scale) {
    return glms_scale_make(vec3_of(scale, scale, scale));
}

GatherRigLocal mat4_to_local(mat4s matrix) {
    GatherRigLocal local = LOCAL_IDENTITY;
    vec3_store(mat4_position(matrix), local.position);
    vec3s scale = glms_decompose_scalev(matrix);
    if (glms_vec3_min(scale) > 0) {
        mat4s rotation;
        glms_decompose_rs(matrix, &rotation, &scale);
        quat_store(glms_quat_normalize(glms_mat4_quat(rotation)), local.rotation);
    }
    vec3_store(scale, local.scale);
    return local;
}

versors mat4_rotation(mat4s matrix) {
    GatherRigLocal local = mat4_to_local(matrix);
    return quat_load(local.rotation);
}

mat4s mat4_from_transform(const GatherTransform *transform) {
    return mat4_from_rigid(vec3_load(transform->position),
                           glms_quat_normalize(quat_load(transform->rotation)));
}

GatherTransform mat4_to_transform(mat4s matrix) {
    GatherTransform transform;
    vec3_store(mat4_position(matrix), transform.position);
    quat_store(mat4_rotation(matrix), transform.rotation);
    return transform;
}

bool mat4_is_invertible(mat4s matrix) {
    mat4s inverse = glms_mat4_inv(matrix);
    return isnormal(glms_mat4_det(matrix)) &&
           floats_within((const float *)&inverse, 16, RIG_NUMBER_MAX);
}

bool floats_within(const float *values, size_t count, float limit) {
    bool within = true;
    for (size_t i = 0; i < count; i++) {
        within &= fabsf(values[i]) <= limit;
    }
    return within;
}
