#include "tests/fuzz/small_world.h"

#include <stdlib.h>
#include <string.h>

static const char *const FILES[] = {
    "tier-requirements.json\n{'melee':{'iron':{'attack':1}},'tools':{'iron':{'woodcutting':1}}}",
    "items/all.json\n[{'id':'iron_hatchet','type':'tool','tier':'iron','equipSlot':'weapon',"
    "'tool':{'skill':'woodcutting'}},{'id':'bow','type':'weapon','equipSlot':'2h'},"
    "{'id':'shield','equipSlot':'shield'},{'id':'logs'},{'id':'rod'},{'id':'perch'},"
    "{'id':'bait','stackable':true,'maxStackSize':1000}]",
    "gathering/all.json\n[{'id':'tree','type':'tree','harvestSkill':'woodcutting',"
    "'toolRequired':'hatchet','levelRequired':1,'depleteChance':0.5,'respawnTicks':2,"
    "'acceptsSwings':true,'harvestYield':[{'itemId':'logs','xpAmount':90}]},"
    "{'id':'pool','type':'fishing_spot','harvestSkill':'fishing','toolRequired':'rod',"
    "'secondaryRequired':'bait','harvestYield':[{'itemId':'perch','xpAmount':35,'catchLow':200,"
    "'catchHigh':255}]}]",
    "spaces.json\n[{'id':'world'},"
    "{'id':'hut','bounds':{'minX':-8,'maxX':8,'minZ':-6,'maxZ':6},'spawn':{'x':0,'y':0,'z':4}}]",
    "world-areas.json\n{'areas':{'green':{'bounds':{'minX':-1,'maxX':1,'minZ':-1,'maxZ':1},"
    "'fishing':{'spotCount':1,'spotTypes':['pool']},"
    "'stations':[{'type':'bank','position':{'x':1,'y':0,'z':0}}],"
    "'doors':[{'position':{'x':0,'y':0,'z':1},'to':{'space':'hut'}}],"
    "'resources':[{'resourceId':'tree','position':{'x':-1,'y':0,'z':0}}]}}}",
    "cosmetics.json\n[{'id':'hat','slot':'Head','free':true},{'id':'crown','slot':'Head',"
    "'free':false}]",
    "starter-kit.json\n[{'itemId':'iron_hatchet'},{'itemId':'bow'},{'itemId':'shield'},"
    "{'itemId':'rod'},{'itemId':'bait','quantity':5}]",
};

void small_world_append(Buffer *seed) {
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        fuzz_append_json(seed, FILES[i]);
        buffer_append_text(seed, FUZZ_MARK);
    }
}

Content *small_world_load_pieces(FuzzBytes input, Report *report) {
    ARRAY(FileImage) files = {0};
    for (FuzzBytes piece; fuzz_next_piece(&input, &piece);) {
        FuzzBytes path = {piece.data, 0};
        while (piece.size > 0 && fuzz_take_byte(&piece) != '\n') {
            path.size++;
        }
        ARRAY_PUSH(&files, (FileImage){fuzz_copy_text(path), fuzz_copy(piece), piece.size});
    }
    Content *content = content_load((FileSet){files.items, files.count}, report);
    for (size_t i = 0; i < files.count; i++) {
        free((void *)files.items[i].path);
        free((void *)files.items[i].data);
    }
    free(files.items);
    return content;
}

static Content *load(void) {
    Buffer pieces = {0};
    small_world_append(&pieces);
    Report report = {0};
    Content *content = small_world_load_pieces((FuzzBytes){pieces.data, pieces.size}, &report);
    if (!content) {
        fuzz_fail(__FILE__, __LINE__, report.lines[REPORT_ERROR].items[0]);
    }
    report_free(&report);
    buffer_free(&pieces);
    return content;
}

Sim *small_world_start(void) {
    Sim *sim =
        sim_create(&(SimDef){.seed = 1, .load_content = load, .settings = {"Gameplay:uTickMs=20"}});
    sim->conditions.delay_us = 0;
    return sim;
}

void small_world_end(Sim *sim) {
    fuzz_require_printable(buffer_text(&sim->log));
    sim_destroy(sim);
}
