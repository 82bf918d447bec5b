// What both commands need of their process: its flags, its streams, being interrupted, and telling
// the user of a failure.
#pragma once

#include "gather/client.h"
#include "platform/flags.h"

// Reads a command's own flags and those that say how to reach a server, which set `server`,
// `password` and `flags` in `def`. `words` ends with NULL.
bool process_read_flags(const Flag *own, size_t own_count, char *const *words, GatherClientDef *def,
                        Error *error);

// Opens /dev/null in place of a standard stream that is closed, so that no socket takes its number.
void process_fill_standard_streams(void);

// From now on the first SIGINT or SIGTERM is only noted, and breaks off a wait. A second one kills.
// A closed output fails the write, in place of killing.
void process_catch_interrupts(void);
bool process_is_interrupted(void);

// One line on standard error, with control characters spelt out.
void process_complain(const char *format, ...) PRINTF_LIKE(1, 2);

// Complains, points to --help, and returns the exit status for a wrong call.
int process_refuse_call(const char *message);
