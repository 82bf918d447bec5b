#include "server/game/gathering/gathering.h"

#include "gather/pose.h"
#include "server/game/content/odds.h"
#include "server/game/game_limits.h"

#include <assert.h>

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
    [STOP_BLOCKED] = "blocked",
    [STOP_SWINGS_STOPPED] = "swingsStopped",
};

const char *gathering_stop_word(StopReason reason) {
    return STOP_WORDS[reason];
}

// --- Tools. ---

// NULL for item 0.
static const ContentTool *tool_of(const Environment *env, uint32_t item) {
    const ContentItem *known = catalog_item(&env->catalog, item);
    return known ? &known->tool : NULL;
}

// The level that it takes to use a tool at the kind.
static ContentRequirement tool_requirement(const ContentKind *kind, const ContentTool *tool) {
    return (ContentRequirement){tool->skill == CONTENT_NONE ? kind->skill : tool->skill,
                                tool->level};
}

static uint32_t weapon_of(const Character *character) {
    return inventory_equipped(&character->inventory, GATHER_SLOT_WEAPON).item;
}

static void consider_tool(const Environment *env, const Character *character,
                          const ContentKind *kind, uint32_t item, ToolChoice *choice) {
    const ContentTool *tool = tool_of(env, item);
    if (!tool || !content_tool_fits(env->catalog.content, kind,
                                    catalog_entry(&env->catalog, CONTENT_ITEMS, item)->index)) {
        return;
    }
    if (character_meets(env, character, tool_requirement(kind, tool))) {
        if (choice->best == 0 || tool->rank > tool_of(env, choice->best)->rank) {
            choice->best = item;
        }
    } else if (choice->easiest == 0 || tool->level < tool_of(env, choice->easiest)->level) {
        choice->easiest = item;
    }
}

ToolChoice gathering_choose_tool(const Environment *env, const Character *character,
                                 const ContentKind *kind) {
    ToolChoice choice = {0};
    if (kind->tool[0] == '\0') {
        return choice;
    }
    consider_tool(env, character, kind, weapon_of(character), &choice);
    for (size_t i = 0; i < character->inventory.bag.count; i++) {
        consider_tool(env, character, kind, character->inventory.bag.cells[i].item, &choice);
    }
    return choice;
}

static void set_tool(const Environment *env, GatheringSession *session, uint32_t tool) {
    character_show_tool(env, session->character, &session->tool, tool,
                        session->resource->entity.id);
}

// --- What a session needs, at its start and all through. ---

static Stack stack_of(const Environment *env, const ContentYield *yield) {
    return (Stack){catalog_number(&env->catalog, CONTENT_ITEMS, yield->item), yield->quantity};
}

// What a success uses up, which may be nothing.
static Stack bait_of(const Environment *env, const ContentKind *kind) {
    return (Stack){catalog_number(&env->catalog, CONTENT_ITEMS, kind->bait),
                   kind->bait != CONTENT_NONE};
}

// The bait goes first, since a catch may take the cell of the last one.
static bool has_room(const Environment *env, const Character *character, const ContentKind *kind) {
    uint32_t level = character_level(env, character, kind->skill);
    Stack bait = bait_of(env, kind);
    for (uint32_t i = 0; i < kind->main_count; i++) {
        Stack stack = stack_of(env, &kind->yields[i]);
        BagDraft bag;
        bag_draft(&bag, &character->inventory.bag, env->catalog.content->bag_size);
        bag_remove(&bag, bait.item, bait.quantity);
        if (kind->yields[i].level <= level &&
            !bag_add(&bag, stack.item, stack.quantity,
                     catalog_stack_max(&env->catalog, stack.item))) {
            return true;
        }
    }
    return false;
}

static Refusal check_needs(const Environment *env, const Character *character,
                           const ContentKind *kind, ToolChoice tools) {
    const ContentItem *items = env->catalog.content->items.items;
    ContentRequirement level = {kind->skill, kind->level};
    if (!character_meets(env, character, level)) {
        return character_lacks_level(env, REFUSAL_LEVEL, level, kind->name);
    }
    if (kind->tool[0] != '\0' && tools.best == 0 && tools.easiest == 0) {
        return refusal_saying(REFUSAL_NO_TOOL, "%s needs a tool: %s.", kind->name,
                              kind->tool_item == CONTENT_NONE ? kind->tool
                                                              : items[kind->tool_item].name);
    }
    if (kind->tool[0] != '\0' && tools.best == 0) {
        return character_lacks_level(env, REFUSAL_TOOL_LEVEL,
                                     tool_requirement(kind, tool_of(env, tools.easiest)),
                                     catalog_item_name(&env->catalog, tools.easiest));
    }
    Stack bait = bait_of(env, kind);
    if (bag_count(&character->inventory.bag, bait.item) < bait.quantity) {
        return refusal_saying(REFUSAL_NO_BAIT, "%s needs bait: %s.", kind->name,
                              items[kind->bait].name);
    }
    return refusal_of(has_room(env, character, kind) ? REFUSAL_NONE : REFUSAL_BAG_FULL);
}

// --- Starting and ending. ---

const GatheringSession *gathering_session(const Gathering *gathering, const Character *character) {
    const GatheringSession *session = &gathering->sessions[character->slot];
    return character->online && session->resource ? session : NULL;
}

static void begin(Gathering *gathering, Character *character, Resource *resource, uint32_t tool) {
    Environment *env = gathering->env;
    gathering_stop(gathering, character, STOP_SWITCHED);
    gathering->beginning(gathering->context, character);
    if (LIST_EMPTY(&resource->gatherers)) {
        resources_settle_timer(gathering->resources, resource);
    }
    GatheringSession *session = &gathering->sessions[character->slot];
    *session = (GatheringSession){
        .resource = resource, .character = character, .active_index = gathering->active.count};
    ARRAY_PUSH(&gathering->active, session);
    LIST_INSERT_HEAD(&resource->gatherers, session, at_resource);
    if (gathering->active.count == 1) {
        gathering->due_tick = NEVER_TICK;
    }
    // The first roll is a whole cadence away, and no sooner than one that was due at the same kind.
    const ContentKind *kind = catalog_kind(&env->catalog, resource->kind);
    uint64_t tick = env->clock.tick + odds_roll_ticks(kind, tool_of(env, tool), &env->random);
    if (character->roll_kind != resource->kind || character->roll_tick < tick) {
        character->roll_kind = resource->kind;
        character->roll_tick = tick;
    }
}

static uint64_t due_tick_of(const GatheringSession *session) {
    return MIN_OF(session->character->roll_tick, session->end_tick);
}

Refusal gathering_start(Gathering *gathering, Character *character, uint32_t resource_id,
                        bool by_swing) {
    assert(character->online);
    const Environment *env = gathering->env;
    Resource *resource = resources_find(gathering->resources, resource_id);
    if (!resource || resource->respawn_tick != 0) {
        return refusal_of(resource ? REFUSAL_DEPLETED : REFUSAL_NO_RESOURCE);
    }
    Refusal reach =
        character_check_reach(env, character, resource->entity.space, resource->entity.position);
    if (reach.reason) {
        return reach;
    }
    const ContentKind *kind = catalog_kind(&env->catalog, resource->kind);
    ToolChoice tools = gathering_choose_tool(env, character, kind);
    Refusal refusal = check_needs(env, character, kind, tools);
    if (refusal.reason) {
        return refusal;
    }

    GatheringSession *session = &gathering->sessions[character->slot];
    bool is_new = session->resource != resource;
    if (is_new) {
        begin(gathering, character, resource, tools.best);
    }
    session->stood_at = character->root.position;
    if (!by_swing) {
        session->end_tick = NEVER_TICK;
    } else if (session->end_tick != NEVER_TICK) {
        uint32_t whole_ticks = (SWING_SESSION_MS + env->rules.tick_ms - 1) / env->rules.tick_ms;
        session->end_tick = env->clock.tick + whole_ticks + 1;
    }
    gathering->due_tick = MIN_OF(gathering->due_tick, due_tick_of(session));

    if (is_new || !by_swing) {
        Message started = {MESSAGE_GATHERING_STARTED, .gathering_started = {resource_id}};
        character_notify(env, character, &started, 0);
    }
    set_tool(env, session, tools.best);
    return refusal;
}

void gathering_stop(Gathering *gathering, const Character *character, StopReason reason) {
    if (!gathering_session(gathering, character)) {
        return;
    }
    GatheringSession *session = &gathering->sessions[character->slot];
    assert(session->character == character &&
           gathering->active.items[session->active_index] == session);
    if (LIST_FIRST(&session->resource->gatherers) == session && !LIST_NEXT(session, at_resource)) {
        resources_settle_timer(gathering->resources, session->resource);
    }
    LIST_REMOVE(session, at_resource);
    GatheringSession *last = gathering->active.items[--gathering->active.count];
    last->active_index = session->active_index;
    gathering->active.items[last->active_index] = last;

    Message stopped = {MESSAGE_GATHERING_STOPPED, .gathering_stopped = {STOP_WORDS[reason]}};
    character_notify(gathering->env, character, &stopped, 0);
    set_tool(gathering->env, session, 0);
    session->resource = NULL;
}

void gathering_stop_all(Gathering *gathering, Resource *resource, ResourceLoss loss) {
    static const StopReason REASONS[] = {[RESOURCE_DEPLETED] = STOP_DEPLETED,
                                         [RESOURCE_MOVED] = STOP_SPOT_MOVED,
                                         [RESOURCE_REMOVED] = STOP_RESOURCE_GONE};
    while (!LIST_EMPTY(&resource->gatherers)) {
        gathering_stop(gathering, LIST_FIRST(&resource->gatherers)->character, REASONS[loss]);
    }
}

// Measured from where they began, and not from the last move, so that small steps add up.
void gathering_follow(Gathering *gathering, const Character *character) {
    const GatheringSession *session = gathering_session(gathering, character);
    if (session &&
        position_distance_m(session->stood_at, character->root.position) * 1000 >= WALK_AWAY_MM) {
        gathering_stop(gathering, character, STOP_MOVED);
    }
}

void gathering_review_walls(Gathering *gathering, const Character *character) {
    const GatheringSession *session = gathering_session(gathering, character);
    const Collider *collider = catalog_collider(&gathering->env->catalog, character->space);
    if (session && collision_reach(collider, session->stood_at,
                                   session->resource->entity.position) != REACH_CLEAR) {
        gathering_stop(gathering, character, STOP_BLOCKED);
    }
}

static StopReason stop_for(RefusalReason reason) {
    switch (reason) {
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

void gathering_review(Gathering *gathering, const Character *character) {
    if (!gathering_session(gathering, character) || character == gathering->rolling) {
        return;
    }
    const Environment *env = gathering->env;
    GatheringSession *session = &gathering->sessions[character->slot];
    const ContentKind *kind = catalog_kind(&env->catalog, session->resource->kind);
    ToolChoice tools = gathering_choose_tool(env, character, kind);
    bool tool_gone = session->tool != 0 && weapon_of(character) != session->tool &&
                     bag_count(&character->inventory.bag, session->tool) == 0;
    RefusalReason reason =
        tool_gone ? REFUSAL_NO_TOOL : check_needs(env, character, kind, tools).reason;
    if (reason) {
        gathering_stop(gathering, character, stop_for(reason));
    } else {
        set_tool(env, session, tools.best);
    }
}

// --- Rolling. ---

// Returns false, having changed nothing, if the main yield does not fit.
static bool pay(Gathering *gathering, Character *character, const ContentKind *kind,
                const Haul *haul) {
    const Environment *env = gathering->env;
    Transaction *transaction = gathering->transaction;
    uint32_t skill = catalog_number(&env->catalog, CONTENT_SKILLS, kind->skill);
    transaction_begin(transaction, kind->id);
    transaction_take(transaction, bait_of(env, kind), in_bag(character), CAUSE_BAIT);
    for (uint32_t i = 0; i < haul->count; i++) {
        Stack stack = stack_of(env, haul->yields[i]);
        Savepoint before = transaction_savepoint(transaction);
        transaction_give(transaction, stack, in_bag(character), CAUSE_GATHER);
        // A rare yield that finds no room falls to the ground, so that it is not lost to a full
        // bag.
        if (i > 0 && transaction_check_or_undo(transaction, before).reason) {
            transaction_give(transaction, stack, at_feet(character), CAUSE_GATHER);
        }
        transaction_gain_xp(transaction, character, skill, haul->yields[i]->xp_tenths);
    }
    // The review waits for the resource to wear, so that a last log that also fills the bag ends
    // the session as `depleted`, and no better tool is shown only to be hidden.
    gathering->rolling = character;
    bool paid = !transaction_commit(transaction).reason;
    gathering->rolling = NULL;
    return paid;
}

static void roll(Gathering *gathering, GatheringSession *session) {
    Environment *env = gathering->env;
    Character *character = session->character;
    const ContentKind *kind = catalog_kind(&env->catalog, session->resource->kind);
    const ContentTool *tool = tool_of(env, session->tool);
    // From now, and not from when it was due, so that a stall is not made up for.
    character->roll_tick = env->clock.tick + odds_roll_ticks(kind, tool, &env->random);
    if (env->journal->failing) {
        return;
    }
    gathering->rolls++;
    Haul haul = odds_roll(kind, tool, character_level(env, character, kind->skill), &env->random);
    if (haul.count == 0) {
        return;
    }
    if (!pay(gathering, character, kind, &haul)) {
        gathering_stop(gathering, character, STOP_BAG_FULL);
        return;
    }
    gathering->yields++;
    resources_wear(gathering->resources, session->resource);
    gathering_review(gathering, character);
}

// The order is drawn afresh each tick, so that nobody is always first to the last ore.
static void roll_those_due(Gathering *gathering) {
    uint64_t tick = gathering->env->clock.tick;
    GatheringSession *due[PEERS_MAX];
    uint32_t count = 0;
    // Backwards, since the last session takes the place of one that stops.
    for (size_t i = gathering->active.count; i-- > 0;) {
        GatheringSession *session = gathering->active.items[i];
        if (session->end_tick <= tick) {
            gathering_stop(gathering, session->character, STOP_SWINGS_STOPPED);
        } else if (session->character->roll_tick <= tick) {
            due[count++] = session;
        }
    }
    while (count > 0) {
        uint32_t drawn = random_below(&gathering->env->random, count);
        GatheringSession *session = due[drawn];
        due[drawn] = due[--count];
        if (session->resource) {
            roll(gathering, session);
        }
    }
}

uint64_t gathering_update(Gathering *gathering) {
    uint64_t tick = gathering->env->clock.tick;
    if (gathering->active.count == 0) {
        return NEVER_US;
    }
    if (gathering->due_tick <= tick) {
        gathering->ticks++;
        gathering->ticks_late += gathering->due_tick < tick;
        roll_those_due(gathering);
        gathering->due_tick = NEVER_TICK;
        for (size_t i = 0; i < gathering->active.count; i++) {
            gathering->due_tick =
                MIN_OF(gathering->due_tick, due_tick_of(gathering->active.items[i]));
        }
    }
    return environment_tick_us(gathering->env, gathering->due_tick);
}
