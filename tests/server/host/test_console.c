#include "base/humanoid.h"
#include "base/text.h"
#include "gather/requests.h"
#include "gather/tracking.h"
#include "server/host/console/command.h"
#include "server/host/host_state.h"
#include "server/host/metrics.h"
#include "tests/server/host/operator.h"

START_TEST(inspect_shows_what_commands_did_to_an_offline_player) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    gather_equip(ann->client, sim_item(ann, "bronze_hatchet"));
    sim_await(ann, GATHER_EVENT_EQUIPMENT);
    operator_restart(sim);
    sim_command(sim, "/Take Ann bait 499");
    sim_command(sim, "setlevel ANN mining 50");
    sim_command(sim, "/TELEPORT #1 -10.25 0 1e1");
    operator_restart(sim);
    sim_command(sim, "/Inspect Ann");
    ck_assert_double_eq(operator_number(sim, "playerId"), ann->id);
    ck_assert_double_eq(operator_number(sim, "position.0"), -10.25);
    ck_assert_double_eq(operator_number(sim, "position.2"), 10);
    ck_assert_str_eq(operator_text(sim, "inventory.3.itemId"), "bait");
    ck_assert_double_eq(operator_number(sim, "inventory.3.quantity"), 1);
    ck_assert_str_eq(operator_text(sim, "equipment.weapon"), "bronze_hatchet");
    ck_assert_double_eq(operator_number(sim, "skills.mining.level"), 50);
    ck_assert_double_eq(operator_number(sim, "skills.mining.xp"), 101333);
    ck_assert(cJSON_IsFalse(operator_member(sim, "online")));
    sim_destroy(sim);
}
END_TEST

START_TEST(a_spawned_resource_is_listed_until_it_is_despawned) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_command(sim, "/Spawn rock_copper -1.5 0 2");
    double id = operator_number(sim, "resourceId");
    operator_reads(sim, "/Resources copper", "-1.5 0 2 in world, spawned");
    sim_command(sim, "/Despawn %.0f", id);
    operator_reads(sim, "/Resources", "rock_copper");
    ASSERT_LACKS(buffer_text(&sim->answer.text), "spawned");
    sim_destroy(sim);
}
END_TEST

START_TEST(an_admin_spawns_in_the_space_that_they_are_in) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    sim_command(sim, "/Teleport Ann 0 0 0 lodge");
    sim_command(sim, "/Role Ann admin");
    sim_await(ann, GATHER_EVENT_NOTICE);
    gather_chat(ann->client, "/Spawn rock_copper 1 0 2");
    const GatherEvent *answer = sim_await(ann, GATHER_EVENT_NOTICE);
    ASSERT_CONTAINS(answer->text, "Spawned rock_copper at 1 0 2");
    operator_reads(sim, "/Resources copper", "1 0 2 in lodge, spawned");
    sim_destroy(sim);
}
END_TEST

START_TEST(a_bad_command_names_its_cause_and_changes_nothing) {
    const char *const cases[][2] = {
        {"", "no command"},
        {"/Stauts", "did you mean /Status?"},
        {"/insp Ann", "did you mean /Inspect?"},
        {"/\x1b[2J", "/\\x1b[2J"},
        {"/Status now", "usage: /Status"},
        {"/Give Ann", "usage: /Give NAME ITEM [COUNT]"},
        {"/Give Ann logs 1 2", "usage: /Give"},
        {"/Give Anne logs", "no player Anne; did you mean Ann?"},
        {"/Give Ann lgos", "logs"},
        {"/Give Ann logs 0", "COUNT is a whole number from 1"},
        {"/Give Ann logs -1", "COUNT"},
        {"/Give Ann bait 4294967297", "COUNT"},
        {"/SetLevel Ann mining 100", "LEVEL is a whole number from 1 to 99"},
        {"/Teleport Ann 0 nan 0", "Y is a number"},
        {"/Spawn rock_copper 0 0 1e30", "Z is a number"},
        {"/Role Ann operator", "player|moderator|admin"},
        {"/Ban 192.0.2.7", "/BanAddress"},
        {"/Erase Ann now", "usage"},
        {"/Quit -5", "SECONDS"},
        {"/Invite soon", "DURATION"},
    };
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Ann");
    CommitNumber before = journal_latest(&sim->host->journal);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        operator_is_refused(sim, cases[i][0], cases[i][1]);
        ck_assert(!sim_try_command(sim, true, cases[i][0])->ok);
        ASSERT_CONTAINS(operator_text(sim, "error"), cases[i][1]);
    }
    ck_assert_uint_eq(journal_latest(&sim->host->journal), before);
    sim_destroy(sim);
}
END_TEST

// Every command, with each odd word in every place, up to more arguments than any takes.
START_TEST(any_arguments_get_a_clean_answer) {
    const char *const words[] = {"Ann", "''", "1", "-1e999", "%s%n", "\xff\x1b", "#0", "1d"};
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Ann");
    const Command *command;
    for (size_t i = 0; (command = command_at(i)); i++) {
        for (size_t at = 0; at < 2 * COUNT_OF(words) && strcmp(command->name, "Quit") != 0; at++) {
            char line[256];
            text_format(line, sizeof line, "/%s%s", command->name, at % 2 ? " #1" : "");
            for (int count = 0; count < 6; count++) {
                const char *text = buffer_text(&sim_try_command(sim, count % 2, line)->text);
                ck_assert_msg(text_is_valid(text, strlen(text)) && !strchr(text, '\x1b'), "%s",
                              line);
                // Neither a tag that its template could not fill, nor a member meant for the text.
                bool is_json = count % 2 || strcmp(command->name, "Export") == 0;
                ck_assert_msg(!strstr(text, is_json ? "\"$" : "{"), "%s: %s", line, text);
                ck_assert_msg(count % 2 == 0 || cJSON_IsObject(sim->answer.json), "%s", line);
                text_format(line + strlen(line), sizeof line - strlen(line), " %s", words[at / 2]);
            }
        }
    }
    sim_destroy(sim);
}
END_TEST

START_TEST(a_name_with_spaces_needs_quotes_only_where_it_is_unclear) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Ann");
    SimPlayer *lee = sim_join(sim, "Ann Lee");
    operator_reads(sim, "/Inspect ann lee", "Ann Lee, player #2");
    operator_reads(sim, "/Give Ann Lee logs 2", "Gave 2 logs to Ann Lee.");
    operator_reads(sim, "/Give Ann logs 2", "Gave 2 logs to Ann.");
    operator_is_refused(sim, "/Kick Ann Lee go", "could be Ann or Ann Lee");
    operator_reads(sim, "/Kick \"Ann Lee\" don't  do \"that\"", "Kicked Ann Lee.");
    const GatherEvent *farewell = sim_await(lee, GATHER_EVENT_DISCONNECTED);
    ck_assert_str_eq(farewell->reason, "kicked");
    ASSERT_CONTAINS(farewell->text, ": don't  do \"that\"");
    operator_is_refused(sim, "/Kick AnnLee", "Ann Lee is not online");
    sim_destroy(sim);
}
END_TEST

START_TEST(a_change_is_answered_only_once_it_is_on_disk) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Ann");
    sim->disk.commit_us = 5 * US_PER_S;
    sim_type(sim, false, "/Give Ann logs");
    sim_run(sim, 4 * US_PER_S);
    ck_assert(!sim->answer.arrived);
    SIM_RUN_UNTIL(sim, sim->answer.arrived);
    operator_restart(sim);
    operator_reads(sim, "/Inspect Ann", "1 logs");
    sim_destroy(sim);
}
END_TEST

START_TEST(a_failing_disk_refuses_changes_and_leaves_the_rest_working) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Ann");
    SimPlayer *bob = sim_join(sim, "Bob");
    sim->disk.failing = true;
    operator_is_refused(sim, "/Give Ann logs", "do not repeat it");
    operator_is_refused(sim, "/Give Ann logs", sim->host->storage_failure.message);
    operator_is_refused(sim, "/Set uTickMs 5", "while the disk is failing");
    operator_reads(sim, "/Status", "FAILING");
    operator_reads(sim, "/Get uTickMs", "600");
    operator_reads(sim, "/History Ann", "starterKit");
    operator_reads(sim, "/Say hang on", "Said");
    ck_assert_str_eq(sim_await(bob, GATHER_EVENT_CHAT)->text, "hang on");
    operator_reads(sim, "/Kick Bob", "Kicked");
    ck_assert_str_eq(sim_await(bob, GATHER_EVENT_DISCONNECTED)->reason, "kicked");
    Buffer health = {0};
    ck_assert(!metrics_health(sim->host, &health));

    sim->disk.failing = false;
    SIM_RUN_UNTIL(sim, !sim->host->journal.failing);
    ck_assert(metrics_health(sim->host, &health));
    sim_command(sim, "/History Ann logs");
    ck_assert_int_eq(cJSON_GetArraySize(operator_member(sim, "history")), 1);
    buffer_free(&health);
    sim_destroy(sim);
}
END_TEST

static void stream_body(SimPlayer *player) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    for (int frame = 0; frame < 20; frame++) {
        gather_send_body(player->client, &body, 0);
        sim_run(player->sim, 40 * US_PER_MS);
    }
}

START_TEST(inspect_says_why_a_body_is_not_seen) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    operator_reads(sim, "/Inspect Ann", "not seen: their client has sent no body pose");
    stream_body(ann);
    operator_reads(sim, "/Inspect Ann", "not seen: nobody else is within 100 m");
    sim_join(sim, "Bob");
    stream_body(ann);
    operator_reads(sim, "/Inspect Ann", "relayed to 1 player\n");
    sim_run(sim, 2 * US_PER_S);
    operator_reads(sim, "/Inspect Ann", "not seen: tracking is lost");
    sim_command(sim, "/ToggleLegacyHandPose");
    operator_reads(sim, "/Inspect Ann", "not seen: legacy mode");
    sim_destroy(sim);
}
END_TEST

START_TEST(quit_counts_down_for_the_players) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    sim_command(sim, "/Quit 5m");
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_CHAT)->text, "The server stops in 5 minutes.");
    sim_command(sim, "/Quit cancel");
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_CHAT)->text,
                     "The server will not stop after all.");
    operator_is_refused(sim, "/Quit cancel", "no countdown");

    uint64_t start_us = sim->network.now_us;
    sim_command(sim, "/Quit 45");
    const char *const marks[] = {"45 seconds", "30 seconds", "10 seconds", "5 seconds",
                                 "4 seconds",  "3 seconds",  "2 seconds",  "1 second."};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const GatherEvent *heard = sim_await(ann, GATHER_EVENT_CHAT);
        ASSERT_CONTAINS(heard->text, marks[i]);
        ck_assert_uint_eq(heard->player_id, 0);
    }
    SIM_RUN_UNTIL(sim, sim->quit_asked);
    ck_assert_uint_eq((sim->network.now_us - start_us) / US_PER_S, 45);
    sim_destroy(sim);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, inspect_shows_what_commands_did_to_an_offline_player);
    tcase_add_test(tests, a_spawned_resource_is_listed_until_it_is_despawned);
    tcase_add_test(tests, an_admin_spawns_in_the_space_that_they_are_in);
    tcase_add_test(tests, a_bad_command_names_its_cause_and_changes_nothing);
    tcase_add_test(tests, any_arguments_get_a_clean_answer);
    tcase_add_test(tests, a_name_with_spaces_needs_quotes_only_where_it_is_unclear);
    tcase_add_test(tests, a_change_is_answered_only_once_it_is_on_disk);
    tcase_add_test(tests, a_failing_disk_refuses_changes_and_leaves_the_rest_working);
    tcase_add_test(tests, inspect_says_why_a_body_is_not_seen);
    tcase_add_test(tests, quit_counts_down_for_the_players);
}
