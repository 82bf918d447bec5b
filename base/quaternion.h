// The one operation on quaternions for which cglm's own function is a trap.
#pragma once

#include <cglm/quat.h>
#include <string.h>

// `product` may be `p` or `q`. glm_quat_mul allows that only with SIMD: built by GCC for arm64, or
// as WebAssembly, it overwrites what it has yet to read.
static inline void quaternion_multiply(versor p, versor q, versor product) {
    versor result;
    glm_quat_mul(p, q, result);
    memcpy(product, result, sizeof result);
}
