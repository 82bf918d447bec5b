// What a crafting panel and a shop's panel are drawn from, through a whole server.
#include "gather/gather.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <string.h>

START_TEST(a_recipe_comes_with_all_that_it_needs) {
    Sim *sim = sim_create(&(SimDef){.seed = 1});
    SimPlayer *ann = sim_join(sim, "Ann");
    const GatherClient *client = ann->client;
    const GatherRecipe *recipe = gather_recipe(
        client, gather_catalog_find(client, GATHER_TABLE_RECIPES, "smithing/bronze_helmet"));
    ck_assert(recipe->available && recipe->level == 3 && recipe->ticks == 5);
    ck_assert_str_eq(recipe->name, "Bronze helmet");
    ck_assert_str_eq(gather_skill(client, recipe->skill)->id, "smithing");
    ck_assert_uint_eq(recipe->inputs.at[0].item, sim_item(ann, "bronze_bar"));
    ck_assert_uint_eq(recipe->inputs.at[0].quantity, 2);
    ck_assert_uint_eq(recipe->tools.at[0].item, sim_item(ann, "hammer"));
    ck_assert_uint_eq(recipe->outputs.at[0].item, sim_item(ann, "bronze_helmet"));
    ck_assert_str_eq(gather_station(client, recipe->stations[0])->name, "Anvil");
    sim_destroy(sim);
}
END_TEST

START_TEST(an_open_shop_shows_its_wares_and_what_it_pays) {
    Sim *sim = sim_create(&(SimDef){.seed = 1});
    SimPlayer *ann = sim_join(sim, "Ann");
    GatherClient *client = ann->client;
    uint32_t index = 0;
    while (strcmp(gather_fixture_at(client, index)->type, "store") != 0) {
        index++;
    }
    gather_move(client, (double[]){4, 0, 0}, 0);
    gather_shop_open(client, gather_fixture_at(client, index)->id);
    sim_run(sim, US_PER_S);
    const GatherShop *shop = gather_shop(client);
    ck_assert_uint_eq(shop->currency, sim_item(ann, "coins"));
    ck_assert(shop->wares[0].item == sim_item(ann, "hammer") && shop->wares[0].price == 8);
    const GatherWare *last = &shop->wares[shop->ware_count - 1];
    ck_assert(last->limited && last->stock == 3);
    ck_assert_uint_eq(gather_shop_pays(client, sim_item(ann, "bronze_sword")), 20);

    gather_shop_close(client);
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_SHOP_CLOSED)->reason, "closed");
    ck_assert_ptr_null(gather_shop(client));
    ck_assert_uint_eq(gather_shop_pays(client, sim_item(ann, "bronze_sword")), 0);
    sim_destroy(sim);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_recipe_comes_with_all_that_it_needs);
    tcase_add_test(tests, an_open_shop_shows_its_wares_and_what_it_pays);
}
