#include "protocol/messages/specs.h"

static void slot_defined(Stream *stream, Message *message) {
    SlotDefinedMessage *fields = &message->slot_defined;
    stream_varint(stream, &fields->slot);
    stream_text(stream, &fields->id, ID_LENGTH_MAX);
}

static void skill_defined(Stream *stream, Message *message) {
    SkillDefinedMessage *fields = &message->skill_defined;
    stream_varint(stream, &fields->skill);
    stream_text(stream, &fields->id, ID_LENGTH_MAX);
}

static void space_defined(Stream *stream, Message *message) {
    SpaceDefinedMessage *fields = &message->space_defined;
    stream_varint(stream, &fields->space);
    stream_text(stream, &fields->id, ID_LENGTH_MAX);
    stream_text(stream, &fields->name, TITLE_LENGTH_MAX);
    position_serialize(stream, &fields->min);
    position_serialize(stream, &fields->max);
}

static void item_defined(Stream *stream, Message *message) {
    ItemDefinedMessage *fields = &message->item_defined;
    stream_varint(stream, &fields->item);
    stream_text(stream, &fields->id, ID_LENGTH_MAX);
    stream_text(stream, &fields->name, TITLE_LENGTH_MAX);
    stream_text(stream, &fields->type, ID_LENGTH_MAX);
    stream_text(stream, &fields->weapon_type, ID_LENGTH_MAX);
    stream_text(stream, &fields->tool_category, ID_LENGTH_MAX);
    stream_varint(stream, &fields->slot);
    stream_bool(stream, &fields->two_handed);
    stream_varint(stream, &fields->stack_max);
    stream_text(stream, &fields->model, PATH_LENGTH_MAX);
    stream_text(stream, &fields->equipped_model, PATH_LENGTH_MAX);
    stream_text(stream, &fields->icon, PATH_LENGTH_MAX);
}

static void kind_defined(Stream *stream, Message *message) {
    KindDefinedMessage *fields = &message->kind_defined;
    stream_varint(stream, &fields->kind);
    stream_text(stream, &fields->id, ID_LENGTH_MAX);
    stream_text(stream, &fields->name, TITLE_LENGTH_MAX);
    stream_text(stream, &fields->type, ID_LENGTH_MAX);
    stream_varint(stream, &fields->skill);
    stream_varint(stream, &fields->level);
    stream_text(stream, &fields->tool, ID_LENGTH_MAX);
    stream_bool(stream, &fields->accepts_swings);
    stream_text(stream, &fields->model, PATH_LENGTH_MAX);
    stream_text(stream, &fields->depleted_model, PATH_LENGTH_MAX);
    stream_f32(stream, &fields->scale);
    stream_f32(stream, &fields->depleted_scale);
}

static void cosmetic_defined(Stream *stream, Message *message) {
    CosmeticDefinedMessage *fields = &message->cosmetic_defined;
    stream_varint(stream, &fields->cosmetic);
    stream_text(stream, &fields->id, ID_LENGTH_MAX);
    stream_text(stream, &fields->name, TITLE_LENGTH_MAX);
    stream_text(stream, &fields->slot, WORD_LENGTH_MAX);
    stream_text(stream, &fields->model, PATH_LENGTH_MAX);
    stream_bool(stream, &fields->free_for_all);
}

static const MessageSpec SPECS[] = {
    {MESSAGE_SLOT_DEFINED, "slotDefined", FROM_SERVER, slot_defined},
    {MESSAGE_SKILL_DEFINED, "skillDefined", FROM_SERVER, skill_defined},
    {MESSAGE_SPACE_DEFINED, "spaceDefined", FROM_SERVER, space_defined},
    {MESSAGE_ITEM_DEFINED, "itemDefined", FROM_SERVER, item_defined},
    {MESSAGE_KIND_DEFINED, "kindDefined", FROM_SERVER, kind_defined},
    {MESSAGE_COSMETIC_DEFINED, "cosmeticDefined", FROM_SERVER, cosmetic_defined},
};

const MessageGroup CATALOG_MESSAGES = {SPECS, COUNT_OF(SPECS)};
