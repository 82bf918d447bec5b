// Whom the web port believes: the proxies of Web:sProxies about a player's address, and the pages
// of Web:sOrigins. Both are lists, parted by commas or spaces.
#pragma once

#include "protocol/address.h"

// Each is an address, or a range such as 10.0.0.0/8. An IPv6 range is a /64 or wider.
bool proxies_are_valid(const char *proxies);
bool proxies_include(const char *proxies, Address address);

// Whom a connection is for, given its X-Forwarded-For. Each proxy adds at the end whom it heard
// from, and a client can write all before that. So it is read backwards, for as long as the writer
// is a named proxy.
Address proxies_find_client(const char *proxies, Address from, const char *forwarded_for);

// Each is a scheme and a hostname with any port, such as https://example.org, or * for all.
bool origins_are_valid(const char *origins);
bool origins_include(const char *origins, const char *origin);

// Whether a page came from the server that its request names in `host_header`. Anybody can point a
// hostname of theirs at a private server, so one counts only if TLS or a proxy has checked it.
bool origin_is_own(const char *origin, const char *host_header, bool is_name_checked);
