#nullable enable
using System;
using System.Buffers;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Gatherd
{
    /// <summary>Text on its way to C, outside the garbage collector's heap.</summary>
    internal readonly unsafe struct Utf8 : IDisposable
    {
        public Utf8(string? text)
        {
            Bytes = null;
            if (text == null)
            {
                return;
            }
            if (text.Contains('\0'))
            {
                throw new ArgumentException("Text may not contain the character U+0000.");
            }
            int size = Encoding.UTF8.GetByteCount(text);
            Bytes = (byte*)Marshal.AllocHGlobal(size + 1);
            Bytes[size] = 0;
            fixed (char* characters = text)
            {
                Encoding.UTF8.GetBytes(characters, text.Length, Bytes, size);
            }
        }

        public byte* Bytes { get; }

        public void Dispose() => Marshal.FreeHGlobal((IntPtr)Bytes);

        /// <summary>Gives <c>previous</c> again if the text is the same, and so makes no garbage.</summary>
        public static string Read(byte* text, string? previous = null)
        {
            if (previous != null && Matches(text, previous))
            {
                return previous;
            }
            return text == null ? "" : Encoding.UTF8.GetString(text, Size(text));
        }

        public static string? ReadOrNull(byte* text) => text == null ? null : Read(text);

        public static bool Matches(byte* text, string other)
        {
            int size = text == null ? 0 : Size(text);
            if (size == 0 || size != Encoding.UTF8.GetByteCount(other))
            {
                return size == 0 && other.Length == 0;
            }
            byte[] bytes = ArrayPool<byte>.Shared.Rent(size);
            Encoding.UTF8.GetBytes(other, 0, other.Length, bytes, 0);
            bool matches = new ReadOnlySpan<byte>(text, size).SequenceEqual(bytes.AsSpan(0, size));
            ArrayPool<byte>.Shared.Return(bytes);
            return matches;
        }

        private static int Size(byte* text)
        {
            int size = 0;
            while (text[size] != 0)
            {
                size++;
            }
            return size;
        }
    }

    /// <summary>All that a struct points to, for the length of one call to C.</summary>
    internal sealed unsafe class Scratch : IDisposable
    {
        private readonly List<IntPtr> blocks = new();

        public byte* Text(string? text)
        {
            byte* bytes = new Utf8(text).Bytes;
            blocks.Add((IntPtr)bytes);
            return bytes;
        }

        /// <summary>The caller fills in every element.</summary>
        public T* Array<T>(int count) where T : unmanaged
        {
            IntPtr block = Marshal.AllocHGlobal(checked(sizeof(T) * count));
            blocks.Add(block);
            return (T*)block;
        }

        public void Dispose() => blocks.ForEach(Marshal.FreeHGlobal);
    }

    internal static class Spans
    {
        /// <summary>
        /// What to pin. In Debian's Mono, a ReadOnlySpan's own way to that, and its indexer, have other
        /// signatures than in .NET Standard, and so are not found at run time.
        /// </summary>
        public static ref T First<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);
    }
}
