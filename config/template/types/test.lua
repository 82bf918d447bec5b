---@meta
-- What tests/*.lua can do, for editors. It is never run.

---Declares a test. It starts in a new world, at noon UTC, and fails if it or a script has an error.
---@param name string
---@param body fun(world: World)
function test(name, body) end

---Fails the test unless the two are equal. A table may have more named fields than are expected,
---but {} means an empty one.
---@param actual any
---@param expected any
function expect(actual, expected) end

---@class World
local World = {}

---Logs a player in. The same name is the same account.
---@param name string
---@return Client
function World:join(name) end

---Lets simulated time pass.
---@param seconds number
function World:wait(seconds) end

---Runs a console command as the operator, and gives its JSON. It fails the test if that fails.
---@param line string
---@return table
function World:command(line) end

---A stored value of the world.
---@param name string
---@return any
function World:get(name) end

---The errors that scripts have logged since the last call. They then no longer fail the test.
---@return string
function World:errors() end

---A simulated player.
---@class Client
---@field id integer
---@field name string
local Client = {}

---Makes a call, and gives its result. It fails the test if the call is refused.
---@param name string
---@param args? any
---@return any
function Client:call(name, args) end

---Sends any request, with the fields that `gatherbot repl` takes, but positions as {x =, y =, z =}
---and angles in degrees. It fails the test if it is refused.
---@param type string
---@param fields? table
function Client:request(type, fields) end

---Sends a request that must be refused, and gives the refusal.
---@param type string
---@param fields? table
---@return Refusal
function Client:refused(type, fields) end

---The messages of one type that have come since it was last asked for, oldest first.
---@param type string
---@return table[]
function Client:received(type) end

---How many of an item are in the bag.
---@param item string
---@return integer
function Client:count(item) end

---@param skill string
---@return integer
function Client:level(skill) end

---@param skill string
---@return number
function Client:xp(skill) end

---A stored value of the player.
---@param name string
---@return any
function Client:get(name) end

---@return Place
function Client:position() end

---The nearest resource or object of this kind, fixture of this name or type, or pile of this item.
---It has `position`, and `resourceId`, `objectId`, `fixtureId` or `groundItemId`, and can be
---passed as the fields of a request.
---@param name string
---@return table
function Client:find(name) end

---Walks in a straight line to a position, or up to something that `find` gave.
---@param to Position|table
function Client:walk(to) end

---Walks to the nearest resources of this kind, and gathers until it has succeeded `count` times.
---@param kind string
---@param count? integer 1 if left out
function Client:gather(kind, count) end

function Client:leave() end
