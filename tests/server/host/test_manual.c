// Holds the manual and the sample settings file to the tables of settings and commands. `make docs`
// runs this with UPDATE_DOCS set, and it then rewrites what differs.

#include "base/text.h"
#include "platform/file.h"
#include "server/host/console/command.h"
#include "server/host/settings/file.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

// The part of the file from after `heading` up to `ending`, or to its end if that is NULL, must be
// `expected`, which is freed.
static void expect_part(const char *path, const char *heading, const char *ending,
                        Buffer *expected) {
    Buffer file = {0};
    Error error;
    ck_assert_msg(file_read(path, SETTINGS_FILE_SIZE_MAX, &file, &error), "%s", error.message);
    const char *text = buffer_text(&file);
    const char *start = strstr(text, heading);
    ck_assert_msg(start, "%s needs this, where the table belongs:\n%s", path, heading);
    start += strlen(heading);
    const char *end = ending ? strstr(start, ending) : NULL;

    Buffer whole = {0};
    buffer_printf(&whole, "%.*s%s%s", (int)(start - text), text, buffer_text(expected),
                  end ? end : "\n");
    if (strcmp(buffer_text(&whole), text) != 0) {
        ck_assert_msg(getenv("UPDATE_DOCS"), "%s differs from the table: run `make docs`", path);
        ck_assert_msg(file_write(path, whole.data, whole.size, 0644, &error), "%s", error.message);
    }
    buffer_free(&whole);
    buffer_free(&file);
    buffer_free(expected);
}

// A bar would end the cell.
static void append_cell(Buffer *table, const char *text) {
    for (; *text; text++) {
        buffer_printf(table, "%s%c", *text == '|' ? "\\" : "", *text);
    }
}

START_TEST(the_manual_has_every_setting) {
    Buffer table = {0};
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        const char *tick = setting->initial[0] ? "`" : "";
        buffer_printf(&table, "\n| `%s` | %s%s%s | %s | %s | %s |", setting->name, tick,
                      tick[0] ? setting->initial : "empty", tick, setting_range(setting).text,
                      setting->needs_restart ? "restart" : "live", setting->help);
    }
    expect_part("docs/settings.md", "| takes | changes | |\n|---|---|---|---|---|", "\n\n", &table);
}
END_TEST

START_TEST(the_sample_file_has_every_setting) {
    Buffer text = {0};
    for (const Setting *setting = SETTINGS; setting < SETTINGS + SETTING_COUNT; setting++) {
        int length = (int)strcspn(setting->name, ":");
        if (setting > SETTINGS && strncmp(setting->name, setting[-1].name, length + 1) != 0) {
            buffer_printf(&text, "\n\n[%.*s]", length, setting->name);
        }
        buffer_printf(&text, "\n\n# %s\n# It takes %s.%s\n;%s =%s%s", setting->help,
                      setting_range(setting).text,
                      setting->needs_restart ? " A change needs a restart." : "",
                      setting_key(setting), setting->initial[0] ? " " : "", setting->initial);
    }
    expect_part("config/gatherd.ini", "\n[GameServer]", NULL, &text);
}
END_TEST

START_TEST(the_sample_file_gives_the_defaults_when_uncommented) {
    Buffer file = {0};
    ck_assert(file_read("config/gatherd.ini", SETTINGS_FILE_SIZE_MAX, &file, NULL));
    for (char *at = (char *)file.data; (at = strstr(at, "\n;"));) {
        *++at = ' ';
    }
    Settings defaults;
    settings_init(&defaults);
    Settings settings = defaults;
    ck_assert(settings_read_file(&settings, "gatherd.ini", file.data, file.size, &(Log){0}));
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        ck_assert(setting_equal(&SETTINGS[i], &settings, &defaults));
        ck_assert_int_eq(settings.sources[i], SETTING_FROM_FILE);
    }
    buffer_free(&file);
}
END_TEST

START_TEST(the_manual_has_every_command) {
    const CommandGroup *group;
    for (size_t i = 0; (group = command_group(i)); i++) {
        Buffer table = {0};
        for (const Command *row = group->commands; row < group->commands + group->count; row++) {
            buffer_append_text(&table, "\n| `");
            append_cell(&table, command_synopsis(row).text);
            buffer_printf(&table, "` | %s | %s |", accounts_role_word(row->least_role), row->help);
        }
        char heading[128];
        text_format(heading, sizeof heading, "## %s\n\n| command | least role | |\n|---|---|---|",
                    group->title);
        expect_part("docs/commands.md", heading, "\n\n", &table);
    }
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, the_manual_has_every_setting);
    tcase_add_test(tests, the_sample_file_has_every_setting);
    tcase_add_test(tests, the_sample_file_gives_the_defaults_when_uncommented);
    tcase_add_test(tests, the_manual_has_every_command);
}
