#include "gather/requests.h"
#include "server/host/chat.h"
#include "tests/server/host/operator.h"

static const char *refusal_of(SimPlayer *player, const char *text) {
    ck_assert_int_eq(gather_chat(player->client, text), GATHER_OK);
    return sim_await(player, GATHER_EVENT_REFUSED)->reason;
}

START_TEST(chat_stays_text_and_has_a_rate) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    SimPlayer *bob = sim_join(sim, "Bob");
    gather_chat(ann->client, " <b>hi</b>\n\x1b[2J ");
    const GatherEvent *heard = sim_await(bob, GATHER_EVENT_CHAT);
    ck_assert_str_eq(heard->text, "<b>hi</b>  [2J");
    ck_assert_uint_eq(heard->player_id, ann->id);
    ck_assert_str_eq(refusal_of(ann, " \n"), "empty");
    for (int i = 2; i < CHAT_BURST; i++) {
        gather_chat(ann->client, "more");
    }
    ck_assert_str_eq(refusal_of(ann, "too much"), "rate");
    sim_run(sim, US_PER_S);
    ck_assert_uint_eq(sim_count(bob, GATHER_EVENT_CHAT), CHAT_BURST - 1);
    sim_destroy(sim);
}
END_TEST

START_TEST(a_mute_outlasts_a_restart_and_ends) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    sim_command(sim, "/Mute Ann 10m shouting");
    const GatherEvent *notice = sim_await(ann, GATHER_EVENT_NOTICE);
    ASSERT_CONTAINS(notice->text, "UTC: shouting");
    operator_restart(sim);
    ann = sim_join(sim, "Ann");
    ck_assert_str_eq(refusal_of(ann, "hello"), "muted");
    sim->clock_step_s = 600;
    gather_chat(ann->client, "sorry");
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_CHAT)->text, "sorry");
    sim_command(sim, "/Mute Ann");
    sim_command(sim, "/Unmute Ann");
    operator_is_refused(sim, "/Unmute Ann", "not muted");
    sim_destroy(sim);
}
END_TEST

START_TEST(a_rename_reaches_others_and_frees_the_old_name) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    SimPlayer *bob = sim_join(sim, "Bob");
    ck_assert_uint_eq(sim_await(bob, GATHER_EVENT_PLAYER_UPDATED)->player_id, bob->id);
    operator_is_refused(sim, "/Rename Ann B O B", "The name Bob is taken");
    operator_reads(sim, "/Rename Ann Zoë  Lee", "Ann is now Zoë Lee.");
    sim_await(bob, GATHER_EVENT_PLAYER_UPDATED);
    ck_assert_str_eq(gather_player(bob->client, ann->id)->name, "Zoë Lee");
    operator_reads(sim, "/Rename Bob Ann", "Bob is now Ann.");
    sim_destroy(sim);
}
END_TEST

static void expect_notice(SimPlayer *player, const char *line, const char *part) {
    sim_run(player->sim, US_PER_S);
    gather_chat(player->client, line);
    const GatherEvent *notice = sim_await(player, GATHER_EVENT_NOTICE);
    ASSERT_CONTAINS(notice->text, part);
}

START_TEST(each_role_has_its_own_commands_in_chat) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *admin = sim_join(sim, "Ada");
    SimPlayer *moderator = sim_join(sim, "Mo");
    SimPlayer *player = sim_join(sim, "Pat");
    sim_command(sim, "/Role Ada admin");
    sim_command(sim, "/Role Mo moderator");
    sim_await(admin, GATHER_EVENT_NOTICE);
    sim_await(moderator, GATHER_EVENT_NOTICE);

    ck_assert_str_eq(refusal_of(player, "/Give Pat logs"), "notAllowed");
    ck_assert_str_eq(refusal_of(player, "  /Help"), "notAllowed");
    expect_notice(moderator, "/Give Mo logs", "/Give is only for an admin");
    expect_notice(moderator, "/Role Mo admin", "only for an admin");
    expect_notice(moderator, "/Ban Ada", "a moderator cannot");
    expect_notice(moderator, "/Mute Pat 1m", "Muted Pat");
    expect_notice(admin, "/Backup /tmp/x", "only an operator");
    expect_notice(admin, "/Give Pat logs 2", "Gave 2 logs to Pat.");
    ck_assert_uint_eq(sim_count(player, GATHER_EVENT_CHAT), 0);
    operator_reads(sim, "/Audit Pat", "Mo: /Mute Pat 1m\n");
    operator_reads(sim, "/History Pat 1", "give 2 logs to bag, by Ada\n");
    ASSERT_CONTAINS(buffer_text(&sim->log), "admin Ada ran /Give Pat logs 2");

    gather_chat(admin->client, "/Erase Ada confirm");
    sim_await(admin, GATHER_EVENT_DISCONNECTED);
    operator_is_refused(sim, "/Inspect Ada", "there is no player");
    sim_destroy(sim);
}
END_TEST

START_TEST(an_admin_in_chat_is_answered_while_the_disk_fails) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *admin = sim_join(sim, "Ada");
    sim_command(sim, "/Role Ada admin");
    sim_await(admin, GATHER_EVENT_NOTICE);
    sim->disk.failing = true;
    sim_command(sim, "/Say hello");
    ck_assert_str_eq(sim_await(admin, GATHER_EVENT_NOTICE)->reason, "storage");
    expect_notice(admin, "/Get uTickMs", "600");
    expect_notice(admin, "/Give Ada logs", "while the disk is failing");
    sim_destroy(sim);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, chat_stays_text_and_has_a_rate);
    tcase_add_test(tests, a_mute_outlasts_a_restart_and_ends);
    tcase_add_test(tests, a_rename_reaches_others_and_frees_the_old_name);
    tcase_add_test(tests, each_role_has_its_own_commands_in_chat);
    tcase_add_test(tests, an_admin_in_chat_is_answered_while_the_disk_fails);
}
