#include "tests/server/game/support/meadow.h"

#include "tests/server/game/content/worlds.h"

#define SURE "'catchLow':255,'catchHigh':255"
#define AT(x, z) "'position':{'x':" #x ",'y':0,'z':" #z "}"
#define TOOL(id, tier, skill)                                                                      \
    "{'id':'" id "','type':'tool','tier':'" tier "','equipSlot':'weapon','tool':{'skill':'" skill  \
    "'}}"

// clang-format off
#define ITEMS \
    "{'id':'logs'},{'id':'oak_logs'},{'id':'copper_ore'},{'id':'fish'},{'id':'rod'}," \
    "{'id':'bait','stackable':true}," \
    "{'id':'sword','equipSlot':'weapon'},{'id':'greatsword','equipSlot':'2h'}," \
    "{'id':'shield','equipSlot':'shield'}," \
    TOOL("bronze_hatchet", "bronze", "woodcutting") "," \
    TOOL("steel_hatchet", "steel", "woodcutting") "," \
    TOOL("rune_hatchet", "rune", "woodcutting") "," \
    TOOL("bronze_pickaxe", "bronze", "mining") "," \
    TOOL("rune_pickaxe", "rune", "mining")

#define KINDS \
    "{'id':'sure_tree','type':'tree','toolRequired':'hatchet','depleteChance':0," \
    " 'acceptsSwings':true,'harvestYield':[{'itemId':'logs','xpAmount':25," SURE "}]}," \
    "{'id':'sure_oak','type':'tree','toolRequired':'hatchet','levelRequired':15," \
    " 'respawnTicks':20,'harvestYield':[{'itemId':'oak_logs','xpAmount':37.5," SURE "}]}," \
    "{'id':'sure_rock','type':'ore','toolRequired':'pickaxe','depleteChance':1," \
    " 'respawnTicks':20,'harvestYield':[{'itemId':'copper_ore','xpAmount':17.5," SURE "}]}," \
    "{'id':'sure_spot','type':'fishing_spot','toolRequired':'rod','secondaryRequired':'bait'," \
    " 'harvestYield':[{'itemId':'fish','xpAmount':10," SURE "}]}"

#define TIERS \
    "{'tools':{'bronze':{'attack':1,'woodcutting':1,'mining':1}," \
    "'steel':{'attack':5,'woodcutting':6,'mining':6}," \
    "'rune':{'attack':40,'woodcutting':41,'mining':41}}}"

#define FIRST_SPACE "{'id':'world','bounds':{'minX':-5000,'maxX':5000,'minZ':-5000,'maxZ':5000}}"
#define FREE_COSMETICS \
    "{'id':'cap','slot':'Head','free':true},{'id':'feather','slot':'Head','free':true}," \
    "{'id':'scarf','slot':'Accessories','free':true}"
#define BANK "'stations':[{'type':'bank'," AT(0, -2) "}]"
#define ROCK "{'resourceId':'sure_rock'," AT(2, 0) "}"
#define POND \
    "'pond':{'bounds':{'minX':100,'maxX':102,'minZ':0,'maxZ':2}," \
    " 'fishing':{'spotCount':1,'spotTypes':['sure_spot']}}"

Content *meadow_load(void) {
    return WORLD(
        "items.json",
        "[" ITEMS ",{'id':'gem'},{'id':'mint','stackable':true},{'id':'helm','equipSlot':'helmet'},"
        "{'id':'arrows','equipSlot':'arrows','stackable':true,'maxStackSize':100}]",
        "resources.json",
        "[" KINDS ",{'id':'sure_herb','type':'herb','harvestSkill':'foraging','depleteChance':0,"
        " 'baseCycleTicks':2,'harvestYield':[{'itemId':'mint','xpAmount':5," SURE "},"
        " {'itemId':'gem','chance':0.25}]}]",
        "tier-requirements.json", TIERS,
        "spaces.json",
        "[" FIRST_SPACE ",{'id':'inn','bounds':{'minX':-8,'maxX':8,'minZ':-8,'maxZ':8}}]",
        "cosmetics.json", "[" FREE_COSMETICS ",{'id':'crown','slot':'Head','free':false}]",
        "world-areas.json",
        "{'areas':{'green':{'resources':[" ROCK ",{'resourceId':'sure_oak'," AT(-2, 0) "}]," BANK ","
        " 'doors':[{" AT(0, 3) ",'to':{'space':'inn'," AT(1, 1) "}}]}," POND ","
        "'inn':{'space':'inn','doors':[{" AT(0, 0) ",'to':{'space':'world'," AT(0, 1) "}}]}}}");
}

Content *meadow_load_edited(void) {
    return WORLD(
        "items.json",
        "[{'id':'torch'}," ITEMS ",{'id':'mint','stackable':true},"
        "{'id':'arrows','equipSlot':'arrows','stackable':true,'maxStackSize':10}]",
        "resources.json", "[" KINDS "]",
        "tier-requirements.json", TIERS,
        "spaces.json", "[" FIRST_SPACE "]",
        "cosmetics.json", "[" FREE_COSMETICS "]",
        "world-areas.json",
        "{'areas':{'green':{'resources':[{'resourceId':'sure_tree'," AT(-3, 0) "}," ROCK "]," BANK "},"
        POND "}}");
}
// clang-format on
