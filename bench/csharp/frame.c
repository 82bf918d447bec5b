// The frame of Frames.cs, as a game in C would write it.
#include <gather/gather.h>
#include <gatherrig/gatherrig.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PLAYER_IDS_MAX 4096 // the world is new, so its ids count from 1

typedef struct {
    GatherClient *client;
    GatherRigSkeleton *skeleton;
    GatherRigAvatar *avatars[PLAYER_IDS_MAX];
    GatherRigLocal *locals; // where an engine would have its nodes
    size_t locals_size;
    float scene[16];
    GatherBodyPose own_body;
} Game;

int64_t frame_processor_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

// It lasts as long as the process. With no file, it has the standard skeleton.
Game *frame_open(const char *server, const char *name, const void *file, int32_t size) {
    uint8_t key[GATHER_KEY_SIZE];
    GatherClientDef def = {.size = sizeof def, .server = server, .name = name, .secret_key = key};
    Game *game = calloc(1, sizeof *game);
    if (!game || gather_make_key(key) != GATHER_OK ||
        gather_create(&def, &game->client) != GATHER_OK) {
        abort();
    }
    game->skeleton = size > 0 ? gatherrig_skeleton_read(file, (size_t)size, NULL)
                              : gatherrig_skeleton_standard(NULL);
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(game->skeleton, &info);
    game->locals_size = (size_t)info.bone_count * sizeof(GatherRigLocal);
    game->locals = malloc(game->locals_size);
    game->own_body.size = sizeof game->own_body;
    gatherrig_body_from_hands(&(GatherHandPose){.size = sizeof(GatherHandPose), .eye_height = 1.5f},
                              &game->own_body);
    return game;
}

static void handle_events(Game *game) {
    for (uint32_t i = 0; i < gather_event_count(game->client); i++) {
        const GatherEvent *event = gather_event(game->client, i);
        GatherRigAvatar **avatar = &game->avatars[event->player_id % PLAYER_IDS_MAX];
        if (event->type == GATHER_EVENT_PLAYER_ENTERED) {
            *avatar = gatherrig_avatar_create(game->skeleton, NULL, NULL);
        } else if (event->type == GATHER_EVENT_PLAYER_LEFT) {
            gatherrig_avatar_destroy(*avatar);
        }
    }
}

// Returns how many bodies it showed.
int32_t frame_run(Game *game, int32_t retargets) {
    GatherClient *client = game->client;
    gather_poll(client);
    handle_events(game);
    int32_t shown = 0;
    GatherBodyPose body = {.size = sizeof body};
    for (uint32_t i = 0; i < gather_player_count(client); i++) {
        uint32_t id = gather_player_at(client, i)->id;
        GatherPresence presence = {.size = sizeof presence};
        gather_present(client, id, &presence, &body, NULL);
        if (presence.driver != GATHER_DRIVER_BODY) {
            continue;
        }
        if (retargets) {
            GatherRigAvatar *avatar = game->avatars[id % PLAYER_IDS_MAX];
            gatherrig_avatar_place(avatar, presence.position, presence.yaw);
            if (!gatherrig_avatar_pose(avatar, &body, NULL)) {
                continue;
            }
            gatherrig_avatar_scene_matrix(avatar, NULL, game->scene);
            memcpy(game->locals, gatherrig_avatar_locals(avatar), game->locals_size);
        }
        shown++;
    }
    gather_move(client, (double[3]){0}, 0);
    gather_send_body(client, &game->own_body, 0);
    return shown;
}
