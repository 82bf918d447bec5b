local DAY = 86400

test("there is one reward a day, also after logging in again", function(world)
  local ann = world:join("Ann")
  expect(ann:call("claimDaily"), { shells = 5, streak = 1 })
  ann:leave()
  ann = world:join("Ann")
  expect(ann:refused("call", { name = "claimDaily" }).reason, "claimed")
  expect(ann:count("shells"), 5)
end)

test("a streak grows, and a missed day ends it", function(world)
  local ann = world:join("Ann")
  ann:call("claimDaily")
  world:wait(DAY)
  expect(ann:call("claimDaily"), { shells = 10, streak = 2 })
  world:wait(2 * DAY)
  expect(ann:call("claimDaily"), { shells = 5, streak = 1 })
end)
