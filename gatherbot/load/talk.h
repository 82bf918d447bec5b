// Bots that talk, and how well the observers hear them.
#pragma once

#include "gatherbot/load/swarm.h"

// Encodes what the talkers say, once for all. Returns NULL if the options' speech cannot be read.
Talk *talk_create(const LoadOptions *options, Error *error);
void talk_destroy(Talk *talk);

// Sends the frames that a talker owes, and reviews whom an observer should hear.
void talk_take_turn(Swarm *swarm, Bot *bot);

// After each of an observer's polls.
void talk_take_frames(Swarm *swarm, const Bot *bot);

typedef struct {
    double voices_heard; // at once, by an average observer
    double best_share;   // that arrived, of the frames of the talkers nearest to each
    const Histogram *ages;
} TalkMetrics;

TalkMetrics talk_metrics(const Talk *talk);
