#nullable enable
using System;
using System.Globalization;
using System.Numerics;

namespace Gatherd
{
    /// <summary>Where an item goes, relative to its slot's bone, on an avatar that is 1.6 m tall.</summary>
    public sealed class GatherRigFitOptions
    {
        public GatherRigFitOptions(string slot) => Slot = slot;

        public string Slot { get; set; }
        public Vector3 PositionM { get; set; }

        /// <summary>Euler angles in radians, in the order XYZ.</summary>
        public Vector3 Rotation { get; set; }

        public float Scale { get; set; } = 1;

        /// <summary>Use the axes of the T-pose, which are the same on all avatars, and not the bone's own.</summary>
        public bool HumanoidAxes { get; set; }

        public string? AvatarId { get; set; }
        public string? WeaponType { get; set; }
        public DateTimeOffset? ExportedAt { get; set; }

        internal unsafe Native.GatherRigFitDef ToRaw(Scratch scratch, Mirror mirror) => new()
        {
            size = (uint)sizeof(Native.GatherRigFitDef),
            slot = scratch.Text(Slot),
            position_m = mirror.Of(PositionM),
            rotation = mirror.Angles(Rotation),
            scale = Scale,
            humanoid_axes = Convert.ToByte(HumanoidAxes),
            avatar_id = scratch.Text(AvatarId),
            weapon_type = scratch.Text(WeaponType),
            exported_at = scratch.Text(ExportedAt?.UtcDateTime.ToString("o", CultureInfo.InvariantCulture)),
        };
    }

    /// <summary>Which bone an item's model hangs from, and how.</summary>
    public sealed unsafe class GatherRigFitting
    {
        internal readonly Native.GatherRigFitting Raw;
        private readonly Mirror mirror;

        private GatherRigFitting(Native.GatherRigFitting* raw, Mirror mirror)
        {
            Raw = *raw;
            this.mirror = mirror;
            Slot = Utf8.Read(raw->slot);
            WeaponType = Utf8.Read(raw->weapon_type);
            AvatarId = Utf8.Read(raw->avatar_id);
        }

        /// <summary>2, or 1 for older metadata or an unusable matrix, or 0 for a model with none.</summary>
        public int Version => Raw.version;

        public GatherBone Bone => Raw.bone;
        public string Slot { get; }
        public string WeaponType { get; }
        public string AvatarId { get; }
        public float AvatarHeightM => Raw.avatar_height_m;

        /// <summary>The item in the bone's own space.</summary>
        public Matrix4x4 RelativeMatrix => mirror.Of(Raw.relative_matrix);

        /// <summary>The file's scene in the bone's own space.</summary>
        public Matrix4x4 SceneMatrix => mirror.Of(Raw.scene_matrix);

        /// <summary>The scene on the bone's anchor, which suits any avatar. Null unless the file says.</summary>
        public Matrix4x4? AnchorMatrix => Raw.portable != 0 ? mirror.Of(Raw.anchor_matrix) : null;

        /// <summary>Reads the fitting of a GLB or glTF file.</summary>
        public static GatherRigFitting Read(ReadOnlySpan<byte> file, GatherRigAxes axes = GatherAxes.Default)
        {
            var raw = new Native.GatherRigFitting { size = (uint)sizeof(Native.GatherRigFitting) };
            Native.GatherRigError error;
            fixed (byte* bytes = &Spans.First(file))
            {
                Errors.Check(Native.gatherrig_fitting_read(bytes, (UIntPtr)file.Length, &raw, &error), &error);
            }
            return new GatherRigFitting(&raw, new Mirror(axes));
        }

        /// <summary>The fitting that Write would give, for the item as it is: a preview.</summary>
        public static GatherRigFitting Make(GatherRigSkeleton avatar, GatherRigFitOptions options)
        {
            using var scratch = new Scratch();
            Native.GatherRigFitDef def = options.ToRaw(scratch, avatar.Mirror);
            var raw = new Native.GatherRigFitting { size = (uint)sizeof(Native.GatherRigFitting) };
            Native.GatherRigError error;
            Errors.Check(Native.gatherrig_fitting_make(avatar.Handle, &def, &raw, &error), &error);
            return new GatherRigFitting(&raw, avatar.Mirror);
        }

        /// <summary>Gives a GLB of the item with this fitting, in place of any that it had.</summary>
        public static byte[] Write(ReadOnlySpan<byte> item, GatherRigSkeleton avatar, GatherRigFitOptions options)
        {
            using var scratch = new Scratch();
            Native.GatherRigFitDef def = options.ToRaw(scratch, avatar.Mirror);
            Native.GatherRigError error;
            UIntPtr size;
            fixed (byte* bytes = &Spans.First(item))
            {
                void* written = Native.gatherrig_fitting_write(bytes, (UIntPtr)item.Length, avatar.Handle, &def, &size, &error);
                using NativeHandle owned = Errors.Own((IntPtr)written, block => Native.gatherrig_fitting_free((void*)block), &error);
                return new ReadOnlySpan<byte>(written, (int)size).ToArray();
            }
        }

        /// <summary>The bone that a slot's items hang from. An unknown slot has the right hand.</summary>
        public static GatherBone BoneOfSlot(string slot) => Native.gatherrig_slot_bone(slot);

        /// <summary>The equipment slot that a name such as "Bronze_Kiteshield" suggests, or null.</summary>
        public static string? GuessSlot(string name) => Utf8.ReadOrNull(Native.gatherrig_slot_from_name(name));

        /// <summary>The cosmetic slot that it suggests, such as "Head", or null.</summary>
        public static string? GuessCosmeticSlot(string name) => Utf8.ReadOrNull(Native.gatherrig_cosmetic_slot_from_name(name));
    }
}
