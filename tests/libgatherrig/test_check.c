// Every call that takes a struct with a `size`, given one that the library does not know. Each
// block is exactly as large as it says, so ASan sees any step past it.
#include "base/memory.h"
#include "base/text.h"
#include "tests/libgatherrig/fixtures.h"
#include "tests/libgatherrig/take.h"

#include <stdlib.h>

#define FILL 0x5a

typedef enum {
    SIZE_UNSET,
    SIZE_TINY,
    SIZE_SHORTER,
    SIZE_LONGER,
    SIZE_KINDS
} WrongSize;

static WrongSize wrong;
static uint8_t *block;
static size_t block_size;
static GatherRigError error;

static GatherRigSkeleton *skeleton;
static GatherRigAvatar *avatar;

// The block must be as it was made.
static void release_block(void) {
    for (size_t i = sizeof(uint32_t); i < block_size; i++) {
        ck_assert_uint_eq(block[i], FILL);
    }
    free(block);
    block = NULL;
    block_size = 0;
}

static void *make_block(size_t known) {
    release_block();
    uint32_t size = (uint32_t)(const size_t[]){0, sizeof size, known - 4, known + 8}[wrong];
    block_size = MAX_OF(size, sizeof size);
    block = memset(memory_alloc(block_size, 1), FILL, block_size);
    error.message[0] = '\0';
    return memcpy(block, &size, sizeof size);
}

#define WRONG(Type) ((Type *)make_block(sizeof(Type)))

static void assert_refused(bool accepted, const char *type) {
    char cause[64];
    text_format(cause, sizeof cause, "%s.size", type);
    ck_assert(!accepted);
    rig_assert_mentions(error, cause);
}

static void begin(void) {
    skeleton = gatherrig_skeleton_standard(NULL);
    avatar = gatherrig_avatar_create(skeleton, NULL, NULL);
}

static void end(void) {
    release_block();
    gatherrig_avatar_destroy(avatar);
    gatherrig_skeleton_destroy(skeleton);
}

START_TEST(skeletons_and_clips_write_nothing) {
    wrong = (WrongSize)_i;
    gatherrig_skeleton_info(skeleton, WRONG(GatherRigSkeletonInfo));
    ck_assert(!gatherrig_skeleton_bone(skeleton, 0, WRONG(GatherRigBone)));
    GatherRigClip *clip = rig_fixture_clip((RigTake){0}, 0);
    gatherrig_clip_info(clip, WRONG(GatherRigClipInfo));
    gatherrig_clip_sample(clip, 0, WRONG(GatherBodyPose), NULL);
    gatherrig_clip_destroy(clip);
}

START_TEST(avatars_and_poses_are_refused) {
    wrong = (WrongSize)_i;
    assert_refused(gatherrig_avatar_create(skeleton, WRONG(GatherRigAvatarDef), &error),
                   "AvatarDef");
    assert_refused(gatherrig_avatar_swap(avatar, skeleton, WRONG(GatherRigAvatarDef), &error),
                   "AvatarDef");
    assert_refused(gatherrig_avatar_pose(avatar, WRONG(GatherBodyPose), &error), "GatherBodyPose");
    GatherHandPose hands = {.size = sizeof hands, .head_active = true, .hands_active = true};
    gatherrig_body_from_hands(&hands, WRONG(GatherBodyPose));
    gatherrig_body_overlay_hands(&hands, WRONG(GatherBodyPose));
    GatherBodyPose body = {.size = sizeof body, .head = {0, 9, 0}};
    gatherrig_body_from_hands(WRONG(GatherHandPose), &body);
    gatherrig_body_overlay_hands(WRONG(GatherHandPose), &body);
    ck_assert_float_eq(body.head[1], 9);
}

START_TEST(matches_and_parts_are_refused) {
    wrong = (WrongSize)_i;
    GatherRigMatch matches[GATHER_BONE_COUNT];
    assert_refused(gatherrig_match(skeleton, skeleton, WRONG(GatherRigMatchDef), matches, &error),
                   "MatchDef");
    assert_refused(gatherrig_part_wear(avatar, WRONG(GatherRigPartDef), &error), "PartDef");
    assert_refused(gatherrig_part_toggle(avatar, WRONG(GatherRigPartDef), &error), "PartDef");
    GatherRigPartDef part = {sizeof part, "coat", "Chest", skeleton,
                             .match = WRONG(GatherRigMatchDef)};
    assert_refused(gatherrig_part_wear(avatar, &part, &error), "MatchDef");
    ck_assert_ptr_null(gatherrig_part_id(avatar, NULL, 0));
}

START_TEST(fittings_are_refused) {
    wrong = (WrongSize)_i;
    static const char ITEM[] = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}]}";
    GatherRigFitDef def = {.size = sizeof def, .slot = "weapon"};
    GatherRigFitting fitting = {.size = sizeof fitting};
    size_t size = strlen(ITEM);
    assert_refused(gatherrig_fitting_read(ITEM, size, WRONG(GatherRigFitting), &error), "Fitting");
    assert_refused(gatherrig_fitting_make(skeleton, &def, WRONG(GatherRigFitting), &error),
                   "Fitting");
    assert_refused(gatherrig_fitting_make(skeleton, WRONG(GatherRigFitDef), &fitting, &error),
                   "FitDef");
    assert_refused(
        gatherrig_fitting_write(ITEM, size, skeleton, WRONG(GatherRigFitDef), &size, &error),
        "FitDef");
    GatherRigHanging hanging = {.slot = "helmet", .anchor = "head", .offset.rotation[3] = 1};
    ck_assert(
        !gatherrig_hanging_matrix(avatar, &hanging, WRONG(GatherRigFitting), NULL, (float[16]){0}));
}

START_TEST(items_are_refused) {
    wrong = (WrongSize)_i;
    GatherRigOutfit *outfit = gatherrig_outfit_create(NULL);
    assert_refused(gatherrig_outfit_set_equipment(outfit, WRONG(GatherRigItem), 2, &error), "Item");
    assert_refused(gatherrig_outfit_set_tool(outfit, WRONG(GatherRigItem), &error), "Item");
    GatherRigItem axe = {.size = sizeof axe, .id = "axe", .two_handed = true};
    ck_assert(gatherrig_outfit_set_tool(outfit, &axe, NULL));
    ck_assert(!gatherrig_outfit_join_hands(outfit, false, WRONG(GatherBodyPose)));
    gatherrig_outfit_destroy(outfit);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_loop_test(tests, skeletons_and_clips_write_nothing, 0, SIZE_KINDS);
    tcase_add_loop_test(tests, avatars_and_poses_are_refused, 0, SIZE_KINDS);
    tcase_add_loop_test(tests, matches_and_parts_are_refused, 0, SIZE_KINDS);
    tcase_add_loop_test(tests, fittings_are_refused, 0, SIZE_KINDS);
    tcase_add_loop_test(tests, items_are_refused, 0, SIZE_KINDS);
}
