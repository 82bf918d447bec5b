#include "bench/relay/support.h"

#include "base/number.h"
#include "platform/clock.h"

#include <sys/epoll.h>
#include <time.h>

#define SERVER_BUFFER_SIZE (16 * 1024 * 1024) // as gatherd asks for

void support_expect_arguments(int argc, int count, const char *usage) {
    if (argc <= count) {
        fprintf(stderr, "Usage: %s\n", usage);
        exit(2);
    }
}

int64_t support_number(const char *text, int64_t min, int64_t max) {
    int64_t value = 0;
    if (!number_parse_integer(text, min, max, &value)) {
        fprintf(stderr, "%s is not a number from %jd to %jd\n", text, (intmax_t)min, (intmax_t)max);
        exit(2);
    }
    return value;
}

struct sockaddr_in support_loopback(uint16_t port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int open_socket(void) {
    int opened = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    support_require(opened >= 0, "socket");
    return opened;
}

int support_listen(void) {
    int listener = open_socket();
    // The forced forms pass the system's limit, and only root may use them.
    static const int OPTIONS[] = {SO_RCVBUF, SO_SNDBUF, SO_RCVBUFFORCE, SO_SNDBUFFORCE};
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        setsockopt(listener, SOL_SOCKET, OPTIONS[i], &(int){SERVER_BUFFER_SIZE}, sizeof(int));
    }
    struct sockaddr_in name = support_loopback(0);
    socklen_t size = sizeof name;
    support_require(bind(listener, (struct sockaddr *)&name, size) == 0 &&
                        getsockname(listener, (struct sockaddr *)&name, &size) == 0,
                    "bind");
    printf("%d\n", ntohs(name.sin_port));
    fflush(stdout);
    return listener;
}

int support_connect(uint16_t port) {
    int opened = open_socket();
    struct sockaddr_in name = support_loopback(port);
    support_require(connect(opened, (struct sockaddr *)&name, sizeof name) == 0, "connect");
    return opened;
}

void support_watch(int poller, int socket, uint32_t tag) {
    struct epoll_event event = {.events = EPOLLIN, .data.u32 = tag};
    support_require(epoll_ctl(poller, EPOLL_CTL_ADD, socket, &event) == 0, "epoll_ctl");
}

uint64_t support_tick(void) {
    uint64_t wait_us = US_PER_MS - clock_monotonic_us() % US_PER_MS;
    nanosleep(&(struct timespec){.tv_nsec = (long)wait_us * 1000}, NULL);
    return clock_monotonic_us();
}

Window support_window(int64_t seconds) {
    uint64_t open_us = clock_monotonic_us() + SUPPORT_WARMUP_US;
    return (Window){.open_us = open_us, .close_us = open_us + (uint64_t)seconds * US_PER_S};
}

bool support_window_update(Window *window, uint64_t now_us) {
    bool is_open = now_us >= window->open_us && now_us < window->close_us;
    if (is_open != window->is_open) {
        window->is_open = is_open;
        window->cpu_s = (double)clock() / CLOCKS_PER_SEC - window->cpu_s;
        fputs(is_open ? "measuring\n" : "measured\n", stderr);
    }
    return now_us < window->close_us;
}
