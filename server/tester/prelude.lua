-- What a game maker's tests are written with. config/template/types/test.lua describes it, and
-- tester.c has the natives.
local native = ...

local REQUEST_S = 0.05 -- that each request takes, so that no test runs into a player's rate
local STEP_M, STEP_S = 0.3, 0.1
local NEAR_M = 1
local PATIENCE_S = 600

-- Each kind of thing that a player can find, by the message that introduces it: its id, the message
-- that takes it away, and the fields that name it.
local THINGS = {
  resourceEntered = { id = "resourceId", left = "resourceLeft", names = { "kind" } },
  fixtureEntered = { id = "fixtureId", left = "fixtureLeft", names = { "name", "type" } },
  groundItemEntered = { id = "groundItemId", left = "groundItemLeft", names = { "itemId" } },
  objectEntered = { id = "objectId", left = "objectLeft", names = { "kind" } },
}

local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2)
end

-- Comparing values --------------------------------------------------------------------------------

local function show(value, depth)
  if type(value) ~= "table" then
    return type(value) == "string" and ("%q"):format(value) or tostring(value)
  end
  local parts = {}
  for key, member in pairs(depth > 0 and value or {}) do
    parts[#parts + 1] = (type(key) == "string" and key .. " = " or "") .. show(member, depth - 1)
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

local function matches(actual, expected)
  if type(actual) ~= "table" or type(expected) ~= "table" then
    return actual == expected
  end
  for key, member in pairs(expected) do
    if not matches(actual[key], member) then
      return false
    end
  end
  return #actual == #expected and (next(expected) ~= nil or next(actual) == nil)
end

function expect(actual, expected)
  if not matches(actual, expected) then
    error(("expected %s, but got %s"):format(show(expected, 4), show(actual, 4)), 0)
  end
end

-- Players -----------------------------------------------------------------------------------------

local Client = {}
Client.__index = Client

local function note_thing(client, kind, message)
  for entered, thing in pairs(THINGS) do
    local id = message[thing.id]
    local key = id and entered .. id
    if kind == entered then
      client.things[key] = { id = thing.id, names = thing.names, fields = message }
    elseif kind == thing.left then
      client.things[key] = nil
    elseif client.things[key] then
      local fields = client.things[key].fields
      fields.position = message.position or fields.position
      if kind == "resourceDepleted" or kind == "resourceRespawned" then
        fields.depleted = kind == "resourceDepleted"
      end
    end
  end
end

-- Takes in what the server has sent.
local function poll(client)
  for kind, message, request_id in function() return native.receive(client.number) end do
    if kind == "welcome" then
      client.id = message.playerId
    elseif kind == "placed" then
      client.placement = message.placement
      client.place = { space = message.space }
      for axis, metres in pairs(message.position) do
        client.place[axis] = metres
      end
    elseif kind == "bagUpdated" then
      client.bag[message.index] = message
    elseif kind == "skillUpdated" then
      client.skills[message.skill] = message
    elseif kind == "requestRefused" or kind == "disconnected" then
      client.refusal = message
    elseif kind == "callResult" and request_id == client.request_id then
      client.result = message.result
    end
    note_thing(client, kind, message)
    client.inbox[kind] = client.inbox[kind] or {}
    table.insert(client.inbox[kind], message)
  end
  return client
end

-- Returns the refusal, if there is one.
local function ask(client, kind, fields)
  poll(client)
  client.request_id = client.request_id + 1
  client.refusal, client.result = nil, nil
  native.send(client.number, kind, fields or {}, client.request_id)
  native.wait(REQUEST_S)
  return poll(client).refusal
end

local function insist(refusal)
  if refusal then
    error(("%s was refused: %s (%s)"):format(refusal.request, refusal.message, refusal.reason), 0)
  end
end

function Client:request(kind, fields)
  insist(ask(self, kind, fields))
end

function Client:call(name, args)
  insist(ask(self, "call", { name = name, args = args }))
  return self.result
end

function Client:refused(kind, fields)
  return ask(self, kind, fields) or error(kind .. " was not refused", 0)
end

function Client:received(kind)
  native.check("message", kind)
  local messages = poll(self).inbox[kind] or {}
  self.inbox[kind] = nil
  return messages
end

function Client:count(item)
  native.check("item", item)
  local count = 0
  for _, cell in pairs(poll(self).bag) do
    count = count + (cell.itemId == item and cell.quantity or 0)
  end
  return count
end

function Client:level(skill)
  native.check("skill", skill)
  return poll(self).skills[skill].level
end

function Client:xp(skill)
  native.check("skill", skill)
  return poll(self).skills[skill].xp
end

function Client:get(name)
  return native.value(self.id, name)
end

function Client:position()
  return poll(self).place
end

function Client:find(name)
  local from, nearest, seen = self:position(), nil, {}
  local function cost(fields)
    return distance(from, fields.position) + (fields.depleted and 1e9 or 0)
  end
  for _, thing in pairs(self.things) do
    for _, field in ipairs(thing.names) do
      seen[thing.fields[field]] = true
      if thing.fields[field] == name and (not nearest or cost(thing.fields) < cost(nearest.fields)) then
        nearest = thing
      end
    end
  end
  if not nearest then
    local names = {}
    for other in pairs(seen) do
      names[#names + 1] = other
    end
    error(("%s sees no %s, only %s"):format(self.name, name, show(names, 1)), 0)
  end
  -- Only the id is its own, so that it can be the fields of a request.
  return setmetatable({ [nearest.id] = nearest.fields[nearest.id] }, { __index = nearest.fields })
end

function Client:walk(to)
  local from, placement = self:position(), self.placement
  local goal = to.position or { x = to.x, y = to.y or from.y, z = to.z }
  local whole_m = distance(from, goal)
  local length_m = math.max(whole_m - (to.position and NEAR_M or 0), 0)
  self.refusal = nil
  for step = 1, math.ceil(length_m / STEP_M) do
    local place = { space = from.space }
    for _, axis in ipairs { "x", "y", "z" } do
      place[axis] = from[axis] + (goal[axis] - from[axis]) * math.min(step * STEP_M, length_m) / whole_m
    end
    self.place, self.sequence = place, (self.sequence + 1) % 65536
    native.send(self.number, "move", { sequence = self.sequence, placement = placement, position = place })
    native.wait(STEP_S)
    if poll(self).placement ~= placement then -- they were put back, or a script teleported them
      return insist(self.refusal)
    end
  end
end

function Client:gather(kind, count)
  local gained, waited_s = 0, 0
  local function total(name)
    return #(poll(self).inbox[name] or {})
  end
  while gained < (count or 1) and waited_s < PATIENCE_S do
    local resource = self:find(kind)
    self:walk(resource)
    local gains, stops = total("xpGained"), total("gatheringStopped")
    local refusal = ask(self, "resourceGather", { resourceId = resource.resourceId })
    insist(refusal and refusal.reason ~= "depleted" and refusal)
    while total("xpGained") == gains and waited_s < PATIENCE_S do
      native.wait(STEP_S)
      waited_s = waited_s + STEP_S
      if refusal or total("gatheringStopped") > stops then
        break
      end
    end
    if total("xpGained") > gains then
      gained, waited_s = gained + 1, 0
    end
  end
  self:request("stopGathering")
  if waited_s >= PATIENCE_S then
    error(("%s gave nothing in %d seconds"):format(kind, PATIENCE_S), 0)
  end
end

function Client:leave()
  native.leave(self.number)
end

-- The world ---------------------------------------------------------------------------------------

local World = {}

function World.join(_, name)
  local client = { name = name, number = native.join(name), request_id = 0, sequence = 0 }
  client.inbox, client.bag, client.skills, client.things = {}, {}, {}, {}
  native.wait(1) -- for all that is in range
  if not poll(client).id then
    error(("%s could not join: %s"):format(name, (client.refusal or {}).message), 0)
  end
  return setmetatable(client, Client)
end

function World.wait(_, seconds)
  native.wait(seconds)
end

function World.command(_, line)
  local answer = native.command(line)
  return answer.error and error(answer.error, 0) or answer
end

function World.get(_, name)
  return native.value(0, name)
end

function World.errors()
  return native.errors()
end

-- With a dot for the colon, each argument would be taken for the one before it.
for _, class in ipairs { Client, World } do
  for name, method in pairs(class) do
    if type(method) == "function" then
      class[name] = function(self, ...)
        if self ~= World and getmetatable(self) ~= Client then
          error(("write :%s(), with a colon"):format(name), 0)
        end
        return method(self, ...)
      end
    end
  end
end

local tests = {}

function test(name, body)
  tests[#tests + 1] = { name = name, body = body }
end

return tests, function(index)
  native.name(tests[index].name)
  tests[index].body(World)
end
