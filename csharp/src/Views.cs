#nullable enable

namespace Gatherd
{
    /// <summary>
    /// Shows something that libgather owns. Each property reads the present, so a game may keep the
    /// object. Once the thing is gone, its properties stay as they last were.
    /// </summary>
    public abstract unsafe class GatherView
    {
        // The generated code has these two in scope, here as in its constructors.
        private protected GatherClient client = null!;
        private protected Mirror mirror;

        private protected GatherView()
        {
        }

        internal GatherClient Owner => client;

        internal bool IsGone { get; set; }

        /// <summary>Ties it to a client, and copies every field of <c>raw</c>, unless that is null.</summary>
        internal T Of<T>(GatherClient owner, void* raw) where T : GatherView
        {
            client = owner;
            mirror = owner.Mirror;
            if (raw != null)
            {
                Load(raw);
            }
            return (T)this;
        }

        internal void* Find() => IsGone || client.IsDisposed ? null : LookUp();

        private protected virtual void* LookUp() => null;

        private protected virtual void Load(void* raw)
        {
        }
    }

    /// <summary>Something in range. It is the same object from its Entered event to its Left event.</summary>
    public abstract unsafe class GatherEntity : GatherView
    {
        private protected GatherEntity()
        {
        }

        public uint Id { get; internal set; }

        public bool IsInRange => Find() != null;
    }

    /// <summary>An entry of the catalog. It follows its id through reloads and reconnections.</summary>
    public abstract unsafe class GatherEntry : GatherView
    {
        private GatherTable table;
        private uint number;

        private protected GatherEntry()
        {
        }

        /// <summary>As the content has it, such as "bronze_sword".</summary>
        public string Id { get; private set; } = "";

        /// <summary>What this connection calls it, or 0 if it has no such entry.</summary>
        public uint Number
        {
            get
            {
                if (!client.IsDisposed && !Utf8.Matches(Native.gather_catalog_id(client.Handle, table, number), Id))
                {
                    number = Native.gather_catalog_find(client.Handle, table, Id);
                }
                return number;
            }
        }

        public override string ToString() => Id;

        internal void Open(GatherClient owner, GatherTable itsTable, string id)
        {
            (client, table, Id) = (owner, itsTable, id);
            Of<GatherEntry>(owner, Find());
        }
    }

    /// <summary>An equipment slot, such as "weapon".</summary>
    public sealed class GatherSlot : GatherEntry
    {
        internal GatherSlot()
        {
        }
    }
}
