using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using static Gatherd.GatherRigAxes;
using static Gatherd.Tests.Check;

namespace Gatherd.Tests
{
    internal static class RigTests
    {
        public static void EachEnginesAxesAreThoseOfTheCLibrary()
        {
            var place = new Vector3(3, 0, 2);
            using GatherRigSkeleton ourSkeleton = GatherRigSkeleton.Read(Fixture("avatar.vrm"), Gltf);
            using var ours = new GatherRigAvatar(ourSkeleton);
            ours.Place(place, 0.7f);
            True(ours.TryPose(Poses.Reaching(Gltf)), ours.Refusal);
            foreach (GatherRigAxes axes in new[] { Unity, DirectX })
            {
                using GatherRigSkeleton skeleton = GatherRigSkeleton.Read(Fixture("avatar.vrm"), axes);
                using var theirs = new GatherRigAvatar(skeleton);
                theirs.Place(GatherAxes.Convert(place, Gltf, axes), -0.7f);
                True(theirs.TryPose(Poses.Reaching(axes)), theirs.Refusal);
                Near(theirs.GetSceneMatrix(), GatherAxes.Convert(ours.GetSceneMatrix(), Gltf, axes));
                foreach ((GatherRigLocal found, GatherRigLocal own) in Locals(theirs).Zip(Locals(ours), (a, b) => (a, b)))
                {
                    GatherRigLocal wanted = GatherAxes.Convert(own, Gltf, axes);
                    Near(found.Position, wanted.Position, 0.001f);
                    Near(found.Rotation, wanted.Rotation);
                    Near(found.Scale, wanted.Scale, 0.001f);
                }
            }
            Near(GatherAxes.Convert(place, Gltf, Unreal), new(200, -300, 0));
            Throws<ArgumentException>(() => _ = new GatherBodyPose(Unreal));
        }

        // This is what the samples have an engine do.
        public static void LocalsUnderTheSceneMatrixPutTheHandWhereItWasTracked()
        {
            using GatherRigSkeleton skeleton = GatherRigSkeleton.Read(Fixture("avatar.vrm"));
            Equal((skeleton.Info.Format, skeleton.Info.Missing), (GatherRigFormat.Vrm1, GatherBone.None));
            using var avatar = new GatherRigAvatar(skeleton, new() { PlayerHeightM = 1.6f });
            GatherBodyPose body = Poses.Reaching(GatherAxes.Default);
            avatar.Place(new(1_000_000, 0, 0), 1);
            True(avatar.TryPose(body), avatar.Refusal);
            GatherRigLocal[] locals = Locals(avatar);
            Matrix4x4 hand = Matrix4x4.Identity;
            for (int bone = skeleton.Find(GatherBone.RightHand); bone >= 0; bone = skeleton.Bones[bone].Parent)
            {
                hand *= Matrix4x4.CreateScale(locals[bone].Scale) * Matrix4x4.CreateFromQuaternion(locals[bone].Rotation)
                    * Matrix4x4.CreateTranslation(locals[bone].Position);
            }
            hand *= avatar.GetSceneMatrix(new(1_000_000, 0, 0));
            Near(hand.Translation, Vector3.Transform(body.RightHand, Matrix4x4.CreateRotationY(1)));

            avatar.ResetPose();
            avatar.SetLocals(locals);
            Near(avatar.GetBoneMatrix(skeleton.Find("rightHand"), new(1_000_000, 0, 0)), hand);
        }

        public static void WhatWillNotDoSaysWhy()
        {
            Equal(Throws<GatherException>(() => GatherRigSkeleton.Read(Array.Empty<byte>())).Reason, "rig");
            Throws<GatherException>(() => GatherRigClip.Read(Fixture("item.glb")));
            using GatherRigSkeleton skeleton = GatherRigSkeleton.Standard();
            using var avatar = new GatherRigAvatar(skeleton);
            True(!avatar.TryPose(new GatherBodyPose { Hips = new(float.NaN) }) && avatar.Refusal.Length > 0, "a refusal");
            Throws<ArgumentException>(() => avatar.GetLocals(new GatherRigLocal[3]));
            Throws<ArgumentException>(() => new GatherBodyPose().SetRotations(new Quaternion[3]));
            Throws<IndexOutOfRangeException>(() => _ = new GatherBodyPose()[GatherBone.Count]);
            Throws<ArgumentOutOfRangeException>(() => avatar.GetBoneMatrix(999));
            avatar.Dispose();
            Throws<ObjectDisposedException>(avatar.ResetPose);
            Throws<ObjectDisposedException>(() => Locals(avatar));
        }

        public static void AGltfAsksForItsBuffers()
        {
            using GatherRigSkeleton whole = GatherRigSkeleton.Read(Fixture("avatar.gltf"), Fixture);
            using GatherRigSkeleton bare = GatherRigSkeleton.Read(Fixture("avatar.gltf"), _ => null);
            True(whole.MeasuringProblem == null && bare.MeasuringProblem != null, "only one to be measured");
            Throws<FileNotFoundException>(() => GatherRigSkeleton.Read(Fixture("avatar.gltf"), name => Fixture(name + "?")));
        }

        public static void AnAvatarKeepsItsSkeletonsAlive()
        {
            GatherRigSkeleton first = GatherRigSkeleton.Standard(), vest = GatherRigSkeleton.Standard();
            GatherRigClip clip = GatherRigClip.Read(Fixture("clip.bvh"));
            var avatar = new GatherRigAvatar(first);
            avatar.Wear(new("vest", "Chest", vest) { Match = vest.SuggestMatch(first) });
            avatar.Toggle(new("hat", "Head", vest) { ParentToBone = true });
            avatar.Swap(clip.Skeleton);
            Array.ForEach(new IDisposable[] { first, vest, clip }, one => one.Dispose());
            CollectGarbage();

            True(avatar.TryPose(Poses.Reaching(GatherAxes.Default)), avatar.Refusal);
            Equal(string.Join(" ", avatar.GetParts()), "vest hat");
            True(avatar.GetPartBoneMatrix("vest", (int)GatherBone.Chest)!.Value.Translation.Y > 0.8f, "a vest on the chest");
            Throws<ObjectDisposedException>(() => first.Find("hips"));
            True(avatar.Remove("hat") && !avatar.Remove("hat"), "one hat");
            avatar.RemoveAll("Chest");
            Throws<ObjectDisposedException>(() => vest.Find("hips"));
            avatar.Dispose();
            Throws<ObjectDisposedException>(() => clip.Skeleton.Find("hips"));
        }

        public static void WhatIsNeverDisposedOfIsFinalizedInAnyOrder()
        {
            var forgotten = new List<WeakReference>();
            for (int i = 0; i < 50; i++)
            {
                var avatar = new GatherRigAvatar(GatherRigSkeleton.Standard());
                avatar.Wear(new("vest", "Chest", GatherRigSkeleton.Standard()));
                var voice = new GatherVoice(new GatherClient(new("127.0.0.1:9", "Never polled", GatherKey.Make())));
                forgotten.AddRange(new WeakReference[] { new(avatar), new(voice) });
            }
            CollectGarbage();
            True(forgotten.Count(one => one.IsAlive) < 10, "nothing to hold on to them");
        }

        public static void BonesAreMatchedAndAnchorsFollowThem()
        {
            using GatherRigSkeleton skeleton = GatherRigSkeleton.Standard(), other = GatherRigSkeleton.Read(Fixture("avatar.vrm"));
            GatherRigMatch[] matches = skeleton.Match(other, new() { Custom = { ("head", "neck"), ("jaw", null) } });
            Equal((matches[(int)GatherBone.Head].Target, matches[(int)GatherBone.Head].Pass), (other.Find("neck"), GatherRigPass.Custom));
            Equal(matches[(int)GatherBone.Jaw].Target, -1);
            Equal((GatherRigSkeleton.NameOf(GatherBone.LeftHand), GatherRigSkeleton.NameOf(GatherRigPass.Exact)), ("leftHand", "exact"));

            skeleton.DefineAnchor("ear", (int)GatherBone.Head, Matrix4x4.CreateTranslation(0.1f, 0, 0));
            skeleton.DefineAnchor("belt", new[] { (0, 1f), (1, 1f) }, Matrix4x4.CreateTranslation(0.2f, 1, 0));
            using var avatar = new GatherRigAvatar(skeleton);
            Near(avatar.GetAnchorMatrix("belt")!.Value.Translation, new(0.2f, 1, 0));
            var heard = new List<Matrix4x4?>();
            avatar.BindAnchor("tail", _ => avatar.UnbindAnchor("belt", heard.Add));
            foreach (string name in "ear ear tail belt".Split(' '))
            {
                avatar.BindAnchor(name, heard.Add);
            }
            avatar.PublishAnchors();
            Equal((heard.Count, heard[1]), (2, null));
            Near(heard[0]!.Value.Translation, skeleton.Bones[(int)GatherBone.Head].Position + new Vector3(0.1f, 0, 0));
        }

        public static void AFittedItemHangsFromTheHandThatDrawsIt()
        {
            using GatherRigSkeleton skeleton = GatherRigSkeleton.Standard(Unity), ours = GatherRigSkeleton.Standard(Gltf);
            var fit = new GatherRigFitOptions("weapon") { PositionM = new(0.1f, 0, 0), Rotation = new(0.1f, 0.2f, 0.3f), AvatarId = "fox" };
            GatherRigFitting fitting = GatherRigFitting.Read(GatherRigFitting.Write(Fixture("item.glb"), skeleton, fit), Unity);
            Equal((fitting.Version, fitting.Bone, fitting.AvatarId), (2, GatherRigFitting.BoneOfSlot("weapon"), "fox"));
            Near(fitting.RelativeMatrix, GatherRigFitting.Make(skeleton, fit).RelativeMatrix);
            Near(fitting.RelativeMatrix, GatherRigFitting.Make(ours, fit).RelativeMatrix);
            Equal((GatherRigFitting.GuessSlot("Bronze_Kiteshield"), GatherRigFitting.GuessCosmeticSlot("zzz")), ("shield", null));

            using var avatar = new GatherRigAvatar(skeleton);
            using var outfit = new GatherRigOutfit(Unity);
            outfit.SetEquipment(new[] { new GatherRigItem("sword", "weapon", GatherConstants.SlotWeapon) });
            Equal(outfit.Hangings.Single().Carry, GatherRigCarry.Sheathed);
            outfit.SetDrawn(true);
            Near(avatar.GetHangingMatrix(outfit.Hangings.Single(), fitting)!.Value.Translation,
                avatar.GetAnchorMatrix("rightHand")!.Value.Translation, 0.2f);
            outfit.SetTool(new("hatchet"));
            Equal(outfit.Hangings.Single().Item, "hatchet");
        }

        public static void AClipGivesBodiesAndAFaceGivesWeights()
        {
            using GatherRigClip clip = GatherRigClip.Read(Fixture("clip.bvh"), axes: Unity);
            var body = new GatherBodyPose(Unity);
            var joints = new Vector3[(int)GatherBone.Count];
            var rotations = new Quaternion[(int)GatherBone.Count];
            clip.Sample(clip.Info.DurationS, body);
            clip.GetJoints(clip.Info.DurationS, joints);
            body.GetRotations(rotations);
            True(body.RightHand.X > 0.3f, "the right to be +X");
            Near(joints[(int)GatherBone.RightHand], body.RightHand);
            Equal(rotations[(int)GatherBone.LeftHand], body[GatherBone.LeftHand]);

            using GatherRigFace morphs = GatherRigFace.Read(Fixture("avatar.vrm"));
            var weights = new float[morphs.Morphs.Count];
            morphs.GetWeights(new GatherFace { [GatherExpression.Happy] = 0.5f }, weights);
            Equal(weights.Single(), 0.5f);
            morphs.TurnEyes(new GatherFace { GazeYaw = 1 }, body);
            True(body[GatherBone.LeftEye].Y < 0, "a look to the left to be a negative turn in Unity");
        }

        private static GatherRigLocal[] Locals(GatherRigAvatar avatar)
        {
            var locals = new GatherRigLocal[avatar.Skeleton.Bones.Count];
            avatar.GetLocals(locals);
            return locals;
        }
    }
}
