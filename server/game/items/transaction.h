// The item transaction: the one way to change items, piles, experience and stored values.
//
// A caller stages steps, for any number of players, online or not, and then commits. Either all of
// them happen, with their rows in one batch of the journal, their ledger rows and their messages,
// or none does and nobody hears of it.
//
//     transaction_begin(transaction, "smelting/bronze_bar");
//     transaction_take(transaction, (Stack){ore, 2}, in_bag(smith), cause);
//     transaction_give(transaction, (Stack){bar, 1}, in_bag(smith), cause);
//     transaction_gain_xp(transaction, smith, smithing, 62);
//     return transaction_commit(transaction);
//
// **Refusals.** The first step that is refused spoils the transaction: later steps do nothing, and
// the commit returns that refusal. So steps need no checks of their own. Each returns whether the
// transaction is still sound, for a caller who wants to stop early.
//
// **Order.** A step can take only what is there by then, counting earlier steps. Room is judged
// only after the whole exchange, so two players with full bags can swap, in either order.
//
// **The ledger** gets a row for each stack that is made, destroyed, put on the ground or taken from
// it, and two for one that passes between players. What a player moves between their own bag,
// equipment and bank gets none. No other module writes it.
//
// **Lifetime.** A game has one Transaction, which is used again and again, so staging items
// allocates nothing once it has grown. It is open from transaction_begin to the commit or the
// abort, within one call into the game. Until then nothing else may change a character or a pile.
//
// game_limits.h bounds the steps, and the different things that they touch of one player. Past
// either, a step is refused with REFUSAL_LIMIT.
#pragma once

#include "server/game/world/ground.h"

typedef struct Transaction Transaction;

// Why items move. A new cause is a name here and a row in CAUSES of transaction.c, which gives its
// word, what it may do, and whether it counts against the player's quota of ledger rows.
typedef enum {
    CAUSE_OWN_MOVE, // between one player's bag, equipment and bank
    CAUSE_STARTER_KIT,
    CAUSE_GATHER,
    CAUSE_BAIT,
    CAUSE_DROP,
    CAUSE_PICK_UP,
    CAUSE_EXPIRE,
    CAUSE_CROWDED_OUT,
    CAUSE_GIVE,
    CAUSE_TAKE,
    CAUSE_TRADE,
    CAUSE_CRAFT,
    CAUSE_CRAFT_FAILED,
    CAUSE_BURN_OUT,
    CAUSE_BUY,
    CAUSE_SELL,
    CAUSE_SCRIPT,
    CAUSE_COUNT
} Cause;

// --- Where items are. ---

typedef enum {
    HOLDER_NONE, // the source of what is made, and the destination of what is destroyed
    HOLDER_BAG,
    HOLDER_EQUIPMENT,
    HOLDER_BANK,
    HOLDER_GROUND
} Holder;

// Make one with the functions below.
typedef struct {
    Holder holder;
    Character *owner;
    uint32_t equipment_slot;
    Pile *pile;
    uint32_t space;
    Position position;
} Location;

Location in_bag(Character *owner);
Location in_bank(Character *owner);

// The transaction sees to it that an equipment slot ends up with one stack. Whether the item
// belongs there, and whether the player may wear it, is for the caller to say.
Location in_equipment(Character *owner, uint32_t equipment_slot);

// As a source. A pile is taken whole, so the step's stack must be the pile's.
Location in_pile(Pile *pile);

// As a destination: a new pile, which may crowd out an old one. The first counts as the owner's.
Location at_feet(Character *owner);
Location on_ground(uint32_t space, Position position);

// --- Making one. ---

typedef struct {
    Environment *env;
    Roster *roster;
    Ground *ground;
    // Called after a commit for each character that it touched, so that whatever depends on their
    // items or levels can look again. It must not begin a transaction.
    void (*changed)(void *context, Character *character);
    void *context;
} TransactionDef;

Transaction *transaction_create(const TransactionDef *def);
void transaction_destroy(Transaction *transaction);

// --- Beginning and ending. ---

// `other` is who or what else had a hand in it, for the ledger: an operator, a kind of resource. It
// may be NULL. Like every string here, it is copied.
void transaction_begin(Transaction *transaction, const char *other);

// What a commit would answer now. It changes nothing, and the transaction stays open. Besides the
// refusal of a step, it can be: bagFull, stackFull, bankFull, notEquippable for two stacks in one
// equipment slot, limit for too many stored values, and storage while the journal fails.
Refusal transaction_check(Transaction *transaction);

// Applies everything, or refuses and applies nothing. It closes the transaction either way. The
// changes are on disk by journal_latest, which their messages wait for; so must a caller's own.
Refusal transaction_commit(Transaction *transaction);

void transaction_abort(Transaction *transaction);

// The player whose items or values the last refusal was about, or NULL: whose bag is full, in a
// trade. It holds until the next transaction begins.
Character *transaction_refused_for(const Transaction *transaction);

// --- Steps. Items and skills are numbers that the catalog has. A stack of nothing is no step. ---

// Refuses with notHeld, noGroundItem or stackFull; with notTradeable for such an item that was
// another player's; and with rate for a cause that has a quota.
bool transaction_move(Transaction *transaction, Stack stack, Location from, Location to,
                      Cause cause);

// Makes items, and destroys them. Whatever is new to a player's bag is told with `itemGained`.
bool transaction_give(Transaction *transaction, Stack stack, Location to, Cause cause);
bool transaction_take(Transaction *transaction, Stack stack, Location from, Cause cause);

// Experience stops at XP_TENTHS_MAX. A gain is told with `xpGained`, and a new level with
// `levelGained` to everyone in range; what is set is told only as the skill's new state.
bool transaction_gain_xp(Transaction *transaction, Character *character, uint32_t skill,
                         uint32_t xp_tenths);
bool transaction_set_xp(Transaction *transaction, Character *character, uint32_t skill,
                        uint32_t xp_tenths);

// An `owner` of NULL is the world, and a `text` of NULL deletes the value. The name and the text
// may come from outside: what stored_values_check does not pass is refused.
bool transaction_set_value(Transaction *transaction, Character *owner, const char *name,
                           const char *text);

// --- Reading the state as it would be after the steps so far. ---

// In a bag, an equipment slot or a bank. It may be more than there is room for.
uint64_t transaction_count(const Transaction *transaction, uint32_t item, Location location);

TrainedSkill transaction_skill(const Transaction *transaction, const Character *character,
                               uint32_t skill);

// NULL if there is none. The text lasts until the transaction ends, or the step is undone.
const char *transaction_value(const Transaction *transaction, const Character *owner,
                              const char *name);

// --- What all the commits since the start have made and destroyed. ---

// Reads each pair of an item and a cause that has any, by item. Start with `*cursor` at 0.
bool transaction_next_flow(const Transaction *transaction, size_t *cursor, ItemFlow *flow);

// --- Trying something, within a larger whole. ---
//
//     Savepoint before = transaction_savepoint(transaction);
//     transaction_give(transaction, gem, in_bag(miner), CAUSE_GATHER);
//     if (transaction_check_or_undo(transaction, before).reason) {
//         transaction_give(transaction, gem, at_feet(miner), CAUSE_GATHER);
//     }

// Savepoints nest. Undoing to one ends those that were taken after it.
typedef struct {
    size_t steps, transfers, undos, parties, texts;
    bool refused;
} Savepoint;

Savepoint transaction_savepoint(const Transaction *transaction);

// Forgets the steps since the savepoint, and the refusal of any of them.
void transaction_undo(Transaction *transaction, Savepoint savepoint);

// transaction_check, and transaction_undo if that refuses.
Refusal transaction_check_or_undo(Transaction *transaction, Savepoint savepoint);
