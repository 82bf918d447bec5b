---@meta
-- What scripts/*.lua can do, for editors. It is never run.

---In metres. +Y is up.
---@class Position
---@field x number
---@field y? number
---@field z number

---@class Place: Position
---@field space? string the player's own, or else the first, if left out
---@field yaw? number degrees; 0 faces +Z

---A place in another world, or else its spawn point.
---@class Arrival
---@field space? string
---@field x? number
---@field y? number
---@field z? number
---@field yaw? number
---@field with? integer the id of a player whose instance to go to

---The error of gather.refuse, and of an exchange that cannot be made.
---@class Refusal
---@field reason string
---@field message string

---@alias EventName
---| "started" # the server has started, or the scripts were reloaded
---| "joined" # player
---| "left" # player
---| "gathered" # player, itemId, quantity, kind
---| "crafted" # player, itemId, quantity, recipeId
---| "bought" # player, itemId, quantity, storeId
---| "sold" # player, itemId, quantity, storeId
---| "traded" # player, itemId, quantity, other: once for each stack that a player got
---| "dropped" # player, itemId, quantity
---| "pickedUp" # player, itemId, quantity, other: who dropped it
---| "levelGained" # player, skill, level
---| "chat" # player, text
---| "enteredRegion" # player, region
---| "leftRegion" # player, region
---| "enteredSpace" # player, space
---| "gameMessage" # player, topic, data
---| "objectGrabbed" # player, objectId, kind
---| "objectReleased" # player, objectId, kind, position
---| "transferFailed" # player, world, reason

---Each event has the fields that EventName lists for it.
---@class Event
---@field player Player
---@field other? Player
---@field itemId string
---@field quantity integer
---@field kind string
---@field recipeId string
---@field storeId string
---@field skill string
---@field level integer
---@field text string
---@field region string
---@field world string
---@field reason string
---@field space string
---@field topic string
---@field data any
---@field objectId integer
---@field position Place

gather = {}

-- Declarations, at the top level of a script --------------------------------------------------------

---Runs after something has happened. An event can have several handlers.
---@param name EventName
---@param handler fun(event: Event)
function gather.on(name, handler) end

---Runs before a request, such as "useDoor", and can veto it with gather.refuse. It gets `player`
---and the request's fields, and can change nothing.
---@param request string
---@param handler fun(request: table)
function gather.before(request, handler) end

---Answers the `call` of this name with what the handler returns. A client can send any `args`.
---@param name string
---@param handler fun(player: Player, args: any): any
function gather.rpc(name, handler) end

---Adds a console command. The handler gets the words as strings, but a first NAME as a player.
---@param name string
---@param options {usage?: string, help?: string, role?: "moderator"|"admin"|"operator"}
---@param handler fun(...): any
function gather.command(name, options, handler) end

---Handles the timers that `after` sets with this name, or with it and a suffix, as "grow:12".
---@param name string
---@param handler fun(timer: {name: string, player?: Player, data: any})
function gather.timer(name, handler) end

---Runs again and again, counted from when the scripts were loaded.
---@param seconds number
---@param handler fun()
function gather.every(seconds, handler) end

---Names a box, with `min` and `max`, or a sphere, with `center` and `radius`.
---@param name string
---@param shape {space?: string, min?: Position, max?: Position, center?: Position, radius?: number}
function gather.region(name, shape) end

---Ranks all players by their stored value of this name.
---@param name string
---@param best? "highest"|"lowest"
function gather.leaderboard(name, best) end

-- In a handler --------------------------------------------------------------------------------------

---Ends the run, undoes it, and gives the player who asked this refusal.
---@param message string
---@param reason? string a word for programs; "refused" if left out
function gather.refuse(message, reason) end

---Seconds since 1970, UTC. `gather.time() // 86400` numbers the days.
---@return integer
function gather.time() end

---Seconds that the world has run. It never steps, and stands still while the server is down.
---@return number
function gather.clock() end

---A player by id or name, online or not.
---@param who integer|string
---@return Player?
function gather.player(who) end

---Those who are online.
---@return Player[]
function gather.players() end

---A stored value of the world.
---@param name string
---@return any
function gather.get(name) end

---Stores anything that JSON can hold, up to 1,023 bytes. nil deletes it.
---@param name string
---@param value any
function gather.set(name, value) end

---The best of a leaderboard. Equal scores share a rank.
---@param name string
---@param count? integer up to 100; 10 if left out
---@return {player: Player, score: number, rank: integer}[]
function gather.top(name, count) end

---Sets the world's timer of this name, in place of any earlier one. It outlasts a restart.
---@param seconds number
---@param name string
---@param data? any
function gather.after(seconds, name, data) end

---@param name string
---@return boolean was_set
function gather.cancel(name) end

---@param place Place
---@param region string
---@return boolean
function gather.isIn(place, region) end

---Adds a resource, which stays until it is despawned, also across a restart.
---@param kind string
---@param place Place
---@return integer resourceId
function gather.spawn(kind, place) end

---@param resourceId integer
---@return boolean existed
function gather.despawn(resourceId) end

---Makes a pile on the ground.
---@param item string
---@param quantity integer
---@param place Place
function gather.drop(item, quantity, place) end

---Says something in everybody's chat.
---@param text string
function gather.announce(text) end

---Sends a `gameMessage` to every player, or to those within `range` metres of `near`.
---@param topic string
---@param data? any
---@param options? {near?: Place, range?: number, reliable?: boolean}
function gather.send(topic, data, options) end

---Adds an event to the backend's feed, as "game." and its type.
---@param type string
---@param fields? table<string, any>
---@param player? Player whom it is about
function gather.emit(type, fields, player) end

---Adds a shared object, which lasts until it is removed or the server stops.
---@param kind string
---@param place Place
---@param options? {canBeSnatched?: boolean, returnSeconds?: integer}
---@return integer objectId
function gather.spawnObject(kind, place, options) end

---Takes an object from its owner, and puts it there.
---@param objectId integer
---@param place Place
function gather.placeObject(objectId, place) end

---@param objectId integer
function gather.removeObject(objectId) end

---The shared objects, or those of one kind, as they were when this run began.
---@param kind? string
---@return {objectId: integer, kind: string, position: Place, owner?: Player}[]
function gather.objects(kind) end

---@class Player
---@field id integer never changes, and is never reused
---@field name string
local Player = {}

---@return boolean
function Player:isOnline() end

---@return "player"|"moderator"|"admin"
function Player:role() end

---Takes items from the bag and gives others, all or none. They are destroyed and made, unless they
---go to and come from the player `with`. It raises a Refusal if it cannot be done.
---@param exchange {take?: table<string, integer>, give?: table<string, integer>, with?: Player}
function Player:exchange(exchange) end

---@param item string
---@param where? "bag"|"bank"|"equipment"
---@return integer
function Player:count(item, where) end

---@param skill string
---@return integer
function Player:level(skill) end

---@param skill string
---@return number
function Player:xp(skill) end

---@param skill string
---@param amount number
function Player:addXp(skill, amount) end

---@param cosmetic string
function Player:grant(cosmetic) end

---@param name string
---@return any
function Player:get(name) end

---Stores anything that JSON can hold, up to 1,023 bytes. nil deletes it.
---@param name string
---@param value any
function Player:set(name, value) end

---@param leaderboard string
---@return integer? rank nil if they have no score
function Player:rank(leaderboard) end

---Sets this player's timer of this name, in place of any earlier one. It fires online or not.
---@param seconds number
---@param name string
---@param data? any
function Player:after(seconds, name, data) end

---@param name string
---@return boolean was_set
function Player:cancel(name) end

---@return Place
function Player:position() end

---@param place Place
function Player:teleport(place) end

---Sends the player to another world, once the handler has returned. If that cannot be done they
---stay, and `transferFailed` says why.
---@param world string Its name, or the name that its instances share
---@param arrival? Arrival
function Player:transfer(world, arrival) end

---@param region string
---@return boolean
function Player:isIn(region) end

---Sends a `notice` with the topic "game", if they are online.
---@param text string
function Player:notify(text) end

---Sends a `gameMessage`, if they are online.
---@param topic string
---@param data? any
---@param options? {reliable?: boolean}
function Player:send(topic, data, options) end

---Puts them on the voice stage, or takes them off it. It lasts until the server stops.
---@param is_on_stage boolean
function Player:setStage(is_on_stage) end

---Puts them in a voice party, or with nil in none. It lasts until the server stops.
---@param party? string
function Player:setParty(party) end
