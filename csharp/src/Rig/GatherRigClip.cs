#nullable enable
using System;
using System.Numerics;

namespace Gatherd
{
    /// <summary>Motion capture from a BVH file, as the bodies that a tracked player would send.</summary>
    public sealed unsafe class GatherRigClip : IDisposable
    {
        private readonly NativeHandle handle;
        private readonly Mirror mirror;

        private GatherRigClip(NativeHandle handle, Mirror mirror)
        {
            (this.handle, this.mirror) = (handle, mirror);
            var info = new Native.GatherRigClipInfo { size = (uint)sizeof(Native.GatherRigClipInfo) };
            Native.gatherrig_clip_info(handle, &info);
            Info = new GatherRigClipInfo(&info, mirror);
            var skeleton = new NativeHandle(Native.gatherrig_clip_skeleton(handle), null);
            skeleton.Keep(handle);
            Skeleton = new GatherRigSkeleton(skeleton, mirror);
        }

        public GatherRigClipInfo Info { get; }

        /// <summary>The performer's.</summary>
        public GatherRigSkeleton Skeleton { get; }

        /// <summary>BVH has no units, so the performer is made this tall.</summary>
        public static GatherRigClip Read(ReadOnlySpan<byte> file, float heightM = 1.6f, GatherRigAxes axes = GatherAxes.Default)
        {
            var mirror = new Mirror(axes);
            Native.GatherRigError error;
            fixed (byte* bytes = &Spans.First(file))
            {
                IntPtr made = Native.gatherrig_clip_read(bytes, (UIntPtr)file.Length, heightM, &error);
                return new GatherRigClip(Errors.Own(made, Native.gatherrig_clip_destroy, &error), mirror);
            }
        }

        /// <summary>Fills in a body, and gives where the performer stands. The time is clamped to the clip.</summary>
        public GatherRigClipRoot Sample(double timeS, GatherBodyPose body)
        {
            Native.GatherRigClipRoot root;
            fixed (Native.GatherBodyPose* raw = &body.Raw)
            {
                Native.gatherrig_clip_sample(handle, timeS, raw, &root);
            }
            return new GatherRigClipRoot(&root, mirror);
        }

        /// <summary>Writes the performer's own joints, in root space, one for each GatherBone.</summary>
        public void GetJoints(double timeS, Span<Vector3> positions)
        {
            Errors.CheckLength(positions.Length, (int)GatherBone.Count, nameof(positions));
            fixed (Vector3* first = positions)
            {
                Native.gatherrig_clip_joints(handle, timeS, first);
            }
            foreach (ref Vector3 position in positions)
            {
                position = mirror.Of(position);
            }
        }

        public void Dispose()
        {
            Skeleton.Dispose();
            handle.Dispose();
        }
    }
}
