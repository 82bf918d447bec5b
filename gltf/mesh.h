// The meshes of a glTF file's default scene, where a renderer would draw them at rest: with their
// default morph weights, skinned, instanced, and in world space.
//
// After a failure, `gltf->obstacle` tells a file that is broken from one that is beyond us.
#pragma once

#include "gltf/document.h"

typedef struct {
    float corners[3][3]; // anticlockwise seen from the front, also under a mirroring node
    int32_t node;        // the one whose mesh it is in
} GltfTriangle;

typedef struct {
    GltfTriangle *items; // the caller frees them, also after a failure
    size_t count;
    size_t capacity;
} GltfTriangles;

// Every triangle, from lists, strips and fans. Points and lines have none. It fails rather than
// leave one out, and on a corner that is not finite.
bool gltf_read_triangles(Gltf *gltf, GltfTriangles *triangles, Error *error);

// How far the meshes extend along one axis (0 to 2), or 0 if there are none. Where any is skinned,
// only those count, so that a sword or a hat adds nothing to an avatar's height.
//
// Vertices that cannot be read, such as Draco's, are known only by the box that the file declares.
// It fails unless that settles the answer to one part in a thousand.
bool gltf_measure(Gltf *gltf, int axis, float *extent, Error *error);
