// Each reader of the wire by itself, which is a thousand times as fast as through a server.
#include "protocol/greeting.h"
#include "protocol/pose/block.h"
#include "protocol/pose/body.h"
#include "protocol/pose/request.h"
#include "tests/fuzz/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t rewrite(const Record *record, MessageSender sender, uint8_t out[RECORD_SIZE_MAX]) {
    Message message;
    MessageText text;
    if (message_read(record, sender, &message, &text) != MESSAGE_READ_OK) {
        return 0;
    }
    Stream stream = stream_writer(out, RECORD_SIZE_MAX);
    message_write(&stream, &message);
    FUZZ_REQUIRE(!stream.failed);
    return stream.at;
}

// What can be read can be written, and then reads as the same.
static void read_message(const Record *record, MessageSender sender) {
    uint8_t first[RECORD_SIZE_MAX];
    uint8_t second[RECORD_SIZE_MAX];
    size_t size = rewrite(record, sender, first);
    Stream stream = stream_reader(first, size, NULL, 0);
    Record written;
    if (record_next(&stream, &written)) {
        FUZZ_REQUIRE(rewrite(&written, sender, second) == size && memcmp(first, second, size) == 0);
    }
}

static void show_frame(void *context, uint16_t slot, const PoseFrame *frame) {
    (void)context;
    FUZZ_REQUIRE(slot < 4096 && position_is_valid(frame->root.position));
    if (frame->shape.kind == POSE_KIND_BODY) {
        GatherBodyPose body;
        pose_frame_to_body(frame, &body);
        FUZZ_REQUIRE(isfinite(body.head[0] + body.hands[0][1] + body.hands[1][2]));
    } else if (frame->shape.kind == POSE_KIND_HANDS) {
        pose_frame_to_hands(frame, &(GatherHandPose){0});
    }
}

// Returns the frame as a receiver then has it. It must fit the smallest burst.
static PoseFrame relay_frame(const PoseFrame *frame, unsigned level, PoseBaseline sent,
                             const PoseFrame *received) {
    uint8_t bytes[POSE_DELTA_SIZE_MAX];
    BitWriter writer = {.bytes = bytes};
    pose_delta_write(&writer, frame, level, sent);
    BitReader reader = {bytes, bits_to_bytes(writer.at), 0};
    PoseFrame read;
    FUZZ_REQUIRE(reader.size <= 530);
    FUZZ_REQUIRE(pose_delta_read(&reader, &read, (PoseBaseline){received, sent.level, sent.age}));
    FUZZ_REQUIRE(reader.at == writer.at);
    show_frame(NULL, 0, &read);
    return read;
}

// Whatever the server takes, it relays: a receiver gets the same at one level, whatever the
// baseline.
static void relay_frames(const PoseFrame *first, const PoseFrame *second) {
    unsigned levels[] = {first->sequence % (POSE_LEVEL_MAX + 1),
                         second->time_ms % (POSE_LEVEL_MAX + 1)};
    PoseFrame held = relay_frame(first, levels[0], (PoseBaseline){0}, NULL);
    PoseFrame fresh = relay_frame(second, levels[1], (PoseBaseline){0}, NULL);
    PoseFrame coded = relay_frame(second, levels[1], (PoseBaseline){first, levels[0], 1}, &held);
    FUZZ_REQUIRE(pose_frames_match(&fresh, &coded, 0) && fresh.time_ms == coded.time_ms);
}

// The bits after a frame are read as a second one, with the first for its baseline.
static void read_coded(CodedPose coded) {
    BitReader reader = {coded.bytes, coded.size, 0};
    PoseFrame first;
    PoseFrame second;
    if (pose_delta_read(&reader, &first, (PoseBaseline){0}) && pose_frame_is_valid(&first)) {
        bool has_second = pose_delta_read(&reader, &second, (PoseBaseline){&first, 0, 1}) &&
                          pose_frame_is_valid(&second);
        relay_frames(&first, has_second ? &second : &first);
    }
}

static void read_pose_request(const Record *record) {
    PoseRequest request;
    if (!pose_request_read(record, &request)) {
        return;
    }
    PoseFrame frame;
    GatherBodyPose body;
    if (request.type == POSE_RECORD_CODED) {
        read_coded(request.coded);
        return;
    }
    if (request.type == POSE_RECORD_PLAIN_BODY && pose_plain_to_body(&request.plain, &body)) {
        pose_frame_from_body(&frame, &body);
    } else if (request.type == POSE_RECORD_HANDS && pose_hands_are_valid(&request.hands)) {
        pose_frame_from_hands(&frame, &request.hands);
    } else {
        return;
    }
    FUZZ_REQUIRE(pose_frame_is_valid(&frame));
    relay_frames(&frame, &frame);
}

// The record is a block, and so is each half of it, so that the second can use the first's frames.
static void read_blocks(const Record *record) {
    PoseDecoder decoder = {0};
    size_t half = record->size / 2;
    const Record blocks[] = {{record->type, record->body, half},
                             {record->type, record->body + half, record->size - half},
                             *record};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        pose_decoder_read(&decoder, &blocks[i], 0, show_frame, NULL);
    }
    pose_decoder_free(&decoder);
}

static void read_plain(FuzzBytes packet) {
    char text[GREETING_SIZE_MAX];
    Stream stream = stream_reader(packet.data, packet.size, text, sizeof text);
    greeting_serialize(&stream, &(Greeting){0});
    stream = stream_reader(packet.data, packet.size, text, sizeof text);
    ping_answer_serialize(&stream, &(PingAnswer){0});
}

// The first byte is a record's type, and the rest is its body, or a plain packet.
static int run(const uint8_t *data, size_t size) {
    FuzzBytes body = {data, size};
    uint8_t type = fuzz_take_byte(&body);
    Record record = {type, body.data, body.size};
    read_message(&record, FROM_CLIENT);
    read_message(&record, FROM_SERVER);
    read_pose_request(&record);
    if (type == POSE_RECORD_BLOCK) {
        read_blocks(&record);
    }
    pose_state_read(&record, &(PoseState){0});
    read_plain(body);
    return 0;
}

// One record of each type that a conversation has, after its first `skipped` bytes.
static void sow_from(FuzzCorpus *corpus, const FuzzTarget *talker, size_t skipped) {
    FuzzCorpus talks = {0};
    talker->sow(&talks);
    bool seen[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < talks.seeds.count; i++) {
        const Buffer *talk = &talks.seeds.items[i];
        FuzzBytes input = {talk->data + skipped, talk->size - skipped};
        for (FuzzBytes piece; fuzz_next_piece(&input, &piece);) {
            if (fuzz_take_byte(&piece) <= ROUTE_LANE && piece.size > 0 && !seen[*piece.data]) {
                seen[*piece.data] = true;
                buffer_append(fuzz_new_seed(corpus), piece.data, piece.size);
            }
        }
    }
    fuzz_corpus_free(&talks);
}

static void sow(FuzzCorpus *corpus) {
    sow_from(corpus, &FUZZ_SERVER_RECORDS, 0);
    sow_from(corpus, &FUZZ_CLIENT_RECORDS, 1);
    uint8_t packet[1 + PING_SIZE] = {0};
    Stream stream = stream_writer(packet + 1, PING_SIZE);
    ping_answer_serialize(&stream, &(PingAnswer){7, 1, 1, 3, 10, true, "1.0", "Vale"});
    buffer_append(fuzz_new_seed(corpus), packet, 1 + stream.at);
}

const FuzzTarget FUZZ_CODEC = {"codec", run, sow};
