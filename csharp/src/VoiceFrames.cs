#nullable enable
using System;

namespace Gatherd
{
    /// <summary>The packet lasts until the handler returns.</summary>
    public delegate void GatherVoiceFrameHandler(in GatherVoiceFrame frame, ReadOnlySpan<byte> opus);

    /// <summary>What came with 20 ms of another player's voice.</summary>
    public readonly unsafe struct GatherVoiceFrame
    {
        private readonly Native.GatherVoiceFrame raw;

        internal GatherVoiceFrame(Native.GatherVoiceFrame* raw) => this.raw = *raw;

        public uint PlayerId => raw.player_id;

        /// <summary>One more for each frame that they sent. It wraps at 65,536.</summary>
        public uint Sequence => raw.sequence;

        public GatherVoiceMode Mode => raw.mode;
        public GatherVoiceRoute Route => raw.route;
        public float RangeM => raw.range_m;
        public float LevelDb => raw.level_db;
        public ulong CapturedUs => raw.captured_us;

        /// <summary>Silence follows.</summary>
        public bool IsLast => raw.is_last != 0;
    }

    // Voice as Opus frames, for a game with a codec of its own. Most want GatherVoice.
    public sealed unsafe partial class GatherClient
    {
        /// <summary>Each frame comes once, but may be late, out of order or missing.</summary>
        public event GatherVoiceFrameHandler? VoiceFrameReceived;

        internal GatherVoice? Voice { get; set; }

        /// <summary>Asks for at most this many voices. A client is sent none until it asks.</summary>
        public void Listen(uint voicesMax) => Errors.Check(Native.gather_listen(Handle, voicesMax));

        /// <summary>Sends an Opus packet of 20 ms, whose first sample was captured at that time of NowUs.</summary>
        public bool SendVoice(ReadOnlySpan<byte> opus, float levelDb, ulong capturedUs, bool isLast = false,
            GatherVoiceMode mode = GatherVoiceMode.Talk)
        {
            fixed (byte* bytes = &Spans.First(opus))
            {
                var raw = new Native.GatherVoiceFrame
                {
                    size = (uint)sizeof(Native.GatherVoiceFrame),
                    mode = mode,
                    opus = bytes,
                    opus_size = (uint)opus.Length,
                    level_db = levelDb,
                    captured_us = capturedUs,
                    is_last = Convert.ToByte(isLast),
                };
                return Errors.WasSent(Native.gather_send_voice(Handle, &raw));
            }
        }

        /// <summary>Says how long after its capture a voice is played, so that the speaker's lips wait.</summary>
        public void SetVoiceDelay(uint playerId, float delayMs) => Native.gather_set_voice_delay(Handle, playerId, delayMs);

        private void RaiseVoiceFrames()
        {
            for (uint i = 0; VoiceFrameReceived != null && !IsDisposed && i < Native.gather_voice_frame_count(handle); i++)
            {
                Native.GatherVoiceFrame* raw = Native.gather_voice_frame(handle, i);
                try
                {
                    VoiceFrameReceived(new GatherVoiceFrame(raw), new ReadOnlySpan<byte>(raw->opus, (int)raw->opus_size));
                }
                catch (Exception exception)
                {
                    thrown.Add(exception);
                }
            }
        }
    }
}
