#include "libgathervoice/spatial.h"

#include <math.h>

#define HEAD_SHARE 0.93f // of a standing player's height

// A voice is at full strength within this share of its range, and then falls with the distance, as
// sound does. Over the last share it fades out, so that nobody hears the server cut it off.
#define FULL_SHARE 0.125f
#define FULL_MIN_M 1.0f
#define FADE_SHARE 0.2f

#define PAN_MAX 0.8f // the far ear always hears something
#define EIGHTH_TURN 0.78539816f

Ears spatial_ears(const double position[3], const float rotation[4]) {
    float x = rotation[0];
    float y = rotation[1];
    float z = rotation[2];
    float w = rotation[3];
    // Whoever faces +Z has -X on their right.
    return (Ears){{position[0], position[1], position[2]},
                  {2 * (y * y + z * z) - 1, -2 * (x * y + w * z), -2 * (x * z - w * y)}};
}

Ears spatial_ears_of(const GatherPlayer *player) {
    const double *feet = player->position;
    return (Ears){{feet[0], feet[1] + player->height_m * HEAD_SHARE, feet[2]},
                  {-cosf(player->yaw), 0, sinf(player->yaw)}};
}

static bool find_head(GatherClient *client, uint32_t player_id, double position[3]) {
    GatherPresence presence = {.size = sizeof presence};
    GatherBodyPose body = {.size = sizeof body};
    GatherHandPose hands = {.size = sizeof hands};
    if (!gather_present(client, player_id, &presence, &body, &hands)) {
        return false;
    }
    const float standing[3] = {0, gather_player(client, player_id)->height_m * HEAD_SHARE, 0};
    const float *head = presence.driver == GATHER_DRIVER_BODY ? body.head
                        : hands.head_active                   ? hands.head.position
                                                              : standing;
    float sine = sinf(presence.yaw);
    float cosine = cosf(presence.yaw);
    position[0] = presence.position[0] + head[0] * cosine + head[2] * sine;
    position[1] = presence.position[1] + head[1];
    position[2] = presence.position[2] - head[0] * sine + head[2] * cosine;
    return true;
}

static float distance_gain(float distance_m, float range_m) {
    float full_m = fmaxf(range_m * FULL_SHARE, FULL_MIN_M);
    float fade = distance_m < range_m ? (range_m - distance_m) / (range_m * FADE_SHARE) : 0;
    return full_m / fmaxf(distance_m, full_m) * fminf(fade, 1);
}

void spatial_place(GatherClient *client, const Ears *ears, GatherVoiceSpeaker *speaker,
                   float gains[2]) {
    speaker->has_position = find_head(client, speaker->player_id, speaker->position);
    speaker->gain = speaker->route == GATHER_ROUTE_NEAR ? 0 : 1;
    float pan = 0;
    if (speaker->has_position) {
        float squares = 0;
        for (int axis = 0; axis < 3; axis++) {
            float offset_m = (float)(speaker->position[axis] - ears->position[axis]);
            squares += offset_m * offset_m;
            pan += offset_m * ears->right[axis];
        }
        float distance_m = sqrtf(squares);
        pan = fminf(fmaxf(pan / fmaxf(distance_m, FULL_MIN_M), -1), 1) * PAN_MAX;
        speaker->gain = fmaxf(speaker->gain, distance_gain(distance_m, speaker->range_m));
    }
    // The two ears get the same power together, wherever the voice is.
    gains[0] = speaker->gain * cosf((1 + pan) * EIGHTH_TURN);
    gains[1] = speaker->gain * sinf((1 + pan) * EIGHTH_TURN);
}
