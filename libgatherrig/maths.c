#include "libgatherrig/maths.h"

#include "gatherrig/axes.h"
#include "libgatherrig/rig_limits.h"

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

// The rest converts to and from the axes and units of engines.

// Which of our axes each of an engine's is, and how long our metre is along it.
typedef struct {
    int axis[3];
    float factor[3];
} Convention;

static mat4s from_ours(GatherRigAxes axes) {
    static const Convention CONVENTIONS[] = {
        [GATHERRIG_AXES_GLTF] = {{0, 1, 2}, {1, 1, 1}},
        [GATHERRIG_AXES_UNITY] = {{0, 1, 2}, {-1, 1, 1}},
        [GATHERRIG_AXES_UNREAL] = {{2, 0, 1}, {100, -100, 100}},
        [GATHERRIG_AXES_DIRECTX] = {{0, 1, 2}, {1, 1, -1}},
    };
    const Convention *convention = &CONVENTIONS[(size_t)axes < COUNT_OF(CONVENTIONS) ? axes : 0];
    mat4s matrix = glms_mat4_zero();
    for (int row = 0; row < 3; row++) {
        matrix.raw[convention->axis[row]][row] = convention->factor[row];
    }
    matrix.raw[3][3] = 1;
    return matrix;
}

static mat4s conversion(GatherRigAxes from, GatherRigAxes to) {
    return glms_mat4_mul(from_ours(to), glms_mat4_inv(from_ours(from)));
}

// Swaps and negates the components, and keeps their unit.
static vec3s convert_direction(mat4s change, const float in[3]) {
    return glms_vec3_divs(glms_mat4_mulv3(change, vec3_load(in), 0), glms_vec4_norm(change.col[0]));
}

void gatherrig_convert_position(GatherRigAxes from, GatherRigAxes to, const float in[3],
                                float out[3]) {
    vec3_store(glms_mat4_mulv3(conversion(from, to), vec3_load(in), 1), out);
}

void gatherrig_convert_rotation(GatherRigAxes from, GatherRigAxes to, const float in[4],
                                float out[4]) {
    mat4s change = conversion(from, to);
    // A mirror reverses the sense of every turn.
    vec3_store(glms_vec3_scale(convert_direction(change, in), glm_signf(glms_mat4_det(change))),
               out);
    out[3] = in[3];
}

void gatherrig_convert_local(GatherRigAxes from, GatherRigAxes to, const GatherRigLocal *in,
                             GatherRigLocal *out) {
    gatherrig_convert_position(from, to, in->position, out->position);
    gatherrig_convert_rotation(from, to, in->rotation, out->rotation);
    mat4s change = conversion(from, to);
    vec3s signs = convert_direction(change, (const float[]){1, 1, 1});
    vec3_store(glms_vec3_mul(convert_direction(change, in->scale), signs), out->scale);
}

void gatherrig_convert_matrix(GatherRigAxes from, GatherRigAxes to, const float in[16],
                              float out[16]) {
    mat4s changed = glms_mat4_mul(conversion(from, to), mat4_load(in));
    mat4_store(glms_mat4_mul(changed, conversion(to, from)), out);
}
