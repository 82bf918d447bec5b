#include "server/game/economy/crafting.h"

#include "base/number.h"
#include "base/text.h"
#include "gather/pose.h"
#include "server/game/content/odds.h"
#include "server/game/game_limits.h"

#include <assert.h>
#include <inttypes.h>

// A player at a recipe, as things stand now. It lasts for one call into this module.
typedef struct {
    Character *character;
    const ContentRecipe *recipe;
    uint32_t level;
    const Fixture *station; // NULL if it needs none, or none is in reach
    double chance;          // of success, there
} Job;

// --- What a session needs, at its start and all through. ---

static Stack stack_of(const Environment *env, ContentStack stack) {
    return (Stack){catalog_number(&env->catalog, CONTENT_ITEMS, stack.item), stack.quantity};
}

// Of the stations in reach, the one where it goes best.
static Job job_of(const Crafting *crafting, Character *character, const ContentRecipe *recipe) {
    const Environment *env = crafting->env;
    Job job = {character, recipe, .level = 1};
    if (recipe->skill != CONTENT_NONE) {
        job.level = character_level(env, character, recipe->skill);
    }
    job.chance = odds_making(recipe, recipe->sure_level, job.level);
    for (uint32_t i = 0; i < recipe->station_count; i++) {
        ContentWorkplace place = recipe->stations[i];
        const Fixture *station = fixtures_nearest_station(
            crafting->fixtures, catalog_number(&env->catalog, CONTENT_STATIONS, place.station),
            character);
        double chance = odds_making(recipe, place.sure_level, job.level);
        if (station && (!job.station || chance > job.chance)) {
            job.station = station;
            job.chance = chance;
        }
    }
    return job;
}

static bool carries(const Character *character, Stack stack) {
    return bag_count(&character->inventory.bag, stack.item) >= stack.quantity;
}

// The input, or a substitute for it that they carry.
static Stack input_of(const Environment *env, const Job *job, uint32_t index) {
    const ContentStacks *substitutes = &job->recipe->substitutes;
    Stack input = stack_of(env, job->recipe->inputs.at[index]);
    for (uint32_t i = 0; index == 0 && i < substitutes->count; i++) {
        Stack substitute = stack_of(env, substitutes->at[i]);
        if (!carries(job->character, input) && carries(job->character, substitute)) {
            return substitute;
        }
    }
    return input;
}

static Refusal lacks(const Environment *env, const Job *job, RefusalReason reason, Stack stack) {
    return refusal_saying(reason, "%s needs %u %s.", job->recipe->name, stack.quantity,
                          catalog_item_name(&env->catalog, stack.item));
}

static Refusal check_needs(const Environment *env, const Job *job) {
    const ContentRecipe *recipe = job->recipe;
    const Character *character = job->character;
    if (job->level < recipe->level) {
        ContentRequirement level = {recipe->skill, recipe->level};
        return character_lacks_level(env, REFUSAL_LEVEL, level, recipe->name);
    }
    if (recipe->station_count > 0 && !job->station) {
        const ContentStation *stations = env->catalog.content->stations.items;
        return refusal_saying(REFUSAL_NO_STATION, "%s needs a station within reach: %s.",
                              recipe->name, stations[recipe->stations[0].station].name);
    }
    uint32_t weapon = inventory_equipped(&character->inventory, GATHER_SLOT_WEAPON).item;
    for (uint32_t i = 0; i < recipe->tools.count; i++) {
        Stack tool = stack_of(env, recipe->tools.at[i]);
        if (tool.item != weapon && !carries(character, tool)) {
            return lacks(env, job, REFUSAL_NO_TOOL, tool);
        }
    }
    for (uint32_t i = 0; i < recipe->inputs.count; i++) {
        if (!carries(character, input_of(env, job, i))) {
            return lacks(env, job, REFUSAL_NO_INPUTS, input_of(env, job, i));
        }
    }
    for (uint32_t i = 0; i < recipe->consumables.count; i++) {
        Stack one = {stack_of(env, recipe->consumables.at[i]).item, 1};
        if (!carries(character, one)) {
            return lacks(env, job, REFUSAL_NO_INPUTS, one);
        }
    }
    return refusal_of(REFUSAL_NONE);
}

// --- One making, as a transaction. ---

// The uses so far are a stored value, so that stopping one short of the last saves nothing.
static void wear(const Crafting *crafting, Character *character, Stack lasting, Cause cause) {
    Transaction *transaction = crafting->transaction;
    char name[VALUE_NAME_LENGTH_MAX + 1];
    text_format(name, sizeof name, "uses:%s",
                catalog_id(&crafting->env->catalog, CONTENT_ITEMS, lasting.item));
    const char *stored = transaction_value(transaction, character, name);
    int64_t uses = 0;
    if (stored) {
        number_parse_integer(stored, 0, QUANTITY_MAX, &uses);
    }
    bool is_used_up = ++uses >= lasting.quantity;
    char text[sizeof "2147483648"];
    text_format(text, sizeof text, "%" PRId64, uses);
    transaction_take(transaction, (Stack){lasting.item, is_used_up}, in_bag(character), cause);
    transaction_set_value(transaction, character, name, is_used_up ? NULL : text);
}

static void stage(const Crafting *crafting, const Job *job, bool succeeds) {
    const Environment *env = crafting->env;
    Transaction *transaction = crafting->transaction;
    const ContentRecipe *recipe = job->recipe;
    Location bag = in_bag(job->character);
    Cause cause = succeeds ? CAUSE_CRAFT : CAUSE_CRAFT_FAILED;
    transaction_begin(transaction, recipe->id);
    for (uint32_t i = 0; i < recipe->inputs.count; i++) {
        transaction_take(transaction, input_of(env, job, i), bag, cause);
    }
    for (uint32_t i = 0; i < recipe->consumables.count; i++) {
        wear(crafting, job->character, stack_of(env, recipe->consumables.at[i]), cause);
    }
    const ContentStacks *results = succeeds ? &recipe->outputs : &recipe->failure;
    uint64_t times = succeeds ? odds_output_times(recipe, job->level) : 1;
    for (uint32_t i = 0; i < results->count; i++) {
        Stack stack = stack_of(env, results->at[i]);
        stack.quantity = (uint32_t)MIN_OF(stack.quantity * times, UINT32_MAX);
        transaction_give(transaction, stack, bag, cause);
    }
    if (succeeds && recipe->skill != CONTENT_NONE) {
        transaction_gain_xp(transaction, job->character,
                            catalog_number(&env->catalog, CONTENT_SKILLS, recipe->skill),
                            recipe->xp_tenths);
    }
}

static Refusal rehearse(const Crafting *crafting, const Job *job, bool succeeds) {
    stage(crafting, job, succeeds);
    Refusal refusal = transaction_check(crafting->transaction);
    transaction_abort(crafting->transaction);
    return refusal.reason == REFUSAL_NOT_HELD ? refusal_of(REFUSAL_NO_INPUTS) : refusal;
}

// Either outcome must fit, or a bag with no room for a failure would be a way never to fail.
static Refusal check_making(const Crafting *crafting, const Job *job) {
    Refusal refusal = check_needs(crafting->env, job);
    if (!refusal.reason) {
        refusal = rehearse(crafting, job, true);
    }
    if (!refusal.reason && job->chance < 1) {
        refusal = rehearse(crafting, job, false);
    }
    if (!refusal.reason && job->recipe->builds != CONTENT_NONE &&
        !fixtures_can_spawn(crafting->fixtures, true)) {
        return refusal_saying(REFUSAL_LIMIT, "Too many fires are burning in this world.");
    }
    return refusal;
}

// --- Starting and ending. ---

const CraftingSession *crafting_session(const Crafting *crafting, const Character *character) {
    const CraftingSession *session = &crafting->sessions[character->slot];
    return character->online && session->character ? session : NULL;
}

// A `recipe` of NULL hides it.
static void show_tool(const Environment *env, CraftingSession *session,
                      const ContentRecipe *recipe) {
    uint32_t tool = recipe && recipe->tools.count > 0 ? stack_of(env, recipe->tools.at[0]).item : 0;
    character_show_tool(env, session->character, &session->tool, tool, 0);
}

static void end(Crafting *crafting, CraftingSession *session, const char *reason) {
    Message stopped = {MESSAGE_CRAFTING_STOPPED, .crafting_stopped = {reason}};
    character_notify(crafting->env, session->character, &stopped, 0);
    show_tool(crafting->env, session, NULL);
    ARRAY_DROP(&crafting->active, session->character->slot);
    session->character = NULL;
}

Refusal crafting_start(Crafting *crafting, Character *character, uint32_t number, uint32_t count) {
    assert(character->online);
    const Environment *env = crafting->env;
    const ContentRecipe *recipe = catalog_recipe(&env->catalog, number);
    if (!recipe || count == 0) {
        return refusal_of(recipe ? REFUSAL_QUANTITY : REFUSAL_NO_RECIPE);
    }
    Job job = job_of(crafting, character, recipe);
    Refusal refusal = check_making(crafting, &job);
    if (refusal.reason) {
        return refusal;
    }

    CraftingSession *session = &crafting->sessions[character->slot];
    if (!session->character || session->recipe != number) {
        gathering_stop(crafting->gathering, character, STOP_SWITCHED);
        crafting_stop(crafting, character, STOP_SWITCHED);
        *session =
            (CraftingSession){character, number, .due_tick = env->clock.tick + recipe->ticks};
        crafting->due_tick = crafting->active.count == 0
                                 ? session->due_tick
                                 : MIN_OF(crafting->due_tick, session->due_tick);
        ARRAY_PUSH(&crafting->active, character->slot);
    }
    session->left = count;
    session->stood_at = character->root.position;
    Message started = {
        MESSAGE_CRAFTING_STARTED,
        .crafting_started = {number, count, job.station ? job.station->entity.id : 0}};
    character_notify(env, character, &started, 0);
    show_tool(env, session, recipe);
    return refusal;
}

void crafting_stop(Crafting *crafting, const Character *character, StopReason reason) {
    if (crafting_session(crafting, character)) {
        end(crafting, &crafting->sessions[character->slot], gathering_stop_word(reason));
    }
}

void crafting_follow(Crafting *crafting, const Character *character) {
    const CraftingSession *session = crafting_session(crafting, character);
    if (session &&
        position_distance_m(session->stood_at, character->root.position) * 1000 >= WALK_AWAY_MM) {
        crafting_stop(crafting, character, STOP_MOVED);
    }
}

// A transaction may still be open, so room in the bag is left for the making to find.
void crafting_review(Crafting *crafting, const Character *character) {
    if (!crafting_session(crafting, character) || character == crafting->making) {
        return;
    }
    CraftingSession *session = &crafting->sessions[character->slot];
    const ContentRecipe *recipe = catalog_recipe(&crafting->env->catalog, session->recipe);
    RefusalReason reason = REFUSAL_NO_RECIPE;
    if (recipe) {
        Job job = job_of(crafting, session->character, recipe);
        reason = check_needs(crafting->env, &job).reason;
    }
    if (reason) {
        end(crafting, session, refusal_word(reason));
    } else {
        show_tool(crafting->env, session, recipe);
    }
}

void crafting_review_all(Crafting *crafting) {
    // Backwards, since a session that ends leaves the list.
    for (size_t i = crafting->active.count; i-- > 0;) {
        crafting_review(crafting, crafting->sessions[crafting->active.items[i]].character);
    }
}

// --- Making. ---

static void make(Crafting *crafting, const Job *job, uint32_t number) {
    Environment *env = crafting->env;
    bool succeeds = job->chance >= 1 || random_unit(&env->random) < job->chance;
    stage(crafting, job, succeeds);
    // The review waits, so that using the last inputs for the last making ends it as `done`.
    crafting->making = job->character;
    Refusal refusal = transaction_commit(crafting->transaction);
    crafting->making = NULL;
    assert(!refusal.reason);
    (void)refusal;
    if (!succeeds) {
        Message failed = {MESSAGE_CRAFTING_FAILED, .crafting_failed = {number}};
        character_notify(env, job->character, &failed, job->character->last_change);
    } else if (job->recipe->builds != CONTENT_NONE) {
        fixtures_light(crafting->fixtures,
                       catalog_number(&env->catalog, CONTENT_STATIONS, job->recipe->builds),
                       job->character);
    }
}

// Returns whether the session goes on.
static bool check_session(Crafting *crafting, CraftingSession *session, Job *job) {
    *job = job_of(crafting, session->character,
                  catalog_recipe(&crafting->env->catalog, session->recipe));
    RefusalReason reason = check_making(crafting, job).reason;
    if (reason) {
        end(crafting, session, refusal_word(reason));
    }
    return !reason;
}

static void advance(Crafting *crafting, CraftingSession *session) {
    const Environment *env = crafting->env;
    // From now, and not from when it was due, so that a stall is not made up for.
    session->due_tick = env->clock.tick + catalog_recipe(&env->catalog, session->recipe)->ticks;
    Job job;
    if (env->journal->failing || !check_session(crafting, session, &job)) {
        return;
    }
    make(crafting, &job, session->recipe);
    if (--session->left == 0) {
        end(crafting, session, "done");
    } else {
        check_session(crafting, session, &job);
    }
}

uint64_t crafting_update(Crafting *crafting) {
    uint64_t tick = crafting->env->clock.tick;
    if (crafting->active.count > 0 && crafting->due_tick <= tick) {
        crafting->ticks++;
        crafting->ticks_late += crafting->due_tick < tick;
        crafting->due_tick = NEVER_TICK;
        for (size_t i = crafting->active.count; i-- > 0;) {
            CraftingSession *session = &crafting->sessions[crafting->active.items[i]];
            if (session->due_tick <= tick) {
                advance(crafting, session);
            }
            if (session->character) {
                crafting->due_tick = MIN_OF(crafting->due_tick, session->due_tick);
            }
        }
    }
    return crafting->active.count > 0 ? environment_tick_us(crafting->env, crafting->due_tick)
                                      : NEVER_US;
}

// --- Fires. ---

uint64_t crafting_burn_out(Crafting *crafting) {
    const Environment *env = crafting->env;
    bool any = false;
    for (Fixture *fire; (fire = fixtures_burnt_out(crafting->fixtures)); any = true) {
        const ContentStation *kind = catalog_station(&env->catalog, fire->kind);
        if (fire->entity.chunk && kind->leaves != CONTENT_NONE) {
            transaction_begin(crafting->transaction, kind->id);
            transaction_give(crafting->transaction, stack_of(env, (ContentStack){kind->leaves, 1}),
                             on_ground(fire->entity.space, fire->entity.position), CAUSE_BURN_OUT);
            transaction_commit(crafting->transaction);
        }
        fixtures_despawn(crafting->fixtures, fire);
    }
    if (any) {
        crafting_review_all(crafting);
    }
    return environment_tick_us(env, fixtures_next_burn_out(crafting->fixtures));
}
