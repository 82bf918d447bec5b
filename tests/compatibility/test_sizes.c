// A game that was built with a release's headers hands over structs of that release's sizes, which
// its sizes.txt lists. Each has a block of exactly that size here, so ASan sees a library that
// reads or writes a field which came later.
#include "gather/gather.h"
#include "tests/compatibility/releases.h"
#include "tests/libgatherrig/fixtures.h"
#include "tests/libgatherrig/take.h"
#include "tests/sim/player.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OLD(Type) ((Type *)allocate(#Type, 1))

static const char *sizes_path;
static ARRAY(void *) blocks;

static uint32_t released_size(const char *type) {
    FILE *file = fopen(sizes_path, "r");
    ck_assert_ptr_nonnull(file);
    uint32_t size = 0;
    for (char line[128]; size == 0 && fgets(line, sizeof line, file);) {
        const char *number = strchr(line, ' ');
        if (number == line + strlen(type) && strncmp(line, type, strlen(type)) == 0) {
            size = (uint32_t)strtoul(number, NULL, 10);
        }
    }
    fclose(file);
    ck_assert_msg(size > 0, "%s lacks %s", sizes_path, type);
    return size;
}

// An array of zeroed structs, each with its size set.
static void *allocate(const char *type, size_t count) {
    uint32_t size = released_size(type);
    char *block = memory_alloc(count, size);
    for (size_t i = 0; i < count; i++) {
        memcpy(block + i * size, &size, sizeof size);
    }
    ARRAY_PUSH(&blocks, block);
    return block;
}

static void free_blocks(void) {
    while (blocks.count > 0) {
        free(blocks.items[--blocks.count]);
    }
}

static GatherHandPose *old_hands(void) {
    GatherHandPose *hands = OLD(GatherHandPose);
    hands->head_active = hands->hands_active = true;
    hands->eye_height = hands->head.position[1] = 1.5F;
    hands->head.rotation[3] = hands->palms[0].rotation[3] = hands->palms[1].rotation[3] = 1;
    return hands;
}

static GatherBodyPose *old_body(void) {
    GatherBodyPose *body = OLD(GatherBodyPose);
    gatherrig_body_from_hands(old_hands(), body);
    ck_assert_uint_eq(body->size, released_size("GatherBodyPose"));
    return body;
}

// It is never polled, so it sends nothing.
static void create_client(void) {
    GatherClientDef *def = OLD(GatherClientDef);
    def->server = "127.0.0.1";
    def->name = "Ann";
    def->secret_key = (const uint8_t[GATHER_KEY_SIZE]){1};
    GatherClient *client;
    ck_assert_int_eq(gather_create(def, &client), GATHER_OK);
    gather_destroy(client);
}

static GatherDriver driver_seen(SimPlayer *viewer, const SimPlayer *subject) {
    sim_run(viewer->sim, 200 * US_PER_MS);
    GatherPresence *presence = OLD(GatherPresence);
    ck_assert(gather_present(viewer->client, subject->id, presence, OLD(GatherBodyPose),
                             OLD(GatherHandPose)));
    return presence->driver;
}

static void use_libgather(const char *path) {
    sizes_path = path;
    create_client();
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    SimPlayer *bob = sim_join(sim, "Bob");
    sim_run(sim, US_PER_S);
    ck_assert_int_eq(gather_send_hands(ann->client, old_hands()), GATHER_OK);
    ck_assert_int_eq(driver_seen(bob, ann), GATHER_DRIVER_HANDS);
    ck_assert_int_eq(gather_send_body(ann->client, old_body(), 0), GATHER_OK);
    ck_assert_int_eq(driver_seen(bob, ann), GATHER_DRIVER_BODY);

    GatherStats *stats = OLD(GatherStats);
    gather_stats(ann->client, stats);
    ck_assert_uint_eq(stats->poses_sent, 2);
    GatherBodyStats *body_stats = OLD(GatherBodyStats);
    ck_assert(gather_body_stats(bob->client, ann->id, body_stats));
    ck_assert_uint_eq(body_stats->writes, 1);
    sim_destroy(sim);
    free_blocks();
}

static void describe_and_match(const GatherRigSkeleton *skeleton) {
    GatherRigSkeletonInfo *info = OLD(GatherRigSkeletonInfo);
    gatherrig_skeleton_info(skeleton, info);
    ck_assert_int_eq(info->bone_count, GATHER_BONE_COUNT);
    ck_assert(gatherrig_skeleton_bone(skeleton, 0, OLD(GatherRigBone)));
    GatherRigMatch matches[GATHER_BONE_COUNT];
    ck_assert(gatherrig_match(skeleton, skeleton, OLD(GatherRigMatchDef), matches, NULL));
}

static void play_clip(GatherRigAvatar *avatar) {
    GatherRigClip *clip = rig_fixture_clip((RigTake){0}, 0);
    GatherRigClipInfo *info = OLD(GatherRigClipInfo);
    gatherrig_clip_info(clip, info);
    GatherBodyPose *body = OLD(GatherBodyPose);
    gatherrig_clip_sample(clip, info->duration_s, body, NULL);
    gatherrig_body_overlay_hands(old_hands(), body);
    ck_assert(gatherrig_avatar_pose(avatar, body, NULL));
    gatherrig_clip_destroy(clip);
}

static void dress(GatherRigAvatar *avatar, const GatherRigSkeleton *skeleton) {
    GatherRigPartDef *part = OLD(GatherRigPartDef);
    part->id = part->slot = "Chest";
    part->skeleton = skeleton;
    part->match = OLD(GatherRigMatchDef);
    ck_assert(gatherrig_part_wear(avatar, part, NULL));

    static const char MODEL[] = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}]}";
    GatherRigFitDef *fit = OLD(GatherRigFitDef);
    fit->slot = "weapon";
    GatherRigFitting *fitting = OLD(GatherRigFitting);
    ck_assert(gatherrig_fitting_make(skeleton, fit, fitting, NULL));
    size_t size;
    void *fitted = gatherrig_fitting_write(MODEL, strlen(MODEL), skeleton, fit, &size, NULL);
    ck_assert(fitted && gatherrig_fitting_read(fitted, size, fitting, NULL));
    gatherrig_fitting_free(fitted);

    GatherRigItem *items = allocate("GatherRigItem", 2);
    GatherRigItem *second = (GatherRigItem *)((char *)items + items->size);
    items->id = items->slot = "weapon";
    second->id = second->slot = "shield";
    GatherRigOutfit *outfit = gatherrig_outfit_create(NULL);
    ck_assert(gatherrig_outfit_set_equipment(outfit, items, 2, NULL));
    ck_assert(gatherrig_outfit_set_tool(outfit, second, NULL));
    gatherrig_outfit_join_hands(outfit, true, old_body());
    GatherRigHanging hangings[GATHERRIG_HANGINGS_MAX];
    ck_assert_int_eq(gatherrig_outfit_list(outfit, hangings), 2);
    ck_assert(gatherrig_hanging_matrix(avatar, &hangings[0], fitting, NULL, (float[16]){0}));
    gatherrig_outfit_destroy(outfit);
}

static void use_libgatherrig(const char *path) {
    sizes_path = path;
    GatherRigSkeleton *skeleton = gatherrig_skeleton_standard(NULL);
    describe_and_match(skeleton);
    GatherRigAvatar *avatar = gatherrig_avatar_create(skeleton, OLD(GatherRigAvatarDef), NULL);
    ck_assert_ptr_nonnull(avatar);
    play_clip(avatar);
    dress(avatar, skeleton);
    gatherrig_avatar_destroy(avatar);
    gatherrig_skeleton_destroy(skeleton);
    free_blocks();
}

START_TEST(libgather_takes_each_releases_structs) {
    releases_visit("sizes.txt", use_libgather);
}
END_TEST

START_TEST(libgatherrig_takes_each_releases_structs) {
    releases_visit("sizes.txt", use_libgatherrig);
}
END_TEST

void test_register(TCase *tests) {
    // The sizes are those of 64-bit machines.
    if (sizeof(void *) == sizeof(uint64_t)) {
        tcase_add_test(tests, libgather_takes_each_releases_structs);
        tcase_add_test(tests, libgatherrig_takes_each_releases_structs);
    }
}
