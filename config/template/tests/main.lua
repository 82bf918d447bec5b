-- `gatherd --content . --test` runs each test in a new world. types/test.lua lists what they can do.

test("only the first visit gives coins", function(world)
  world:join("Ann"):leave()
  expect(world:join("Ann"):count("coins"), 5)
end)

test("three apples pay for a hat", function(world)
  local ann = world:join("Ann")
  expect(ann:refused("call", { name = "buyHat" }).reason, "notHeld")

  ann:gather("apple_tree", 3)
  expect(ann:call("sellApples"), { coins = 11 })
  expect(ann:call("buyHat"), { hats = 1 })
  expect(world:command("/Picked Ann").result, "Ann has picked 3.")
end)
