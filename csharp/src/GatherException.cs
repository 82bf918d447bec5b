#nullable enable
using System;

namespace Gatherd
{
    /// <summary>A request was refused, a connection ended, or libgatherrig could not do as asked.</summary>
    public sealed class GatherException : Exception
    {
        internal GatherException(string reason, string message) : base(message) => Reason = reason;

        /// <summary>
        /// A stable word: the server's reason, or <c>notJoined</c> or <c>busy</c> if nothing was sent,
        /// <c>disconnected</c> if no answer came, <c>system</c>, <c>memory</c> or <c>rig</c>.
        /// </summary>
        public string Reason { get; }
    }

    /// <summary>Turns the failures of C into exceptions.</summary>
    internal static unsafe class Errors
    {
        public static Exception Of(GatherResult result)
        {
            string text = Utf8.Read(Native.gather_result_text(result));
            text = char.ToUpperInvariant(text[0]) + text[1..] + ".";
            return result switch
            {
                GatherResult.ErrorInvalid => new ArgumentException(text),
                GatherResult.ErrorNotJoined => new GatherException("notJoined", text),
                GatherResult.ErrorBusy => new GatherException("busy", text),
                GatherResult.ErrorMemory => new GatherException("memory", text),
                _ => new GatherException("system", text),
            };
        }

        public static void Check(GatherResult result)
        {
            if (result != GatherResult.Ok)
            {
                throw Of(result);
            }
        }

        /// <summary>For what a game sends in every frame, also while the client is away.</summary>
        public static bool WasSent(GatherResult result) => result switch
        {
            GatherResult.Ok => true,
            GatherResult.Skipped or GatherResult.ErrorNotJoined or GatherResult.ErrorBusy => false,
            _ => throw Of(result),
        };

        public static void Check(bool isDone, Native.GatherRigError* error)
        {
            if (!isDone)
            {
                throw new GatherException("rig", Utf8.Read(error->message));
            }
        }

        public static NativeHandle Own(IntPtr made, Action<IntPtr> destroy, Native.GatherRigError* error)
        {
            Check(made != IntPtr.Zero, error);
            return new NativeHandle(made, destroy);
        }

        /// <summary>C takes a length on trust.</summary>
        public static void CheckLength(int length, int wanted, string name)
        {
            if (length != wanted)
            {
                throw new ArgumentException($"It has {length} elements, and needs {wanted}.", name);
            }
        }
    }
}
