// The template of a command's text, and then the JSON that fills it.
#include "server/host/console/template.h"
#include "base/text.h"
#include "server/host/console/command.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static int run(const uint8_t *data, size_t size) {
    FuzzBytes input = {data, size};
    FuzzBytes first = {data, 0};
    fuzz_next_piece(&input, &first);
    char *template = fuzz_copy_text(first);
    cJSON *json = cJSON_ParseWithLength((const char *)input.data, input.size);
    Buffer text = {0};
    template_render(template, json, &text);
    // Only the template's own bytes may be unsafe, never a value's.
    for (char *end = template; (end = strchr(end, '\n'));) {
        *end = ' ';
    }
    if (text_is_plain(template)) {
        fuzz_require_printable(buffer_text(&text));
    }
    buffer_free(&text);
    cJSON_Delete(json);
    free(template);
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    const Command *command;
    for (size_t i = 0; (command = command_at(i)); i++) {
        Buffer *seed = fuzz_new_seed(corpus);
        buffer_printf(seed, "%s" FUZZ_MARK, command->text ? command->text : "");
        fuzz_append_json(seed, "{'$player':'A\\u001b','until':1e99,'uptimeMs':-1,'position':[1,2],"
                               "'poseRefusals':{'a\\n':1},'commands':[{'help':'a b','usage':''}]}");
    }
    fuzz_add_words(corpus, "{/} {,} {.} {@} {#.} :wrap :date :ms :MB :percent :-32768");
}

const FuzzTarget FUZZ_TEMPLATE = {"template", run, sow};
