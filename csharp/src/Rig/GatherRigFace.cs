#nullable enable
using System;
using System.Collections.Generic;

namespace Gatherd
{
    /// <summary>Turns a face into the weights of one model's morph targets. It may serve many players.</summary>
    public sealed unsafe class GatherRigFace : IDisposable
    {
        private readonly NativeHandle handle;

        private GatherRigFace(NativeHandle handle)
        {
            var morphs = new GatherRigMorph[Native.gatherrig_face_morph_count(handle)];
            Native.GatherRigMorph* raw = Native.gatherrig_face_morphs(handle);
            for (int i = 0; i < morphs.Length; i++)
            {
                morphs[i] = new GatherRigMorph(&raw[i], Mirror.None);
            }
            (this.handle, Morphs) = (handle, morphs);
        }

        /// <summary>The morph targets that a face drives, each once.</summary>
        public IReadOnlyList<GatherRigMorph> Morphs { get; }

        /// <summary>Reads a VRM, GLB or glTF file. One with no expressions has no morphs.</summary>
        public static GatherRigFace Read(ReadOnlySpan<byte> file)
        {
            Native.GatherRigError error;
            fixed (byte* bytes = &Spans.First(file))
            {
                IntPtr made = Native.gatherrig_face_read(bytes, (UIntPtr)file.Length, &error);
                return new GatherRigFace(Errors.Own(made, Native.gatherrig_face_destroy, &error));
            }
        }

        /// <summary>Writes a weight from 0 to 1 for each of Morphs.</summary>
        public void GetWeights(GatherFace face, Span<float> weights)
        {
            Errors.CheckLength(weights.Length, Morphs.Count, nameof(weights));
            Native.GatherRigError error;
            fixed (Native.GatherFace* raw = &face.Raw)
            fixed (float* first = weights)
            {
                Errors.Check(Native.gatherrig_face_weights(handle, raw, first, &error), &error);
            }
        }

        /// <summary>For a model whose eyes are bones: turns them in the body, before TryPose.</summary>
        public void TurnEyes(GatherFace face, GatherBodyPose body)
        {
            Native.GatherRigError error;
            fixed (Native.GatherFace* raw = &face.Raw)
            fixed (Native.GatherBodyPose* rawBody = &body.Raw)
            {
                Errors.Check(Native.gatherrig_face_turn_eyes(handle, raw, rawBody, &error), &error);
            }
        }

        public void Dispose() => handle.Dispose();
    }
}
