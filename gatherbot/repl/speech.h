// The repl's mouth and ears. The clock stands in for a sound card: files are spoken, and what is
// heard is recorded, in real time.
#pragma once

#include "base/error.h"
#include "gather/client.h"

#include <cjson/cJSON.h>

typedef struct Speech Speech;

// `record_path` may be NULL. Returns NULL if it cannot be written.
Speech *speech_create(GatherClient *client, const char *record_path, Error *error);

// Finishes the recording. Returns false if that is not whole.
bool speech_destroy(Speech *speech, Error *error);

// The request `speak`. Its file follows any that is still being spoken.
bool speech_speak(Speech *speech, const cJSON *request, Error *error);
bool speech_is_speaking(const Speech *speech);

// After each poll. It prints who starts and stops speaking.
void speech_update(Speech *speech);
uint64_t speech_due_us(const Speech *speech);
