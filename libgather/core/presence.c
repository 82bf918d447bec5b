#include "libgather/core/presence.h"

#include "base/text.h"
#include "libgather/core/pose_maths.h"
#include "libgather/core/state.h"
#include "libgather/core/struct_size.h"
#include "libgather/core/voice.h"

#include <inttypes.h>

static GatherDriver choose_driver(const GatherClient *client, const ClientPlayer *player) {
    Track *track = player->track;
    if (client->tracking_hidden) {
        return GATHER_DRIVER_ANIMATION;
    }
    TrackContent content = track_content(track, client_now_ms(client));
    if (content == TRACK_BODIES && !track->refused) {
        return GATHER_DRIVER_BODY;
    }
    // Arms posed over the animation of a drawn weapon, or of its sheathing, collapse into the
    // torso.
    bool weapon_has_arms =
        !client->connection.session.use_legacy_hand_pose &&
        (player->shown.drawn || client->connection.polled_us < track->settled_us);
    return content == TRACK_NOTHING || weapon_has_arms ? GATHER_DRIVER_ANIMATION
                                                       : GATHER_DRIVER_HANDS;
}

// A grip on an empty slot, or on a tool that is not out, holds nothing.
static void release_empty_grips(const GatherPlayer *player, GatherGrip grips[GATHER_HAND_COUNT]) {
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        bool filled = grips[hand].holds == GATHER_GRIP_TOOL && player->tool_item != 0;
        for (uint32_t i = 0; i < player->equipment_count; i++) {
            filled |= player->equipment[i].slot == grips[hand].holds;
        }
        if (!filled) {
            grips[hand].holds = GATHER_GRIP_NONE;
        }
    }
}

static bool play_body(const GatherClient *client, ClientPlayer *player, GatherBodyPose *out) {
    GatherBodyPose body;
    track_play_body(player->track, client_now_ms(client), &body);
    release_empty_grips(&player->shown, body.grips);
    player->track->stats.writes++;
    return struct_size_write(out, &body, BODY_POSE_SIZES);
}

static bool play_hands(const GatherClient *client, ClientPlayer *player, GatherHandPose *out) {
    GatherHandPose hands;
    if (player->track->content == TRACK_BODIES) {
        GatherBodyPose body;
        track_play_body(player->track, client_now_ms(client), &body);
        pose_maths_hands_of_body(&body, player->shown.height_m, &hands);
    } else {
        track_play_hands(player->track, client_now_ms(client), &hands);
    }
    hands.drawn = player->shown.drawn;
    release_empty_grips(&player->shown, hands.grips);
    return struct_size_write(out, &hands, HAND_POSE_SIZES);
}

bool gather_present(GatherClient *client, uint32_t player_id, GatherPresence *presence,
                    GatherBodyPose *body, GatherHandPose *hands) {
    ClientPlayer *player = table_find(&client->players.others, player_id);
    if (!player || !struct_size_is_known(presence, PRESENCE_SIZES) ||
        (body && !struct_size_is_known(body, BODY_POSE_SIZES)) ||
        (hands && !struct_size_is_known(hands, HAND_POSE_SIZES))) {
        return false;
    }
    player->track->pose_times.delay_min_ms = player->track->root_times.delay_min_ms =
        client_voice_delay_ms(client, player_id);
    GatherPresence now = {.driver = choose_driver(client, player), .drawn = player->shown.drawn};
    if ((now.driver == GATHER_DRIVER_BODY && body && !play_body(client, player, body)) ||
        (now.driver == GATHER_DRIVER_HANDS && hands && !play_hands(client, player, hands))) {
        now.driver = GATHER_DRIVER_ANIMATION;
    }
    Track *track = player->track;
    track_play_root(track, client_now_ms(client), &now);
    track->stats.refusals += track->refused && track->content == TRACK_BODIES;
    if (now.driver != GATHER_DRIVER_ANIMATION) {
        now.delay_ms = (float)track->pose_times.delay_ms;
    }
    return struct_size_write(presence, &now, PRESENCE_SIZES);
}

void gather_refuse_body(GatherClient *client, uint32_t player_id, bool refused) {
    ClientPlayer *player = table_find(&client->players.others, player_id);
    if (player) {
        player->track->refused = refused;
    }
}

void gather_show_tracking(GatherClient *client, bool shown) {
    client->tracking_hidden = !shown;
}

bool gather_body_stats(const GatherClient *client, uint32_t player_id, GatherBodyStats *stats) {
    const ClientPlayer *player = table_find(&client->players.others, player_id);
    return player && struct_size_write(stats, &player->track->stats, BODY_STATS_SIZES);
}

void presence_report_status(GatherClient *client) {
    static const char *const DRIVERS[] = {"animation", "body", "hands"};
    for (uint32_t i = 0; i < table_count(&client->players.others); i++) {
        const ClientPlayer *player = table_at(&client->players.others, i);
        const GatherBodyStats *stats = &player->track->stats;
        if (stats->frames == 0) {
            continue;
        }
        char line[128];
        text_format(line, sizeof line,
                    "body of player %" PRIu32 ": frames=%" PRIu32 " writes=%" PRIu32
                    " refusals=%" PRIu32 " driver=%s",
                    player->shown.id, stats->frames, stats->writes, stats->refusals,
                    DRIVERS[choose_driver(client, player)]);
        event_queue_push(&client->events, &(GatherEvent){.type = GATHER_EVENT_STATUS,
                                                         .player_id = player->shown.id,
                                                         .text = line});
    }
}
