// What a page sends to gatherview, which plays on a whole server, and the updates that it is sent.
#include "client/view/bridge/commands.h"
#include "client/view/bridge/update.h"
#include "tests/fuzz/small_world.h"
#include "tests/fuzz/visit.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static void step(Sim *sim, View *view) {
    sim_run(sim, 20 * US_PER_MS);
    view_step(view);
}

static void require_update(View *view, Tab *tab) {
    Buffer update = {0};
    update_write(view, tab, &update);
    uint32_t size;
    memcpy(&size, update.data, sizeof size);
    FUZZ_REQUIRE(sizeof size + size <= update.size);
    cJSON *json = cJSON_ParseWithLength(buffer_text(&update) + sizeof size, size);
    FUZZ_REQUIRE(cJSON_IsObject(json));
    cJSON_Delete(json);
    buffer_free(&update);
}

// A closed client ends the input: `rejoin` would then open a real socket.
static void take_commands(Sim *sim, View *view, Tab *tab, FuzzBytes input) {
    for (FuzzBytes piece; gather_self(view->client) && fuzz_next_piece(&input, &piece);) {
        char *text = (char *)fuzz_copy(piece);
        commands_run(view, tab, text, piece.size);
        free(text);
        step(sim, view);
        require_update(view, tab);
    }
}

static int run(const uint8_t *data, size_t size) {
    Sim *sim = small_world_start();
    SimPlayer *player = sim_connect(sim, (GatherClientDef){.name = "Visitor"});
    // The view polls its client, so the simulation must not.
    sim->players.count--;
    View *view = memory_alloc(1, sizeof *view);
    *view = (View){.options = &(Options){0},
                   .log = &(Log){0},
                   .client = player->client,
                   .figure = gatherrig_skeleton_standard(NULL),
                   .hands.size = sizeof view->hands};
    Tab tab = {0};
    view_add_tab(view, &tab);
    while (gather_session(view->client)->state != GATHER_STATE_SYNCED) {
        step(sim, view);
    }
    take_commands(sim, view, &tab, (FuzzBytes){data, size});
    tab_free(&tab);
    view->client = NULL;
    view_close(view);
    free(view);
    sim->players.count++;
    small_world_end(sim);
    return 0;
}

static void sow_fitting(Buffer *seed) {
    static const char MODEL[] = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}]}";
    char base64[2 * sizeof MODEL];
    sodium_bin2base64(base64, sizeof base64, (const uint8_t *)MODEL, strlen(MODEL),
                      sodium_base64_VARIANT_ORIGINAL);
    fuzz_append_json(seed, "{'type':'showMannequin','avatar':-1,'slot':'weapon','clip':'swing'}");
    buffer_append_text(seed, FUZZ_MARK);
    fuzz_append_json(seed, "{'type':'fit','slot':'weapon','weaponType':'bow','scale':1,'asset':-1,"
                           "'position':[0,0,0],'rotation':[0,1,0],'name':'bow','model':'");
    buffer_printf(seed, "%s\"}" FUZZ_MARK, base64);
    fuzz_append_json(seed,
                     "{'type':'hideMannequin'}" FUZZ_MARK "{'type':'retireAvatar','asset':0}");
}

static void sow(FuzzCorpus *corpus) {
    static const char *const SEEDS[] = {
        "{'type':'gather','id':1}" FUZZ_MARK "{'type':'equip','id':2}" FUZZ_MARK
        "{'type':'drop','id':7,'quantity':1}" FUZZ_MARK "{'type':'pickUp','id':1}" FUZZ_MARK
        "{'type':'useFixture','id':1}" FUZZ_MARK "{'type':'depositAll'}" FUZZ_MARK
        "{'type':'toggleCosmetic','id':1}" FUZZ_MARK "{'type':'chat','text':'hello'}",
        "{'type':'steer','direction':[1,0]}" FUZZ_MARK "{'type':'walkTo','place':[3,4]}" FUZZ_MARK
        "{'type':'turn','angle':1}" FUZZ_MARK "{'type':'toggleDrawn'}" FUZZ_MARK
        "{'type':'track','handsActive':true,'eyeHeight':1.5,'head':[0,1.5,0],"
        "'headRotation':[0,0,0,1],'left':[0.3,1,0.3],'leftRotation':[0,0,0,1],"
        "'right':[-0.3,1,0.3],'rightRotation':[0,0,0,1]}" FUZZ_MARK
        "{'type':'appearance','avatar':'a','leftHanded':true}" FUZZ_MARK
        "{'type':'menu','open':true}"};
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        fuzz_append_json(fuzz_new_seed(corpus), SEEDS[i]);
    }
    sow_fitting(fuzz_new_seed(corpus));
}

const FuzzTarget FUZZ_PAGE = {"page", run, sow};
