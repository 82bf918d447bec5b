// Each reader of the wire by itself, which is a thousand times as fast as through a server.
#include "protocol/greeting.h"
#include "protocol/pose/body.h"
#include "protocol/pose/entry.h"
#include "protocol/pose/hands.h"
#include "protocol/pose/request.h"
#include "tests/fuzz/steps.h"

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

// The server passes on a body that it has only checked, so each of those must unpack.
static void read_packed(PackedPose packed) {
    GatherBodyPose body;
    bool unpacks = pose_body_unpack(packed, &body);
    size_t checked_size = pose_body_check(packed);
    FUZZ_REQUIRE(checked_size <= packed.size);
    if (checked_size > 0) {
        FUZZ_REQUIRE(unpacks && pose_body_unpack((PackedPose){packed.bytes, checked_size}, &body));
    }
    GatherHandPose hands;
    pose_hands_unpack(packed, &hands);
}

static void read_pose_request(const Record *record) {
    PoseRequest request;
    if (!pose_request_read(record, &request)) {
        return;
    }
    uint8_t bytes[POSE_PACKED_SIZE_MAX];
    GatherBodyPose body;
    if (request.type == POSE_RECORD_PACKED_BODY) {
        read_packed(request.packed);
    } else if (request.type == POSE_RECORD_PLAIN_BODY &&
               pose_plain_to_body(&request.plain, &body)) {
        PackedPose packed = {bytes, pose_body_pack(&body, POSE_DETAIL_FINE, bytes)};
        FUZZ_REQUIRE(pose_body_unpack(packed, &body));
    } else if (request.type == POSE_RECORD_HANDS && pose_hands_are_valid(&request.hands)) {
        PackedPose packed = {bytes, pose_hands_pack(&request.hands, bytes)};
        FUZZ_REQUIRE(pose_hands_unpack(packed, &request.hands));
    }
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
    PoseEntry entry;
    if (pose_is_entry(type) && pose_entry_read(&record, 1000, &entry)) {
        read_packed(entry.packed);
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
