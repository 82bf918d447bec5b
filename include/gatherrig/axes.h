// Conversions to and from the axes and units of engines, most of which are left-handed.
//
// In each, `in` and `out` may be the same array.
#ifndef GATHERRIG_AXES_H
#define GATHERRIG_AXES_H

#include "gatherrig/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum GatherRigAxes {
    GATHERRIG_AXES_GLTF,    // ours, and those of Godot and three.js
    GATHERRIG_AXES_UNITY,   // left-handed: X right, Y up, Z ahead
    GATHERRIG_AXES_UNREAL,  // left-handed: X ahead, Y right, Z up, in centimetres
    GATHERRIG_AXES_DIRECTX, // left-handed by negating Z
} GatherRigAxes;

GATHER_API void gatherrig_convert_position(GatherRigAxes from, GatherRigAxes to, const float in[3],
                                           float out[3]);
GATHER_API void gatherrig_convert_rotation(GatherRigAxes from, GatherRigAxes to, const float in[4],
                                           float out[4]);
GATHER_API void gatherrig_convert_local(GatherRigAxes from, GatherRigAxes to,
                                        const GatherRigLocal *in, GatherRigLocal *out);
GATHER_API void gatherrig_convert_matrix(GatherRigAxes from, GatherRigAxes to, const float in[16],
                                         float out[16]);

#ifdef __cplusplus
}
#endif

#endif
