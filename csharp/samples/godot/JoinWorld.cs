// Attach this to the player's root, whose +Z is ahead. To be heard, turn on audio/driver/enable_input,
// and play an AudioStreamMicrophone into a muted bus named "Microphone" with an AudioEffectCapture.
// It follows Godot 4's documentation, and has not been run in the editor.
#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;
using Gatherd;
using Godot;

public partial class JoinWorld : Node3D
{
    private const string AccountPath = "user://account.cfg";

    private readonly Dictionary<uint, (GatherRigAvatar Rig, Node3D Root, Skeleton3D Bones, int[] Indices)> others = new();
    private readonly GatherBodyPose body = new();
    private readonly float[] samples = new float[480];
    private GatherClient client;
    private GatherVoice voice;
    private GatherRigSkeleton skeleton;
    private GatherRigLocal[] locals;
    private AudioEffectCapture microphone;
    private AudioStreamGeneratorPlayback speakers;

    [Export] public string Server { get; set; } = "127.0.0.1:10578";
    [Export] public string PlayerName { get; set; } = "Ann";
    [Export] public PackedScene AvatarScene { get; set; } // imported with its bones as the file has them
    [Export] public string AvatarFile { get; set; } = "res://avatar.bytes"; // a copy of its GLB or VRM

    public override async void _Ready()
    {
        // The key is the account, and the pin keeps another server from posing as this one.
        var account = new ConfigFile();
        account.Load(AccountPath);
        string key = (string)account.GetValue("player", "key", GatherKey.Make().ToHex());
        account.SetValue("player", "key", key);
        account.Save(AccountPath);
        var options = new GatherClientOptions(Server, PlayerName, GatherKey.Parse(key));
        if (account.HasSectionKey("pins", Server))
        {
            options.Pins.Add(GatherKey.Parse((string)account.GetValue("pins", Server)));
        }
        skeleton = GatherRigSkeleton.Read(FileAccess.GetFileAsBytes(AvatarFile));
        locals = new GatherRigLocal[skeleton.Bones.Count];
        client = new GatherClient(options);
        client.Placed += e => (GlobalPosition, GlobalRotation) = (ToGodot(e.Position.ToVector3()), new(0, e.Yaw, 0));
        client.PlayerEntered += e => Add(e.Player);
        client.PlayerLeft += e => Remove(e.Player.Id);

        int rateHz = (int)AudioServer.GetMixRate();
        voice = new GatherVoice(client, rateHz, rateHz) { Microphone = GatherMicrophone.Detect };
        int bus = AudioServer.GetBusIndex("Microphone");
        microphone = bus < 0 ? null : (AudioEffectCapture)AudioServer.GetBusEffect(bus, 0);
        var output = new AudioStreamPlayer { Stream = new AudioStreamGenerator { MixRate = rateHz, BufferLength = 0.05f } };
        AddChild(output);
        output.Play();
        speakers = (AudioStreamGeneratorPlayback)output.GetStreamPlayback();

        await client.JoinAsync();
        account.SetValue("pins", Server, client.Session.ServerKey.ToHex());
        account.Save(AccountPath);
    }

    public override void _Process(double delta)
    {
        client.Poll();
        client.Move(new GatherPosition(GlobalPosition.X, GlobalPosition.Y, GlobalPosition.Z), GlobalRotation.Y);
        while (microphone != null && microphone.CanGetBuffer(samples.Length))
        {
            voice.Write(Array.ConvertAll(microphone.GetBuffer(samples.Length), frame => frame.X));
        }
        while (speakers.CanPushBuffer(samples.Length / 2))
        {
            voice.Mix(samples);
            for (int i = 0; i < samples.Length; i += 2)
            {
                speakers.PushFrame(new Vector2(samples[i], samples[i + 1]));
            }
        }
        foreach (var (id, (rig, root, bones, indices)) in others)
        {
            client.TryPresent(id, out GatherPresence presence, body);
            rig.Place(presence.Position, presence.Yaw);
            if (presence.Driver != GatherDriver.Body || !rig.TryPose(body))
            {
                rig.ResetPose(); // or play the game's own animation
            }
            System.Numerics.Matrix4x4.Decompose(rig.GetSceneMatrix(), out var scale, out var turn, out var place);
            (root.Position, root.Quaternion, root.Scale) = (ToGodot(place), ToGodot(turn), ToGodot(scale));
            rig.GetLocals(locals);
            for (int i = 0; i < indices.Length; i++)
            {
                if (indices[i] >= 0)
                {
                    bones.SetBonePosePosition(indices[i], ToGodot(locals[i].Position));
                    bones.SetBonePoseRotation(indices[i], ToGodot(locals[i].Rotation));
                    bones.SetBonePoseScale(indices[i], ToGodot(locals[i].Scale));
                }
            }
        }
    }

    public override void _ExitTree()
    {
        client?.Dispose();
        Array.ForEach(others.Keys.ToArray(), Remove);
        skeleton?.Dispose();
    }

    private void Add(GatherPlayer player)
    {
        var root = AvatarScene.Instantiate<Node3D>();
        root.TopLevel = true;
        AddChild(root);
        var bones = (Skeleton3D)root.FindChildren("*", "Skeleton3D")[0];
        // Godot allows neither of these characters in the name of a bone.
        int[] indices = skeleton.Bones.Select(bone => bones.FindBone(bone.Name.Replace(':', '_').Replace('/', '_'))).ToArray();
        others[player.Id] = (new GatherRigAvatar(skeleton, new() { PlayerHeightM = player.HeightM }), root, bones, indices);
    }

    private void Remove(uint id)
    {
        others.Remove(id, out var other);
        other.Rig.Dispose();
        other.Root.QueueFree();
    }

    // Godot has glTF's axes, so only the types change.
    private static Vector3 ToGodot(System.Numerics.Vector3 v) => new(v.X, v.Y, v.Z);

    private static Quaternion ToGodot(System.Numerics.Quaternion q) => new(q.X, q.Y, q.Z, q.W);
}
