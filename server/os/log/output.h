// A bounded queue of records, and a thread that writes them. So a reader that has stopped, or
// gone, holds up nothing but that thread.
#pragma once

#include "base/common.h"

typedef struct Output Output;

// Runs on the thread, and may block for ever. A zero byte follows the record.
typedef void OutputWrite(const char *record, size_t size);

Output *output_open(OutputWrite *write);

// Waits up to LOG_DRAIN_S for what is queued.
void output_close(Output *output);

// Queues a copy of the text, unless the queue is full.
bool output_push(Output *output, const char *record);
