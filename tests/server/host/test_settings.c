#include "base/text.h"
#include "server/host/access/password.h"
#include "server/host/settings/file.h"
#include "tests/server/host/operator.h"

#include <stdlib.h>

typedef struct {
    Settings settings;
    bool ok;
    char problems[16384];
} Reading;

static void keep_problem(void *context, LogLevel level, const LogFields *fields, const char *line) {
    (void)fields;
    Reading *reading = context;
    size_t length = strlen(reading->problems);
    text_format(reading->problems + length, sizeof reading->problems - length, "%s %s\n",
                level == LOG_LEVEL_ERROR ? "E" : "W", line);
}

static Reading read_bytes(const void *file, size_t size) {
    Reading reading = {0};
    settings_init(&reading.settings);
    reading.ok =
        settings_read_file(&reading.settings, "a.ini", file, size, &(Log){keep_problem, &reading});
    return reading;
}

static Reading read_text(const char *file) {
    return read_bytes(file, strlen(file));
}

START_TEST(defaults_are_those_that_scripts_rely_on) {
    Settings settings;
    settings_init(&settings);
    ck_assert_str_eq(settings.bind_address, "127.0.0.1");
    ck_assert_uint_eq(settings.port, 10578);
    ck_assert_uint_eq(settings.max_player_count, 1000);
    ck_assert_str_eq(settings.server_name, "gatherd");
    ck_assert_str_eq(settings.password, "");
    ck_assert(!settings.relay.use_legacy_hand_pose);
    ck_assert_uint_eq(settings.game.tick_ms, 600);
    ck_assert_float_eq(settings.relay.view_range_m, 100);
    ck_assert_uint_eq(settings.seed, 0);
    ck_assert_int_eq(settings.metrics_port, SETTING_OFF);
    ck_assert_str_eq(settings.metrics_bind_address, "127.0.0.1");
}
END_TEST

static const char *const SPELLINGS[] = {
    "[Gameplay]\nuTickMs=50\nbUseLegacyHandPose=true",
    "\xef\xbb\xbf[Gameplay]\r\nuTickMs = 50\r\nbUseLegacyHandPose = True\r\n",
    "[Gameplay]\ruTickMs = 50\rbUseLegacyHandPose = 1\r",
    "  [ gameplay ]  ; here\n\tUTICKMS\t=\t50\n    buselegacyhandpose = YES\n",
    "[Gameplay]\nuTickMs = \"50\" ; quoted\nbUseLegacyHandPose = 'on'# also\n",
    "# one\n; two\n\n[Gameplay]\nuTickMs: 50 # three\nbUseLegacyHandPose = true;four\n",
    "[Gameplay]\n\u00a0uTickMs\u00a0=\u00a0'50'\u00a0\nbUseLegacyHandPose = 1\u00a0\n",
    "\u00a0\n\u00a0; note\n[Gameplay]\u00a0\nuTickMs = 50\n  bUseLegacyHandPose = 1\n",
    "uTickMs = 50\nbUseLegacyHandPose = true\n",
};

START_TEST(a_file_means_the_same_however_it_is_typed) {
    Reading reading = read_text(SPELLINGS[_i]);
    ck_assert_str_eq(reading.problems, "");
    ck_assert(reading.ok);
    ck_assert_uint_eq(reading.settings.game.tick_ms, 50);
    ck_assert(reading.settings.relay.use_legacy_hand_pose);
}
END_TEST

START_TEST(a_file_that_is_not_utf8_is_refused_and_not_guessed_at) {
    Reading reading = read_text("[GameServer]\r\nsServerName=\xcf\xee\xeb\xff\xed\xe0\r\n");
    ck_assert(!reading.ok);
    ck_assert_str_eq(reading.problems, "E a.ini: line 2 is not UTF-8 text; save it as UTF-8\n");
}
END_TEST

START_TEST(an_entry_beside_its_heading_is_not_passed_over) {
    ASSERT_CONTAINS(read_text("[GameServer] sPassword = abc\n").problems, "E a.ini:1: expected");
}
END_TEST

static const char *const PASSWORDS[][2] = {
    {"a;b#c", "a;b#c"},
    {"'Rock ; Roll #1'", "Rock ; Roll #1"},
    {"\";start\"", ";start"},
    {"a=b:c", "a=b:c"},
    {"\" padded \"", " padded "},
    {"\"a ; b\" ; why", "a ; b"},
    {"\"a\";b\"", "a\";b"},
    {"'\"unclosed'", "\"unclosed"},
    {"it's", "it's"},
    {"\"\"", ""},
    {"back\\slash", "back\\slash"},
    {"two words;", "two words;"},
    {"voilà#1", "voilà#1"},
    {"\"abc\"#note", "abc"},
};

START_TEST(a_password_survives_whatever_is_in_it) {
    char file[128];
    text_format(file, sizeof file, "[GameServer]\nsPassword = %s\n", PASSWORDS[_i][0]);
    Reading reading = read_text(file);
    ck_assert_str_eq(reading.problems, "");
    ck_assert_str_eq(reading.settings.password, PASSWORDS[_i][1]);
}
END_TEST

START_TEST(a_password_that_could_be_read_two_ways_is_refused) {
    const char *const values[] = {"hunter ;note",    "hunter #note",      "hunter\t; note",
                                  "hunter; note",    "hunter #1",         "; hunter",
                                  "#hunter",         "hunter\u00a0;note", "\"hunter",
                                  "\"hunter\" note", "“hunter”",          "'hunter';was 'old'"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        char file[64];
        text_format(file, sizeof file, "sPassword=%s\n", values[i]);
        Reading reading = read_text(file);
        ck_assert_msg(!reading.ok, "%s", values[i]);
        ASSERT_CONTAINS(reading.problems, "E a.ini:1: GameServer:sPassword has what looks like");
        ASSERT_LACKS(reading.problems, "hunter");
    }
}
END_TEST

START_TEST(what_looks_like_a_comment_on_a_name_is_kept_with_a_warning) {
    Reading reading = read_text("sServerName = Glade #ours\n");
    ck_assert(reading.ok);
    ck_assert_str_eq(reading.settings.server_name, "Glade #ours");
    ASSERT_CONTAINS(reading.problems, "W a.ini:1: GameServer:sServerName keeps what looks like");
    reading = read_text("sServerName = Rock;Roll #1\n");
    ck_assert_str_eq(reading.settings.server_name, "Rock;Roll #1");
    ck_assert_str_eq(reading.problems, "");
}
END_TEST

START_TEST(long_lines_are_whole) {
    Buffer file = {0};
    buffer_printf(&file, "# %0100000d\n[GameServer]\n%5000ssPassword = %0255d\n", 1, "", 7);
    Reading reading = read_text(buffer_text(&file));
    ck_assert_str_eq(reading.problems, "");
    ck_assert_uint_eq(strlen(reading.settings.password), 255);
    ck_assert_int_eq(reading.settings.password[254], '7');
    buffer_free(&file);
}
END_TEST

START_TEST(every_problem_is_named_with_its_line) {
    Reading reading = read_text("[GameServer]\n"
                                "uPrt = 1\n"
                                "uPort = 70000\n"
                                "just words\n"
                                "uTickMs = 5\n"
                                "[Gameplay\n"
                                "[Gameplay]\n"
                                "fViewRange = nan\n"
                                "fViewRange = 5\n"
                                "the end");
    ck_assert(!reading.ok);
    ck_assert_str_eq(
        reading.problems,
        "E a.ini:2: there is no setting GameServer:uPrt; did you mean GameServer:uPort?\n"
        "E a.ini:3: GameServer:uPort takes a whole number from 0 to 65535, not \"70000\"\n"
        "E a.ini:4: expected `key = value`, `[Section]` or a `#` comment\n"
        "E a.ini:5: there is no setting GameServer:uTickMs; did you mean Gameplay:uTickMs?\n"
        "E a.ini:6: expected `key = value`, `[Section]` or a `#` comment\n"
        "E a.ini:8: Gameplay:fViewRange takes a number from 1 to 10000, not \"nan\"\n"
        "W a.ini:9: Gameplay:fViewRange is also set on line 8; the later one counts\n"
        "E a.ini:10: expected `key = value`, `[Section]` or a `#` comment\n");
}
END_TEST

START_TEST(no_problem_repeats_a_password) {
    Reading reading = read_text("[GameServer]\nsPassword hunter2\nsPassword hunter2:x\n"
                                "sPasword = hunter2\nsPassword = hunter2\x1b\n");
    ASSERT_CONTAINS(reading.problems, "a.ini:5");
    ASSERT_LACKS(reading.problems, "hunter");
    Error error;
    ck_assert(!settings_assign(&reading.settings, "GameServer:sPassword hunter2", &error));
    ASSERT_LACKS(error.message, "hunter");
}
END_TEST

START_TEST(what_is_no_settings_file_is_refused_briefly) {
    char *file = calloc(SETTINGS_FILE_SIZE_MAX + 1, 1);
    for (size_t i = 0; i < SETTINGS_FILE_SIZE_MAX; i++) {
        file[i] = i % 2 ? '\n' : 'x';
    }
    Reading reading = read_bytes(file, SETTINGS_FILE_SIZE_MAX);
    ASSERT_CONTAINS(reading.problems, "a.ini:100: too many problems");
    reading = read_bytes(file, SETTINGS_FILE_SIZE_MAX + 1);
    ASSERT_CONTAINS(reading.problems, "at most 1048576 bytes");
    free(file);
}
END_TEST

static const char *const BAD_ASSIGNMENTS[] = {
    "GameServer:uPort",
    "GameServer:uPort=",
    "GameServer:uPort=-1",
    "GameServer:uPort=80x",
    "uPort=80",
    "Gameplay:uTickMs=0",
    "Gameplay:uTickMs=1.5",
    "Gameplay:uSeed=18446744073709551616",
    "Gameplay:uSeed=-1",
    "Gameplay:fViewRange=inf",
    "Gameplay:fViewRange=1,5",
    "Gameplay:bAcceptSwings=maybe",
    "Log:sLevel=loud",
    "GameServer:sBindAddress=::1",
    "GameServer:sBindAddress=",
    "GameServer:sBindAddress=256.0.0.1",
    "GameServer:sServerName=a\nb",
    "GameServer:sServerName=\xff",
};

START_TEST(a_refused_value_changes_nothing) {
    Settings defaults;
    settings_init(&defaults);
    Settings settings = defaults;
    ck_assert_msg(!settings_assign(&settings, BAD_ASSIGNMENTS[_i], NULL), "%s",
                  BAD_ASSIGNMENTS[_i]);
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        ck_assert(setting_equal(&SETTINGS[i], &settings, &defaults));
        ck_assert_int_eq(settings.sources[i], SETTING_FROM_DEFAULT);
    }
}
END_TEST

static void expect_value(Sim *sim, const char *name, double value, const char *source) {
    sim_command(sim, "/Get %s", name);
    ck_assert_double_eq(operator_number(sim, "value"), value);
    ck_assert_str_eq(operator_text(sim, "source"), source);
}

START_TEST(a_stored_value_outlasts_a_crash_until_it_is_unset) {
    Sim *sim = sim_create(&(SimDef){.settings = {"Gameplay:uTickMs=50"}});
    expect_value(sim, "gameplay:fviewrange", 100, "default");
    expect_value(sim, "uTickMs", 50, "command line");
    sim_command(sim, "/Set Gameplay:fViewRange 12.3");
    sim_command(sim, "/Set Gameplay:uTickMs 70");
    operator_restart(sim);
    expect_value(sim, "fViewRange", 12.3, "stored");
    expect_value(sim, "uTickMs", 70, "stored");
    sim_command(sim, "/Unset uTickMs");
    expect_value(sim, "uTickMs", 50, "command line");
    operator_restart(sim);
    expect_value(sim, "uTickMs", 50, "command line");
    sim_destroy(sim);
}
END_TEST

START_TEST(a_changed_command_line_wins_over_a_stored_value) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_command(sim, "/Set uTickMs 70");
    sim->def.settings[0] = "uTickMs=90";
    operator_restart(sim);
    expect_value(sim, "uTickMs", 90, "command line");
    sim_destroy(sim);
}
END_TEST

START_TEST(the_legacy_toggle_reaches_players_and_is_stored) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    sim_command(sim, "/ToggleLegacyHandPose");
    ck_assert(cJSON_IsTrue(operator_member(sim, "bUseLegacyHandPose")));
    SIM_RUN_UNTIL(sim, gather_session(ann->client)->use_legacy_hand_pose);
    operator_restart(sim);
    sim_command(sim, "/ToggleLegacyHandPose");
    ck_assert(cJSON_IsFalse(operator_member(sim, "bUseLegacyHandPose")));
    sim_destroy(sim);
}
END_TEST

START_TEST(a_fixed_setting_waits_for_a_restart) {
    Sim *sim = sim_create(&(SimDef){0});
    operator_is_refused(sim, "/Set GameServer:uPort 1", "needs a restart");
    sim_command(sim, "/Set fMaxHop 3");
    sim->def = (SimDef){.settings = {"GameServer:uPort=1", "uTickMs=90", "fMaxHop=4"}};
    operator_reads(sim, "/Reload", "GameServer:uPort has changed, and needs a restart");
    ASSERT_CONTAINS(buffer_text(&sim->answer.text), "fMaxHop has changed, but a stored value");
    expect_value(sim, "GameServer:uPort", 10578, "default");
    expect_value(sim, "uTickMs", 90, "command line");
    expect_value(sim, "fMaxHop", 3, "stored");
    sim_destroy(sim);
}
END_TEST

static Content *broken_content(void) {
    return NULL;
}

START_TEST(a_reload_with_broken_content_changes_no_setting) {
    Sim *sim = sim_create(&(SimDef){0});
    sim->def = (SimDef){.load_content = broken_content, .settings = {"uTickMs=90"}};
    operator_is_refused(sim, "/Reload", "error: the content is broken\nerror: nothing was");
    expect_value(sim, "uTickMs", 600, "default");
    sim_destroy(sim);
}
END_TEST

START_TEST(the_password_shows_in_no_answer_or_log) {
    Sim *sim = sim_create(&(SimDef){.settings = {"sPassword=hunter1"}});
    const char *const lines[] = {"/Set sPassword hunter2 and more",
                                 "/Set sPasword hunter3",
                                 "/Set sPassword=hunter4 x",
                                 "/Set sPassword hunter5\x01",
                                 "/Get sPassword",
                                 "/Settings",
                                 "/Status",
                                 "/Audit"};
    for (size_t i = 0; i < 2 * COUNT_OF(lines); i++) {
        ASSERT_LACKS(buffer_text(&sim_try_command(sim, i % 2, lines[i / 2])->text), "hunter");
    }
    operator_restart(sim);
    ck_assert(password_has_hash("hunter2 and more", sim->settings.password));
    ASSERT_CONTAINS(buffer_text(&sim->log), "sPassword (hidden)");
    ASSERT_LACKS(buffer_text(&sim->log), "hunter");
    sim_destroy(sim);
}
END_TEST

START_TEST(set_takes_neither_a_note_nor_an_equals_sign_into_a_password) {
    Sim *sim = sim_create(&(SimDef){0});
    operator_is_refused(sim, "/Set sPassword abc ;note", "looks like a comment");
    operator_is_refused(sim, "/Set sPassword \"abc\" for guests", "looks like a comment");
    operator_is_refused(sim, "/Set sPassword = abc", "leave out the =");
    operator_reads(sim, "/Get sPassword", "\"\" (default)");
    operator_reads(sim, "/Set sPassword \"abc ;note\"", "(hidden) (stored)");
    operator_reads(sim, "/Set sServerName Glade #2", "Glade #2 (stored)");
    sim_destroy(sim);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, defaults_are_those_that_scripts_rely_on);
    tcase_add_loop_test(tests, a_file_means_the_same_however_it_is_typed, 0, COUNT_OF(SPELLINGS));
    tcase_add_test(tests, a_file_that_is_not_utf8_is_refused_and_not_guessed_at);
    tcase_add_test(tests, an_entry_beside_its_heading_is_not_passed_over);
    tcase_add_loop_test(tests, a_password_survives_whatever_is_in_it, 0, COUNT_OF(PASSWORDS));
    tcase_add_test(tests, a_password_that_could_be_read_two_ways_is_refused);
    tcase_add_test(tests, what_looks_like_a_comment_on_a_name_is_kept_with_a_warning);
    tcase_add_test(tests, long_lines_are_whole);
    tcase_add_test(tests, every_problem_is_named_with_its_line);
    tcase_add_test(tests, no_problem_repeats_a_password);
    tcase_add_test(tests, what_is_no_settings_file_is_refused_briefly);
    tcase_add_loop_test(tests, a_refused_value_changes_nothing, 0, COUNT_OF(BAD_ASSIGNMENTS));
    tcase_add_test(tests, a_stored_value_outlasts_a_crash_until_it_is_unset);
    tcase_add_test(tests, a_changed_command_line_wins_over_a_stored_value);
    tcase_add_test(tests, the_legacy_toggle_reaches_players_and_is_stored);
    tcase_add_test(tests, a_fixed_setting_waits_for_a_restart);
    tcase_add_test(tests, a_reload_with_broken_content_changes_no_setting);
    tcase_add_test(tests, the_password_shows_in_no_answer_or_log);
    tcase_add_test(tests, set_takes_neither_a_note_nor_an_equals_sign_into_a_password);
}
