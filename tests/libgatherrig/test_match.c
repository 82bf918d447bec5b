// The passes and strategies. tests/e2e/test_gatherrig.py scores whole rigs.
#include "tests/libgatherrig/fixtures.h"

#define BONES_MAX 32

static const char BODY[] =
    "bone,parent\nRoot\nHips,Root\nSpine,Hips\nSpine1,Spine\nNeck,Spine1\n"
    "Head,Neck\nPonytail1,Head\nPonytail2,Ponytail1\nLeftShoulder,Spine1\n"
    "LeftArm,LeftShoulder\nLeftForeArm,LeftArm\nLeftForeArmRoll,LeftForeArm\n"
    "LeftHand,LeftForeArm\nLeftWing,Spine1\n";

// The rows of the source are given, and the results are written as "target:pass", one for each.
static void assert_matches(const char *rows, GatherRigMatchDef def, const char *expected) {
    Buffer text = {0};
    buffer_printf(&text, "bone,parent\n%s", rows);
    GatherRigSkeleton *source = rig_fixture_read(buffer_text(&text));
    GatherRigSkeleton *target = rig_fixture_read(BODY);
    GatherRigMatch matches[BONES_MAX];
    GatherRigError error = {""};
    def.size = sizeof def;
    buffer_clear(&text);
    bool matched = gatherrig_match(source, target, &def, matches, &error);
    GatherRigBone bone = {.size = sizeof bone};
    for (int32_t i = 0; matched && gatherrig_skeleton_bone(source, i, &bone); i++) {
        bool found = gatherrig_skeleton_bone(target, matches[i].target, &bone);
        buffer_printf(&text, "%s%s:%s", i ? " " : "", found ? bone.name : "-",
                      gatherrig_pass_name(matches[i].pass));
    }
    ck_assert_str_eq(matched ? buffer_text(&text) : error.message, expected);
    gatherrig_skeleton_destroy(source);
    gatherrig_skeleton_destroy(target);
    buffer_free(&text);
}

static const char *const PASSES[][2] = {
    {"LeftHand", "LeftHand:exact"},
    {"leftLowerArm", "LeftForeArm:humanoid"},
    {"PONYTAIL1", "Ponytail1:caseInsensitive"},
    {"rig:Bip01_Hand.L", "LeftHand:normalized"},
    {"ponytail_02", "Ponytail2:normalized"},
    {"左手首", "LeftHand:synonym"},
    {"lowerarm_twist_l", "LeftForeArmRoll:synonym"},
    {"Ponytale1", "Ponytail1:fuzzy"},
    {"Forarm_L", "LeftForeArm:fuzzy"},
    {"l_collar\nl_shoulder,l_collar\nl_elbow,l_shoulder",
     "LeftShoulder:synonym LeftArm:hierarchy LeftForeArm:synonym"},
    {"upperarm_l\nx9,upperarm_l\nhand_l,x9",
     "LeftArm:synonym LeftForeArm:hierarchy LeftHand:normalized"},
    {"Spine1", "Spine1:exact"},
    {"spine_01", "Spine1:normalized"},
    {"ponytail1\nPonytail1", "-:none Ponytail1:exact"},
    // Never across sides, never another number, and never a helper for a limb.
    {"RightHand", "-:none"},
    {"RightWing", "-:none"},
    {"Ponytail3", "-:none"},
    {"LeftArmTwist", "-:none"},
    {"LeftHandIK", "-:none"},
    {"handle", "-:none"},
    {"LeftHand_end", "-:none"},
};

START_TEST(each_pass_takes_what_those_before_it_left) {
    for (size_t i = 0; i < COUNT_OF(PASSES); i++) {
        assert_matches(PASSES[i][0], (GatherRigMatchDef){0}, PASSES[i][1]);
    }
}

static const char *const STRATEGIES[] = {
    "Head:exact -:none -:none -:none",
    "Head:exact Hips:fallback Hips:fallback Hips:fallback",
    "Head:exact Head:fallback Hips:fallback Hips:fallback",
    "Head:exact Head:fallback Head:fallback Hips:fallback",
    "Head:exact Head:fallback Ponytail1:fallback Hips:fallback",
    "Head:exact Head:fakeBone Head:fakeBone Hips:fakeBone",
};

START_TEST(each_strategy_places_the_unmatched) {
    assert_matches("Head\nRibbon,Head\nPonytail7,Ribbon\nLantern",
                   (GatherRigMatchDef){.mismatch = (GatherRigMismatch)_i}, STRATEGIES[_i]);
}

START_TEST(a_custom_map_comes_first_and_its_blanks_stay_blank) {
    static const char *const BLANKS[] = {NULL, "", "None", "(None)", "null", "-"};
    for (size_t i = 0; i < COUNT_OF(BLANKS); i++) {
        GatherRigMapping custom[] = {
            {"Head", BLANKS[i]}, {"Neck", "Root"}, {"Bell", "leftUpperArm"}};
        GatherRigMatchDef def = {
            .mismatch = GATHERRIG_MISMATCH_IGNORE, .custom = custom, .custom_count = 3};
        assert_matches("Head\nNeck\nBell\nLeftHand\nLantern", def,
                       "-:custom Root:custom LeftArm:custom LeftHand:exact Hips:fallback");
    }
}

START_TEST(a_typo_in_a_custom_map_is_named) {
    assert_matches(
        "Head",
        (GatherRigMatchDef){.custom = &(GatherRigMapping){"Head", "Nekc"}, .custom_count = 1},
        "custom mapping: the target has no bone \"Nekc\"; did you mean \"Neck\"?");
    assert_matches(
        "Head",
        (GatherRigMatchDef){.custom = &(GatherRigMapping){"Lantern", "Neck"}, .custom_count = 1},
        "custom mapping: the source has no bone \"Lantern\"");
}

START_TEST(a_populated_map_has_a_row_for_each_bone) {
    GatherRigSkeleton *source = rig_fixture_read("bone,parent\nhand.L\nLantern");
    GatherRigSkeleton *target = rig_fixture_read(BODY);
    GatherRigMapping rows[2];
    ck_assert(gatherrig_match_populate(source, target, rows, NULL));
    ck_assert_str_eq(rows[0].bone, "hand.L");
    ck_assert_str_eq(rows[0].target, "LeftHand");
    ck_assert_str_eq(rows[1].target, "-");
    gatherrig_skeleton_destroy(source);
    gatherrig_skeleton_destroy(target);
}

START_TEST(a_vrm_is_matched_by_its_own_table_whatever_its_names) {
    GatherRigSkeleton *source =
        rig_fixture((RigShape){.format = GATHERRIG_FORMAT_VRM0, .name = "head"});
    GatherRigSkeleton *target = gatherrig_skeleton_standard(NULL);
    GatherRigMatch matches[GATHER_BONE_COUNT];
    ck_assert(gatherrig_match(source, target, NULL, matches, NULL));
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        ck_assert_int_eq(matches[gatherrig_skeleton_humanoid(source, part)].target, part);
    }
    gatherrig_skeleton_destroy(source);
    gatherrig_skeleton_destroy(target);
}

START_TEST(an_item_s_name_suggests_its_slot) {
    static const char *const NAMES[][3] = {
        {"bronze_longsword", "weapon", ""},
        {"Rune Kiteshield", "shield", ""},
        {"SM_FishingRod_02", "weapon", ""},
        {"DragonHeadShield", "shield", ""},
        {"Helm of the Sword", "helmet", "Head"},
        {"iron_platelegs", "legs", "Legs"},
        {"LegArmor", "legs", "Legs"},
        {"leather-boots", "boots", "Feet"},
        {"SunGlasses", "", "Face"},
        {"Hair_Long", "", "Hair"},
        {"gold_earring", "", "Accessories"},
        {"ElbowPad", "", ""},
        {"raw_herring", "", ""},
        {"", "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const char *slot = gatherrig_slot_from_name(NAMES[i][0]);
        const char *cosmetic = gatherrig_cosmetic_slot_from_name(NAMES[i][0]);
        ck_assert_str_eq(slot ? slot : "", NAMES[i][1]);
        ck_assert_str_eq(cosmetic ? cosmetic : "", NAMES[i][2]);
    }
}

void test_register(TCase *tests) {
    tcase_add_test(tests, each_pass_takes_what_those_before_it_left);
    tcase_add_loop_test(tests, each_strategy_places_the_unmatched, 0, COUNT_OF(STRATEGIES));
    tcase_add_test(tests, a_custom_map_comes_first_and_its_blanks_stay_blank);
    tcase_add_test(tests, a_typo_in_a_custom_map_is_named);
    tcase_add_test(tests, a_populated_map_has_a_row_for_each_bone);
    tcase_add_test(tests, a_vrm_is_matched_by_its_own_table_whatever_its_names);
    tcase_add_test(tests, an_item_s_name_suggests_its_slot);
}
