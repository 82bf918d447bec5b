using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;

namespace Gatherd.Tests
{
    /// <summary>
    /// Runs each public method of each class whose name ends in Tests, or those with an argument in
    /// their name. It stands in for a test framework, which would need a package registry.
    /// </summary>
    internal static class Runner
    {
        private static int Main(string[] words)
        {
            MethodInfo[] tests = typeof(Runner).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => words.All(word => test.Name.Contains(word, StringComparison.Ordinal)))
                .ToArray();
            int failures = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Length - failures} passed, {failures} failed");
            return failures == 0 && tests.Length > 0 ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            using World? world = test.GetParameters().Length > 0 ? new World() : null;
            try
            {
                test.Invoke(null, world == null ? null : new object[] { world });
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
                return false;
            }
        }
    }

    internal static class Check
    {
        /// <summary>One of the files that test_packages.py has made.</summary>
        public static byte[] Fixture(string name) => File.ReadAllBytes(FixturePath(name));

        public static string FixturePath(string name) =>
            Path.Combine(Environment.GetEnvironmentVariable("GATHER_FIXTURES")!, name);

        public static void True(bool condition, string what)
        {
            if (!condition)
            {
                throw new InvalidOperationException($"Expected {what}.");
            }
        }

        public static void Equal<T>(T found, T wanted) =>
            True(EqualityComparer<T>.Default.Equals(found, wanted), $"{wanted}, and not {found}");

        public static void Near(Vector3 found, Vector3 wanted, float within = 0.01f) =>
            True(Vector3.Distance(found, wanted) <= within, $"{wanted}, and not {found}");

        public static void Near(Quaternion found, Quaternion wanted) =>
            True(Math.Abs(Quaternion.Dot(found, wanted)) > 0.9995f, $"{wanted}, and not {found}");

        public static void Near(Matrix4x4 found, Matrix4x4 wanted)
        {
            foreach (Vector3 point in new[] { Vector3.Zero, Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ })
            {
                Near(Vector3.Transform(point, found), Vector3.Transform(point, wanted), 0.001f);
            }
        }

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"Expected a {typeof(T).Name}.");
        }

        public static void CollectGarbage()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }
}
