// A step never touches a character. It changes a balance: how much of one item, skill or value one
// party will have. The check lays the balances out in a copy of each bag, which is why room does
// not depend on the order of the steps, and the commit, which can then no longer fail, copies them
// back.
#include "server/game/items/transaction.h"

#include "base/text.h"
#include "server/game/content/odds.h"
#include "server/game/game_limits.h"
#include "server/journal/feed.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    EFFECT_MAKES = 1,
    EFFECT_MOVES = 2,
    EFFECT_DESTROYS = 4
} Effect;

// A player must not be able to fill the disk with ledger rows. So a cause that they can repeat at
// will spends their quota. One that brings them something new earns a row back, so that whoever
// drops all that they gather never runs out. A pile is paid for when it is dropped, and ends once.
typedef enum {
    QUOTA_FREE,
    QUOTA_SPENDS,
    QUOTA_EARNS
} QuotaUse;

static const struct {
    const char *word;
    unsigned effects;
    QuotaUse quota;
} CAUSES[CAUSE_COUNT] = {
    [CAUSE_OWN_MOVE] = {NULL, EFFECT_MOVES, QUOTA_FREE},
    [CAUSE_STARTER_KIT] = {"starterKit", EFFECT_MAKES, QUOTA_FREE},
    [CAUSE_GATHER] = {"gather", EFFECT_MAKES, QUOTA_EARNS},
    [CAUSE_BAIT] = {"bait", EFFECT_DESTROYS, QUOTA_FREE},
    [CAUSE_DROP] = {"drop", EFFECT_MOVES, QUOTA_SPENDS},
    [CAUSE_PICK_UP] = {"pickUp", EFFECT_MOVES, QUOTA_FREE},
    [CAUSE_EXPIRE] = {"expire", EFFECT_DESTROYS, QUOTA_FREE},
    [CAUSE_CROWDED_OUT] = {"crowdedOut", EFFECT_DESTROYS, QUOTA_FREE},
    [CAUSE_GIVE] = {"give", EFFECT_MAKES, QUOTA_EARNS},
    [CAUSE_TAKE] = {"take", EFFECT_DESTROYS, QUOTA_FREE},
    [CAUSE_TRADE] = {"trade", EFFECT_MOVES, QUOTA_SPENDS},
    // Whatever a script does is limited by its budget, and by the rate of calls.
    [CAUSE_SCRIPT] = {"script", EFFECT_MAKES | EFFECT_MOVES | EFFECT_DESTROYS, QUOTA_FREE},
    [CAUSE_CRAFT] = {"craft", EFFECT_MAKES | EFFECT_DESTROYS, QUOTA_EARNS},
    [CAUSE_CRAFT_FAILED] = {"craftFailed", EFFECT_MAKES | EFFECT_DESTROYS, QUOTA_FREE},
    [CAUSE_BURN_OUT] = {"burnOut", EFFECT_MAKES, QUOTA_FREE},
    [CAUSE_BUY] = {"buy", EFFECT_MAKES | EFFECT_DESTROYS, QUOTA_SPENDS},
    [CAUSE_SELL] = {"sell", EFFECT_MAKES | EFFECT_DESTROYS, QUOTA_SPENDS},
};

static const char *const HOLDER_WORDS[] = {
    [HOLDER_NONE] = "",     [HOLDER_BAG] = "bag",       [HOLDER_EQUIPMENT] = "equipment",
    [HOLDER_BANK] = "bank", [HOLDER_GROUND] = "ground",
};

typedef enum {
    BALANCE_ITEM,
    BALANCE_XP,
    BALANCE_VALUE, // 1 if it exists, and else 0
    BALANCE_QUOTA  // the Rate's paid_until_us
} BalanceType;

typedef struct {
    BalanceType type;
    Holder holder;
    uint32_t equipment_slot;
    uint32_t number;  // of the item or the skill
    const char *name; // of a value
} BalanceKey;

typedef struct {
    BalanceKey key;
    uint64_t before;
    uint64_t now;
    uint32_t stack_max;
    uint32_t xp_gained;
    const char *text; // of a value
} Balance;

// A character that the steps touch, or the world.
typedef struct {
    Character *character;
    ARRAY(Balance) balances; // in the order of their first steps
    bool checked;            // since its last step, so `bag` is how its bag will be
    BagDraft bag;
} Party;

typedef struct {
    Stack stack;
    Location from;
    Location to;
    Cause cause;
    uint32_t from_id; // the player, or 0. For a pile it is who dropped it.
} Transfer;

// A balance as it was before a step.
typedef struct {
    size_t party;
    size_t index;
    bool was_new;
    Balance old;
} Undo;

// Of one item, by cause.
typedef struct {
    uint64_t made[CAUSE_COUNT];
    uint64_t destroyed[CAUSE_COUNT];
} Totals;

struct Transaction {
    TransactionDef def;
    bool open;
    char other[TITLE_LENGTH_MAX + 1];
    Refusal refusal; // of a step
    Character *refused_for;
    size_t steps;
    ARRAY(Party) parties; // the world first. Those past the count keep their memory.
    ARRAY(Transfer) transfers;
    ARRAY(Undo) undos;
    ARRAY(char *) texts;
    ARRAY(Totals) totals; // by item, as far as the capacity
};

// --- Locations. ---

Location in_bag(Character *owner) {
    return (Location){.holder = HOLDER_BAG, .owner = owner};
}

Location in_bank(Character *owner) {
    return (Location){.holder = HOLDER_BANK, .owner = owner};
}

Location in_equipment(Character *owner, uint32_t equipment_slot) {
    return (Location){.holder = HOLDER_EQUIPMENT, .owner = owner, .equipment_slot = equipment_slot};
}

Location in_pile(Pile *pile) {
    return (Location){.holder = HOLDER_GROUND, .pile = pile};
}

Location at_feet(Character *owner) {
    return (Location){HOLDER_GROUND, owner, .space = owner->space,
                      .position = owner->root.position};
}

Location on_ground(uint32_t space, Position position) {
    return (Location){.holder = HOLDER_GROUND, .space = space, .position = position};
}

static bool is_inventory(Location location) {
    return location.holder != HOLDER_NONE && location.holder != HOLDER_GROUND;
}

static bool is_own_move(Location from, Location to) {
    return is_inventory(from) && is_inventory(to) && from.owner == to.owner;
}

static uint32_t id_of(const Character *character) {
    return character ? character->player_id : 0;
}

// --- Balances. ---

static StoredValues *values_of(const Transaction *transaction, Character *owner) {
    return owner ? &owner->values : &transaction->def.roster->world_values;
}

static BalanceKey item_key(uint32_t item, Location location) {
    return (BalanceKey){BALANCE_ITEM, location.holder, location.equipment_slot, item, NULL};
}

static uint64_t count_held(const Inventory *inventory, BalanceKey key) {
    if (key.holder == HOLDER_EQUIPMENT) {
        Stack stack = inventory_equipped(inventory, key.equipment_slot);
        return stack.item == key.number ? stack.quantity : 0;
    }
    return key.holder == HOLDER_BAG ? bag_count(&inventory->bag, key.number)
                                    : inventory_banked(inventory, key.number);
}

static Balance *find_balance(const Transaction *transaction, const Character *owner,
                             BalanceKey key) {
    assert(transaction->open);
    if (owner && owner->party == 0) {
        return NULL;
    }
    const Party *party = &transaction->parties.items[owner ? owner->party : 0];
    for (size_t i = 0; i < party->balances.count; i++) {
        const BalanceKey *own = &party->balances.items[i].key;
        if (own->type == key.type && own->number == key.number && own->holder == key.holder &&
            own->equipment_slot == key.equipment_slot &&
            (!key.name || strcmp(own->name, key.name) == 0)) {
            return &party->balances.items[i];
        }
    }
    return NULL;
}

static void add_party(Transaction *transaction, Character *character) {
    ARRAY_RESERVE(&transaction->parties, transaction->parties.count + 1);
    Party *party = &transaction->parties.items[transaction->parties.count++];
    party->character = character;
    party->balances.count = 0;
    party->checked = false;
}

static bool refuse(Transaction *transaction, Character *character, Refusal refusal) {
    transaction->refusal = refusal;
    transaction->refused_for = character;
    return false;
}

// The balance for a step to change, which starts at `current` if it is new. It lasts until the next
// call. Returns NULL, having refused, if the party has too many.
static Balance *edit_balance(Transaction *transaction, Character *owner, BalanceKey key,
                             uint64_t current) {
    if (owner && owner->party == 0) {
        owner->party = (uint32_t)transaction->parties.count;
        add_party(transaction, owner);
    }
    size_t party_index = owner ? owner->party : 0;
    Party *party = &transaction->parties.items[party_index];
    Balance *balance = find_balance(transaction, owner, key);
    bool is_new = !balance;
    if (is_new && party->balances.count == TRANSACTION_BALANCES_MAX) {
        refuse(transaction, owner, refusal_of(REFUSAL_LIMIT));
        return NULL;
    }
    if (is_new) {
        ARRAY_PUSH(&party->balances, (Balance){.key = key, .before = current, .now = current});
        balance = &party->balances.items[party->balances.count - 1];
    }
    party->checked = false;
    ARRAY_PUSH(&transaction->undos,
               (Undo){party_index, (size_t)(balance - party->balances.items), is_new, *balance});
    return balance;
}

static Balance *edit_items(Transaction *transaction, uint32_t item, Location location) {
    BalanceKey key = item_key(item, location);
    return edit_balance(transaction, location.owner, key,
                        count_held(&location.owner->inventory, key));
}

// --- Steps. ---

static bool start_step(Transaction *transaction) {
    assert(transaction->open);
    if (transaction->refusal.reason) {
        return false;
    }
    return ++transaction->steps <= TRANSACTION_STEPS_MAX ||
           refuse(transaction, NULL, refusal_of(REFUSAL_LIMIT));
}

static bool debit(Transaction *transaction, Stack stack, Location from) {
    if (from.holder == HOLDER_GROUND) {
        assert(from.pile && memcmp(&from.pile->stack, &stack, sizeof stack) == 0);
        return !from.pile->taken || refuse(transaction, NULL, refusal_of(REFUSAL_NO_GROUND_ITEM));
    }
    if (from.holder == HOLDER_NONE) {
        return true;
    }
    Balance *balance = edit_items(transaction, stack.item, from);
    if (!balance) {
        return false;
    }
    if (balance->now < stack.quantity) {
        return refuse(transaction, from.owner,
                      refusal_saying(REFUSAL_NOT_HELD, "There are not so many in your %s.",
                                     HOLDER_WORDS[from.holder]));
    }
    balance->now -= stack.quantity;
    return true;
}

// Content may have lowered an item's limit since a stack was made. One that was equipped, or a pile
// that no empty bag could take, then stays one stack, so that it is not stuck where it is.
static uint32_t stack_max_for(const Catalog *catalog, Stack stack, Location from) {
    uint32_t stack_max = catalog_stack_max(catalog, stack.item);
    uint32_t bag_takes = stack_max == 1 ? catalog->content->bag_size : stack_max;
    bool whole =
        from.holder == HOLDER_EQUIPMENT
            ? inventory_equipped(&from.owner->inventory, from.equipment_slot).quantity > stack_max
            : from.holder == HOLDER_GROUND && stack.quantity > bag_takes;
    return whole ? MIN_OF(MAX_OF(stack_max, stack.quantity), QUANTITY_MAX) : stack_max;
}

static bool credit(Transaction *transaction, Stack stack, Location from, Location to) {
    if (to.holder == HOLDER_GROUND) {
        assert(!to.pile && position_is_valid(to.position));
        return stack.quantity <= QUANTITY_MAX ||
               refuse(transaction, to.owner, refusal_of(REFUSAL_STACK_FULL));
    }
    if (to.holder == HOLDER_NONE) {
        return true;
    }
    Balance *balance = edit_items(transaction, stack.item, to);
    if (!balance) {
        return false;
    }
    const Catalog *catalog = &transaction->def.env->catalog;
    uint32_t stack_max = to.holder == HOLDER_BAG ? stack_max_for(catalog, stack, from)
                                                 : catalog_stack_max(catalog, stack.item);
    balance->stack_max = MAX_OF(balance->stack_max, stack_max);
    balance->now += stack.quantity;
    return true;
}

static bool use_quota(Transaction *transaction, Character *character, QuotaUse use) {
    if (!character || use == QUOTA_FREE) {
        return true;
    }
    Balance *balance = edit_balance(transaction, character, (BalanceKey){.type = BALANCE_QUOTA},
                                    character->ledger_quota.paid_until_us);
    if (!balance) {
        return false;
    }
    RateLimit limit = {LEDGER_QUOTA_INTERVAL_MS * US_PER_MS, LEDGER_QUOTA_BURST};
    Rate quota = {balance->now};
    if (use == QUOTA_EARNS) {
        quota.paid_until_us -= MIN_OF(quota.paid_until_us, limit.interval_us);
    } else if (!rate_allow(&quota, limit, transaction->def.env->now_us)) {
        return refuse(transaction, character,
                      refusal_saying(REFUSAL_RATE, "You have parted with too many items lately. "
                                                   "Wait a few seconds."));
    }
    balance->now = quota.paid_until_us;
    return true;
}

// From one player to another, by hand or by way of the ground.
static bool may_pass(Transaction *transaction, Stack stack, uint32_t from_id, Location to) {
    bool changes_owner = from_id != 0 && is_inventory(to) && to.owner->player_id != from_id;
    return !changes_owner || catalog_is_tradeable(&transaction->def.env->catalog, stack.item) ||
           refuse(transaction, to.owner, refusal_of(REFUSAL_NOT_TRADEABLE));
}

bool transaction_move(Transaction *transaction, Stack stack, Location from, Location to,
                      Cause cause) {
    if (stack.quantity == 0) {
        return !transaction->refusal.reason;
    }
    assert(catalog_entry(&transaction->def.env->catalog, CONTENT_ITEMS, stack.item));
    assert(CAUSES[cause].effects & (from.holder == HOLDER_NONE ? EFFECT_MAKES
                                    : to.holder == HOLDER_NONE ? EFFECT_DESTROYS
                                                               : EFFECT_MOVES));
    assert(cause != CAUSE_OWN_MOVE || is_own_move(from, to));
    uint32_t from_id = from.pile ? from.pile->dropped_by : id_of(from.owner);
    // A purchase or a sale spends once, for the half that the player parts with.
    QuotaUse quota = CAUSES[cause].quota;
    Character *payer = from.owner || quota == QUOTA_SPENDS ? from.owner : to.owner;
    if (!start_step(transaction) || !may_pass(transaction, stack, from_id, to) ||
        !debit(transaction, stack, from) || !credit(transaction, stack, from, to) ||
        !use_quota(transaction, payer, quota)) {
        return false;
    }
    if (from.pile) {
        from.pile->taken = true;
    }
    ARRAY_PUSH(&transaction->transfers, (Transfer){stack, from, to, cause, from_id});
    return true;
}

bool transaction_give(Transaction *transaction, Stack stack, Location to, Cause cause) {
    return transaction_move(transaction, stack, (Location){0}, to, cause);
}

bool transaction_take(Transaction *transaction, Stack stack, Location from, Cause cause) {
    return transaction_move(transaction, stack, from, (Location){0}, cause);
}

static bool stage_xp(Transaction *transaction, Character *character, uint32_t skill,
                     uint32_t xp_tenths, uint32_t gained) {
    if (!start_step(transaction)) {
        return false;
    }
    Balance *balance =
        edit_balance(transaction, character, (BalanceKey){.type = BALANCE_XP, .number = skill},
                     character_skill(transaction->def.env, character, skill).xp_tenths);
    if (balance) {
        balance->now = xp_tenths;
        // What is set starts the count again, so that no gain is told that is not there.
        balance->xp_gained = gained > 0 ? balance->xp_gained + gained : 0;
    }
    return balance != NULL;
}

bool transaction_gain_xp(Transaction *transaction, Character *character, uint32_t skill,
                         uint32_t xp_tenths) {
    uint32_t before = transaction_skill(transaction, character, skill).xp_tenths;
    uint32_t gained = MIN_OF(xp_tenths, XP_TENTHS_MAX - before);
    return gained == 0 ? !transaction->refusal.reason
                       : stage_xp(transaction, character, skill, before + gained, gained);
}

bool transaction_set_xp(Transaction *transaction, Character *character, uint32_t skill,
                        uint32_t xp_tenths) {
    return stage_xp(transaction, character, skill, MIN_OF(xp_tenths, XP_TENTHS_MAX), 0);
}

static const char *keep_text(Transaction *transaction, const char *text) {
    ARRAY_PUSH(&transaction->texts, memory_copy_text(text));
    return transaction->texts.items[transaction->texts.count - 1];
}

bool transaction_set_value(Transaction *transaction, Character *owner, const char *name,
                           const char *text) {
    if (!start_step(transaction)) {
        return false;
    }
    Refusal refusal = stored_values_check(name, text);
    if (refusal.reason) {
        return refuse(transaction, owner, refusal);
    }
    BalanceKey key = {.type = BALANCE_VALUE, .name = keep_text(transaction, name)};
    Balance *balance = edit_balance(transaction, owner, key,
                                    stored_values_get(values_of(transaction, owner), name) != NULL);
    if (balance) {
        balance->now = text != NULL;
        balance->text = text ? keep_text(transaction, text) : NULL;
    }
    return balance != NULL;
}

// --- Reading. ---

uint64_t transaction_count(const Transaction *transaction, uint32_t item, Location location) {
    assert(is_inventory(location));
    BalanceKey key = item_key(item, location);
    const Balance *balance = find_balance(transaction, location.owner, key);
    return balance ? balance->now : count_held(&location.owner->inventory, key);
}

TrainedSkill transaction_skill(const Transaction *transaction, const Character *character,
                               uint32_t skill) {
    const Balance *balance =
        find_balance(transaction, character, (BalanceKey){.type = BALANCE_XP, .number = skill});
    if (!balance) {
        return character_skill(transaction->def.env, character, skill);
    }
    return (TrainedSkill){
        skill, (uint32_t)balance->now,
        odds_level_at(transaction->def.env->catalog.content, (uint32_t)balance->now)};
}

const char *transaction_value(const Transaction *transaction, const Character *owner,
                              const char *name) {
    const Balance *balance =
        find_balance(transaction, owner, (BalanceKey){.type = BALANCE_VALUE, .name = name});
    if (balance) {
        return balance->text;
    }
    return stored_values_get(owner ? &owner->values : &transaction->def.roster->world_values, name);
}

// --- Checking for room. Only what grows is judged, so nobody is stuck above a lowered limit. ---

static RefusalReason lay_out_bag(Party *party, uint32_t size) {
    bag_draft(&party->bag, &party->character->inventory.bag, size);
    for (size_t i = 0; i < party->balances.count; i++) {
        const Balance *balance = &party->balances.items[i];
        if (balance->key.holder == HOLDER_BAG && balance->now < balance->before) {
            bag_remove(&party->bag, balance->key.number, balance->before - balance->now);
        }
    }
    RefusalReason reason = REFUSAL_NONE;
    for (size_t i = 0; i < party->balances.count && !reason; i++) {
        const Balance *balance = &party->balances.items[i];
        if (balance->key.holder == HOLDER_BAG && balance->now > balance->before) {
            reason = bag_add(&party->bag, balance->key.number, balance->now - balance->before,
                             balance->stack_max);
        }
    }
    return reason;
}

static size_t count_stacks_in(const Party *party, uint32_t equipment_slot) {
    size_t count = inventory_equipped(&party->character->inventory, equipment_slot).item != 0;
    for (size_t i = 0; i < party->balances.count; i++) {
        const Balance *balance = &party->balances.items[i];
        if (balance->key.holder == HOLDER_EQUIPMENT &&
            balance->key.equipment_slot == equipment_slot) {
            count += (balance->now > 0) - (balance->before > 0);
        }
    }
    return count;
}

static RefusalReason check_equipment_and_bank(const Party *party) {
    int64_t new_in_bank = 0;
    for (size_t i = 0; i < party->balances.count; i++) {
        const Balance *balance = &party->balances.items[i];
        if (balance->key.holder == HOLDER_BANK) {
            new_in_bank += (balance->now > 0) - (balance->before > 0);
            if (balance->now > QUANTITY_MAX) {
                return REFUSAL_STACK_FULL;
            }
        } else if (balance->key.holder == HOLDER_EQUIPMENT && balance->now > balance->before) {
            if (balance->now > balance->stack_max) {
                return REFUSAL_STACK_FULL;
            }
            if (count_stacks_in(party, balance->key.equipment_slot) > 1) {
                return REFUSAL_NOT_EQUIPPABLE;
            }
        }
    }
    int64_t bank_stacks = (int64_t)party->character->inventory.bank.count + new_in_bank;
    return new_in_bank > 0 && bank_stacks > BANK_STACKS_MAX ? REFUSAL_BANK_FULL : REFUSAL_NONE;
}

static Refusal check_party(const Transaction *transaction, Party *party) {
    size_t values_before = values_of(transaction, party->character)->count;
    size_t values = values_before;
    for (size_t i = 0; i < party->balances.count; i++) {
        const Balance *balance = &party->balances.items[i];
        values += balance->key.type == BALANCE_VALUE ? balance->now - balance->before : 0;
    }
    size_t values_max = party->character ? PLAYER_VALUES_MAX : WORLD_VALUES_MAX;
    if (values > values_before && values > values_max) {
        return refusal_saying(REFUSAL_LIMIT, "%s can have at most %zu stored values.",
                              party->character ? "A player" : "The world", values_max);
    }
    RefusalReason reason = party->character ? check_equipment_and_bank(party) : REFUSAL_NONE;
    return refusal_of(party->character && !reason
                          ? lay_out_bag(party, transaction->def.env->catalog.content->bag_size)
                          : reason);
}

Refusal transaction_check(Transaction *transaction) {
    assert(transaction->open);
    if (transaction->refusal.reason) {
        return transaction->refusal;
    }
    transaction->refused_for = NULL;
    // A new character gets their kit whatever the disk does, since there is no second chance.
    bool is_kit = transaction->transfers.count > 0 &&
                  transaction->transfers.items[0].cause == CAUSE_STARTER_KIT;
    if (transaction->def.env->journal->failing && transaction->steps > 0 && !is_kit) {
        return refusal_of(REFUSAL_STORAGE);
    }
    for (size_t i = 0; i < transaction->parties.count; i++) {
        Party *party = &transaction->parties.items[i];
        if (party->checked) {
            continue;
        }
        Refusal refusal = check_party(transaction, party);
        if (refusal.reason) {
            transaction->refused_for = party->character;
            return refusal;
        }
        party->checked = true;
    }
    return refusal_of(REFUSAL_NONE);
}

Character *transaction_refused_for(const Transaction *transaction) {
    return transaction->refused_for;
}

// --- The ledger. ---

static void write_row(const Environment *env, const Transfer *transfer, ItemChangeRow row,
                      const char *source, const char *destination) {
    row.unix_s = env->unix_s;
    row.quantity = transfer->stack.quantity;
    catalog_copy_id(&env->catalog, CONTENT_ITEMS, transfer->stack.item, row.item);
    text_copy(row.source, sizeof row.source, source);
    text_copy(row.destination, sizeof row.destination, destination);
    text_copy(row.cause, sizeof row.cause, CAUSES[transfer->cause].word);
    journal_put(env->journal, &ITEM_CHANGES_TABLE, &row);
    bool is_gain = transfer->to.holder != HOLDER_NONE &&
                   row.player_id == id_of(transfer->to.owner) &&
                   !(is_inventory(transfer->from) && transfer->to.holder == HOLDER_GROUND);
    environment_report(env, (GameEvent){is_gain ? GAME_EVENT_GAINED : GAME_EVENT_LOST,
                                        (uint32_t)row.player_id, (uint32_t)row.other_player_id,
                                        transfer->stack.item, transfer->stack.quantity, row.cause,
                                        row.other});
}

static void add_to_totals(Transaction *transaction, const Transfer *transfer) {
    Stack stack = transfer->stack;
    ARRAY_RESERVE(&transaction->totals, (size_t)stack.item + 1);
    Totals *totals = &transaction->totals.items[stack.item];
    totals->made[transfer->cause] += transfer->from.holder == HOLDER_NONE ? stack.quantity : 0;
    totals->destroyed[transfer->cause] += transfer->to.holder == HOLDER_NONE ? stack.quantity : 0;
}

bool transaction_next_flow(const Transaction *transaction, size_t *cursor, ItemFlow *flow) {
    while (*cursor < transaction->totals.capacity * CAUSE_COUNT) {
        uint32_t item = (uint32_t)(*cursor / CAUSE_COUNT);
        size_t cause = (*cursor)++ % CAUSE_COUNT;
        const Totals *totals = &transaction->totals.items[item];
        if (totals->made[cause] > 0 || totals->destroyed[cause] > 0) {
            *flow = (ItemFlow){catalog_id(&transaction->def.env->catalog, CONTENT_ITEMS, item),
                               CAUSES[cause].word, totals->made[cause], totals->destroyed[cause]};
            return true;
        }
    }
    return false;
}

static void record(Transaction *transaction, const Transfer *transfer, const char *other) {
    const Environment *env = transaction->def.env;
    add_to_totals(transaction, transfer);
    const char *source = HOLDER_WORDS[transfer->from.holder];
    const char *destination = HOLDER_WORDS[transfer->to.holder];
    uint32_t from_id = transfer->from_id;
    uint32_t to_id = id_of(transfer->to.owner);
    ItemChangeRow giver = {.player_id = from_id, .other_player_id = to_id == from_id ? 0 : to_id};
    text_copy(giver.other, sizeof giver.other, other);
    ItemChangeRow receiver = giver;
    receiver.player_id = to_id;
    receiver.other_player_id = from_id;

    if (is_inventory(transfer->from) && is_inventory(transfer->to)) {
        // A row each, so that one's own rows explain all that one has, also once the other is
        // erased.
        write_row(env, transfer, giver, source, "player");
        write_row(env, transfer, receiver, "player", destination);
    } else {
        bool is_received = is_inventory(transfer->to) || transfer->from.holder == HOLDER_NONE;
        write_row(env, transfer, is_received ? receiver : giver, source, destination);
    }
}

// --- Committing. ---

// So that a sum of weights changes with the item as well as with the quantity. It may wrap.
static uint64_t weigh(uint32_t item, uint64_t quantity) {
    return ((uint64_t)item << 32 | 1) * quantity;
}

// Whether the inventories, as they now are, have changed by just what the transfers say.
static bool is_conserved(const Transaction *transaction) {
    uint64_t unexplained = 0;
    for (size_t i = 1; i < transaction->parties.count; i++) {
        const Party *party = &transaction->parties.items[i];
        for (size_t j = 0; j < party->balances.count; j++) {
            const Balance *balance = &party->balances.items[j];
            if (balance->key.type != BALANCE_ITEM) {
                continue;
            }
            if (count_held(&party->character->inventory, balance->key) != balance->now) {
                return false;
            }
            unexplained += weigh(balance->key.number, balance->now - balance->before);
        }
    }
    for (size_t i = 0; i < transaction->transfers.count; i++) {
        const Transfer *transfer = &transaction->transfers.items[i];
        uint64_t weight = weigh(transfer->stack.item, transfer->stack.quantity);
        unexplained += is_inventory(transfer->from) ? weight : 0;
        unexplained -= is_inventory(transfer->to) ? weight : 0;
    }
    return unexplained == 0;
}

static void apply_items(Environment *env, const Party *party) {
    assert(party->checked);
    Character *character = party->character;
    character_put_bag(env, character, &party->bag);
    bool equipment_touched = false;
    for (size_t i = 0; i < party->balances.count; i++) {
        const Balance *balance = &party->balances.items[i];
        BalanceKey key = balance->key;
        Stack stack = {key.number, (uint32_t)balance->now};
        if (key.holder == HOLDER_BANK && balance->now != balance->before) {
            character_put_banked(env, character, stack);
        }
        // What left an equipment slot must not empty it of what has come in already.
        if (key.holder == HOLDER_EQUIPMENT &&
            (balance->now > 0 || count_held(&character->inventory, key) > 0)) {
            character_put_equipped(env, character, key.equipment_slot, stack);
            equipment_touched = true;
        }
    }
    if (equipment_touched) {
        Message message = character_equipment_message(character);
        character_broadcast(env, character, &message, character->last_visible_change);
    }
}

static void put_pile(Transaction *transaction, Stack stack, Location to) {
    const TransactionDef *def = &transaction->def;
    for (Pile *old; (old = ground_in_the_way(def->ground, id_of(to.owner)));) {
        Transfer loss = {old->stack, in_pile(old), {0}, CAUSE_CROWDED_OUT, old->dropped_by};
        record(transaction, &loss, "");
        ground_remove_pile(def->ground, old);
    }
    const Collider *collider = catalog_collider(&def->env->catalog, to.space);
    if (collider->mesh) {
        collision_drop(collider, &to.position); // whoever dropped it may be in mid-jump
    }
    ground_put_pile(def->ground, id_of(to.owner), to.space, to.position, stack);
}

static void apply_transfer(Transaction *transaction, const Transfer *transfer) {
    Environment *env = transaction->def.env;
    if (is_own_move(transfer->from, transfer->to)) {
        return;
    }
    if (transfer->to.holder == HOLDER_GROUND) {
        put_pile(transaction, transfer->stack, transfer->to);
    }
    record(transaction, transfer, transaction->other);
    if (transfer->to.holder == HOLDER_BAG) {
        Stack stack = transfer->stack;
        Message gained = {MESSAGE_ITEM_GAINED, .item_gained = {stack.item, stack.quantity}};
        character_notify(env, transfer->to.owner, &gained, journal_latest(env->journal));
    }
}

static void add_level_to_feed(const Environment *env, const Character *character, uint32_t skill,
                              uint32_t level) {
    StoredId id;
    catalog_copy_id(&env->catalog, CONTENT_SKILLS, skill, id);
    cJSON *fields = cJSON_CreateObject();
    cJSON_AddStringToObject(fields, "skill", id);
    cJSON_AddNumberToObject(fields, "level", level);
    feed_add(env->journal, env->unix_s, "levelGained", character->player_id, fields);
}

static void apply_xp(Environment *env, Character *character, const Balance *balance) {
    uint32_t skill = balance->key.number;
    uint32_t xp_tenths = (uint32_t)balance->now;
    character_put_skill(env, character, skill, xp_tenths);
    if (balance->xp_gained == 0) {
        return;
    }
    Message message = {MESSAGE_XP_GAINED, .xp_gained = {skill, balance->xp_gained}};
    character_notify(env, character, &message, character->last_change);
    uint32_t level = odds_level_at(env->catalog.content, xp_tenths);
    if (level > odds_level_at(env->catalog.content, xp_tenths - balance->xp_gained)) {
        message =
            (Message){MESSAGE_LEVEL_GAINED, .level_gained = {character->player_id, skill, level}};
        add_level_to_feed(env, character, skill, level);
        character_broadcast(env, character, &message, character->last_change);
        environment_report(env, (GameEvent){GAME_EVENT_LEVEL, character->player_id, .number = skill,
                                            .amount = level});
    }
}

static void apply_the_rest(const Transaction *transaction, const Party *party) {
    Environment *env = transaction->def.env;
    Character *character = party->character;
    for (size_t i = 0; i < party->balances.count; i++) {
        const Balance *balance = &party->balances.items[i];
        if (balance->key.type == BALANCE_VALUE) {
            stored_values_put(values_of(transaction, character), env->journal, id_of(character),
                              balance->key.name, balance->text);
        } else if (character && balance->key.type == BALANCE_XP) {
            apply_xp(env, character, balance);
        } else if (character && balance->key.type == BALANCE_QUOTA) {
            character->ledger_quota.paid_until_us = balance->now;
        }
    }
    if (character) {
        character_store_walk(env, character);
        character->last_change = journal_latest(env->journal);
    }
}

static void apply(Transaction *transaction) {
    const TransactionDef *def = &transaction->def;
    // Before any new pile, which could otherwise crowd out one that is being taken.
    for (size_t i = 0; i < transaction->transfers.count; i++) {
        Location *from = &transaction->transfers.items[i].from;
        if (from->pile) {
            ground_remove_pile(def->ground, from->pile);
            from->pile = NULL;
        }
    }
    for (size_t i = 1; i < transaction->parties.count; i++) {
        apply_items(def->env, &transaction->parties.items[i]);
    }
    assert(is_conserved(transaction));
    for (size_t i = 0; i < transaction->transfers.count; i++) {
        apply_transfer(transaction, &transaction->transfers.items[i]);
    }
    for (size_t i = 0; i < transaction->parties.count; i++) {
        apply_the_rest(transaction, &transaction->parties.items[i]);
    }
    for (size_t i = 1; i < transaction->parties.count; i++) {
        def->changed(def->context, transaction->parties.items[i].character);
    }
}

Refusal transaction_commit(Transaction *transaction) {
    Refusal refusal = transaction_check(transaction);
    if (!refusal.reason) {
        apply(transaction);
    }
    transaction_abort(transaction);
    return refusal;
}

// --- Beginning and undoing. ---

Transaction *transaction_create(const TransactionDef *def) {
    Transaction *transaction = memory_alloc(1, sizeof *transaction);
    transaction->def = *def;
    return transaction;
}

void transaction_destroy(Transaction *transaction) {
    assert(!transaction->open);
    for (size_t i = 0; i < transaction->parties.capacity; i++) {
        free(transaction->parties.items[i].balances.items);
    }
    free(transaction->parties.items);
    free(transaction->transfers.items);
    free(transaction->undos.items);
    free(transaction->texts.items);
    free(transaction->totals.items);
    free(transaction);
}

void transaction_begin(Transaction *transaction, const char *other) {
    assert(!transaction->open);
    transaction->open = true;
    transaction->refused_for = NULL;
    text_copy(transaction->other, sizeof transaction->other, other ? other : "");
    add_party(transaction, NULL);
}

Savepoint transaction_savepoint(const Transaction *transaction) {
    assert(transaction->open);
    return (Savepoint){transaction->steps,       transaction->transfers.count,
                       transaction->undos.count, transaction->parties.count,
                       transaction->texts.count, transaction->refusal.reason != REFUSAL_NONE};
}

void transaction_undo(Transaction *transaction, Savepoint savepoint) {
    assert(transaction->open && savepoint.steps <= transaction->steps);
    while (transaction->undos.count > savepoint.undos) {
        const Undo *undo = &transaction->undos.items[--transaction->undos.count];
        Party *party = &transaction->parties.items[undo->party];
        party->balances.items[undo->index] = undo->old;
        party->balances.count -= undo->was_new;
        party->checked = false;
    }
    while (transaction->transfers.count > savepoint.transfers) {
        Pile *pile = transaction->transfers.items[--transaction->transfers.count].from.pile;
        if (pile) {
            pile->taken = false;
        }
    }
    while (transaction->parties.count > savepoint.parties) {
        Character *character = transaction->parties.items[--transaction->parties.count].character;
        if (character) {
            character->party = 0;
        }
    }
    while (transaction->texts.count > savepoint.texts) {
        free(transaction->texts.items[--transaction->texts.count]);
    }
    transaction->steps = savepoint.steps;
    if (!savepoint.refused) {
        transaction->refusal.reason = REFUSAL_NONE;
    }
}

Refusal transaction_check_or_undo(Transaction *transaction, Savepoint savepoint) {
    Refusal refusal = transaction_check(transaction);
    if (refusal.reason) {
        transaction_undo(transaction, savepoint);
    }
    return refusal;
}

void transaction_abort(Transaction *transaction) {
    transaction_undo(transaction, (Savepoint){0});
    transaction->open = false;
}
