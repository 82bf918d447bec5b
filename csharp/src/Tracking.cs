#nullable enable
using System;
using System.Numerics;

namespace Gatherd
{
    // What a game does in every frame, none of which makes garbage. Those that send give false if
    // nothing was due, or while the client is away or busy.
    public sealed unsafe partial class GatherClient
    {
        // What the events of GatherPoseMode.Announce carry, each until the next.
        private readonly GatherBodyPose announcedBody;
        private readonly GatherHandPose announcedHands;

        // --- The player at this end ---

        /// <summary>Says where the player stands, with the yaw in radians. If that will not do, Placed answers.</summary>
        public bool Move(GatherPosition position, float yaw)
        {
            position = Mirror.Of(position);
            return Errors.WasSent(Native.gather_move(Handle, &position, Mirror.Yaw(yaw)));
        }

        /// <summary><c>capturedUs</c> is when the trackers were read, by NowUs. 0 means now.</summary>
        public bool SendBody(GatherBodyPose body, ulong capturedUs = 0)
        {
            fixed (Native.GatherBodyPose* raw = &body.Raw)
            {
                return Errors.WasSent(Native.gather_send_body(Handle, raw, capturedUs));
            }
        }

        public bool SendHands(GatherHandPose hands)
        {
            fixed (Native.GatherHandPose* raw = &hands.Raw)
            {
                return Errors.WasSent(Native.gather_send_hands(Handle, raw));
            }
        }

        public bool SendFace(GatherFace face)
        {
            fixed (Native.GatherFace* raw = &face.Raw)
            {
                return Errors.WasSent(Native.gather_send_face(Handle, raw));
            }
        }

        /// <summary>Says where an object that the player owns is now.</summary>
        public bool MoveObject(uint objectId, GatherPosition position, Quaternion rotation)
        {
            position = Mirror.Of(position);
            rotation = Mirror.Of(rotation);
            return Errors.WasSent(Native.gather_move_object(Handle, objectId, &position, &rotation));
        }

        /// <summary>Tracking is lost, so others see the game's own animation until the next body.</summary>
        public void LoseBody() => Native.gather_lose_body(Handle);

        /// <summary>For a game that sends no hands: whether a weapon, fists or a spell are out.</summary>
        public void SetDrawn(bool drawn) => Native.gather_set_drawn(Handle, drawn);

        /// <summary>While a menu is open, others are sent no body, hands or head.</summary>
        public void SetMenuOpen(bool open) => Native.gather_set_menu_open(Handle, open);

        // --- The others ---

        /// <summary>
        /// How another player looks as of the last poll, or false if they are not in range. It fills
        /// <c>body</c> or <c>hands</c>, if that is the driver. Leave both out for someone off screen.
        /// </summary>
        public bool TryPresent(uint playerId, out GatherPresence presence, GatherBodyPose? body = null,
            GatherHandPose? hands = null)
        {
            var raw = new Native.GatherPresence { size = (uint)sizeof(Native.GatherPresence) };
            bool isThere;
            fixed (Native.GatherBodyPose* rawBody = &(body ?? announcedBody).Raw)
            fixed (Native.GatherHandPose* rawHands = &(hands ?? announcedHands).Raw)
            {
                isThere = Native.gather_present(Handle, playerId, &raw, body == null ? null : rawBody,
                    hands == null ? null : rawHands);
            }
            presence = new GatherPresence(&raw, Mirror);
            return isThere;
        }

        /// <summary>Their face is neutral if they send none, but for a mouth that follows their voice.</summary>
        public bool TryPresentFace(uint playerId, GatherFace face)
        {
            fixed (Native.GatherFace* raw = &face.Raw)
            {
                return Native.gather_face(Handle, playerId, raw);
            }
        }

        /// <summary>Where to draw a shared object, or false if it is not in range.</summary>
        public bool TryPresentObject(uint objectId, out GatherPosition position, out Quaternion rotation)
        {
            GatherPosition rawPosition = default;
            Quaternion rawRotation = Quaternion.Identity;
            bool isThere = Native.gather_present_object(Handle, objectId, &rawPosition, &rawRotation);
            position = Mirror.Of(rawPosition);
            rotation = Mirror.Of(rawRotation);
            return isThere;
        }

        public bool TryGetBodyStats(uint playerId, out GatherBodyStats stats)
        {
            var raw = new Native.GatherBodyStats { size = (uint)sizeof(Native.GatherBodyStats) };
            bool isThere = Native.gather_body_stats(Handle, playerId, &raw);
            stats = new GatherBodyStats(&raw, Mirror);
            return isThere;
        }

        /// <summary>Says that their avatar cannot take a body, or can again. Meanwhile they have hands.</summary>
        public void RefuseBody(uint playerId, bool refused) => Native.gather_refuse_body(Handle, playerId, refused);

        /// <summary>While it is off, everyone's driver is the animation. Sending goes on.</summary>
        public void ShowTracking(bool shown) => Native.gather_show_tracking(Handle, shown);

        /// <summary>Names up to 8 to receive at full rate from afar. It replaces the last list.</summary>
        public void Follow(ReadOnlySpan<uint> playerIds)
        {
            fixed (uint* first = &Spans.First(playerIds))
            {
                Errors.Check(Native.gather_follow(Handle, first, (uint)playerIds.Length));
            }
        }

        /// <summary>Asks for less than the server's budget for poses. 0 takes the limit off.</summary>
        public void SetBudget(uint kbitPerS) => Errors.Check(Native.gather_set_budget(Handle, kbitPerS));

        internal GatherBodyPose Lend(Native.GatherBodyPose* raw)
        {
            announcedBody.Raw = *raw;
            return announcedBody;
        }

        internal GatherHandPose Lend(Native.GatherHandPose* raw)
        {
            announcedHands.Raw = *raw;
            return announcedHands;
        }
    }
}
