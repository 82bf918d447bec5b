// The signatures of what the sample uses of Unity, as its scripting reference gives them. With these
// the sample compiles, which shows that it keeps up with our library, and nothing about Unity.
using System;

namespace UnityEngine
{
    public class Object
    {
        public string name;
        public static T Instantiate<T>(T original) where T : Object => original;
        public static void Destroy(Object obj) { }
    }

    public class Component : Object
    {
        public Transform transform;
        public GameObject gameObject;
        public T[] GetComponentsInChildren<T>(bool includeInactive) => null;
    }

    public class Transform : Component
    {
        public Vector3 position, eulerAngles, localPosition, localScale;
        public Quaternion localRotation;
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { }
    }

    public class MonoBehaviour : Component { }
    public class AudioSource : Component { }
    public class GameObject : Object { public Transform transform; }
    public class TextAsset : Object { public byte[] bytes; }
    public class AudioClip : Object { public bool GetData(float[] data, int offsetSamples) => true; }
    public class SerializeField : Attribute { }
    public class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }
    public static class AudioSettings { public static int outputSampleRate; }
    public static class Mathf { public const float Deg2Rad = 0.0174532924f, Rad2Deg = 57.29578f; }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) : this() { }
    }

    public struct Quaternion
    {
        public Quaternion(float x, float y, float z, float w) { }
        public static Quaternion Euler(float x, float y, float z) => default;
    }

    public static class Microphone
    {
        public static AudioClip Start(string deviceName, bool loop, int lengthSec, int frequency) => null;
        public static int GetPosition(string deviceName) => 0;
        public static void End(string deviceName) { }
    }

    public static class PlayerPrefs
    {
        public static bool HasKey(string key) => false;
        public static string GetString(string key, string defaultValue = "") => defaultValue;
        public static void SetString(string key, string value) { }
        public static void Save() { }
    }
}
