// A whole client: it joins a world, chops a log, hums, and poses another player's VRM skeleton.
// Arguments: HOST:PORT NAME AVATAR.vrm
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;
using Gatherd;

using var client = new GatherClient(new GatherClientOptions(args[0], args[1], GatherKey.Make()));
using var voice = new GatherVoice(client) { Microphone = GatherMicrophone.Open };
using var skeleton = GatherRigSkeleton.Read(File.ReadAllBytes(args[2]));
var avatars = new Dictionary<GatherPlayer, GatherRigAvatar>();
var body = new GatherBodyPose();
float[] hum = Enumerable.Range(0, 960).Select(i => MathF.Sin(i * MathF.PI / 120) / 4).ToArray(); // 20 ms
var posed = new TaskCompletionSource<string>();
var gained = new TaskCompletionSource<string>();
client.PlayerEntered += e => avatars[e.Player] = new(skeleton, new() { PlayerHeightM = e.Player.HeightM });
client.PlayerLeft += e => { avatars[e.Player].Dispose(); avatars.Remove(e.Player); };
client.ItemGained += e => gained.TrySetResult($"Got {e.Quantity} {e.Item?.Name}.");

Task playing = Play();
for (; !playing.IsCompleted; Thread.Sleep(20))
{
    client.Poll();
    voice.Write(hum);
    foreach ((GatherPlayer player, GatherRigAvatar avatar) in avatars)
    {
        client.TryPresent(player.Id, out GatherPresence presence, body);
        avatar.Place(presence.Position, presence.Yaw);
        if (presence.Driver == GatherDriver.Body && avatar.TryPose(body))
        {
            Vector3 hand = avatar.GetBoneMatrix(skeleton.Find(GatherBone.RightHand)).Translation;
            posed.TrySetResult($"{player.Name}'s right hand is {hand.Y:F1} m up.");
        }
    }
}
await playing;

async Task Play()
{
    await client.JoinAsync();
    GatherResource tree = client.Resources.Where(one => one.Kind?.Type == "tree" && !one.Depleted)
        .OrderBy(one => (one.Position - client.Self!.Position).Length()).First();
    await client.StartGatheringAsync(tree.Id); // it has to be in reach
    Console.WriteLine(await gained.Task);
    Console.WriteLine(await posed.Task);
    await client.ChatAsync("Goodbye.");
    await client.LeaveAsync();
}
