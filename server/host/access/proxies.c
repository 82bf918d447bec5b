#include "server/host/access/proxies.h"

#include "base/number.h"
#include "base/text.h"
#include "server/host/access/network.h"

#include <string.h>

#define SEPARATORS ", \t"

typedef struct {
    char text[320]; // any origin fits; what is cut to this matches nothing
} ListItem;

static bool next_item(const char **list, ListItem *item) {
    *list += strspn(*list, SEPARATORS);
    size_t length = strcspn(*list, SEPARATORS);
    text_format(item->text, sizeof item->text, "%.*s", (int)length, *list);
    *list += length;
    return length > 0;
}

// --- Proxies. ---

// A Network would widen a narrower range to its /64, and so believe the proxy's neighbours.
static bool parse_range(const char *text, Network *network) {
    const char *slash = strchr(text, '/');
    int64_t bits;
    return slash && number_parse_integer(slash + 1, 1, IPV6_SUBNET_BITS, &bits) &&
           network_parse(text, network);
}

bool proxies_are_valid(const char *proxies) {
    for (ListItem item; next_item(&proxies, &item);) {
        Address address;
        if (!(address_parse(item.text, &address) && address.port == 0) &&
            !parse_range(item.text, &(Network){0})) {
            return false;
        }
    }
    return true;
}

bool proxies_include(const char *proxies, Address address) {
    for (ListItem item; next_item(&proxies, &item);) {
        Address proxy;
        Network range;
        if ((address_parse(item.text, &proxy) && address_same_ip(proxy, address)) ||
            (parse_range(item.text, &range) && network_contains(range, address))) {
            return true;
        }
    }
    return false;
}

Address proxies_find_client(const char *proxies, Address from, const char *forwarded_for) {
    size_t end = strlen(forwarded_for);
    while (end > 0 && proxies_include(proxies, from)) {
        size_t start = end;
        while (start > 0 && forwarded_for[start - 1] != ',') {
            start--;
        }
        ListItem item;
        Address earlier;
        if (!next_item(&(const char *){forwarded_for + start}, &item) ||
            !address_parse(item.text, &earlier)) {
            break;
        }
        from = earlier;
        end = start > 0 ? start - 1 : 0;
    }
    return from;
}

// --- Origins. ---

// What follows the scheme, or NULL.
static const char *authority_of(const char *origin) {
    const char *mark = strstr(origin, "://");
    return mark && mark > origin ? mark + strlen("://") : NULL;
}

static void cut_ending(char *text, const char *ending) {
    size_t length = strlen(text);
    if (length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0) {
        text[length - strlen(ending)] = '\0';
    }
}

// As a browser would send it: people also write a last slash, or the scheme's own port.
static bool next_origin(const char **origins, ListItem *item) {
    bool found = next_item(origins, item);
    cut_ending(item->text, "/");
    cut_ending(item->text, strncmp(item->text, "https:", strlen("https:")) == 0 ? ":443" : ":80");
    return found;
}

bool origins_are_valid(const char *origins) {
    for (ListItem item; next_origin(&origins, &item);) {
        const char *authority = authority_of(item.text);
        if (strcmp(item.text, "*") != 0 &&
            (!authority || authority[0] == '\0' || strpbrk(authority, "/*?#@"))) {
            return false;
        }
    }
    return true;
}

bool origins_include(const char *origins, const char *origin) {
    for (ListItem item; next_origin(&origins, &item);) {
        if (strcmp(item.text, "*") == 0 || text_equal_nocase(item.text, origin)) {
            return true;
        }
    }
    return false;
}

bool origin_is_own(const char *origin, const char *host_header, bool is_name_checked) {
    const char *authority = authority_of(origin);
    if (!authority || !text_equal_nocase(authority, host_header)) {
        return false;
    }
    bool is_bracketed = authority[0] == '[';
    const char *start = authority + is_bracketed;
    ListItem name;
    text_format(name.text, sizeof name.text, "%.*s", (int)strcspn(start, is_bracketed ? "]" : ":"),
                start);
    return is_name_checked || text_equal_nocase(name.text, "localhost") ||
           address_parse(name.text, &(Address){0});
}
