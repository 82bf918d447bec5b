#include "tests/soak/model/runs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DOOMED_X_MM 7777

// Each stored value counts something that the ledger, or the end of a timer, shows too.
const char RUNS_SCRIPT[] =
    "local function add(player, name, count) player:set(name, (player:get(name) or 0) + count) "
    "end\n"
    "local ENDS = {error, function() gather.refuse('No.') end, function() while true do end end,\n"
    "  function() local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(9000) end end,\n"
    "  function() ('a'):rep(30):find(('a*'):rep(30) .. 'b') end, function() return error end}\n"
    "local function doom(player, number)\n"
    "  player:set('doomed', 1) gather.set('doomed', 1) player:notify('doomed')\n"
    "  player:set('minted', 0) player:after(0, 'doomed')\n"
    "  pcall(gather.spawn, 'tree', {x = 7.777, z = 0})\n"
    "  player:teleport{x = 7.777, z = 0}\n"
    "  player:exchange{give = {gem = 1}}\n"
    "  return ENDS[number % #ENDS + 1]()\n"
    "end\n"
    "gather.leaderboard('minted')\n"
    "gather.rpc('doomed', doom)\n"
    "gather.timer('doomed', function(timer) add(timer.player, 'doomed', 1) end)\n"
    "gather.rpc('mint', function(player, number)\n"
    "  add(player, 'minted', number)\n"
    "  pcall(doom, player, number % 2)\n"
    "  player:after(number, 'ring')\n"
    "  player:exchange{take = {coins = number}, give = {bait = number}}\n"
    "  local best = gather.top('minted', 1)[1]\n"
    "  if best.score < player:get('minted') then player:set('doomed', 1) end\n"
    "  return player:get('minted')\n"
    "end)\n"
    "gather.timer('ring', function(timer) add(timer.player, 'rung', 1) end)\n"
    "gather.on('gathered', function(event) doom(event.player, 0) end)\n"
    "gather.on('gathered', function(event) add(event.player, 'gathered', event.quantity) end)\n"
    "gather.before('dropItem', function(request) return request.quantity ~= 2 end)\n";

static void owe(Books *books, const char *what, int64_t player_id, int64_t amount) {
    books_add(&books->scripted, facts_line("%s of player %" PRId64, what, player_id).text, amount);
}

static void read_ledger(Books *books, const Change *change) {
    const char *cause = facts_text(change, "cause");
    const char *item = facts_text(change, "item");
    int64_t player_id = facts_integer(change, "player_id");
    int64_t quantity = facts_integer(change, "quantity");
    if (strcmp(cause, "gather") == 0) {
        owe(books, "gathered", player_id, quantity);
    } else if (strcmp(cause, "drop") == 0 && quantity == 2) {
        trace_fail(books->trace, "bad run: a drop got past its veto");
    } else if (strcmp(cause, "script") == 0) {
        bool is_price = strcmp(item, "coins") == 0;
        owe(books, is_price ? "minted" : item, player_id, quantity);
        owe(books, "bait", player_id, is_price ? -quantity : 0);
    }
}

static void read_value(Books *books, const Change *change) {
    const char *name = facts_text(change, "name");
    int64_t player_id = facts_integer(change, "player_id");
    if (strcmp(name, "@ring") == 0) {
        owe(books, "rung", player_id, change->delete_by != 0);
    } else if (strstr(name, "doomed")) {
        trace_fail(books->trace, "bad run: a run that failed has stored `%s`", name);
    } else if (!strchr(name, ':')) { // which crafting's have
        Line count = facts_line("%s %" PRId64, name, player_id);
        int64_t rise = strtoll(facts_text(change, "value"), NULL, 10) -
                       books_total(&books->caused, count.text);
        books_add(&books->caused, count.text, rise);
        owe(books, name, player_id, -rise);
    }
}

void runs_read(Books *books, const Change *change) {
    const char *table = change->table->name;
    bool is_put = change->delete_by == 0 && !change->edit;
    if (strcmp(table, "item_changes") == 0 && is_put) {
        read_ledger(books, change);
    } else if (strcmp(table, "stored_values") == 0 && change->delete_by != 1) { // 1 erases a player
        read_value(books, change);
    } else if (strcmp(table, "spawned_resources") == 0 && is_put &&
               facts_integer(change, "x_mm") == DOOMED_X_MM) {
        trace_fail(books->trace, "bad run: a run that failed has spawned a resource");
    }
}

void runs_end_commit(Books *books) {
    for (size_t i = 0; i < books->scripted.all.count; i++) {
        const Total *owed = &books->scripted.all.items[i];
        if (owed->amount != 0) {
            trace_fail(books->trace, "bad run: %s is off by %" PRId64, owed->name, owed->amount);
        }
    }
    books_free_totals(&books->scripted);
}

void runs_hear(Books *books, uint32_t player_id, const GatherEvent *event) {
    bool is_doomed =
        event->type == GATHER_EVENT_PLACED
            ? event->position[0] == DOOMED_X_MM / 1000.0 && strcmp(event->reason, "teleport") == 0
            : event->text && strcmp(event->text, "doomed") == 0;
    if (is_doomed) {
        trace_fail(books->trace, "bad run: player %u has heard from a run that failed", player_id);
    }
    if (event->type == GATHER_EVENT_CALL_RESULT) {
        books_add(&books->caused, "results", 1);
        if (strtoll(event->json, NULL, 10) >
            books_total(&books->caused, facts_line("minted %u", player_id).text)) {
            trace_fail(books->trace, "told but not stored: player %u has minted %s", player_id,
                       event->json);
        }
    }
}
