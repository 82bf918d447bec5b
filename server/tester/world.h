// A real host, with players in the same process, on simulated time and with no disk: what a game
// maker's tests play in. Each player speaks the protocol, so all that a client meets is in force.
#pragma once

#include "protocol/message.h"
#include "server/host/host_state.h"
#include "server/host/settings.h"

typedef struct TestWorld TestWorld;
typedef struct TestPlayer TestPlayer;

// It takes the content over. Time starts at noon on 1 January 2030, UTC.
TestWorld *test_world_create(const Settings *settings, Content *content, Log log);
void test_world_destroy(TestWorld *world);

const Host *test_world_host(const TestWorld *world);

// Of what is stored, which is everything once the world has run.
void test_world_query(const TestWorld *world, Query *query);

// Lets time pass. Every commit is instant.
void test_world_run(TestWorld *world, uint64_t duration_us);

// As the operator. It returns the JSON of the answer, which lasts until the next command.
const char *test_world_command(TestWorld *world, const char *line);

// Connects and logs in, with a key that comes from the name. The player lasts as long as the world.
TestPlayer *test_world_join(TestWorld *world, const char *name);

void test_player_leave(TestPlayer *player);

// Returns false if they are not connected, or the message is out of bounds.
bool test_player_send(TestPlayer *player, const Message *message);

// The next message that they were sent, if there is one.
bool test_player_receive(TestPlayer *player, Message *message, MessageText *text);
