using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Gatherd.Tests
{
    /// <summary>A real gatherd on loopback, and the clients that have joined it.</summary>
    internal sealed class World : IDisposable
    {
        // Only a failure waits this long.
        private const int PatienceMs = 60_000;

        private readonly string folder = Path.Combine(Path.GetTempPath(), $"gatherd-{Path.GetRandomFileName()}");
        private readonly List<GatherClient> clients = new();
        private readonly string[] options;
        private Process server = null!;
        private string port = "0";

        public World(params string[] options)
        {
            this.options = options;
            Start();
        }

        public GatherKey Key { get; private set; } = null!;

        public void Start()
        {
            server = Run("gatherd", options.Concat(new[]
            {
                "--data-dir", folder, "--content", Check.FixturePath("content"),
                "--set", $"GameServer:uPort={port}", "--set", "Gameplay:uTickMs=20",
            }).ToArray());
            string log = "";
            Match ready;
            do
            {
                log += (server.StandardError.ReadLine() ?? throw new IOException($"gatherd did not start: {log}")) + "\n";
                ready = Regex.Match(log, @"public key is (\w+).*listening on 127.0.0.1:(\d+)", RegexOptions.Singleline);
            }
            while (!ready.Success);
            (Key, port) = (GatherKey.Parse(ready.Groups[1].Value), ready.Groups[2].Value);
            _ = server.StandardError.ReadToEndAsync();
        }

        public void Kill()
        {
            server.Kill();
            server.WaitForExit();
            server.Dispose();
        }

        /// <summary>The JSON answer of a console command.</summary>
        public string Ask(string command)
        {
            using Process asking = Run("gatherctl", new[] { "--data-dir", folder, "--json" }.Concat(command.Split(' ')).ToArray());
            string answer = asking.StandardOutput.ReadToEnd() + asking.StandardError.ReadToEnd();
            asking.WaitForExit();
            Check.True(asking.ExitCode == 0, $"{command} to work: {answer}");
            return answer;
        }

        public GatherClientOptions Options(string name, GatherRigAxes axes = GatherRigAxes.Gltf) =>
            new($"127.0.0.1:{port}", name, GatherKey.Make()) { Axes = axes };

        /// <summary>A client that has yet to be polled.</summary>
        public GatherClient Add(GatherClientOptions options)
        {
            clients.Add(new GatherClient(options));
            return clients[^1];
        }

        public GatherClient Join(GatherClientOptions options)
        {
            GatherClient client = Add(options);
            Wait(client.JoinAsync());
            return client;
        }

        public GatherClient Join(string name, GatherRigAxes axes = GatherRigAxes.Gltf) => Join(Options(name, axes));

        /// <summary>Puts a player at a place in glTF's axes, and waits until they know.</summary>
        public void Teleport(GatherClient client, string place)
        {
            bool isThere = false;
            client.Placed += _ => isThere = true;
            Ask($"/Teleport {client.Self!.Name} {place}");
            Until(() => isThere);
        }

        /// <summary>Polls every client, and then looks, until what it sees is true.</summary>
        public void Until(Func<bool> look)
        {
            for (var clock = Stopwatch.StartNew(); !look(); Thread.Sleep(2))
            {
                Check.True(clock.ElapsedMilliseconds < PatienceMs, "it to happen in time");
                clients.Where(client => client.State != GatherState.Closed).ToList().ForEach(client => client.Poll());
            }
        }

        public void Wait(Task task)
        {
            Until(() => task.IsCompleted);
            task.GetAwaiter().GetResult();
        }

        public T Wait<T>(Task<T> task)
        {
            Wait((Task)task);
            return task.Result;
        }

        public string Refusal(Task task) => Check.Throws<GatherException>(() => Wait(task)).Reason;

        public void Dispose()
        {
            clients.ForEach(client => client.Dispose());
            Kill();
            Directory.Delete(folder, true);
        }

        private static Process Run(string program, params string[] arguments)
        {
            string path = Path.Combine(Environment.GetEnvironmentVariable("GATHER_BIN")!, program);
            return Process.Start(new ProcessStartInfo(path, string.Join(" ", arguments.Select(one => $"\"{one}\"")))
            {
                UseShellExecute = false,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            })!;
        }
    }
}
