// Takes a command's arguments in order. Those that return false have set the call's error.
#pragma once

#include "server/host/console/call.h"

// The next word, or NULL if there is none. Peeking leaves it there.
const char *argument_word(Call *call);
const char *argument_peek(const Call *call);

// All that is left; empty if nothing is.
const char *argument_rest(Call *call);

// All that is left, as text for players to read.
bool argument_sentence(Call *call, char *out, size_t out_size);

// If there is no word left, `value` keeps its default. `what` names it in the error.
bool argument_integer(Call *call, const char *what, int64_t min, int64_t max, int64_t *value);

// X, Y and Z in metres.
bool argument_position(Call *call, Position *position);

// When something ends: after the next word if that is a duration, and otherwise never.
int64_t argument_until(Call *call);

// Sets the call's player from a name or a #number. A name may be several words, as long as enough
// are left for the usage.
bool argument_player(Call *call);

// These set the call's player, and return false, with no error, if there is none.
bool argument_try_player(Call *call, const char *name);
bool argument_choose_player(Call *call, Account *account);

// The error names the nearest.
bool argument_fail_no_player(Call *call, const char *name);
