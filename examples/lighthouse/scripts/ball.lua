-- A ball to throw into a barrel from outside a ring, and a leaderboard of those who hit.

local BARREL = { x = -10, z = 8 }
local RACK = { x = -3, z = 4 }

gather.region("barrel", { center = BARREL, radius = 0.6 })
gather.region("ring", { center = BARREL, radius = 4 })
gather.leaderboard("hits")

gather.on("objectReleased", function(event)
  if event.kind ~= "ball" or not gather.isIn(event.position, "barrel") then
    return
  end
  local player = event.player
  gather.placeObject(event.objectId, RACK)
  if player:isIn("ring") then
    player:notify("Too close. Throw from outside the ring.")
  else
    player:set("hits", (player:get("hits") or 0) + 1)
    player:notify("A hit!")
    gather.send("hit", { playerId = player.id, rank = player:rank("hits") }, { near = BARREL })
  end
end)

gather.rpc("leaderboard", function(player)
  local top = {}
  for i, entry in ipairs(gather.top("hits", 10)) do
    top[i] = { rank = entry.rank, name = entry.player.name, hits = entry.score }
  end
  return { top = top, ownRank = player:rank("hits") }
end)
