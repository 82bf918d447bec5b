// Anchors, their bindings, and worn parts.
#include "tests/libgatherrig/fixtures.h"

#define MM 1e-3f

static GatherRigSkeleton *body;
static GatherRigAvatar *avatar;
static GatherBodyPose pose;

static void set_up(void) {
    body =
        rig_fixture((RigShape){.odd_axes = true, .skinned = true, .format = GATHERRIG_FORMAT_VRM1});
    pose = rig_fixture_pose(1.6f, 0.6f, 1);
    avatar = rig_fixture_avatar(body, (GatherRigAvatarDef){0}, &pose);
}

static void tear_down(void) {
    gatherrig_avatar_destroy(avatar);
    gatherrig_skeleton_destroy(body);
}

static mat4s bone_now(const char *name) {
    float matrix[16];
    ck_assert(
        gatherrig_avatar_bone_matrix(avatar, gatherrig_skeleton_find(body, name), NULL, matrix));
    return mat4_load(matrix);
}

START_TEST(an_anchor_rides_on_its_bone_and_may_replace_a_built_in_one) {
    mat4s offset = glms_translate_make(vec3_of(0, 0.05f, 0));
    int32_t hand = gatherrig_skeleton_find(body, "rightHand");
    ck_assert(gatherrig_anchor_define(body, "rightGrip", hand, (float *)&offset, NULL));
    ck_assert_float_le(rig_matrix_gap(rig_anchor(avatar, "rightGrip"),
                                      glms_mat4_mul(bone_now("rightHand"), offset)),
                       MM);
    GatherRigError error;
    ck_assert(!gatherrig_anchor_define(body, "rightGrip", hand, NULL, &error));
    rig_assert_mentions(error, "already");
    ck_assert(!gatherrig_anchor_define(body, "", hand, NULL, &error));
    rig_assert_mentions(error, "empty");
    ck_assert(!gatherrig_anchor_define(body, "lost", 999, NULL, &error));
    rig_assert_mentions(error, "no bone 999");
}

START_TEST(a_weighted_anchor_moves_as_a_skinned_vertex) {
    GatherRigWeight weights[] = {{gatherrig_skeleton_find(body, "head"), 3},
                                 {gatherrig_skeleton_find(body, "hips"), 1}};
    mat4s rest = glms_translate_make(vec3_of(0, 1.2f, 0.3f));
    ck_assert(gatherrig_anchor_define_weighted(body, "strap", weights, 2, (float *)&rest, NULL));
    vec3s by_head = glms_mat4_mulv3(rig_anchor(avatar, "head"), vec3_of(0, 1.2f - 1.41f, 0.3f), 1);
    vec3s by_hips = glms_mat4_mulv3(rig_anchor(avatar, "hips"), vec3_of(0, 1.2f - 0.88f, 0.3f), 1);
    rig_assert_near(rig_place(avatar, "strap"), glms_vec3_lerp(by_hips, by_head, 0.75f), MM);
    weights[0].weight = 0;
    ck_assert(!gatherrig_anchor_define_weighted(body, "slack", weights, 2, (float *)&rest, NULL));
}

START_TEST(far_from_the_origin_is_as_precise_as_near) {
    vec3s near = rig_place(avatar, "leftGrip");
    gatherrig_avatar_place(avatar, (double[]){2e6 + 0.001, 0, -2e6}, 0);
    float far[16];
    ck_assert(gatherrig_anchor_matrix(avatar, "leftGrip", (double[]){2e6, 0, -2e6}, far));
    rig_assert_near(mat4_position(mat4_load(far)), glms_vec3_add(near, vec3_of(0.001f, 0, 0)),
                    1e-6f);
}

START_TEST(anchors_follow_the_game_s_own_animation) {
    GatherRigLocal animated[GATHER_BONE_COUNT];
    memcpy(animated, gatherrig_avatar_locals(avatar), sizeof animated);
    gatherrig_avatar_set_locals(avatar, NULL);
    rig_assert_near(rig_place(avatar, "head"), vec3_of(0, 1.41f, 0), MM);
    gatherrig_avatar_set_locals(avatar, animated);
    rig_assert_near(rig_place(avatar, "head"), vec3_load(pose.head), MM);
}

typedef struct {
    int calls;
    int misses;
} Tally;

static void count(void *user, const char *name, const float *matrix) {
    Tally *tally = user;
    ck_assert(name[0]);
    tally->calls++;
    tally->misses += matrix == NULL;
}

// It also binds enough to move the list that is being walked.
static void count_once(void *user, const char *name, const float *matrix) {
    ck_assert(gatherrig_anchor_unbind(avatar, name, count_once, user));
    ck_assert(gatherrig_anchor_unbind(avatar, "back", count, user));
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        ck_assert(gatherrig_anchor_bind(avatar, gatherrig_humanoid_name(part), count, user, NULL));
    }
    count(user, name, matrix);
}

START_TEST(a_callback_may_unbind_itself_and_others) {
    Tally tally = {0};
    ck_assert(gatherrig_anchor_bind(avatar, "head", count_once, &tally, NULL));
    ck_assert(gatherrig_anchor_bind(avatar, "head", count_once, &tally, NULL));
    ck_assert(gatherrig_anchor_bind(avatar, "back", count, &tally, NULL));
    gatherrig_anchor_publish(avatar, NULL);
    ck_assert_int_eq(tally.calls, 1);
    gatherrig_anchor_publish(avatar, NULL);
    ck_assert_int_eq(tally.calls, 1 + GATHER_BONE_COUNT);
    ck_assert(!gatherrig_anchor_unbind(avatar, "head", count_once, &tally));
}

START_TEST(a_binding_outlasts_a_swap) {
    GatherRigSkeleton *other = rig_fixture((RigShape){.few_joints = true});
    ck_assert(gatherrig_anchor_define(other, "halo", 0, NULL, NULL));
    Tally tally = {0};
    ck_assert(gatherrig_anchor_bind(avatar, "halo", count, &tally, NULL));
    gatherrig_anchor_publish(avatar, NULL);
    ck_assert(gatherrig_avatar_swap(avatar, other, NULL, NULL));
    gatherrig_anchor_publish(avatar, NULL);
    ck_assert_int_eq(tally.calls, 2);
    ck_assert_int_eq(tally.misses, 1);
    ck_assert(gatherrig_avatar_swap(avatar, body, NULL, NULL));
    gatherrig_skeleton_destroy(other);
}

static GatherRigPartDef part_def(const char *id, const char *slot,
                                 const GatherRigSkeleton *skeleton) {
    return (GatherRigPartDef){
        .size = sizeof(GatherRigPartDef), .id = id, .slot = slot, .skeleton = skeleton};
}

START_TEST(clothing_made_for_another_body_follows_this_one_and_the_next) {
    GatherRigSkeleton *coat =
        rig_fixture((RigShape){.a_pose = true, .unit = 100, .arms = 1.2f, .no_fingers = true});
    GatherRigSkeleton *next =
        rig_fixture((RigShape){.format = GATHERRIG_FORMAT_VRM0, .arms = 0.8f});
    int32_t cuff = gatherrig_skeleton_find(coat, "leftHand");
    ck_assert(gatherrig_anchor_define(coat, "cuff", cuff, NULL, NULL));
    GatherRigPartDef def = part_def("coat", "Chest", coat);
    ck_assert(gatherrig_part_wear(avatar, &def, NULL));
    for (int round = 0; round < 2; round++) {
        float matrix[16];
        ck_assert(gatherrig_part_bone_matrix(avatar, "coat", cuff, NULL, matrix));
        rig_assert_near(mat4_position(mat4_load(matrix)), vec3_load(pose.hands[0]), MM);
        rig_assert_near(rig_place(avatar, "coat/cuff"), vec3_load(pose.hands[0]), MM);
        rig_assert_near(glms_vec3_normalize(vec3_load(matrix)),
                        glms_vec3(rig_anchor(avatar, "leftHand").col[0]), MM);
        ck_assert_float_eq_tol(glms_vec3_norm(vec3_load(matrix)), 0.01f, 0.002f);
        ck_assert(!gatherrig_anchor_matrix(avatar, "cuff", NULL, matrix));
        ck_assert(gatherrig_avatar_swap(avatar, next, NULL, NULL));
        ck_assert(gatherrig_avatar_pose(avatar, &pose, NULL));
    }
    gatherrig_skeleton_destroy(coat);
    gatherrig_skeleton_destroy(next);
}

static const char WIG[] =
    "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"Head\",\"children\":[1],"
    "\"translation\":[0,2,0]},{\"name\":\"Lock\",\"translation\":[0,0,-0.2]}]}";

START_TEST(hair_keeps_its_own_bones_or_hangs_whole_from_the_head) {
    GatherRigSkeleton *wig = rig_fixture_read(WIG);
    GatherRigLocal offset = {{0, -2, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    GatherRigMatchDef match = {.size = sizeof match, .mismatch = GATHERRIG_MISMATCH_FAKE_BONE};
    GatherRigPartDef def = part_def("wig", "Hair", wig);
    def.parent_to_bone = _i;
    def.offset = &offset;
    def.match = &match;
    ck_assert(gatherrig_part_wear(avatar, &def, NULL));
    float lock[16];
    ck_assert(gatherrig_part_bone_matrix(avatar, "wig", 1, NULL, lock));
    ck_assert_float_le(
        rig_matrix_gap(mat4_load(lock), glms_translate_z(rig_anchor(avatar, "head"), -0.2f)), MM);
    gatherrig_skeleton_destroy(wig);
}

START_TEST(what_follows_a_bone_of_no_size_is_hidden_with_it) {
    GatherRigSkeleton *stand = rig_fixture_read("{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{"
                                                "\"translation\":[1,2,3],\"scale\":[0,0,0]}]}");
    GatherRigAvatar *wearer = gatherrig_avatar_create(stand, NULL, NULL);
    GatherRigPartDef coat = part_def("coat", "Chest", body);
    ck_assert(gatherrig_part_wear(wearer, &coat, NULL));
    mat4s hidden = {.col[3] = {{1, 2, 3, 1}}};
    float matrix[16];
    ck_assert(gatherrig_part_bone_matrix(wearer, "coat", 5, NULL, matrix));
    ck_assert_mem_eq(matrix, &hidden, sizeof matrix);

    GatherRigError error;
    coat.parent_to_bone = true;
    coat.offset = &(GatherRigLocal){.position = {NAN}, .rotation[3] = 1, .scale = {1, 1, 1}};
    ck_assert(!gatherrig_part_wear(avatar, &coat, &error));
    rig_assert_mentions(error, "too far away");
    gatherrig_avatar_destroy(wearer);
    gatherrig_skeleton_destroy(stand);
}

START_TEST(a_slot_holds_several_parts_by_their_ids) {
    GatherRigPartDef defs[] = {part_def("ring", "Accessories", body), part_def("hat", "Head", body),
                               part_def("belt", "Accessories", body),
                               part_def("a/b", "Head", body)};
    for (int i = 0; i < 6; i++) {
        ck_assert(gatherrig_part_wear(avatar, &defs[i % 3], NULL));
    }
    ck_assert(!gatherrig_part_wear(avatar, &defs[3], NULL));
    ck_assert_str_eq(gatherrig_part_id(avatar, "accessories", 1), "belt");
    ck_assert_ptr_null(gatherrig_part_id(avatar, NULL, 3));
    ck_assert(gatherrig_part_toggle(avatar, &defs[1], NULL));
    ck_assert_ptr_null(gatherrig_part_id(avatar, "Head", 0));
    ck_assert(gatherrig_part_toggle(avatar, &defs[1], NULL));
    gatherrig_part_remove_all(avatar, "Accessories");
    ck_assert_str_eq(gatherrig_part_id(avatar, NULL, 0), "hat");
    ck_assert(gatherrig_part_remove(avatar, "hat") && !gatherrig_part_remove(avatar, "hat"));
}

START_TEST(a_partial_skin_is_refused_with_the_bone_and_what_is_worn) {
    GatherRigSkeleton *toeless =
        rig_fixture((RigShape){.skinned = true, .unskinned = GATHER_BONE_LEFT_TOES});
    GatherRigError error;
    ck_assert(gatherrig_avatar_swap(avatar, toeless, NULL, NULL));
    ck_assert(!gatherrig_avatar_pose(avatar, &pose, NULL));
    ck_assert(gatherrig_avatar_swap(
        avatar, toeless,
        &(GatherRigAvatarDef){sizeof(GatherRigAvatarDef), .allow_partial_skin = true}, NULL));
    ck_assert(gatherrig_avatar_pose(avatar, &pose, NULL));

    ck_assert(gatherrig_avatar_swap(
        avatar, body, &(GatherRigAvatarDef){sizeof(GatherRigAvatarDef), .body_hidden = true},
        NULL));
    GatherRigPartDef defs[] = {part_def("robe", "Chest", toeless),
                               part_def("hood", "Head", toeless), part_def("boots", "Feet", body)};
    for (int i = 0; i < 3; i++) {
        ck_assert(gatherrig_part_wear(avatar, &defs[i], NULL));
    }
    ck_assert(gatherrig_avatar_pose(avatar, &pose, NULL));
    gatherrig_part_remove(avatar, "boots");
    ck_assert(!gatherrig_avatar_pose(avatar, &pose, &error));
    rig_assert_mentions(error, "\"leftToes\"; worn: [robe, hood]");
    gatherrig_skeleton_destroy(toeless);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_anchor_rides_on_its_bone_and_may_replace_a_built_in_one);
    tcase_add_test(tests, a_weighted_anchor_moves_as_a_skinned_vertex);
    tcase_add_test(tests, far_from_the_origin_is_as_precise_as_near);
    tcase_add_test(tests, anchors_follow_the_game_s_own_animation);
    tcase_add_test(tests, a_callback_may_unbind_itself_and_others);
    tcase_add_test(tests, a_binding_outlasts_a_swap);
    tcase_add_test(tests, clothing_made_for_another_body_follows_this_one_and_the_next);
    tcase_add_loop_test(tests, hair_keeps_its_own_bones_or_hangs_whole_from_the_head, 0, 2);
    tcase_add_test(tests, what_follows_a_bone_of_no_size_is_hidden_with_it);
    tcase_add_test(tests, a_slot_holds_several_parts_by_their_ids);
    tcase_add_test(tests, a_partial_skin_is_refused_with_the_bone_and_what_is_worn);
}
