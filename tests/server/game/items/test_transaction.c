#include "base/text.h"
#include "server/game/game_parts.h"
#include "tests/server/game/content/worlds.h"
#include "tests/server/game/support/audit.h"
#include "tests/support/suite.h"

#include <string.h>

// An open transaction in the meadow.
typedef struct {
    Trial *trial;
    Transaction *transaction;
    Character *ann;
    Character *bob;
} Deal;

static Deal begin(Trial *trial) {
    Game *game = trial->game;
    transaction_begin(game->transaction, "test");
    return (Deal){trial, game->transaction, roster_find(&game->roster, ANN + 1),
                  roster_find(&game->roster, BOB + 1)};
}

static Stack stack_of(const Deal *deal, const char *item, uint32_t quantity) {
    return (Stack){trial_number(deal->trial, CONTENT_ITEMS, item), quantity};
}

static bool hand_over(const Deal *deal, const char *item, uint32_t quantity, Character *from,
                      Character *to) {
    return transaction_move(deal->transaction, stack_of(deal, item, quantity), in_bag(from),
                            in_bag(to), CAUSE_TRADE);
}

// Returns the word of the refusal, or "". A refusal must have stored nothing.
static const char *commit(const Deal *deal) {
    CommitNumber before = journal_latest(&deal->trial->journal);
    RefusalReason reason = transaction_commit(deal->transaction).reason;
    REQUIRE(!reason || journal_latest(&deal->trial->journal) == before);
    trial_settle(deal->trial);
    return refusal_word(reason);
}

static void require_row(const Trial *trial, size_t from_end, const char *expected) {
    const MemoryStore *store = trial->store;
    size_t row = memory_store_count(store, "item_changes") - from_end;
    char text[256];
    text_format(text, sizeof text, "%d %s %s>%s %d",
                (int)memory_store_integer(store, "item_changes", row, "player_id"),
                memory_store_text(store, "item_changes", row, "item"),
                memory_store_text(store, "item_changes", row, "source"),
                memory_store_text(store, "item_changes", row, "destination"),
                (int)memory_store_integer(store, "item_changes", row, "other_player_id"));
    ck_assert_str_eq(text, expected);
}

START_TEST(two_full_bags_can_swap_and_the_ledger_names_both) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "logs", BAG_SIZE_DEFAULT);
    trial_give(trial, BOB, "fish", BAG_SIZE_DEFAULT);
    Deal deal = begin(trial);
    hand_over(&deal, "logs", 3, deal.ann, deal.bob);
    ck_assert_int_eq(transaction_check(deal.transaction).reason, REFUSAL_BAG_FULL);
    ck_assert_ptr_eq(transaction_refused_for(deal.transaction), deal.bob);
    hand_over(&deal, "fish", 3, deal.bob, deal.ann);
    ck_assert_str_eq(commit(&deal), "");
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "fish"), 3);
    ck_assert_uint_eq(trial_in_bag(trial, BOB, "logs"), 3);
    require_row(trial, 4, "1 logs bag>player 2");
    require_row(trial, 3, "2 logs player>bag 1");
    audit_ledger(trial, &(LedgerReplay){0});
    trial_destroy(trial);
}
END_TEST

START_TEST(one_refused_step_spoils_all_and_nobody_hears) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "logs", 2);
    trial_drop(trial, ANN, "logs", 1);
    int64_t room = trial->room[ANN];
    Deal deal = begin(trial);
    Pile *pile = ground_oldest(&trial->game->ground);
    transaction_move(deal.transaction, pile->stack, in_pile(pile), in_bag(deal.bob), CAUSE_PICK_UP);
    transaction_gain_xp(deal.transaction, deal.ann, 1, 5000);
    transaction_set_value(deal.transaction, NULL, "day", "2");
    ck_assert(hand_over(&deal, "logs", 1, deal.ann, deal.bob));
    ck_assert(!hand_over(&deal, "logs", 1, deal.ann, deal.bob));
    ck_assert(!hand_over(&deal, "logs", 1, deal.bob, deal.ann));
    ck_assert_str_eq(commit(&deal), "notHeld");
    ck_assert_ptr_eq(transaction_refused_for(deal.transaction), deal.ann);
    ck_assert_int_eq(trial->room[ANN], room);
    ck_assert_str_eq(trial_pick_up(trial, BOB, 1), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_pile_is_taken_once_and_is_not_crowded_out_while_it_is) {
    Trial *trial = trial_create(meadow_load(), 1);
    Deal deal = begin(trial);
    for (int i = 0; i < GROUND_PILES_PER_PLAYER_MAX; i++) {
        transaction_give(deal.transaction, stack_of(&deal, "gem", 1), at_feet(deal.ann),
                         CAUSE_GIVE);
    }
    ck_assert_str_eq(commit(&deal), "");

    deal = begin(trial);
    Pile *pile = ground_oldest(&trial->game->ground);
    transaction_give(deal.transaction, pile->stack, at_feet(deal.ann), CAUSE_GIVE);
    transaction_move(deal.transaction, pile->stack, in_pile(pile), in_bag(deal.bob), CAUSE_PICK_UP);
    Savepoint once = transaction_savepoint(deal.transaction);
    transaction_move(deal.transaction, pile->stack, in_pile(pile), in_bag(deal.ann), CAUSE_PICK_UP);
    ck_assert_int_eq(transaction_check_or_undo(deal.transaction, once).reason,
                     REFUSAL_NO_GROUND_ITEM);
    transaction_give(deal.transaction, pile->stack, on_ground(1, trial_at(1, 1)), CAUSE_GIVE);
    ck_assert_str_eq(commit(&deal), "");
    ck_assert_uint_eq(trial_in_bag(trial, BOB, "gem"), 1);
    ck_assert_uint_eq(trial_ledger_count(trial, "crowdedOut"), 0);
    audit_ledger(trial, &(LedgerReplay){0});
    audit_views(trial);
    trial_destroy(trial);
}
END_TEST

START_TEST(gains_of_experience_are_told_as_one) {
    Trial *trial = trial_create(meadow_load(), 1);
    uint32_t mining = trial_number(trial, CONTENT_SKILLS, "mining");
    Deal deal = begin(trial);
    transaction_gain_xp(deal.transaction, deal.ann, mining, 830);
    ck_assert_uint_eq(transaction_skill(deal.transaction, deal.ann, mining).level, 2);
    transaction_gain_xp(deal.transaction, deal.ann, mining, 910);
    ck_assert_uint_eq(character_skill(&trial->game->env, deal.ann, mining).level, 1);
    ck_assert_str_eq(commit(&deal), "");
    ck_assert_uint_eq(trial_skill(trial, ANN, "mining").level, 3);
    ck_assert_uint_eq(trial->views[ANN].counts[MESSAGE_XP_GAINED], 1);
    ck_assert_uint_eq(trial->views[BOB].counts[MESSAGE_LEVEL_GAINED], 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(whatever_takes_the_tool_ends_the_session) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_pickaxe", 1);
    trial_gather(trial, ANN, MEADOW_ROCK);
    Deal deal = begin(trial);
    hand_over(&deal, "bronze_pickaxe", 1, deal.ann, deal.bob);
    ck_assert_str_eq(commit(&deal), "");
    ck_assert_str_eq(trial->views[ANN].stop_reason, "noTool");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_failing_disk_refuses_changes_but_not_reading_or_a_starter_kit) {
    Trial *trial = trial_create(world_default(), 1);
    trial->journal.failing = true;
    Deal deal = begin(trial);
    ck_assert_ptr_null(transaction_value(deal.transaction, deal.ann, "quest"));
    ck_assert_str_eq(commit(&deal), "");
    deal = begin(trial);
    transaction_set_value(deal.transaction, deal.ann, "quest", "1");
    ck_assert_str_eq(commit(&deal), "storage");
    trial_join(trial, CAT);
    ck_assert_uint_eq(trial_in_bag(trial, CAT, "bronze_hatchet"), 1);
    trial_destroy(trial);
}
END_TEST

static const char *set_values(Trial *trial, bool of_world, int first, int count, const char *text) {
    Deal deal = begin(trial);
    for (int i = first; i < first + count; i++) {
        char name[16];
        text_format(name, sizeof name, "v%05d", i);
        transaction_set_value(deal.transaction, of_world ? NULL : deal.ann, name, text);
    }
    return commit(&deal);
}

START_TEST(values_have_limits_of_size_and_number) {
    Trial *trial = trial_create(meadow_load(), 1);
    char text[VALUE_LENGTH_MAX + 2] = {0};
    memset(text, 'x', VALUE_LENGTH_MAX + 1);
    ck_assert_str_eq(set_values(trial, false, 0, 1, text), "limit");
    ck_assert_str_eq(set_values(trial, false, 0, 1, "\xff"), "limit");
    ck_assert(stored_values_check("", "").reason && stored_values_check("a\n", "").reason);
    ck_assert(stored_values_check(text + VALUE_LENGTH_MAX - VALUE_NAME_LENGTH_MAX, "").reason);
    ck_assert_str_eq(set_values(trial, false, 0, PLAYER_VALUES_MAX, text + 1), "");
    ck_assert_str_eq(set_values(trial, false, PLAYER_VALUES_MAX, 1, ""), "limit");

    // The number, like room in a bag, is judged at the end.
    Deal deal = begin(trial);
    transaction_set_value(deal.transaction, deal.ann, "new", "");
    transaction_set_value(deal.transaction, deal.ann, "v00007", NULL);
    ck_assert_str_eq(commit(&deal), "");

    ck_assert_str_eq(set_values(trial, true, 0, TRANSACTION_BALANCES_MAX + 1, "1"), "limit");
    ck_assert_str_eq(set_values(trial, true, 0, 1, "1"), "");
    trial_restart(trial, meadow_load());
    deal = begin(trial);
    ck_assert_str_eq(transaction_value(deal.transaction, deal.ann, "v00000"), text + 1);
    ck_assert_str_eq(transaction_value(deal.transaction, deal.ann, "new"), "");
    ck_assert_str_eq(transaction_value(deal.transaction, NULL, "v00000"), "1");
    ck_assert_ptr_null(transaction_value(deal.transaction, deal.ann, "v00007"));
    ck_assert_ptr_null(transaction_value(deal.transaction, deal.bob, "v00000"));
    transaction_abort(deal.transaction);

    CharacterReport report;
    ck_assert(admin_inspect(trial->game, ANN + 1, &report, NULL));
    ck_assert_uint_eq(report.values.count, PLAYER_VALUES_MAX);
    ck_assert_str_eq(report.values.items[0].name, "new");
    admin_free_report(&report);

    ck_assert(admin_erase(trial->game, ANN + 1, NULL));
    trial_settle(trial);
    ck_assert_uint_eq(memory_store_count(trial->store, "world_values"), 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(thousands_of_players_change_at_once_up_to_the_limit_on_steps) {
    Trial *trial = trial_create(meadow_load(), 1);
    Roster *roster = &trial->game->roster;
    Deal deal = begin(trial);
    Stack bait = stack_of(&deal, "bait", 1);
    for (uint32_t id = 100; id < 100 + TRANSACTION_STEPS_MAX; id++) {
        REQUIRE(
            transaction_give(deal.transaction, bait, in_bag(roster_add(roster, id)), CAUSE_GIVE));
    }
    Savepoint full = transaction_savepoint(deal.transaction);
    transaction_give(deal.transaction, bait, in_bag(deal.ann), CAUSE_GIVE);
    ck_assert_int_eq(transaction_check_or_undo(deal.transaction, full).reason, REFUSAL_LIMIT);
    ck_assert_int_eq(transaction_commit(deal.transaction).reason, REFUSAL_NONE);
    ck_assert_int_eq(bag_count(&roster_find(roster, 5000)->inventory.bag, bait.item), 1);
    trial_destroy(trial);
}
END_TEST

// --- Random transactions, against a model that only counts. The loop's index is the seed. ---

enum {
    SEEDS = 8,
    ROUNDS = 400,
    PLAYERS = 3, // Cat is offline
    PLACES = 3,  // bag, bank and the weapon slot
    NAMES = 3
};

static const struct {
    const char *id;
    int64_t stack_max;
} ITEMS[] = {{"logs", 1}, {"sword", 1}, {"arrows", 100}, {"bait", QUANTITY_MAX}};
static const char *const VALUE_NAMES[NAMES] = {"b", "a", "c"};
static const char *const TEXTS[] = {NULL, "", "1", "déjà"};

typedef struct {
    int64_t items[PLAYERS][PLACES][COUNT_OF(ITEMS)];
    int64_t xp[PLAYERS];
    uint32_t values[PLAYERS + 1][NAMES]; // indices into TEXTS; the world's last
    bool spoiled;
} Model;

typedef struct {
    Trial *trial;
    Random random;
    Model model;
} Play;

static Character *player(const Play *play, uint32_t index) {
    return index < PLAYERS ? roster_find(&play->trial->game->roster, index + 1) : NULL;
}

static Location place_of(const Play *play, uint32_t owner, uint32_t place) {
    Character *character = player(play, owner);
    return place == 0   ? in_bag(character)
           : place == 1 ? in_bank(character)
                        : in_equipment(character, GATHER_SLOT_WEAPON);
}

static uint32_t below(Play *play, uint32_t bound) {
    return random_below(&play->random, bound);
}

static bool fits(const Model *model) {
    bool fit = !model->spoiled;
    for (size_t owner = 0; owner < PLAYERS; owner++) {
        int64_t cells = 0;
        int64_t weapons = 0;
        for (size_t i = 0; i < COUNT_OF(ITEMS); i++) {
            int64_t carried = model->items[owner][0][i];
            int64_t wielded = model->items[owner][2][i];
            cells += ITEMS[i].stack_max == 1 ? carried : carried > 0;
            weapons += wielded > 0;
            fit &= (ITEMS[i].stack_max == 1 || carried <= ITEMS[i].stack_max) &&
                   wielded <= ITEMS[i].stack_max && model->items[owner][1][i] <= QUANTITY_MAX;
        }
        fit &= cells <= BAG_SIZE_DEFAULT && weapons <= 1;
    }
    return fit;
}

static void move_at_random(Play *play, Transaction *transaction) {
    static const uint32_t QUANTITIES[] = {1, 1, 1, 1, 2, 3, 9, 14, 60, QUANTITY_MAX};
    static const uint32_t PLACE_ODDS[] = {0, 0, 0, 0, 1, 1, 2};
    uint32_t item = below(play, COUNT_OF(ITEMS));
    Stack stack = {trial_number(play->trial, CONTENT_ITEMS, ITEMS[item].id),
                   QUANTITIES[below(play, COUNT_OF(QUANTITIES))]};
    uint32_t owners[2] = {below(play, PLAYERS), below(play, PLAYERS)};
    uint32_t places[2] = {PLACE_ODDS[below(play, 7)], PLACE_ODDS[below(play, 7)]};
    int64_t *from = &play->model.items[owners[0]][places[0]][item];
    int64_t *to = &play->model.items[owners[1]][places[1]][item];
    Location source = place_of(play, owners[0], places[0]);
    Location destination = place_of(play, owners[1], places[1]);

    uint32_t choice = *from == 0 && below(play, 20) > 0 ? 0 : below(play, 5);
    if (choice > 0 && *from > 0 && below(play, 20) > 0) {
        stack.quantity = (uint32_t)MIN_OF(stack.quantity, *from);
    }
    play->model.spoiled |= choice > 0 && *from < stack.quantity;
    bool sound = choice == 0 ? transaction_give(transaction, stack, destination, CAUSE_GIVE)
                 : choice == 1
                     ? transaction_take(transaction, stack, source, CAUSE_TAKE)
                     : transaction_move(transaction, stack, source, destination, CAUSE_TRADE);
    REQUIRE(sound == !play->model.spoiled);
    *from -= sound && choice != 0 ? stack.quantity : 0;
    *to += sound && choice != 1 ? stack.quantity : 0;
}

static void step_at_random(Play *play, Transaction *transaction) {
    uint32_t choice = below(play, 8);
    if (choice == 0) {
        uint32_t owner = below(play, PLAYERS);
        uint32_t gain = below(play, 2) ? below(play, 900) : below(play, 200000000);
        if (transaction_gain_xp(transaction, player(play, owner), 1, gain)) {
            play->model.xp[owner] = MIN_OF(play->model.xp[owner] + gain, XP_TENTHS_MAX);
        }
    } else if (choice == 1) {
        uint32_t owner = below(play, PLAYERS + 1);
        uint32_t name = below(play, NAMES);
        uint32_t text = below(play, COUNT_OF(TEXTS));
        if (transaction_set_value(transaction, player(play, owner), VALUE_NAMES[name],
                                  TEXTS[text])) {
            play->model.values[owner][name] = text;
        }
    } else {
        move_at_random(play, transaction);
    }
}

static void require_as_modelled(const Play *play, const Transaction *transaction) {
    const Model *model = &play->model;
    for (uint32_t owner = 0; owner <= PLAYERS; owner++) {
        for (size_t name = 0; name < NAMES; name++) {
            const char *text =
                transaction_value(transaction, player(play, owner), VALUE_NAMES[name]);
            const char *expected = TEXTS[model->values[owner][name]];
            REQUIRE(text && expected ? strcmp(text, expected) == 0 : text == expected);
        }
    }
    for (uint32_t owner = 0; owner < PLAYERS; owner++) {
        REQUIRE(transaction_skill(transaction, player(play, owner), 1).xp_tenths ==
                model->xp[owner]);
        for (uint32_t at = 0; at < PLACES * COUNT_OF(ITEMS); at++) {
            uint32_t item = trial_number(play->trial, CONTENT_ITEMS, ITEMS[at / PLACES].id);
            REQUIRE(
                (int64_t)transaction_count(transaction, item, place_of(play, owner, at % PLACES)) ==
                model->items[owner][at % PLACES][at / PLACES]);
        }
    }
}

// Each player's own rows of the ledger explain all that they have.
static void require_ledger(const Play *play, LedgerReplay *replay) {
    audit_replay(play->trial, replay);
    for (uint32_t owner = 0; owner < PLAYERS; owner++) {
        for (size_t i = 0; i < COUNT_OF(ITEMS); i++) {
            uint32_t item = trial_number(play->trial, CONTENT_ITEMS, ITEMS[i].id);
            int64_t unexplained = 0;
            for (size_t place = 0; place < PLACES; place++) {
                unexplained += play->model.items[owner][place][i] -
                               replay->holdings.counts[PLACES * owner + place][item];
            }
            REQUIRE(unexplained == 0);
        }
    }
}

// Returns whether it was committed.
static bool transact_at_random(Play *play) {
    Deal deal = begin(play->trial);
    Model before = play->model;
    require_as_modelled(play, deal.transaction);
    for (uint32_t groups = 1 + below(play, 3); groups > 0; groups--) {
        Savepoint savepoint = transaction_savepoint(deal.transaction);
        Model saved = play->model;
        for (uint32_t steps = 1 + below(play, 3); steps > 0; steps--) {
            step_at_random(play, deal.transaction);
        }
        if (below(play, 2) == 0) {
            bool kept = !transaction_check_or_undo(deal.transaction, savepoint).reason;
            REQUIRE(kept == fits(&play->model));
            play->model = kept ? play->model : saved;
        }
        if (!play->model.spoiled) {
            require_as_modelled(play, deal.transaction);
        }
    }
    bool committed = commit(&deal)[0] == '\0';
    REQUIRE(committed == fits(&play->model));
    play->model = committed ? play->model : before;
    return committed;
}

START_TEST(random_transactions_do_all_that_a_model_says_or_nothing) {
    Play play = {.trial = trial_create(meadow_load(), 1), .random = {(uint64_t)_i}};
    trial_join(play.trial, CAT);
    trial_leave(play.trial, CAT);
    LedgerReplay replay = {0};
    int committed = 0;
    for (int round = 1; round <= ROUNDS; round++) {
        committed += transact_at_random(&play);
        require_ledger(&play, &replay);
        audit_views(play.trial);
        if (round % 100 == 0) {
            trial_restart(play.trial, meadow_load());
            trial_join(play.trial, ANN);
            trial_join(play.trial, BOB);
        }
    }
    ck_assert_int_gt(committed, ROUNDS / 5);
    ck_assert_int_lt(committed, ROUNDS * 4 / 5);
    ck_assert_uint_gt(trial_ledger_count(play.trial, "trade"), 0);
    trial_destroy(play.trial);
}
END_TEST

// --- What a player can make us store. ---

static size_t ledger_rows(const Trial *trial) {
    return memory_store_count(trial->store, "item_changes");
}

START_TEST(swapping_equipment_and_banking_write_no_ledger) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "sword", 1);
    trial_give(trial, ANN, "greatsword", 1);
    for (int i = 0; i < 100; i++) {
        ck_assert_str_eq(trial_equip(trial, ANN, "sword"), "");
        ck_assert_str_eq(trial_equip(trial, ANN, "greatsword"), "");
        ck_assert_str_eq(trial_unequip(trial, ANN, "weapon"), "");
        ck_assert_str_eq(trial_deposit(trial, ANN, "sword", 1), "");
        ck_assert_str_eq(trial_withdraw(trial, ANN, "sword", 1), "");
        trial_run_ms(trial, 1000);
    }
    ck_assert_uint_eq(ledger_rows(trial), 2);
    trial_destroy(trial);
}
END_TEST

START_TEST(passing_a_pile_to_and_fro_is_bounded_also_across_logins) {
    enum {
        MINUTES = 5
    };
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "gem", 1);
    uint16_t holder = ANN;
    uint32_t drops = 0;
    while (trial->now_us < MINUTES * 60 * US_PER_S) {
        const char *refusal = trial_drop(trial, holder, "gem", 1);
        if (refusal[0] == '\0') {
            holder = holder == ANN ? BOB : ANN;
            REQUIRE(trial_pick_up(trial, holder, ++drops)[0] == '\0');
        } else {
            REQUIRE(strcmp(refusal, "rate") == 0);
            trial_leave(trial, holder);
            trial_join(trial, holder);
            trial_run_ms(trial, 1000);
        }
        trial_run_ms(trial, 2 * REQUEST_INTERVAL_MS);
    }
    uint32_t each = LEDGER_QUOTA_BURST + MINUTES * 60000 / LEDGER_QUOTA_INTERVAL_MS;
    ck_assert_uint_le(drops, 2 * each);
    ck_assert_uint_ge(drops, 2 * each - 4);
    ck_assert_uint_eq(ledger_rows(trial), 1 + 2 * drops);
    audit_ledger(trial, &(LedgerReplay){0});
    trial_destroy(trial);
}
END_TEST

START_TEST(whoever_drops_all_that_they_gather_never_runs_out) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_hatchet", 1);
    uint32_t tree = trial_spawn(trial, "sure_tree", trial_at(1, 0));
    for (int i = 0; i < 3 * LEDGER_QUOTA_BURST; i++) {
        trial_gather(trial, ANN, tree);
        trial_run_ticks(trial, 4);
        REQUIRE(trial_drop(trial, ANN, "logs", 1)[0] == '\0');
    }
    trial_destroy(trial);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, two_full_bags_can_swap_and_the_ledger_names_both);
    tcase_add_test(tests, one_refused_step_spoils_all_and_nobody_hears);
    tcase_add_test(tests, a_pile_is_taken_once_and_is_not_crowded_out_while_it_is);
    tcase_add_test(tests, gains_of_experience_are_told_as_one);
    tcase_add_test(tests, whatever_takes_the_tool_ends_the_session);
    tcase_add_test(tests, a_failing_disk_refuses_changes_but_not_reading_or_a_starter_kit);
    tcase_add_test(tests, values_have_limits_of_size_and_number);
    tcase_add_test(tests, thousands_of_players_change_at_once_up_to_the_limit_on_steps);
    tcase_add_loop_test(tests, random_transactions_do_all_that_a_model_says_or_nothing, 0, SEEDS);
    tcase_add_test(tests, swapping_equipment_and_banking_write_no_ledger);
    tcase_add_test(tests, passing_a_pile_to_and_fro_is_bounded_also_across_logins);
    tcase_add_test(tests, whoever_drops_all_that_they_gather_never_runs_out);
}
