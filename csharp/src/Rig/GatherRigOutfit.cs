#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Gatherd
{
    /// <summary>An item, as the server's catalog describes it.</summary>
    public sealed class GatherRigItem
    {
        /// <summary>The slot is such as "weapon", and its number is what a grip calls it. A tool needs neither.</summary>
        public GatherRigItem(string id, string? slot = null, uint slotNumber = 0) => (Id, Slot, SlotNumber) = (id, slot, slotNumber);

        public string Id { get; }
        public string? Slot { get; }
        public uint SlotNumber { get; }
        public string? WeaponType { get; set; }
        public bool TwoHanded { get; set; }

        internal unsafe Native.GatherRigItem ToRaw(Scratch scratch) => new()
        {
            size = (uint)sizeof(Native.GatherRigItem),
            id = scratch.Text(Id),
            slot = scratch.Text(Slot),
            slot_number = SlotNumber,
            weapon_type = scratch.Text(WeaponType),
            two_handed = Convert.ToByte(TwoHanded),
        };
    }

    /// <summary>One item that is to be drawn. GatherRigAvatar.GetHangingMatrix says where.</summary>
    public readonly unsafe struct GatherRigHanging
    {
        private readonly Native.GatherTransform offset;
        private readonly Mirror mirror;

        internal GatherRigHanging(Native.GatherRigHanging* raw, GatherRigHanging previous, Mirror mirror)
        {
            Item = Utf8.Read(raw->item, previous.Item);
            Slot = Utf8.Read(raw->slot, previous.Slot);
            Anchor = Utf8.Read(raw->anchor, previous.Anchor);
            Carry = raw->carry;
            Gripped = raw->gripped != 0;
            offset = raw->offset;
            this.mirror = mirror;
        }

        /// <summary>Its id. For a nocked arrow, that of the equipped ammunition, or else "arrow".</summary>
        public string Item { get; }

        /// <summary>"gatheringTool" for the tool.</summary>
        public string Slot { get; }

        public string Anchor { get; }
        public GatherRigCarry Carry { get; }

        /// <summary>The player's own grip places it, whatever its fitting says.</summary>
        public bool Gripped { get; }

        /// <summary>From the anchor.</summary>
        public GatherTransform Offset => mirror.Of(offset);

        internal bool Locate(GatherRigAvatar avatar, GatherRigFitting? fitting, GatherPosition* origin, Matrix4x4* matrix)
        {
            using Utf8 item = new(Item), slot = new(Slot), anchor = new(Anchor);
            var raw = new Native.GatherRigHanging
            {
                item = item.Bytes,
                slot = slot.Bytes,
                anchor = anchor.Bytes,
                carry = Carry,
                gripped = Convert.ToByte(Gripped),
                offset = offset,
            };
            Native.GatherRigFitting fit = fitting?.Raw ?? default;
            return Native.gatherrig_hanging_matrix(avatar, &raw, fitting == null ? null : &fit, origin, matrix);
        }
    }

    /// <summary>What hangs where on one player now. It starts right-handed, sheathed and empty.</summary>
    public sealed unsafe class GatherRigOutfit : IDisposable
    {
        private readonly NativeHandle handle;
        private readonly Mirror mirror;
        private readonly Native.GatherRigHanging[] listed = new Native.GatherRigHanging[GatherConstants.RigHangingsMax];
        private readonly GatherList<GatherRigHanging> hangings = new();

        public GatherRigOutfit(GatherRigAxes axes = GatherAxes.Default)
        {
            mirror = new Mirror(axes);
            Native.GatherRigError error;
            handle = Errors.Own(Native.gatherrig_outfit_create(&error), Native.gatherrig_outfit_destroy, &error);
        }

        /// <summary>What is to be drawn.</summary>
        public GatherList<GatherRigHanging> Hangings
        {
            get
            {
                fixed (Native.GatherRigHanging* raw = listed)
                {
                    hangings.Resize(Native.gatherrig_outfit_list(handle, raw));
                    for (int i = 0; i < hangings.Count; i++)
                    {
                        hangings.Set(i, new GatherRigHanging(&raw[i], hangings[i], mirror));
                    }
                }
                return hangings;
            }
        }

        /// <summary>
        /// Takes a player's equipment, tool and handedness. Call it on PlayerEntered, PlayerUpdated,
        /// EquipmentChanged, ToolShown and ToolHidden.
        /// </summary>
        public void Dress(GatherPlayer player)
        {
            GatherRigItem Describe(GatherItem? item, uint slot) =>
                new(item?.Id ?? "unknown", player.Owner.Slots.Find(slot)?.Id, slot)
                {
                    WeaponType = item?.WeaponType,
                    TwoHanded = item?.TwoHanded ?? false,
                };

            SetDominantHand(player.LeftHanded ? GatherHand.Left : GatherHand.Right);
            SetEquipment(player.Equipment.Select(stack => Describe(stack.Item, stack.Slot)));
            SetTool(player.ToolItem == null ? null : Describe(player.ToolItem, player.ToolSlot));
        }

        /// <summary>All that is equipped. A failure changes nothing.</summary>
        public void SetEquipment(IEnumerable<GatherRigItem> items)
        {
            using var scratch = new Scratch();
            Native.GatherRigItem[] raw = items.Select(item => item.ToRaw(scratch)).ToArray();
            Native.GatherRigError error;
            fixed (Native.GatherRigItem* first = raw)
            {
                Errors.Check(Native.gatherrig_outfit_set_equipment(handle, first, raw.Length, &error), &error);
            }
        }

        /// <summary>The gathering tool, or null. The weapon is hidden while there is one.</summary>
        public void SetTool(GatherRigItem? tool)
        {
            using var scratch = new Scratch();
            Native.GatherRigItem raw = tool?.ToRaw(scratch) ?? default;
            Native.GatherRigError error;
            Errors.Check(Native.gatherrig_outfit_set_tool(handle, tool == null ? null : &raw, &error), &error);
        }

        public void SetDrawn(bool drawn) => Native.gatherrig_outfit_set_drawn(handle, drawn);

        public void SetDominantHand(GatherHand hand) => Native.gatherrig_outfit_set_dominant_hand(handle, hand);

        /// <summary>Takes the grips of the body being shown, or null when there is none.</summary>
        public void SetGrips(GatherBodyPose? body)
        {
            if (body == null)
            {
                Native.gatherrig_outfit_set_grips(handle, null);
                return;
            }
            fixed (Native.GatherGrip* grips = &body.Raw.grips)
            {
                Native.gatherrig_outfit_set_grips(handle, grips);
            }
        }

        /// <summary>Before TryPose: moves the off hand onto what both hands hold, and says whether it did.</summary>
        public bool JoinHands(GatherBodyPose body, bool tracked = true)
        {
            fixed (Native.GatherBodyPose* raw = &body.Raw)
            {
                return Native.gatherrig_outfit_join_hands(handle, tracked, raw);
            }
        }

        public void Dispose() => handle.Dispose();
    }
}
