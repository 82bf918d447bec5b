#nullable enable
using System;
using System.Numerics;

namespace Gatherd
{
    /// <summary>
    /// Clients, poses, skeletons and clips take and give everything in the axes that they were made
    /// with. These functions are for whatever else a game has to convert.
    /// </summary>
    public static unsafe class GatherAxes
    {
        /// <summary>Unity's where Unity compiles the package. Elsewhere glTF's, which are Godot's.</summary>
#if UNITY_5_3_OR_NEWER
        public const GatherRigAxes Default = GatherRigAxes.Unity;
#else
        public const GatherRigAxes Default = GatherRigAxes.Gltf;
#endif

        public static Vector3 Convert(Vector3 position, GatherRigAxes from, GatherRigAxes to)
        {
            Native.gatherrig_convert_position(from, to, &position, &position);
            return position;
        }

        public static Quaternion Convert(Quaternion rotation, GatherRigAxes from, GatherRigAxes to)
        {
            Native.gatherrig_convert_rotation(from, to, &rotation, &rotation);
            return rotation;
        }

        public static GatherRigLocal Convert(GatherRigLocal local, GatherRigAxes from, GatherRigAxes to)
        {
            Native.GatherRigLocal raw = Mirror.None.ToRaw(local);
            Native.gatherrig_convert_local(from, to, &raw, &raw);
            return Mirror.None.Of(raw);
        }

        public static Matrix4x4 Convert(Matrix4x4 matrix, GatherRigAxes from, GatherRigAxes to)
        {
            Native.gatherrig_convert_matrix(from, to, &matrix, &matrix);
            return matrix;
        }
    }

    /// <summary>Converts between glTF's axes and an engine's. A mirror is its own inverse.</summary>
    internal readonly unsafe struct Mirror
    {
        // Each is 1 or -1. A mirror negates one axis, and the turns about the other two.
        private readonly float x, z;

        public Mirror(GatherRigAxes axes) => (x, z) = axes switch
        {
            GatherRigAxes.Gltf => (1, 1),
            GatherRigAxes.Unity => (-1, 1),
            GatherRigAxes.DirectX => (1, -1),
            _ => throw new ArgumentException("Use Gltf, and pass these axes to GatherAxes.Convert.", nameof(axes)),
        };

        public static Mirror None => new(GatherRigAxes.Gltf);

        public float Yaw(float yaw) => x * z * yaw;

        public Vector3 Angles(Vector3 euler) => new(z * euler.X, x * z * euler.Y, x * euler.Z);

        public Vector3 Of(Vector3 v) => new(x * v.X, v.Y, z * v.Z);

        public GatherPosition Of(GatherPosition position)
        {
            Apply(&position);
            return position;
        }

        public Quaternion Of(Quaternion q) => new(z * q.X, x * z * q.Y, x * q.Z, q.W);

        public Matrix4x4 Of(Matrix4x4 matrix)
        {
            Apply(&matrix);
            return matrix;
        }

        // The corners of a box change places along the mirrored axis.
        public GatherPosition Min(GatherPosition min, GatherPosition max) =>
            new(x > 0 ? min.X : -max.X, min.Y, z > 0 ? min.Z : -max.Z);

        public GatherPosition Max(GatherPosition min, GatherPosition max) => Min(max, min);

        public GatherTransform Of(Native.GatherTransform raw) => new(Of(raw.position), Of(raw.rotation));

        public Native.GatherTransform ToRaw(GatherTransform transform) =>
            new() { position = Of(transform.Position), rotation = Of(transform.Rotation) };

        public GatherGrip Of(Native.GatherGrip raw) => new(raw.holds, Of(raw.offset));

        public Native.GatherGrip ToRaw(GatherGrip grip) => new() { holds = grip.Holds, offset = ToRaw(grip.Offset) };

        public GatherRigLocal Of(Native.GatherRigLocal raw) => new(Of(raw.position), Of(raw.rotation), raw.scale);

        public Native.GatherRigLocal ToRaw(GatherRigLocal local) =>
            new() { position = Of(local.Position), rotation = Of(local.Rotation), scale = local.Scale };

        // The rest is done for every body in every frame, so it works in place and on sign bits.
        // Mono is slow to copy structs, and multiplies floats as doubles.

        public void Apply(GatherPosition* position)
        {
            if (x != z)
            {
                ((long*)position)[x < 0 ? 0 : 2] ^= long.MinValue;
            }
        }

        public void Apply(Matrix4x4* matrix)
        {
            if (x != z)
            {
                // The axis's row and its column change sign, and so the element that they share does not.
                int* row = (int*)matrix + (x < 0 ? 0 : 8), column = (int*)matrix + (x < 0 ? 0 : 2);
                for (int i = 0; i < 4; i++)
                {
                    row[i] ^= int.MinValue;
                    column[4 * i] ^= int.MinValue;
                }
            }
        }

        public void Copy(Native.GatherRigLocal* from, Native.GatherRigLocal* to, int count)
        {
            if (x == z)
            {
                long size = (long)count * sizeof(Native.GatherRigLocal);
                Buffer.MemoryCopy(from, to, size, size);
                return;
            }
            const ulong First = 1UL << 31, Both = First | (First << 32);
            ulong xy = x < 0 ? First : 0, zi = x < 0 ? 0 : Both, jk = x < 0 ? Both : First;
            for (Pairs* a = (Pairs*)from, b = (Pairs*)to, end = a + count; a < end; a++, b++)
            {
                b->Xy = a->Xy ^ xy;
                b->Zi = a->Zi ^ zi;
                b->Jk = a->Jk ^ jk;
                b->WAndScaleX = a->WAndScaleX;
                b->ScaleYz = a->ScaleYz;
            }
        }

        /// <summary>A local, as pairs of floats. Its rotation is (i, j, k, w).</summary>
        private struct Pairs
        {
            public ulong Xy, Zi, Jk, WAndScaleX, ScaleYz;
        }
    }
}
