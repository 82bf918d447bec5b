// The folders in tests/compatibility/releases.
#pragma once

// Calls `check` with the path of this file in each. There must be at least one.
void releases_visit(const char *file, void (*check)(const char *path));
