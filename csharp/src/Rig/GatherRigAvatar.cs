#nullable enable
using System;
using System.Linq;
using System.Numerics;

namespace Gatherd
{
    /// <summary>How a skeleton is fitted to a player.</summary>
    public sealed class GatherRigAvatarOptions
    {
        /// <summary>The avatar is scaled so that its head is level with this player's. With 0 it is 1.6 m tall.</summary>
        public float PlayerHeightM { get; set; }

        /// <summary>Scale it to be as tall as the player instead, however large its head is.</summary>
        public bool MatchTotalHeight { get; set; }

        /// <summary>Apply rotations alone, so that head and hands land where its proportions put them.</summary>
        public bool WithoutIk { get; set; }

        public bool AllowPartialSkin { get; set; }

        /// <summary>The model's own skin is not drawn, and worn parts make up the body.</summary>
        public bool BodyHidden { get; set; }

        /// <summary>How far limbs may lengthen to reach the true positions. 1 is not at all.</summary>
        public float StretchMax { get; set; } = 2;

        internal unsafe Native.GatherRigAvatarDef ToRaw() => new()
        {
            size = (uint)sizeof(Native.GatherRigAvatarDef),
            player_height_m = PlayerHeightM,
            match_total_height = Convert.ToByte(MatchTotalHeight),
            without_ik = Convert.ToByte(WithoutIk),
            allow_partial_skin = Convert.ToByte(AllowPartialSkin),
            body_hidden = Convert.ToByte(BodyHidden),
            stretch_max = StretchMax,
        };
    }

    /// <summary>
    /// One player's skeleton in the world, in that skeleton's axes. In each frame, place it, pose it
    /// and copy out its bones. Matrices are relative to an origin, which keeps floats precise if it is
    /// near the camera.
    /// </summary>
    public sealed unsafe partial class GatherRigAvatar : IDisposable
    {
        private readonly NativeHandle handle;
        private (string Name, Action<Matrix4x4?> Callback)[] bindings = Array.Empty<(string, Action<Matrix4x4?>)>();
        private GatherRigLocal[] mirroredLocals = Array.Empty<GatherRigLocal>();
        private Mirror mirror;
        private int boneCount;
        private Native.GatherRigLocal* ownLocals;
        private IntPtr pointer;

        public GatherRigAvatar(GatherRigSkeleton skeleton, GatherRigAvatarOptions? options = null)
        {
            Native.GatherRigAvatarDef def = (options ?? new()).ToRaw();
            Native.GatherRigError error;
            IntPtr made = Native.gatherrig_avatar_create(skeleton.Handle, &def, &error);
            handle = Errors.Own(made, Native.gatherrig_avatar_destroy, &error);
            pointer = made;
            Adopt(skeleton);
        }

        public GatherRigSkeleton Skeleton { get; private set; } = null!;

        /// <summary>Why TryPose last gave false.</summary>
        public string Refusal { get; private set; } = "";

        // The handle has it too, but to read it there costs each body of a crowd one more cache miss.
        internal IntPtr Pointer => pointer != IntPtr.Zero ? pointer : throw new ObjectDisposedException(nameof(GatherRigAvatar));

        /// <summary>Changes the skeleton or the options. Its place, parts and bindings carry over.</summary>
        public void Swap(GatherRigSkeleton skeleton, GatherRigAvatarOptions? options = null)
        {
            Native.GatherRigAvatarDef def = (options ?? new()).ToRaw();
            Native.GatherRigError error;
            Errors.Check(Native.gatherrig_avatar_swap(this, skeleton.Handle, &def, &error), &error);
            NativeHandle former = Skeleton.Handle;
            Adopt(skeleton);
            handle.Drop(former);
        }

        /// <summary>Sets the root: the player's position in the world, and their yaw in radians.</summary>
        public void Place(GatherPosition position, float yaw)
        {
            mirror.Apply(&position);
            Native.gatherrig_avatar_place(this, &position, mirror.Yaw(yaw));
        }

        /// <summary>Retargets a body. If the skeleton cannot take it, the bones stay, and Refusal says why.</summary>
        public bool TryPose(GatherBodyPose body)
        {
            fixed (Native.GatherBodyPose* raw = &body.Raw)
            {
                return Native.gatherrig_avatar_pose(this, raw, null) || Explain(raw);
            }
        }

        /// <summary>Writes a local for each of the skeleton's bones, to be copied to the engine's nodes.</summary>
        public void GetLocals(Span<GatherRigLocal> locals)
        {
            Errors.CheckLength(locals.Length, boneCount, nameof(locals));
            _ = Pointer; // it throws if they have been freed
            fixed (GatherRigLocal* to = locals)
            {
                mirror.Copy(ownLocals, (Native.GatherRigLocal*)to, locals.Length);
            }
            GC.KeepAlive(handle);
        }

        /// <summary>Takes the bones from the game's own animation, so that anchors and items follow it.</summary>
        public void SetLocals(ReadOnlySpan<GatherRigLocal> locals)
        {
            Errors.CheckLength(locals.Length, boneCount, nameof(locals));
            Array.Resize(ref mirroredLocals, locals.Length);
            fixed (GatherRigLocal* from = &Spans.First(locals), to = mirroredLocals)
            {
                mirror.Copy((Native.GatherRigLocal*)from, (Native.GatherRigLocal*)to, locals.Length);
                Native.gatherrig_avatar_set_locals(this, (Native.GatherRigLocal*)to);
            }
        }

        public void ResetPose() => Native.gatherrig_avatar_set_locals(this, null);

        /// <summary>Where to draw the file's scene.</summary>
        public Matrix4x4 GetSceneMatrix(GatherPosition origin = default)
        {
            Matrix4x4 raw;
            mirror.Apply(&origin);
            Native.gatherrig_avatar_scene_matrix(this, &origin, &raw);
            mirror.Apply(&raw);
            return raw;
        }

        public Matrix4x4 GetBoneMatrix(int bone, GatherPosition origin = default)
        {
            Matrix4x4 raw;
            mirror.Apply(&origin);
            return Native.gatherrig_avatar_bone_matrix(this, bone, &origin, &raw)
                ? mirror.Of(raw)
                : throw new ArgumentOutOfRangeException(nameof(bone), "The skeleton has no such bone.");
        }

        /// <summary>Where an anchor is, such as "head", "rightGrip" or "part/anchor". Null if it has none.</summary>
        public Matrix4x4? GetAnchorMatrix(string name, GatherPosition origin = default)
        {
            Matrix4x4 raw;
            mirror.Apply(&origin);
            return Native.gatherrig_anchor_matrix(this, name, &origin, &raw) ? mirror.Of(raw) : null;
        }

        /// <summary>Where to draw an item's scene. Null if the avatar lacks its anchor.</summary>
        public Matrix4x4? GetHangingMatrix(GatherRigHanging hanging, GatherRigFitting? fitting = null,
            GatherPosition origin = default)
        {
            Matrix4x4 raw;
            mirror.Apply(&origin);
            return hanging.Locate(this, fitting, &origin, &raw) ? mirror.Of(raw) : null;
        }

        /// <summary>Has PublishAnchors call back with an anchor's matrix. Binding again changes nothing.</summary>
        public void BindAnchor(string name, Action<Matrix4x4?> callback) =>
            bindings = bindings.Union(new[] { (name, callback) }).ToArray();

        /// <summary>Returns whether it was bound.</summary>
        public bool UnbindAnchor(string name, Action<Matrix4x4?> callback)
        {
            int count = bindings.Length;
            bindings = bindings.Except(new[] { (name, callback) }).ToArray();
            return bindings.Length < count;
        }

        /// <summary>Calls each binding once. Do it after the frame's last change to the pose.</summary>
        public void PublishAnchors(GatherPosition origin = default)
        {
            (string, Action<Matrix4x4?>)[] bound = bindings;
            foreach ((string name, Action<Matrix4x4?> callback) in bound)
            {
                // An earlier callback may have unbound it.
                if (bindings == bound || bindings.Contains((name, callback)))
                {
                    callback(GetAnchorMatrix(name, origin));
                }
            }
        }

        public void Dispose()
        {
            pointer = IntPtr.Zero;
            handle.Dispose();
        }

        private void Adopt(GatherRigSkeleton skeleton)
        {
            handle.Keep(skeleton.Handle);
            (Skeleton, mirror, boneCount) = (skeleton, skeleton.Mirror, skeleton.Bones.Count);
            ownLocals = Native.gatherrig_avatar_locals(this);
        }

        // It asks again, so that a pose that is taken does not pay for clearing a message.
        private bool Explain(Native.GatherBodyPose* refused)
        {
            Native.GatherRigError error;
            Native.gatherrig_avatar_pose(this, refused, &error);
            Refusal = Utf8.Read(error.message, Refusal);
            return false;
        }
    }
}
