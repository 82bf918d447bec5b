std = "lua54"
read_globals = { "gather", "test", "expect" }
files["server/tester/prelude.lua"] = { globals = { "test", "expect" } }
files["config/template/types"] = { globals = { "gather", "test", "expect" }, ignore = { "21", "24" } }
