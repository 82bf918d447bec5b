// A connection's player entering the world, being shown to others, and leaving it.
#pragma once

#include "server/host/connection/connection.h"

// Judges the login, then welcomes the player or ends the connection.
void presence_login(Host *host, Connection *connection, const LoginMessage *login);
LoginRetry presence_retry_login;

// For connection.c, once the stage is no longer STAGE_PLAYING.
void presence_leave(Host *host, Connection *connection);

// Sends `synced` to those who now have the whole present.
void presence_update(Host *host);

// Tells the viewer all that there is to know of the subject.
void presence_introduce(Host *host, Connection *viewer, Connection *subject, uint8_t generation);

// Something that presence_introduce tells has changed.
void presence_changed(Connection *connection);
