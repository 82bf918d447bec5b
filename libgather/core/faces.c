#include "libgather/core/faces.h"

#include "libgather/core/state.h"
#include "libgather/core/struct_size.h"
#include "libgather/core/voice.h"

#define FACE_SIZES STRUCT_SIZES(GatherFace, arkit)

// A burst of two lets a late frame be followed by one on time, so that a game at 30 Hz loses none.
#define SEND_RATE ((RateLimit){FACE_INTERVAL_MS * US_PER_MS, 2})

enum {
    STILL_AFTER_US = 100000,    // so that the end of a movement outlives a loss
    STILL_INTERVAL_US = 250000, // which also serves those who have just come near
    FACE_STALE_MS = 1000
};

GatherResult gather_send_face(GatherClient *client, const GatherFace *face) {
    FaceFrame frame = {0};
    if (!struct_size_is_known(face, FACE_SIZES) || !face_pack(face, &frame.face)) {
        return GATHER_ERROR_INVALID;
    }
    if (!client_connection_is_open(&client->connection)) {
        return GATHER_ERROR_NOT_JOINED;
    }
    SentFace *sent = &client->sent_face;
    uint64_t now_us = gather_now_us(client);
    if (memcmp(&frame.face, &sent->face, sizeof frame.face) != 0) {
        sent->changed_us = now_us;
    }
    bool is_still = now_us - sent->changed_us > STILL_AFTER_US;
    if ((is_still && now_us - sent->sent_us < STILL_INTERVAL_US) ||
        !rate_allow(&sent->rate, SEND_RATE, now_us)) {
        return GATHER_SKIPPED;
    }
    sent->face = frame.face;
    sent->sent_us = now_us;
    frame.time_ms = (uint16_t)server_clock_ms(&client->connection.clock, now_us);
    uint8_t record[FACE_RECORD_SIZE_MAX];
    size_t size = face_frame_write(FACE_RECORD_SENT, frame, record);
    client_outbox_send_records(&client->outbox, false, record, size);
    return GATHER_OK;
}

static bool has_face(const FaceTrack *track, double now_ms) {
    return track->times.added > 0 && now_ms - track->times.arrived_ms < FACE_STALE_MS;
}

void faces_receive(GatherClient *client, const Record *record) {
    FaceFrame frame;
    ClientPlayer *player = face_frame_read(record, &frame)
                               ? table_find(&client->players.others, frame.player_id)
                               : NULL;
    if (!player) {
        return;
    }
    FaceTrack *track = &player->track->face;
    Timeline *times = &track->times;
    double now_ms = client_now_ms(client);
    uint64_t whole_ms = (uint64_t)now_ms;
    double time_ms = (double)whole_ms + (int16_t)(frame.time_ms - whole_ms);
    uint32_t newest = timeline_newest(times);
    if (!has_face(track, now_ms)) {
        *times = (Timeline){0};
    } else if (time_ms <= times->times_ms[newest]) {
        return;
    } else if (time_ms - times->times_ms[newest] > 2 * FACE_INTERVAL_MS) {
        // A still face comes seldom. The delay must not grow to suit that, or a blink would be
        // shown late, and spread over the whole wait.
        times->times_ms[newest] = time_ms - FACE_INTERVAL_MS;
    }
    track->faces[timeline_add(times, now_ms, time_ms)] = frame.face;
}

bool gather_face(GatherClient *client, uint32_t player_id, GatherFace *face) {
    ClientPlayer *player = table_find(&client->players.others, player_id);
    if (!player) {
        return false;
    }
    FaceTrack *track = &player->track->face;
    GatherFace now = {0};
    if (has_face(track, client_now_ms(client)) && !client->tracking_hidden) {
        track->times.delay_min_ms = client_voice_delay_ms(client, player_id);
        TimelineCursor cursor = timeline_play(&track->times, client_now_ms(client), 0);
        now = face_blend(&track->faces[cursor.from], &track->faces[cursor.to],
                         (float)cursor.fraction);
    }
    if (now.kind == GATHER_FACE_VRM) {
        float *mouth = &now.expressions[GATHER_EXPRESSION_AA];
        float voiced = client_voice_mouth(client, player_id);
        *mouth = MAX_OF(*mouth, voiced);
    }
    return struct_size_write(face, &now, FACE_SIZES);
}
