#include "server/host/scripts.h"

#include "base/text.h"
#include "server/game/admin.h"
#include "server/host/console/call.h"
#include "server/host/names.h"
#include "server/host/scripts/api.h"
#include "server/host/scripts/fields.h"
#include "server/host/scripts/leaderboards.h"
#include "server/host/scripts/storage.h"
#include "server/host/scripts/timer_index.h"
#include "server/lua/library.h"
#include "server/lua/values.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name; // a literal
    uint32_t player_id;
    cJSON *fields;
    uint32_t chain; // how many handlers led to it
    bool is_pinned; // its player, who would otherwise leave memory with `left`
    uint32_t handlers_done;
} ScriptEvent;

typedef struct {
    bool is_playing;
    Rate cost;
    uint32_t space;
    bool is_in[SCRIPT_REGIONS_MAX];
} ScriptPlayer;

struct Scripts {
    ScriptRun run;
    ARRAY(ScriptEvent) events;
    size_t events_done;
    uint64_t queued_since_us;
    uint32_t chain;        // of the events that the present run causes
    uint64_t turn_ends_at; // in the steps of all runs
    uint64_t long_steps;   // that requests have had in this turn

    // For what is first in each line.
    Fetch event_fetch;
    Fetch timer_fetch;
    Fetch interval_fetch;
    const Interval *waiting_interval;
    uint64_t timer_retry_us;

    ScriptCommand command_texts[SCRIPT_COMMANDS_MAX];
    Command commands[SCRIPT_COMMANDS_MAX];
    CommandGroup command_group;
    ScriptPlayer by_slot[PEERS_MAX];

    // By slot, for vetoes of what cannot wait, and is refused until this is ready.
    Fetch veto_fetches[PEERS_MAX];
};

static const Handler *find_handler(const Scripts *scripts, HandlerKind kind, const char *name) {
    return scripts->run.program ? program_handler(scripts->run.program, kind, name) : NULL;
}

// A request can cost a thousand times what another does, so players pay by the step.
static void charge(Scripts *scripts, const Character *character, uint64_t steps) {
    if (character && character->online) {
        rate_charge(&scripts->by_slot[character->slot].cost,
                    steps * US_PER_S / SCRIPT_PLAYER_STEPS_PER_S, scripts->run.host->now_us);
    }
}

// --- Events. ---

cJSON *scripts_emit(Scripts *scripts, const char *name, uint32_t player_id) {
    bool is_needed = scripts->run.program && strcmp(name, "left") == 0; // to forget the player
    if (!is_needed && !find_handler(scripts, HANDLER_EVENT, name)) {
        return NULL;
    }
    size_t waiting = scripts->events.count - scripts->events_done;
    if (scripts->chain >= SCRIPT_CHAIN_MAX || waiting >= SCRIPT_EVENTS_MAX) {
        scripts->run.failures++;
        run_log(&scripts->run, LOG_LEVEL_ERROR, "an event %s is dropped: %s", name,
                waiting >= SCRIPT_EVENTS_MAX ? "the scripts cannot keep up"
                                             : "handlers keep causing each other's events");
        return NULL;
    }
    if (waiting == 0) {
        scripts->queued_since_us = scripts->run.host->now_us;
    }
    cJSON *fields = cJSON_CreateObject();
    memory_require(fields);
    Residents *residents = scripts->run.host->residents;
    bool is_pinned = residents_status(residents, player_id) == RESIDENT_PRESENT;
    if (is_pinned) {
        residents_pin(residents, player_id, PIN_PLAIN);
    }
    ARRAY_PUSH(&scripts->events,
               (ScriptEvent){name, player_id, fields, scripts->chain, .is_pinned = is_pinned});
    return fields;
}

static int push_event(lua_State *lua, void *context) {
    const ScriptEvent *event = context;
    values_push(lua, event->fields);
    run_push_player(lua, event->player_id);
    lua_setfield(lua, -2, "player");
    lua_getfield(lua, -1, "other");
    run_push_player(lua, (uint32_t)lua_tointeger(lua, -1));
    lua_setfield(lua, -3, "other");
    lua_pop(lua, 1);
    return 1;
}

// Returns false if a handler has to wait. Handlers may add events, which moves the queue.
static bool run_first_event(Scripts *scripts) {
    ScriptEvent event = scripts->events.items[scripts->events_done];
    const Character *character = roster_find(&scripts->run.game->roster, event.player_id);
    RunDef def = {find_handler(scripts, HANDLER_EVENT, event.name), .push_arguments = push_event,
                  .context = &event, .fetch = &scripts->event_fetch};
    for (uint32_t done = 0; def.handler && (character || event.player_id == 0);
         def.handler = def.handler->next, done++) {
        if (done < event.handlers_done) {
            continue;
        }
        Outcome outcome;
        scripts->chain = event.chain + 1;
        run_handler(&scripts->run, &def, &outcome);
        scripts->chain = 0;
        charge(scripts, character, outcome.steps);
        if (def.fetch->status == FETCH_WAITING) {
            scripts->events.items[scripts->events_done].handlers_done = done;
            return false;
        }
        fetch_clear(def.fetch);
    }
    fetch_clear(def.fetch);
    if (scripts->run.program && strcmp(event.name, "left") == 0 &&
        !(character && character->online)) {
        run_forget_player(&scripts->run, event.player_id);
    }
    if (event.is_pinned) {
        residents_unpin(scripts->run.host->residents, event.player_id, PIN_PLAIN);
    }
    cJSON_Delete(event.fields);
    return true;
}

// While the disk fails nothing can change, so events and timers wait for it.
static bool may_run(const Scripts *scripts) {
    return !scripts->run.host->journal.failing && scripts->run.steps < scripts->turn_ends_at;
}

void scripts_run_events(Scripts *scripts) {
    while (scripts->events_done < scripts->events.count && may_run(scripts) &&
           fetch_is_ready(&scripts->event_fetch) && run_first_event(scripts)) {
        scripts->events_done++;
    }
    size_t waiting = scripts->events.count - scripts->events_done;
    if (scripts->events_done > waiting) {
        memmove(scripts->events.items, scripts->events.items + scripts->events_done,
                waiting * sizeof(ScriptEvent));
        scripts->events.count = waiting;
        scripts->events_done = 0;
    }
}

bool scripts_hold_batch(const Scripts *scripts) {
    // The claim of a player whom a handler waits for is itself in the batch.
    bool needs_commit =
        host_is_shared(scripts->run.host) && scripts->event_fetch.status == FETCH_WAITING;
    return scripts->events.count > scripts->events_done && !needs_commit &&
           scripts->run.host->now_us < scripts->queued_since_us + SCRIPT_BATCH_HOLD_MS * US_PER_MS;
}

// --- What the game reports. ---

static void emit_text(Scripts *scripts, const char *name, uint32_t player_id, const char *key,
                      const char *text) {
    cJSON *fields = scripts_emit(scripts, name, player_id);
    if (fields) {
        json_text(fields, key, text);
    }
}

typedef enum {
    CROSSING_SILENT, // the regions are new, and the player has not moved
    CROSSING_MOVE,
    CROSSING_LEAVE
} Crossing;

static void cross_regions(Scripts *scripts, const Character *character, Crossing crossing) {
    const Program *program = scripts->run.program;
    ScriptPlayer *player = &scripts->by_slot[character->slot];
    for (int entering = 0; program && entering <= 1; entering++) { // each leaving comes first
        for (size_t i = 0; i < program->regions.count; i++) {
            const Region *region = &program->regions.items[i];
            if (player->is_in[i] == entering) {
                continue;
            }
            player->is_in[i] = crossing != CROSSING_LEAVE &&
                               api_region_contains(&scripts->run, region, character->space,
                                                   character->root.position,
                                                   entering ? 0 : SCRIPT_REGION_MARGIN_MM / 1000.0);
            if (player->is_in[i] == entering && crossing != CROSSING_SILENT) {
                emit_text(scripts, entering ? "enteredRegion" : "leftRegion", character->player_id,
                          "region", region->name);
            }
        }
    }
}

static void on_moved(Scripts *scripts, const Character *character) {
    ScriptPlayer *player = &scripts->by_slot[character->slot];
    if (!player->is_playing) {
        return;
    }
    if (player->space != character->space) {
        player->space = character->space;
        emit_text(scripts, "enteredSpace", character->player_id, "space",
                  catalog_id(&scripts->run.game->env.catalog, CONTENT_SPACES, character->space));
    }
    cross_regions(scripts, character, CROSSING_MOVE);
}

void scripts_player_joined(Scripts *scripts, uint16_t slot) {
    const Character *character = roster_at(&scripts->run.game->roster, slot);
    scripts->by_slot[slot] = (ScriptPlayer){.is_playing = true};
    scripts_emit(scripts, "joined", character->player_id);
    on_moved(scripts, character);
}

void scripts_player_leaving(Scripts *scripts, uint16_t slot) {
    const Character *character = roster_at(&scripts->run.game->roster, slot);
    cross_regions(scripts, character, CROSSING_LEAVE);
    scripts->by_slot[slot].is_playing = false;
    fetch_clear(&scripts->veto_fetches[slot]);
    scripts_emit(scripts, "left", character->player_id);
}

// Which rows of the ledger are events.
static const struct {
    const char *cause;
    bool is_gain;
    const char *event;
    const char *other_key; // for the row's `other`
} TRANSFER_EVENTS[] = {
    {"gather", true, "gathered", "kind"}, {"craft", true, "crafted", "recipeId"},
    {"buy", true, "bought", "storeId"},   {"sell", false, "sold", "storeId"},
    {"trade", true, "traded", NULL},      {"drop", false, "dropped", NULL},
    {"pickUp", true, "pickedUp", NULL},
};

static void on_transfer(Scripts *scripts, const GameEvent *event) {
    for (size_t i = 0; i < COUNT_OF(TRANSFER_EVENTS); i++) {
        bool is_it = TRANSFER_EVENTS[i].is_gain == (event->type == GAME_EVENT_GAINED) &&
                     strcmp(TRANSFER_EVENTS[i].cause, event->cause) == 0;
        cJSON *fields =
            is_it ? scripts_emit(scripts, TRANSFER_EVENTS[i].event, event->player_id) : NULL;
        if (!fields) {
            continue;
        }
        json_text(fields, "itemId",
                  catalog_id(&scripts->run.game->env.catalog, CONTENT_ITEMS, event->number));
        json_integer(fields, "quantity", event->amount);
        json_integer(fields, "other", event->other_player_id);
        if (TRANSFER_EVENTS[i].other_key) {
            json_text(fields, TRANSFER_EVENTS[i].other_key, event->other);
        }
    }
}

static void on_game_event(void *context, const GameEvent *event) {
    Scripts *scripts = context;
    const Game *game = scripts->run.game;
    cJSON *fields;
    switch (event->type) {
    case GAME_EVENT_GAINED:
    case GAME_EVENT_LOST:
        on_transfer(scripts, event);
        break;
    case GAME_EVENT_LEVEL:
        if ((fields = scripts_emit(scripts, "levelGained", event->player_id))) {
            json_text(fields, "skill",
                      catalog_id(&game->env.catalog, CONTENT_SKILLS, event->number));
            json_integer(fields, "level", event->amount);
        }
        break;
    case GAME_EVENT_MOVED:
        on_moved(scripts, roster_find(&game->roster, event->player_id));
        break;
    case GAME_EVENT_LOADED:
        storage_add_player(&scripts->run, event->player_id);
        break;
    case GAME_EVENT_UNLOADING:
    case GAME_EVENT_ERASED:
        storage_remove_player(&scripts->run, event->player_id, event->type == GAME_EVENT_ERASED);
        break;
    }
}

static Refusal on_game_message(void *context, Character *sender, const char *topic,
                               const char *data) {
    cJSON *fields = scripts_emit(context, "gameMessage", sender->player_id);
    if (fields) {
        json_text(fields, "topic", topic);
        cJSON_AddItemToObject(fields, "data", cJSON_Parse(data));
    }
    return refusal_of(REFUSAL_NONE);
}

// One that has been removed has neither kind nor position, so it is no event.
static void emit_object(Scripts *scripts, const char *name, const Character *character,
                        uint32_t id) {
    static const char *const AXES[] = {"x", "y", "z"};
    const Game *game = scripts->run.game;
    const Object *object = objects_find(&game->objects, id);
    cJSON *fields = object ? scripts_emit(scripts, name, character->player_id) : NULL;
    if (fields) {
        json_integer(fields, "objectId", id);
        json_text(fields, "kind", object->def.kind);
        cJSON *place = json_object(fields, "position");
        json_text(place, "space",
                  catalog_id(&game->env.catalog, CONTENT_SPACES, object->entity.space));
        for (size_t axis = 0; axis < COUNT_OF(AXES); axis++) {
            json_real(place, AXES[axis], object->transform.position.mm[axis] / 1000.0);
        }
    }
}

static void on_grabbed(void *scripts, Character *character, uint32_t object_id) {
    emit_object(scripts, "objectGrabbed", character, object_id);
}

static void on_released(void *scripts, Character *character, uint32_t object_id) {
    emit_object(scripts, "objectReleased", character, object_id);
}

// --- Requests. ---

typedef struct {
    const Character *character;
    const Message *request;
    char result[JSON_LENGTH_MAX + 1];
} Asking;

// A script's error is for the log, and not for whoever caused it.
static bool run_for_player(Scripts *scripts, const RunDef *def) {
    const Asking *asking = def->context;
    Outcome outcome;
    run_handler(&scripts->run, def, &outcome);
    charge(scripts, asking->character, outcome.steps);
    scripts->long_steps += outcome.steps - MIN_OF(outcome.steps, SCRIPT_SHORT_RUN_STEPS);
    if (!outcome.ok && def->fetch->status != FETCH_WAITING) {
        char message[SENTENCE_LENGTH_MAX + 1] =
            "The game's script failed. The server's log says why.";
        bool is_refusal = outcome.reason[0] && text_is_plain(outcome.reason);
        if (is_refusal) {
            names_clean_sentence(message, sizeof message, outcome.message);
        }
        players_refuse(scripts->run.host->players, asking->character->slot, asking->request->type,
                       is_refusal ? outcome.reason : "scriptFailed", message);
    }
    return outcome.ok;
}

// An id that a script cannot know beforehand comes with what it stands for.
static int push_request(lua_State *lua, void *context) {
    const Asking *asking = context;
    const Message *request = asking->request;
    const Game *game = run_of(lua)->game;
    const Catalog *catalog = &game->env.catalog;
    fields_push(lua, catalog, request);
    run_push_player(lua, asking->character->player_id);
    lua_setfield(lua, -2, "player");

    const Fixture *door =
        request->type == MESSAGE_USE_DOOR
            ? fixtures_find(&game->fixtures, CONTENT_DOOR, request->use_door.fixture_id)
            : NULL;
    const Resource *resource =
        request->type == MESSAGE_RESOURCE_GATHER
            ? resources_find(&game->resources, request->resource_gather.resource_id)
            : NULL;
    const Object *object = request->type == MESSAGE_GRAB_OBJECT
                               ? objects_find(&game->objects, request->grab_object.object_id)
                               : NULL;
    if (object) {
        lua_pushstring(lua, object->def.kind);
        lua_setfield(lua, -2, "kind");
    } else if (door) {
        lua_pushstring(lua, door->content->name);
        lua_setfield(lua, -2, "name");
        const WorldPlace *exit = door->content->exit;
        lua_pushstring(lua,
                       exit ? exit->space : catalog_id(catalog, CONTENT_SPACES, door->leads_to));
        lua_setfield(lua, -2, "to");
        lua_pushstring(lua, exit ? exit->world : NULL);
        lua_setfield(lua, -2, "world");
    } else if (resource) {
        lua_pushstring(lua, catalog_id(catalog, CONTENT_KINDS, resource->kind));
        lua_setfield(lua, -2, "kind");
    }
    return 1;
}

// Whoever writes `return false` means a veto, and must not get an open door.
static void take_verdict(lua_State *lua, void *context) {
    (void)context;
    if (lua_isboolean(lua, 1) && !lua_toboolean(lua, 1)) {
        sandbox_refuse(lua, "refused", luaL_optstring(lua, 2, "The game does not allow that."));
    }
}

bool scripts_allow(Scripts *scripts, uint16_t slot, const Message *request, Fetch *fetch) {
    const Host *host = scripts->run.host;
    const Handler *veto = find_handler(scripts, HANDLER_VETO, message_name(request->type));
    // Any other request is held to a rate by the server's own rules.
    if (!veto && request->type != MESSAGE_CALL && request->type != MESSAGE_GAME_MESSAGE) {
        return true;
    }
    bool has_waited = fetch && fetch->deadline_us != 0; // it was let in, and pays afterwards
    if (!has_waited && host->now_us < rate_within_credit_us(&scripts->by_slot[slot].cost,
                                                            SCRIPT_PLAYER_CREDIT_MS * US_PER_MS)) {
        players_refuse(host->players, slot, request->type, "rate", "Too many requests at once.");
        return false;
    }
    // A whole crowd may meet the same endless loop at once, each within their own share.
    if (scripts->long_steps > SCRIPT_LONG_STEPS_PER_TURN) {
        players_refuse(host->players, slot, request->type, "rate", "The game is busy. Try again.");
        return false;
    }
    Asking asking;
    asking.character = roster_at(&host->game->roster, slot);
    asking.request = request;
    RunDef def = {veto,
                  true,
                  push_request,
                  take_verdict,
                  &asking,
                  true,
                  fetch ? fetch : &scripts->veto_fetches[slot]};
    while (def.handler && run_for_player(scripts, &def)) {
        def.handler = def.handler->next;
    }
    if (!fetch && def.fetch->status != FETCH_WAITING) {
        fetch_clear(def.fetch);
    }
    return !def.handler;
}

static bool allow_for_game(void *scripts, uint16_t slot, const Message *request) {
    return scripts_allow(scripts, slot, request, NULL);
}

static int push_call(lua_State *lua, void *context) {
    const Asking *asking = context;
    run_push_player(lua, asking->character->player_id);
    values_push_parsed(lua, asking->request->call.args);
    if (lua_isnil(lua, -1)) {
        lua_newtable(lua);
        lua_replace(lua, -2);
    }
    return 2;
}

static void take_result(lua_State *lua, void *context) {
    Asking *asking = context;
    text_copy(asking->result, sizeof asking->result,
              values_push_json(lua, 1, JSON_LENGTH_MAX, "the result"));
}

void scripts_handle_call(Host *host, uint16_t slot, const Message *request) {
    Scripts *scripts = host->scripts;
    Asking asking;
    asking.character = roster_at(&host->game->roster, slot);
    asking.request = request;
    RunDef def = {find_handler(scripts, HANDLER_CALL, request->call.name),
                  false,
                  push_call,
                  take_result,
                  &asking,
                  true,
                  &host->fetches[slot]};
    if (!def.handler) {
        players_refuse(host->players, slot, request->type, "unknownCall",
                       "The game has no call of that name.");
    } else if (run_for_player(scripts, &def)) {
        players_send(host->players, slot,
                     &(Message){MESSAGE_CALL_RESULT, .request_id = request->request_id,
                                .call_result = {request->call.name, asking.result}});
        connections_hurry(&host->connections, slot);
    }
    if (def.fetch->status != FETCH_WAITING) {
        rate_charge(&scripts->by_slot[slot].cost, US_PER_S / host->settings->script_calls_per_s,
                    host->now_us);
    }
}

// --- Commands. ---

static int push_arguments(lua_State *lua, void *context) {
    Call *call = context;
    int count = 0;
    if (call->account) {
        run_push_player(lua, call->player_id);
        if (lua_isnil(lua, -1)) {
            sandbox_refuse(lua, "noCharacter", "they have never entered the world");
        }
        count++;
    }
    for (; argument_peek(call); count++) {
        bool takes_rest = !command_parameter(call->command, (size_t)count + 1).text[0];
        luaL_checkstack(lua, 1, NULL);
        lua_pushstring(lua, takes_rest ? argument_rest(call) : argument_word(call));
    }
    return count;
}

static void take_answer(lua_State *lua, void *context) {
    Call *call = context;
    const char *text = values_push_json(lua, 1, JSON_LENGTH_MAX, "the answer");
    json_text(call->json, "$text",
              lua_isnil(lua, 1)                 ? "Done."
              : lua_type(lua, 1) == LUA_TSTRING ? lua_tostring(lua, 1)
                                                : text);
    memory_require(cJSON_AddRawToObject(call->json, "result", text));
}

static bool run_command(Call *call) {
    Scripts *scripts = call->host->scripts;
    const char *typed = call->words.list.items[0].text;
    if (command_find(&scripts->command_group, typed, call->actor.role, NULL) != call->command) {
        return call_fail(call, "the scripts were reloaded while this command waited");
    }
    RunDef def = {find_handler(scripts, HANDLER_COMMAND, call->command->name),
                  false,
                  push_arguments,
                  take_answer,
                  call,
                  true,
                  &call->fetch};
    Outcome outcome;
    if (run_handler(&scripts->run, &def, &outcome)) {
        return true;
    }
    bool has_place = outcome.where[0] && !outcome.reason[0];
    return call_fail(call, "%s%s%s", has_place ? outcome.where : "", has_place ? ": " : "",
                     outcome.message);
}

const CommandGroup *scripts_commands(const Scripts *scripts) {
    return &scripts->command_group;
}

// --- Time. ---

// While one waits for the database, so do the others.
static uint64_t run_intervals(Scripts *scripts) {
    const Program *program = scripts->run.program;
    Fetch *fetch = &scripts->interval_fetch;
    uint64_t now_us = scripts->run.host->now_us;
    uint64_t next_us = NEVER_US;
    for (size_t i = 0; i < program->intervals.count; i++) {
        Interval *interval = &program->intervals.items[i];
        bool has_turn = fetch->status != FETCH_WAITING ||
                        (scripts->waiting_interval == interval && fetch_is_ready(fetch));
        if (interval->due_us <= now_us && may_run(scripts) && has_turn) {
            Outcome outcome;
            run_handler(&scripts->run, &(RunDef){interval->handler, .fetch = fetch}, &outcome);
            scripts->waiting_interval = interval;
            if (fetch->status == FETCH_WAITING) {
                break;
            }
            fetch_clear(fetch);
            // After a stall, it does not make up for the runs that it missed.
            interval->due_us = now_us + interval->interval_us -
                               (now_us - interval->due_us) % interval->interval_us;
        }
        next_us = MIN_OF(next_us, interval->due_us);
    }
    return fetch->status != FETCH_WAITING ? next_us : fetch_is_ready(fetch) ? now_us : NEVER_US;
}

static uint64_t run_timers(Scripts *scripts) {
    ScriptRun *run = &scripts->run;
    Fetch *fetch = &scripts->timer_fetch;
    uint64_t now_us = run->host->now_us;
    uint64_t scan_us = timer_index_load_due(run);
    while (may_run(scripts) &&
           MAX_OF(timer_index_next_us(run), scripts->timer_retry_us) <= now_us &&
           fetch_is_ready(fetch)) {
        bool has_fired = storage_fire_timer(run, fetch);
        if (fetch->status == FETCH_WAITING) {
            break;
        }
        fetch_clear(fetch);
        scripts->timer_retry_us = has_fired ? 0 : now_us + US_PER_S;
    }
    if (timer_index_next_us(run) > now_us) {
        fetch_clear(fetch); // the one that waited has been cancelled
    }
    return scan_us;
}

static uint64_t next_timer_us(Scripts *scripts, uint64_t scan_us) {
    ScriptRun *run = &scripts->run;
    uint64_t next_us = fetch_is_ready(&scripts->timer_fetch)
                           ? MAX_OF(timer_index_next_us(run), scripts->timer_retry_us)
                           : NEVER_US;
    next_us = MIN_OF(next_us, scan_us);
    uint64_t clock_us = next_us == NEVER_US ? NEVER_US : environment_keep_clock(&run->game->env);
    return MIN_OF(next_us, clock_us);
}

uint64_t scripts_update(Scripts *scripts) {
    ScriptRun *run = &scripts->run;
    const Host *host = run->host;
    scripts->turn_ends_at = run->steps + SCRIPT_STEPS_PER_TURN;
    uint64_t next_us = leaderboards_update(run);
    scripts_run_events(scripts);
    if (run->program && !host->stopping && !host->journal.failing) {
        uint64_t scan_us = run_timers(scripts);
        uint64_t intervals_us = run_intervals(scripts);
        scripts_run_events(scripts);
        uint64_t timers_us = next_timer_us(scripts, scan_us);
        next_us = MIN_OF(next_us, MIN_OF(intervals_us, timers_us));
    }
    if (run->are_boards_loading && run->board_fetch.status != FETCH_WAITING) {
        next_us = host->now_us; // a run has just asked for one
    }
    // The requests of the next turn get a share of their own.
    scripts->long_steps = 0;
    scripts->turn_ends_at = run->steps + SCRIPT_STEPS_PER_TURN;
    bool has_events = scripts->events.count > scripts->events_done && !host->journal.failing &&
                      fetch_is_ready(&scripts->event_fetch);
    return has_events ? host->now_us : MAX_OF(next_us, host->now_us);
}

// --- Life. ---

static int seed(lua_State *lua) {
    library_seed(lua, random_next(lua_touserdata(lua, 1)));
    return 0;
}

static void list_commands(Scripts *scripts, const Program *program) {
    scripts->command_group = (CommandGroup){"This game", scripts->commands, 0};
    for (size_t i = 0; program && i < program->commands.count; i++) {
        ScriptCommand *own = &scripts->command_texts[i];
        *own = program->commands.items[i];
        scripts->commands[scripts->command_group.count++] =
            (Command){own->name,   own->usage,        own->least_role,  EFFECT_CHANGES,
                      run_command, .help = own->help, .text = "{$text}"};
    }
}

static void install(Scripts *scripts, Program *program) {
    ScriptRun *run = &scripts->run;
    Game *game = run->game;
    program_destroy(run->program);
    fetch_clear(&scripts->interval_fetch);
    run->program = program;
    storage_index(run);
    list_commands(scripts, program);
    game->env.observer = (GameObserver){0};
    if (!program) {
        return;
    }
    game->env.observer = (GameObserver){scripts, on_game_event, allow_for_game};
    Outcome outcome;
    sandbox_run(program->sandbox, (SandboxBudget){.steps = 1, .bytes = SANDBOX_STRING_MAX}, seed,
                &game->env.random, &outcome);
    for (size_t i = 0; i < program->intervals.count; i++) {
        program->intervals.items[i].due_us =
            run->host->now_us + program->intervals.items[i].interval_us;
    }
    for (size_t i = 0; i < game->roster.online.count; i++) {
        const Character *character = game->roster.online.items[i];
        ScriptPlayer *player = &scripts->by_slot[character->slot];
        memset(player->is_in, 0, sizeof player->is_in);
        player->space = character->space;
        cross_regions(scripts, character, CROSSING_SILENT);
    }
    scripts_emit(scripts, "started", 0);
}

// A world with no scripts has no program, and pays nothing for them.
static bool load(const Content *content, Log log, CpuClock *clock, Program **program,
                 Error *error) {
    *program =
        content->scripts.count > 0 ? program_load(content, api_open, log, clock, error) : NULL;
    return *program || content->scripts.count == 0;
}

bool scripts_check(const Content *content, CpuClock *cpu_clock, Error *error) {
    Program *program;
    bool ok = load(content, (Log){0}, cpu_clock, &program, error);
    program_destroy(program);
    return ok;
}

bool scripts_reload(Scripts *scripts, Content *content, Error *error) {
    const Host *host = scripts->run.host;
    Program *program;
    if (!load(content, host->log, scripts->run.clock, &program, error)) {
        content_destroy(content);
        return false;
    }
    // The old regions are of the old content, so they must not hear whom the new one moves.
    GameObserver observer = host->game->env.observer;
    host->game->env.observer = (GameObserver){0};
    if (!admin_reload(host->game, content, error)) {
        host->game->env.observer = observer;
        program_destroy(program);
        return false;
    }
    install(scripts, program);
    return true;
}

Scripts *scripts_create(Host *host, CpuClock *cpu_clock) {
    Scripts *scripts = memory_alloc(1, sizeof *scripts);
    scripts->run = (ScriptRun){host, host->game, .clock = cpu_clock};
    scripts->turn_ends_at = SCRIPT_STEPS_PER_TURN;
    host->game->objects.hooks =
        (ObjectHooks){scripts, .grabbed = on_grabbed, .released = on_released};
    host->game->messages.heard = on_game_message;
    host->game->messages.context = scripts;
    Program *program;
    Error error;
    if (!load(admin_content(host->game), host->log, NULL, &program, &error)) {
        assert(!"the content has not passed scripts_check");
    }
    install(scripts, program);
    return scripts;
}

void scripts_destroy(Scripts *scripts) {
    scripts->run.game->env.observer = (GameObserver){0};
    for (size_t i = scripts->events_done; i < scripts->events.count; i++) {
        cJSON_Delete(scripts->events.items[i].fields);
    }
    free(scripts->events.items);
    Fetch *fetches[] = {&scripts->event_fetch, &scripts->timer_fetch, &scripts->interval_fetch,
                        &scripts->run.timer_scan, &scripts->run.board_fetch};
    for (size_t i = 0; i < COUNT_OF(fetches); i++) {
        fetch_clear(fetches[i]);
    }
    for (size_t slot = 0; slot < PEERS_MAX; slot++) {
        fetch_clear(&scripts->veto_fetches[slot]);
    }
    free(scripts->run.actions.items);
    ranking_free(&scripts->run.timers);
    program_destroy(scripts->run.program);
    free(scripts);
}

ScriptCounters scripts_counters(const Scripts *scripts) {
    return (ScriptCounters){scripts->run.count, scripts->run.failures};
}
