// Reads a player's head and hands out of their newest pose, for the game's rules.
#include "base/humanoid.h"
#include "protocol/pose/hands.h"
#include "server/relay/state.h"

#include <string.h>

static void reach_of_body(PackedPose packed, Reach *reach) {
    static const GatherBone HANDS[GATHER_HAND_COUNT] = {GATHER_BONE_LEFT_HAND,
                                                        GATHER_BONE_RIGHT_HAND};
    GatherBodyPose body;
    pose_body_unpack(packed, &body);
    memcpy(reach->head, body.head, sizeof reach->head);
    memcpy(reach->grips, body.grips, sizeof reach->grips);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        memcpy(reach->hands[hand].position, body.hands[hand], sizeof body.hands[hand]);
        humanoid_rotation_in_root_space(&body, HANDS[hand], reach->hands[hand].rotation);
    }
}

static bool reach_of_hands(PackedPose packed, Reach *reach) {
    GatherHandPose hands;
    pose_hands_unpack(packed, &hands);
    memcpy(reach->head, hands.head.position, sizeof reach->head);
    memcpy(reach->hands, hands.palms, sizeof reach->hands);
    memcpy(reach->grips, hands.grips, sizeof reach->grips);
    return hands.hands_active;
}

bool relay_reach(const Relay *relay, uint16_t slot, Reach *reach) {
    const StoredPose *pose = &relay->players[slot]->feed.pose;
    PackedPose packed = {pose->bytes, pose->size};
    reach->time_ms = pose->time_ms;
    if (pose->kind == POSE_KIND_BODY) {
        reach_of_body(packed, reach);
        return true;
    }
    return pose->kind == POSE_KIND_HANDS && reach_of_hands(packed, reach);
}
