// libgather: the client of a gatherd world. Include this header, and read the others in order.
//
// A game makes a GatherClient, calls gather_poll once a frame, reads the events, and asks for the
// present state whenever it likes. No call blocks. A client is used by one thread at a time, and
// shares nothing with other clients.
//
// Units are metres, radians and, on the client's clock, microseconds. Y is up and the axes are
// right-handed, as in glTF. A yaw of 0 faces +Z, and a quarter turn faces +X. Text is UTF-8.
//
// A struct that starts with `size` may gain fields at its end in a later release. Where you own
// the struct, zero it and set `size` to its sizeof, also where the library only fills it. The
// library knows the sizes of its own release and of earlier ones. It refuses any other, and then
// neither reads nor writes the rest of the struct.
//
// Where the library owns the struct, it hands you a const pointer, which lasts, with all that it
// points to, until the next gather_poll. Text in it is never NULL.
#ifndef GATHER_GATHER_H
#define GATHER_GATHER_H

#include "gather/client.h" // joining, polling and leaving

#include "gather/events.h" // what happened during a poll

#include "gather/catalog.h" // what the numbers of items, skills and the like stand for

#include "gather/world.h" // who and what is in range, and what the player has

#include "gather/requests.h" // moving, gathering, equipping, banking and talking

#include "gather/economy.h" // crafting, buying and selling

#include "gather/trade.h" // trading with another player

#include "gather/objects.h" // picking things up, and throwing them

#include "gather/social.h" // the game's own messages, blocks and reports

#include "gather/tracking.h" // sending the player's body

#include "gather/presence.h" // showing the bodies of others

#include "gather/face.h" // gaze, blinks and expressions

#include "gather/voice.h" // voice, as frames of Opus

#endif
