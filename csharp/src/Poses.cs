#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Gatherd
{
    /// <summary>The optional groups of bones. Those of a group that a pose lacks are at rest.</summary>
    [Flags]
    public enum GatherPoseParts
    {
        None = 0,
        Toes = GatherConstants.PoseToes,
        Fingers = GatherConstants.PoseFingers,

        /// <summary>Eyes and jaw.</summary>
        Face = GatherConstants.PoseFace,
    }

    /// <summary>
    /// A tracked body. Make one and use it in every frame. Positions are in root space, which has its
    /// origin on the floor under the player and turns with their yaw.
    /// </summary>
    public sealed unsafe class GatherBodyPose
    {
        private const int BoneCount = (int)GatherBone.Count;

        // It stays in glTF's axes, so a pose that only passes from a client to an avatar is not converted.
        internal Native.GatherBodyPose Raw;
        private readonly Mirror mirror;

        /// <summary>It starts with no bone turned. Set the four positions before you send it.</summary>
        public GatherBodyPose(GatherRigAxes axes = GatherAxes.Default)
        {
            mirror = new Mirror(axes);
            Raw.size = (uint)sizeof(Native.GatherBodyPose);
            Rotations.Fill(Quaternion.Identity);
            Raw.grips.offset.rotation = Raw.grips_1.offset.rotation = Quaternion.Identity;
        }

        public GatherPoseParts Parts { get => (GatherPoseParts)Raw.parts; set => Raw.parts = (uint)value; }

        // Where these joints truly are, whatever the skeleton that shows them.
        public Vector3 Hips { get => mirror.Of(Raw.hips); set => Raw.hips = mirror.Of(value); }
        public Vector3 Head { get => mirror.Of(Raw.head); set => Raw.head = mirror.Of(value); }
        public Vector3 LeftHand { get => mirror.Of(Raw.hands); set => Raw.hands = mirror.Of(value); }
        public Vector3 RightHand { get => mirror.Of(Raw.hands_1); set => Raw.hands_1 = mirror.Of(value); }

        public GatherGrip LeftGrip { get => mirror.Of(Raw.grips); set => Raw.grips = mirror.ToRaw(value); }
        public GatherGrip RightGrip { get => mirror.Of(Raw.grips_1); set => Raw.grips_1 = mirror.ToRaw(value); }

        private Span<Quaternion> Rotations => MemoryMarshal.CreateSpan(ref Raw.rotations, BoneCount);

        /// <summary>A bone's rotation relative to its parent. Identity is the T-pose.</summary>
        public Quaternion this[GatherBone bone]
        {
            get => mirror.Of(Rotations[(int)bone]);
            set => Rotations[(int)bone] = mirror.Of(value);
        }

        /// <summary>Writes a rotation for each GatherBone.</summary>
        public void GetRotations(Span<Quaternion> rotations) => Copy(Rotations, rotations, rotations.Length);

        public void SetRotations(ReadOnlySpan<Quaternion> rotations) => Copy(rotations, Rotations, rotations.Length);

        public void CopyTo(GatherBodyPose other) => other.Raw = Raw;

        /// <summary>Makes it a plausible standing body, from a headset and two controllers.</summary>
        public void SetFromHands(GatherHandPose hands)
        {
            fixed (Native.GatherHandPose* from = &hands.Raw)
            fixed (Native.GatherBodyPose* to = &Raw)
            {
                Native.gatherrig_body_from_hands(from, to);
            }
        }

        /// <summary>Lays the tracked head and arms over it. Its legs go on as they were.</summary>
        public void OverlayHands(GatherHandPose hands)
        {
            fixed (Native.GatherHandPose* from = &hands.Raw)
            fixed (Native.GatherBodyPose* to = &Raw)
            {
                Native.gatherrig_body_overlay_hands(from, to);
            }
        }

        private void Copy(ReadOnlySpan<Quaternion> from, Span<Quaternion> to, int given)
        {
            Errors.CheckLength(given, BoneCount, "rotations");
            from.CopyTo(to);
            foreach (ref Quaternion rotation in to)
            {
                rotation = mirror.Of(rotation);
            }
        }
    }

    /// <summary>
    /// What a headset and two controllers give, in root space. Identity is how the head and the hands
    /// lie in the T-pose.
    /// </summary>
    public sealed unsafe class GatherHandPose
    {
        internal Native.GatherHandPose Raw;
        private readonly Mirror mirror;

        public GatherHandPose(GatherRigAxes axes = GatherAxes.Default)
        {
            mirror = new Mirror(axes);
            Raw.size = (uint)sizeof(Native.GatherHandPose);
            Head = LeftPalm = RightPalm = GatherTransform.Identity;
            LeftGrip = RightGrip = new GatherGrip(GatherConstants.GripNone, GatherTransform.Identity);
            EyeHeight = 1.5f;
        }

        public bool HeadActive { get => Raw.head_active != 0; set => Raw.head_active = Convert.ToByte(value); }
        public bool HandsActive { get => Raw.hands_active != 0; set => Raw.hands_active = Convert.ToByte(value); }

        /// <summary>The sender has a weapon, fists or a spell out.</summary>
        public bool Drawn { get => Raw.drawn != 0; set => Raw.drawn = Convert.ToByte(value); }

        /// <summary>Standing, in metres.</summary>
        public float EyeHeight { get => Raw.eye_height; set => Raw.eye_height = value; }

        public GatherTransform Head { get => mirror.Of(Raw.head); set => Raw.head = mirror.ToRaw(value); }
        public GatherTransform LeftPalm { get => mirror.Of(Raw.palms); set => Raw.palms = mirror.ToRaw(value); }
        public GatherTransform RightPalm { get => mirror.Of(Raw.palms_1); set => Raw.palms_1 = mirror.ToRaw(value); }
        public GatherGrip LeftGrip { get => mirror.Of(Raw.grips); set => Raw.grips = mirror.ToRaw(value); }
        public GatherGrip RightGrip { get => mirror.Of(Raw.grips_1); set => Raw.grips_1 = mirror.ToRaw(value); }

        public void CopyTo(GatherHandPose other) => other.Raw = Raw;
    }

    /// <summary>Gaze and expressions. Weights run from 0 to 1, and left and right are the face's own.</summary>
    public sealed unsafe class GatherFace
    {
        internal Native.GatherFace Raw = new() { size = (uint)sizeof(Native.GatherFace) };

        /// <summary>Which of the two sets of weights it has.</summary>
        public GatherFaceKind Kind { get => Raw.kind; set => Raw.kind = value; }

        /// <summary>To the left, in radians, in any axes.</summary>
        public float GazeYaw { get => Raw.gaze_yaw; set => Raw.gaze_yaw = value; }

        /// <summary>Up, in radians.</summary>
        public float GazePitch { get => Raw.gaze_pitch; set => Raw.gaze_pitch = value; }

        public Span<float> Expressions => MemoryMarshal.CreateSpan(ref Raw.expressions[0], (int)GatherExpression.Count);

        public Span<float> Arkit => MemoryMarshal.CreateSpan(ref Raw.arkit[0], (int)GatherArkitShape.Count);

        public ref float this[GatherExpression expression] => ref Expressions[(int)expression];

        public ref float this[GatherArkitShape shape] => ref Arkit[(int)shape];
    }
}
