// The handlers of players' requests. The table in server/host/requests.c names one for each, and
// has checked the player's rate and the storage before it is called.
#pragma once

#include "server/game/game.h"

GameHandler handle_resource_gather;
GameHandler handle_stop_gathering;
GameHandler handle_use_door;

GameHandler handle_equip_item;
GameHandler handle_unequip_item;
GameHandler handle_drop_item;
GameHandler handle_pick_up_item;

// Any bank in reach opens the player's one bank. Depositing all keeps tools and bait in the bag.
GameHandler handle_bank_deposit;
GameHandler handle_bank_deposit_all;
GameHandler handle_bank_withdraw;

GameHandler handle_trade_request;
GameHandler handle_trade_offer;
GameHandler handle_trade_accept;
GameHandler handle_trade_cancel;

// It only stores the appearance: the host announces it.
GameHandler handle_set_appearance;

GameHandler handle_equip_cosmetic;
GameHandler handle_toggle_cosmetic;
GameHandler handle_detach_cosmetic;
GameHandler handle_detach_all_cosmetics;
GameHandler handle_set_cosmetics;

GameHandler handle_craft;
GameHandler handle_stop_crafting;
GameHandler handle_shop_open;
GameHandler handle_shop_close;
GameHandler handle_shop_buy;
GameHandler handle_shop_sell;

GameHandler handle_grab_object;
GameHandler handle_move_object;
GameHandler handle_throw_object;
GameHandler handle_release_object;
GameHandler handle_offer_object;
GameHandler handle_game_message;
