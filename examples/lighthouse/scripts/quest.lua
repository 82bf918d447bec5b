-- The quest: meet the keeper, bring her driftwood, and light the lamp behind the locked door.
-- A player's stage is the stored value "quest": nil, "wood", "lamp" and then "done".

local WOOD_WANTED = 3
local BURN_SECONDS = 600

gather.region("keeper", { center = { x = -6, z = -6 }, radius = 3 })

local function advance(player, stage, words)
  player:set("quest", stage)
  player:notify(words)
  player:send("quest", { stage = stage })
end

gather.on("joined", function(event)
  event.player:send("quest", { stage = event.player:get("quest") })
  event.player:send("lamp", { lit = gather.get("lit") == true })
end)

gather.on("enteredRegion", function(event)
  if event.region == "keeper" and not event.player:get("quest") then
    advance(event.player, "wood", ("The keeper wants %d driftwood for the lamp."):format(WOOD_WANTED))
  end
end)

gather.rpc("giveWood", function(player)
  if not player:isIn("keeper") then
    gather.refuse("The keeper is not here.", "tooFar")
  elseif player:get("quest") ~= "wood" then
    gather.refuse("The keeper needs no more wood.", "wrongStage")
  end
  -- If the exchange cannot be made, the stage does not advance and nothing is sent.
  advance(player, "lamp", "She hands you a brass key. Go up and light the lamp.")
  player:exchange { take = { driftwood = WOOD_WANTED }, give = { brass_key = 1 } }
end)

-- The lock goes by the stage and not by the key, which could be lost.
gather.before("useDoor", function(request)
  local stage = request.player:get("quest")
  if request.to == "lamp_room" and stage ~= "lamp" and stage ~= "done" then
    gather.refuse("The tower is locked. The keeper has the key.", "locked")
  end
end)

local function set_lamp(lit)
  gather.set("lit", lit)
  gather.send("lamp", { lit = lit })
end

gather.rpc("lightLamp", function(player)
  if player:position().space ~= "lamp_room" then
    gather.refuse("The lamp is at the top of the tower.", "tooFar")
  end
  set_lamp(true)
  gather.after(BURN_SECONDS, "burnOut")
  if player:get("quest") == "lamp" then
    advance(player, "done", "The keeper's cap is yours.")
    player:exchange { give = { shells = 50 } }
    player:addXp("beachcombing", 200)
    player:grant("keepers_cap")
    gather.announce(player.name .. " has lit the lamp.")
    gather.emit("questDone", { quest = "lamp" }, player)
  end
end)

gather.timer("burnOut", function()
  set_lamp(false)
end)

gather.command("ResetQuest", { usage = "NAME", help = "Lets a player start the quest again." },
  function(player)
    player:set("quest", nil)
    return player.name .. " can start again."
  end)
