// Collision meshes and locks as content, and what is said of those that are wrong.
#include "tests/server/game/collision/level.h"
#include "tests/server/game/content/worlds.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#define AT(x, y, z) "'position':{'x':" #x ",'y':" #y ",'z':" #z "}"
#define DOOR(requirements) "'doors':[{" AT(0, 0, 0) ",'to':{},'requirements':" requirements "}]"

static const struct {
    const char *space_fields;
    const char *area;
    ReportSeverity severity;
    const char *problem;
} PROBLEMS[] = {
    {",'spawn':{'x':100,'z':0}", "", REPORT_ERROR, "spawn: has no floor under it"},
    {",'spawn':{'x':30,'y':1,'z':-30}", "", REPORT_ERROR, "spawn: is inside a solid"},
    {",'spawn':{'x':-20,'z':0}", "", REPORT_WARNING, "moved up to y = 7.000"},
    {",'jumpHeight':0", "", REPORT_ERROR, "jumpHeight"},
    {"", "'doors':[{" AT(0, 0, 0) ",'to':{" AT(0, 0, 25) "}}]", REPORT_ERROR, "inside a solid"},
    {"", "'resources':[{'resourceId':'herb'," AT(-20, 0, 0) "}]", REPORT_WARNING, "out of reach"},
    {"", "'stations':[{'type':'bank'," AT(0, 9, 0) "}]", REPORT_WARNING, "out of reach"},
    {"", DOOR("{'skills':{'forraging':5}}"), REPORT_WARNING, "this door is left out; did you mean"},
    {"", DOOR("{'items':[{'itemId':'kye'}]}"), REPORT_WARNING, "this door is left out"},
    {"", DOOR("{'level':5}"), REPORT_ERROR, "can ask for \"skills\" and \"items\""},
    {"", DOOR("{'skills':{'foraging':'high'}}"), REPORT_ERROR, "foraging"},
    {"", DOOR("{'items':'key'}"), REPORT_ERROR, "items"},
    {"", DOOR("'key'"), REPORT_ERROR, "requirements"},
};

START_TEST(a_bad_place_or_lock_is_named) {
    GltfTriangles triangles = level_triangles(20);
    Report report = {0};
    Content *content =
        level_load(&triangles, PROBLEMS[_i].space_fields, PROBLEMS[_i].area, &report);
    world_expect_problem(&report, PROBLEMS[_i].severity, PROBLEMS[_i].problem);
    for (size_t i = 0; content && i < content->fixtures.count; i++) {
        ck_assert_int_ne(content->fixtures.items[i].type, CONTENT_DOOR);
    }
    content_destroy(content);
    report_free(&report);
    free(triangles.items);
}
END_TEST

START_TEST(a_room_may_face_outwards_if_its_space_says_so) {
    GltfTriangles triangles = {0};
    level_add_box(&triangles, (LevelBox){{{-5, 0, -5}}, {{5, 3, 5}}});
    Report report = {0};
    Content *content = level_load(&triangles, ",'hollowSolids':true", "", &report);
    ck_assert_ptr_nonnull(content);
    ck_assert_uint_eq(report.counts[REPORT_WARNING], 0);
    content_destroy(content);
    report_free(&report);
    free(triangles.items);
}
END_TEST

START_TEST(a_mesh_that_is_empty_or_too_wide_is_refused) {
    GltfTriangles triangles = {0};
    level_add_box(&triangles, (LevelBox){{{-30000, -1, -5}}, {{30000, 0, 5}}});
    Report report = {0};
    ck_assert_ptr_null(level_load(&triangles, "", "", &report));
    world_expect_problem(&report, REPORT_ERROR, "60000 m across");
    ck_assert_ptr_null(WORLD_TRY(&report, "spaces.json", "[{'id':'a','collisionMesh':'a.gltf'}]",
                                 "a.gltf", "{'asset':{'version':'2.0'}}"));
    world_expect_problem(&report, REPORT_ERROR, "has no triangles");
    report_free(&report);
    free(triangles.items);
}
END_TEST

START_TEST(a_file_that_cannot_be_used_is_named) {
    static const char *const CASES[][2] = {
        {"[{'id':'a','collisionMesh':'b.glb'}]", "there is no file \"b.glb\""},
        {"[{'id':'a','collisionMesh':'a.obj'}]", "it is not glTF"},
        {"[{'id':'a','collisionMesh':'art/../../a.glb'}]", "inside the content folder"},
        {"[{'id':'a','collisionMesh':'/a.glb'}]", "inside the content folder"},
        {"[{'id':'a','collisionMesh':'art\\\\a.glb'}]", "written with /"}};
    Report report = {0};
    ck_assert_ptr_null(WORLD_TRY(&report, "spaces.json", CASES[_i][0], "a.obj", "v 0 0 0"));
    world_expect_problem(&report, REPORT_ERROR, CASES[_i][1]);
    report_free(&report);
}
END_TEST

// As a reload has them: the old content's and the new.
START_TEST(twice_the_limit_of_meshes_can_exist_at_once) {
    GltfTriangles triangles = {0};
    level_add_box(&triangles, (LevelBox){{{-5, -1, -5}}, {{5, 0, 5}}});
    CollisionMesh *meshes[2 * CONTENT_MESHES_MAX] = {0};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        meshes[i] = mesh_create(triangles.items, triangles.count, meshes[0], NULL);
        ck_assert_ptr_nonnull(meshes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        mesh_destroy(meshes[i]);
    }
    free(triangles.items);
}
END_TEST

START_TEST(the_built_in_lodge_has_walls) {
    Content *content = world_default();
    uint32_t lodge = content_find(content, CONTENT_SPACES, "lodge");
    const Collider *collider = &content->spaces.items[lodge].collider;
    ck_assert_int_eq(
        collision_reach(collider, (Position){{-4000, 0, -4500}}, (Position){{-7000, 0, -5000}}),
        REACH_BLOCKED);
    content_destroy(content);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, a_bad_place_or_lock_is_named, 0, COUNT_OF(PROBLEMS));
    tcase_add_test(tests, a_room_may_face_outwards_if_its_space_says_so);
    tcase_add_test(tests, a_mesh_that_is_empty_or_too_wide_is_refused);
    tcase_add_loop_test(tests, a_file_that_cannot_be_used_is_named, 0, 5);
    tcase_add_test(tests, twice_the_limit_of_meshes_can_exist_at_once);
    tcase_add_test(tests, the_built_in_lodge_has_walls);
}
