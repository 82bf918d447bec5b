local BARREL = { x = -10, y = 0, z = 8 }

-- Plays the part of the thrower's game, which moves the ball until it rests.
local function throw(world, player, to)
  local ball = player:find("ball")
  player:walk(ball)
  player:request("grabObject", { objectId = ball.objectId })
  player:request("throwObject", { objectId = ball.objectId })
  world:wait(1)
  player:request("moveObject", { objectId = ball.objectId, position = to })
  player:request("releaseObject", { objectId = ball.objectId })
end

test("hits are ranked, and misses do not count", function(world)
  local ann, bob, cy = world:join("Ann"), world:join("Bob"), world:join("Cy")
  throw(world, ann, BARREL)
  throw(world, bob, BARREL)
  throw(world, bob, BARREL)
  throw(world, cy, { x = -7, y = 0, z = 3 })
  bob:leave()
  expect(ann:call("leaderboard"), {
    top = { { rank = 1, name = "Bob", hits = 2 }, { rank = 2, name = "Ann", hits = 1 } },
    ownRank = 2,
  })
  expect(cy:call("leaderboard").ownRank, nil)
end)
