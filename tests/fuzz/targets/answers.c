// What gatherctl reads from the console's socket, as an answer to any command, /Status and
// /Complete. The first piece is the heading, or empty for a right one; the second is the answer.
#include "gatherctl/shell.h"
#include "gatherctl/status.h"
#include "tests/fuzz/fuzz.h"

static Reply receive(FuzzBytes heading, FuzzBytes answer, bool json) {
    Buffer received = {0};
    if (heading.size == 0) {
        buffer_printf(&received, "ok %zu\n", answer.size);
    }
    buffer_append(&received, heading.data, heading.size);
    buffer_append(&received, answer.data, answer.size);
    return reply_read(&received, json);
}

static void show_status(const cJSON *json) {
    Buffer shown = {0};
    status_write_title(json, &shown);
    status_write_panel(NULL, json, &shown);
    status_write_line(json, json, &shown);
    fuzz_require_printable(buffer_text(&shown));
    buffer_free(&shown);
}

static void complete(const cJSON *json) {
    Completion completion = completion_choose(json, "b");
    FUZZ_REQUIRE(completion.replacement.size == 0 || completion.choices.size == 0);
    fuzz_require_printable(buffer_text(&completion.replacement));
    fuzz_require_printable(buffer_text(&completion.choices));
    completion_free(&completion);
}

static int run(const uint8_t *data, size_t size) {
    FuzzBytes answer = {data, size};
    FuzzBytes heading = answer;
    fuzz_next_piece(&answer, &heading);

    Reply plain = receive(heading, answer, false);
    Reply reply = receive(heading, answer, true);
    FUZZ_REQUIRE(buffer_text(&reply.text)[0] == '{' && (plain.ok || !reply.ok));
    buffer_free(&plain.text);

    Error error;
    cJSON *json = reply_take_json(&reply, &error);
    show_status(json);
    complete(json);
    cJSON_Delete(json);
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    static const char *const SEEDS[] = {
        FUZZ_MARK "{'name':'Glade','address':'127.0.0.1','port':10578,'uptimeMs':61000,"
                  "'stopsInS':5,'players':2,'cpuMs':40,'bytesSent':9000,'storageFailure':'full',"
                  "'bUseLegacyHandPose':true,'poseRefusals':{'legacy':1,'rate':2}}",
        FUZZ_MARK "{'words':['bronze_axe','Bronze_sword']}",
        FUZZ_MARK "{'words':['b\xC3\xA9','b\xC3\xA8']}",
        FUZZ_MARK "{'words':['bait']}",
        FUZZ_MARK "{'words':['b\\u001b[2J'],'uptimeMs':-1e99}",
        FUZZ_MARK "{'words':['bait',7],'uptimeMs':1e99}",
        "error 15\n" FUZZ_MARK "{'error':'no'}\n",
        "error 3\n" FUZZ_MARK "no\n",
    };
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        fuzz_append_json(fuzz_new_seed(corpus), SEEDS[i]);
    }
}

const FuzzTarget FUZZ_ANSWERS = {"answers", run, sow};
