#include "libgatherrig/pose/reach.h"

#define LENGTH_MIN_M 1e-4f

// The share of a bone's length by which the hinge pulls. It decides only when the limb is straight.
#define HINGE_PULL 0.1f

static vec3s across(vec3s vector, vec3s axis) {
    return glms_vec3_sub(vector, glms_vec3_scale(axis, glms_vec3_dot(vector, axis)));
}

float reach_for(vec3s target, vec3s hinge, float stretch_max, versors turns[3], vec3s places[3]) {
    vec3s upper = glms_vec3_sub(places[1], places[0]);
    vec3s lower = glms_vec3_sub(places[2], places[1]);
    vec3s wanted = glms_vec3_sub(target, places[0]);
    float upper_m = glms_vec3_norm(upper);
    float lower_m = glms_vec3_norm(lower);
    float wanted_m = glms_vec3_norm(wanted);
    if (upper_m < LENGTH_MIN_M || lower_m < LENGTH_MIN_M || wanted_m < LENGTH_MIN_M) {
        return 1;
    }
    vec3s axis = glms_vec3_scale(wanted, 1 / wanted_m);
    vec3s now = glms_vec3_normalize(glms_vec3_add(upper, lower));
    float straightness = glm_max(glms_vec3_dot(upper, lower) / (upper_m * lower_m), 0);
    float pull_m = HINGE_PULL * upper_m * glm_pow2(glm_pow2(glm_pow2(straightness)));
    vec3s bend = glms_vec3_muladds(quat_rotate(turns[0], hinge), pull_m, upper);

    // Swing the whole limb at the target, and then open or close it in its own plane.
    versors swing = quat_between(now, axis);
    upper = quat_rotate(swing, upper);
    bend = glms_vec3_normalize(across(quat_rotate(swing, bend), axis));

    float stretch = glm_clamp(wanted_m / (upper_m + lower_m), 1, stretch_max);
    upper_m *= stretch;
    lower_m *= stretch;
    float span_m = glm_clamp(wanted_m, fabsf(upper_m - lower_m), upper_m + lower_m);
    float along_m = (span_m + (upper_m * upper_m - lower_m * lower_m) / span_m) / 2;
    float aside_m = sqrtf(glm_max(upper_m * upper_m - along_m * along_m, 0));
    vec3s new_upper = glms_vec3_muladds(bend, aside_m, glms_vec3_scale(axis, along_m));
    places[1] = glms_vec3_add(places[0], new_upper);
    places[2] = glms_vec3_muladds(axis, span_m, places[0]);

    versors upper_turn = glms_quat_mul(quat_between(upper, new_upper), swing);
    versors closing =
        quat_between(quat_rotate(upper_turn, lower), glms_vec3_sub(places[2], places[1]));
    turns[0] = glms_quat_mul(upper_turn, turns[0]);
    turns[1] = glms_quat_mul(glms_quat_mul(closing, upper_turn), turns[1]);
    return stretch;
}
