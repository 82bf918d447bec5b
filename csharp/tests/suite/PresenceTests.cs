using System;
using System.Linq;
using System.Numerics;
using System.Threading;
using static Gatherd.Tests.Check;

namespace Gatherd.Tests
{
    internal static class PresenceTests
    {
        private static readonly float[] Hum = Enumerable.Range(0, 960).Select(i => MathF.Sin(i * MathF.PI / 120) / 4).ToArray();

        public static void ABodyInUnitysAxesArrivesInGodots(World world)
        {
            GatherClient unity = world.Join("Ann", GatherRigAxes.Unity), godot = world.Join("Bob");
            Quaternion turn = Quaternion.CreateFromYawPitchRoll(0.3f, 0.2f, 0.1f);
            GatherBodyPose sent = Poses.Reaching(GatherRigAxes.Unity), got = new(GatherRigAxes.Gltf);
            sent[GatherBone.Head] = turn;
            GatherPresence presence = default;
            world.Until(() =>
            {
                unity.Move(new(0.5, 0, 0.25), 1);
                unity.SendBody(sent);
                return godot.TryPresent(unity.Self!.Id, out presence, got) && presence.Driver == GatherDriver.Body
                    && Math.Abs(presence.Yaw + 1) < 0.005f && presence.Position.X < -0.495;
            });
            Near(presence.Position.ToVector3(), new(-0.5f, 0, 0.25f));
            True(sent.RightHand.X > 0, "the right to be +X in Unity");
            Near(got.RightHand, GatherAxes.Convert(sent.RightHand, GatherRigAxes.Unity, GatherRigAxes.Gltf));
            Near(got[GatherBone.Head], GatherAxes.Convert(turn, GatherRigAxes.Unity, GatherRigAxes.Gltf));
            True(godot.TryGetBodyStats(unity.Self!.Id, out GatherBodyStats stats) && stats.Writes > 0, "writes");
            True(!godot.TryPresent(9999, out _), "nobody");
        }

        public static void EitherEndCanChangeTheDriver(World world)
        {
            GatherClient ann = world.Join("Ann"), bob = world.Join("Bob");
            GatherBodyPose body = Poses.Reaching(GatherRigAxes.Gltf);
            uint id = ann.Self!.Id;
            void Await(GatherDriver driver) => world.Until(() =>
            {
                ann.SendBody(body);
                return bob.TryPresent(id, out GatherPresence presence) && presence.Driver == driver;
            });

            bob.Follow(new[] { id });
            bob.SetBudget(200);
            Await(GatherDriver.Body);
            bob.RefuseBody(id, true);
            Await(GatherDriver.Hands);
            bob.RefuseBody(id, false);
            bob.ShowTracking(false);
            Await(GatherDriver.Animation);
            bob.ShowTracking(true);
            Await(GatherDriver.Body);
            ann.SetMenuOpen(true);
            Await(GatherDriver.Animation);
        }

        public static void HandsAndAFaceArriveAlsoAsEvents(World world)
        {
            GatherClientOptions options = world.Options("Bob");
            options.PoseMode = GatherPoseMode.Announce;
            GatherClient ann = world.Join("Ann"), bob = world.Join(options);
            GatherHandPose sent = Poses.Hands(GatherRigAxes.Gltf), got = new(GatherRigAxes.Gltf), announced = new(GatherRigAxes.Gltf);
            GatherFace smile = new() { [GatherExpression.Happy] = 1, GazeYaw = 0.3f }, seen = new();
            bob.HandsReceived += e => e.Hands.CopyTo(announced);
            world.Until(() =>
            {
                ann.SendHands(sent);
                ann.SendFace(smile);
                return bob.TryPresent(ann.Self!.Id, out GatherPresence presence, hands: got) && presence.Driver == GatherDriver.Hands
                    && bob.TryPresentFace(ann.Self.Id, seen) && seen[GatherExpression.Happy] > 0.99f
                    && announced.RightPalm.Position != Vector3.Zero;
            });
            Near(got.RightPalm.Position, sent.RightPalm.Position);
            Near(announced.RightPalm.Position, sent.RightPalm.Position);
            True(Math.Abs(seen.GazeYaw - 0.3f) < 0.02f, "the gaze");
        }

        public static void AVoiceOnTheRightIsLouderThere(World world)
        {
            GatherClient ann = world.Join("Ann"), bob = world.Join("Bob", GatherRigAxes.Unity);
            world.Teleport(ann, "-3 0 0");
            using GatherVoice mouth = new(ann) { Microphone = GatherMicrophone.Open }, ears = new(bob);
            Throws<InvalidOperationException>(() => _ = new GatherVoice(ann));
            ears.SetListener(new(0, 1.5, 0), Quaternion.Identity);
            int packets = 0;
            bob.VoiceFrameReceived += (in GatherVoiceFrame frame, ReadOnlySpan<byte> opus) =>
                packets += frame.PlayerId == ann.Self!.Id && opus.Length > 0 ? 1 : 0;
            var pairs = new float[2 * Hum.Length];
            float left = 0, right = 0;
            GatherVoiceSpeaker speaker = default;
            world.Until(() =>
            {
                Thread.Sleep(18);
                mouth.Write(Hum);
                ears.Mix(pairs);
                left += pairs.Where((_, i) => i % 2 == 0).Sum(sample => sample * sample);
                right += pairs.Where((_, i) => i % 2 == 1).Sum(sample => sample * sample);
                return right > 50 && Enumerable.Range(0, GatherVoice.Channels).Any(i => ears.TryGetSpeaker(i, out speaker));
            });
            True(right > 2 * left && packets > 0 && mouth.Stats.FramesSent > 0, $"{right} to be well above {left}");
            Equal((speaker.PlayerId, Math.Round(speaker.Position.X)), (ann.Self!.Id, 3.0));
        }

        public static void DisposingWhileAnAudioThreadRunsGivesItSilence(World world)
        {
            for (int round = 0; round < 20; round++)
            {
                GatherClient client = world.Add(world.Options("Ann"));
                var voice = new GatherVoice(client);
                using var stop = new CancellationTokenSource();
                int calls = 0;
                var audio = new Thread(() =>
                {
                    for (var samples = new float[4096]; !stop.IsCancellationRequested; Interlocked.Increment(ref calls))
                    {
                        voice.Write(samples);
                        voice.Mix(samples);
                    }
                });
                audio.Start();
                SpinWait.SpinUntil(() => Volatile.Read(ref calls) > 0);
                client.Dispose();
                float[] heard = { 1, 1 };
                True(!voice.Read(0, heard) && heard.All(sample => sample == 0), "silence");
                stop.Cancel();
                audio.Join();
            }
        }

        public static void ASteadyFrameMakesNoGarbage(World world)
        {
            GatherClient ann = world.Join("Ånn", GatherRigAxes.Unity), bob = world.Join("Bob", GatherRigAxes.Unity);
            world.Ask("/SpawnObject ball 1 0 0");
            world.Wait(ann.EquipAsync("bronze_sword"));
            world.Until(() => ann.Objects.Count == 1 && bob.Players.Any(player => player.Equipment.Count == 1));
            world.Wait(ann.GrabObjectAsync(ann.Objects.Single().Id, GatherHand.Left));
            using var game = new SteadyGame(ann, bob);
            world.Until(() => game.Frame() && game.Poses > 10 && game.ObjectMoves > 10 && game.VoiceFrames > 10);

            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int until = game.VoiceFrames + 25, frames = 0; game.VoiceFrames < until; frames++)
            {
                True(game.Frame() && frames < 3000, "the game to go on");
            }
            Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        }

        /// <summary>All that two games do in a frame, of which one sends and one shows.</summary>
        private sealed class SteadyGame : IDisposable
        {
            private readonly GatherClient sender, shower;
            private readonly GatherVoice mouth, ears;
            private readonly GatherRigSkeleton skeleton = GatherRigSkeleton.Read(Fixture("avatar.vrm"), GatherRigAxes.Unity);
            private readonly GatherRigFace morphs = GatherRigFace.Read(Fixture("avatar.vrm"));
            private readonly GatherRigOutfit outfit = new(GatherRigAxes.Unity);
            private readonly GatherRigAvatar avatar;
            private readonly GatherBodyPose sent = Tests.Poses.Reaching(GatherRigAxes.Unity), body = new(GatherRigAxes.Unity);
            private readonly GatherHandPose hands = Tests.Poses.Hands(GatherRigAxes.Unity);
            private readonly GatherFace face = new();
            private readonly GatherRigLocal[] locals;
            private readonly float[] pairs = new float[1920], weights = new float[1];
            private int frames;

            public SteadyGame(GatherClient sender, GatherClient shower)
            {
                (this.sender, this.shower) = (sender, shower);
                (mouth, ears) = (new(sender) { Microphone = GatherMicrophone.Open }, new(shower));
                avatar = new(skeleton);
                avatar.BindAnchor("head", matrix => True(matrix != null, "a head"));
                locals = new GatherRigLocal[skeleton.Bones.Count];
                outfit.Dress(shower.Players.Single());
                shower.ObjectMoved += e => ObjectMoves += e.Object.Kind.Length > 0 ? 1 : 0;
                shower.VoiceFrameReceived += (in GatherVoiceFrame _, ReadOnlySpan<byte> _) => VoiceFrames++;
            }

            public int Poses { get; private set; }
            public int ObjectMoves { get; private set; }
            public int VoiceFrames { get; private set; }

            /// <summary>Gives whether the world reads as it should.</summary>
            public bool Frame()
            {
                Thread.Sleep(20);
                Send(MathF.Sin(frames++ / 10f) / 2);
                shower.Poll();
                ears.Mix(pairs);
                bool isSound = shower.Session.ServerKey != null && shower.Bag.Count > 0 && shower.Stats.BytesReceived > 0;
                foreach (GatherResource resource in shower.Resources)
                {
                    isSound &= resource.Kind!.Name.Length > 0;
                }
                foreach (GatherPlayer player in shower.Players)
                {
                    isSound &= player.Name == "Ånn" && player.Equipment[0].Item == shower.Items["bronze_sword"];
                    Show(player.Id);
                }
                return isSound;
            }

            public void Dispose()
            {
                foreach (IDisposable one in new IDisposable[] { mouth, ears, avatar, outfit, morphs, skeleton })
                {
                    one.Dispose();
                }
            }

            private void Send(float sway)
            {
                sender.Poll();
                sent[GatherBone.Head] = Quaternion.CreateFromAxisAngle(Vector3.UnitY, sway);
                sender.Move(new(sway, 0, 0), sway);
                sender.SendBody(sent);
                sender.SendHands(hands);
                sender.SendFace(face);
                sender.SendMessage(GatherConstants.ToNear, "sway", "[1]", reliably: false);
                foreach (GatherObject ball in sender.Objects)
                {
                    sender.MoveObject(ball.Id, sender.Self!.Position + Vector3.UnitY, Quaternion.Identity);
                }
                mouth.Write(Hum);
            }

            private void Show(uint id)
            {
                shower.TryPresent(id, out GatherPresence presence, body);
                shower.TryPresentFace(id, face);
                morphs.GetWeights(face, weights);
                outfit.SetGrips(body);
                outfit.JoinHands(body);
                avatar.Place(presence.Position, presence.Yaw);
                Poses += presence.Driver == GatherDriver.Body && avatar.TryPose(body) ? 1 : 0;
                avatar.GetLocals(locals);
                avatar.SetLocals(locals);
                avatar.PublishAnchors();
                foreach (GatherRigHanging hanging in outfit.Hangings)
                {
                    True(avatar.GetHangingMatrix(hanging) != null, "a place for the sword");
                }
            }
        }
    }

    internal static class Poses
    {
        /// <summary>The right hand is held out ahead, in the given axes.</summary>
        public static GatherHandPose Hands(GatherRigAxes axes)
        {
            GatherTransform At(float x, float y, float z) =>
                new(GatherAxes.Convert(new Vector3(x, y, z), GatherRigAxes.Gltf, axes), Quaternion.Identity);

            return new(axes)
            {
                HeadActive = true,
                HandsActive = true,
                Head = At(0, 1.5f, 0),
                LeftPalm = At(0.3f, 0.9f, 0),
                RightPalm = At(-0.3f, 1.2f, 0.4f),
            };
        }

        public static GatherBodyPose Reaching(GatherRigAxes axes)
        {
            var body = new GatherBodyPose(axes);
            body.SetFromHands(Hands(axes));
            return body;
        }
    }
}
