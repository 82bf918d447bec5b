#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Gatherd
{
    /// <summary>Owns one object of a C library, and keeps alive those that it points to.</summary>
    internal sealed class NativeHandle : SafeHandle
    {
        private readonly Action<IntPtr>? destroy;
        private readonly List<NativeHandle> kept = new();

        /// <summary>With no <c>destroy</c>, the object is part of one that it keeps.</summary>
        public NativeHandle(IntPtr pointer, Action<IntPtr>? destroy) : base(IntPtr.Zero, true)
        {
            SetHandle(pointer);
            this.destroy = destroy;
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Keep the handle alive for as long as this is in use.</summary>
        public IntPtr Pointer => IsClosed ? throw new ObjectDisposedException(null) : handle;

        /// <summary>Puts off the other's destruction until this one's, or until it is dropped.</summary>
        public void Keep(NativeHandle other)
        {
            other.Hold();
            kept.Add(other);
        }

        public void Drop(NativeHandle other)
        {
            kept.Remove(other);
            other.DangerousRelease();
        }

        /// <summary>Puts off its destruction until DangerousRelease.</summary>
        public void Hold()
        {
            bool isHeld = false;
            DangerousAddRef(ref isHeld);
        }

        protected override bool ReleaseHandle()
        {
            destroy?.Invoke(handle);
            foreach (NativeHandle other in kept)
            {
                other.DangerousRelease();
            }
            return true;
        }
    }
}
