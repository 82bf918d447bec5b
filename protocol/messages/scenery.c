#include "protocol/messages/specs.h"

static void resource_entered(Stream *stream, Message *message) {
    ResourceEnteredMessage *fields = &message->resource_entered;
    stream_varint(stream, &fields->resource_id);
    stream_varint(stream, &fields->kind);
    position_serialize(stream, &fields->position);
    stream_bool(stream, &fields->depleted);
}

static void resource_moved(Stream *stream, Message *message) {
    ResourceMovedMessage *fields = &message->resource_moved;
    stream_varint(stream, &fields->resource_id);
    position_serialize(stream, &fields->position);
}

static void resource_left(Stream *stream, Message *message) {
    ResourceLeftMessage *fields = &message->resource_left;
    stream_varint(stream, &fields->resource_id);
}

static void resource_depleted(Stream *stream, Message *message) {
    ResourceDepletedMessage *fields = &message->resource_depleted;
    stream_varint(stream, &fields->resource_id);
}

static void resource_respawned(Stream *stream, Message *message) {
    ResourceRespawnedMessage *fields = &message->resource_respawned;
    stream_varint(stream, &fields->resource_id);
}

static void ground_item_entered(Stream *stream, Message *message) {
    GroundItemEnteredMessage *fields = &message->ground_item_entered;
    stream_varint(stream, &fields->ground_item_id);
    stream_varint(stream, &fields->item);
    stream_varint(stream, &fields->quantity);
    position_serialize(stream, &fields->position);
}

static void ground_item_left(Stream *stream, Message *message) {
    GroundItemLeftMessage *fields = &message->ground_item_left;
    stream_varint(stream, &fields->ground_item_id);
}

static void fixture_entered(Stream *stream, Message *message) {
    FixtureEnteredMessage *fields = &message->fixture_entered;
    stream_varint(stream, &fields->fixture_id);
    stream_text(stream, &fields->type, WORD_LENGTH_MAX);
    stream_text(stream, &fields->name, TITLE_LENGTH_MAX);
    position_serialize(stream, &fields->position);
    stream_varint(stream, &fields->leads_to);
}

static void fixture_left(Stream *stream, Message *message) {
    FixtureLeftMessage *fields = &message->fixture_left;
    stream_varint(stream, &fields->fixture_id);
}

static const MessageSpec SPECS[] = {
    {MESSAGE_RESOURCE_ENTERED, "resourceEntered", FROM_SERVER, resource_entered},
    {MESSAGE_RESOURCE_MOVED, "resourceMoved", FROM_SERVER, resource_moved},
    {MESSAGE_RESOURCE_LEFT, "resourceLeft", FROM_SERVER, resource_left},
    {MESSAGE_RESOURCE_DEPLETED, "resourceDepleted", FROM_SERVER, resource_depleted},
    {MESSAGE_RESOURCE_RESPAWNED, "resourceRespawned", FROM_SERVER, resource_respawned},
    {MESSAGE_GROUND_ITEM_ENTERED, "groundItemEntered", FROM_SERVER, ground_item_entered},
    {MESSAGE_GROUND_ITEM_LEFT, "groundItemLeft", FROM_SERVER, ground_item_left},
    {MESSAGE_FIXTURE_ENTERED, "fixtureEntered", FROM_SERVER, fixture_entered},
    {MESSAGE_FIXTURE_LEFT, "fixtureLeft", FROM_SERVER, fixture_left},
};

const MessageGroup SCENERY_MESSAGES = {SPECS, COUNT_OF(SPECS)};
