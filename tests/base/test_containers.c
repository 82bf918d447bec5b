#include "base/buffer.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/rate.h"
#include "base/text.h"
#include "tests/support/suite.h"

#include <stdlib.h>

START_TEST(a_map_agrees_with_an_array_through_puts_and_removals) {
    size_t model[500] = {0};
    size_t count = 0;
    Map map = {0};
    Random random = {1};
    for (size_t step = 1; step <= 20000; step++) {
        uint32_t index = random_below(&random, COUNT_OF(model));
        char key[40];
        text_format(key, sizeof key, "%s%u", index % 2 ? "too long to keep in place " : "", index);
        size_t value = 0;
        ck_assert(map_get_text(&map, key, &value) == (model[index] != 0) && value == model[index]);
        count -= model[index] != 0;
        model[index] = random_below(&random, 2) ? step : 0;
        if (model[index] != 0) {
            map_put_text(&map, key, step);
            count++;
        } else {
            map_remove_text(&map, key);
        }
    }
    ck_assert_uint_eq(map.count, count);
    map_free(&map);
}
END_TEST

START_TEST(an_array_refuses_a_size_that_would_overflow) {
    ARRAY(uint64_t) array = {0};
    ARRAY_PUSH(&array, 7);
    ck_assert(!ARRAY_TRY_RESERVE(&array, SIZE_MAX / 4));
    ck_assert_uint_eq(array.items[0], 7);
    free(array.items);
}
END_TEST

START_TEST(a_buffer_is_always_a_string) {
    Buffer buffer = {0};
    ck_assert_str_eq(buffer_text(&buffer), "");
    buffer_printf(&buffer, "%d logs", 12);
    buffer_append_text(&buffer, ", 1 axe");
    buffer_consume(&buffer, 3);
    ck_assert_str_eq(buffer_text(&buffer), "logs, 1 axe");
    buffer_clear(&buffer);
    ck_assert_str_eq(buffer_text(&buffer), "");
    buffer_free(&buffer);
}
END_TEST

START_TEST(a_rate_allows_its_burst_and_then_its_interval) {
    RateLimit limit = {.interval_us = 100, .burst = 3};
    Rate rate = {0};
    for (int i = 0; i < 3; i++) {
        ck_assert(rate_allow(&rate, limit, 0));
    }
    ck_assert(!rate_allow(&rate, limit, 99));
    ck_assert_uint_eq(rate_ready_us(&rate, limit), 100);
    ck_assert(rate_allow(&rate, limit, 100));
    int allowed = 0;
    while (rate_allow(&rate, limit, 1000000)) {
        allowed++;
    }
    ck_assert_int_eq(allowed, 3);
}
END_TEST

START_TEST(a_seed_gives_the_splitmix_sequence) {
    Random random = {0};
    ck_assert(random_next(&random) == UINT64_C(0xe220a8397b1dcdaf));
    ck_assert(random_next(&random) == UINT64_C(0x6e789e6aa1b965f4));
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_map_agrees_with_an_array_through_puts_and_removals);
    tcase_add_test(tests, an_array_refuses_a_size_that_would_overflow);
    tcase_add_test(tests, a_buffer_is_always_a_string);
    tcase_add_test(tests, a_rate_allows_its_burst_and_then_its_interval);
    tcase_add_test(tests, a_seed_gives_the_splitmix_sequence);
}
