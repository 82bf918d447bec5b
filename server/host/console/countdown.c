#include "server/host/console/countdown.h"

#include "base/text.h"
#include "server/host/host_state.h"

static const uint32_t MARKS_S[] = {3600, 1800, 600, 300, 120, 60, 30, 10, 5, 4, 3, 2, 1};

static void say(Host *host, const char *text) {
    players_send_all(host->players, &(Message){MESSAGE_CHAT_HEARD, .chat_heard = {0, text}});
}

static void announce(Countdown *countdown, Host *host) {
    uint32_t left_s = countdown_left_s(countdown, host->now_us);
    countdown->next_mark_s = 0;
    for (size_t i = COUNT_OF(MARKS_S); i > 0 && MARKS_S[i - 1] < left_s; i--) {
        countdown->next_mark_s = MARKS_S[i - 1];
    }
    if (left_s == 0) {
        return;
    }
    bool in_minutes = left_s >= 120 && left_s % 60 == 0;
    char text[64];
    text_format(text, sizeof text, "The server stops in %u %s%s.",
                in_minutes ? left_s / 60 : left_s, in_minutes ? "minute" : "second",
                left_s == 1 ? "" : "s");
    say(host, text);
}

void countdown_start(Countdown *countdown, Host *host, uint32_t seconds) {
    *countdown = (Countdown){.running = true, .stop_us = host->now_us + seconds * US_PER_S};
    announce(countdown, host);
}

void countdown_cancel(Countdown *countdown, Host *host) {
    countdown->running = false;
    say(host, "The server will not stop after all.");
}

uint64_t countdown_update(Countdown *countdown, Host *host) {
    if (!countdown->running) {
        return NEVER_US;
    }
    if (host->now_us >= countdown->stop_us) {
        countdown->running = false;
        host->services.quit(host->services.context);
        return NEVER_US;
    }
    if (countdown_left_s(countdown, host->now_us) <= countdown->next_mark_s) {
        announce(countdown, host);
    }
    return countdown->stop_us - countdown->next_mark_s * US_PER_S;
}

uint32_t countdown_left_s(const Countdown *countdown, uint64_t now_us) {
    uint64_t left_us = countdown->stop_us - MIN_OF(now_us, countdown->stop_us);
    return (uint32_t)((left_us + US_PER_S - 1) / US_PER_S);
}
