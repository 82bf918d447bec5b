// Turns a line of JSON into what it asks for, and sends that, valid or not.
#pragma once

#include "base/error.h"
#include "gatherbot/repl/poses.h"
#include "gatherbot/repl/speech.h"
#include "libgather/unstable.h"

// What the requests of one repl share.
typedef struct {
    GatherClient *client;
    SentSequence bodies;
    SentSequence hands;
    uint32_t request_id; // of the line in hand, as the wire has it
    uint64_t resume_us;  // no line is taken before this
    Speech *speech;
    GatherFace face; // its size is 0 until one is set
} Script;

// Returns false for a line that is no request. A blank one does nothing.
bool requests_run(Script *script, const char *line, Error *error);

// Writes the body of any message from a JSON object. A field that the object lacks is as `defaults`
// has it, which also gives the type.
void requests_encode(const GatherClient *client, const cJSON *request, Message defaults,
                     Stream *body);
