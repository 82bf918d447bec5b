// Holds the sandbox's patterns to Lua's own, for the property test and the fuzzer.
#pragma once

#include "base/error.h"

// Runs find, match, gmatch and gsub both ways. Returns false if any result differs. What is over
// the sandbox's budget passes, and Lua's own is then not asked.
bool patterns_agree(const void *text, size_t text_size, const void *pattern, size_t pattern_size,
                    Error *difference);
