#include "gatherview/web/guard.h"

#include "base/number.h"
#include "base/text.h"

#include <arpa/inet.h>
#include <string.h>

#define SCHEME "http://"

bool guard_allows_host(const char *host, bool open_to_network) {
    char name[sizeof "255.255.255.255:65535"];
    if (!text_copy(name, sizeof name, host)) {
        return false;
    }
    char *colon = strchr(name, ':');
    int64_t port;
    if (colon) {
        *colon = '\0';
        if (!number_parse_integer(colon + 1, 1, UINT16_MAX, &port)) {
            return false;
        }
    }
    struct in_addr address;
    if (inet_pton(AF_INET, name, &address) == 1) {
        return open_to_network || ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    }
    return text_equal_nocase(name, "localhost");
}

bool guard_allows_origin(const char *origin, const char *host) {
    return !*origin || (strncmp(origin, SCHEME, strlen(SCHEME)) == 0 &&
                        text_equal_nocase(origin + strlen(SCHEME), host));
}
