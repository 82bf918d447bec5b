#include "gatherrig/axes.h"

#include "libgatherrig/maths.h"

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
