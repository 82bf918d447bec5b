#nullable enable
using System;
using System.Globalization;
using System.Linq;

namespace Gatherd
{
    /// <summary>A player's secret key, which is their account, or a player's or server's public key.</summary>
    public sealed unsafe class GatherKey : IEquatable<GatherKey>
    {
        private const int Size = GatherConstants.KeySize;
        private readonly byte[] bytes;

        public GatherKey(ReadOnlySpan<byte> bytes)
        {
            Errors.CheckLength(bytes.Length, Size, nameof(bytes));
            this.bytes = bytes.ToArray();
        }

        public ReadOnlySpan<byte> Bytes => bytes;

        /// <summary>Draws a new secret key. Store it as you would a password.</summary>
        public static GatherKey Make()
        {
            byte* made = stackalloc byte[Size];
            Errors.Check(Native.gather_make_key(made));
            return Read(made, null);
        }

        /// <summary>Reads 64 hexadecimal digits, as ToHex and the server's log give them.</summary>
        public static GatherKey Parse(string hex)
        {
            hex = hex.Trim();
            if (hex.Length != 2 * Size || !hex.All(Uri.IsHexDigit))
            {
                throw new FormatException($"A key is {2 * Size} hexadecimal digits.");
            }
            Span<byte> parsed = stackalloc byte[Size];
            for (int i = 0; i < Size; i++)
            {
                parsed[i] = byte.Parse(hex.AsSpan(2 * i, 2), NumberStyles.HexNumber, CultureInfo.InvariantCulture);
            }
            return new GatherKey(parsed);
        }

        /// <summary>ToString does not give this, so that no secret gets into a log by accident.</summary>
        public string ToHex() => string.Concat(bytes.Select(one => one.ToString("x2", CultureInfo.InvariantCulture)));

        /// <summary>The public half of a secret key, by which a server knows the player.</summary>
        public GatherKey ToPublic()
        {
            byte* half = stackalloc byte[Size];
            fixed (byte* secret = bytes)
            {
                Native.gather_public_key(secret, half);
            }
            return Read(half, null);
        }

        public bool Equals(GatherKey? other) => other != null && Bytes.SequenceEqual(other.Bytes);

        public override bool Equals(object? obj) => Equals(obj as GatherKey);

        public override int GetHashCode() => BitConverter.ToInt32(bytes, 0);

        internal static GatherKey Read(byte* raw, GatherKey? previous)
        {
            var given = new ReadOnlySpan<byte>(raw, Size);
            return previous != null && given.SequenceEqual(previous.Bytes) ? previous : new GatherKey(given);
        }
    }
}
