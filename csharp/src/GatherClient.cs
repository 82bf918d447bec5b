#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Threading.Tasks;

namespace Gatherd
{
    /// <summary>
    /// One player in a gatherd world. Call Poll in every frame: events are raised and tasks end inside
    /// it, and nowhere else. Use a client from one thread at a time.
    /// </summary>
    public sealed unsafe partial class GatherClient : IDisposable
    {
        private readonly NativeHandle handle;
        private readonly Dictionary<uint, TaskCompletionSource<string>> requests = new();
        private readonly GatherList<GatherStack> bag = new(), bank = new();
        private readonly List<Exception> thrown = new();
        private TaskCompletionSource<bool>? joining, leaving;
        private GatherException? ending;
        private uint lastRequestId;

        /// <summary>It starts to connect at the first Poll, so subscribe to its events before that.</summary>
        public GatherClient(GatherClientOptions options)
        {
            Mirror = new Mirror(options.Axes);
            announcedBody = new GatherBodyPose(options.Axes);
            announcedHands = new GatherHandPose(options.Axes);
            handle = options.Create();
            Slots = new GatherCatalog<GatherSlot>(this, GatherTable.Slots, () => new GatherSlot());
            MakeViews();
        }

        /// <summary>The release of libgather that is running, such as "1.0.0".</summary>
        public static string Version => Utf8.Read(Native.gather_version());

        public GatherState State => IsDisposed ? GatherState.Closed : Session.State;

        /// <summary>The player at this end, who is not listed in Players. Null unless joined.</summary>
        public GatherPlayer? Self
        {
            get
            {
                Native.GatherPlayer* raw = Native.gather_self(Handle);
                return raw == null ? null : Players.Adopt(raw->id, raw);
            }
        }

        public GatherCatalog<GatherSlot> Slots { get; }

        /// <summary>Every place in the bag, in order. An empty one has no Item.</summary>
        public GatherList<GatherStack> Bag
        {
            get
            {
                uint count;
                Native.GatherStack* stacks = Native.gather_bag(Handle, &count);
                return Refill(bag, stacks, count);
            }
        }

        /// <summary>One stack for each item in the bank.</summary>
        public GatherList<GatherStack> Bank
        {
            get
            {
                uint count;
                Native.GatherStack* stacks = Native.gather_bank(Handle, &count);
                return Refill(bank, stacks, count);
            }
        }

        /// <summary>What the player is making, or null.</summary>
        public GatherRecipe? Crafting => Recipes.Find(Native.gather_crafting(Handle));

        public GatherStats Stats
        {
            get
            {
                var raw = new Native.GatherStats { size = (uint)sizeof(Native.GatherStats) };
                Native.gather_stats(Handle, &raw);
                return new GatherStats(&raw, Mirror);
            }
        }

        /// <summary>The client's clock, which never steps.</summary>
        public ulong NowUs => Native.gather_now_us(Handle);

        /// <summary>The server's pose clock, as well as it is known. It wraps.</summary>
        public uint ServerTimeMs => Native.gather_server_time_ms(Handle);

        /// <summary>For a program with no frames: poll after this long, or when a socket is readable.</summary>
        public int TimeoutMs => (int)Native.gather_timeout_ms(Handle);

        internal Mirror Mirror { get; }

        internal bool IsDisposed { get; private set; }

        internal bool IsPolling { get; private set; }

        internal NativeHandle Handle => IsDisposed ? throw new ObjectDisposedException(nameof(GatherClient)) : handle;

        /// <summary>The system's handles of its sockets, to wait on. The client owns them.</summary>
        public IntPtr[] GetSockets()
        {
            IntPtr* sockets = stackalloc IntPtr[GatherConstants.SocketsMax];
            return new Span<IntPtr>(sockets, (int)Native.gather_sockets(Handle, sockets)).ToArray();
        }

        /// <summary>Replaces the ticket for every later login. Null removes it.</summary>
        public void SetTicket(string? ticket) => Errors.Check(Native.gather_set_ticket(Handle, ticket));

        /// <summary>
        /// Ends once the catalog, the player's items and all in range have arrived, or at once if they
        /// have. It fails with the reason if the client closes first.
        /// </summary>
        public Task JoinAsync()
        {
            if (ending != null)
            {
                return Task.FromException(ending);
            }
            return Session.State == GatherState.Synced ? Task.CompletedTask : (joining ??= new()).Task;
        }

        /// <summary>Leaves, after the requests already made. Poll on until it ends.</summary>
        public Task LeaveAsync()
        {
            Native.gather_leave(Handle);
            return ending != null ? Task.CompletedTask : (leaving ??= new()).Task;
        }

        /// <summary>
        /// Takes in what has arrived, sends what is due, and raises the events. If a handler throws,
        /// the other events are still raised, and then Poll throws that exception.
        /// </summary>
        public void Poll()
        {
            if (IsPolling)
            {
                throw new InvalidOperationException("Poll was called from inside Poll.");
            }
            // A handler may dispose of the client while its event is still being read.
            Handle.Hold();
            IsPolling = true;
            try
            {
                Native.gather_poll(handle);
                Voice?.Update();
                RaiseEvents();
                RaiseVoiceFrames();
            }
            finally
            {
                IsPolling = false;
                handle.DangerousRelease();
            }
            Rethrow();
        }

        /// <summary>
        /// Frees it and its voice at once, and cancels its tasks. Unless it has left, the server is
        /// told by one datagram, which may be lost.
        /// </summary>
        public void Dispose()
        {
            Voice?.Dispose();
            IsDisposed = true;
            handle.Dispose();
            ending ??= new GatherException("left", "The client was disposed of.");
            joining?.TrySetCanceled();
            leaving?.TrySetCanceled();
            foreach (TaskCompletionSource<string> request in TakeRequests())
            {
                request.SetCanceled();
            }
        }

        private void RaiseEvents()
        {
            for (uint i = 0; !IsDisposed && i < Native.gather_event_count(handle); i++)
            {
                Native.GatherEvent* raw = Native.gather_event(handle, i);
                try
                {
                    Raise(raw);
                }
                catch (Exception exception)
                {
                    thrown.Add(exception);
                }
                Settle(raw);
            }
        }

        private void Rethrow()
        {
            if (thrown.Count > 0)
            {
                Exception exception = thrown.Count == 1 ? thrown[0] : new AggregateException(thrown);
                thrown.Clear();
                ExceptionDispatchInfo.Throw(exception);
            }
        }

        // What awaits these tasks may run at once, on this thread, and call the client. So each is
        // forgotten before it is ended.
        private void Settle(Native.GatherEvent* raw)
        {
            switch (raw->type)
            {
                case GatherEventType.Synced when State == GatherState.Synced:
                    TaskCompletionSource<bool>? joined = joining;
                    joining = null;
                    joined?.TrySetResult(true);
                    break;
                case GatherEventType.Done or GatherEventType.CallResult when requests.Remove(raw->request_id, out var done):
                    done.SetResult(Utf8.ReadOrNull(raw->json) ?? "null");
                    break;
                case GatherEventType.Refused when requests.Remove(raw->request_id, out var refused):
                    refused.SetException(new GatherException(Utf8.Read(raw->reason), Utf8.Read(raw->text)));
                    break;
                case GatherEventType.Disconnected:
                    SettleEnding(new GatherException(Utf8.Read(raw->reason), Utf8.Read(raw->text)), raw->retry_ms == 0);
                    break;
                default:
                    break;
            }
        }

        private void SettleEnding(GatherException cause, bool isFinal)
        {
            ending = isFinal ? cause : ending;
            foreach (TaskCompletionSource<string> request in TakeRequests())
            {
                request.SetException(new GatherException("disconnected", $"No answer came. {cause.Message}"));
            }
            if (isFinal)
            {
                joining?.TrySetException(cause);
                leaving?.TrySetResult(true);
            }
        }

        private List<TaskCompletionSource<string>> TakeRequests()
        {
            var taken = new List<TaskCompletionSource<string>>(requests.Values);
            requests.Clear();
            return taken;
        }

        /// <summary>Makes one request of C, and gives the task that its answer will end.</summary>
        private Task<string> Request(Func<NativeHandle, GatherResult> send)
        {
            uint id = lastRequestId = (lastRequestId % int.MaxValue) + 1;
            GatherResult result;
            Native.gather_set_request_id(Handle, id);
            try
            {
                result = send(handle);
            }
            finally
            {
                Native.gather_set_request_id(handle, 0);
            }
            if (result == GatherResult.Ok)
            {
                return (requests[id] = new TaskCompletionSource<string>()).Task;
            }
            // While the client is away it knows no ids, so what it cannot send is no mistake of the game's.
            if (result == GatherResult.ErrorInvalid && State == GatherState.Synced)
            {
                throw Errors.Of(result);
            }
            return Task.FromException<string>(Errors.Of(result == GatherResult.ErrorInvalid ? GatherResult.ErrorNotJoined : result));
        }

        private GatherList<GatherStack> Refill(GatherList<GatherStack> list, Native.GatherStack* stacks, uint count)
        {
            list.Resize((int)count);
            for (int i = 0; i < count; i++)
            {
                list.Set(i, new GatherStack(&stacks[i], this));
            }
            return list;
        }
    }
}
