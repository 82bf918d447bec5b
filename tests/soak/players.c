// What players do. Most of it makes sense, and some of it is refused.
#include "tests/soak/soak.h"

#include "tests/sim/cluster.h"

#include <math.h>
#include <string.h>

static void listen(SimPlayer *player, const GatherEvent *event) {
    SoakClient *client = player->listener;
    witness_hear(&client->witness, event);
    client->soak->journeys += event->type == GATHER_EVENT_TRANSFER;
    soak_answer_trade(client->soak, player->client, event);
}

void soak_open_client(Soak *soak, SoakClient *client, unsigned account) {
    static const uint32_t FLAGS[] = {0, 0, GATHER_NO_LANE, GATHER_NO_AES};
    soak_close_client(client);
    Line name = facts_line("P%u", account);
    GatherClientDef def = {.name = name.text};
    def.avatar = soak_below(soak, 4) == 0 ? "robot" : NULL;
    def.pose_mode = soak_below(soak, 2) ? GATHER_POSES_KEEP : GATHER_POSES_ANNOUNCE;
    def.flags = FLAGS[soak_below(soak, COUNT_OF(FLAGS))];
    client->soak = soak;
    client->account = account;
    const SimCluster *cluster = soak->sim->cluster;
    Sim *home = cluster ? cluster->worlds[soak_below(soak, (uint32_t)cluster->count)] : soak->sim;
    // In several worlds, two strangers now and then want names that look alike.
    uint8_t key[GATHER_KEY_SIZE] = {1, (uint8_t)account};
    def.secret_key = cluster ? key : NULL;
    def.name = cluster && account < 2 && soak_below(soak, 2) ? (account ? "B0B" : "BOB") : def.name;
    client->player = sim_connect(home, def);
    client->player->conditions = &client->conditions;
    client->player->listen = listen;
    client->player->listener = client;
    witness_begin(&client->witness, &soak->books, client->player->client,
                  (unsigned)(client - soak->clients));
    trace_note(&soak->trace, "client %u logs in as %s", client->witness.number, name.text);
}

void soak_close_client(SoakClient *client) {
    if (client->player) {
        witness_end(&client->witness);
        sim_player_destroy(client->player);
        client->player = NULL;
    }
}

void soak_send_body(const SoakClient *client) {
    GatherBodyPose body = {.size = sizeof body, .hips = {0, 1, 0}, .head = {0, 1.6F, 0}};
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        body.rotations[bone][3] = 1;
    }
    gather_send_body(client->player->client, &body, 0);
}

static uint32_t any_number(Soak *soak, const GatherClient *client, GatherTable table) {
    return 1 + soak_below(soak, gather_catalog_count(client, table) + 1);
}

static GatherStack any_of(Soak *soak, const GatherStack *stacks, uint32_t count) {
    GatherStack stack = {1, 1, 1};
    for (int tries = 0; tries < 8 && count > 0; tries++) {
        stack = stacks[soak_below(soak, count)];
        if (stack.item != 0) {
            break;
        }
    }
    stack.quantity = 1 + soak_below(soak, stack.quantity + 1);
    return stack;
}

GatherStack soak_any_in_bag(Soak *soak, const GatherClient *client) {
    uint32_t count;
    const GatherStack *bag = gather_bag(client, &count);
    return any_of(soak, bag, count);
}

static bool is_near(const GatherClient *client, const double position[3]) {
    const double *own = gather_self(client)->position;
    return hypot(own[0] - position[0], own[2] - position[2]) < 5;
}

// Towards a hub, by a step, a hop, or a leap that is too long.
static void walk(Soak *soak, GatherClient *client) {
    static const double STRIDES_M[] = {0.5, 2, 9, 9, 40};
    const double *own = gather_self(client)->position;
    double to[3];
    soak_world_place(&soak->random, to);
    double distance_m = hypot(to[0] - own[0], to[2] - own[2]);
    double share = fmin(1, STRIDES_M[soak_below(soak, COUNT_OF(STRIDES_M))] / distance_m);
    for (int axis = 0; axis < 3; axis++) {
        to[axis] = own[axis] + share * (to[axis] - own[axis]);
    }
    gather_move(client, to, (float)random_unit(&soak->random));
}

static void gather(Soak *soak, GatherClient *client) {
    uint32_t count = gather_resource_count(client);
    for (int tries = 0; tries < 6 && count > 0; tries++) {
        const GatherResource *resource = gather_resource_at(client, soak_below(soak, count));
        if (is_near(client, resource->position)) {
            gather_start_gathering(client, resource->id);
            return;
        }
    }
}

static void stop(Soak *soak, GatherClient *client) {
    (void)soak;
    gather_stop_gathering(client);
    gather_stop_crafting(client);
}

static void ask(Soak *soak, const GatherClient *client, const char *way) {
    books_ask(&soak->books, gather_self(client)->id, way);
}

static void equip(Soak *soak, GatherClient *client) {
    ask(soak, client, "into equipment");
    ask(soak, client, "out of equipment");
    gather_equip(client, soak_any_in_bag(soak, client).item);
}

static void unequip(Soak *soak, GatherClient *client) {
    const GatherPlayer *self = gather_self(client);
    ask(soak, client, "out of equipment");
    gather_unequip(client, any_of(soak, self->equipment, self->equipment_count).slot);
}

static void drop(Soak *soak, GatherClient *client) {
    GatherStack stack = soak_any_in_bag(soak, client);
    gather_drop(client, stack.item, stack.quantity);
}

// Everyone goes for the same few piles.
static void pick_up(Soak *soak, GatherClient *client) {
    for (uint32_t i = 0; i < gather_ground_item_count(client); i++) {
        const GatherGroundItem *pile = gather_ground_item_at(client, i);
        if (is_near(client, pile->position) && soak_below(soak, 3) > 0) {
            gather_pick_up(client, pile->id);
            return;
        }
    }
}

static void deposit(Soak *soak, GatherClient *client) {
    GatherStack stack = soak_any_in_bag(soak, client);
    ask(soak, client, "into bank");
    if (soak_below(soak, 4) == 0) {
        gather_deposit_all(client);
    } else {
        gather_deposit(client, stack.item, stack.quantity);
    }
}

static void withdraw(Soak *soak, GatherClient *client) {
    uint32_t count;
    const GatherStack *bank = gather_bank(client, &count);
    GatherStack stack = any_of(soak, bank, count);
    ask(soak, client, "out of bank");
    gather_withdraw(client, stack.item, stack.quantity);
}

static void use_door(Soak *soak, GatherClient *client) {
    const GatherFixture *fixture =
        gather_fixture_at(client, soak_below(soak, gather_fixture_count(client) + 1));
    gather_use_door(client, fixture ? fixture->id : 1);
}

static void use_gate(Soak *soak, GatherClient *client) {
    for (uint32_t i = 0; i < gather_fixture_count(client); i++) {
        const GatherFixture *fixture = gather_fixture_at(client, i);
        if (strcmp(fixture->type, "door") == 0 && is_near(client, fixture->position) &&
            soak_below(soak, 3) == 0) {
            gather_use_door(client, fixture->id);
        }
    }
}

// Mostly one that is near.
static uint32_t any_store(Soak *soak, const GatherClient *client) {
    uint32_t id = 1;
    for (uint32_t i = 0; i < gather_fixture_count(client); i++) {
        const GatherFixture *fixture = gather_fixture_at(client, i);
        if (strcmp(fixture->type, "store") == 0 && is_near(client, fixture->position) &&
            soak_below(soak, 10) > 0) {
            id = fixture->id;
        }
    }
    return id;
}

static void craft(Soak *soak, GatherClient *client) {
    uint32_t number = any_number(soak, client, GATHER_TABLE_RECIPES);
    const GatherRecipe *recipe = gather_recipe(client, number);
    if (recipe && soak_below(soak, 4) > 0) {
        gather_shop_buy(client, any_store(soak, client), recipe->inputs.at[0].item,
                        1 + soak_below(soak, 4));
    }
    gather_craft(client, number, 1 + soak_below(soak, 5));
}

static void shop(Soak *soak, GatherClient *client) {
    uint32_t store = any_store(soak, client);
    uint32_t drawn = soak_below(soak, 10);
    if (drawn < 3) {
        gather_shop_open(client, store);
    } else if (drawn < 4) {
        gather_shop_close(client);
    }
    if (drawn % 2 == 0) {
        gather_shop_buy(client, store,
                        gather_catalog_find(client, GATHER_TABLE_ITEMS, SOAK_LIMITED),
                        1 + soak_below(soak, 3));
    } else {
        GatherStack stack = soak_any_in_bag(soak, client);
        gather_shop_sell(client, store, stack.item, stack.quantity);
    }
}

static void dress(Soak *soak, GatherClient *client) {
    if (soak_below(soak, 3) > 0) {
        gather_toggle_cosmetic(client, any_number(soak, client, GATHER_TABLE_COSMETICS));
    } else {
        uint32_t look = soak_below(soak, 8);
        gather_set_appearance(client, "elf", 1 + (float)look / 8, look % 2);
    }
}

static void call(Soak *soak, GatherClient *client) {
    Line number = facts_line("%u", 1 + soak_below(soak, 6));
    gather_call(client, soak_below(soak, 3) > 0 || soak->sim->cluster ? "mint" : "doomed",
                number.text);
}

static void draw_or_sheathe(Soak *soak, GatherClient *client) {
    gather_set_drawn(client, soak_below(soak, 2));
}

static void lose_body(Soak *soak, GatherClient *client) {
    (void)soak;
    gather_lose_body(client);
}

#define ACT(function)                                                                              \
    { #function, function }
typedef struct {
    const char *name;
    void (*act)(Soak *soak, GatherClient *client);
} Act;

// Whatever leaves nothing in a world but piles, since the model knows of only one world's shelves
// and fires.
static const Act TRAVELLERS_ACTS[] = {
    ACT(walk),       ACT(gather),     ACT(gather),     ACT(gather),   ACT(equip),    ACT(drop),
    ACT(pick_up),    ACT(pick_up),    ACT(deposit),    ACT(withdraw), ACT(use_gate), ACT(use_gate),
    ACT(soak_trade), ACT(soak_trade), ACT(soak_trade), ACT(call),     ACT(call)};

static const Act ACTS[] = {ACT(walk),
                           ACT(walk),
                           ACT(gather),
                           ACT(gather),
                           ACT(gather),
                           ACT(gather),
                           ACT(stop),
                           ACT(equip),
                           ACT(equip),
                           ACT(unequip),
                           ACT(drop),
                           ACT(pick_up),
                           ACT(pick_up),
                           ACT(deposit),
                           ACT(withdraw),
                           ACT(use_door),
                           ACT(dress),
                           ACT(craft),
                           ACT(craft),
                           ACT(craft),
                           ACT(shop),
                           ACT(shop),
                           ACT(shop),
                           ACT(draw_or_sheathe),
                           ACT(lose_body),
                           ACT(soak_handle_object),
                           ACT(soak_handle_object),
                           ACT(soak_handle_object),
                           ACT(soak_socialise),
                           ACT(soak_trade),
                           ACT(soak_trade),
                           ACT(soak_trade),
                           ACT(call),
                           ACT(call)};

void soak_play(Soak *soak, SoakClient *client) {
    const SimPlayer *player = client->player;
    if (!player || !gather_self(player->client) ||
        soak->sim->network.now_us < player->stalled_until_us) {
        return;
    }
    if (soak_below(soak, 4) == 0) {
        trace_note(&soak->trace, "client %u: body", client->witness.number);
        soak_send_body(client);
    }
    // Those at work mostly carry on, or nothing would be gathered or made.
    bool works = gather_self(player->client)->resource_id != 0 || gather_crafting(player->client);
    if (!works || soak_below(soak, 3) == 0) {
        const Act *act = soak->sim->cluster
                             ? &TRAVELLERS_ACTS[soak_below(soak, COUNT_OF(TRAVELLERS_ACTS))]
                             : &ACTS[soak_below(soak, COUNT_OF(ACTS))];
        trace_note(&soak->trace, "client %u: %s", client->witness.number, act->name);
        act->act(soak, player->client);
    }
}
