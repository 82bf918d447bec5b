#nullable enable
using System;
using System.Collections.Generic;

namespace Gatherd
{
    /// <summary>Who joins which world. The client copies it.</summary>
    public sealed class GatherClientOptions
    {
        /// <param name="server">"HOST" or "HOST:PORT".</param>
        /// <param name="name">For a new account. An old one keeps its own.</param>
        /// <param name="key">The player's secret key, from GatherKey.Make, which the game stores.</param>
        public GatherClientOptions(string server, string name, GatherKey key) => (Server, Name, Key) = (server, name, key);

        public string Server { get; set; }
        public string Name { get; set; }
        public GatherKey Key { get; set; }

        /// <summary>
        /// The keys that the server may have. With none, the first key met is trusted: store
        /// Session.ServerKey, and add it here from then on.
        /// </summary>
        public IList<GatherKey> Pins { get; } = new List<GatherKey>();

        public string? Password { get; set; }
        public string? Invite { get; set; }

        /// <summary>A JWT from the game's backend. Whoever has it can log in, so pin the server's key.</summary>
        public string? Ticket { get; set; }

        /// <summary>An id that means something to the game.</summary>
        public string? Avatar { get; set; }

        /// <summary>From 0.5 to 2.5.</summary>
        public float HeightM { get; set; } = 1.6f;

        public bool LeftHanded { get; set; }

        /// <summary>Those of every position, rotation and yaw that the client takes and gives.</summary>
        public GatherRigAxes Axes { get; set; } = GatherAxes.Default;

        public GatherPoseMode PoseMode { get; set; }

        /// <summary>Whether it joins again by itself, after a restart or a lost link.</summary>
        public bool Reconnect { get; set; } = true;

        /// <summary>Without the lane, poses travel through ENet.</summary>
        public bool UseLane { get; set; } = true;

        /// <summary>Without AES, the lane uses ChaCha20-Poly1305.</summary>
        public bool UseAes { get; set; } = true;

        /// <summary>Whether the lane uses UDP_GRO, where there is any.</summary>
        public bool UseOffload { get; set; } = true;

        internal unsafe NativeHandle Create()
        {
            const int KeySize = GatherConstants.KeySize;
            using var scratch = new Scratch();
            byte* pins = scratch.Array<byte>(Pins.Count * KeySize);
            for (int i = 0; i < Pins.Count; i++)
            {
                Pins[i].Bytes.CopyTo(new Span<byte>(pins + (i * KeySize), KeySize));
            }
            fixed (byte* key = &Spans.First(Key.Bytes))
            {
                var def = new Native.GatherClientDef
                {
                    size = (uint)sizeof(Native.GatherClientDef),
                    server = scratch.Text(Server),
                    name = scratch.Text(Name),
                    secret_key = key,
                    pins = pins,
                    pin_count = (uint)Pins.Count,
                    password = scratch.Text(Password),
                    invite = scratch.Text(Invite),
                    avatar = scratch.Text(Avatar),
                    height_m = HeightM,
                    left_handed = Convert.ToByte(LeftHanded),
                    pose_mode = PoseMode,
                    flags = (uint)((Reconnect ? 0 : GatherConstants.NoReconnect)
                        | (UseLane ? 0 : GatherConstants.NoLane)
                        | (UseAes ? 0 : GatherConstants.NoAes)
                        | (UseOffload ? 0 : GatherConstants.NoOffload)),
                    ticket = scratch.Text(Ticket),
                };
                IntPtr made;
                Errors.Check(Native.gather_create(&def, &made));
                return new NativeHandle(made, Native.gather_destroy);
            }
        }
    }
}
