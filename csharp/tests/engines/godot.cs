// The signatures of what the sample uses of Godot 4, as its class reference gives them. With these
// the sample compiles, which shows that it keeps up with our library, and nothing about Godot.
using System;
using System.Collections.Generic;

namespace Godot
{
    public class Node
    {
        public virtual void _Ready() { }
        public virtual void _Process(double delta) { }
        public virtual void _ExitTree() { }
        public void AddChild(Node node) { }
        public void QueueFree() { }
        public List<Node> FindChildren(string pattern, string type) => null;
    }

    public class Node3D : Node
    {
        public Vector3 Position { get; set; }
        public Vector3 Scale { get; set; }
        public Vector3 GlobalPosition { get; set; }
        public Vector3 GlobalRotation { get; set; }
        public Quaternion Quaternion { get; set; }
        public bool TopLevel { get; set; }
    }

    public class Skeleton3D : Node3D
    {
        public int FindBone(string name) => -1;
        public void SetBonePosePosition(int boneIdx, Vector3 position) { }
        public void SetBonePoseRotation(int boneIdx, Quaternion rotation) { }
        public void SetBonePoseScale(int boneIdx, Vector3 scale) { }
    }

    public class ConfigFile
    {
        public void Load(string path) { }
        public void Save(string path) { }
        public bool HasSectionKey(string section, string key) => false;
        public object GetValue(string section, string key, object @default = null) => null;
        public void SetValue(string section, string key, object value) { }
    }

    public static class AudioServer
    {
        public static float GetMixRate() => 0;
        public static int GetBusIndex(string busName) => -1;
        public static object GetBusEffect(int busIdx, int effectIdx) => null;
    }

    public class AudioStreamPlayer : Node
    {
        public object Stream { get; set; }
        public void Play() { }
        public object GetStreamPlayback() => null;
    }

    public class AudioStreamGeneratorPlayback
    {
        public bool CanPushBuffer(int amount) => false;
        public bool PushFrame(Vector2 frame) => false;
    }

    public class AudioEffectCapture
    {
        public bool CanGetBuffer(int frames) => false;
        public Vector2[] GetBuffer(int frames) => null;
    }

    public struct Vector2
    {
        public float X, Y;
        public Vector2(float x, float y) : this() { }
    }

    public struct Vector3
    {
        public float X, Y, Z;
        public Vector3(float x, float y, float z) : this() { }
    }

    public struct Quaternion { public Quaternion(float x, float y, float z, float w) { } }
    public class AudioStreamGenerator { public float MixRate, BufferLength; }
    public class PackedScene { public T Instantiate<T>() where T : class => null; }
    public class ExportAttribute : Attribute { }
    public static class FileAccess { public static byte[] GetFileAsBytes(string path) => null; }
}
