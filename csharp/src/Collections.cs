#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Gatherd
{
    /// <summary>Lets <c>foreach</c> go through this library's lists with no garbage.</summary>
    public struct GatherEnumerator<T> : IEnumerator<T>
    {
        private readonly GatherCollection<T> collection;
        private int index;
        private T current;

        internal GatherEnumerator(GatherCollection<T> collection) =>
            (this.collection, index, current) = (collection, 0, default!);

        public readonly T Current => current;

        readonly object? IEnumerator.Current => current;

        public bool MoveNext() => collection.TryGet(index++, out current);

        public void Reset() => index = 0;

        public readonly void Dispose()
        {
        }
    }

    /// <summary>A poll may change one, so copy it, as with ToArray, to go through it across an await.</summary>
    public abstract class GatherCollection<T> : IReadOnlyCollection<T>
    {
        private protected GatherCollection()
        {
        }

        public abstract int Count { get; }

        public GatherEnumerator<T> GetEnumerator() => new(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        internal abstract bool TryGet(int index, out T item);
    }

    /// <summary>A list that is refilled in place each time that its property is read.</summary>
    public sealed class GatherList<T> : GatherCollection<T>, IReadOnlyList<T>
    {
        private readonly List<T> items = new();

        internal GatherList()
        {
        }

        public override int Count => items.Count;

        public T this[int index] => items[index];

        internal override bool TryGet(int index, out T item)
        {
            item = index < items.Count ? items[index] : default!;
            return index < items.Count;
        }

        internal void Set(int index, T item) => items[index] = item;

        internal void Resize(int count)
        {
            while (items.Count < count)
            {
                items.Add(default!);
            }
            items.RemoveRange(count, items.Count - count);
        }
    }

    /// <summary>All of one kind that is in range. Their order holds until the next poll.</summary>
    public sealed unsafe class GatherTable<T> : GatherCollection<T> where T : GatherEntity
    {
        private readonly GatherClient client;
        private readonly Func<T> make;
        private readonly Func<NativeHandle, uint> count;
        private readonly Func<NativeHandle, uint, uint> idAt;
        private readonly LookUp lookUp;
        private readonly Dictionary<uint, T> known = new();
        private T[] listed = Array.Empty<T>();
        private int listedCount;
        private T? leaving;

        internal GatherTable(GatherClient client, Func<T> make, Func<NativeHandle, uint> count,
            Func<NativeHandle, uint, uint> idAt, LookUp lookUp) =>
            (this.client, this.make, this.count, this.idAt, this.lookUp) = (client, make, count, idAt, lookUp);

        internal delegate void* LookUp(NativeHandle client, uint id);

        public override int Count => (int)count(client.Handle);

        /// <summary>Null if it is not in range.</summary>
        public T? Find(uint id)
        {
            void* raw = lookUp(client.Handle, id);
            if (raw == null)
            {
                return null;
            }
            return known.TryGetValue(id, out T? found) ? found : Adopt(id, raw);
        }

        internal override bool TryGet(int index, out T item)
        {
            // Those in range are the same as before unless one has left, or there are more. During a
            // poll, a Left event may be still to come.
            if (index == 0 && (client.IsPolling || listedCount != Count || HasOneLeft()))
            {
                Relist();
            }
            item = index < listedCount ? listed[index] : null!;
            return index < listedCount;
        }

        /// <summary>An event has a copy, for what has left again by the end of the same poll.</summary>
        internal T Adopt(uint id, void* raw)
        {
            if (!known.TryGetValue(id, out T? found))
            {
                known[id] = found = make();
                found.Id = id;
            }
            return found.Of<T>(client, raw);
        }

        /// <summary>Freezes it, for its Left event. Forget follows that.</summary>
        internal void Leave(uint id, void* raw)
        {
            leaving = Adopt(id, raw);
            leaving.IsGone = true;
        }

        internal void Forget()
        {
            known.Remove(leaving!.Id);
            leaving = null;
        }

        // This also fetches them all into the cache at once, where the game's loop would wait for each.
        private bool HasOneLeft()
        {
            bool isOneGone = false;
            for (int i = 0; i < listedCount; i++)
            {
                isOneGone |= listed[i].IsGone;
            }
            return isOneGone;
        }

        private void Relist()
        {
            listedCount = Count;
            if (listed.Length < listedCount)
            {
                listed = new T[2 * listedCount];
            }
            for (int i = 0; i < listedCount; i++)
            {
                listed[i] = Find(idAt(client.Handle, (uint)i))!;
            }
        }
    }

    /// <summary>One table of the world's content.</summary>
    public sealed unsafe class GatherCatalog<T> : GatherCollection<T> where T : GatherEntry
    {
        private readonly GatherClient client;
        private readonly GatherTable table;
        private readonly Func<T> make;
        private readonly Dictionary<string, T> byId = new();
        private readonly Dictionary<uint, T> byNumber = new();

        internal GatherCatalog(GatherClient client, GatherTable table, Func<T> make) =>
            (this.client, this.table, this.make) = (client, table, make);

        public override int Count => (int)Native.gather_catalog_count(client.Handle, table);

        public T this[string id] => Find(id) ?? throw new KeyNotFoundException(Lacks(id));

        /// <summary>Null if the world has none by this id.</summary>
        public T? Find(string id) => Find(Native.gather_catalog_find(client.Handle, table, id));

        /// <summary>Null for 0, and for a number that this connection does not have.</summary>
        public T? Find(uint number)
        {
            if (number == 0 || number > Count)
            {
                return null;
            }
            if (byNumber.TryGetValue(number, out T? found) && found.Number == number)
            {
                return found;
            }
            string id = Utf8.Read(Native.gather_catalog_id(client.Handle, table, number));
            if (!byId.TryGetValue(id, out found))
            {
                byId[id] = found = make();
                found.Open(client, table, id);
            }
            return byNumber[number] = found;
        }

        internal override bool TryGet(int index, out T item) => (item = Find((uint)index + 1)!) != null;

        /// <summary>For a request. Until the catalog is there, no id can be called a mistake.</summary>
        internal uint NumberOf(string id)
        {
            uint number = Native.gather_catalog_find(client.Handle, table, id);
            return number != 0 || client.State != GatherState.Synced ? number : throw new ArgumentException(Lacks(id));
        }

        private string Lacks(string id) => $"The catalog's {table} have no \"{id}\".";
    }
}
