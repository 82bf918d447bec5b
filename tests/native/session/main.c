// A player as an engine runs one: the shipped libraries, a game's thread and a sound card's. It
// holds out a hand, hums a note while the last chat was its name, and prints what it sees and hears
// of others as lines of JSON, until the server sends it away.
//
// Usage: session HOST:PORT NAME HAND_HEIGHT_M NOTE_HZ
#include "gather/gather.h"
#include "gatherrig/gatherrig.h"
#include "gathervoice/gathervoice.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#include <winsock2.h>
#else
#include <sys/select.h>
#endif

enum {
    FRAME_MS = 11,
    RATE_HZ = 44100, // not the codec's, so that the resampler runs
    BLOCKS_PER_S = 50,
    BLOCK_SAMPLES = RATE_HZ / BLOCKS_PER_S,
    BLOCKS_PER_NOTE = 20,
    REPORT_US = 250000
};

// How many of a channel's blocks have had each number of waves.
typedef struct {
    float last_sample;
    uint8_t blocks[BLOCK_SAMPLES];
    atomic_uint note_hz; // one that has filled BLOCKS_PER_NOTE blocks, until the game takes it
} Ear;

typedef struct {
    const char *name;
    GatherClient *client;
    GatherVoice *voice;
    GatherRigAvatar *avatar;
    GatherBodyPose body;
    double note_hz;
    Ear ears[GATHERVOICE_CHANNELS];
    atomic_bool is_over;
    bool was_on_lane;
} Session;

static void listen_to_block(Ear *ear, const float samples[BLOCK_SAMPLES]) {
    unsigned waves = 0;
    for (int i = 0; i < BLOCK_SAMPLES; i++) {
        waves += ear->last_sample < 0 && samples[i] >= 0;
        ear->last_sample = samples[i];
    }
    if (++ear->blocks[waves] == BLOCKS_PER_NOTE) {
        atomic_store(&ear->note_hz, waves * BLOCKS_PER_S);
        memset(ear->blocks, 0, sizeof ear->blocks);
    }
}

static double card_time_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *run_sound_card(void *context) {
    Session *session = context;
    float hum[BLOCK_SAMPLES];
    for (int i = 0; i < BLOCK_SAMPLES; i++) {
        hum[i] = (float)(0.3 * sin(2 * M_PI * session->note_hz * i / RATE_HZ));
    }
    for (double due_s = card_time_s(); !atomic_load(&session->is_over);) {
        if (card_time_s() < due_s) {
            nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
            continue;
        }
        // A card that has been starved drops what it missed.
        due_s = fmax(due_s, card_time_s() - 0.1) + 1.0 / BLOCKS_PER_S;
        gathervoice_write(session->voice, hum, BLOCK_SAMPLES);
        for (uint32_t channel = 0; channel < GATHERVOICE_CHANNELS; channel++) {
            float heard[BLOCK_SAMPLES];
            if (gathervoice_read(session->voice, channel, heard, BLOCK_SAMPLES)) {
                listen_to_block(&session->ears[channel], heard);
            }
        }
    }
    return NULL;
}

static void report_voices(Session *session) {
    for (uint32_t channel = 0; channel < GATHERVOICE_CHANNELS; channel++) {
        unsigned note_hz = atomic_exchange(&session->ears[channel].note_hz, 0);
        GatherVoiceSpeaker speaker = {.size = sizeof speaker};
        if (note_hz > 0 && gathervoice_speaker(session->voice, channel, &speaker)) {
            printf("{\"type\":\"voice\",\"playerId\":%u,\"noteHz\":%u}\n", speaker.player_id,
                   note_hz);
        }
    }
}

static void report_body(Session *session, uint32_t player_id) {
    GatherPresence presence = {.size = sizeof presence};
    GatherBodyPose body = {.size = sizeof body};
    float hand[16];
    if (gather_present(session->client, player_id, &presence, &body, NULL) &&
        presence.driver == GATHER_DRIVER_BODY &&
        gatherrig_avatar_pose(session->avatar, &body, NULL) &&
        gatherrig_avatar_bone_matrix(session->avatar, GATHER_BONE_LEFT_HAND, NULL, hand)) {
        printf("{\"type\":\"body\",\"playerId\":%u,\"handHeightM\":%.2f}\n", player_id, hand[13]);
    }
}

static void report_lane(Session *session) {
    GatherStats stats = {.size = sizeof stats};
    gather_stats(session->client, &stats);
    if (stats.on_lane && !session->was_on_lane) {
        puts("{\"type\":\"lane\"}");
    }
    session->was_on_lane = stats.on_lane;
}

// The test sends no text that JSON would have to escape.
static void handle_event(Session *session, const GatherEvent *event) {
    GatherClient *client = session->client;
    if (event->type == GATHER_EVENT_JOINED) {
        printf("{\"type\":\"welcome\",\"playerId\":%u}\n", gather_session(client)->player_id);
    } else if (event->type == GATHER_EVENT_CHAT) {
        printf("{\"type\":\"chat\",\"text\":\"%s\",\"clockUs\":%" PRIu64 "}\n", event->text,
               gather_now_us(client));
        gathervoice_set_microphone(session->voice, strcmp(event->text, session->name) == 0
                                                       ? GATHER_MICROPHONE_OPEN
                                                       : GATHER_MICROPHONE_CLOSED);
    } else if (event->type == GATHER_EVENT_DISCONNECTED) {
        printf("{\"type\":\"disconnected\",\"reason\":\"%s\"}\n", event->reason);
    }
}

// While it connects, it waits as a program without frames would.
static void wait_for_frame(const GatherClient *client) {
    if (gather_session(client)->state == GATHER_STATE_SYNCED) {
        nanosleep(&(struct timespec){.tv_nsec = FRAME_MS * 1000000L}, NULL);
        return;
    }
    intptr_t sockets[GATHER_SOCKETS_MAX];
    fd_set readable;
    FD_ZERO(&readable);
    for (uint32_t i = gather_sockets(client, sockets); i > 0; i--) {
        FD_SET((unsigned)sockets[i - 1], &readable);
    }
    uint32_t timeout_ms = gather_timeout_ms(client);
    struct timeval wait = {.tv_usec = (int)(timeout_ms < FRAME_MS ? timeout_ms : FRAME_MS) * 1000};
    if (select(FD_SETSIZE, &readable, NULL, NULL, &wait) < 0) {
        puts("{\"type\":\"badSockets\"}");
    }
}

static void play(Session *session) {
    GatherClient *client = session->client;
    uint64_t report_due_us = 0;
    while (gather_session(client)->state != GATHER_STATE_CLOSED) {
        wait_for_frame(client);
        gather_poll(client);
        gathervoice_update(session->voice);
        gather_send_body(client, &session->body, 0);
        for (uint32_t i = 0; i < gather_event_count(client); i++) {
            handle_event(session, gather_event(client, i));
        }
        if (gather_now_us(client) >= report_due_us) {
            report_due_us = gather_now_us(client) + REPORT_US;
            for (uint32_t i = 0; i < gather_player_count(client); i++) {
                report_body(session, gather_player_at(client, i)->id);
            }
        }
        report_voices(session);
        report_lane(session);
        fflush(stdout);
    }
}

static GatherBodyPose hold_out_hand(float height_m) {
    GatherBodyPose body = {.size = sizeof body};
    gatherrig_body_from_hands(&(GatherHandPose){.size = sizeof(GatherHandPose), .eye_height = 1.5f},
                              &body);
    memcpy(body.hands[GATHER_HAND_LEFT], (float[]){0.3f, height_m, 0.25f}, sizeof body.hands[0]);
    return body;
}

int main(int argc, char **argv) {
    uint8_t key[GATHER_KEY_SIZE];
    if (argc != 5 || gather_make_key(key) != GATHER_OK) {
        return EXIT_FAILURE;
    }
    GatherClientDef def = {
        .size = sizeof def, .server = argv[1], .name = argv[2], .secret_key = key};
    GatherVoiceDef card = {
        .size = sizeof card, .input_rate_hz = RATE_HZ, .output_rate_hz = RATE_HZ};
    GatherRigSkeleton *skeleton = gatherrig_skeleton_standard(NULL);
    Session session = {.name = def.name,
                       .avatar = gatherrig_avatar_create(skeleton, NULL, NULL),
                       .body = hold_out_hand(strtof(argv[3], NULL)),
                       .note_hz = strtod(argv[4], NULL)};
    pthread_t sound_card;
    if (!session.avatar || gather_create(&def, &session.client) != GATHER_OK ||
        gathervoice_create(session.client, &card, &session.voice) != GATHER_OK ||
        pthread_create(&sound_card, NULL, run_sound_card, &session) != 0) {
        return EXIT_FAILURE;
    }
    play(&session);

    atomic_store(&session.is_over, true);
    pthread_join(sound_card, NULL);
    gathervoice_destroy(session.voice);
    gather_destroy(session.client);
    gatherrig_avatar_destroy(session.avatar);
    gatherrig_skeleton_destroy(skeleton);
    return EXIT_SUCCESS;
}
