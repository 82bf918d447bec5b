#include "gltf/mesh.h"
#include "tests/gltf/model.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

#define MESH(primitive) "'meshes':[{'primitives':[{" primitive "}]}]"
#define PLAIN "'attributes':{'POSITION':0}"
#define ONE_NODE "'nodes':[{'mesh':0}],"
#define QUARTER_TURN "'rotation':[0,0,0.70710678,0.70710678]"
#define TILT "'rotation':[0,0,0.38268343,0.92387953]"
#define DRACO "'attributes':{'POSITION':7},'extensions':{'KHR_draco_mesh_compression':{}}"
#define SKIN "'skins':[{'joints':[1,2]}],"

// The accessors that the cases below choose from.
static Gltf *open_model(TestModel *model, const char *members) {
    *model = (TestModel){0};
    test_model_floats(model, (const float[]){0, 0, 0, 1, 0, 0, 0, 2, 0, 1, 3, 0}, 4,
                      3);                                     // 0: corners
    test_model_floats(model, (const float[]){2, 1, 0}, 3, 1); // 1: indices
    test_model_floats(model, (const float[]){0, 0, 4, 0, 0, 4, 0, 2, 4, 0, 0, 0}, 4,
                      3);                                                // 2: a morph
    test_model_floats(model, (const float[]){10, 0, 0, 0, 20, 0}, 2, 3); // 3: instances
    test_model_floats(model, (const float[16]){[8] = 1}, 4, 4);          // 4: joints
    test_model_floats(model, (const float[16]){1, [4] = 1, [8] = 1, [12] = 1}, 4, 4); // 5: weights
    test_model_floats(model, (const float[]){0, 1, 4}, 3, 1); // 6: an index too far
    test_model_accessor(model, "'componentType':5126,'count':4,'min':[0,0,0],'max':[1,3,0]"); // 7
    test_model_accessor(model, "'componentType':5126,'count':3000000");                       // 8
    test_model_floats(model, (const float[9]){NAN}, 3, 3);                                    // 9
    return test_model_open(model, members);
}

static const struct {
    const char *members;
    const char *triangles; // the corners, as x,y,z
    float height;
} SCENES[] = {
    {ONE_NODE MESH(PLAIN), "0,0,0 1,0,0 0,2,0 ", 3},
    // A vertex that no index names is not drawn.
    {ONE_NODE MESH(PLAIN ",'indices':1"), "0,2,0 1,0,0 0,0,0 ", 2},
    {ONE_NODE MESH(PLAIN ",'mode':5"), "0,0,0 1,0,0 0,2,0 1,0,0 1,3,0 0,2,0 ", 3},
    {ONE_NODE MESH(PLAIN ",'mode':6"), "0,0,0 1,0,0 0,2,0 0,0,0 0,2,0 1,3,0 ", 3},
    {ONE_NODE MESH(PLAIN ",'mode':1"), "", 3},
    {ONE_NODE MESH("'attributes':{}"), "", 0},
    {"'nodes':[{'mesh':0,'scale':[2,2,2]},{'children':[0],'translation':[5,0,0]," QUARTER_TURN
     "}]," MESH(PLAIN),
     "5,0,0 5,2,0 1,0,0 ", 2},
    // A mirror would turn the triangle inside out.
    {"'nodes':[{'mesh':0,'scale':[-1,1,1]}]," MESH(PLAIN), "0,0,0 0,2,0 -1,0,0 ", 3},
    // A matrix that flattens an axis cannot be taken apart, and is used as it is.
    {"'nodes':[{'mesh':0,'matrix':[0,1,0,0,-1,0,0,0,0,0,0,0,0,0,7,1]}]," MESH(PLAIN),
     "0,0,7 0,1,7 -2,0,7 ", 1},
    {"'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1]}],'nodes':[{'mesh':0,'scale':[9,9,9]},"
     "{'children':[2]},{'mesh':0}]," MESH(PLAIN),
     "0,0,0 1,0,0 0,2,0 ", 3},
    {"'nodes':[{'mesh':0,'weights':[0,1]}]," MESH(PLAIN
                                                  ",'targets':[{'POSITION':0},{'POSITION':2}]"),
     "0,0,4 1,0,4 0,4,4 ", 4},
    {"'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':3}}}}"
     "]," MESH(PLAIN),
     "10,0,0 11,0,0 10,2,0 0,20,0 1,20,0 0,22,0 ", 23},
    // A skinned mesh follows its joints, and not its own node.
    {"'nodes':[{'mesh':0,'skin':0,'scale':[9,9,9]},{},{'translation':[0,6,0]}]," SKIN MESH(
         "'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5}"),
     "0,0,0 1,0,0 0,8,0 ", 8},
    {"'nodes':[{'mesh':0,'skin':0},{},{'translation':[0,6,0]}]," SKIN MESH(
         "'attributes':{'POSITION':0,'JOINTS_0':8,'WEIGHTS_0':5,'JOINTS_1':4,'WEIGHTS_1':5}"),
     "0,0,0 1,0,0 0,5,0 ", 5},
};

START_TEST(a_scene_gives_what_a_renderer_would_draw) {
    TestModel model;
    Gltf *gltf = open_model(&model, SCENES[_i].members);
    GltfTriangles triangles;
    ck_assert_msg(gltf_read_triangles(gltf, &triangles, &model.error), "%s", model.error.message);
    Buffer text = {0};
    for (size_t i = 0; i < 3 * triangles.count; i++) {
        const float *corner = triangles.items[i / 3].corners[i % 3];
        for (int axis = 0; axis < 3; axis++) {
            buffer_printf(&text, "%g%c", (double)lroundf(corner[axis] * 1000) / 1000, ",, "[axis]);
        }
        ck_assert_int_eq(gltf->nodes[triangles.items[i / 3].node].mesh, 0);
    }
    ck_assert_str_eq(buffer_text(&text), SCENES[_i].triangles);
    float height;
    ck_assert(gltf_measure(gltf, 1, &height, &model.error));
    ck_assert_float_eq_tol(height, SCENES[_i].height, 1e-4f);
    buffer_free(&text);
    free(triangles.items);
    test_model_free(&model);
}

static const struct {
    const char *members;
    float height; // 0 where the declared box does not settle it
} BOXED[] = {
    {ONE_NODE MESH(DRACO), 3},
    {"'nodes':[{'mesh':0,'scale':[2,1,1]," QUARTER_TURN "}]," MESH(DRACO), 2},
    {"'nodes':[{'mesh':0,'rotation':[0,0.38268343,0,0.92387953]}]," MESH(DRACO), 3},
    {"'nodes':[{'mesh':0," TILT "}]," MESH(DRACO), 0},
    {"'nodes':[{'mesh':0,'scale':[9,9,9]},{'mesh':0,'translation':[0,5,0]," TILT "}]," MESH(DRACO),
     27},
    {"'nodes':[{'mesh':0,'weights':[1]}]," MESH(DRACO ",'targets':[{'POSITION':2}]"), 0},
    {"'nodes':[{'mesh':0,'skin':0},{'scale':[2,2,2]},{'scale':[2,2,2]}]," SKIN MESH(DRACO), 6},
    {"'nodes':[{'mesh':0,'skin':0},{},{'translation':[0,1,0]}]," SKIN MESH(DRACO), 0},
};

START_TEST(draco_is_measured_rightly_or_not_at_all) {
    TestModel model;
    Gltf *gltf = open_model(&model, BOXED[_i].members);
    float height;
    bool measured = gltf_measure(gltf, 1, &height, &model.error);
    ck_assert_int_eq(measured, BOXED[_i].height > 0);
    ck_assert_float_eq_tol(height, BOXED[_i].height, 1e-4f);
    ck_assert(measured || (gltf->obstacle == GLTF_OBSTACLE_UNSUPPORTED &&
                           strstr(model.error.message, "Draco")));
    test_model_free(&model);
}

static const char *const REFUSED[][2] = {
    {ONE_NODE MESH(DRACO), "compressed with Draco"},
    {"'extensionsRequired':['KHR_texture_basisu','ACME_voxels']," ONE_NODE MESH(PLAIN),
     "ACME_voxels"},
    {ONE_NODE MESH(PLAIN ",'indices':6"), "an index of its mesh is out of range"},
    {ONE_NODE MESH(PLAIN ",'mode':7"), "unknown mode"},
    {ONE_NODE MESH("'attributes':{'POSITION':9}"), "not finite"},
    {ONE_NODE MESH("'attributes':{'POSITION':10}"), "accessor that is out of range"},
    {"'nodes':[{'mesh':0,'weights':[1]}]," MESH(PLAIN ",'targets':[{'POSITION':3}]"),
     "2 elements, but needs 4"},
    {"'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}]," MESH(
         "'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':5}"),
     "a joint that its skin lacks"},
    {"'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[1]}]," MESH(PLAIN),
     "joint that is out of range"},
    {"'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':8}}}}]"
     "," MESH(PLAIN),
     "more than 262144 primitives"},
    {"'nodes':[{'mesh':0},{'mesh':0}]," MESH("'attributes':{'POSITION':8},'mode':5"),
     "more than 4000000 triangles"},
};

START_TEST(triangles_are_never_left_out_in_silence) {
    TestModel model;
    GltfTriangles triangles;
    ck_assert(!gltf_read_triangles(open_model(&model, REFUSED[_i][0]), &triangles, &model.error));
    ck_assert_msg(strstr(model.error.message, REFUSED[_i][1]), "%s", model.error.message);
    free(triangles.items);
    test_model_free(&model);
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, a_scene_gives_what_a_renderer_would_draw, 0, COUNT_OF(SCENES));
    tcase_add_loop_test(tests, draco_is_measured_rightly_or_not_at_all, 0, COUNT_OF(BOXED));
    tcase_add_loop_test(tests, triangles_are_never_left_out_in_silence, 0, COUNT_OF(REFUSED));
}
