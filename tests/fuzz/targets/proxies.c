// The web port's lists of proxies and origins, and a stranger's headers against them.
#include "server/host/access/proxies.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static int run(const uint8_t *data, size_t size) {
    FuzzBytes rest = {data, size};
    FuzzBytes first = rest;
    fuzz_next_piece(&rest, &first);
    char *list = fuzz_copy_text(first);
    char *header = fuzz_copy_text(rest);

    Address from = ADDRESS_IPV4(10, 0, 0, 1, 1000);
    if (proxies_are_valid(list)) {
        Address client = proxies_find_client(list, from, header);
        FUZZ_REQUIRE(proxies_include(list, from) || address_equal(client, from));
    }
    if (origins_are_valid(list)) {
        origins_include(list, header);
    }
    FUZZ_REQUIRE(!origin_is_own(header, list, false) || origin_is_own(header, list, true));
    free(list);
    free(header);
    return 0;
}

static void sow(FuzzCorpus *corpus) {
    buffer_append_text(fuzz_new_seed(corpus), "10.0.0.0/8, ::1" FUZZ_MARK ",192.0.2.1, 10.1.1.1");
    buffer_append_text(fuzz_new_seed(corpus), "https://a.example:443/ *" FUZZ_MARK "null");
    buffer_append_text(fuzz_new_seed(corpus), "[::1]:8080" FUZZ_MARK "http://[::1]:8080");
    fuzz_add_words(corpus, "localhost unknown :// /64 ::ffff: :80");
}

const FuzzTarget FUZZ_PROXIES = {"proxies", run, sow};
