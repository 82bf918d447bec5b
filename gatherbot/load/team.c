#include "gatherbot/load/team.h"

#include "base/text.h"

#include <errno.h>
#include <sodium.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

// A name in the abstract socket namespace is a lock that leaves no file, and ends with its process.
static bool is_taken(const Team *team, const char *server) {
    const char *port = strrchr(server, ':');
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    text_format(address.sun_path + 1, sizeof address.sun_path - 1, "gatherbot/%s/%u%s",
                team->prefix, team->number, port ? port : "");
    return bind(team->claim, (struct sockaddr *)&address, sizeof address) != 0 &&
           errno == EADDRINUSE;
}

bool team_open(Team *team, const Plan *plan, Error *error) {
    *team = (Team){.prefix = plan->prefix, .number = 1};
    if (sodium_init() < 0) {
        return error_set(error, "libsodium cannot start");
    }
    if (plan->key_path && !key_file_open(&team->keys, plan->key_path, plan->def.server, error)) {
        return false;
    }
    team->claim = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    while (is_taken(team, plan->def.server)) {
        if (++team->number > TEAMS_MAX) {
            team_close(team);
            return error_set(error, "%d runs have this prefix already; pass --prefix", TEAMS_MAX);
        }
    }
    return true;
}

void team_close(Team *team) {
    close(team->claim);
}

void team_member(const Team *team, uint32_t index, char name[BOT_NAME_SIZE],
                 uint8_t secret_key[GATHER_KEY_SIZE]) {
    if (team->number == 1) {
        text_format(name, BOT_NAME_SIZE, "%s%04u", team->prefix, index + 1);
    } else {
        text_format(name, BOT_NAME_SIZE, "%s%04u-%u", team->prefix, index + 1, team->number);
    }
    crypto_generichash(secret_key, GATHER_KEY_SIZE, (const uint8_t *)name, strlen(name),
                       team->keys.secret_key, GATHER_KEY_SIZE);
}
