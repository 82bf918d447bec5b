// What hangs where, and how fittings place it.
#include "tests/libgatherrig/fixtures.h"

#define MM 1e-3f
#define ITEM(...) ((GatherRigItem){.size = sizeof(GatherRigItem), __VA_ARGS__})
#define SWORD ITEM(.id = "sword", .slot = "weapon")
#define MODEL(node) "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[" node "]}"
#define MATRIX "[2,0,0,0,0,2,0,0,0,0,2,0,0.1,0,0,1]"

static GatherRigOutfit *outfit;
static GatherRigSkeleton *body;
static GatherRigAvatar *avatar;
static GatherBodyPose pose;

static void set_up(void) {
    outfit = gatherrig_outfit_create(NULL);
    body = rig_fixture((RigShape){.format = GATHERRIG_FORMAT_VRM1, .odd_axes = true, .unit = 50});
    pose = rig_fixture_pose(1.6f, 0.6f, 2);
    avatar = rig_fixture_avatar(body, (GatherRigAvatarDef){0}, &pose);
}

static void tear_down(void) {
    gatherrig_avatar_destroy(avatar);
    gatherrig_skeleton_destroy(body);
    gatherrig_outfit_destroy(outfit);
}

static void equip(const GatherRigItem *items, int32_t count) {
    ck_assert(gatherrig_outfit_set_equipment(outfit, items, count, NULL));
}

static void assert_hangs(const char *expected) {
    GatherRigHanging hangings[GATHERRIG_HANGINGS_MAX];
    Buffer text = {0};
    for (int32_t i = 0; i < gatherrig_outfit_list(outfit, hangings); i++) {
        buffer_printf(&text, "%s%s@%s", i ? " " : "", hangings[i].item, hangings[i].anchor);
    }
    ck_assert_str_eq(buffer_text(&text), expected);
    buffer_free(&text);
}

static mat4s first_matrix(const GatherRigFitting *fitting) {
    GatherRigHanging hangings[GATHERRIG_HANGINGS_MAX];
    float matrix[16];
    ck_assert_int_gt(gatherrig_outfit_list(outfit, hangings), 0);
    ck_assert(gatherrig_hanging_matrix(avatar, &hangings[0], fitting, NULL, matrix));
    return mat4_load(matrix);
}

START_TEST(a_weapon_is_at_the_hip_until_drawn_for_either_hand) {
    equip((GatherRigItem[]){SWORD, ITEM(.id = "targe", .slot = "shield"),
                            ITEM(.id = "cap", .slot = "helmet")},
          3);
    assert_hangs("sword@leftHip targe@leftGrip cap@head");
    gatherrig_outfit_set_dominant_hand(outfit, GATHER_HAND_LEFT);
    assert_hangs("sword@rightHip targe@rightGrip cap@head");
    gatherrig_outfit_set_drawn(outfit, true);
    assert_hangs("sword@leftGrip targe@rightGrip cap@head");
    equip(NULL, 0);
    assert_hangs("");
}

START_TEST(the_tool_replaces_the_weapon_and_gives_back_the_one_equipped_by_then) {
    equip(&SWORD, 1);
    gatherrig_outfit_set_drawn(outfit, true);
    ck_assert(gatherrig_outfit_set_tool(outfit, &ITEM(.id = "rod"), NULL));
    ck_assert(gatherrig_outfit_set_tool(outfit, &ITEM(.id = "pickaxe"), NULL));
    equip(&ITEM(.id = "mace", .slot = "weapon"), 1);
    assert_hangs("pickaxe@rightGrip");
    ck_assert(gatherrig_outfit_set_tool(outfit, NULL, NULL));
    assert_hangs("mace@rightGrip");
}

START_TEST(a_drawn_bow_has_its_arrow) {
    GatherRigItem items[] = {ITEM(.id = "oak_shortbow", .slot = "weapon", .two_handed = true),
                             ITEM(.id = "iron_arrow", .slot = "arrows")};
    equip(items, 1);
    assert_hangs("oak_shortbow@leftHip");
    gatherrig_outfit_set_drawn(outfit, true);
    assert_hangs("oak_shortbow@leftGrip arrow@leftGrip");
    equip(items, 2);
    assert_hangs("oak_shortbow@leftGrip iron_arrow@leftGrip iron_arrow@back");
    ck_assert(!gatherrig_outfit_join_hands(outfit, false, &pose));
}

START_TEST(a_grip_places_its_item_and_is_ignored_on_an_empty_slot) {
    GatherGrip grips[] = {{GATHER_SLOT_WEAPON, {{0.1f, 0, 0}, {0, 1, 0, 0}}},
                          {.holds = GATHER_GRIP_TOOL}};
    gatherrig_outfit_set_grips(outfit, grips);
    assert_hangs("");
    equip(&SWORD, 1);
    assert_hangs("sword@leftHand");
    mat4s expected =
        glms_mat4_mul(rig_anchor(avatar, "leftHand"), mat4_from_transform(&grips[0].offset));
    ck_assert_float_le(rig_matrix_gap(first_matrix(NULL), expected), MM);
    gatherrig_outfit_set_grips(outfit, NULL);
    assert_hangs("sword@leftHip");
}

START_TEST(the_off_hand_sits_on_a_two_handed_grip) {
    gatherrig_outfit_set_dominant_hand(outfit, (GatherHand)_i);
    gatherrig_outfit_set_drawn(outfit, true);
    vec3_store(vec3_of(0, 1.1f, 0.25f), pose.hands[_i]);
    equip(&SWORD, 1);
    ck_assert(!gatherrig_outfit_join_hands(outfit, false, &pose));
    equip(&ITEM(.id = "claymore", .slot = "weapon", .two_handed = true), 1);
    ck_assert(!gatherrig_outfit_join_hands(outfit, true, &pose));
    ck_assert(gatherrig_outfit_join_hands(outfit, false, &pose));
    ck_assert(gatherrig_avatar_pose(avatar, &pose, NULL));
    mat4s off_hand = rig_anchor(avatar, _i == GATHER_HAND_LEFT ? "rightGrip" : "leftGrip");
    ck_assert_float_le(rig_matrix_gap(off_hand, glms_translate_y(first_matrix(NULL), -0.1f)), MM);
}

START_TEST(two_grips_on_one_item_agree_exactly) {
    GatherGrip grips[] = {{GATHER_GRIP_TOOL, {{0, 0, 0.2f}, {0, 1, 0, 0}}},
                          {GATHER_GRIP_TOOL, {{0, 0, 0}, {0, 0, 0, 1}}}};
    ck_assert(gatherrig_outfit_set_tool(outfit, &ITEM(.id = "hatchet"), NULL));
    gatherrig_outfit_set_grips(outfit, grips);
    vec3_store(vec3_of(0, 1.1f, 0.25f), pose.hands[GATHER_HAND_RIGHT]);
    ck_assert(gatherrig_outfit_join_hands(outfit, true, &pose));
    ck_assert(gatherrig_avatar_pose(avatar, &pose, NULL));
    mat4s by_left =
        glms_mat4_mul(rig_anchor(avatar, "leftHand"), mat4_from_transform(&grips[0].offset));
    ck_assert_float_le(rig_matrix_gap(first_matrix(NULL), by_left), MM);
}

START_TEST(nothing_is_missing_from_a_body_rebuilt_after_a_door) {
    equip(&ITEM(.id = "boots", .slot = "boots"), 1);
    mat4s before = first_matrix(NULL);
    gatherrig_avatar_destroy(avatar);
    avatar = rig_fixture_avatar(body, (GatherRigAvatarDef){0}, &pose);
    ck_assert(!gatherrig_outfit_set_equipment(outfit, (GatherRigItem[]){SWORD, SWORD}, 2, NULL));
    assert_hangs("boots@leftFoot");
    ck_assert_float_le(rig_matrix_gap(first_matrix(NULL), before), MM);
}

static GatherRigFitting read_fitting(const void *bytes, size_t size) {
    GatherRigFitting fitting = {.size = sizeof fitting};
    ck_assert(gatherrig_fitting_read(bytes, size, &fitting, NULL));
    return fitting;
}

static const struct {
    const char *text;
    int32_t version;
    GatherBone bone;
    float scale;
} FITTINGS[] = {
    {MODEL("{\"name\":\"EquipmentWrapper\",\"extras\":{\"hyperscape\":{\"version\":2,"
           "\"vrmBoneName\":\"head\",\"relativeMatrix\":" MATRIX "}}}"),
     2, GATHER_BONE_HEAD, 1},
    {MODEL("{\"extras\":{\"version\":2,\"originalSlot\":\"body\",\"relativeMatrix\":" MATRIX "}}"),
     2, GATHER_BONE_SPINE, 2},
    {MODEL("{\"extras\":{\"version\":2,\"vrmBoneName\":\"hips\",\"relativeMatrix\":[1,null]}}"), 1,
     GATHER_BONE_HIPS, 1.75f},
    {MODEL("{\"extras\":{\"hyperscape\":{\"vrmBoneName\":\"leftHand\"}}}"), 1,
     GATHER_BONE_LEFT_HAND, 1.75f},
    {MODEL("{}"), 0, GATHER_BONE_RIGHT_HAND, 1.75f},
};

START_TEST(others_fittings_hang_from_the_raw_bone_and_old_ones_are_scaled) {
    GatherRigFitting fitting = read_fitting(FITTINGS[_i].text, strlen(FITTINGS[_i].text));
    ck_assert_int_eq(fitting.version, FITTINGS[_i].version);
    ck_assert_int_eq(fitting.bone, FITTINGS[_i].bone);
    ck_assert_float_eq(fitting.scene_matrix[0], FITTINGS[_i].scale);
    equip(&ITEM(.id = "thing", .slot = "trinket"), 1);
    float bone[16];
    gatherrig_avatar_bone_matrix(avatar, gatherrig_skeleton_humanoid(body, fitting.bone), NULL,
                                 bone);
    ck_assert_float_le(
        rig_matrix_gap(first_matrix(&fitting),
                       glms_mat4_mul(mat4_load(bone), mat4_load(fitting.scene_matrix))),
        1e-5f);
}

// Where the model itself ends up, inside its wrapper.
static mat4s model_matrix(const GatherRigFitting *fitting) {
    return glms_mat4_mul(first_matrix(fitting), mat4_load(fitting->relative_matrix));
}

START_TEST(our_fitting_suits_another_avatar_the_other_hand_and_the_hip) {
    GatherRigSkeleton *other = rig_fixture((RigShape){.format = GATHERRIG_FORMAT_VRM0, .unit = 3});
    GatherRigFitDef def = {.size = sizeof def,
                           .slot = "weapon",
                           .position_m = {-0.06f, -0.02f, 0},
                           .rotation = {GLM_PI_2f, 0, 0},
                           .scale = 0.5f,
                           .humanoid_axes = true};
    size_t first_size, size;
    void *first =
        gatherrig_fitting_write(MODEL("{}"), strlen(MODEL("{}")), body, &def, &first_size, NULL);
    void *again = gatherrig_fitting_write(first, first_size, other, &def, &size, NULL);
    GatherRigFitting fitting = read_fitting(again, size);
    equip(&SWORD, 1);
    static const char *const ANCHORS[] = {"rightHip", "leftHip", "leftGrip", "rightGrip"};
    for (int i = 0; i < 4; i++) {
        gatherrig_outfit_set_dominant_hand(outfit, (GatherHand)(i % 2));
        gatherrig_outfit_set_drawn(outfit, i >= 2);
        ck_assert_float_le(rig_matrix_gap(model_matrix(&fitting),
                                          glms_scale_uni(rig_anchor(avatar, ANCHORS[i]), 0.5f)),
                           MM);
    }
    gatherrig_fitting_free(first);
    gatherrig_fitting_free(again);
    gatherrig_skeleton_destroy(other);
}

START_TEST(an_item_that_would_make_a_broken_file_is_not_fitted) {
    static const char *const ITEMS[][2] = {
        {MODEL(""), "no nodes"},
        {MODEL("{\"children\":[1]},{}],\"scenes\":[{\"nodes\":[0,1]}"), "not a root"},
        {MODEL("{}],\"images\":[{\"uri\":\"wood.png\"}"), "needs the file \"wood.png\""},
    };
    GatherRigFitDef def = {.size = sizeof def, .slot = "weapon"};
    for (size_t i = 0; i < COUNT_OF(ITEMS); i++) {
        GatherRigError error;
        size_t size;
        ck_assert(
            !gatherrig_fitting_write(ITEMS[i][0], strlen(ITEMS[i][0]), body, &def, &size, &error));
        rig_assert_mentions(error, ITEMS[i][1]);
    }
}

START_TEST(slots_have_their_bones) {
    static const char *const SLOTS[][2] = {{"weapon", "rightHand"}, {"shield", "leftHand"},
                                           {"Helmet", "head"},      {"body", "spine"},
                                           {"legs", "hips"},        {"boots", "leftFoot"},
                                           {"gloves", "leftHand"},  {"other", "rightHand"}};
    for (size_t i = 0; i < COUNT_OF(SLOTS); i++) {
        ck_assert_str_eq(gatherrig_humanoid_name(gatherrig_slot_bone(SLOTS[i][0])), SLOTS[i][1]);
    }
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_weapon_is_at_the_hip_until_drawn_for_either_hand);
    tcase_add_test(tests, the_tool_replaces_the_weapon_and_gives_back_the_one_equipped_by_then);
    tcase_add_test(tests, a_drawn_bow_has_its_arrow);
    tcase_add_test(tests, a_grip_places_its_item_and_is_ignored_on_an_empty_slot);
    tcase_add_loop_test(tests, the_off_hand_sits_on_a_two_handed_grip, 0, GATHER_HAND_COUNT);
    tcase_add_test(tests, two_grips_on_one_item_agree_exactly);
    tcase_add_test(tests, nothing_is_missing_from_a_body_rebuilt_after_a_door);
    tcase_add_loop_test(tests, others_fittings_hang_from_the_raw_bone_and_old_ones_are_scaled, 0,
                        COUNT_OF(FITTINGS));
    tcase_add_test(tests, our_fitting_suits_another_avatar_the_other_hand_and_the_hip);
    tcase_add_test(tests, an_item_that_would_make_a_broken_file_is_not_fitted);
    tcase_add_test(tests, slots_have_their_bones);
}
