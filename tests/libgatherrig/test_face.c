#include "base/buffer.h"
#include "gatherrig/face.h"
#include "platform/file.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MODEL(names, extensions)                                                                   \
    "{'asset':{'version':'2.0'},'nodes':[{},{'mesh':0}],'meshes':[{'extras':{'targetNames':"       \
    "[" names                                                                                      \
    "]},'primitives':[{'attributes':{},'targets':[{},{},{},{}]}]}],'extensions':{" extensions "}}"

static GatherRigFace *read_json(const char *quoted) {
    char *text = strdup(quoted);
    for (char *quote; (quote = strchr(text, '\''));) {
        *quote = '"';
    }
    GatherRigError error;
    GatherRigFace *rig = gatherrig_face_read(text, strlen(text), &error);
    ck_assert_msg(rig, "%s", error.message);
    free(text);
    return rig;
}

static void expect(const GatherRigFace *rig, GatherFace face, int32_t target, float expected) {
    float weights[64];
    face.size = sizeof face;
    ck_assert_int_le(gatherrig_face_morph_count(rig), 64);
    ck_assert(gatherrig_face_weights(rig, &face, weights, NULL));
    for (int32_t i = 0; i < gatherrig_face_morph_count(rig); i++) {
        if (gatherrig_face_morphs(rig)[i].target == target) {
            ck_assert_float_eq_tol(weights[i], expected, 0.001f);
            return;
        }
    }
    ck_abort_msg("nothing drives target %d", target);
}

#define VRM(...) ((GatherFace){.expressions = {__VA_ARGS__}})
#define ARKIT(...) ((GatherFace){.kind = GATHER_FACE_ARKIT, .arkit = {__VA_ARGS__}})

START_TEST(vrm_1_binds_and_overrides_are_followed) {
    GatherRigFace *rig = read_json(MODEL(
        "", "'VRMC_vrm':{'expressions':{'preset':{"
            "'happy':{'overrideBlink':'block','overrideMouth':'blend',"
            "'morphTargetBinds':[{'node':1,'index':0,'weight':0.5},{'node':1,'index':9},{'node':0,'"
            "index':0}]},"
            "'aa':{'morphTargetBinds':[{'node':1,'index':1,'weight':1}]},"
            "'blink':{'isBinary':true,'morphTargetBinds':[{'node':1,'index':2,'weight':1}]}}}}"));
    ck_assert_int_eq(gatherrig_face_morph_count(rig), 3);
    ck_assert_int_eq(gatherrig_face_morphs(rig)[0].node, 1);
    GatherFace face = VRM([GATHER_EXPRESSION_AA] = 0.8f, [GATHER_EXPRESSION_BLINK_LEFT] = 0.6f,
                          [GATHER_EXPRESSION_BLINK_RIGHT] = 0.7f);
    expect(rig, face, 1, 0.8f);
    expect(rig, face, 2, 1);
    face.expressions[GATHER_EXPRESSION_HAPPY] = 0.25f;
    expect(rig, face, 0, 0.125f);
    expect(rig, face, 1, 0.6f);
    expect(rig, face, 2, 0);
    expect(rig, ARKIT([GATHER_ARKIT_JAW_OPEN] = 0.4f), 1, 0.4f);
    expect(rig, VRM([GATHER_EXPRESSION_AA] = NAN), 1, 0);

    GatherBodyPose body = {.size = sizeof body};
    GatherFace up_left = {sizeof up_left, .gaze_yaw = (float)M_PI_4, .gaze_pitch = 0.1f};
    ck_assert(gatherrig_face_turn_eyes(rig, &up_left, &body, NULL));
    ck_assert_float_eq_tol(body.rotations[GATHER_BONE_LEFT_EYE][1], sinf(2.5f * (float)M_PI / 180),
                           1e-4f);
    ck_assert_float_lt(body.rotations[GATHER_BONE_RIGHT_EYE][0], 0);
    gatherrig_face_destroy(rig);
}

START_TEST(arkit_shapes_find_targets_of_their_names) {
    GatherRigFace *rig = read_json(MODEL("'a','face.JawOpen','tongueOut',7", ""));
    ck_assert_int_eq(gatherrig_face_morph_count(rig), 2);
    expect(rig, ARKIT([GATHER_ARKIT_TONGUE_OUT] = 0.3f), 2, 0.3f);
    expect(rig, VRM([GATHER_EXPRESSION_AA] = 0.7f), 1, 0.7f);
    gatherrig_face_destroy(rig);
    ck_assert_ptr_null(gatherrig_face_read("no model", 8, NULL));
}

static GatherRigFace *read_avatar(const char *name) {
    char path[1024];
    if (!test_data_path(name, path, sizeof path)) {
        return NULL;
    }
    Buffer bytes = {0};
    Error error;
    ck_assert(file_read(path, 1 << 24, &bytes, &error));
    GatherRigFace *rig = gatherrig_face_read(bytes.data, bytes.size, NULL);
    ck_assert_ptr_nonnull(rig);
    buffer_free(&bytes);
    return rig;
}

START_TEST(real_avatars_talk_blink_and_look) {
    GatherRigFace *godette = read_avatar("avatars/godette_vrm0.vrm");
    if (!godette) {
        return;
    }
    expect(godette, VRM([GATHER_EXPRESSION_AA] = 0.5f), 5, 0.5f);
    expect(godette, VRM([GATHER_EXPRESSION_HAPPY] = 1), 9, 0.5f);
    expect(godette, VRM([GATHER_EXPRESSION_BLINK_LEFT] = 1), 3, 1);
    expect(godette, VRM([GATHER_EXPRESSION_BLINK_LEFT] = 1), 4, 0);
    expect(godette, (GatherFace){.gaze_yaw = 0.5f}, 12, 1);
    expect(godette, (GatherFace){.gaze_yaw = 0.5f}, 13, 0);
    GatherRigFace *avocado = read_avatar("avatars/polygonalmind_88_avocado_vrm0.vrm");
    expect(avocado, ARKIT([GATHER_ARKIT_EYE_BLINK_LEFT] = 1, [GATHER_ARKIT_EYE_BLINK_RIGHT] = 1),
           14, 1);
    GatherRigFace *robot = read_avatar("avatars/debug_robot_vrm1.vrm");
    ck_assert_int_eq(gatherrig_face_morph_count(robot), 0);
    gatherrig_face_destroy(godette);
    gatherrig_face_destroy(avocado);
    gatherrig_face_destroy(robot);
}

void test_register(TCase *tests) {
    tcase_add_test(tests, vrm_1_binds_and_overrides_are_followed);
    tcase_add_test(tests, arkit_shapes_find_targets_of_their_names);
    tcase_add_test(tests, real_avatars_talk_blink_and_look);
}
