#include "server/host/worlds/addresses.h"

#include "base/number.h"
#include "base/text.h"
#include "protocol/message.h"
#include "server/host/access/proxies.h"

#include <string.h>

enum {
    SETTING_LENGTH_MAX = WORLD_ADDRESS_LENGTH_MAX - 16 // a scheme, a port and a path may be added
};

typedef struct {
    char text[WORLD_ADDRESS_LENGTH_MAX + 1];
} AddressPart;

bool world_address_is_valid(const char *text) {
    size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_");
    int64_t port;
    bool has_port = length > 0 && text[length] == ':' &&
                    number_parse_integer(text + length + 1, 1, UINT16_MAX, &port);
    return (has_port || text[length] == '\0') && length <= SETTING_LENGTH_MAX;
}

bool world_web_address_is_valid(const char *text) {
    bool is_web = strncmp(text, "http://", strlen("http://")) == 0 ||
                  strncmp(text, "https://", strlen("https://")) == 0;
    return text[0] == '\0' || (is_web && !strpbrk(text, " ,") && origins_are_valid(text) &&
                               strlen(text) <= SETTING_LENGTH_MAX);
}

static AddressPart copy_host(const char *address) {
    AddressHost host = address_host_of(address);
    AddressPart part;
    text_format(part.text, sizeof part.text, "%.*s", host.length, host.start);
    return part;
}

bool world_address_is_local(const char *address) {
    AddressPart host = copy_host(address);
    Address number;
    return text_equal_nocase(host.text, "localhost") || strcmp(host.text, "[::1]") == 0 ||
           (address_parse(host.text, &number) && address_is_loopback(number));
}

bool world_serves_origin(const char *web_address, const char *origin, const char *host_header,
                         bool is_name_checked) {
    AddressHost own = address_host_of(web_address);
    AddressPart host = copy_host(web_address);
    if (strcmp(host.text, WORLD_ANY_HOST) == 0) {
        // Then it is on this machine, by whatever name the page has reached that.
        AddressPart reached;
        text_format(reached.text, sizeof reached.text, "http://%s", host_header);
        host = copy_host(reached.text);
        if (!origin_is_own(reached.text, host_header, is_name_checked)) {
            return false;
        }
    } else if (world_address_is_local(web_address) && world_address_is_local(origin)) {
        host = copy_host(origin);
    }
    const char *port = own.start + own.length;
    AddressPart page;
    text_format(page.text, sizeof page.text, "%s://%s%.*s",
                strncmp(web_address, "wss:", strlen("wss:")) == 0 ? "https" : "http", host.text,
                (int)strcspn(port, "/"), port);
    return origins_include(page.text, origin);
}
