#include "tests/fuzz/shown.h"

#include "base/text.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <string.h>

static void read_text(const char *text) {
    FUZZ_REQUIRE(text && text_is_valid(text, strlen(text)));
}

static void read_floats(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        FUZZ_REQUIRE(isfinite(values[i]));
    }
}

static void read_position(const double position[3]) {
    FUZZ_REQUIRE(isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2]));
}

static void read_transform(const GatherTransform *transform) {
    read_floats(transform->position, 3);
    read_floats(transform->rotation, 4);
}

static void read_body(const GatherBodyPose *body) {
    read_floats(body->hips, 3);
    read_floats(body->head, 3);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        read_floats(body->hands[hand], 3);
        read_transform(&body->grips[hand].offset);
    }
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        const float *q = body->rotations[bone];
        FUZZ_REQUIRE(fabsf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 0.01F);
    }
}

static void read_hands(const GatherHandPose *hands) {
    read_floats(&hands->eye_height, 1);
    read_transform(&hands->head);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        read_transform(&hands->palms[hand]);
        read_transform(&hands->grips[hand].offset);
    }
}

static void read_player(const GatherPlayer *player) {
    read_text(player->name);
    read_text(player->avatar);
    read_position(player->position);
    // Volatile, so that the reads are made and ASan sees them.
    for (uint32_t i = 0; i < player->equipment_count; i++) {
        (void)*(const volatile uint32_t *)&player->equipment[i].quantity;
    }
    for (uint32_t i = 0; i < player->cosmetic_count; i++) {
        (void)*(const volatile uint32_t *)&player->cosmetics[i];
    }
}

void shown_read_event(const GatherEvent *event) {
    read_text(event->request);
    read_text(event->reason);
    read_text(event->text);
    read_position(event->position);
    if (event->session) {
        read_text(event->session->server_name);
    }
    if (event->player) {
        read_player(event->player);
    }
    if (event->resource) {
        read_position(event->resource->position);
    }
    if (event->ground_item) {
        read_position(event->ground_item->position);
    }
    if (event->fixture) {
        read_text(event->fixture->name);
    }
    if (event->body) {
        read_body(event->body);
    }
    if (event->hands) {
        read_hands(event->hands);
    }
}

void shown_present_players(GatherClient *client) {
    for (uint32_t i = 0; i < gather_player_count(client); i++) {
        const GatherPlayer *player = gather_player_at(client, i);
        FUZZ_REQUIRE(gather_player(client, player->id) == player);
        read_player(player);
        GatherPresence presence = {.size = sizeof presence};
        GatherBodyPose body = {.size = sizeof body};
        GatherHandPose hands = {.size = sizeof hands};
        FUZZ_REQUIRE(gather_present(client, player->id, &presence, &body, &hands));
        read_position(presence.position);
        read_floats(presence.velocity, 3);
        read_floats(&presence.yaw, 1);
        if (presence.driver == GATHER_DRIVER_BODY) {
            read_body(&body);
        } else if (presence.driver == GATHER_DRIVER_HANDS) {
            read_hands(&hands);
        }
    }
}

static void read_economy(const GatherClient *client) {
    for (uint32_t number = 1; number <= 300; number++) {
        const GatherRecipe *recipe = gather_recipe(client, number);
        const GatherStation *station = gather_station(client, number);
        FUZZ_REQUIRE(!recipe || recipe->inputs.count <= GATHER_RECIPE_LIST_MAX);
        read_text(recipe ? recipe->category : "");
        read_text(station ? station->description : "");
    }
    const GatherShop *shop = gather_shop(client);
    for (uint32_t i = 0; shop && i < shop->ware_count; i++) {
        gather_shop_pays(client, shop->wares[i].item);
    }
}

void shown_read_world(const GatherClient *client) {
    read_economy(client);
    for (GatherTable table = 0; table <= GATHER_TABLE_RECIPES; table++) {
        for (uint32_t number = 1; number <= MIN_OF(gather_catalog_count(client, table), 300);
             number++) {
            const char *id = gather_catalog_id(client, table, number);
            read_text(id);
            FUZZ_REQUIRE(gather_catalog_find(client, table, id) <=
                         gather_catalog_count(client, table));
        }
    }
    for (uint32_t i = 0; i < gather_resource_count(client); i++) {
        const GatherResource *resource = gather_resource_at(client, i);
        FUZZ_REQUIRE(gather_resource(client, resource->id) == resource);
        const GatherKind *kind = gather_kind(client, resource->kind);
        read_text(kind ? kind->depleted_model : "");
    }
    for (uint32_t i = 0; i < gather_ground_item_count(client); i++) {
        const GatherItem *item = gather_item(client, gather_ground_item_at(client, i)->item);
        read_text(item ? item->icon : "");
    }
    for (uint32_t i = 0; i < gather_fixture_count(client); i++) {
        read_text(gather_fixture_at(client, i)->type);
    }
    uint32_t count;
    const GatherStack *bank = gather_bank(client, &count);
    for (uint32_t i = 0; i < count; i++) {
        read_text(gather_catalog_id(client, GATHER_TABLE_ITEMS, bank[i].item));
    }
    if (gather_self(client)) {
        read_player(gather_self(client));
    }
}
