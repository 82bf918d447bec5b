#include "gatherbot/link_flags.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

bool link_flags_read(const Flag *own, size_t own_count, char *const *words, GatherClientDef *def,
                     Error *error) {
    const char *cipher = "aes";
    bool no_lane = false;
    bool no_gro = false;
    def->password = getenv("GATHER_PASSWORD");
    const Flag shared[] = {
        {"--server", .text = &def->server}, {"--password", .text = &def->password},
        {"--cipher", .text = &cipher},      {"--no-lane", .on = &no_lane},
        {"--no-gro", .on = &no_gro},
    };
    Flag *flags = memory_alloc(own_count + COUNT_OF(shared), sizeof *flags);
    memcpy(flags, own, own_count * sizeof *flags);
    memcpy(flags + own_count, shared, sizeof shared);
    bool read = flags_read(flags, own_count + COUNT_OF(shared), words, error);
    free(flags);
    if (!read) {
        return false;
    }
    bool chacha = strcmp(cipher, "chacha") == 0;
    if (!chacha && strcmp(cipher, "aes") != 0) {
        return error_set(error, "--cipher takes aes or chacha, not \"%s\"", cipher);
    }
    def->flags |= (chacha ? GATHER_NO_AES : 0) | (no_lane ? GATHER_NO_LANE : 0) |
                  (no_gro ? GATHER_NO_OFFLOAD : 0);
    return def->server || error_set(error, "--server HOST:PORT is needed");
}
