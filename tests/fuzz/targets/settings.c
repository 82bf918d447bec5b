// The settings file, and the same bytes as a --set and as a --database-file.
#include "base/text_file.h"
#include "server/host/settings/file.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static void count_errors(void *context, LogLevel level, const LogFields *fields, const char *line) {
    (void)fields;
    fuzz_require_printable(line);
    *(size_t *)context += level == LOG_LEVEL_ERROR;
}

static void require_within_bounds(const Settings *settings) {
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const Setting *setting = &SETTINGS[i];
        const void *member = (const char *)settings + setting->offset;
        if (setting->type == SETTING_WHOLE) {
            uint32_t value = *(const uint32_t *)member;
            FUZZ_REQUIRE(value >= setting->min && value <= setting->max);
        } else if (setting->type == SETTING_REAL) {
            float value = *(const float *)member;
            FUZZ_REQUIRE(value >= (float)setting->min && value <= (float)setting->max);
        } else if (setting->type == SETTING_TEXT || setting->type == SETTING_WORD) {
            FUZZ_REQUIRE(memchr(member, '\0', setting->size));
        }
    }
}

static int run(const uint8_t *data, size_t size) {
    Settings settings;
    settings_init(&settings);
    size_t errors = 0;
    bool read = settings_read_file(&settings, "a.ini", data, size, &(Log){count_errors, &errors});
    FUZZ_REQUIRE(read == (errors == 0));

    char *assignment = fuzz_copy_text((FuzzBytes){data, size});
    Error error = {0};
    FUZZ_REQUIRE(settings_assign(&settings, assignment, &error) || error.message[0]);
    Buffer joined = {0};
    text_file_join_lines(assignment, &joined);
    FUZZ_REQUIRE(joined.size <= size && !strchr(buffer_text(&joined), '\n'));
    FUZZ_REQUIRE(!strchr(" \t#", buffer_text(&joined)[0]) || joined.size == 0);
    buffer_free(&joined);
    free(assignment);
    require_within_bounds(&settings);
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    static const char WINDOWS[] = "; a note\r\n[gameserver]\r\n  sServerName = \"a ; b\"\r\n";
    buffer_printf(fuzz_new_seed(corpus), "\xEF\xBB\xBF%s", WINDOWS);
    buffer_append_text(fuzz_new_seed(corpus), "sPassword = abc\xC2\xA0;note");
    buffer_append_text(fuzz_new_seed(corpus), "Gameplay:fViewRange=12.5");
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const char *key = setting_key(&SETTINGS[i]);
        buffer_printf(fuzz_new_seed(corpus), "[%.*s]\n%s = %s\n", (int)(key - 1 - SETTINGS[i].name),
                      SETTINGS[i].name, key, SETTINGS[i].initial);
        fuzz_add_word(corpus, key);
    }
    fuzz_add_words(corpus, "yes True off nan inf 1e39 -0 0x10 18446744073709551616 \xFE\xFF ::1");
}

const FuzzTarget FUZZ_SETTINGS = {"settings", run, sow};
