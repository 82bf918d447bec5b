// A game's own JSON: whatever passes the check, a real parser must take whole.
#include "protocol/json.h"
#include "tests/fuzz/fuzz.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

static int run(const uint8_t *data, size_t size) {
    char *text = fuzz_copy_text((FuzzBytes){data, size});
    if (json_check(text) == JSON_VALID) {
        cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
        FUZZ_REQUIRE(json);
        cJSON_Delete(json);
    }
    free(text);
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    fuzz_append_json(fuzz_new_seed(corpus), "{'a':[-1.5e+3,true,null,{}],'b':'\\ud83d\\ude00\\n'}");
    fuzz_add_words(corpus, "false \\u0000 \\udc00 [[[[ ]]]] 1e999");
}

const FuzzTarget FUZZ_JSON = {"json", run, sow};
