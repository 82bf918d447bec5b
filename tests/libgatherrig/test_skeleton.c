#include "base/humanoid.h"
#include "base/text.h"
#include "libgatherrig/rig_limits.h"
#include "tests/libgatherrig/fixtures.h"

#include <stdlib.h>

#define GLTF(rest) "{\"asset\":{\"version\":\"2.0\"}," rest "}"
#define BVH_HEAD "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xrotation\n}\n"

static GatherRigSkeletonInfo info_of(const GatherRigSkeleton *skeleton) {
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(skeleton, &info);
    return info;
}

static GatherRigBone bone_of(const GatherRigSkeleton *skeleton, int32_t index) {
    GatherRigBone bone = {.size = sizeof bone};
    ck_assert(gatherrig_skeleton_bone(skeleton, index, &bone));
    return bone;
}

static const RigShape SAME_FIGURES[] = {
    {.format = GATHERRIG_FORMAT_VRM0, .name = "same"},
    {.format = GATHERRIG_FORMAT_VRM1, .odd_axes = true, .unit = 1.3f},
    {.unit = 100, .odd_axes = true, .skinned = true},
};

START_TEST(every_format_comes_out_at_1_6_m_and_facing_ahead) {
    GatherRigSkeleton *standard = gatherrig_skeleton_standard(NULL);
    GatherRigSkeleton *skeleton = rig_fixture(SAME_FIGURES[_i]);
    ck_assert_float_eq_tol(info_of(skeleton).file_height * info_of(skeleton).scale, 1.6f, 1e-4f);
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        GatherRigBone bone = bone_of(skeleton, gatherrig_skeleton_humanoid(skeleton, part));
        rig_assert_near(vec3_load(bone.position), vec3_load(bone_of(standard, part).position),
                        1e-4f);
    }
    gatherrig_skeleton_destroy(skeleton);
    gatherrig_skeleton_destroy(standard);
}

START_TEST(bones_keep_the_order_of_the_skin) {
    GatherRigSkeleton *skeleton = rig_fixture((RigShape){.skinned = true});
    for (int32_t i = 0; i < GATHER_BONE_COUNT; i++) {
        ck_assert_int_eq(bone_of(skeleton, i).node, GATHER_BONE_COUNT - 1 - i);
    }
    gatherrig_skeleton_destroy(skeleton);
}

static const void *resolve_triangle(void *user, const char *uri, size_t *size) {
    static const float CORNERS[] = {0, 0, 0, 0, 3, 0, 1, 0, 0};
    ck_assert_str_eq(uri, user);
    *size = sizeof CORNERS;
    return CORNERS;
}

#define TRIANGLE(uri)                                                                              \
    GLTF("\"nodes\":[{\"mesh\":0,\"scale\":[2,2,2]}],\"buffers\":[{\"byteLength\":36,\"uri\":"     \
         "\"" uri                                                                                  \
         "\"}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"meshes\":[{\"primitives\":[{"  \
         "\"attributes\":{\"POSITION\":0}}]}],\"accessors\":[{\"bufferView\":0,\"count\":3,"       \
         "\"componentType\":5126,\"min\":[0,0,0],\"max\":[1,5,0]}]")

START_TEST(a_mesh_is_measured_from_its_buffer_or_else_from_its_declared_box) {
    static const char APART[] = TRIANGLE("mesh.bin");
    char name[] = "mesh.bin";
    GatherRigSkeleton *skeletons[] = {
        rig_fixture_read(TRIANGLE("data:;base64,AAAAAAAAAAAAAAAAAAAAAAAAQEAAAAAAAACAPwAAAAAAAAAA")),
        gatherrig_skeleton_read_with(APART, strlen(APART), resolve_triangle, name, NULL),
        rig_fixture_read(APART),
    };
    for (int i = 0; i < 3; i++) {
        ck_assert_float_eq(info_of(skeletons[i]).file_height, i < 2 ? 6 : 10);
        ck_assert_float_eq(info_of(skeletons[i]).scale, 1);
        gatherrig_skeleton_destroy(skeletons[i]);
    }
}

START_TEST(a_table_may_come_from_a_spreadsheet) {
    GatherRigSkeleton *skeleton =
        rig_fixture_read("\xef\xbb\xbfMy rig\r\nParent;note;BONE\r\n\r\n\"a; \"\"b\"\"\";x; child "
                         "\r\n;;\"a; \"\"b\"\"\"");
    ck_assert_str_eq(bone_of(skeleton, 0).name, "child");
    ck_assert_str_eq(bone_of(skeleton, bone_of(skeleton, 0).parent).name, "a; \"b\"");
    gatherrig_skeleton_destroy(skeleton);
}

static const struct {
    const char *text;
    const char *cause;
} BROKEN[] = {
    {"", "empty"},
    {"just some words", "format is unknown"},
    {"bone\tside\na\tl", "no \"parent\" column"},
    {"bone\tparent\n", "no bones"},
    {"bone\tparent\na\tb", "line 2: the parent of \"a\" is \"b\""},
    {"bone\tparent\na\tb\nb\ta", "cycle"},
    {"bone\tparent\na\ta", "cycle"},
    {"bone\tparent\n\"a\nb\"", "line 2: a quote is not closed"},
    {"bone\tparent\n\ta", "line 2: the bone has no name"},
    {"{\"nodes\":[", "JSON is malformed"},
    {"{\"nodes\":[]}", "asset.version"},
    {"{\"asset\":{\"version\":\"1.0\"}}", "version 1.0"},
    {GLTF("\"nodes\":{}"), "\"nodes\" is not an array"},
    {GLTF("\"nodes\":[1]"), "nodes[0] is not an object"},
    {GLTF("\"nodes\":[{\"children\":[5]}]"), "a child is out of range"},
    {GLTF("\"nodes\":[{\"children\":[1]},{\"children\":[0]}]"), "cycle"},
    {GLTF("\"nodes\":[{\"children\":[2]},{\"children\":[2]},{}]"), "two parents"},
    {GLTF("\"nodes\":[{\"name\":\"n\",\"scale\":[1,1e99,1]}]"), "(\"n\"): its scale"},
    {GLTF("\"nodes\":[{\"mesh\":0}]"), "its mesh is out of range"},
    {GLTF("\"nodes\":[{}],\"skins\":[{\"joints\":[-1]}]"), "skin 0 names a joint"},
    {GLTF("\"nodes\":[{\"scale\":[1e9,1,1],\"children\":[1]},{\"scale\":[1e9,1,1]}]"), "too large"},
    {GLTF("\"buffers\":[{\"byteLength\":4}]"), "no binary chunk"},
    {TRIANGLE("data:;base64,AAAA"), "buffer 0 is truncated"},
    {TRIANGLE("data:;base64,!"), "not base64"},
    {GLTF("\"bufferViews\":[{\"buffer\":0,\"byteLength\":4}]"), "bufferView 0 is out of range"},
    {GLTF("\"nodes\":[{}],\"extensions\":{\"VRMC_vrm\":{}}"), "lacks the required bone hips"},
    {GLTF("\"extensions\":{\"VRM\":{\"humanoid\":{\"humanBones\":[{\"bone\":\"head\",\"node\":7}]}}"
          "}"),
     "head names a node that is out of range"},
    {"HIERARCHY\nROOT a\n{\nOFFSET 0 0", "line 4: the file is truncated"},
    {"HIERARCHY\nROOT a\n{\nOFFSET 0 nan 0", "found \"nan\""},
    {"HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Wrotation", "found \"Wrotation\""},
    {BVH_HEAD "MOTION\nFrames: 999999999\nFrame Time: 1\n", "number of Frames"},
    {BVH_HEAD "MOTION\nFrames: 2\nFrame Time: 0\n1\n2\n", "Frame Time must be"},
    {BVH_HEAD "MOTION\nFrames: 3\nFrame Time: 1\n1\n", "ends in frame 2 of 3"},
    {BVH_HEAD "MOTION\nFrames: 1\nFrame Time: 1\n1,5\n", "line 10: expected a finite number"},
};

START_TEST(a_broken_file_gets_an_error_that_names_the_cause) {
    for (size_t i = 0; i < COUNT_OF(BROKEN); i++) {
        rig_assert_refused(BROKEN[i].text, strlen(BROKEN[i].text), BROKEN[i].cause);
    }
}

START_TEST(a_broken_container_gets_an_error_that_names_the_cause) {
    rig_assert_refused("glTF\2\0\0", 8, "too few for its header");
    rig_assert_refused("glTF\1\0\0\0\24\0\0\0\0\0\0\0JSON", 20, "version 1");
    rig_assert_refused("glTF\2\0\0\0\77\0\0\0\0\0\0\0JSON", 20, "says 63 bytes, but there are 20");
    rig_assert_refused("glTF\2\0\0\0\24\0\0\0\377\377\377\377JSON", 20, "past the end");
    rig_assert_refused("glTF\2\0\0\0\24\0\0\0\0\0\0\0BIN", 20, "JSON chunk");
}

START_TEST(sizes_and_depths_are_bounded) {
    Buffer wide = {0};
    Buffer deep = {0};
    Buffer nested = {0};
    buffer_append_text(&wide, "bone\tparent\n");
    buffer_append_text(&deep, "bone\tparent\n0\n");
    buffer_append_text(&nested, "{\"a\":");
    for (int i = 0; i <= RIG_BONES_MAX; i++) {
        buffer_printf(&wide, "%d\n", i);
        buffer_append_text(&nested, "[");
    }
    for (int i = 0; i < RIG_DEPTH_MAX; i++) {
        buffer_printf(&deep, "%d\t%d\n", i + 1, i);
    }
    rig_assert_refused(wide.data, wide.size, "more than 4096 bones");
    rig_assert_refused(deep.data, deep.size, "more than 256 deep");
    rig_assert_refused(nested.data, nested.size, "nested over 1000 deep");
    buffer_clear(&wide);
    buffer_printf(&wide, "bone\tparent\n%0*d", RIG_BONE_NAME_MAX + 1, 0);
    rig_assert_refused(wide.data, wide.size, "longer than 255 bytes");
    buffer_free(&wide);
    buffer_free(&deep);
    buffer_free(&nested);
}

// The sanitizers are the judges of what does not fail cleanly.
START_TEST(a_damaged_avatar_is_refused_or_can_be_posed) {
    Buffer file = rig_fixture_gltf(
        (RigShape){.format = GATHERRIG_FORMAT_VRM1, .no_fingers = true, .twist_bones = true});
    GatherBodyPose pose = rig_fixture_pose(1.7f, 1, 0);
    int posed = 0;
    for (size_t at = 0; at < file.size; at += 3) {
        uint8_t was = file.data[at];
        file.data[at] = was == '0' ? '9' : '0';
        GatherRigError error = {""};
        GatherRigSkeleton *skeleton = gatherrig_skeleton_read(file.data, file.size, &error);
        ck_assert(skeleton || error.message[0]);
        if (skeleton) {
            GatherRigAvatar *avatar = gatherrig_avatar_create(skeleton, NULL, NULL);
            posed += gatherrig_avatar_pose(avatar, &pose, NULL);
            gatherrig_avatar_destroy(avatar);
        }
        gatherrig_skeleton_destroy(skeleton);
        file.data[at] = was;
    }
    ck_assert_int_gt(posed, 0);
    buffer_free(&file);
}

static GatherRigSkeleton *read_offset(const char *number) {
    char text[128];
    text_format(text, sizeof text, "ROOT a\n{\nOFFSET %s 0 0\n}", number);
    return gatherrig_skeleton_read(text, strlen(text), NULL);
}

START_TEST(numbers_are_decimal) {
    static const char *const NUMBERS[] = {"0", "-12.5", ".0083333", "+3.", "2.18715e-15", "1E3"};
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        GatherRigSkeleton *skeleton = read_offset(NUMBERS[i]);
        ck_assert_float_eq(bone_of(skeleton, 0).rest.position[0], strtof(NUMBERS[i], NULL));
        gatherrig_skeleton_destroy(skeleton);
    }
    static const char *const OTHERS[] = {"", ".", "-", "1e", "1e999", "inf", "0x10", "1.2.3"};
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++) {
        ck_assert_msg(!read_offset(OTHERS[i]), "%s", OTHERS[i]);
    }
}

START_TEST(a_code_fence_is_no_bone) {
    GatherRigSkeleton *skeleton = rig_fixture_read("```tsv\nbone\tparent\nhips\n```\n");
    ck_assert_int_eq(info_of(skeleton).bone_count, 1);
    gatherrig_skeleton_destroy(skeleton);
}

START_TEST(text_is_utf8_with_any_line_ends) {
    static const char *const SAME[] = {
        "bone,parent\r\xc3\xa9\r",
        "\xef\xbb\xbf"
        "bone,parent\r\n\xc3\xa9\r\n\x1a",
        "\xef\xbb\xbf\r\n" GLTF("\"nodes\":[{\"name\":\"\xc3\xa9\"}]")};
    for (size_t i = 0; i < COUNT_OF(SAME); i++) {
        GatherRigSkeleton *skeleton = rig_fixture_read(SAME[i]);
        ck_assert_str_eq(bone_of(skeleton, 0).name, "\xc3\xa9");
        gatherrig_skeleton_destroy(skeleton);
    }
    rig_assert_refused("bone,parent\n\xe9", 13, "save it as UTF-8");
    rig_assert_refused("{\"a\":\"\xe9\"}", 9, "save it as UTF-8");
    rig_assert_refused("\xff\xfe{\0}\0", 6, "save it as UTF-8");
}

// A mesh on a node at an angle, so that its declared box cannot give its height.
static Buffer with_unreadable_mesh(RigShape shape, const char *accessor, const char *primitive) {
    Buffer plain = rig_fixture_gltf(shape);
    Buffer file = {0};
    buffer_printf(
        &file,
        "{\"buffers\":[{\"uri\":\"a.bin\",\"byteLength\":36}],\"bufferViews\":[{\"buffer\":0,"
        "\"byteLength\":36}],\"accessors\":[{%s\"count\":3,\"componentType\":5126,"
        "\"min\":[0,0,0],\"max\":[9,9,9]}],\"meshes\":[{\"primitives\":[{%s\"attributes\":"
        "{\"POSITION\":0}}]}],\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0,%s",
        accessor, primitive, strstr(buffer_text(&plain), "\"name\""));
    buffer_free(&plain);
    return file;
}

START_TEST(only_a_humanoid_needs_its_height) {
    static const char DRACO[] = "\"extensions\":{\"KHR_draco_mesh_compression\":{}},";
    Buffer avatar = with_unreadable_mesh((RigShape){.odd_axes = true}, "", DRACO);
    rig_assert_refused(avatar.data, avatar.size,
                       "cannot be measured: its meshes are compressed with Draco");
    buffer_free(&avatar);

    Buffer item = with_unreadable_mesh((RigShape){.odd_axes = true, .name = "link"}, "", DRACO);
    GatherRigSkeleton *skeleton = rig_fixture_read(buffer_text(&item));
    GatherRigError error;
    ck_assert(!gatherrig_skeleton_measured(skeleton, &error));
    rig_assert_mentions(error, "Draco");
    ck_assert_float_eq(info_of(skeleton).file_height, 0);
    gatherrig_skeleton_destroy(skeleton);
    buffer_free(&item);
}

START_TEST(a_humanoid_without_its_buffers_is_estimated_and_says_so) {
    Buffer file = with_unreadable_mesh((RigShape){.odd_axes = true}, "\"bufferView\":0,", "");
    GatherRigSkeleton *skeleton = rig_fixture_read(buffer_text(&file));
    GatherRigError error;
    ck_assert(!gatherrig_skeleton_measured(skeleton, &error));
    rig_assert_mentions(error, "\"a.bin\"");
    ck_assert_float_eq_tol(info_of(skeleton).file_height, HUMANOID_HEIGHT_M, 1e-3f);
    gatherrig_skeleton_destroy(skeleton);
    buffer_free(&file);
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, every_format_comes_out_at_1_6_m_and_facing_ahead, 0,
                        COUNT_OF(SAME_FIGURES));
    tcase_add_test(tests, bones_keep_the_order_of_the_skin);
    tcase_add_test(tests, a_mesh_is_measured_from_its_buffer_or_else_from_its_declared_box);
    tcase_add_test(tests, a_table_may_come_from_a_spreadsheet);
    tcase_add_test(tests, a_broken_file_gets_an_error_that_names_the_cause);
    tcase_add_test(tests, a_broken_container_gets_an_error_that_names_the_cause);
    tcase_add_test(tests, sizes_and_depths_are_bounded);
    tcase_add_test(tests, a_damaged_avatar_is_refused_or_can_be_posed);
    tcase_add_test(tests, numbers_are_decimal);
    tcase_add_test(tests, a_code_fence_is_no_bone);
    tcase_add_test(tests, text_is_utf8_with_any_line_ends);
    tcase_add_test(tests, only_a_humanoid_needs_its_height);
    tcase_add_test(tests, a_humanoid_without_its_buffers_is_estimated_and_says_so);
}
