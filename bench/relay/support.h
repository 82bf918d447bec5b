// What the relay benchmark's programs share. They use loopback alone, and exit on any failure.
#pragma once

#include "base/common.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>

#define SUPPORT_POSE_INTERVAL_US 33333
#define SUPPORT_WARMUP_US US_PER_S

// Exits with the reason, and that of errno, unless `condition` holds.
static inline void support_require(bool condition, const char *what) {
    if (!condition) {
        perror(what);
        exit(1);
    }
}

// Exits with the usage unless there are at least `count` arguments after the program's name.
void support_expect_arguments(int argc, int count, const char *usage);
int64_t support_number(const char *text, int64_t min, int64_t max);

struct sockaddr_in support_loopback(uint16_t port);

// Each gives a UDP socket that does not block. A server's says its port on standard output.
int support_listen(void);
int support_connect(uint16_t port);

void support_watch(int poller, int socket, uint32_t tag);

// Sleeps to the next whole millisecond, and returns the time.
uint64_t support_tick(void);

// Tells the script when the window for measuring opens and closes.
typedef struct {
    uint64_t open_us;
    uint64_t close_us;
    bool is_open;
    double cpu_s; // this process's, within the window once it has closed
} Window;

Window support_window(int64_t seconds);

// Returns false once the window has closed.
bool support_window_update(Window *window, uint64_t now_us);
