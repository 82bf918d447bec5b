#include "protocol/messages/specs.h"

static void bag_updated(Stream *stream, Message *message) {
    BagUpdatedMessage *fields = &message->bag_updated;
    stream_varint(stream, &fields->index);
    stream_varint(stream, &fields->item);
    stream_varint(stream, &fields->quantity);
}

static void bank_updated(Stream *stream, Message *message) {
    BankUpdatedMessage *fields = &message->bank_updated;
    stream_varint(stream, &fields->item);
    stream_varint(stream, &fields->quantity);
}

static void skill_updated(Stream *stream, Message *message) {
    SkillUpdatedMessage *fields = &message->skill_updated;
    stream_varint(stream, &fields->skill);
    stream_varint(stream, &fields->level);
    stream_varint(stream, &fields->xp_tenths);
}

static void cosmetic_owned(Stream *stream, Message *message) {
    CosmeticOwnedMessage *fields = &message->cosmetic_owned;
    stream_varint(stream, &fields->cosmetic);
    stream_bool(stream, &fields->owned);
}

static void gathering_started(Stream *stream, Message *message) {
    GatheringStartedMessage *fields = &message->gathering_started;
    stream_varint(stream, &fields->resource_id);
}

static void gathering_stopped(Stream *stream, Message *message) {
    GatheringStoppedMessage *fields = &message->gathering_stopped;
    stream_text(stream, &fields->reason, WORD_LENGTH_MAX);
}

static void item_gained(Stream *stream, Message *message) {
    ItemGainedMessage *fields = &message->item_gained;
    stream_varint(stream, &fields->item);
    stream_varint(stream, &fields->quantity);
}

static void xp_gained(Stream *stream, Message *message) {
    XpGainedMessage *fields = &message->xp_gained;
    stream_varint(stream, &fields->skill);
    stream_varint(stream, &fields->xp_tenths);
}

static void swing_landed(Stream *stream, Message *message) {
    SwingLandedMessage *fields = &message->swing_landed;
    stream_varint(stream, &fields->resource_id);
}

static const MessageSpec SPECS[] = {
    {MESSAGE_BAG_UPDATED, "bagUpdated", FROM_SERVER, bag_updated},
    {MESSAGE_BANK_UPDATED, "bankUpdated", FROM_SERVER, bank_updated},
    {MESSAGE_SKILL_UPDATED, "skillUpdated", FROM_SERVER, skill_updated},
    {MESSAGE_COSMETIC_OWNED, "cosmeticOwned", FROM_SERVER, cosmetic_owned},
    {MESSAGE_GATHERING_STARTED, "gatheringStarted", FROM_SERVER, gathering_started},
    {MESSAGE_GATHERING_STOPPED, "gatheringStopped", FROM_SERVER, gathering_stopped},
    {MESSAGE_ITEM_GAINED, "itemGained", FROM_SERVER, item_gained},
    {MESSAGE_XP_GAINED, "xpGained", FROM_SERVER, xp_gained},
    {MESSAGE_SWING_LANDED, "swingLanded", FROM_SERVER, swing_landed},
};

const MessageGroup BELONGINGS_MESSAGES = {SPECS, COUNT_OF(SPECS)};
