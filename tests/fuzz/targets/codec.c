// Each reader of the wire by itself, which is a thousand times as fast as through a server.
#include "base/humanoid.h"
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

// A player who walks, with every joint of these parts bent a little more in each frame.
static void make_frame(uint32_t parts, uint32_t number, PoseFrame *frame) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    body.parts = parts;
    body.grips[0].holds = parts ? GATHER_SLOT_WEAPON : GATHER_GRIP_NONE;
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        body.rotations[bone][bone % 3] = 0.02f * (float)number;
    }
    pose_frame_from_body(frame, &body);
    frame->sequence = number;
    frame->root_time_ms = frame->time_ms = 33 * number;
    frame->root.position.mm[0] = 40 * (int32_t)number;
}

// Each seed has a frame and then one that is coded against it: as a client's, and as two blocks.
static void sow_deltas(FuzzCorpus *corpus, uint32_t parts, unsigned level) {
    PoseFrame frames[2];
    make_frame(parts, 1, &frames[0]);
    make_frame(parts, 2, &frames[1]);
    const PoseBaseline baselines[2] = {{0}, {&frames[0], level / 2, 1}};

    uint8_t coded[3 + 2 * POSE_DELTA_SIZE_MAX] = {POSE_RECORD_CODED};
    BitWriter writer = {.bytes = coded + 3};
    pose_delta_write(&writer, &frames[0], 0, baselines[0]);
    pose_delta_write(&writer, &frames[1], 0, (PoseBaseline){&frames[0], 0, 1});
    buffer_append(fuzz_new_seed(corpus), coded, 3 + bits_to_bytes(writer.at));

    uint8_t blocks[2][POSE_BLOCK_HEADER_SIZE + POSE_ENTRY_SIZE_MAX] = {0};
    size_t size = 0;
    for (uint16_t i = 0; i < 2; i++) {
        size_t entry_size = pose_entry_write(blocks[i] + POSE_BLOCK_HEADER_SIZE, i + 1U, &frames[i],
                                             i == 0 ? level / 2 : level, baselines[i]);
        size = MAX_OF(size, POSE_BLOCK_HEADER_SIZE + entry_size);
        pose_block_write_header(blocks[i], size, (PoseBlockHeader){i, .entry_count = 1});
    }
    Buffer *seed = fuzz_new_seed(corpus);
    buffer_append(seed, blocks[0], 1);
    for (int i = 0; i < 2; i++) {
        buffer_append(seed, blocks[i] + 3, size - 3); // past the record's type and length
    }
}

static void sow(FuzzCorpus *corpus) {
    sow_deltas(corpus, 0, POSE_LEVEL_MAX);
    sow_deltas(corpus, GATHER_POSE_TOES, 5);
    sow_deltas(corpus, GATHER_POSE_TOES | GATHER_POSE_FINGERS | GATHER_POSE_FACE, 0);
    sow_from(corpus, &FUZZ_SERVER_RECORDS, 0);
    sow_from(corpus, &FUZZ_CLIENT_RECORDS, 1);
    uint8_t packet[1 + PING_SIZE] = {0};
    Stream stream = stream_writer(packet + 1, PING_SIZE);
    ping_answer_serialize(&stream, &(PingAnswer){7, 1, 1, 3, 10, true, "1.0", "Vale"});
    buffer_append(fuzz_new_seed(corpus), packet, 1 + stream.at);
}

const FuzzTarget FUZZ_CODEC = {"codec", run, sow};
