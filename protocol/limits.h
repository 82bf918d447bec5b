// The limits that both ends of a connection know. Lengths of text are in bytes of UTF-8.
#pragma once

enum {
    PROTOCOL_VERSION_MIN = 2,
    PROTOCOL_VERSION_MAX = 2,
    PROTOCOL_DEFAULT_PORT = 10578,

    DATAGRAM_SIZE_MAX = 1200,   // ENet's MTU, and the lane's
    UNRELIABLE_SIZE_MAX = 1172, // above this ENet fragments a packet, and makes it reliable
    CLIENT_PACKET_SIZE_MAX = 4096,
    SERVER_PACKET_SIZE_MAX = 16384,
    RECORD_SIZE_MAX = 4000, // of a record that this release writes, with its type and length

    PEERS_MAX = 4095, // connections, over all transports, and so slots; also ENet's own limit
    PLAYERS_MAX = 4000,

    COORDINATE_MAX_MM = 1000000000, // 1,000 km from the origin, on each axis
    HEIGHT_MIN_MM = 500,
    HEIGHT_MAX_MM = 2500,
    HEIGHT_DEFAULT_MM = 1600,

    WORD_LENGTH_MAX = 31,   // a reason, a request's name, a type
    ID_LENGTH_MAX = 63,     // of an item, a kind, a skill, a slot, a space or a cosmetic
    NAME_LENGTH_MAX = 63,   // of a player
    TITLE_LENGTH_MAX = 127, // the name that people read, of anything else
    AVATAR_LENGTH_MAX = 127,
    PASSWORD_LENGTH_MAX = 255,
    TICKET_LENGTH_MAX = 16384, // of a login ticket, which travels in parts
    TICKET_PART_LENGTH_MAX = 3000,
    SUBJECT_LENGTH_MAX = 255, // of a ticket, as in OpenID Connect
    WORLD_NAME_LENGTH_MAX = 32,
    WORLD_ADDRESS_LENGTH_MAX = 271,
    PATH_LENGTH_MAX = 511,
    CHAT_LENGTH_MAX = 500,
    FIELDS_LENGTH_MAX = 2000,   // of the JSON of a maker's own fields
    SENTENCE_LENGTH_MAX = 1000, // any other text for people

    JSON_LENGTH_MAX = 3800, // of a game's own data in one message
    JSON_DEPTH_MAX = 16,
    JSON_NUMBER_LENGTH_MAX = 40,
    UNRELIABLE_MESSAGE_SIZE_MAX = 480, // of a record that fits in a datagram on any path

    BAG_SIZE_MAX = 256, // cells
    LEVELS_MAX = 200,
    COSMETIC_SLOTS_MAX = 32,
    TRADE_OFFER_MAX = 32,     // stacks
    EQUIPMENT_SLOTS_MAX = 32, // numbered from 1
    COSMETICS_WORN_MAX = 64,
    QUANTITY_MAX = 2147483647
};

// ENet's channels.
typedef enum {
    CHANNEL_RELIABLE,
    CHANNEL_UNRELIABLE,
    CHANNEL_COUNT
} Channel;
