#include "server/game/gathering/session.h"

#include "server/game/character/carrying.h"
#include "server/game/character/skills.h"
#include "server/game/content/odds.h"
#include "server/game/gathering/tools.h"
#include "server/game/state.h"
#include "server/game/tell.h"

static const char *const STOP_WORDS[STOP_REASON_COUNT] = {
    [STOP_REQUESTED] = "stopped",
    [STOP_MOVED] = "moved",
    [STOP_TELEPORTED] = "teleported",
    [STOP_EQUIPPED] = "equipped",
    [STOP_UNEQUIPPED] = "unequipped",
    [STOP_DROPPED] = "dropped",
    [STOP_BANKED] = "banked",
    [STOP_SWITCHED] = "switched",
    [STOP_DISCONNECTED] = "disconnected",
    [STOP_DEPLETED] = "depleted",
    [STOP_SPOT_MOVED] = "spotMoved",
    [STOP_RESOURCE_GONE] = "noResource",
    [STOP_BAG_FULL] = "bagFull",
    [STOP_NO_BAIT] = "noBait",
    [STOP_NO_TOOL] = "noTool",
    [STOP_LEVEL] = "level",
    [STOP_SWINGS_STOPPED] = "swingsStopped",
};

const char *session_stop_word(StopReason reason) {
    return STOP_WORDS[reason];
}

Message session_tool_message(const Player *player) {
    const Session *session = &player->session;
    return (Message){MESSAGE_GATHERING_TOOL_SHOW,
                     .gathering_tool_show = {player->character->player_id, session->tool,
                                             GATHER_SLOT_WEAPON, session->resource->thing.id}};
}

static void set_tool(Game *game, Player *player, uint32_t tool) {
    const Character *character = player->character;
    if (player->session.tool == tool) {
        return;
    }
    if (player->session.tool != 0) {
        Message hide = {MESSAGE_GATHERING_TOOL_HIDE,
                        .gathering_tool_hide = {character->player_id, GATHER_SLOT_WEAPON}};
        tell_around(game, character, &hide, 0);
    }
    player->session.tool = tool;
    if (tool != 0) {
        Message show = session_tool_message(player);
        tell_around(game, character, &show, 0);
    }
}

// --- What a session needs, at its start and all through. ---

static bool has_room(const Game *game, const Character *character, const ContentKind *kind) {
    uint32_t level = skills_level(game, character, kind->skill);
    for (uint32_t i = 0; i < kind->main_count; i++) {
        const ContentYield *yield = &kind->yields[i];
        Stack stack = {catalog_number(&game->catalog, CONTENT_ITEMS, yield->item), yield->quantity};
        Bag bag = character->bag;
        if (yield->level <= level && carrying_add(game, &bag, stack) == REFUSAL_NONE) {
            return true;
        }
    }
    return false;
}

static Refusal check_needs(const Game *game, const Character *character, const ContentKind *kind,
                           ToolChoice tools) {
    if (skills_level(game, character, kind->skill) < kind->level) {
        return REFUSAL_LEVEL;
    }
    if (kind->tool[0] != '\0' && tools.best == 0) {
        return tools.easiest == 0 ? REFUSAL_NO_TOOL : REFUSAL_TOOL_LEVEL;
    }
    uint32_t bait = catalog_number(&game->catalog, CONTENT_ITEMS, kind->bait);
    if (bait != 0 && bag_count(&character->bag, bait) == 0) {
        return REFUSAL_NO_BAIT;
    }
    return has_room(game, character, kind) ? REFUSAL_NONE : REFUSAL_BAG_FULL;
}

static Ruling explain(const Game *game, Refusal refusal, const ContentKind *kind,
                      ToolChoice tools) {
    const ContentItem *items = game->content->items.items;
    switch (refusal) {
    case REFUSAL_LEVEL:
        return skills_refuse(game, refusal, (ContentRequirement){kind->skill, kind->level},
                             kind->name);
    case REFUSAL_NO_TOOL:
        return ruling_saying(refusal, "%s needs a tool: %s.", kind->name,
                             kind->tool_item == CONTENT_NONE ? kind->tool
                                                             : items[kind->tool_item].name);
    case REFUSAL_TOOL_LEVEL:
        return skills_refuse(game, refusal, tools_requirement(kind, tools_get(game, tools.easiest)),
                             catalog_item_name(&game->catalog, tools.easiest));
    case REFUSAL_NO_BAIT:
        return ruling_saying(refusal, "%s needs bait: %s.", kind->name, items[kind->bait].name);
    default:
        return ruling_of(refusal);
    }
}

static Refusal check_resource(const Game *game, const Character *character,
                              const Resource *resource) {
    if (!resource) {
        return REFUSAL_NO_RESOURCE;
    }
    if (resource->respawn_tick != 0) {
        return REFUSAL_DEPLETED;
    }
    bool near = movement_reaches(game, character, resource->thing.space, resource->thing.position);
    return near ? REFUSAL_NONE : REFUSAL_TOO_FAR;
}

// --- Starting and ending. ---

// The first roll is a whole cadence away, and no sooner than one that was due at the same kind.
static void plan_first_roll(Game *game, Character *character, const Resource *resource,
                            uint32_t tool) {
    const ContentKind *kind = catalog_kind(&game->catalog, resource->kind);
    uint64_t tick = game->clock.tick + odds_roll_ticks(kind, tools_get(game, tool), &game->random);
    if (character->roll_kind != resource->kind || character->roll_tick < tick) {
        character->roll_kind = resource->kind;
        character->roll_tick = tick;
    }
}

static void begin(Game *game, Player *player, Resource *resource, uint32_t tool) {
    session_end(game, player, STOP_SWITCHED);
    if (LIST_EMPTY(&resource->gatherers)) {
        resources_settle_timer(game, resource);
    }
    LIST_INSERT_HEAD(&resource->gatherers, player, session.at_resource);
    player->session.resource = resource;
    plan_first_roll(game, player->character, resource, tool);
    game->counters.sessions++;
}

Ruling session_start(Game *game, Player *player, uint32_t resource_id, bool by_swing) {
    Character *character = player->character;
    Resource *resource = resources_find(game, resource_id);
    Refusal refusal = check_resource(game, character, resource);
    if (refusal) {
        return ruling_of(refusal);
    }
    const ContentKind *kind = catalog_kind(&game->catalog, resource->kind);
    ToolChoice tools = tools_choose(game, character, kind);
    refusal = check_needs(game, character, kind, tools);
    if (refusal) {
        return explain(game, refusal, kind, tools);
    }

    Session *session = &player->session;
    bool is_new = session->resource != resource;
    if (is_new) {
        begin(game, player, resource, tools.best);
    }
    if (!by_swing) {
        session->end_tick = NEVER_TICK;
    } else if (is_new || session->end_tick != NEVER_TICK) {
        uint32_t whole_ticks = (SWING_SESSION_MS + game->rules.tick_ms - 1) / game->rules.tick_ms;
        session->end_tick = game->clock.tick + whole_ticks + 1;
    }
    game->sessions_due_tick =
        MIN_OF(game->sessions_due_tick, MIN_OF(character->roll_tick, session->end_tick));

    if (is_new || !by_swing) {
        Message started = {MESSAGE_GATHERING_STARTED, .gathering_started = {resource_id}};
        tell_player(game, character, &started, 0);
    }
    set_tool(game, player, tools.best);
    return ruling_of(REFUSAL_NONE);
}

void session_end(Game *game, Player *player, StopReason reason) {
    Resource *resource = player->session.resource;
    if (!resource) {
        return;
    }
    if (LIST_FIRST(&resource->gatherers) == player && !LIST_NEXT(player, session.at_resource)) {
        resources_settle_timer(game, resource);
    }
    LIST_REMOVE(player, session.at_resource);
    game->counters.sessions--;

    Message stopped = {MESSAGE_GATHERING_STOPPED, .gathering_stopped = {STOP_WORDS[reason]}};
    tell_player(game, player->character, &stopped, 0);
    set_tool(game, player, 0);
    player->session.resource = NULL;
}

void session_end_all(Game *game, Resource *resource, StopReason reason) {
    while (!LIST_EMPTY(&resource->gatherers)) {
        session_end(game, LIST_FIRST(&resource->gatherers), reason);
    }
}

static StopReason stop_for(Refusal refusal) {
    switch (refusal) {
    case REFUSAL_NO_TOOL:
        return STOP_NO_TOOL;
    case REFUSAL_NO_BAIT:
        return STOP_NO_BAIT;
    case REFUSAL_BAG_FULL:
        return STOP_BAG_FULL;
    default:
        return STOP_LEVEL;
    }
}

void session_review(Game *game, Character *character) {
    Player *player = character->player;
    if (!player || !player->session.resource) {
        return;
    }
    const ContentKind *kind = catalog_kind(&game->catalog, player->session.resource->kind);
    ToolChoice tools = tools_choose(game, character, kind);
    bool tool_gone =
        player->session.tool != 0 && !tools_is_at_hand(character, player->session.tool);
    Refusal refusal = tool_gone ? REFUSAL_NO_TOOL : check_needs(game, character, kind, tools);
    if (refusal) {
        session_end(game, player, stop_for(refusal));
    } else {
        set_tool(game, player, tools.best);
    }
}

Ruling session_gather(Game *game, Player *player, const Message *request) {
    return session_start(game, player, request->resource_gather.resource_id, false);
}

Ruling session_stop(Game *game, Player *player, const Message *request) {
    (void)request;
    session_end(game, player, STOP_REQUESTED);
    return ruling_of(REFUSAL_NONE);
}
