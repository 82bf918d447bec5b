#include "server/os/jobs.h"

static void on_work(uv_work_t *request) {
    Job *job = request->data;
    job->work(job);
}

static void on_done(uv_work_t *request, int status) {
    (void)status;
    Jobs *jobs = (Jobs *)((char *)request - offsetof(Jobs, request));
    jobs->done = true;
}

static void start_first(Jobs *jobs) {
    if (jobs->first && !jobs->running) {
        jobs->running = true;
        jobs->request.data = jobs->first;
        uv_queue_work(jobs->loop, &jobs->request, on_work, on_done);
    }
}

void jobs_add(Jobs *jobs, Job *job) {
    job->next = NULL;
    *(jobs->first ? &jobs->last->next : &jobs->first) = job;
    jobs->last = job;
    start_first(jobs);
}

void jobs_update(Jobs *jobs) {
    if (!jobs->done) {
        return;
    }
    Job *job = jobs->first;
    jobs->first = job->next;
    jobs->running = false;
    jobs->done = false;
    job->finish(job);
    start_first(jobs);
}

bool jobs_are_idle(const Jobs *jobs) {
    return !jobs->first;
}
