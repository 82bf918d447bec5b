// Put this on the player's root, which also needs an AudioSource with no clip.
// It follows Unity's documentation, and has not been run in the editor.
#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;
using Gatherd;
using UnityEngine;

[RequireComponent(typeof(AudioSource))]
public sealed class JoinWorld : MonoBehaviour
{
    private const int MicrophoneHz = 48000;

    [SerializeField] private string server = "127.0.0.1:10578";
    [SerializeField] private string playerName = "Ann";
    [SerializeField] private GameObject avatarPrefab; // imported with X negated, and with no Animator
    [SerializeField] private TextAsset avatarFile; // a copy of its VRM or GLB, named to end in .bytes

    private readonly Dictionary<uint, (GatherRigAvatar Rig, Transform Root, Transform[] Bones)> others = new();
    private readonly GatherBodyPose body = new();
    private readonly float[] captured = new float[MicrophoneHz / 100];
    private GatherClient client;
    private GatherVoice voice;
    private GatherRigSkeleton skeleton;
    private GatherRigLocal[] locals;
    private AudioClip microphone;
    private int microphoneAt;

    private async void Start()
    {
        // The key is the account, and the pin keeps another server from posing as this one.
        PlayerPrefs.SetString("key", PlayerPrefs.GetString("key", GatherKey.Make().ToHex()));
        PlayerPrefs.Save();
        var options = new GatherClientOptions(server, playerName, GatherKey.Parse(PlayerPrefs.GetString("key")));
        if (PlayerPrefs.HasKey($"pin {server}"))
        {
            options.Pins.Add(GatherKey.Parse(PlayerPrefs.GetString($"pin {server}")));
        }
        skeleton = GatherRigSkeleton.Read(avatarFile.bytes);
        locals = new GatherRigLocal[skeleton.Bones.Count];
        client = new GatherClient(options);
        client.Placed += e => transform.SetPositionAndRotation(
            ToUnity(e.Position.ToVector3()), Quaternion.Euler(0, e.Yaw * Mathf.Rad2Deg, 0));
        client.PlayerEntered += e => Add(e.Player);
        client.PlayerLeft += e => Remove(e.Player.Id);
        voice = new GatherVoice(client, MicrophoneHz, AudioSettings.outputSampleRate);
        voice.Microphone = GatherMicrophone.Detect;
        microphone = Microphone.Start(null, true, 1, MicrophoneHz);

        await client.JoinAsync();
        PlayerPrefs.SetString($"pin {server}", client.Session.ServerKey.ToHex());
    }

    private void Update()
    {
        client.Poll();
        Vector3 here = transform.position;
        client.Move(new GatherPosition(here.x, here.y, here.z), transform.eulerAngles.y * Mathf.Deg2Rad);
        while (microphone != null && (Microphone.GetPosition(null) - microphoneAt + MicrophoneHz) % MicrophoneHz >= captured.Length)
        {
            microphone.GetData(captured, microphoneAt);
            voice.Write(captured);
            microphoneAt = (microphoneAt + captured.Length) % MicrophoneHz;
        }
        foreach (var (id, (rig, root, bones)) in others)
        {
            client.TryPresent(id, out GatherPresence presence, body);
            rig.Place(presence.Position, presence.Yaw);
            if (presence.Driver != GatherDriver.Body || !rig.TryPose(body))
            {
                rig.ResetPose(); // or play the game's own animation
            }
            System.Numerics.Matrix4x4.Decompose(rig.GetSceneMatrix(), out var scale, out var turn, out var place);
            Set(root, new GatherRigLocal(place, turn, scale));
            rig.GetLocals(locals);
            for (int i = 0; i < bones.Length; i++)
            {
                Set(bones[i], locals[i]);
            }
        }
    }

    private void OnAudioFilterRead(float[] data, int channels)
    {
        if (channels == 2)
        {
            voice?.Mix(data);
        }
    }

    private void OnDestroy()
    {
        Microphone.End(null);
        client?.Dispose();
        Array.ForEach(others.Keys.ToArray(), Remove);
        skeleton?.Dispose();
    }

    private void Add(GatherPlayer player)
    {
        Transform root = Instantiate(avatarPrefab).transform;
        Transform[] nodes = root.GetComponentsInChildren<Transform>(true);
        Transform[] bones = skeleton.Bones.Select(bone => nodes.First(node => node.name == bone.Name)).ToArray();
        others[player.Id] = (new GatherRigAvatar(skeleton, new() { PlayerHeightM = player.HeightM }), root, bones);
    }

    private void Remove(uint id)
    {
        others.Remove(id, out var other);
        other.Rig.Dispose();
        if (other.Root != null)
        {
            Destroy(other.Root.gameObject);
        }
    }

    private static void Set(Transform node, GatherRigLocal local)
    {
        node.localPosition = ToUnity(local.Position);
        node.localRotation = new Quaternion(local.Rotation.X, local.Rotation.Y, local.Rotation.Z, local.Rotation.W);
        node.localScale = ToUnity(local.Scale);
    }

    // The package is in Unity's axes already, so only the type changes.
    private static Vector3 ToUnity(System.Numerics.Vector3 v) => new(v.X, v.Y, v.Z);
}
