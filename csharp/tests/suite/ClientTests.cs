using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using static Gatherd.Tests.Check;

namespace Gatherd.Tests
{
    internal static class ClientTests
    {
        public static void JoiningGivesTheSessionTheCatalogAndTheBag(World world)
        {
            GatherClientOptions options = world.Options("Åsa");
            options.Pins.Add(GatherKey.Make());
            options.Pins.Add(world.Key);
            (options.Avatar, options.HeightM, options.LeftHanded) = ("狐", 1.75f, true);
            GatherClient client = world.Join(options);

            Equal(client.Session.ServerKey, world.Key);
            Equal((client.Self!.Name, client.Self.Avatar, client.Self.LeftHanded), ("Åsa", "狐", true));
            True(Math.Abs(client.Self.HeightM - 1.75f) < 0.01f, "their height");
            Equal(client.Session.Space!.Name, "Alder Vale");
            Equal(client.Bag.Count, (int)client.Game!.BagSize);
            Equal(client.Bag.Single(stack => stack.Item == client.Items["bait"]).Quantity, 500u);
            Equal(client.Game.LevelXp.Count, (int)client.Game.LevelMax);
            True(client.Game.CosmeticSlots.Contains("Head"), "a cosmetic slot");
            Equal(client.Slots.Find(client.Items["bronze_sword"].Slot), client.Slots["weapon"]);
            Equal(client.Kinds["tree_birch"].Skill, client.Skills["woodcutting"]);
            Equal(client.Items.Select(item => item.Id).Distinct().Count(), client.Items.Count);
            True(client.Items.Find("moon") == null && client.Trade == null && client.Shop == null, "nulls");
            True(client.GetSockets().Length == 2 && client.Stats.BytesReceived > 0, "a link");
            True(world.Ask("/Inspect Åsa").Contains(options.Key.ToPublic().ToHex(), StringComparison.Ordinal), "their key");
        }

        public static void JoiningFailsWithTheReason(World world)
        {
            GatherClientOptions options = world.Options("Ann");
            options.Pins.Add(GatherKey.Make());
            GatherClient client = world.Add(options);
            Equal(world.Refusal(client.ChatAsync("early")), "notJoined");
            Equal(world.Refusal(client.EquipAsync("bronze_sword")), "notJoined");
            True(!client.Move(default, 0), "no move to be sent");
            Equal(world.Refusal(client.JoinAsync()), "serverKey");
            Equal(world.Refusal(client.JoinAsync()), "serverKey");
            True(client.LeaveAsync().IsCompleted, "nothing to leave");
        }

        public static void ATicketIsOneAccountOnAnyDevice()
        {
            using var world = new World("--set", $"Access:sTicketKeys={FixturePath("jwks.json")}",
                "--set", "Access:sTicketIssuer=maker", "--set", "Access:sTicketAudience=game");
            GatherClient Device(string name, string ticket)
            {
                GatherClientOptions options = world.Options(name);
                options.Ticket = File.ReadAllText(FixturePath(ticket));
                return world.Add(options);
            }

            Equal(world.Refusal(Device("Ann", "expired.jwt").JoinAsync()), "ticketExpired");
            world.Wait(Device("Ann", "fresh.jwt").JoinAsync());
            GatherClient desk = Device("Desk", "expired.jwt");
            desk.SetTicket(File.ReadAllText(FixturePath("fresh.jwt")));
            world.Wait(desk.JoinAsync());
            Equal(desk.Self!.Name, "Ann");
        }

        public static void EachCallGetsItsOwnAnswer(World world)
        {
            GatherClient client = world.Join("Ann");
            client.BeginBatch();
            Task<string> first = client.CallAsync("echo", "[\"é\"]");
            Task refused = client.CallAsync("refuse");
            Task<string> last = client.CallAsync("nothing");
            client.EndBatch();
            Equal(world.Wait(first), "[\"é\"]");
            GatherException refusal = Throws<GatherException>(() => world.Wait(refused));
            Equal((refusal.Reason, refusal.Message), ("sulking", "Not today."));
            Equal(world.Wait(last), "null");
        }

        public static void AGamesMistakesThrowAndLeaveTheClientWhole(World world)
        {
            GatherClient client = world.Join("Ann");
            True(Throws<ArgumentException>(() => client.EquipAsync("moon")).Message.Contains("moon", StringComparison.Ordinal), "the id");
            Throws<ArgumentException>(() => client.ChatAsync(new string('a', 100_000)));
            Throws<ArgumentException>(() => client.ChatAsync("cut\0short"));
            Throws<ArgumentException>(() => client.Move(new GatherPosition(double.NaN, 0, 0), 0));
            Throws<ArgumentException>(() => client.SendBody(new GatherBodyPose { [GatherBone.Head] = default }));
            Throws<KeyNotFoundException>(() => _ = client.Items["moon"]);
            world.Wait(client.ChatAsync("still here"));
        }

        public static void AHandlerThatThrowsCostsNoOtherEvent(World world)
        {
            GatherClient client = world.Add(world.Options("Ann"));
            int entered = 0;
            client.ResourceEntered += _ =>
            {
                if (++entered == 1)
                {
                    client.Poll();
                }
            };
            Task joining = client.JoinAsync();
            Throws<InvalidOperationException>(() => world.Wait(joining));
            world.Wait(joining);
            Equal(entered, client.Resources.Count);
        }

        public static void DisposingInAHandlerCancelsTheTasks(World world)
        {
            GatherClient client = world.Join("Ann");
            GatherPlayer self = client.Self!;
            GatherItem bait = client.Items["bait"];
            client.ChatReceived += _ => client.Dispose();
            Throws<TaskCanceledException>(() => world.Wait(client.ChatAsync("bye")));
            Equal((client.State, self.Name, self.IsInRange, bait.StackMax > 1), (GatherState.Closed, "Ann", false, true));
            Throws<ObjectDisposedException>(client.Poll);
            Throws<ObjectDisposedException>(() => _ = client.Players.Count);
            client.Dispose();
        }

        public static void APlayerIsOneObjectFromEnteringToLeaving(World world)
        {
            GatherClient ann = world.Join("Ann");
            GatherPlayer? entered = null, left = null;
            ann.PlayerEntered += e => entered = e.Player;
            ann.PlayerLeft += e => left = e.Player;
            GatherClient bob = world.Join("Bob");
            world.Until(() => entered != null);
            Equal(ann.Players.Single(), entered);

            world.Wait(bob.EquipAsync("bronze_sword"));
            world.Wait(bob.SetCosmeticsAsync(new List<string> { "straw_hat", "braids" }));
            world.Wait(bob.DetachCosmeticAsync("braids"));
            world.Wait(bob.SetAppearanceAsync("fox", 1.5f, false));
            world.Until(() => entered!.Avatar == "fox");
            Equal(entered!.Equipment.Single().Item!.Id, "bronze_sword");
            Equal(entered.Cosmetics.Single(), ann.Cosmetics["straw_hat"]);

            world.Wait(bob.LeaveAsync());
            world.Until(() => left != null);
            Equal((left, left!.Name, left.IsInRange, ann.Players.Count), (entered, "Bob", false, 0));
        }

        public static void TheListFollowsWhenOneTakesAnothersPlace(World world)
        {
            GatherClient ann = world.Join("Ann"), bob = world.Join("Bob");
            world.Until(() => ann.Players.Any(player => player.Name == "Bob"));
            world.Wait(bob.LeaveAsync());
            world.Join("Cy");
            world.Until(() => ann.Players.Count == 1 && ann.Players.Single().Name == "Cy");
        }

        public static void OneWhoComesAndGoesWithinAPollHasBothEvents(World world)
        {
            using var ann = new GatherClient(world.Options("Ann"));
            world.Until(() =>
            {
                ann.Poll();
                return ann.State == GatherState.Synced;
            });
            var heard = new List<string>();
            ann.PlayerEntered += e => heard.Add($"+{e.Player.Name}");
            ann.PlayerLeft += e => heard.Add($"-{e.Player.Name}");
            GatherClient bob = world.Join("Bob");
            GatherClient cy = world.Join("Cy");
            world.Until(() => cy.Players.Count == 2);
            world.Wait(bob.LeaveAsync());
            world.Until(() => cy.Players.Count == 1);
            world.Until(() =>
            {
                ann.Poll();
                return heard.Contains("-Bob");
            });
            Equal(string.Join(" ", heard.Where(one => one != "+Cy")), "+Bob -Bob");
        }

        public static void ACrashFailsTheTasksAndTheClientJoinsAgain(World world)
        {
            GatherClient client = world.Join("Ann");
            GatherItem sword = client.Items["bronze_sword"];
            world.Kill();
            Task lost = client.ChatAsync("hello?");
            world.Start();
            Equal(world.Refusal(lost), "disconnected");
            world.Wait(client.JoinAsync());
            Equal(client.Items["bronze_sword"], sword);
            world.Wait(client.EquipAsync(sword.Id));
            Equal(client.Self!.Equipment.Single().Item, sword);
        }

        public static void AKickEndsItWithTheReason(World world)
        {
            GatherClient client = world.Join("Ann");
            DisconnectedEvent? ending = null;
            client.Disconnected += e => ending = e;
            world.Ask("/Kick Ann for testing");
            world.Until(() => ending != null);
            Equal((ending!.Value.Reason, ending.Value.RetryMs, client.State), ("kicked", 0u, GatherState.Closed));
        }
    }
}
