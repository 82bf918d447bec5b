// Crafting and shops: each commit holds only whole makings, purchases and sales, on the terms that
// world.h lists, and the stock that is stored is what they leave.
#pragma once

#include "tests/soak/model/books.h"

// For each changed row of a commit, in order, and then for its end.
void exchanges_read(Books *books, const Change *change);
void exchanges_end_commit(Books *books);
