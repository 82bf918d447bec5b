-- Laid over the built-in world by test_scripts.py.

local log = {}
for _, name in ipairs {
  "joined", "left", "gathered", "crafted", "bought", "sold", "traded", "dropped", "pickedUp",
  "levelGained", "chat", "enteredRegion", "leftRegion", "enteredSpace", "gameMessage",
  "objectGrabbed", "objectReleased",
} do
  gather.on(name, function(event)
    log[name] = log[name] or {}
    table.insert(log[name], event)
  end)
end

gather.rpc("heard", function(_, name)
  local events = log[name] or {}
  log[name] = nil
  return events
end)

-- Calls any function of the API. "$Ann" stands for that player.
local function resolve(value)
  if type(value) == "table" then
    for key, member in pairs(value) do
      value[key] = resolve(member)
    end
  end
  return type(value) == "string" and value:sub(1, 1) == "$" and gather.player(value:sub(2)) or value
end

local function apply(player, step)
  local name = table.remove(resolve(step), 1)
  if name:sub(1, 1) == ":" then
    return player[name:sub(2)](player, table.unpack(step))
  end
  return (gather[name] or _G[name])(table.unpack(step))
end

gather.rpc("run", function(player, steps)
  local result
  for _, step in ipairs(steps) do
    if step.try then
      pcall(function()
        apply(player, step.try)
        error("undo it")
      end)
    else
      result = apply(player, step)
    end
  end
  return result
end)

gather.rpc("names", function(player)
  local names = {}
  for name in pairs(gather) do
    names[#names + 1] = "gather." .. name
  end
  for name in pairs(getmetatable(player)) do
    names[#names + 1] = "Player:" .. name
  end
  return names
end)

gather.region("pit", { min = { x = 1, z = 1 }, max = { x = 2, z = 2 } })
gather.region("loop", { center = { x = 50, z = 50 }, radius = 1 })
gather.on("enteredRegion", function(event)
  if event.region == "loop" then
    event.player:teleport { x = 60, z = 60 }
  end
end)
gather.on("leftRegion", function(event)
  if event.region == "loop" then
    event.player:teleport { x = 50, z = 50 }
  end
end)

gather.leaderboard("lap", "lowest")
gather.timer("note", function(timer)
  gather.set(timer.name, timer.data)
end)
gather.every(10, function()
  gather.set("beats", (gather.get("beats") or 0) + 1)
end)

gather.before("resourceGather", function(request)
  return request.kind ~= "herb_sage", "Not sage."
end)
gather.before("chat", function(request)
  if request.text == "change" then
    request.player:set("changed", true)
  end
end)

gather.command("Echo", { usage = "FIRST [REST...]" }, function(...)
  return { ... }
end)
