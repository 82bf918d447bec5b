// What a page sends to gatherview, which plays on a whole server, and the updates that it is sent.
// Each piece is tried as a command, as a Host and an Origin header, and as the path of an asset.
#include "base/text.h"
#include "gatherview/bridge/commands.h"
#include "gatherview/bridge/update.h"
#include "gatherview/web/guard.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/solo.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static void step(SimPlayer *solo, View *view) {
    solo_run(solo, 20 * US_PER_MS);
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

static void try_as_request(const View *view, FuzzBytes piece) {
    char *text = fuzz_copy_text(piece);
    FUZZ_REQUIRE(!guard_allows_host(text, false) || guard_allows_host(text, true));
    FUZZ_REQUIRE(!guard_allows_origin(text, "localhost") || !text[0] ||
                 text_equal_nocase(text, "http://localhost"));
    // No folder was listed, so no path may lead to the disk.
    const Asset *asset = assets_by_path(&view->assets, text);
    FUZZ_REQUIRE(!asset || !asset->file);
    int found = assets_find(&view->assets, ASSET_PROP, text);
    FUZZ_REQUIRE(found == ASSET_NONE || assets_at(&view->assets, found));
    free(text);
}

// A closed client ends the input: `rejoin` would then open a real socket.
static void take_commands(SimPlayer *solo, View *view, Tab *tab, FuzzBytes input) {
    for (FuzzBytes piece; gather_self(view->client) && fuzz_next_piece(&input, &piece);) {
        char *text = (char *)fuzz_copy(piece);
        commands_run(view, tab, text, piece.size);
        free(text);
        try_as_request(view, piece);
        step(solo, view);
        require_update(view, tab);
    }
}

static int run(const uint8_t *data, size_t size) {
    GatherClient *client;
    SimPlayer *solo = solo_start(&client);
    View *view = memory_alloc(1, sizeof *view);
    *view = (View){.options = &(ViewOptions){0},
                   .log = &(Log){0},
                   .client = client,
                   .figure = gatherrig_skeleton_standard(NULL),
                   .hands.size = sizeof view->hands};
    Tab tab = {0};
    view_add_tab(view, &tab);
    while (gather_session(view->client)->state != GATHER_STATE_SYNCED) {
        step(solo, view);
    }
    take_commands(solo, view, &tab, (FuzzBytes){data, size});
    tab_free(&tab);
    view->client = NULL;
    view_close(view);
    free(view);
    solo_end(solo);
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
    fuzz_append_json(seed, "{'type':'hideMannequin'}" FUZZ_MARK
                           "{'type':'retireAvatar','asset':0}" FUZZ_MARK "fitted/bow.glb");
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
    buffer_append_text(fuzz_new_seed(corpus),
                       "127.0.0.1:8080" FUZZ_MARK "localhost" FUZZ_MARK "http://localhost");
}

const FuzzTarget FUZZ_PAGE = {"page", run, sow};
