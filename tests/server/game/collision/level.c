#include "tests/server/game/collision/level.h"

#include <string.h>

#define BOX(x0, y0, z0, x1, y1, z1)                                                                \
    {                                                                                              \
        {{x0, y0, z0}}, {                                                                          \
            { x1, y1, z1 }                                                                         \
        }                                                                                          \
    }
#define STAIR(n) BOX(6.5F + 0.3F * (n), 0, 3.6F, 11.3F, 0.2F * ((n) + 1), 4.8F)
#define BAR(n) BOX(20.05F, 0, 12.55F + 0.2F * (n), 20.1F, 3, 12.6F + 0.2F * (n))

static const LevelBox BOXES[] = {
    // The house: its front, its sides, its back, the wall between its rooms, and its roof.
    BOX(5, 0, -5, 5.2F, 3, -0.5F),
    BOX(5, 0, 0.5F, 5.2F, 3, 5),
    BOX(5, 2.1F, -0.5F, 5.2F, 3, 0.5F),
    BOX(5, 0, -5, 15, 3, -4.8F),
    BOX(5, 0, 4.8F, 15, 3, 5),
    BOX(14.8F, 0, -5, 15, 3, -3.1F),
    BOX(14.8F, 0, -1.9F, 15, 3, 5),
    BOX(14.8F, 0, -3.1F, 15, 1, -1.9F),
    BOX(14.8F, 2, -3.1F, 15, 3, -1.9F),
    BOX(10, 0, -3.9F, 10.1F, 3, 3.6F),
    BOX(5, 3, -5, 15, 3.2F, 3.4F),
    BOX(11.3F, 3, 3.4F, 15, 3.2F, 5),
    STAIR(0),
    STAIR(1),
    STAIR(2),
    STAIR(3),
    STAIR(4),
    STAIR(5),
    STAIR(6),
    STAIR(7),
    STAIR(8),
    STAIR(9),
    STAIR(10),
    STAIR(11),
    STAIR(12),
    STAIR(13),
    STAIR(14),
    STAIR(15),
    // The wall, the fence, a crate beside it, the tower and the rock.
    BOX(-3.1F, 0, 10, -2.9F, 3, 20),
    BOX(-5, 0, -10.05F, 5, 1, -9.95F),
    BOX(0, 0, -13, 1.5F, 1.1F, -11.5F),
    BOX(28, 0, -32, 32, 60, -28),
    BOX(-0.6F, -0.2F, 24.4F, 0.6F, 2, 25.6F),
    // The vault.
    BOX(20, 0, 10, 26, 3, 10.2F),
    BOX(20, 0, 15.8F, 26, 3, 16),
    BOX(25.8F, 0, 10, 26, 3, 16),
    BOX(20, 0, 10, 20.2F, 3, 12.4F),
    BOX(20, 0, 13.5F, 20.2F, 3, 16),
    BOX(20, 3, 10, 26, 3.2F, 16),
    BAR(0),
    BAR(1),
    BAR(2),
    BAR(3),
    BAR(4),
};

const LevelBox *level_boxes(size_t *count) {
    *count = COUNT_OF(BOXES);
    return BOXES;
}

float level_ground_height(float x, float z) {
    float from_top_m = hypotf(x + 20, z);
    return from_top_m < 12 ? 3.5F * (1 + cosf(from_top_m / 12 * GLM_PIf)) : 0;
}

// Anticlockwise, seen from the front.
static void add_quad(GltfTriangles *triangles, const vec3s corners[4]) {
    for (int half = 0; half < 2; half++) {
        GltfTriangle triangle = {0};
        for (int axis = 0; axis < 3; axis++) {
            triangle.corners[0][axis] = corners[0].raw[axis];
            triangle.corners[1][axis] = corners[half + 1].raw[axis];
            triangle.corners[2][axis] = corners[half + 2].raw[axis];
        }
        ARRAY_PUSH(triangles, triangle);
    }
}

void level_add_box(GltfTriangles *triangles, LevelBox box) {
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        bool is_far = face % 2;
        int first = (axis + (is_far ? 1 : 2)) % 3;
        int second = 3 - axis - first;
        vec3s corners[4] = {box.min, box.min, box.min, box.min};
        for (int i = 0; i < 4; i++) {
            corners[i].raw[axis] = (is_far ? box.max : box.min).raw[axis];
        }
        corners[1].raw[first] = corners[2].raw[first] = box.max.raw[first];
        corners[2].raw[second] = corners[3].raw[second] = box.max.raw[second];
        add_quad(triangles, corners);
    }
}

static vec3s ground_corner(int column, int row, int cells) {
    float x = LEVEL_RADIUS_M * (2 * (float)column / (float)cells - 1);
    float z = LEVEL_RADIUS_M * (2 * (float)row / (float)cells - 1);
    return (vec3s){{x, level_ground_height(x, z), z}};
}

GltfTriangles level_triangles(int cells) {
    GltfTriangles triangles = {0};
    for (int x = 0; x < cells; x++) {
        for (int z = 0; z < cells; z++) {
            add_quad(&triangles,
                     (vec3s[]){ground_corner(x, z, cells), ground_corner(x, z + 1, cells),
                               ground_corner(x + 1, z + 1, cells), ground_corner(x + 1, z, cells)});
        }
    }
    for (size_t i = 0; i < COUNT_OF(BOXES); i++) {
        level_add_box(&triangles, BOXES[i]);
    }
    return triangles;
}

void level_write_glb(const GltfTriangles *triangles, Buffer *file) {
    size_t size = triangles->count * sizeof triangles->items->corners;
    Buffer json = {0};
    buffer_printf(&json,
                  "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
                  "\"nodes\":[{\"mesh\":0}],"
                  "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                  "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\","
                  "\"count\":%zu}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],"
                  "\"buffers\":[{\"byteLength\":%zu}]}",
                  3 * triangles->count, size, size);
    while (json.size % 4 != 0) {
        buffer_append_text(&json, " ");
    }
    buffer_append_text(file, "glTF");
    buffer_append(file, (uint32_t[]){2, (uint32_t)(28 + json.size + size), (uint32_t)json.size},
                  12);
    buffer_append_text(file, "JSON");
    buffer_append(file, json.data, json.size);
    buffer_append(file, &(uint32_t){(uint32_t)size}, 4);
    buffer_append(file, "BIN", 4);
    for (size_t i = 0; i < triangles->count; i++) {
        buffer_append(file, triangles->items[i].corners, sizeof triangles->items[i].corners);
    }
    buffer_free(&json);
}

static FileImage json_file(const char *path, Buffer *text) {
    for (char *quote = (char *)text->data; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return (FileImage){path, text->data, text->size};
}

Content *level_load(const GltfTriangles *triangles, const char *space_fields, const char *area,
                    Report *report) {
    Buffer data[5] = {0};
    level_write_glb(triangles, &data[0]);
    buffer_append_text(&data[1], "[{'id':'mint','stackable':true},{'id':'key'}]");
    buffer_append_text(&data[2], "[{'id':'herb','type':'herb','harvestSkill':'foraging',"
                                 "'depleteChance':0,'harvestYield':[{'itemId':'mint','xpAmount':1,"
                                 "'catchLow':255,'catchHigh':255}]}]");
    buffer_printf(&data[3], "[{'id':'world','collisionMesh':'level.glb'%s}]", space_fields);
    buffer_printf(&data[4], "{'areas':{'all':{%s}}}", *area ? area : "'resources':[]");
    FileImage files[] = {{"level.glb", data[0].data, data[0].size},
                         json_file("items.json", &data[1]),
                         json_file("resources.json", &data[2]),
                         json_file("spaces.json", &data[3]),
                         json_file("world-areas.json", &data[4])};
    Content *content = content_load((FileSet){files, COUNT_OF(files)}, report);
    for (size_t i = 0; i < COUNT_OF(data); i++) {
        buffer_free(&data[i]);
    }
    return content;
}
