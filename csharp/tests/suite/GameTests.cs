using System;
using System.Linq;
using System.Numerics;
using static Gatherd.Tests.Check;

namespace Gatherd.Tests
{
    internal static class GameTests
    {
        public static void ALogIsChoppedDroppedPickedUpAndBanked(World world)
        {
            GatherClient client = world.Join("Ann");
            GatherResource tree = client.Resources.First(one => one.Kind!.Id == "tree_birch");
            world.Teleport(client, FormattableString.Invariant($"{tree.Position.X + 1} 0 {tree.Position.Z}"));
            GatherItem? gained = null;
            client.ItemGained += e => gained = e.Item;
            world.Wait(client.StartGatheringAsync(tree.Id));
            world.Until(() => gained != null && client.Skills["woodcutting"].Xp > 0);
            world.Wait(client.StopGatheringAsync());

            world.Wait(client.DropAsync(gained!.Id));
            world.Until(() => client.GroundItems.Count == 1);
            Equal(client.GroundItems.Single().Item, gained);
            world.Wait(client.PickUpAsync(client.GroundItems.Single().Id));
            world.Teleport(client, "2 0 -3");
            world.Wait(client.DepositAllAsync());
            world.Wait(client.DepositAsync("bait", 7));
            world.Wait(client.WithdrawAsync("bait", 2));
            Equal(client.Bank.Single(stack => stack.Item!.Id == "bait").Quantity, 5u);
            True(client.Bank.Any(stack => stack.Item == gained), "the log in the bank");
        }

        public static void AShopSellsWhatARecipeNeeds(World world)
        {
            GatherClient client = world.Join("Ann");
            world.Ask("/Give Ann coins 1000");
            world.Ask("/Give Ann logs 2");
            world.Teleport(client, "4 0 1");
            uint store = client.Fixtures.Single(one => one.Type == "store").Id;
            world.Wait(client.OpenShopAsync(store));
            Equal(client.Shop!.Currency!.Id, "coins");
            Equal(client.Shop.Wares.Single(ware => ware.Item!.Id == "harpoon").Price, 120u);
            True(client.ShopPays("bronze_sword") > 0, "a price");
            world.Wait(client.SellAsync(store, "bronze_sword"));
            world.Wait(client.BuyAsync(store, "tinderbox"));
            world.Wait(client.CloseShopAsync());
            Equal(client.Shop, null);

            GatherRecipe fire = client.Recipes.First(recipe => recipe.Builds?.Id == "fire");
            Equal(fire.Inputs.Single().Item!.Id, "logs");
            Equal(fire.Substitutes.Single().Item!.Id, "oak_logs");
            world.Teleport(client, "0 0 4");
            world.Wait(client.CraftAsync(fire.Id));
            world.Until(() => client.Fixtures.Any(one => one.Type == "fire"));
        }

        public static void ATradeNeedsTheRevisionThatWasSeen(World world)
        {
            GatherClient ann = world.Join("Ann"), bob = world.Join("Bob");
            world.Until(() => ann.Players.Count == 1);
            world.Wait(ann.RequestTradeAsync(bob.Self!.Id));
            world.Wait(bob.RequestTradeAsync(ann.Self!.Id));
            uint stale = bob.Trade!.Revision;
            world.Wait(ann.OfferTradeAsync(("bait", 3), ("bronze_sword", 1)));
            world.Until(() => bob.Trade.Theirs.Items.Count == 2);
            Equal(world.Refusal(bob.AcceptTradeAsync(stale)), "staleRevision");
            world.Wait(bob.AcceptTradeAsync(bob.Trade.Revision));
            world.Until(() => ann.Trade!.Theirs.Accepted);
            world.Wait(ann.AcceptTradeAsync(ann.Trade!.Revision));
            world.Until(() => bob.Bag.Any(stack => stack.Quantity == 503) && bob.Trade == null);
        }

        public static void WhatIsBegunCanBeUndone(World world)
        {
            GatherClient ann = world.Join("Ann"), bob = world.Join("Bob");
            GatherPlayer self = ann.Self!;
            world.Wait(ann.EquipAsync("bronze_sword"));
            world.Wait(ann.UnequipAsync("weapon"));
            Equal(self.Equipment.Count, 0);

            world.Wait(ann.EquipCosmeticAsync("straw_hat"));
            world.Wait(ann.ToggleCosmeticAsync("braids"));
            world.Wait(ann.DetachAllCosmeticsAsync("Head"));
            Equal(self.Cosmetics.Single()!.Id, "braids");
            world.Wait(ann.DetachAllCosmeticsAsync());
            Equal(self.Cosmetics.Count, 0);

            world.Until(() => ann.Players.Count == 1);
            world.Wait(ann.RequestTradeAsync(bob.Self!.Id));
            world.Wait(bob.RequestTradeAsync(self.Id));
            world.Wait(ann.CancelTradeAsync());
            world.Until(() => bob.Trade == null);
        }

        public static void AnObjectIsHandedOver(World world)
        {
            GatherClient ann = world.Join("Ann"), bob = world.Join("Bob");
            world.Ask("/SpawnObject ball 1 0 0");
            world.Until(() => ann.Objects.Count == 1 && ann.Players.Count == 1);
            GatherObject ball = ann.Objects.Single();
            uint offered = 0;
            bob.ObjectOffered += e => offered = e.Object.Id;
            world.Wait(ann.GrabObjectAsync(ball.Id, GatherHand.Right));
            world.Wait(ann.OfferObjectAsync(ball.Id, bob.Self!.Id));
            world.Until(() => offered == ball.Id);
            world.Wait(bob.GrabObjectAsync(offered, GatherHand.Left));
            world.Until(() => ball.OwnerId == bob.Self.Id && ball.Hand == GatherHand.Left);
        }

        public static void MessagesReportsAndBlocksReachTheirPlayer(World world)
        {
            GatherClient ann = world.Join("Ann"), bob = world.Join("Bob");
            world.Until(() => ann.Players.Count == 1);
            string heard = "";
            BlockChangedEvent block = default;
            bob.MessageReceived += e => heard += $"{e.PlayerId == ann.Self!.Id} {e.Topic} {e.Json};";
            bob.BlockChanged += e => block = e;
            world.Wait(ann.SendMessageAsync(bob.Self!.Id, "wave", "{\"n\":1}"));
            True(ann.SendMessage(GatherConstants.ToNear, "nod", "2"), "it to be sent");
            world.Until(() => heard == "True wave {\"n\":1};True nod 2;");
            world.Wait(bob.ReportAsync(ann.Self!.Id, "waves"));
            world.Wait(bob.BlockAsync(ann.Self.Id));
            Equal((block.Name, block.IsBlocked), ("Ann", true));
            world.Wait(bob.UnblockAsync(ann.Self.Id));
            Equal(block.IsBlocked, false);
        }

        public static void AnObjectIsThrownFromUnitysAxesIntoGodots(World world)
        {
            GatherClient unity = world.Join("Ann", GatherRigAxes.Unity), godot = world.Join("Bob");
            world.Ask("/SpawnObject ball 1 0 0");
            world.Until(() => unity.Objects.Count == 1 && godot.Objects.Count == 1);
            GatherObject ball = unity.Objects.Single(), seen = godot.Objects.Single();
            Equal((ball.Kind, ball.Position), ("ball", new GatherPosition(-1, 0, 0)));
            world.Wait(unity.GrabObjectAsync(ball.Id, GatherHand.Left, new(new(0.1f, 0, 0), Quaternion.Identity)));
            world.Until(() => seen.Held);
            Near(seen.Grip.Position, new(-0.1f, 0, 0));
            world.Wait(unity.ThrowObjectAsync(ball.Id));
            world.Until(() =>
            {
                unity.MoveObject(ball.Id, new(-1.5, 1, 0), Quaternion.CreateFromAxisAngle(Vector3.UnitY, 1));
                return godot.TryPresentObject(seen.Id, out GatherPosition at, out _) && (at - new GatherPosition(1.5, 1, 0)).Length() < 0.01f;
            });
            Near(seen.Rotation, Quaternion.CreateFromAxisAngle(Vector3.UnitY, -1));
            world.Wait(unity.ReleaseObjectAsync(ball.Id));
            world.Until(() => seen.OwnerId == 0);
        }

        public static void ADoorLeadsToASpaceWhoseCornersStayInOrder(World world)
        {
            GatherClient client = world.Join("Ann", GatherRigAxes.Unity);
            world.Teleport(client, "0 0 -12");
            world.Wait(client.UseDoorAsync(client.Fixtures.First(one => one.LeadsTo?.Id == "lodge").Id));
            GatherSpace lodge = client.Session.Space!;
            Equal((lodge.Id, lodge.Min, lodge.Max), ("lodge", new GatherPosition(-9, -1, -6), new GatherPosition(8, 5, 6)));
        }
    }
}
