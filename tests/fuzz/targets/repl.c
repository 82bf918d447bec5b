// The JSON requests of `gatherbot repl`, sent on to a whole server, and what it prints in answer.
#include "gatherbot/repl/print.h"
#include "gatherbot/repl/requests.h"
#include "tests/fuzz/small_world.h"
#include "tests/fuzz/visit.h"

#include <stdlib.h>

static void print(SimPlayer *player, const GatherEvent *event) {
    print_event(player->client, event);
}

static int run(const uint8_t *data, size_t size) {
    Sim *sim = small_world_start();
    sim_command(sim, "/SpawnObject ball 0 0 0");
    SimPlayer *bystander = sim_join(sim, "Bystander");
    SimPlayer *player = sim_join(sim, "Visitor");
    bystander->listen = player->listen = print;
    Script script = {.client = player->client};
    FuzzBytes input = {data, size};
    for (FuzzBytes piece; gather_self(script.client) && fuzz_next_piece(&input, &piece);) {
        char *line = fuzz_copy_text(piece);
        Error error = {0};
        if (!requests_run(&script, line, &error)) {
            FUZZ_REQUIRE(error.message[0]);
            print_input_error(1, error.message);
        }
        free(line);
        sim_run(sim, 35 * US_PER_MS);
        visit_require_unharmed(bystander);
    }
    small_world_end(sim);
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    static const char *const SEEDS[] = {
        "{'type':'resourceGather','resourceId':1}" FUZZ_MARK "{'type':'wait','ms':5}" FUZZ_MARK
        "{'type':'equipItem','itemId':'bow'}" FUZZ_MARK
        "{'type':'unequipItem','slot':'weapon'}" FUZZ_MARK
        "{'type':'dropItem','itemId':'bait','quantity':2}" FUZZ_MARK
        "{'type':'pickUpItem','groundItemId':1}" FUZZ_MARK
        "{'type':'bankDeposit','itemId':'rod'}" FUZZ_MARK "{'type':'bankWithdraw','itemId':'rod'}",
        "{'type':'move','position':[1,0,1],'yaw':1}" FUZZ_MARK
        "{'type':'RequestBodyPose','playerId':2,'sequence':1,'timeMs':50,'lost':false,"
        "'hips':[0,1,0],'bones':{'leftHand':[0,0.6,0,0.8]},"
        "'grips':[{'holds':'weapon','position':[0,0,0],'rotation':[0,0,0,1]}]}" FUZZ_MARK
        "{'type':'RequestHandPose','drawn':true,'handsActive':true,'eyeHeight':1.5}" FUZZ_MARK
        "{'type':'follow','playerIds':[1]}" FUZZ_MARK "{'type':'setBudget','kbitPerSecond':99}",
        "{'type':'gameMessage','topic':'t','data':{'a':[1]},'to':1,'requestId':0}" FUZZ_MARK
        "{'type':'grabObject','objectId':1,'hand':'left','gripRotation':[0,0,0,1]}" FUZZ_MARK
        "{'type':'moveObject','objectId':1,'position':[0,1,0]}" FUZZ_MARK
        "{'type':'offerObject','objectId':1,'playerId':1}" FUZZ_MARK
        "{'type':'throwObject','objectId':1}" FUZZ_MARK
        "{'type':'report','playerId':1,'reason':'r'}" FUZZ_MARK "{'type':'unblock','playerId':1}",
        "{'type':'chat','text':'hello'}" FUZZ_MARK
        "{'type':'setCosmetics','cosmeticIds':['hat']}" FUZZ_MARK
        "{'type':'toggleCosmetic','cosmeticId':'hat'}" FUZZ_MARK "{'type':'getCosmetics'}" FUZZ_MARK
        "{'type':'setAppearance','avatar':'a','height':1.8,'leftHanded':true}" FUZZ_MARK
        "{'type':'useDoor','fixtureId':2}" FUZZ_MARK "{'type':'getStats'}"};
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        fuzz_append_json(fuzz_new_seed(corpus), SEEDS[i]);
    }
    fuzz_add_words(corpus, "NaN Infinity -Infinity 1e999 \\u0000");
}

const FuzzTarget FUZZ_REPL = {"repl", run, sow};
