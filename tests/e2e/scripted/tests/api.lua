local function run(player, ...)
  return player:call("run", { ... })
end

local function fails(world, player, step, part)
  expect(player:refused("call", { name = "run", args = { step } }).reason, "scriptFailed")
  local errors = world:errors()
  assert(errors:find(part, 1, true) and errors:find("^scripts/cases.lua:%d+: "), errors)
end

local EFFECTS = {
  { ":exchange", { give = { coins = 5 } } },
  { ":addXp", "mining", 100 },
  { ":set", "lap", 3 },
  { "set", "flag", true },
  { ":teleport", { x = 1.5, z = 1.5 } },
  { "spawn", "herb_mint", { x = 1, z = 1 } },
  { "drop", "logs", 1, { x = 1, z = 1 } },
  { ":grant", "laurel_crown" },
  { ":notify", "hello" },
  { "announce", "hello" },
  { "after", 1, "note", 1 },
  { ":send", "topic", 1 },
  { "spawnObject", "brick", { x = 1, z = 1 } },
}
local NEWS = {
  "itemGained", "xpGained", "placed", "resourceEntered", "groundItemEntered", "cosmeticOwned",
  "notice", "chatHeard", "gameMessage", "objectEntered",
}

local function check_effects(world, ann, count)
  world:wait(2)
  for _, kind in ipairs(NEWS) do
    expect({ kind, #ann:received(kind) }, { kind, count })
  end
  expect({ ann:get("lap"), world:get("flag"), world:get("note") }, count == 1 and { 3, true, 1 } or {})
  expect(#run(ann, { "top", "lap" }), count)
end

test("every effect happens with the rest of its run, or not at all", function(world)
  local ann = world:join("Ann")
  for _, kind in ipairs(NEWS) do
    ann:received(kind)
  end
  local failing, tried = { table.unpack(EFFECTS) }, {}
  table.insert(failing, { "refuse", "No.", "myReason" })
  expect(ann:refused("call", { name = "run", args = failing }), { reason = "myReason", message = "No." })
  check_effects(world, ann, 0)

  for i, effect in ipairs(EFFECTS) do
    tried[i] = { try = effect }
  end
  ann:call("run", tried)
  check_effects(world, ann, 0)

  ann:call("run", EFFECTS)
  check_effects(world, ann, 1)
end)

test("a run reads what it has staged", function(world)
  local ann = world:join("Ann")
  expect(run(ann, EFFECTS[1], { ":count", "coins" }), 5)
  expect(run(ann, EFFECTS[2], { ":level", "mining" }), 2)
  expect(run(ann, { ":xp", "mining" }), 100)
  expect(run(ann, EFFECTS[3], { ":rank", "lap" }), 1)
  expect(run(ann, EFFECTS[5], { ":isIn", "pit" }), true)
  local id = run(ann, EFFECTS[6], EFFECTS[6])
  expect(run(ann, { "despawn", id }), true)
  expect(run(ann, { "despawn", id - 1 }, { "despawn", id - 1 }), false)
end)

test("items pass between players, online or not", function(world)
  local ann = world:join("Ann")
  world:join("Bob"):leave()
  run(ann, { ":exchange", { take = { bait = 10 }, give = { small_net = 1 }, with = "$Bob" } })
  expect(ann:count("small_net"), 2)
  expect(world:join("Bob"):count("bait"), 510)
  local too_many = { { ":exchange", { give = { logs = 99 } } } }
  expect(ann:refused("call", { name = "run", args = too_many }).reason, "bagFull")
end)

test("equal scores share a rank, and the lowest can be the best", function(world)
  local ann
  for name, lap in pairs { Ann = 9.5, Bob = 8, Cy = 9.5 } do
    ann = world:join(name)
    run(ann, { ":set", "lap", 100 }, { ":set", "lap", lap })
  end
  expect(run(ann, { "top", "lap" }), {
    { player = { name = "Bob" }, rank = 1, score = 8 },
    { player = { name = "Ann" }, rank = 2, score = 9.5 },
    { player = { name = "Cy" }, rank = 2, score = 9.5 },
  })
end)

test("timers are replaced and cancelled by name", function(world)
  local ann = world:join("Ann")
  run(ann, { "after", 5, "note:a", 1 }, { "after", 20, "note:a", 2 }, { ":after", 5, "note:b", 3 })
  expect(run(ann, { "after", 5, "note:c", 4 }, { "cancel", "note:c" }), true)
  world:wait(10)
  expect({ a = world:get("note:a") or 0, b = world:get("note:b") }, { a = 0, b = 3 })
  world:wait(15)
  expect({ world:get("note:a"), world:get("beats"), world:get("note:c") }, { 2, 2 })
end)

test("scripts hear what players do", function(world)
  local ann, bob = world:join("Ann"), world:join("Bob")
  local function heard(name, expected)
    expect(ann:call("heard", name), expected)
  end
  heard("joined", { { player = { name = "Ann" } }, { player = { name = "Bob" } } })
  heard("enteredSpace", { { space = "world" }, { space = "world" } })
  ann:request("chat", { text = "hi" })
  heard("chat", { { text = "hi" } })
  run(ann, EFFECTS[2])
  heard("levelGained", { { skill = "mining", level = 2 } })

  ann:request("dropItem", { itemId = "bait", quantity = 3 })
  bob:request("pickUpItem", bob:find("bait"))
  heard("dropped", { { itemId = "bait", quantity = 3, player = { name = "Ann" } } })
  heard("pickedUp", { { player = { name = "Bob" }, other = { name = "Ann" } } })

  ann:request("tradeRequest", { playerId = bob.id })
  bob:request("tradeRequest", { playerId = ann.id })
  ann:request("tradeOffer", { items = { { itemId = "bait", quantity = 2 } } })
  world:wait(5)
  local revision = table.remove(bob:received("tradeUpdated")).revision
  ann:request("tradeAccept", { revision = revision })
  bob:request("tradeAccept", { revision = revision })
  heard("traded", { { quantity = 2, player = { name = "Bob" }, other = { name = "Ann" } } })

  local stall = ann:find("Market stall")
  ann:walk(stall)
  ann:request("shopSell", { fixtureId = stall.fixtureId, itemId = "bronze_sword" })
  ann:request("shopBuy", { fixtureId = stall.fixtureId, itemId = "hammer" })
  heard("sold", { { itemId = "bronze_sword" } })
  heard("bought", { { itemId = "hammer", quantity = 1 } })

  run(ann, { ":exchange", { give = { copper_ore = 1, tin_ore = 1 } } })
  ann:walk(ann:find("Furnace"))
  ann:request("craft", { recipeId = "smelting/bronze_bar" })
  world:wait(10)
  heard("crafted", { { itemId = "bronze_bar", recipeId = "smelting/bronze_bar" } })
  ann:gather("herb_mint")
  heard("gathered", { { itemId = "mint", kind = "herb_mint" } })
  bob:leave()
  heard("left", { { player = { name = "Bob" } } })
end)

test("scripts share messages and objects", function(world)
  local ann = world:join("Ann")
  ann:request("gameMessage", { topic = "t", data = { 1 }, to = "server", reliable = true })
  expect(ann:call("heard", "gameMessage"), { { topic = "t", data = { 1 } } })
  run(ann, { "send", "far", 1, { near = { x = 90, z = 0 }, range = 5 } }, { "send", "all", 2 })
  expect(ann:received("gameMessage"), { { topic = "all", data = 2 } })

  local id = run(ann, { "spawnObject", "brick", { x = 1, z = 0 } })
  ann:request("grabObject", { objectId = id })
  expect(run(ann, { "objects", "brick" }), { { objectId = id, owner = { name = "Ann" } } })
  run(ann, { "placeObject", id, { x = 3, z = 0 } })
  expect(ann:call("heard", "objectGrabbed"), { { kind = "brick" } })
  expect(ann:call("heard", "objectReleased"), { { position = { x = 3 } } })
  run(ann, { "removeObject", id })
  expect(run(ann, { "objects", "brick" }), {})
end)

test("scripts seat players on the stage and in parties", function(world)
  local ann = world:join("Ann")
  run(ann, { ":setStage", true }, { ":setParty", "red" }, { try = { ":setParty", "blue" } })
  expect(world:command("/Voice").players, { { onStage = true, party = "red" } })
end)

test("standing on the border of a region does not flicker", function(world)
  local ann = world:join("Ann")
  for _, x in ipairs { 1.05, 0.9, 1.05, 0.9, 0.5 } do
    ann:walk { x = x, z = 1.5 }
  end
  expect(#ann:call("heard", "enteredRegion"), 1)
  expect(#ann:call("heard", "leftRegion"), 1)
end)

test("events that cause each other come to an end", function(world)
  run(world:join("Ann"), { ":teleport", { x = 50, z = 50 } })
  assert(world:errors():find("keep causing"))
end)

test("a veto refuses, and so does one that fails", function(world)
  local ann = world:join("Ann")
  expect(ann:refused("resourceGather", ann:find("herb_sage")).message, "Not sage.")
  expect(ann:refused("chat", { text = "change" }).reason, "scriptFailed")
  assert(world:errors():find("cannot change"))
end)

test("a command gets its words", function(world)
  expect(world:command("/echo 'a b' c  d").result, { "a b", "c  d" })
  expect(pcall(world.command, world, "/Echo"), false)
end)

test("mistakes are named", function(world)
  local ann = world:join("Ann")
  fails(world, ann, { ":exchange", { giev = { coins = 1 } } }, 'did you mean "give"')
  fails(world, ann, { ":exchange", { give = { coin = 1 } } }, 'did you mean "coins"')
  fails(world, ann, { ":exchange", { take = { coins = -1 } } }, "whole number")
  fails(world, ann, { ":exchange", { give = { coins = 1.5 } } }, "whole number")
  fails(world, ann, { ":teleport", { x = 1e5, z = 0 } }, "outside the bounds")
  fails(world, ann, { ":set", "lap", "fast" }, "number expected")
  fails(world, ann, { ":set", "big", ("x"):rep(1100) }, "over 1023 bytes")
  fails(world, ann, { "after", 1, "nope" }, "no gather.timer")
  fails(world, ann, { "region", "late", { radius = 1 } }, "top level")
  fails(world, ann, { "emit", "won", { name = "Ann" } }, "of its own")
end)
