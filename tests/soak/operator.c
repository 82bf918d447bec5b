// What the operator types. They never wait for an answer before the next command.
#include "tests/soak/soak.h"

#include "base/text.h"
#include "tests/sim/cluster.h"

static void hear_answer(void *caller, const ConsoleAnswer *answer) {
    const SoakOrder *order = caller;
    if (order && answer->ok) {
        books_report(order->books, order->name, order->quantity);
    }
}

static void type(Soak *soak, Sim *sim, Line line, SoakOrder *order) {
    trace_note(&soak->trace, "operator: %s", line.text);
    sim_call(sim, (ConsoleCall){.line = line.text, .answer = hear_answer, .caller = order});
}

static void give_or_take(Soak *soak, Sim *sim, const char *verb, const char *who) {
    static const uint32_t QUANTITIES[] = {1, 1, 1, 2, 3, 20, INT32_MAX};
    if (soak->order_count == SOAK_ORDERS_MAX) {
        return;
    }
    const char *item = soak_world_item(&soak->random);
    SoakOrder *order = &soak->orders[soak->order_count++];
    order->books = &soak->books;
    order->quantity = QUANTITIES[soak_below(soak, COUNT_OF(QUANTITIES))];
    text_format(order->name, sizeof order->name, "%s %s", verb, item);
    books_add(&soak->books.ordered, order->name, order->quantity);
    type(soak, sim, facts_line("%s %s %s %u", verb, who, item, order->quantity), order);
}

static Line any_place(Soak *soak) {
    static const char *const SPACES[] = {"world", "world", "world", "world", "inn", "cellar"};
    double at[3];
    soak_world_place(&soak->random, at);
    return facts_line("%.3f 0 %.3f %s", at[0], at[2], SPACES[soak_below(soak, COUNT_OF(SPACES))]);
}

static Line any_setting(Soak *soak) {
    static const char *const ASSIGNMENTS[] = {"fViewRange 10",
                                              "fViewRange 29",
                                              "fViewRange 100",
                                              "fResourceRange 10",
                                              "fResourceRange 220",
                                              "uTickMs 40",
                                              "uTickMs 200",
                                              "bUseLegacyHandPose true",
                                              "bUseLegacyHandPose false",
                                              "bUseLegacyHandPose false"};
    return facts_line("set Gameplay:%s", ASSIGNMENTS[soak_below(soak, COUNT_OF(ASSIGNMENTS))]);
}

static Line any_other_command(Soak *soak, const char *who) {
    static const char *const SKILLS[] = {"woodcutting", "mining", "foraging", "attack"};
    static const char *const FIXTURES[] = {"furnace", "fire", SOAK_STORE};
    Random *random = &soak->random;
    uint32_t number = soak_below(soak, 20);
    Line place = any_place(soak);
    if (soak_below(soak, 8) == 0) {
        return number < 10
                   ? facts_line("spawnobject cup %s", place.text)
                   : facts_line("%sobject %u", number % 2 ? "despawn" : "return", number - 9);
    }
    switch (soak_below(soak, 13)) {
    case 0:
        return facts_line("setlevel %s %s %u", who, SKILLS[number % COUNT_OF(SKILLS)], 1 + number);
    case 1:
        return facts_line("spawn %s %s", soak_world_kind(random), place.text);
    case 2:
        return facts_line("despawn %u", 1000001 + number % 3);
    case 3:
        return facts_line("%s %s %s", number % 2 ? "grant" : "revoke", who,
                          soak_world_cosmetic(random));
    case 4:
        return facts_line(number < 5 ? "erase %s confirm" : "kick %s", who);
    case 5:
        return facts_line("rename %s Renamed%u", who, number);
    case 6:
        return any_setting(soak);
    case 7:
    case 8:
        soak->sim->def.files = soak_world_edition(&soak->world, random);
        return facts_line("reload");
    case 9:
        return number < 12
                   ? facts_line("spawn %s %s", FIXTURES[number % COUNT_OF(FIXTURES)], place.text)
                   : facts_line("despawn %u", 2000000001 + number % 4);
    default:
        return facts_line("teleport %s %s", who, place.text);
    }
}

void soak_operate(Soak *soak) {
    Sim *sim = soak->sim;
    if (!sim->host || sim->network.now_us < sim->stalled_until_us) {
        return;
    }
    Line who = facts_line("#%u", 1 + soak_below(soak, soak->account_count + 1));
    uint32_t drawn = soak_below(soak, 10);
    if (drawn < 4) {
        give_or_take(soak, sim, drawn < 3 ? "give" : "take", who.text);
    } else {
        type(soak, sim, any_other_command(soak, who.text), NULL);
    }
}

void soak_operate_worlds(Soak *soak) {
    const SimCluster *cluster = soak->sim->cluster;
    Sim *sim = cluster->worlds[soak_below(soak, (uint32_t)cluster->count)];
    const Sim *other = cluster->worlds[soak_below(soak, (uint32_t)cluster->count)];
    size_t account_count = memory_store_count(cluster->database.rows, "accounts");
    if (!sim->host || sim->network.now_us < sim->stalled_until_us || account_count == 0) {
        return;
    }
    const AccountRow *account = memory_store_row(cluster->database.rows, "accounts",
                                                 soak_below(soak, (uint32_t)account_count));
    Line who = facts_line("#%u", (uint32_t)account->player_id);
    uint32_t drawn = soak_below(soak, 20);
    trace_note(&soak->trace, "at the console of %s:", sim->session->name);
    if (drawn < 10) {
        give_or_take(soak, sim, drawn < 7 ? "give" : "take", who.text);
    } else if (drawn < 17) {
        type(soak, sim, facts_line("transfer %s %s", who.text, other->session->name), NULL);
    } else if (drawn < 19) {
        type(soak, sim, facts_line("rename %s %s", who.text, drawn % 2 ? "Rob" : "R0B"), NULL);
    } else {
        type(soak, sim, facts_line(soak_below(soak, 3) ? "kick %s" : "erase %s confirm", who.text),
             NULL);
    }
}
