// A level with a hill and a house, as triangles for the server and as shapes for a walker.
//
//   the hill     is 7 m high around (-20, 0), with slopes of up to 42 degrees
//   the house    is x 5 to 15 and z -5 to 5. It has a door at (5, 0), a window at (15, -2.5), two
//                rooms, and stairs along z = 4.2 to a flat roof 3.2 m up
//   the wall     stands alone at x = -3, from z 10 to 20, and is 3 m high
//   the fence    is at z = -10, from x -5 to 5, and is 1 m high
//   the vault    is x 20 to 26 and z 10 to 16. It has bars 0.15 m apart at (20, 13), and no door
//   the tower    is 60 m high, around (30, -30)
//   the rock     is solid, 1.2 m wide and 2 m high, around (0, 25)
#pragma once

#include "base/buffer.h"
#include "gltf/mesh.h"
#include "server/game/content/content.h"

enum {
    LEVEL_RADIUS_M = 40 // the ground ends here
};

typedef struct {
    vec3s min;
    vec3s max;
} LevelBox;

const LevelBox *level_boxes(size_t *count);
float level_ground_height(float x, float z);

// The ground is `cells` squares on each side. The caller frees `items`.
GltfTriangles level_triangles(int cells);

void level_add_box(GltfTriangles *triangles, LevelBox box);

// Appends a GLB file.
void level_write_glb(const GltfTriangles *triangles, Buffer *file);

// Content whose first space has these triangles, and may have more `space_fields`, each after a
// comma. In JSON here, ' stands for ". NULL after an error.
//
// It has `herb`, a resource that needs no tool and gives `mint`, and the item `key`.
Content *level_load(const GltfTriangles *triangles, const char *space_fields, const char *area,
                    Report *report);
