// The Unix socket between gatherctl and gatherd, in the data folder.
//
// A connection carries one command. The request is one line of JSON:
//
//     {"words": ["/Give", "Ann", "logs"], "json": false, "folder": "/home/bo", "user": "bo"}
//
// A single word is split as a typed line is, and all but `words` may be left out. The answer is
// the line `ok SIZE` or `error SIZE`, and then that many bytes. A long list comes first in parts,
// each the line `part SIZE` and its bytes, which are to be joined to those of the end.
#pragma once

#define CONSOLE_SOCKET_NAME "console.sock"
#define CONSOLE_REQUEST_SIZE_MAX 65536 // the longest command, however JSON must escape it

// These return a descriptor, or -1 with errno set. The folder's path may be of any length.

// Replaces any socket that is there. Only its owner can connect.
int console_socket_listen(const char *folder);
int console_socket_connect(const char *folder);
