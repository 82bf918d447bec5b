using System;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Gatherd.Bench
{
    /// <summary>
    /// A C# client and the C client of frame.c stand at one spot in one crowd, and take turns on one
    /// thread. Arguments: HOST:PORT NAME BODIES [AVATAR].
    /// </summary>
    internal sealed class Frames : IDisposable
    {
        private const int FramesTimed = 900;
        private const int FrameMs = 11;

        private readonly GatherClient client;
        private readonly GatherRigSkeleton skeleton;
        private readonly GatherRigAvatar[] avatars = new GatherRigAvatar[4096]; // by id, as in C
        private readonly GatherBodyPose body = new(), ownBody = new();
        private readonly GatherRigLocal[] locals;
        private readonly IntPtr inC;

        private Frames(string server, byte[] file)
        {
            client = new GatherClient(new GatherClientOptions(server, "Sharp", GatherKey.Make()));
            skeleton = file.Length > 0 ? GatherRigSkeleton.Read(file) : GatherRigSkeleton.Standard();
            locals = new GatherRigLocal[skeleton.Bones.Count];
            ownBody.SetFromHands(new GatherHandPose());
            client.PlayerEntered += e => avatars[e.Player.Id] = new GatherRigAvatar(skeleton);
            client.PlayerLeft += e => avatars[e.Player.Id].Dispose();
            inC = frame_open(Encoding.UTF8.GetBytes($"{server}\0"), Encoding.UTF8.GetBytes("Plain\0"), file, file.Length);
        }

        public Matrix4x4 Scene { get; private set; }

        public void Dispose()
        {
            client.Dispose();
            skeleton.Dispose();
        }

        [DllImport("frame")]
        private static extern long frame_processor_ns();

        [DllImport("frame")]
        private static extern IntPtr frame_open(byte[] server, byte[] name, byte[] file, int size);

        [DllImport("frame")]
        private static extern int frame_run(IntPtr game, int retargets);

        private static void Main(string[] args)
        {
            using var frames = new Frames(args[0], args.Length > 3 ? File.ReadAllBytes(args[3]) : Array.Empty<byte>());
            int bodies = int.Parse(args[2], null);
            // This also gives the runtime the time to compile the frame as well as it can.
            for (int full = 0; full < FramesTimed / 3; Thread.Sleep(FrameMs))
            {
                full += Math.Min(frames.Run(true), frame_run(frames.inC, 1)) >= bodies ? 1 : 0;
            }
            frames.Measure($"{args[1]}, {frames.locals.Length} bones", true);
            frames.Measure($"{args[1]}, no retargeting", false);
        }

        private void Measure(string name, bool retargets)
        {
            // At 0 is C, and at 1 is C#. Each goes first in every other frame.
            long[][] timesNs = { new long[FramesTimed], new long[FramesTimed] };
            var shown = new long[2];
            _ = frame_processor_ns(); // the first call looks it up, which allocates
            long allocated = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < FramesTimed; frame++)
            {
                Thread.Sleep(FrameMs);
                for (int turn = frame; turn < frame + 2; turn++)
                {
                    long startNs = frame_processor_ns();
                    shown[turn % 2] += turn % 2 == 0 ? frame_run(inC, retargets ? 1 : 0) : Run(retargets);
                    timesNs[turn % 2][frame] = frame_processor_ns() - startNs;
                }
            }
            allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;
            double[] meansMs = timesNs.Select(times => times.Average() / 1e6).ToArray();
            Console.WriteLine($"{name,-32}{shown[0] / FramesTimed,9}{shown[1] / FramesTimed,10}{meansMs[0],8:F3}{meansMs[1],8:F3}"
                + $"{meansMs[1] / meansMs[0],7:F2}{allocated,9}");
        }

        private int Run(bool retargets)
        {
            client.Poll();
            int shown = 0;
            foreach (GatherPlayer player in client.Players)
            {
                client.TryPresent(player.Id, out GatherPresence presence, body);
                if (presence.Driver != GatherDriver.Body)
                {
                    continue;
                }
                if (retargets)
                {
                    GatherRigAvatar avatar = avatars[player.Id];
                    avatar.Place(presence.Position, presence.Yaw);
                    if (!avatar.TryPose(body))
                    {
                        continue;
                    }
                    Scene = avatar.GetSceneMatrix();
                    avatar.GetLocals(locals);
                }
                shown++;
            }
            client.Move(default, 0);
            client.SendBody(ownBody);
            return shown;
        }
    }
}
