#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Gatherd
{
    /// <summary>
    /// Named bones, their rest pose, and which of them are the humanoid's. One serves many avatars,
    /// and each of those keeps it alive.
    /// </summary>
    public sealed unsafe class GatherRigSkeleton : IDisposable
    {
        // C keeps only the pointer, so the delegate has to stay somewhere.
        private static readonly Resolver ResolverOfFiles = Resolve;

        internal GatherRigSkeleton(NativeHandle handle, Mirror mirror)
        {
            (Handle, Mirror) = (handle, mirror);
            var info = new Native.GatherRigSkeletonInfo { size = (uint)sizeof(Native.GatherRigSkeletonInfo) };
            Native.gatherrig_skeleton_info(handle, &info);
            Info = new GatherRigSkeletonInfo(&info, mirror);
            var bones = new GatherRigBone[Info.BoneCount];
            for (int i = 0; i < bones.Length; i++)
            {
                var bone = new Native.GatherRigBone { size = (uint)sizeof(Native.GatherRigBone) };
                Native.gatherrig_skeleton_bone(handle, i, &bone);
                bones[i] = new GatherRigBone(&bone, mirror);
            }
            Bones = bones;
            Native.GatherRigError error;
            MeasuringProblem = Native.gatherrig_skeleton_measured(handle, &error) ? null : Utf8.Read(error.message);
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate IntPtr Resolver(IntPtr user, IntPtr uri, IntPtr size);

        public GatherRigSkeletonInfo Info { get; }

        /// <summary>In the file's order. In glTF that is the order of the first skin's joints.</summary>
        public IReadOnlyList<GatherRigBone> Bones { get; }

        /// <summary>Why its meshes could not be measured, or null if they were.</summary>
        public string? MeasuringProblem { get; }

        internal NativeHandle Handle { get; }

        internal Mirror Mirror { get; }

        /// <summary>Reads VRM 0.x or 1.0, GLB, glTF, BVH, or a table of bones and parents.</summary>
        public static GatherRigSkeleton Read(ReadOnlySpan<byte> file, GatherRigAxes axes = GatherAxes.Default)
        {
            var mirror = new Mirror(axes);
            Native.GatherRigError error;
            fixed (byte* bytes = &Spans.First(file))
            {
                return Own(Native.gatherrig_skeleton_read(bytes, (UIntPtr)file.Length, &error), &error, mirror);
            }
        }

        /// <summary>For a .gltf that names other files. <c>load</c> gives the bytes of one, or null.</summary>
        public static GatherRigSkeleton Read(ReadOnlySpan<byte> file, Func<string, byte[]?> load,
            GatherRigAxes axes = GatherAxes.Default)
        {
            var mirror = new Mirror(axes);
            using var scratch = new Scratch();
            var files = new Files(load, scratch);
            GCHandle user = GCHandle.Alloc(files);
            Native.GatherRigError error;
            IntPtr made;
            fixed (byte* bytes = &Spans.First(file))
            {
                made = Native.gatherrig_skeleton_read_with(bytes, (UIntPtr)file.Length,
                    Marshal.GetFunctionPointerForDelegate(ResolverOfFiles), (void*)GCHandle.ToIntPtr(user), &error);
            }
            user.Free();
            if (files.Thrown != null)
            {
                Native.gatherrig_skeleton_destroy(made);
                ExceptionDispatchInfo.Throw(files.Thrown);
            }
            return Own(made, &error, mirror);
        }

        /// <summary>The 55 bones of VRM 1.0 on a standard figure. A bone's index is its GatherBone.</summary>
        public static GatherRigSkeleton Standard(GatherRigAxes axes = GatherAxes.Default)
        {
            var mirror = new Mirror(axes);
            Native.GatherRigError error;
            return Own(Native.gatherrig_skeleton_standard(&error), &error, mirror);
        }

        /// <summary>The VRM 1.0 name, such as "leftHand", or null.</summary>
        public static string? NameOf(GatherBone bone) => Utf8.ReadOrNull(Native.gatherrig_humanoid_name(bone));

        /// <summary>A stable word, such as "synonym".</summary>
        public static string NameOf(GatherRigPass pass) => Utf8.Read(Native.gatherrig_pass_name(pass));

        /// <summary>The first bone with exactly this name, or -1.</summary>
        public int Find(string name) => Native.gatherrig_skeleton_find(Handle, name);

        /// <summary>The bone that plays this part of the humanoid, or -1.</summary>
        public int Find(GatherBone bone) => Native.gatherrig_skeleton_humanoid(Handle, bone);

        /// <summary>Defines an anchor in a bone's own space, before other threads use the skeleton.</summary>
        public void DefineAnchor(string name, int bone, Matrix4x4? offset = null)
        {
            Matrix4x4 raw = Mirror.Of(offset ?? Matrix4x4.Identity);
            Native.GatherRigError error;
            Errors.Check(Native.gatherrig_anchor_define(Handle, name, bone, &raw, &error), &error);
        }

        /// <summary>Defines one that moves as a skinned vertex would, from its place in model space.</summary>
        public void DefineAnchor(string name, IEnumerable<(int Bone, float Weight)> weights, Matrix4x4 rest)
        {
            Native.GatherRigWeight[] raw =
                weights.Select(one => new Native.GatherRigWeight { bone = one.Bone, weight = one.Weight }).ToArray();
            rest = Mirror.Of(rest);
            Native.GatherRigError error;
            fixed (Native.GatherRigWeight* first = raw)
            {
                Errors.Check(Native.gatherrig_anchor_define_weighted(Handle, name, first, raw.Length, &rest, &error), &error);
            }
        }

        /// <summary>Finds, for each of its bones, the bone of another skeleton that it should follow.</summary>
        public GatherRigMatch[] Match(GatherRigSkeleton target, GatherRigMatchOptions? options = null)
        {
            using var scratch = new Scratch();
            Native.GatherRigMatch* raw = scratch.Array<Native.GatherRigMatch>(Bones.Count);
            Native.GatherRigMatchDef* def = options == null ? null : options.ToRaw(scratch);
            Native.GatherRigError error;
            Errors.Check(Native.gatherrig_match(Handle, target.Handle, def, raw, &error), &error);
            return Enumerable.Range(0, Bones.Count).Select(i => new GatherRigMatch(&raw[i], Mirror)).ToArray();
        }

        /// <summary>A custom map to start editing from, with a row for each of its bones.</summary>
        public GatherRigMatchOptions SuggestMatch(GatherRigSkeleton target)
        {
            using var scratch = new Scratch();
            Native.GatherRigMapping* rows = scratch.Array<Native.GatherRigMapping>(Bones.Count);
            Native.GatherRigError error;
            Errors.Check(Native.gatherrig_match_populate(Handle, target.Handle, rows, &error), &error);
            var options = new GatherRigMatchOptions();
            for (int i = 0; i < Bones.Count; i++)
            {
                options.Custom.Add((Bones[i].Name, Utf8.ReadOrNull(rows[i].target)));
            }
            GC.KeepAlive(target);
            return options;
        }

        public void Dispose() => Handle.Dispose();

        private static GatherRigSkeleton Own(IntPtr made, Native.GatherRigError* error, Mirror mirror) =>
            new(Errors.Own(made, Native.gatherrig_skeleton_destroy, error), mirror);

        [MonoPInvokeCallback(typeof(Resolver))]
        private static IntPtr Resolve(IntPtr user, IntPtr uri, IntPtr size) =>
            (IntPtr)((Files)GCHandle.FromIntPtr(user).Target).Lend((byte*)uri, (UIntPtr*)size);

        private sealed class Files
        {
            private readonly Func<string, byte[]?> load;
            private readonly Scratch scratch;

            public Files(Func<string, byte[]?> load, Scratch scratch) => (this.load, this.scratch) = (load, scratch);

            /// <summary>No exception may pass through C, so it waits here.</summary>
            public Exception? Thrown { get; private set; }

            public byte* Lend(byte* uri, UIntPtr* size)
            {
                try
                {
                    if (load(Utf8.Read(uri)) is byte[] file)
                    {
                        byte* copy = scratch.Array<byte>(file.Length);
                        file.CopyTo(new Span<byte>(copy, file.Length));
                        *size = (UIntPtr)file.Length;
                        return copy;
                    }
                }
                catch (Exception exception)
                {
                    Thrown ??= exception;
                }
                return null;
            }
        }
    }

    /// <summary>How the bones of one skeleton are matched to those of another.</summary>
    public sealed class GatherRigMatchOptions
    {
        /// <summary>What becomes of a bone that no pass matches.</summary>
        public GatherRigMismatch Mismatch { get; set; }

        /// <summary>Tried before any pass. A null target leaves the bone unmapped on purpose.</summary>
        public IList<(string Bone, string? Target)> Custom { get; } = new List<(string, string?)>();

        internal unsafe Native.GatherRigMatchDef* ToRaw(Scratch scratch)
        {
            Native.GatherRigMapping* rows = scratch.Array<Native.GatherRigMapping>(Custom.Count);
            for (int i = 0; i < Custom.Count; i++)
            {
                rows[i] = new() { bone = scratch.Text(Custom[i].Bone), target = scratch.Text(Custom[i].Target) };
            }
            Native.GatherRigMatchDef* def = scratch.Array<Native.GatherRigMatchDef>(1);
            *def = new()
            {
                size = (uint)sizeof(Native.GatherRigMatchDef),
                mismatch = Mismatch,
                custom = rows,
                custom_count = Custom.Count,
            };
            return def;
        }
    }

    /// <summary>IL2CPP lets C call only a static method with an attribute of this name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
