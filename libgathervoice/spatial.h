// Where a voice comes from, and how loud that makes it in each ear.
#pragma once

#include "gathervoice/gathervoice.h"

typedef struct {
    double position[3];
    float right[3]; // the way that the right ear points
} Ears;

Ears spatial_ears(const double position[3], const float rotation[4]);

// Those of a player who stands upright, and looks the way that they face.
Ears spatial_ears_of(const GatherPlayer *player);

// Sets the speaker's position and gain, and writes the gains of the left ear and the right.
void spatial_place(GatherClient *client, const Ears *ears, GatherVoiceSpeaker *speaker,
                   float gains[2]);
