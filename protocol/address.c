#include "protocol/address.h"

#include "base/text.h"

#include <string.h>

bool address_same_host(Address a, Address b) {
    return memcmp(a.ip, b.ip, sizeof a.ip) == 0;
}

bool address_is_loopback(Address address) {
    return address.ip[0] == 127;
}

AddressText address_text(Address address) {
    AddressText out;
    const uint8_t *ip = address.ip;
    text_format(out.text, sizeof out.text, "%u.%u.%u.%u:%u", ip[0], ip[1], ip[2], ip[3],
                address.port);
    if (address.port == 0) {
        *strchr(out.text, ':') = '\0';
    }
    return out;
}
