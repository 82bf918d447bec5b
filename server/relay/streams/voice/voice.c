#include "server/relay/streams/voice/voice.h"

#include "base/memory.h"
#include "base/prefetch.h"
#include "protocol/voice.h"
#include "server/relay/scheduler/scheduler.h"
#include "server/relay/streams/shortlist.h"

#include <math.h>
#include <stdlib.h>

#define STALE_US (120 * US_PER_MS)   // a frame that has waited so long is not sent
#define SILENT_US (200 * US_PER_MS)  // without a frame, after which a speaker gives up their place
#define CHOICE_US (100 * US_PER_MS)  // the longest that a listener's choice of voices stands
#define REPEATING_US (30 * US_PER_S) // after a loss, for which a listener is sent each frame twice

// A near voice's cost is the square of its distance as a share of its range, and more if it is
// quiet. Loudness is only the speaker's word, so nothing is gained above that of ordinary speech.
#define ORDINARY_DB 35.0f // below full scale
#define QUIET_COST_PER_DB 0.25f
#define PEAK_FALL_DB_PER_FRAME 0.2f // so that a pause between words costs no place
#define INCUMBENT_SHARE 0.9f        // of its cost, so that two voices do not take turns
#define PARTY_COST (-100.0f)
#define STAGE_COST (-200.0f)

enum {
    FRAMES_KEPT = 8,
    FIRST_FRAMES = 2 // that a listener is sent of a voice that is new to them
};

_Static_assert((int)GATHER_VOICES_MAX <= SHORTLIST_MAX, "a listener's voices fit");

// Encoded once, for all listeners.
typedef struct {
    uint64_t received_us;
    uint16_t size;
    uint8_t record[VOICE_RECORD_SIZE_MAX];
} KeptFrame;

typedef struct {
    VoiceSeat seat;
    GatherVoiceMode mode;
    float range_mm;
    float quietness_db; // of the recent peak
    uint32_t first;     // frames before this one were meant for another audience
    uint32_t count;     // it goes on through the slot's players, since listeners count by it
    uint64_t heard_us;
    VoiceWindow window;
    Rate rate;
    KeptFrame *frames; // FRAMES_KEPT, from the first that the player sends
} Speaker;

typedef struct {
    uint32_t voices_max; // as they asked
    uint32_t epoch;      // of the choice
    uint64_t choose_us;
    uint64_t repeat_until_us;
    Shortlist voices;
} Listener;

struct Voices {
    RelayContext *context;
    const Interest *interest;
    Scheduler *scheduler;
    uint32_t epoch; // raised by whatever calls every choice into question
    uint64_t publish_us;
    VoiceCounters counters;
    SlotSet speaking;
    SlotSet fresh; // speakers whose listeners have yet to be woken
    SlotSet listening;
    SlotSet in_parties;
    Speaker speakers[SLOT_SET_SIZE];
    Listener listeners[SLOT_SET_SIZE];
};

static void *create(const StreamDef *def) {
    Voices *voices = memory_alloc(1, sizeof *voices);
    voices->context = def->context;
    voices->interest = def->interest;
    voices->scheduler = def->scheduler;
    return voices;
}

static void destroy(void *stream) {
    Voices *voices = stream;
    for (size_t slot = 0; slot < SLOT_SET_SIZE; slot++) {
        free(voices->speakers[slot].frames);
    }
    free(voices);
}

static void put_in_set(SlotSet *set, uint16_t slot, bool is_member) {
    (is_member ? slot_set_add : slot_set_remove)(set, slot);
}

static void change_audience(Voices *voices, Speaker *speaker) {
    speaker->first = speaker->count;
    voices->epoch++;
}

void voices_seat(Voices *voices, uint16_t slot, VoiceSeat seat) {
    voices->speakers[slot].seat = seat;
    put_in_set(&voices->in_parties, slot, seat.party != 0);
    change_audience(voices, &voices->speakers[slot]);
}

VoiceCounters voices_counters(const Voices *voices) {
    return voices->counters;
}

static void leave(void *stream, uint16_t slot) {
    Voices *voices = stream;
    Speaker *speaker = &voices->speakers[slot];
    free(speaker->frames);
    *speaker = (Speaker){.count = speaker->count};
    voices_seat(voices, slot, (VoiceSeat){0});
    voices->listeners[slot] = (Listener){0};
    slot_set_remove(&voices->speaking, slot);
    slot_set_remove(&voices->fresh, slot);
    slot_set_remove(&voices->listening, slot);
}

static void interest_changed(void *stream, InterestChange change, uint16_t viewer,
                             uint16_t subject) {
    (void)change;
    Voices *voices = stream;
    if (slot_set_has(&voices->speaking, subject)) {
        voices->listeners[viewer].choose_us = 0;
    }
}

static void datagrams_lost(void *stream, uint16_t slot) {
    Voices *voices = stream;
    voices->listeners[slot].repeat_until_us = voices->context->now_us + REPEATING_US;
}

// --- Speaking ---

static float range_m(const RelayRules *rules, GatherVoiceMode mode) {
    const float ranges_m[] = {[GATHER_VOICE_TALK] = rules->talk_range_m,
                              [GATHER_VOICE_WHISPER] = rules->whisper_range_m,
                              [GATHER_VOICE_SHOUT] = rules->shout_range_m,
                              [GATHER_VOICE_PARTY_ONLY] = 0};
    return MIN_OF(ranges_m[mode], rules->view_range_m);
}

static void keep_frame(Voices *voices, uint16_t slot, VoiceFrame frame) {
    Speaker *speaker = &voices->speakers[slot];
    if (!slot_set_has(&voices->speaking, slot) || frame.mode != speaker->mode) {
        slot_set_add(&voices->speaking, slot);
        change_audience(voices, speaker);
        speaker->mode = frame.mode;
        speaker->quietness_db = VOICE_QUIETEST_DB;
    }
    speaker->range_mm = range_m(&voices->context->rules, speaker->mode) * 1000;
    speaker->quietness_db =
        MIN_OF(speaker->quietness_db + PEAK_FALL_DB_PER_FRAME, (float)frame.quietness_db);
    speaker->heard_us = voices->context->now_us;
    if (!speaker->frames) {
        speaker->frames = memory_alloc(FRAMES_KEPT, sizeof *speaker->frames);
    }
    frame.player_id = voices->interest->sets[slot]->player_id;
    frame.range_dm = (uint32_t)lroundf(speaker->range_mm / 100);
    KeptFrame *kept = &speaker->frames[speaker->count++ % FRAMES_KEPT];
    kept->received_us = speaker->heard_us;
    kept->size = (uint16_t)voice_frame_write(VOICE_RECORD_HEARD, frame, kept->record);
    slot_set_add(&voices->fresh, slot);
    voices->counters.accepted++;
}

static bool receive_frame(Voices *voices, uint16_t slot, const Record *record) {
    Speaker *speaker = &voices->speakers[slot];
    VoiceFrame frame;
    if (!voice_frame_read(record, &frame) || speaker->seat.is_muted ||
        voices->context->rules.voices_max == 0) {
        voices->counters.refused++;
        return false;
    }
    if (!slot_set_has(&voices->speaking, slot)) {
        speaker->window = (VoiceWindow){0};
    }
    // A whisper that was overtaken by a shout must not reach those who hear the shout.
    if (!voice_window_admit(&speaker->window, frame.sequence) ||
        (frame.sequence != speaker->window.newest && frame.mode != speaker->mode)) {
        return false;
    }
    if (!rate_allow(&speaker->rate, VOICE_RATE, voices->context->now_us)) {
        voices->counters.refused++;
        return false;
    }
    keep_frame(voices, slot, frame);
    return true;
}

static bool receive(void *stream, uint16_t slot, const Record *record) {
    Voices *voices = stream;
    if (record->type == VOICE_RECORD_SPOKEN) {
        return receive_frame(voices, slot, record);
    }
    if (record->size == 0) {
        return false;
    }
    voices->listeners[slot].voices_max = MIN_OF(record->body[0], GATHER_VOICES_MAX);
    voices->listeners[slot].choose_us = 0;
    put_in_set(&voices->listening, slot, record->body[0] > 0);
    return true;
}

// --- Who hears whom ---

static GatherVoiceRoute route_between(const Speaker *speaker, uint64_t listener_party) {
    if (speaker->mode == GATHER_VOICE_WHISPER) {
        return GATHER_ROUTE_NEAR;
    }
    if (speaker->seat.is_on_stage && speaker->mode != GATHER_VOICE_PARTY_ONLY) {
        return GATHER_ROUTE_STAGE;
    }
    bool is_fellow = listener_party != 0 && listener_party == speaker->seat.party;
    return is_fellow ? GATHER_ROUTE_PARTY : GATHER_ROUTE_NEAR;
}

static bool is_hidden(const Interest *interest, uint16_t listener, uint16_t speaker) {
    return slot_set_has(&interest->hiders, listener) &&
           slot_set_has(&interest->sets[listener]->hidden, speaker);
}

// INFINITY if the listener may not hear the speaker at all.
static float cost_of(const Voices *voices, uint16_t listener, uint16_t slot) {
    const Interest *interest = voices->interest;
    const Speaker *speaker = &voices->speakers[slot];
    float quietness = 1 + MAX_OF(speaker->quietness_db - ORDINARY_DB, 0) * QUIET_COST_PER_DB;
    GatherVoiceRoute route = route_between(speaker, voices->speakers[listener].seat.party);
    if (route != GATHER_ROUTE_NEAR) {
        bool is_barred = slot == listener || is_hidden(interest, listener, slot);
        float rank = route == GATHER_ROUTE_STAGE ? STAGE_COST : PARTY_COST;
        return is_barred ? INFINITY : rank + quietness;
    }
    float distance_squared = interest_distance_squared_mm(interest, listener, slot);
    float range_squared = speaker->range_mm * speaker->range_mm;
    if (distance_squared >= range_squared || !slot_set_has(&interest->sets[listener]->sees, slot)) {
        return INFINITY;
    }
    return distance_squared / range_squared * quietness;
}

static void choose_voices(Voices *voices, uint16_t slot) {
    Listener *listener = &voices->listeners[slot];
    uint32_t cap = MIN_OF(listener->voices_max, voices->context->rules.voices_max);
    Shortlist chosen = {0};
    // Those who are heard already go first, and so win any tie.
    for (uint32_t i = 0; i < listener->voices.count; i++) {
        Pick pick = listener->voices.picks[i];
        pick.cost = slot_set_has(&voices->speaking, pick.slot) ? cost_of(voices, slot, pick.slot)
                                                               : INFINITY;
        if (pick.cost < INFINITY) {
            pick.cost = pick.cost < 0 ? pick.cost - 1 : pick.cost * INCUMBENT_SHARE;
            shortlist_add(&chosen, cap, pick);
        }
    }
    uint16_t speakers[SLOT_SET_SIZE];
    size_t count = slot_set_list(&voices->speaking, speakers);
    for (size_t i = 0; i < count; i++) {
        float cost = cost_of(voices, slot, speakers[i]);
        if (cost < INFINITY && shortlist_wants(&chosen, cap, cost) &&
            !shortlist_find(&listener->voices, speakers[i])) {
            uint32_t next = voices->speakers[speakers[i]].count - FIRST_FRAMES;
            shortlist_add(&chosen, cap, (Pick){speakers[i], cost, next, next});
        }
    }
    listener->voices = chosen;
    listener->epoch = voices->epoch;
    listener->choose_us = voices->context->now_us + CHOICE_US;
}

// --- Sending ---

static bool add_frame(Burst *burst, const KeptFrame *frame, GatherVoiceRoute route) {
    uint8_t *place = burst_reserve(burst, frame->size);
    if (place) {
        memcpy(place, frame->record, frame->size);
        voice_record_set_route(place, route);
    }
    return place != NULL;
}

// Returns false if the burst had no room for all.
static bool add_voice(Voices *voices, uint16_t slot, Pick *pick, Burst *burst) {
    const Speaker *speaker = &voices->speakers[pick->slot];
    if (pick->next == speaker->count || is_hidden(voices->interest, slot, pick->slot)) {
        pick->next = speaker->count;
        return true;
    }
    uint64_t now_us = voices->context->now_us;
    GatherVoiceRoute route = route_between(speaker, voices->speakers[slot].seat.party);
    // These count back from the newest, so that the numbers may wrap.
    uint32_t kept = MIN_OF(speaker->count - speaker->first, FRAMES_KEPT);
    uint32_t unsent = MIN_OF(speaker->count - pick->next, kept);
    uint32_t owed = now_us < voices->listeners[slot].repeat_until_us
                        ? MIN_OF(speaker->count - pick->repeat_from, kept)
                        : unsent;
    pick->repeat_from = speaker->count - unsent;
    for (; owed > 0; owed--) {
        const KeptFrame *frame = &speaker->frames[(speaker->count - owed) % FRAMES_KEPT];
        if (now_us - frame->received_us >= STALE_US) {
            continue;
        }
        if (!add_frame(burst, frame, route)) {
            break;
        }
        voices->counters.delivered += owed <= unsent;
    }
    pick->next = speaker->count - MIN_OF(owed, unsent);
    return owed == 0;
}

static bool fill(void *stream, const StreamTurn *turn, Burst *burst) {
    Voices *voices = stream;
    if (slot_set_is_empty(&voices->speaking) || !slot_set_has(&voices->listening, turn->slot)) {
        return true;
    }
    Listener *listener = &voices->listeners[turn->slot];
    if (listener->epoch != voices->epoch || voices->context->now_us >= listener->choose_us) {
        choose_voices(voices, turn->slot);
    }
    uint64_t delivered = voices->counters.delivered;
    bool has_room = true;
    for (uint32_t i = 0; has_room && i < listener->voices.count; i++) {
        has_room = add_voice(voices, turn->slot, &listener->voices.picks[i], burst);
    }
    load_count_offered(&voices->context->load, (uint32_t)(voices->counters.delivered - delivered));
    return has_room;
}

static void prefetch(const void *stream, uint16_t slot, int turns_ahead) {
    const Voices *voices = stream;
    if (turns_ahead == 1 && !slot_set_is_empty(&voices->speaking)) {
        prefetch_bytes(&voices->listeners[slot], sizeof(Listener));
    }
}

static void find_audience(const Voices *voices, uint16_t slot, SlotSet *audience) {
    const Speaker *speaker = &voices->speakers[slot];
    slot_set_add_all(audience, speaker->seat.is_on_stage ? &voices->listening
                                                         : &voices->interest->sets[slot]->seen_by);
    for (uint16_t other = 0; speaker->seat.party != 0 && slot_set_next(&voices->in_parties, &other);
         other++) {
        if (voices->speakers[other].seat.party == speaker->seat.party) {
            slot_set_add(audience, other);
        }
    }
}

static void wake_listeners(Voices *voices) {
    SlotSet audience = {0};
    for (uint16_t slot = 0; slot_set_next(&voices->fresh, &slot); slot++) {
        find_audience(voices, slot, &audience);
        slot_set_remove(&voices->fresh, slot);
    }
    scheduler_wake_all(voices->scheduler, &audience);
}

// A busy relay wakes listeners once a frame, so that all their voices share a datagram.
static uint64_t update(void *stream) {
    Voices *voices = stream;
    uint64_t now_us = voices->context->now_us;
    if (slot_set_is_empty(&voices->speaking)) {
        return NEVER_US;
    }
    if (now_us >= voices->publish_us) {
        voices->publish_us = now_us - now_us % VOICE_FRAME_US + VOICE_FRAME_US;
        for (uint16_t slot = 0; slot_set_next(&voices->speaking, &slot); slot++) {
            if (now_us - voices->speakers[slot].heard_us >= SILENT_US) {
                slot_set_remove(&voices->speaking, slot);
                change_audience(voices, &voices->speakers[slot]);
            }
        }
        wake_listeners(voices);
    } else if (!slot_set_is_empty(&voices->fresh) && !load_is_busy(&voices->context->load)) {
        wake_listeners(voices);
    }
    return voices->publish_us;
}

const StreamKind VOICE_STREAM = {.first_record = VOICE_RECORD_SPOKEN,
                                 .last_record = VOICE_RECORD_LISTEN,
                                 .share_max = 0.75f,
                                 .create = create,
                                 .destroy = destroy,
                                 .receive = receive,
                                 .fill = fill,
                                 .leave = leave,
                                 .interest_changed = interest_changed,
                                 .datagrams_lost = datagrams_lost,
                                 .update = update,
                                 .prefetch = prefetch};
