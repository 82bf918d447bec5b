#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Gatherd
{
    /// <summary>Clothing or hair: a part with a skeleton of its own, to be worn on an avatar.</summary>
    public sealed class GatherRigPart
    {
        /// <summary>The id is stable and has no slash. The slot is such as "Chest", and takes several parts.</summary>
        public GatherRigPart(string id, string slot, GatherRigSkeleton skeleton) => (Id, Slot, Skeleton) = (id, slot, skeleton);

        public string Id { get; }
        public string Slot { get; }
        public GatherRigSkeleton Skeleton { get; }
        public GatherRigMatchOptions? Match { get; set; }

        /// <summary>Instead of matching bones, hang the whole part from the head, else from the first root.</summary>
        public bool ParentToBone { get; set; }

        /// <summary>From that bone, in metres and the axes of the T-pose.</summary>
        public GatherRigLocal? Offset { get; set; }

        internal unsafe Native.GatherRigPartDef ToRaw(Scratch scratch)
        {
            var def = new Native.GatherRigPartDef
            {
                size = (uint)sizeof(Native.GatherRigPartDef),
                id = scratch.Text(Id),
                slot = scratch.Text(Slot),
                skeleton = Skeleton.Handle.DangerousGetHandle(),
                match = Match == null ? null : Match.ToRaw(scratch),
                parent_to_bone = Convert.ToByte(ParentToBone),
            };
            if (Offset is GatherRigLocal offset)
            {
                def.offset = scratch.Array<Native.GatherRigLocal>(1);
                *def.offset = Skeleton.Mirror.ToRaw(offset);
            }
            return def;
        }
    }

    public sealed unsafe partial class GatherRigAvatar
    {
        // The skeleton of each part that is worn, which the avatar's handle keeps alive.
        private readonly Dictionary<string, NativeHandle> worn = new();

        /// <summary>Puts a part on, in place of any with the same id. A failure changes nothing.</summary>
        public void Wear(GatherRigPart part) => Change(part, toggles: false);

        /// <summary>Takes it off if it is worn, and puts it on if not.</summary>
        public void Toggle(GatherRigPart part) => Change(part, toggles: true);

        /// <summary>Returns whether it was worn.</summary>
        public bool Remove(string id)
        {
            bool wasWorn = Native.gatherrig_part_remove(this, id);
            DropUnworn();
            return wasWorn;
        }

        /// <summary>Takes off all that is in a slot, or everything.</summary>
        public void RemoveAll(string? slot = null)
        {
            Native.gatherrig_part_remove_all(this, slot);
            DropUnworn();
        }

        /// <summary>The ids of the parts in a slot, or of all, in the order of wearing.</summary>
        public IReadOnlyList<string> GetParts(string? slot = null)
        {
            var ids = new List<string>();
            while (Utf8.ReadOrNull(Native.gatherrig_part_id(this, slot, ids.Count)) is string id)
            {
                ids.Add(id);
            }
            return ids;
        }

        /// <summary>Where a part's bone is, to skin it by. Null if there is no such part or bone.</summary>
        public Matrix4x4? GetPartBoneMatrix(string id, int bone, GatherPosition origin = default)
        {
            Matrix4x4 raw;
            mirror.Apply(&origin);
            return Native.gatherrig_part_bone_matrix(this, id, bone, &origin, &raw) ? mirror.Of(raw) : null;
        }

        private void Change(GatherRigPart part, bool toggles)
        {
            NativeHandle skeleton = part.Skeleton.Handle;
            skeleton.Hold();
            try
            {
                using var scratch = new Scratch();
                Native.GatherRigPartDef def = part.ToRaw(scratch);
                Native.GatherRigError error;
                bool isDone = toggles
                    ? Native.gatherrig_part_toggle(this, &def, &error)
                    : Native.gatherrig_part_wear(this, &def, &error);
                Errors.Check(isDone, &error);
                handle.Keep(skeleton);
            }
            finally
            {
                skeleton.DangerousRelease();
            }
            if (worn.TryGetValue(part.Id, out NativeHandle? replaced))
            {
                handle.Drop(replaced);
            }
            worn[part.Id] = skeleton;
            DropUnworn();
        }

        private void DropUnworn()
        {
            foreach (string id in worn.Keys.Except(GetParts()).ToArray())
            {
                handle.Drop(worn[id]);
                worn.Remove(id);
            }
        }
    }
}
