#include "server/game/tell.h"

#include "server/game/state.h"

void tell_player(Game *game, const Character *character, const Message *message,
                 CommitNumber after) {
    if (character->player) {
        game->sink.send(game->sink.context, character->player->slot, message, after);
    }
}

void tell_around(Game *game, const Character *character, const Message *message,
                 CommitNumber after) {
    if (character->player) {
        game->sink.broadcast(game->sink.context, character->player->slot, message, after);
    }
}

void tell_refusal(Game *game, const Player *player, MessageType request, const Ruling *ruling) {
    Message message = {
        MESSAGE_REQUEST_REFUSED,
        .request_refused = {message_name(request), ruling_word(ruling->refusal), ruling->sentence}};
    tell_player(game, player->character, &message, 0);
}
