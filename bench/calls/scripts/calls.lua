-- A world for `gatherbot load --calls N --objects 200`.

local OBJECTS = 200

gather.rpc("exchange", function(player)
  player:exchange { take = { coins = 1 }, give = { token = 1 } }
  return { tokens = player:count("token") }
end)

gather.on("started", function()
  for _ = #gather.objects() + 1, OBJECTS do
    gather.spawnObject("ball", { x = 0, z = 0 })
  end
end)
