#include "base/buffer.h"
#include "base/text.h"
#include "server/os/logger.h"
#include "tests/support/suite.h"

#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#define DAY_S 86400

// Each test has a process of its own.
static uint64_t now_us = US_PER_S;
static sem_t may_write;
static Buffer written;

static uint64_t read_clock(void) {
    return now_us;
}

static void write_record(const char *record, size_t size) {
    sem_wait(&may_write);
    sem_post(&may_write);
    buffer_append(&written, record, size);
}

static Logger *open_logger(bool has_reader) {
    sem_init(&may_write, 0, has_reader);
    return logger_open((LoggerDef){write_record, read_clock});
}

static void say(Logger *logger, LogFields fields, const char *line) {
    Log log = logger_log(logger);
    log_event(&log, LOG_LEVEL_INFO, fields, "%s", line);
}

static size_t count_written(const char *text) {
    size_t count = 0;
    const char *end = buffer_text(&written) + written.size;
    for (const char *at = buffer_text(&written); at < end; at++) {
        count += *at == *text && strncmp(at, text, strlen(text)) == 0;
    }
    return count;
}

START_TEST(one_address_gets_few_lines_a_day_whatever_its_ports_and_players) {
    Logger *logger = open_logger(true);
    for (uint32_t second = 0; second < DAY_S; second++, now_us += US_PER_S) {
        char address[32];
        text_format(address, sizeof address, "192.0.2.1:%u", 1 + second % 60000);
        say(logger, (LogFields){"refused", second, address}, "<>");
    }
    logger_close(logger);
    ck_assert_uint_le(count_written("<>"), LOG_CLIENT_BURST + DAY_S / LOG_CLIENT_INTERVAL_S);
    ck_assert_uint_ge(count_written("<>"), DAY_S / LOG_CLIENT_INTERVAL_S);
}

START_TEST(a_flood_silences_only_its_own_kind_of_line) {
    Logger *logger = open_logger(true);
    for (int i = 0; i < LOG_CLIENT_BURST + 7; i++) {
        say(logger, (LogFields){"refused", 0, "192.0.2.1:1"}, "flood");
    }
    say(logger, (LogFields){"refused", 0, "192.0.2.2:1"}, "<>");
    say(logger, (LogFields){"join", 1, "192.0.2.1:1"}, "<>");
    say(logger, (LogFields){.event = "refused"}, "<>");
    logger_close(logger);
    ck_assert_uint_eq(count_written("<>"), 3);
    ck_assert_uint_eq(count_written(": 7 that clients repeated"), 1);
}

START_TEST(many_clients_together_have_a_limit_too) {
    Logger *logger = open_logger(true);
    for (uint32_t player = 1; player <= 3 * LOG_CLIENTS_BURST; player++) {
        say(logger, (LogFields){"join", player, "127.0.0.1:1"}, "<>");
    }
    logger_close(logger);
    ck_assert_uint_eq(count_written("<>"), LOG_CLIENTS_BURST);
}

START_TEST(an_unread_log_fills_up_and_counts_what_it_leaves_out) {
    Logger *logger = open_logger(false);
    char line[1000] = "<>";
    memset(line + 2, 'x', sizeof line - 3);
    size_t said = (size_t)4 * LOG_QUEUE_SIZE / sizeof line;
    for (size_t i = 0; i < said; i++) {
        say(logger, (LogFields){0}, line);
    }
    sem_post(&may_write);
    logger_close(logger);
    ck_assert_uint_le(written.size, 2 * (size_t)LOG_QUEUE_SIZE + sizeof line);
    char report[64];
    text_format(report, sizeof report, "and %zu while nobody read it", said - count_written("<>"));
    ck_assert_uint_eq(count_written(report), 1);
}

void test_register(TCase *tests) {
    tcase_add_test(tests, one_address_gets_few_lines_a_day_whatever_its_ports_and_players);
    tcase_add_test(tests, a_flood_silences_only_its_own_kind_of_line);
    tcase_add_test(tests, many_clients_together_have_a_limit_too);
    tcase_add_test(tests, an_unread_log_fills_up_and_counts_what_it_leaves_out);
}
