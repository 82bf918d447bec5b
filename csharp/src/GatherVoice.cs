#nullable enable
using System;
using System.Numerics;
using System.Threading;

namespace Gatherd
{
    /// <summary>
    /// Microphone samples in, and the voices of other players out, as floats from -1 to 1. The client's
    /// Poll keeps it going. Write, Mix and Read are for audio threads: they never wait or allocate, and
    /// are silent after Dispose. The rest is for the thread that polls.
    /// </summary>
    public sealed unsafe class GatherVoice : IDisposable
    {
        public const int Channels = GatherConstants.VoiceChannels;

        private readonly GatherClient client;
        private readonly NativeHandle handle;
        private GatherMicrophone microphone;
        private GatherVoiceMode mode;
        private int audioCalls;
        private int isDisposed;

        /// <summary>Starts listening. Rates are from 8,000 to 192,000. With 0, the last two are the defaults.</summary>
        public GatherVoice(GatherClient client, int inputRateHz = 48000, int outputRateHz = 48000, int bitsPerS = 0,
            int voicesMax = 0)
        {
            if (client.Voice != null)
            {
                throw new InvalidOperationException("The client has a voice already.");
            }
            var def = new Native.GatherVoiceDef
            {
                size = (uint)sizeof(Native.GatherVoiceDef),
                input_rate_hz = (uint)inputRateHz,
                output_rate_hz = (uint)outputRateHz,
                bits_per_s = (uint)bitsPerS,
                voices_max = (uint)voicesMax,
            };
            IntPtr made;
            Errors.Check(Native.gathervoice_create(client.Handle, &def, &made));
            handle = new NativeHandle(made, Native.gathervoice_destroy);
            handle.Keep(client.Handle);
            this.client = client;
            client.Voice = this;
        }

        /// <summary>It starts closed, and nothing that is written while it is closed is ever sent.</summary>
        public GatherMicrophone Microphone
        {
            get => microphone;
            set => Native.gathervoice_set_microphone(handle, microphone = value);
        }

        public GatherVoiceMode Mode
        {
            get => mode;
            set => Native.gathervoice_set_mode(handle, mode = value);
        }

        public GatherVoiceStats Stats
        {
            get
            {
                var raw = new Native.GatherVoiceStats { size = (uint)sizeof(Native.GatherVoiceStats) };
                Native.gathervoice_stats(handle, &raw);
                return new GatherVoiceStats(&raw, client.Mirror);
            }
        }

        /// <summary>Where the player's ears are. Until this is called, they follow the player's position and yaw.</summary>
        public void SetListener(GatherPosition position, Quaternion rotation)
        {
            position = client.Mirror.Of(position);
            rotation = client.Mirror.Of(rotation);
            Native.gathervoice_set_listener(handle, &position, &rotation);
        }

        /// <summary>For an engine that places sounds itself. It is false if nobody speaks on the channel.</summary>
        public bool TryGetSpeaker(int channel, out GatherVoiceSpeaker speaker)
        {
            var raw = new Native.GatherVoiceSpeaker { size = (uint)sizeof(Native.GatherVoiceSpeaker) };
            bool isSpeaking = Native.gathervoice_speaker(handle, (uint)channel, &raw);
            speaker = new GatherVoiceSpeaker(&raw, client.Mirror);
            return isSpeaking;
        }

        /// <summary>Hands in mono samples, as they are captured.</summary>
        public void Write(ReadOnlySpan<float> samples)
        {
            if (BeginAudio())
            {
                fixed (float* first = &Spans.First(samples))
                {
                    Native.gathervoice_write(handle, first, (uint)samples.Length);
                }
                EndAudio();
            }
        }

        /// <summary>Fills pairs of samples, left and then right, with every voice, faded and panned.</summary>
        public void Mix(Span<float> pairs)
        {
            pairs.Clear();
            if (BeginAudio())
            {
                fixed (float* first = pairs)
                {
                    Native.gathervoice_mix(handle, first, (uint)pairs.Length / 2);
                }
                EndAudio();
            }
        }

        /// <summary>Instead of Mix: fills in one channel's mono samples. It is false if all are silence.</summary>
        public bool Read(int channel, Span<float> samples)
        {
            bool hasSound = false;
            samples.Clear();
            if (BeginAudio())
            {
                fixed (float* first = samples)
                {
                    hasSound = Native.gathervoice_read(handle, (uint)channel, first, (uint)samples.Length);
                }
                EndAudio();
            }
            return hasSound;
        }

        /// <summary>Stops speaking and listening. The audio threads need not be stopped first.</summary>
        public void Dispose()
        {
            if (Interlocked.Exchange(ref isDisposed, 1) == 0)
            {
                // Destroying it calls the client, so that must not be left to the last audio thread out.
                SpinWait.SpinUntil(() => Volatile.Read(ref audioCalls) == 0);
                client.Voice = null;
                handle.Dispose();
            }
        }

        internal void Update() => Native.gathervoice_update(handle);

        private bool BeginAudio()
        {
            if (Volatile.Read(ref isDisposed) != 0)
            {
                return false;
            }
            Interlocked.Increment(ref audioCalls);
            if (Volatile.Read(ref isDisposed) != 0)
            {
                EndAudio();
                return false;
            }
            return true;
        }

        private void EndAudio() => Interlocked.Decrement(ref audioCalls);
    }
}
