// The collision meshes that spaces name, and the checks of what content places among them.
#pragma once

#include "server/game/content/load/loader.h"

// Reads a space's `collisionMesh`, `scene`, `jumpHeight` and `hollowSolids`. Spaces that name the
// same file share one mesh. Their files join the content's `space_files`.
void meshes_read(Loader *loader, const Entry *entry, ContentSpace *space);

// For a place where players arrive. One that is under the ground is moved up onto it, with a
// warning. One where they would be stuck, or would fall for ever, is an error.
void meshes_check_arrival(const Entry *entry, const char *field, const ContentSpace *space,
                          Position *position);

// Warns if no floor nearby is in reach of the entry's `position`.
void meshes_check_reach(const Loader *loader, const Entry *entry, const ContentSpace *space,
                        Position position);
