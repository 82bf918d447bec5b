#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Gatherd
{
    // What a player can do. Each task ends once the change is on the server's disk, or fails with a
    // GatherException. Content is named by its id, and one that the world lacks is an ArgumentException.
    public sealed unsafe partial class GatherClient
    {
        /// <summary>Requests share packets until EndBatch or the next Poll, which costs the server less.</summary>
        public void BeginBatch() => Native.gather_begin_batch(Handle);

        public void EndBatch() => Native.gather_end_batch(Handle);

        public Task UseDoorAsync(uint fixtureId) => Request(c => Native.gather_use_door(c, fixtureId));

        /// <summary>It ends when gathering has begun. ItemGained and GatheringStopped follow.</summary>
        public Task StartGatheringAsync(uint resourceId) => Request(c => Native.gather_start_gathering(c, resourceId));

        public Task StopGatheringAsync() => Request(Native.gather_stop_gathering);

        public Task EquipAsync(string item) => Request(c => Native.gather_equip(c, Items.NumberOf(item)));

        public Task UnequipAsync(string slot) => Request(c => Native.gather_unequip(c, Slots.NumberOf(slot)));

        public Task DropAsync(string item, uint quantity = 1) =>
            Request(c => Native.gather_drop(c, Items.NumberOf(item), quantity));

        public Task PickUpAsync(uint groundItemId) => Request(c => Native.gather_pick_up(c, groundItemId));

        /// <summary>At the nearest bank in reach.</summary>
        public Task DepositAsync(string item, uint quantity = 1) =>
            Request(c => Native.gather_deposit(c, Items.NumberOf(item), quantity));

        /// <summary>It leaves tools and bait in the bag.</summary>
        public Task DepositAllAsync() => Request(Native.gather_deposit_all);

        public Task WithdrawAsync(string item, uint quantity = 1) =>
            Request(c => Native.gather_withdraw(c, Items.NumberOf(item), quantity));

        /// <summary>To everyone in range. At most 500 bytes.</summary>
        public Task ChatAsync(string text) => Request(c => Native.gather_chat(c, text));

        /// <summary>Calls what a script declares with gather.rpc, and gives the JSON that it returned.</summary>
        public Task<string> CallAsync(string name, string? argsJson = null) =>
            Request(c => Native.gather_call(c, name, argsJson));

        // --- Appearance ---

        public Task SetAppearanceAsync(string avatar, float heightM, bool leftHanded) =>
            Request(c => Native.gather_set_appearance(c, avatar, heightM, leftHanded));

        public Task EquipCosmeticAsync(string cosmetic) =>
            Request(c => Native.gather_equip_cosmetic(c, Cosmetics.NumberOf(cosmetic)));

        public Task ToggleCosmeticAsync(string cosmetic) =>
            Request(c => Native.gather_toggle_cosmetic(c, Cosmetics.NumberOf(cosmetic)));

        public Task DetachCosmeticAsync(string cosmetic) =>
            Request(c => Native.gather_detach_cosmetic(c, Cosmetics.NumberOf(cosmetic)));

        /// <summary>From one cosmetic slot, or from all of them.</summary>
        public Task DetachAllCosmeticsAsync(string? slot = null) =>
            Request(c => Native.gather_detach_all_cosmetics(c, slot));

        /// <summary>Replaces all that is worn, or nothing. At most 64.</summary>
        public Task SetCosmeticsAsync(IEnumerable<string> cosmetics) => Request(c =>
        {
            uint[] numbers = cosmetics.Select(Cosmetics.NumberOf).ToArray();
            fixed (uint* first = numbers)
            {
                return Native.gather_set_cosmetics(c, first, (uint)numbers.Length);
            }
        });

        // --- Crafting and shops ---

        /// <summary>It ends when crafting has begun. CraftingStopped follows the last making.</summary>
        public Task CraftAsync(string recipe, uint count = 1) =>
            Request(c => Native.gather_craft(c, Recipes.NumberOf(recipe), count));

        public Task StopCraftingAsync() => Request(Native.gather_stop_crafting);

        /// <summary>Shop then has the wares, until the player closes it, opens another or walks away.</summary>
        public Task OpenShopAsync(uint fixtureId) => Request(c => Native.gather_shop_open(c, fixtureId));

        public Task CloseShopAsync() => Request(Native.gather_shop_close);

        /// <summary>What the open shop pays for one of an item, or 0 if it does not buy it.</summary>
        public uint ShopPays(string item) => Native.gather_shop_pays(Handle, Items.NumberOf(item));

        /// <summary>All of the quantity, or none. The store must be in reach, but need not be open.</summary>
        public Task BuyAsync(uint fixtureId, string item, uint quantity = 1) =>
            Request(c => Native.gather_shop_buy(c, fixtureId, Items.NumberOf(item), quantity));

        public Task SellAsync(uint fixtureId, string item, uint quantity = 1) =>
            Request(c => Native.gather_shop_sell(c, fixtureId, Items.NumberOf(item), quantity));

        // --- Trade ---

        /// <summary>The trade opens once both have asked.</summary>
        public Task RequestTradeAsync(uint playerId) => Request(c => Native.gather_trade_request(c, playerId));

        /// <summary>Replaces the player's offer, and withdraws both acceptances.</summary>
        public Task OfferTradeAsync(params (string Item, uint Quantity)[] items) => Request(c =>
        {
            Native.GatherStack[] stacks = items
                .Select(one => new Native.GatherStack { item = Items.NumberOf(one.Item), quantity = one.Quantity })
                .ToArray();
            fixed (Native.GatherStack* first = stacks)
            {
                return Native.gather_trade_offer(c, first, (uint)stacks.Length);
            }
        });

        /// <summary>
        /// Pass the revision that was on the player's screen, and not Trade.Revision as it is now. Then
        /// an offer that changes just before their click cheats nobody.
        /// </summary>
        public Task AcceptTradeAsync(uint revision) => Request(c => Native.gather_trade_accept(c, revision));

        public Task CancelTradeAsync() => Request(Native.gather_trade_cancel);

        // --- Shared objects ---

        /// <summary>With no grip, it lies in the middle of the palm.</summary>
        public Task GrabObjectAsync(uint objectId, GatherHand hand, GatherTransform? grip = null) => Request(c =>
        {
            Native.GatherTransform raw = Mirror.ToRaw(grip ?? GatherTransform.Identity);
            return Native.gather_grab_object(c, objectId, hand, &raw);
        });

        /// <summary>It leaves the hand, and stays the player's to move until it is released or caught.</summary>
        public Task ThrowObjectAsync(uint objectId) => Request(c => Native.gather_throw_object(c, objectId));

        public Task ReleaseObjectAsync(uint objectId) => Request(c => Native.gather_release_object(c, objectId));

        /// <summary>For 10 s, that player may grab it from the hand.</summary>
        public Task OfferObjectAsync(uint objectId, uint playerId) =>
            Request(c => Native.gather_offer_object(c, objectId, playerId));

        // --- Between players ---

        /// <summary>Sends a game's own JSON to a player's id, or to GatherConstants.ToNear or ToServer.</summary>
        public Task SendMessageAsync(long to, string topic, string? json = null) =>
            Request(c => Native.gather_send_message(c, to, topic, json, true));

        /// <summary>The same with no answer and no garbage. It is false while the client is away or busy.</summary>
        public bool SendMessage(long to, string topic, string? json = null, bool reliably = true) =>
            Errors.WasSent(Native.gather_send_message(Handle, to, topic, json, reliably));

        /// <summary>Sends the player to this friend's instance of a world from now on. 0 is for nobody.</summary>
        public Task TravelWithAsync(uint playerId) => Request(c => Native.gather_travel_with(c, playerId));

        public Task BlockAsync(uint playerId) => Request(c => Native.gather_block(c, playerId));

        public Task UnblockAsync(uint playerId) => Request(c => Native.gather_unblock(c, playerId));

        /// <summary>Tells the moderators. The reason has up to 500 bytes.</summary>
        public Task ReportAsync(uint playerId, string reason) => Request(c => Native.gather_report(c, playerId, reason));
    }
}
