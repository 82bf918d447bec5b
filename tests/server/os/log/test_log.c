#include "base/text.h"
#include "server/os/limits.h"
#include "server/os/log/flood.h"
#include "server/os/log/output.h"
#include "tests/support/suite.h"

#include <semaphore.h>
#include <string.h>

#define DAY_S 86400

static Flood flood;

START_TEST(one_address_gets_few_lines_a_day_whatever_its_ports_and_players) {
    size_t written = 0;
    for (uint32_t second = 0; second < DAY_S; second++) {
        char address[32];
        text_format(address, sizeof address, "192.0.2.1:%u", second % 60000);
        written +=
            flood_allows(&flood, &(LogFields){"refused", second, address}, second * US_PER_S);
    }
    ck_assert_uint_le(written, LOG_CLIENT_BURST + DAY_S / LOG_CLIENT_INTERVAL_S);
    ck_assert_uint_ge(written, DAY_S / LOG_CLIENT_INTERVAL_S);
}

START_TEST(a_flood_silences_only_its_own_kind_of_line) {
    while (flood_allows(&flood, &(LogFields){"refused", 0, "192.0.2.1:1"}, US_PER_S)) {
    }
    ck_assert(flood_allows(&flood, &(LogFields){"refused", 0, "192.0.2.2:1"}, US_PER_S));
    ck_assert(flood_allows(&flood, &(LogFields){"join", 1, "192.0.2.1:1"}, US_PER_S));
    ck_assert(flood_allows(&flood, &(LogFields){.event = "refused"}, US_PER_S));
}

START_TEST(many_clients_together_have_a_limit_too) {
    size_t written = 0;
    for (uint32_t player = 1; player <= 3 * LOG_CLIENTS_BURST; player++) {
        written += flood_allows(&flood, &(LogFields){"join", player, "127.0.0.1:1"}, US_PER_S);
    }
    ck_assert_uint_eq(written, LOG_CLIENTS_BURST);
}

static sem_t reader_is_back;
static size_t bytes_written;

static void write_to_slow_reader(const char *record, size_t size) {
    (void)record;
    sem_wait(&reader_is_back);
    sem_post(&reader_is_back);
    bytes_written += size;
}

START_TEST(an_unread_output_fills_up_and_loses_nothing_that_it_took) {
    sem_init(&reader_is_back, 0, 0);
    char line[1000] = "";
    memset(line, 'x', sizeof line - 1);
    Output *output = output_open(write_to_slow_reader);
    size_t bytes_taken = 0;
    while (output_push(output, line)) {
        bytes_taken += strlen(line);
    }
    ck_assert_uint_le(bytes_taken, 2 * (size_t)LOG_QUEUE_SIZE);
    sem_post(&reader_is_back);
    output_close(output);
    ck_assert_uint_eq(bytes_written, bytes_taken);
}

void test_register(TCase *tests) {
    tcase_add_test(tests, one_address_gets_few_lines_a_day_whatever_its_ports_and_players);
    tcase_add_test(tests, a_flood_silences_only_its_own_kind_of_line);
    tcase_add_test(tests, many_clients_together_have_a_limit_too);
    tcase_add_test(tests, an_unread_output_fills_up_and_loses_nothing_that_it_took);
}
