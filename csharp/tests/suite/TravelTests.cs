using System;
using System.Collections.Generic;
using System.Linq;
using static Gatherd.Tests.Check;

namespace Gatherd.Tests
{
    internal static class TravelTests
    {
        public static void ATransferIsFollowedWithTheBagAndThePin()
        {
            using World north = OnPostgres("north"), south = OnPostgres("south");
            north.Until(() => north.Ask("/Worlds").Contains("south", StringComparison.Ordinal));
            GatherClientOptions options = north.Options("Ann");
            options.Pins.Add(north.Key);
            GatherClient ann = north.Join(options);
            GatherItem logs = ann.Items["logs"];
            north.Ask("/Give Ann logs 1");
            var heard = new List<string>();
            ann.TransferStarted += e => heard.Add($"to {e.World}");
            ann.Disconnected += e => heard.Add(e.Reason);
            ann.Synced += () => heard.Add($"in {ann.Session.World}");

            north.Ask("/Transfer Ann south");
            north.Until(() => heard.Count >= 2);
            north.Wait(ann.JoinAsync());
            Equal(string.Join(", ", heard), "to south, transfer, in south");
            Equal(ann.Session.ServerKey, north.Key);
            Equal(ann.Bag.Count(stack => stack.Item == logs), 1);
            north.Wait(ann.EquipAsync("bronze_sword"));
            True(south.Ask("/Players").Contains("Ann", StringComparison.Ordinal), "her in the south");
        }

        private static World OnPostgres(string name) =>
            new("--database-file", FixturePath("database.txt"), "--set", $"GameServer:sWorld={name}");
    }
}
