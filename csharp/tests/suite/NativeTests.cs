using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using static Gatherd.Tests.Check;

namespace Gatherd.Tests
{
    internal static class NativeTests
    {
        private const BindingFlags Statics = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        private static Assembly Library => typeof(GatherClient).Assembly;

        private static MethodInfo[] Imports => Library.GetType("Gatherd.Native+Imports")!.GetMethods(Statics)
            .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl)).ToArray();

        public static void EveryValueSizeAndOffsetIsTheCCompilers()
        {
            string[] lines = File.ReadAllLines(FixturePath("layout.txt"));
            True(lines.Length > 500, "all of the headers");
            foreach (string line in lines)
            {
                string[] words = line.Split(' ');
                Type type = Library.GetType(words[0] == "value" ? $"Gatherd.{words[1]}" : $"Gatherd.Native+{words[1]}", true)!;
                long found = words[0] switch
                {
                    "value" => Convert.ToInt64(type.GetField(words[2])!.GetValue(null), CultureInfo.InvariantCulture),
                    "size" => Marshal.SizeOf(type),
                    _ => (long)Marshal.OffsetOf(type, words[2]),
                };
                Equal($"{words[0]} {words[1]} {words[2]} {found}", line);
            }
        }

        public static void TheLibrariesExportEveryFunction()
        {
            True(Imports.Length > 150, "all of the headers");
            Array.ForEach(Imports, Marshal.Prelink);
        }

        // IL2CPP makes no code at run time, and marshals only what it saw at build time.
        public static void CallsToCPassOnlyNumbersPointersAndHandles()
        {
            foreach (MethodInfo import in Imports)
            {
                True(import.GetParameters().Append(import.ReturnParameter).Select(one => one.ParameterType).All(type =>
                    type.IsPrimitive || type.IsEnum || type.IsPointer || type == typeof(void)
                    || type.IsSubclassOf(typeof(SafeHandle))), $"plain types in {import.Name}");
            }
        }

        public static void KeysSurviveTextAndStayOutOfLogs()
        {
            GatherKey key = GatherKey.Make();
            Equal(GatherKey.Parse($" {key.ToHex().ToUpperInvariant()}\r\n"), key);
            True(!key.Equals(GatherKey.Make()) && !key.Equals(key.ToPublic()), "keys to differ");
            True(!key.ToString()!.Contains(key.ToHex(), StringComparison.Ordinal), "no secret in ToString");
            Throws<FormatException>(() => GatherKey.Parse(key.ToHex()[1..]));
            Throws<FormatException>(() => GatherKey.Parse(" 1" + key.ToHex()[2..]));
            Throws<ArgumentException>(() => _ = new GatherKey(new byte[31]));
        }
    }
}
