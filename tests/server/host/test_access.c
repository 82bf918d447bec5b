#include "base/map.h"
#include "base/text.h"
#include "server/host/access.h"
#include "server/host/access/password.h"
#include "server/host/dates.h"
#include "server/host/host_state.h"
#include "tests/server/host/operator.h"

static const Address HERE = ADDRESS_IPV4(127, 0, 0, 1, 1000);
static const Address FAR = ADDRESS_IPV4(192, 0, 2, 7, 1000);
static const Address FARTHER = ADDRESS_IPV4(198, 51, 100, 7, 1000);
static const uint8_t NEW_KEY[GATHER_KEY_SIZE] = {1, 2, 3};

#define LOGIN(...) ((GatherClientDef){.name = __VA_ARGS__})

static void expect_in(Sim *sim, GatherClientDef def, Address from) {
    const GatherEvent *refusal = operator_watch_join(sim, def, from);
    ck_assert_msg(!refusal, "%s was refused: %s", def.name, refusal ? refusal->text : "");
}

// Returns the sentence.
static const char *expect_out(Sim *sim, GatherClientDef def, Address from, const char *reason) {
    const GatherEvent *refusal = operator_watch_join(sim, def, from);
    ck_assert_msg(refusal, "%s was let in", def.name);
    ck_assert_str_eq(refusal->reason, reason);
    return refusal->text;
}

static KeyText new_key_text(void) {
    uint8_t public_key[GATHER_KEY_SIZE];
    gather_public_key(NEW_KEY, public_key);
    return accounts_key_text(public_key);
}

START_TEST(a_key_keeps_its_account_and_a_name_has_one_owner) {
    Sim *sim = sim_create(&(SimDef){0});
    expect_in(sim, LOGIN("Zoë Lee", .secret_key = NEW_KEY), HERE);
    operator_restart(sim);
    expect_out(sim, LOGIN("ZOE\u0308LEE"), HERE, "nameTaken");
    expect_out(sim, LOGIN("\x1b[2J"), HERE, "badName");
    expect_in(sim, LOGIN("Another", .secret_key = NEW_KEY), HERE);
    sim_command(sim, "/Accounts");
    ck_assert_double_eq(operator_number(sim, "total"), 1);
    ck_assert_str_eq(operator_text(sim, "accounts.0.name"), "Zoë Lee");
    sim_destroy(sim);
}
END_TEST

START_TEST(a_full_server_still_lets_a_player_replace_their_session) {
    Sim *sim = sim_create(&(SimDef){.settings = {"uMaxPlayerCount=1"}});
    SimPlayer *first = sim_join(sim, "Ann");
    expect_out(sim, LOGIN("Bob"), HERE, "full");
    operator_is_refused(sim, "/Inspect Bob", "there is no player Bob");
    expect_in(sim, LOGIN("Ann"), HERE);
    ck_assert_str_eq(sim_await(first, GATHER_EVENT_DISCONNECTED)->reason, "replaced");
    sim_command(sim, "/Set uMaxPlayerCount 2");
    expect_in(sim, LOGIN("Bob"), HERE);
    sim_destroy(sim);
}
END_TEST

START_TEST(guesses_of_the_password_are_limited_per_address) {
    Sim *sim = sim_create(&(SimDef){.settings = {"sPassword=open; sesame"}});
    ck_assert_str_eq(expect_out(sim, LOGIN("Ann"), FAR, "password"),
                     "This server needs a password.");
    for (int i = 0; i < GUESS_BURST; i++) {
        ck_assert_str_eq(expect_out(sim, LOGIN("Ann", .password = "open"), FAR, "password"),
                         "The password is wrong.");
    }
    const char *sentence =
        expect_out(sim, LOGIN("Ann", .password = "open; sesame"), FAR, "password");
    ASSERT_CONTAINS(sentence, "Too many");
    expect_in(sim, LOGIN("Bob", .password = "open; sesame"), FARTHER);
    expect_in(sim, LOGIN("Cy", .password = "open; sesame"), HERE);
    sim_run(sim, GUESS_INTERVAL_S * US_PER_S);
    expect_in(sim, LOGIN("Ann", .password = "open; sesame"), FAR);
    sim_destroy(sim);
}
END_TEST

START_TEST(connections_are_limited_per_address_but_not_on_loopback) {
    Sim *sim = sim_create(&(SimDef){.settings = {"uMaxPerAddress=1"}});
    expect_in(sim, LOGIN("A"), FAR);
    expect_out(sim, LOGIN("B"), FAR, "addressLimit");
    expect_in(sim, LOGIN("C"), FARTHER);
    expect_in(sim, LOGIN("D"), HERE);
    expect_in(sim, LOGIN("E"), HERE);
    sim_command(sim, "/Kick A");
    sim_run(sim, US_PER_S);
    expect_in(sim, LOGIN("B"), FAR);

    sim_command(sim, "/Kick B");
    sim_run(sim, US_PER_S);
    const char *sentence = expect_out(sim, LOGIN("F"), FAR, "addressLimit");
    ASSERT_CONTAINS(sentence, "Too many new players");
    expect_in(sim, LOGIN("A"), FAR);
    sim_destroy(sim);
}
END_TEST

START_TEST(logging_in_again_and_again_is_limited_per_address) {
    Sim *sim = sim_create(&(SimDef){.settings = {"uMaxPerAddress=2"}});
    for (int i = 0; i < 4; i++) {
        expect_in(sim, LOGIN("Ann"), FAR);
        expect_in(sim, LOGIN("Bob"), HERE);
    }
    const char *sentence = expect_out(sim, LOGIN("Ann"), FAR, "addressLimit");
    ASSERT_CONTAINS(sentence, "logged in too often");
    ck_assert_uint_eq(host_player_count(sim->host), 2);
    expect_in(sim, LOGIN("Bob"), HERE);
    sim_run(sim, LOGIN_INTERVAL_S * US_PER_S);
    expect_in(sim, LOGIN("Ann"), FAR);
    sim_destroy(sim);
}
END_TEST

START_TEST(an_ipv6_site_uses_up_only_its_own_rates) {
    Sim *sim = sim_create(&(SimDef){.settings = {"uMaxPerAddress=1"}});
    Address from = {{0x20, 0x01, 0x0d, 0xb8, 0, 1}, 1000};
    Map keys = {0};
    for (uint32_t subnet = 0; subnet <= UINT16_MAX; subnet++) {
        from.ip[6] = (uint8_t)(subnet >> 8);
        from.ip[7] = (uint8_t)subnet;
        map_put(&keys, &(uint64_t){network_bucket_key(from)}, sizeof(uint64_t), 0);
    }
    ck_assert_uint_eq(keys.count, 16);
    map_free(&keys);

    for (uint16_t slot = 100; slot < 100 + ADDRESSES_PER_SITE; slot++) {
        from.ip[7]--;
        TransportPeer peer = {.address = from};
        ck_assert_int_eq(access_connect(sim->host, slot, &peer).refusal, DISCONNECT_NONE);
    }
    from.ip[7]--;
    expect_out(sim, LOGIN("Ann"), from, "addressLimit");
    from.ip[5]++;
    expect_in(sim, LOGIN("Ann"), from);
    sim_destroy(sim);
}
END_TEST

START_TEST(half_open_connections_have_a_limit_of_their_own) {
    Sim *sim = sim_create(&(SimDef){.settings = {"uMaxHalfOpenPerAddress=2"}});
    expect_in(sim, LOGIN("Ann"), FAR);
    ck_assert_int_eq(access_connect(sim->host, 100, &(TransportPeer){.address = FAR}).refusal,
                     DISCONNECT_NONE);
    ck_assert_int_eq(access_connect(sim->host, 101, &(TransportPeer){.address = FAR}).refusal,
                     DISCONNECT_NONE);
    expect_out(sim, LOGIN("Bob"), FAR, "addressLimit");
    access_leave(sim->host, 100);
    expect_in(sim, LOGIN("Bob"), FAR);
    sim_destroy(sim);
}
END_TEST

START_TEST(a_ban_gives_its_reason_outlasts_a_crash_and_ends) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    sim_join(sim, "Bob");
    sim_command(sim, "/Ban Ann 2h cut down the old oak");
    sim_command(sim, "/Ban Bob forever 3 strikes");
    const GatherEvent *farewell = sim_await(ann, GATHER_EVENT_DISCONNECTED);
    ck_assert_str_eq(farewell->reason, "banned");
    ASSERT_CONTAINS(farewell->text, " UTC: cut down the old oak");
    operator_restart(sim);
    ck_assert_str_eq(expect_out(sim, LOGIN("Ann"), FAR, "banned"), farewell->text);
    sim->clock_step_s = 7200;
    expect_in(sim, LOGIN("Ann"), FAR);
    ck_assert_str_eq(expect_out(sim, LOGIN("Bob"), HERE, "banned"),
                     "You are banned from this server for ever: 3 strikes");
    ck_assert_int_eq(cJSON_GetArraySize(cJSON_GetObjectItem(sim_command(sim, "/Bans"), "bans")), 1);
    sim_command(sim, "/Unban bob");
    operator_is_refused(sim, "/Unban bob", "is not banned");
    operator_restart(sim);
    expect_in(sim, LOGIN("Bob"), HERE);
    sim_destroy(sim);
}
END_TEST

START_TEST(a_banned_network_is_put_out_and_kept_out) {
    Sim *sim = sim_create(&(SimDef){0});
    expect_in(sim, LOGIN("Ann"), FAR);
    expect_in(sim, LOGIN("Bob"), FARTHER);
    operator_is_refused(sim, "/BanAddress 0.0.0.0/0", "8 bits or more");
    operator_reads(sim, "/BanAddress 192.0.2.200/24 floods",
                   "192.0.2.0/24 for ever, and disconnected 1");
    operator_restart(sim);
    ck_assert_str_eq(expect_out(sim, LOGIN("Cy"), FAR, "banned"),
                     "Your address is banned from this server for ever: floods");
    expect_in(sim, LOGIN("Ann"), FARTHER);
    sim_command(sim, "/Unban 192.0.2.0/24");
    expect_in(sim, LOGIN("Cy"), FAR);
    sim_destroy(sim);
}
END_TEST

static Address ipv6(const char *text) {
    Address address;
    ck_assert(address_parse(text, &address));
    return address;
}

START_TEST(limits_and_bans_take_an_ipv6_subnet_for_one_address) {
    Sim *sim = sim_create(&(SimDef){.settings = {"Access:uMaxPerAddress=2"}});
    expect_in(sim, LOGIN("Ann"), ipv6("fd00:0:0:1::1"));
    expect_in(sim, LOGIN("Bob"), ipv6("fd00:0:0:1::2"));
    expect_out(sim, LOGIN("Cy"), ipv6("fd00:0:0:1:ffff::3"), "addressLimit");
    expect_in(sim, LOGIN("Cy"), ipv6("fd00:0:0:2::1"));
    operator_reads(sim, "/BanAddress fd00:0:0:1::1", "fd00:0:0:1::/64");
    sim_command(sim, "/BanAddress 192.0.2.7");
    operator_restart(sim);
    expect_out(sim, LOGIN("Di"), ipv6("fd00:0:0:1::9"), "banned");
    expect_out(sim, LOGIN("Di"), ipv6("::ffff:192.0.2.7"), "banned");
    expect_in(sim, LOGIN("Di"), ipv6("fd00:0:0:2::9"));
    sim_destroy(sim);
}
END_TEST

START_TEST(the_allow_list_takes_accounts_names_and_keys) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Ann");
    sim_join(sim, "Old");
    sim_command(sim, "/Set Access:bAllowListOnly true");
    sim_command(sim, "/Allow ann");
    sim_command(sim, "/Allow Bob Roy");
    const char *sentence = expect_out(sim, LOGIN("Cy", .secret_key = NEW_KEY), HERE, "notAllowed");
    ASSERT_CONTAINS(sentence, new_key_text().text);
    sim_command(sim, "/Allow %s", new_key_text().text);
    sim_command(sim, "/Allow Di");
    sim_command(sim, "/Disallow Di");
    operator_restart(sim);
    operator_reads(sim, "/Allowed", "Bob Roy (expected)");
    expect_out(sim, LOGIN("Old"), HERE, "notAllowed");
    expect_out(sim, LOGIN("Di"), HERE, "notAllowed");
    expect_in(sim, LOGIN("BOBROY"), HERE);
    expect_in(sim, LOGIN("Cy", .secret_key = NEW_KEY), HERE);
    SimPlayer *ann = sim_join(sim, "Ann");
    sim_command(sim, "/Disallow Ann");
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_DISCONNECTED)->reason, "notAllowed");
    sim_command(sim, "/Rename BOBROY Robert");
    expect_out(sim, LOGIN("Bob Roy"), HERE, "notAllowed");
    sim_destroy(sim);
}
END_TEST

static InviteCode make_invite(Sim *sim, const char *duration) {
    InviteCode code;
    sim_command(sim, "/Invite %s", duration);
    text_copy(code.text, sizeof code.text, operator_text(sim, "invite"));
    return code;
}

START_TEST(an_invite_lets_one_player_in_for_good) {
    Sim *sim = sim_create(&(SimDef){.settings = {"sPassword=x", "bAllowListOnly=true"}});
    InviteCode first = make_invite(sim, "");
    InviteCode second = make_invite(sim, "forever");
    InviteCode brief = make_invite(sim, "1h");
    InviteCode withdrawn = make_invite(sim, "");
    sim_command(sim, "/Uninvite %.4s", withdrawn.text);
    ASSERT_LACKS(buffer_text(&sim->log), first.text);
    operator_restart(sim);
    sim->clock_step_s = 3600;

    expect_out(sim, LOGIN(" ", .invite = first.text), HERE, "badName");
    expect_in(sim, LOGIN("Ann", .invite = first.text), HERE);
    expect_in(sim, LOGIN("Bob", .password = second.text), HERE);
    operator_restart(sim);
    const char *sentence = expect_out(sim, LOGIN("Cy", .invite = first.text), HERE, "password");
    ASSERT_CONTAINS(sentence, "invite is wrong, used or out of date");
    expect_out(sim, LOGIN("Cy", .invite = brief.text), HERE, "password");
    expect_out(sim, LOGIN("Cy", .invite = withdrawn.text, .password = "x"), HERE, "notAllowed");
    expect_in(sim, LOGIN("Ann"), HERE);
    operator_reads(sim, "/Invites", "No invite is open.");
    sim_destroy(sim);
}
END_TEST

START_TEST(a_character_moves_to_the_key_that_its_refusal_showed) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *old = sim_join(sim, "Ann");
    sim_join(sim, "Bob");
    const char *sentence = expect_out(sim, LOGIN("Ann", .secret_key = NEW_KEY), HERE, "nameTaken");
    ASSERT_CONTAINS(sentence, new_key_text().text);
    operator_is_refused(sim, "/Rekey Ann 1234", "64 hexadecimal digits");
    sim_command(sim, "/Rekey Ann %s", new_key_text().text);
    sim_await(old, GATHER_EVENT_DISCONNECTED);
    char line[128];
    text_format(line, sizeof line, "/Rekey Bob %s", new_key_text().text);
    operator_is_refused(sim, line, "already the key of Ann");
    operator_restart(sim);
    expect_out(sim, LOGIN("Ann"), HERE, "nameTaken");
    SimPlayer *anew = sim_connect(sim, LOGIN("Ann", .secret_key = NEW_KEY));
    ck_assert_uint_eq(sim_await(anew, GATHER_EVENT_JOINED)->player_id, old->id);
    sim_destroy(sim);
}
END_TEST

START_TEST(an_erased_account_leaves_nothing_and_its_id_is_not_reused) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Bob");
    uint32_t id = sim_join(sim, "Ann")->id;
    sim_command(sim, "/Give Ann logs");
    sim_command(sim, "/Mute Ann");
    operator_is_refused(sim, "/Erase Ann", "usage: /Erase NAME confirm");
    sim_command(sim, "/Erase Bob confirm");
    sim_command(sim, "/Erase Ann confirm");
    const char *const tables[] = {"accounts", "bans", "characters", "bag_items", "item_changes"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        ck_assert_msg(memory_store_count(sim->disk.store, tables[i]) == 0, "%s", tables[i]);
    }
    operator_reads(sim, "/Audit", "/Erase #2");
    ASSERT_LACKS(buffer_text(&sim->answer.text), "Ann");
    operator_restart(sim);
    ck_assert_uint_eq(sim_join(sim, "Ann")->id, id + 1);
    sim_destroy(sim);
}
END_TEST

START_TEST(while_the_disk_fails_only_known_players_get_in) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Ann");
    sim_command(sim, "/Kick Ann");
    sim_run(sim, US_PER_S);
    sim->disk.failing = true;
    sim_command(sim, "/Say hello");
    SIM_RUN_UNTIL(sim, sim->host->journal.failing);
    expect_out(sim, LOGIN("Bob"), HERE, "storage");
    expect_in(sim, LOGIN("Ann"), HERE);
    sim->disk.failing = false;
    SIM_RUN_UNTIL(sim, !sim->host->journal.failing);
    expect_in(sim, LOGIN("Bob"), HERE);
    sim_destroy(sim);
}
END_TEST

START_TEST(a_login_that_waits_for_its_password_check_keeps_its_avatar) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_command(sim, "/Set GameServer:sPassword open-sesame");
    SimPlayer *ann = sim_connect(sim, LOGIN("Ann", .password = "open-sesame", .avatar = "fox"));
    sim_await(ann, GATHER_EVENT_SYNCED);
    ck_assert_str_eq(gather_self(ann->client)->avatar, "fox");
    sim_destroy(sim);
}
END_TEST

START_TEST(a_look_alike_is_refused_but_an_account_keeps_its_name) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Cara");
    sim_join(sim, "Bob");
    ASSERT_CONTAINS(expect_out(sim, LOGIN("\u0421ara"), HERE, "nameTaken"), "looks too much like");
    expect_out(sim, LOGIN("Server"), HERE, "badName");
    expect_in(sim, LOGIN("Анна"), HERE);
    operator_is_refused(sim, "/Rename Bob \u0421ara", "looks too much like");
    operator_is_refused(sim, "/Rename Bob Admin", "staff");
    operator_is_refused(sim, "/Allow \u0421ara", "looks too much like");
    sim_command(sim, "/Rename Bob B0B");
    sim_command(sim, "/Rename B0B Rob");
    expect_in(sim, LOGIN("B0b"), HERE);

    // As a world from before the check may have them.
    uint8_t key[GATHER_KEY_SIZE];
    gather_public_key(NEW_KEY, key);
    Accounts *accounts = sim->host->accounts;
    accounts_unload(accounts,
                    accounts_add(accounts, accounts_take_id(accounts), key, "", "Admin", 0));
    accounts_unload(
        accounts, accounts_add(accounts, accounts_take_id(accounts), NEW_KEY, "", "\u0421ara", 0));
    sim_command(sim, "/Erase Cara confirm");
    operator_restart(sim);
    expect_in(sim, LOGIN("Admin", .secret_key = NEW_KEY), HERE);
    operator_reads(sim, "/Accounts", "\u0421ara");
    expect_out(sim, LOGIN("Cara"), HERE, "nameTaken");
    sim_destroy(sim);
}
END_TEST

START_TEST(a_password_admits_in_any_unicode_form_stored_or_not) {
    Sim *sim = sim_create(&(SimDef){.settings = {"sPassword=caf\u00e9"}});
    expect_in(sim, LOGIN("Ann", .password = "cafe\u0301"), FAR);
    sim_command(sim, "/Set sPassword Zoe\u0308 1");
    ASSERT_LACKS(memory_store_text(sim->disk.store, "settings", 0, "value"), "Zo");
    operator_restart(sim);
    expect_out(sim, LOGIN("Ann", .password = "caf\u00e9"), FAR, "password");
    expect_out(sim, LOGIN("Ann", .password = sim->settings.password), FAR, "password");
    expect_in(sim, LOGIN("Ann", .password = "Zo\u00eb \uff11"), FAR);
    expect_in(sim, LOGIN("Bob", .password = "Zoe\u0308 1"), FAR);
    expect_out(sim, LOGIN("Bob", .password = "Zoe 1"), FAR, "password");
    sim_command(sim, "/Set sPassword \"\"");
    operator_restart(sim);
    expect_in(sim, LOGIN("Cy"), FAR);
    sim_destroy(sim);
}
END_TEST

START_TEST(a_changed_password_wins_over_a_stored_one_but_a_missing_one_does_not) {
    Sim *sim = sim_create(&(SimDef){.settings = {"sPassword=first"}});
    sim_command(sim, "/Set sPassword stored");
    sim->def.settings[0] = NULL;
    sim_command(sim, "/Reload");
    operator_restart(sim);
    expect_out(sim, LOGIN("Ann"), FAR, "password");
    sim->def.settings[0] = "sPassword=second";
    operator_restart(sim);
    expect_out(sim, LOGIN("Ann", .password = "stored"), FAR, "password");
    expect_in(sim, LOGIN("Ann", .password = "second"), FAR);

    sim_command(sim, "/Set sPassword stored");
    sim->def.settings[0] = "sPassword=third";
    operator_reads(sim, "/Reload", "the stored one is forgotten");
    expect_out(sim, LOGIN("Ann", .password = "stored"), FAR, "password");
    expect_in(sim, LOGIN("Ann", .password = "third"), FAR);
    ck_assert_uint_eq(memory_store_count(sim->disk.store, "settings"), 0);
    sim_destroy(sim);
}
END_TEST

static struct {
    JobStep *work;
    JobStep *done;
    void *request;
    int count;
} held_job;

static void hold_job(void *context, JobStep *work, JobStep *done, void *request) {
    (void)context;
    held_job.work = work;
    held_job.done = done;
    held_job.request = request;
    held_job.count++;
}

START_TEST(a_crowd_waits_for_one_slow_check_while_the_server_goes_on) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_command(sim, "/Set sPassword open");
    sim->host->services.run_job = hold_job;
    SimPlayer *crowd[4 * GUESS_BURST];
    char names[COUNT_OF(crowd)][8];
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        text_format(names[i], sizeof names[i], "bot%zu", i);
        crowd[i] = sim_connect(sim, LOGIN(names[i], .password = "open"));
    }
    sim_run(sim, US_PER_S);
    sim_command(sim, "/Status");
    ck_assert_uint_eq(host_player_count(sim->host), 0);
    held_job.work(held_job.request);
    held_job.done(held_job.request);
    sim_command(sim, "/Status");
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        sim_await(crowd[i], GATHER_EVENT_JOINED);
    }
    expect_out(sim, LOGIN("Eve", .password = "shut"), FAR, "password");
    ck_assert_int_eq(held_job.count, 1);
    sim_destroy(sim);
}
END_TEST

START_TEST(guesses_from_loopback_are_slowed_and_honest_players_still_get_in) {
    Sim *sim = sim_create(&(SimDef){.settings = {"sPassword=open"}});
    expect_in(sim, LOGIN("Ann", .password = "open"), HERE);
    uint64_t start_us = sim->host->now_us;
    const char *sentence = "";
    for (int i = 0; i < GUESS_BURST + 20; i++) {
        char name[8];
        text_format(name, sizeof name, "Eve%d", i);
        sentence = expect_out(sim, LOGIN(name, .password = name), HERE, "password");
    }
    ck_assert_uint_ge(sim->host->now_us - start_us, 20 * US_PER_S * LOOPBACK_GUESS_INTERVAL_S);
    ASSERT_CONTAINS(sentence, "Too many");
    expect_in(sim, LOGIN("Newcomer", .password = "open"), HERE);

    // More at once than can be checked in time: those are not told, and Ann does not queue.
    SimPlayer *last = NULL;
    for (int i = 0; i < 20; i++) {
        last = sim_connect(sim, LOGIN("Eve", .password = "shut"));
    }
    sim_run(sim, US_PER_S);
    start_us = sim->host->now_us;
    expect_in(sim, LOGIN("Ann", .password = "open"), HERE);
    ck_assert_uint_lt(sim->host->now_us - start_us, US_PER_S);
    ASSERT_LACKS(sim_await(last, GATHER_EVENT_DISCONNECTED)->text, "is wrong");
    sim_destroy(sim);
}
END_TEST

static void note_answer(void *caller, const ConsoleAnswer *answer) {
    *(int *)caller = answer->ok;
}

static bool moderator_runs(Sim *sim, const SimPlayer *moderator, const char *line) {
    int ok = -1;
    ConsoleCall call = {.actor = {ROLE_MODERATOR, moderator->id},
                        .line = line,
                        .answer = note_answer,
                        .caller = &ok};
    text_copy(call.actor.name, sizeof call.actor.name,
              accounts_name(sim->host->accounts, moderator->id));
    console_run(sim->host, &call);
    sim_command(sim, "/Bans");
    SIM_RUN_UNTIL(sim, ok >= 0);
    return ok;
}

START_TEST(every_ban_mute_and_invite_says_when_it_ends_or_is_refused) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Ann");
    const char *const commands[] = {"/Ban Ann", "/Mute Ann", "/BanAddress 192.0.2.7", "/Invite"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char line[64];
        text_format(line, sizeof line, "%s 24", commands[i]);
        operator_is_refused(sim, line, "DURATION");
        sim_command(sim, "%s 7 days", commands[i]);
        ck_assert_double_eq_tol(operator_number(sim, "until"),
                                (double)(sim->host->unix_s + 7 * S_PER_DAY), 2);
        text_format(line, sizeof line, "%s 1mo", commands[i]);
        operator_reads(sim, line, " UTC");
        text_format(line, sizeof line, "%s forever", commands[i]);
        operator_reads(sim, line, " for ever");
    }
    operator_is_refused(sim, "/Ban Ann \"7d spam\"", "quotes");
    operator_is_refused(sim, "/Quit 1M", "SECONDS");
    operator_is_refused(sim, "/Quit soon", "SECONDS");
    operator_reads(sim, "/Quit 5min", "5m 0s");
    sim_destroy(sim);
}
END_TEST

START_TEST(a_stronger_ban_or_mute_is_never_replaced_in_silence) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *moderator = sim_join(sim, "Mo");
    sim_join(sim, "Ann");
    sim_command(sim, "/Ban Ann");
    sim_command(sim, "/Mute Ann 1h");
    operator_restart(sim);
    ck_assert(!moderator_runs(sim, moderator, "/Ban Ann 1s"));
    ck_assert(!moderator_runs(sim, moderator, "/Unban Ann"));
    ck_assert(!moderator_runs(sim, moderator, "/Mute Ann 1s"));
    ck_assert(moderator_runs(sim, moderator, "/Mute Ann 2h"));
    ck_assert(!moderator_runs(sim, moderator, "/Unmute Ann"));
    sim_run(sim, 2 * US_PER_S);
    expect_out(sim, LOGIN("Ann"), HERE, "banned");
    operator_reads(sim, "/Ban Ann 1s", "replaces a longer ban");
    sim_run(sim, 2 * US_PER_S);
    expect_in(sim, LOGIN("Ann"), HERE);
    ck_assert(moderator_runs(sim, moderator, "/Ban Ann"));
    ck_assert(moderator_runs(sim, moderator, "/Unban Ann"));
    sim_destroy(sim);
}
END_TEST

START_TEST(a_clock_that_is_ahead_deletes_nothing_and_stretches_nothing) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_join(sim, "Ann");
    sim_join(sim, "Bob");
    sim_command(sim, "/Ban Ann 30d");
    sim_command(sim, "/Mute Bob 30d");
    InviteCode invite = make_invite(sim, "");
    sim->clock_step_s = 730 * S_PER_DAY;
    operator_restart(sim);
    sim_command(sim, "/Ban Bob 10s");
    sim_command(sim, "/Ban Ann 10s");
    InviteCode brief = make_invite(sim, "10s");
    sim->clock_step_s = 0;
    operator_restart(sim);
    expect_out(sim, LOGIN("Bob"), HERE, "banned");
    sim_run(sim, 11 * US_PER_S);
    expect_in(sim, LOGIN("Bob"), HERE);
    expect_out(sim, LOGIN("Ann"), HERE, "banned");
    operator_reads(sim, "/Inspect Bob", "muted until");
    sim_command(sim, "/Set bAllowListOnly true");
    expect_out(sim, LOGIN("Cy", .invite = brief.text), HERE, "notAllowed");
    expect_in(sim, LOGIN("Cy", .invite = invite.text), HERE);
    sim_destroy(sim);
}
END_TEST

START_TEST(a_full_list_of_bans_gives_up_the_one_that_ended_first) {
    Journal journal = {0};
    Bans bans = {.journal = &journal};
    for (int64_t id = 2 * (int64_t)BANS_MAX; id > 0; id--) {
        ARRAY_PUSH(&bans.list, (Ban){.player_id = id, .until_s = id});
    }
    Ban ban = {.player_id = UINT32_MAX, .since_s = BANS_MAX, .until_s = FOREVER_S};
    ck_assert(!bans_add(&bans, ban, 0, NULL));
    ban.since_s = 730 * S_PER_DAY; // by which all have ended
    ck_assert(bans_add(&bans, ban, 0, NULL));
    ck_assert_uint_eq(bans.list.count, 2 * (size_t)BANS_MAX);
    ck_assert_ptr_null(bans_of_player(&bans, BAN_JOINING, 1, 0));
    ck_assert_ptr_nonnull(bans_of_player(&bans, BAN_JOINING, 2, 0));
    bans_free(&bans);
    journal_free(&journal);
}
END_TEST

START_TEST(erasing_keeps_the_ban_and_leaves_no_name_anywhere) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_command(sim, "/Allow Zelda Fitz");
    SimPlayer *zelda = sim_join(sim, "Zelda Fitz");
    sim_join(sim, "Bob");
    ck_assert(moderator_runs(sim, zelda, "/Ban Bob 1d was rude to zelda fitz"));
    sim_command(sim, "/Rename Zelda Fitz Quentin");
    sim_command(sim, "/Say QUENTIN is leaving");
    sim_command(sim, "/Ban Quentin 1d Quentin cheats");
    operator_reads(sim, "/Erase Quentin confirm", "stays banned until");
    operator_restart(sim);
    const char *const lists[] = {"/Audit", "/Bans", "/Export Bob"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        operator_reads(sim, lists[i], "was rude to #1");
        const char *text = buffer_text(&sim->answer.text);
        ck_assert_msg(!strcasestr(text, "zelda") && !strcasestr(text, "quentin"), "%s", text);
    }
    expect_out(sim, LOGIN("Zelda Fitz"), FAR, "banned");
    expect_in(sim, LOGIN("Quentin"), FAR);
    sim_command(sim, "/Unban #1");
    expect_in(sim, LOGIN("Zelda Fitz"), FAR);
    sim_destroy(sim);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_key_keeps_its_account_and_a_name_has_one_owner);
    tcase_add_test(tests, a_full_server_still_lets_a_player_replace_their_session);
    tcase_add_test(tests, guesses_of_the_password_are_limited_per_address);
    tcase_add_test(tests, connections_are_limited_per_address_but_not_on_loopback);
    tcase_add_test(tests, logging_in_again_and_again_is_limited_per_address);
    tcase_add_test(tests, an_ipv6_site_uses_up_only_its_own_rates);
    tcase_add_test(tests, half_open_connections_have_a_limit_of_their_own);
    tcase_add_test(tests, a_ban_gives_its_reason_outlasts_a_crash_and_ends);
    tcase_add_test(tests, a_banned_network_is_put_out_and_kept_out);
    tcase_add_test(tests, limits_and_bans_take_an_ipv6_subnet_for_one_address);
    tcase_add_test(tests, the_allow_list_takes_accounts_names_and_keys);
    tcase_add_test(tests, an_invite_lets_one_player_in_for_good);
    tcase_add_test(tests, a_character_moves_to_the_key_that_its_refusal_showed);
    tcase_add_test(tests, an_erased_account_leaves_nothing_and_its_id_is_not_reused);
    tcase_add_test(tests, while_the_disk_fails_only_known_players_get_in);
    tcase_add_test(tests, a_login_that_waits_for_its_password_check_keeps_its_avatar);
    tcase_add_test(tests, a_look_alike_is_refused_but_an_account_keeps_its_name);
    tcase_add_test(tests, a_password_admits_in_any_unicode_form_stored_or_not);
    tcase_add_test(tests, a_changed_password_wins_over_a_stored_one_but_a_missing_one_does_not);
    tcase_add_test(tests, a_crowd_waits_for_one_slow_check_while_the_server_goes_on);
    tcase_add_test(tests, guesses_from_loopback_are_slowed_and_honest_players_still_get_in);
    tcase_add_test(tests, every_ban_mute_and_invite_says_when_it_ends_or_is_refused);
    tcase_add_test(tests, a_stronger_ban_or_mute_is_never_replaced_in_silence);
    tcase_add_test(tests, a_clock_that_is_ahead_deletes_nothing_and_stretches_nothing);
    tcase_add_test(tests, a_full_list_of_bans_gives_up_the_one_that_ended_first);
    tcase_add_test(tests, erasing_keeps_the_ban_and_leaves_no_name_anywhere);
}
