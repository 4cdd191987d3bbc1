-- Finds the markers that a live clip passes, and keeps them until the game is told.
local core = require("flipwire_mesh").core
local operation = require("live.operation")

local floor = math.floor
local check = core.check
local Operation = operation.Operation
local SAME_SECONDS = operation.SAME_SECONDS

local MAX_EVENTS = 100000
local TOO_MANY = "one update is past the limit of " .. MAX_EVENTS .. " markers"
---Room for these is made at once, so that a busy frame need not allocate.
local USUAL_EVENTS = 16

---A marker or, with a `node`, a change of state.
---@alias FlipwireEvent { seconds: number, name: string, node: string|false }

---@return FlipwireEvent
local function new_event()
  return { seconds = 0, name = "", node = false }
end

---What has happened since the game was last told, in order.
---@class FlipwireEvents
---@field list FlipwireEvent[]
---@field count integer
local Events = {}
Events.__index = Events

---@return FlipwireEvents
function Events.new()
  local list = {}
  for index = 1, USUAL_EVENTS do list[index] = new_event() end
  return setmetatable({ list = list, count = 0 }, Events)
end

---@param seconds number
---@param name string
---@return boolean
function Events:has_marker(seconds, name)
  for index = self.count, 1, -1 do
    local event = self.list[index]
    if event.seconds < seconds - SAME_SECONDS then break end
    if not event.node and event.name == name and event.seconds <= seconds + SAME_SECONDS then return true end
  end
  return false
end

---A marker's name counts once at any instant.
---@param seconds number
---@param name string
---@param node string|false
function Events:add(seconds, name, node)
  if not node and self:has_marker(seconds, name) then return end
  if self.count >= MAX_EVENTS then error(TOO_MANY, 0) end
  local list = self.list
  local place = self.count + 1
  local added = list[place] or new_event()
  self.count = place
  while place > 1 and list[place - 1].seconds > seconds + SAME_SECONDS do
    list[place] = list[place - 1]
    place = place - 1
  end
  list[place] = added
  added.seconds = seconds
  added.name = name
  added.node = node
end

---A machine or a playhead.
---@class FlipwireMarkerSender
---@field heard_stamp integer
---@field listen fun(self: FlipwireMarkerSender, listener: FlipwireMarkerListener)

---@class FlipwireSchedule
---@field first { seconds: number, name: string }[] the markers before the rounds
---@field round { seconds: number, name: string }[]
---@field rounds_start number
---@field period number
---@field runs_both_ways boolean whether the rounds also go on before their start

---@param reader FlipwireReader
---@param program FlipwireProgram
---@return FlipwireSchedule
local function read_schedule(reader, program)
  local function read_marker()
    return { seconds = reader:between(-math.huge, math.huge), name = reader:pick(program.names) }
  end
  local schedule = { rounds_start = reader:number(), period = reader:number(), runs_both_ways = reader:number() == 1 }
  schedule.first = reader:list(read_marker)
  schedule.round = {}
  while reader.left > 0 do table.insert(schedule.round, read_marker()) end
  check(schedule.period > 0 or not schedule.round[1])
  return schedule
end

---A clip's markers. Its inputs are the machines and playheads whose markers it passes on.
---@class FlipwireCues: FlipwireOperation
---@field inputs FlipwireMarkerSender[]
---@field schedule FlipwireSchedule
local Cues = Operation:extend()
Cues.is_cues = true

function Cues:prepare()
  for _, sender in ipairs(self.inputs) do check(sender.listen) end
  self.schedule = self.run.program:shared(self.numbers, read_schedule)
end

---Says where a memory stands in one of several clips.
---@class FlipwirePlayhead: FlipwireOperation, FlipwireMarkerSender
---@field position FlipwireMemory
---@field place FlipwireMemory
local Playhead = Operation:extend()

---@param reader FlipwireReader
function Playhead:prepare(reader)
  self.position = self:input(1, 1)
  self.place = self:input(2, 1)
  self.clips = {}
  for index = 3, #self.inputs do
    check(self.inputs[index].is_cues)
    table.insert(self.clips, { cues = self.inputs[index], offset = reader:number(), pace = reader:number() })
  end
  check(self.position.after and self.place.after and self.clips[1])
  self.heard_stamp = -1
end

---@param listener FlipwireMarkerListener
function Playhead:listen(listener)
  local before = self.position.before[1]
  local way = self.position.after[1] - before
  local heavier = self.clips[1 + operation.place_within(math.ceil(self.place.after[1] - 0.5), #self.clips - 1)]
  local was = heavier.offset + heavier.pace * (before + way * listener.from_share)
  local is = heavier.offset + heavier.pace * (before + way * self.run.share)
  listener:hear(heavier.cues, was, is, listener.is_first, true)
end

---Goes down from a clip through the current states and the playheads, and gathers their markers.
---@class FlipwireMarkerListener
---@field events FlipwireEvents
---@field from number the stretch of the player's time
---@field to number if it is `from`, the listener listens for the starts of what has just begun
---@field from_share number how far into the last step `from` is
---@field is_first boolean
---@field stamp integer
---@field was number what the clock of the clip that is being heard reads at `from`
---@field is number and at `to`
local MarkerListener = {}
MarkerListener.__index = MarkerListener

---@param events FlipwireEvents
---@return FlipwireMarkerListener
function MarkerListener.new(events)
  local listener = { events = events, from = 0, to = 0, from_share = 0, is_first = false, stamp = 0, was = 0, is = 0 }
  return setmetatable(listener, MarkerListener)
end

---@param cues FlipwireCues
---@param was number
---@param is number
---@param has_begun boolean
---@param may_turn_back boolean
function MarkerListener:hear(cues, was, is, has_begun, may_turn_back)
  local schedule = cues.schedule
  self.was = was
  self.is = is
  if self.from ~= self.to then
    -- A marker is heard on arriving at it, from either side, and not on leaving.
    local lead = is < was and -SAME_SECONDS or SAME_SECONDS
    local is_all_rounds = may_turn_back and schedule.runs_both_ways
    self:hear_own(schedule, math.min(was, is) + lead, math.max(was, is) + lead, is_all_rounds)
  elseif has_begun then
    self:hear_own(schedule, is - SAME_SECONDS, is + SAME_SECONDS, false)
  end
  for index = 1, #cues.inputs do
    local sender = cues.inputs[index]
    if sender.heard_stamp ~= self.stamp then
      sender.heard_stamp = self.stamp
      sender:listen(self)
    end
  end
end

---Hears what lies after `low`, up to `high`.
---@param schedule FlipwireSchedule
---@param low number
---@param high number
---@param is_all_rounds boolean
function MarkerListener:hear_own(schedule, low, high, is_all_rounds)
  local start = schedule.rounds_start
  if not is_all_rounds then
    self:hear_list(schedule.first, 0, low, high)
    low = math.max(low, start)
  end
  if not schedule.round[1] or low >= high then return end
  local first = floor((low - start) / schedule.period)
  local more = floor((high - start) / schedule.period) - first
  if more > MAX_EVENTS then error(TOO_MANY, 0) end
  -- Counted from 0, since a huge number does not grow by 1.
  for round = 0, more >= 0 and more or -1 do
    self:hear_list(schedule.round, start + (first + round) * schedule.period, low, high)
  end
end

---@param markers { seconds: number, name: string }[]
---@param origin number where their seconds count from
---@param low number
---@param high number
function MarkerListener:hear_list(markers, origin, low, high)
  for index = 1, #markers do
    local marker = markers[index]
    if marker.seconds > high - origin then return end
    if marker.seconds > low - origin then
      local seconds = self.to
      if self.is ~= self.was then
        local share = operation.clamp((origin + marker.seconds - self.was) / (self.is - self.was), 0, 1)
        seconds = self.from + (self.to - self.from) * share
      end
      self.events:add(seconds, marker.name, false)
    end
  end
end

return { Cues = Cues, MarkerListener = MarkerListener, Events = Events, Playhead = Playhead }
