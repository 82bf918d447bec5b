#nullable enable
using System;
using System.Numerics;

namespace Gatherd
{
    /// <summary>A place in the world, in metres. Doubles keep it precise far from the origin.</summary>
    public readonly struct GatherPosition : IEquatable<GatherPosition>
    {
        public GatherPosition(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public double X { get; }
        public double Y { get; }
        public double Z { get; }

        public static implicit operator GatherPosition(Vector3 place) => new(place.X, place.Y, place.Z);

        public static GatherPosition operator +(GatherPosition place, Vector3 step) =>
            new(place.X + step.X, place.Y + step.Y, place.Z + step.Z);

        /// <summary>The way from the second to the first.</summary>
        public static Vector3 operator -(GatherPosition to, GatherPosition from) =>
            new((float)(to.X - from.X), (float)(to.Y - from.Y), (float)(to.Z - from.Z));

        public static bool operator ==(GatherPosition a, GatherPosition b) => a.Equals(b);

        public static bool operator !=(GatherPosition a, GatherPosition b) => !a.Equals(b);

        public Vector3 ToVector3() => new((float)X, (float)Y, (float)Z);

        public bool Equals(GatherPosition other) => X == other.X && Y == other.Y && Z == other.Z;

        public override bool Equals(object? obj) => obj is GatherPosition other && Equals(other);

        // Adding 0 turns -0, which a mirror makes, into the 0 that it equals.
        public override int GetHashCode() => HashCode.Combine(X + 0.0, Y + 0.0, Z + 0.0);

        public override string ToString() => FormattableString.Invariant($"({X + 0.0}, {Y + 0.0}, {Z + 0.0})");
    }

    /// <summary>A position and a rotation.</summary>
    public readonly struct GatherTransform
    {
        public GatherTransform(Vector3 position, Quaternion rotation) => (Position, Rotation) = (position, rotation);

        public static GatherTransform Identity => new(Vector3.Zero, Quaternion.Identity);

        public Vector3 Position { get; }
        public Quaternion Rotation { get; }
    }

    /// <summary>A bone relative to its parent.</summary>
    public readonly struct GatherRigLocal
    {
        public GatherRigLocal(Vector3 position, Quaternion rotation, Vector3 scale) =>
            (Position, Rotation, Scale) = (position, rotation, scale);

        public Vector3 Position { get; }
        public Quaternion Rotation { get; }
        public Vector3 Scale { get; }
    }

    /// <summary>How a hand holds an item.</summary>
    public readonly struct GatherGrip
    {
        public GatherGrip(uint holds, GatherTransform offset) => (Holds, Offset) = (holds, offset);

        /// <summary>An equipment slot's number, or GatherConstants.GripNone or GripTool.</summary>
        public uint Holds { get; }

        /// <summary>The item in the hand bone's space, with its +Y along the handle.</summary>
        public GatherTransform Offset { get; }
    }
}
