// What a client sends, into a whole server: before it has logged in, and after.
#include "protocol/greeting.h"
#include "tests/fuzz/small_world.h"
#include "tests/fuzz/visit.h"

// The first byte says how far the client gets in good order.
enum {
    START_CONNECTED,
    START_GREETED,
    START_SECURED,
    START_COUNT
};

static int run_handshake(const uint8_t *data, size_t size) {
    FuzzBytes input = {data, size};
    int start = fuzz_take_byte(&input) % START_COUNT;
    Sim *sim = small_world_start();
    RawPeer visitor = start == START_SECURED
                          ? raw_secure(sim, "Visitor")
                          : raw_connect(sim, (Address)ADDRESS_IPV4(192, 0, 2, 1, 4000));
    if (start == START_GREETED) {
        raw_greet(&visitor, PROTOCOL_VERSION_MIN, PROTOCOL_VERSION_MAX);
    }
    visit_play(&visitor, NULL, input);
    small_world_end(sim);
    return 0;
}

static Buffer *new_seed(FuzzCorpus *corpus, uint8_t start) {
    Buffer *seed = fuzz_new_seed(corpus);
    buffer_append(seed, &start, 1);
    return seed;
}

static void sow_handshake(FuzzCorpus *corpus) {
    uint8_t packet[GREETING_SIZE_MAX];
    Stream hello = stream_writer(packet, sizeof packet);
    greeting_serialize(&hello, &(Greeting){GREETING_HELLO, 1, 2, NULL, NULL});
    Buffer *seed = new_seed(corpus, START_CONNECTED);
    step_append(seed, STEP_PLAIN, ROUTE_RELIABLE, packet, hello.at);
    Stream ping = stream_writer(packet, sizeof packet);
    ping_serialize(&ping, &(uint64_t){7});
    step_append(seed, STEP_PLAIN, ROUTE_LANE, packet, ping.at);

    const uint8_t keys[NOISE_OVERHEAD_MAX] = {9};
    seed = new_seed(corpus, START_GREETED);
    step_append(seed, STEP_PLAIN, ROUTE_RELIABLE, keys, NOISE_KEY_SIZE);
    step_append(seed, STEP_PLAIN, ROUTE_RELIABLE, keys, NOISE_KEY_SIZE + 2 * CIPHER_TAG_SIZE);

    LoginMessage login = {"Vi\xC3\xA9 X", "word", "code", FEATURE_LANE, {"knight", 1700, false}};
    const uint8_t sealed[SEAL_OVERHEAD + 4] = {SEAL_MARK};
    seed = new_seed(corpus, START_SECURED);
    step_append_message(seed, ROUTE_RELIABLE, (Message){MESSAGE_LOGIN, .login = login});
    step_append(seed, STEP_PLAIN, ROUTE_LANE, sealed, sizeof sealed);
    step_append(seed, STEP_PLAIN, ROUTE_UNRELIABLE, sealed, sizeof sealed);
    // A ligature that grows elevenfold, a combining accent, a zero-width joiner and an override.
    fuzz_add_words(corpus, "\xEF\xB7\xBA \xCC\x81 \xE2\x80\x8D \xE2\x80\xAE");
}

static int run_records(const uint8_t *data, size_t size) {
    Sim *sim = small_world_start();
    SimPlayer *bystander = visit_add_bystander(sim);
    RawPeer visitor = raw_join(sim, "Visitor");
    visit_play(&visitor, bystander, (FuzzBytes){data, size});
    visit_require_unharmed(bystander);
    small_world_end(sim);
    return 0;
}

const FuzzTarget FUZZ_SERVER_HANDSHAKE = {"server-handshake", run_handshake, sow_handshake};
const FuzzTarget FUZZ_SERVER_RECORDS = {"server-records", run_records, visit_sow};
