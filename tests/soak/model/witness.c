#include "tests/soak/model/witness.h"

#include "tests/soak/model/runs.h"
#include "tests/soak/model/trades.h"
#include "tests/soak/world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_SPAWNED_ID 1000001
#define FIRST_SPAWNED_FIXTURE_ID 2000000001

// One client's facts, on their way to a visitor.
typedef struct {
    const GatherClient *client;
    FactVisitor *visit;
    void *context;
} Reading;

static const char *id_of(const Reading *reading, GatherTable table, uint32_t number) {
    return gather_catalog_id(reading->client, table, number);
}

static void put(const Reading *reading, Line name, Line value) {
    reading->visit(reading->context, name.text, value.text);
}

static Line stack_of(const Reading *reading, uint32_t item, uint32_t quantity) {
    return quantity > 0 ? facts_line("%s %u", id_of(reading, GATHER_TABLE_ITEMS, item), quantity)
                        : (Line){0};
}

static Line placed(const char *what, const double at[3]) {
    return facts_line("%s %ld %ld %ld", what, lround(at[0] * 1000), lround(at[1] * 1000),
                      lround(at[2] * 1000));
}

static void read_bag(const Reading *reading, uint32_t owner, GatherStack stack) {
    put(reading, facts_line("bag %u %u", owner, stack.slot),
        stack_of(reading, stack.item, stack.quantity));
}

static void read_bank(const Reading *reading, uint32_t owner, uint32_t item, uint32_t quantity) {
    put(reading, facts_line("bank %u %s", owner, id_of(reading, GATHER_TABLE_ITEMS, item)),
        stack_of(reading, item, quantity));
}

// Constitution alone starts above nothing, and has no row until it changes.
static void read_skill(const Reading *reading, uint32_t owner, uint32_t skill, double xp) {
    const char *id = id_of(reading, GATHER_TABLE_SKILLS, skill);
    if (strcmp(id, "constitution") != 0) {
        put(reading, facts_line("skill %u %s", owner, id),
            xp > 0 ? facts_line("%ld", lround(xp * 10)) : (Line){0});
    }
}

static void read_equipment(const Reading *reading, const GatherPlayer *player) {
    for (uint32_t slot = gather_catalog_count(reading->client, GATHER_TABLE_SLOTS); slot > 0;
         slot--) {
        GatherStack held = {0};
        for (uint32_t i = 0; i < player->equipment_count; i++) {
            held = player->equipment[i].slot == slot ? player->equipment[i] : held;
        }
        put(reading,
            facts_line("equipment %u %s", player->id, id_of(reading, GATHER_TABLE_SLOTS, slot)),
            stack_of(reading, held.item, held.quantity));
    }
}

static void read_cosmetics(const Reading *reading, const GatherPlayer *player) {
    for (uint32_t i = 0; i < player->cosmetic_count; i++) {
        const char *id = id_of(reading, GATHER_TABLE_COSMETICS, player->cosmetics[i]);
        put(reading, facts_line("worn %u %s", player->id, id), facts_line("1"));
    }
}

static void read_looks(const Reading *reading, const GatherPlayer *player) {
    put(reading, facts_line("name %u", player->id), facts_line("%s", player->name));
    put(reading, facts_line("looks %u", player->id),
        facts_line("%s%s%ld %d", player->avatar, player->avatar[0] ? " " : "",
                   lroundf(player->height_m * 1000), player->left_handed));
}

static void read_pile(const Reading *reading, const GatherGroundItem *pile) {
    put(reading, facts_line("ground %u", pile->id), stack_of(reading, pile->item, pile->quantity));
}

static void read_resource(const Reading *reading, const GatherResource *resource) {
    if (resource->id >= FIRST_SPAWNED_ID) {
        put(reading, facts_line("spawned %u", resource->id),
            placed(id_of(reading, GATHER_TABLE_KINDS, resource->kind), resource->position));
    }
}

static void read_fixture(const Reading *reading, const GatherFixture *fixture) {
    if (fixture->id >= FIRST_SPAWNED_FIXTURE_ID) {
        const char *kind = strcmp(fixture->type, "store") == 0 ? SOAK_STORE : fixture->type;
        put(reading, facts_line("fixture %u", fixture->id), placed(kind, fixture->position));
    }
}

static void read_stock(const Reading *reading, uint32_t item, uint32_t stock) {
    if (strcmp(id_of(reading, GATHER_TABLE_ITEMS, item), SOAK_LIMITED) == 0) {
        put(reading, facts_line("shelf %s %s", SOAK_STORE, SOAK_LIMITED),
            stock < SOAK_STOCK ? facts_line("%u", SOAK_STOCK - stock) : (Line){0});
    }
}

static void read_inventory(const Reading *reading, uint32_t owner) {
    const GatherClient *client = reading->client;
    uint32_t count;
    const GatherStack *stacks = gather_bag(client, &count);
    for (uint32_t i = 0; i < count; i++) {
        read_bag(reading, owner, stacks[i]);
    }
    stacks = gather_bank(client, &count);
    for (uint32_t item = gather_catalog_count(client, GATHER_TABLE_ITEMS); item > 0; item--) {
        uint32_t quantity = 0;
        for (uint32_t i = 0; i < count; i++) {
            quantity += stacks[i].item == item ? stacks[i].quantity : 0;
        }
        read_bank(reading, owner, item, quantity);
    }
    for (uint32_t skill = gather_catalog_count(client, GATHER_TABLE_SKILLS); skill > 0; skill--) {
        // A skill that content has lost is hidden, and shows no level.
        if (gather_skill(client, skill)->level > 0) {
            read_skill(reading, owner, skill, gather_skill(client, skill)->xp);
        }
    }
}

void witness_visit_view(const Witness *witness, FactVisitor *visit, void *context) {
    const GatherClient *client = witness->client;
    Reading reading = {client, visit, context};
    read_inventory(&reading, gather_self(client)->id);
    for (uint32_t i = 0; i <= gather_player_count(client); i++) {
        const GatherPlayer *player = i > 0 ? gather_player_at(client, i - 1) : gather_self(client);
        read_looks(&reading, player);
        read_equipment(&reading, player);
        read_cosmetics(&reading, player);
    }
    for (uint32_t i = 0; i < gather_ground_item_count(client); i++) {
        read_pile(&reading, gather_ground_item_at(client, i));
    }
    for (uint32_t i = 0; i < gather_resource_count(client); i++) {
        read_resource(&reading, gather_resource_at(client, i));
    }
    for (uint32_t i = 0; i < gather_fixture_count(client); i++) {
        read_fixture(&reading, gather_fixture_at(client, i));
    }
    const GatherShop *shop = gather_shop(client);
    for (uint32_t i = 0; shop && i < shop->ware_count; i++) {
        read_stock(&reading, shop->wares[i].item, shop->wares[i].stock);
    }
}

static void read_event(const Reading *reading, uint32_t self, const GatherEvent *event) {
    GatherEventType type = event->type;
    if (type == GATHER_EVENT_JOINED) {
        put(reading, facts_line("name %u", event->player_id), facts_line("%s", event->text));
    } else if (type == GATHER_EVENT_PLAYER_ENTERED || type == GATHER_EVENT_PLAYER_UPDATED) {
        read_looks(reading, event->player);
    } else if (type == GATHER_EVENT_EQUIPMENT) {
        read_equipment(reading, event->player);
    } else if (type == GATHER_EVENT_COSMETICS) {
        read_cosmetics(reading, event->player);
    } else if (type == GATHER_EVENT_BAG) {
        read_bag(reading, self, (GatherStack){event->slot, event->item, event->quantity});
    } else if (type == GATHER_EVENT_BANK) {
        read_bank(reading, self, event->item, event->quantity);
    } else if (type == GATHER_EVENT_SKILL) {
        read_skill(reading, self, event->skill, event->xp);
    } else if (type == GATHER_EVENT_GROUND_ITEM_ENTERED) {
        read_pile(reading, event->ground_item);
    } else if (type == GATHER_EVENT_RESOURCE_ENTERED) {
        read_resource(reading, event->resource);
    } else if (type == GATHER_EVENT_FIXTURE_ENTERED) {
        read_fixture(reading, event->fixture);
    } else if (type == GATHER_EVENT_SHOP_STOCK) {
        read_stock(reading, event->item, event->quantity);
    } else if (type == GATHER_EVENT_PLACED &&
               (strcmp(event->reason, "teleport") == 0 || strcmp(event->reason, "door") == 0)) {
        put(reading, facts_line("place %u", self),
            placed(id_of(reading, GATHER_TABLE_SPACES, event->space), event->position));
    }
}

// A row that changes twice in one batch is stored once, and the client hears of both changes. So a
// value that the disk never had must be followed by one that the disk had by then.
static void require_stored(void *context, const char *name, const char *value) {
    Witness *witness = context;
    const Facts *facts = &witness->books->facts;
    witness->facts_checked++;
    size_t told_at = facts->writes;
    bool is_owed = map_get_text(&witness->unstored, name, &told_at);
    bool is_stored = facts_read(facts, &witness->reader, name, value);
    if (is_stored ? facts_read_since(facts, &witness->reader, name) > told_at
                  : !facts_may_be_merged(name)) {
        trace_fail(witness->books->trace,
                   "told but not stored: client %u heard %s `%s` is `%s`; the disk has `%s`",
                   witness->number, is_owed ? "of a change too soon, and now that" : "that", name,
                   value, facts_now(facts, name));
    }
    if (is_stored) {
        map_remove_text(&witness->unstored, name);
    } else {
        map_put_text(&witness->unstored, name, told_at);
    }
}

static void pair(Witness *witness, const char *what, uint32_t id, bool arrives) {
    Line name = facts_line("%s %u", what, id);
    if (map_remove_text(&witness->present, name.text) == arrives) {
        trace_fail(witness->books->trace, "unpaired: client %u saw %s %s twice", witness->number,
                   name.text, arrives ? "come" : "go");
    }
    if (arrives) {
        map_put_text(&witness->present, name.text, 0);
    }
}

static void pair_event(Witness *witness, const GatherEvent *event) {
    GatherEventType type = event->type;
    if (type == GATHER_EVENT_PLAYER_ENTERED || type == GATHER_EVENT_PLAYER_LEFT) {
        pair(witness, "player", event->player_id, type == GATHER_EVENT_PLAYER_ENTERED);
        // A tool goes out of sight with its holder.
        map_remove_text(&witness->present, facts_line("the tool of %u", event->player_id).text);
    } else if (type == GATHER_EVENT_TOOL_SHOWN || type == GATHER_EVENT_TOOL_HIDDEN) {
        pair(witness, "the tool of", event->player_id, type == GATHER_EVENT_TOOL_SHOWN);
    } else if (type == GATHER_EVENT_RESOURCE_ENTERED || type == GATHER_EVENT_RESOURCE_LEFT) {
        pair(witness, "resource", event->resource_id, type == GATHER_EVENT_RESOURCE_ENTERED);
    } else if (type == GATHER_EVENT_GROUND_ITEM_ENTERED || type == GATHER_EVENT_GROUND_ITEM_LEFT) {
        pair(witness, "pile", event->ground_item->id, type == GATHER_EVENT_GROUND_ITEM_ENTERED);
    } else if (type == GATHER_EVENT_TRADE_OPENED || type == GATHER_EVENT_TRADE_CLOSED) {
        pair(witness, "trade", 0, type == GATHER_EVENT_TRADE_OPENED);
    } else if (type == GATHER_EVENT_OBJECT_ENTERED || type == GATHER_EVENT_OBJECT_LEFT) {
        pair(witness, "object", event->object->id, type == GATHER_EVENT_OBJECT_ENTERED);
    } else if (type == GATHER_EVENT_FIXTURE_ENTERED || type == GATHER_EVENT_FIXTURE_LEFT) {
        pair(witness, "fixture", event->fixture->id, type == GATHER_EVENT_FIXTURE_ENTERED);
    }
}

size_t witness_last_message(const Witness *witness, uint32_t player_id) {
    size_t number = 0;
    map_get_text(&witness->last_messages, facts_line("reliable %u", player_id).text, &number);
    return number;
}

static void hear_message(Witness *witness, const GatherEvent *event) {
    size_t number = strtoul(event->json, NULL, 10);
    if (strcmp(event->reason, facts_line("unreliable %u", event->player_id).text) == 0) {
        return;
    }
    if (strcmp(event->reason, facts_line("reliable %u", event->player_id).text) != 0 ||
        number <= witness_last_message(witness, event->player_id)) {
        trace_fail(witness->books->trace, "message: client %u got `%s` %zu from %u, out of turn",
                   witness->number, event->reason, number, event->player_id);
    }
    map_put_text(&witness->last_messages, event->reason, number);
}

static void hear_end(Witness *witness, const GatherEvent *event) {
    static const char *const NEVER_DESERVED[] = {"protocol", "corrupt", "flooding", "tooSlow"};
    Trace *trace = witness->books->trace;
    for (size_t i = 0; i < COUNT_OF(NEVER_DESERVED); i++) {
        if (strcmp(event->reason, NEVER_DESERVED[i]) == 0) {
            trace_fail(trace, "dropped: client %u, for %s", witness->number, event->reason);
        }
    }
    if (witness->joined && !trace->timeouts_are_fair && strcmp(event->reason, "timeout") == 0) {
        trace_fail(trace, "dropped: client %u timed out, though nothing stalled", witness->number);
    }
    witness->joined = false;
    if (witness->present.count > 0) {
        trace_fail(trace, "unpaired: %zu things never left client %u", witness->present.count,
                   witness->number);
    }
    map_free(&witness->reader.positions);
    map_free(&witness->unstored);
    witness->unstored = (Map){0};
    witness->reader = (FactReader){.from_write = witness->books->facts.writes};
}

void witness_begin(Witness *witness, Books *books, const GatherClient *client, unsigned number) {
    *witness = (Witness){books, client, number, .reader.from_write = books->facts.writes,
                         .facts_checked = witness->facts_checked};
}

void witness_end(Witness *witness) {
    map_free(&witness->reader.positions);
    map_free(&witness->present);
    map_free(&witness->unstored);
    map_free(&witness->last_messages);
}

void witness_hear(Witness *witness, const GatherEvent *event) {
    Reading reading = {witness->client, require_stored, witness};
    uint32_t self = gather_session(witness->client)->player_id;
    trace_note(witness->books->trace,
               "    client %u hears event %d: player %u, resource %u, item %u %s %s",
               witness->number, event->type, event->player_id, event->resource_id, event->item,
               event->reason, event->text);
    witness->joined |= event->type == GATHER_EVENT_JOINED;
    witness->player_id = event->type == GATHER_EVENT_JOINED ? event->player_id : witness->player_id;
    pair_event(witness, event);
    runs_hear(witness->books, witness->player_id, event);
    read_event(&reading, self, event);
    if (event->type == GATHER_EVENT_ITEM_GAINED) {
        Line name =
            facts_line("gained %u %s", self, id_of(&reading, GATHER_TABLE_ITEMS, event->item));
        books_report(witness->books, name.text, event->quantity);
    } else if (event->type == GATHER_EVENT_TRADE_CLOSED && strcmp(event->reason, "done") == 0) {
        trades_hear_done(witness->books, witness->player_id);
    } else if (event->type == GATHER_EVENT_GAME_MESSAGE) {
        hear_message(witness, event);
    } else if (event->type == GATHER_EVENT_DISCONNECTED) {
        hear_end(witness, event);
    }
}
