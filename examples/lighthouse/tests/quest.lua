local KEEPER = { x = -5, z = -5 }

local function try_door(player)
  local door = player:find("Tower door")
  player:walk(door)
  return "useDoor", { fixtureId = door.fixtureId }
end

test("the tower is locked to a newcomer", function(world)
  local ann = world:join("Ann")
  expect(ann:refused(try_door(ann)).reason, "locked")
  expect(ann:position().space, "island")
  expect(ann:refused("call", { name = "lightLamp" }).reason, "tooFar")
end)

test("too little wood changes nothing", function(world)
  local ann = world:join("Ann")
  ann:gather("wrack", 2)
  ann:walk(KEEPER)
  ann:received("notice")
  expect(ann:refused("call", { name = "giveWood" }).reason, "notHeld")
  expect(ann:get("quest"), "wood")
  expect(ann:count("driftwood"), 2)
  expect(ann:received("notice"), {})
end)

test("the quest pays once, and the lamp burns for ten minutes", function(world)
  local ann, bob = world:join("Ann"), world:join("Bob")
  ann:walk(KEEPER)
  ann:gather("wrack", 3)
  ann:walk(KEEPER)
  ann:call("giveWood")
  expect(ann:count("brass_key"), 1)

  ann:request(try_door(ann))
  ann:call("lightLamp")
  ann:call("lightLamp")
  expect(ann:get("quest"), "done")
  expect(ann:count("shells"), 50)
  expect(bob:received("chatHeard"), { { text = "Ann has lit the lamp." } })

  world:wait(590)
  expect(world:get("lit"), true)
  world:wait(20)
  expect(world:get("lit"), false)

  world:command("/ResetQuest Ann")
  expect(ann:get("quest"), nil)
end)
