-- The rules of your game. Every file of this folder is loaded, in the order of their names.
-- types/gather.lua lists all that they can do.

local HAT_PRICE = 10

gather.on("joined", function(event)
  local player = event.player
  if not player:get("welcomed") then
    player:set("welcomed", true)
    player:exchange { give = { coins = 5 } }
  end
  player:notify("Welcome, " .. player.name .. ". Pick apples, sell them, and buy a hat.")
  -- gatherd's own page shows these under Game.
  player:send("panel", { title = "The stall", buttons = {
    { label = "Sell my apples", call = "sellApples" },
    { label = "Buy a hat", call = "buyHat" },
  } })
end)

gather.on("gathered", function(event)
  local player = event.player
  player:set("picked", (player:get("picked") or 0) + event.quantity)
end)

gather.rpc("sellApples", function(player)
  local apples = player:count("apple")
  if apples == 0 then
    gather.refuse("You have no apples.", "noApples")
  end
  player:exchange { take = { apple = apples }, give = { coins = 2 * apples } }
  return { coins = player:count("coins") }
end)

gather.rpc("buyHat", function(player)
  player:exchange { take = { coins = HAT_PRICE }, give = { hat = 1 } }
  return { hats = player:count("hat") }
end)

gather.command("Picked", { usage = "NAME", help = "Says how many apples a player has picked." },
  function(player)
    return ("%s has picked %d."):format(player.name, player:get("picked") or 0)
  end)
