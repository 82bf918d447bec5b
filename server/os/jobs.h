// Slow work, done off the loop, one job after another.
#pragma once

#include "base/common.h"

#include <uv.h>

typedef struct Job Job;

// Make it the first member of the struct that holds the job's input and output.
struct Job {
    void (*work)(Job *job);   // on another thread
    void (*finish)(Job *job); // on the loop's; it frees the job
    Job *next;
};

// Start with {.loop = ...}. It must not move while it has jobs.
typedef struct {
    uv_loop_t *loop;
    uv_work_t request;
    Job *first;
    Job *last;
    bool running;
    bool done; // the first job has done its work
} Jobs;

void jobs_add(Jobs *jobs, Job *job);

// Finishes the job whose work has woken the loop, and starts the next.
void jobs_update(Jobs *jobs);

bool jobs_are_idle(const Jobs *jobs);
