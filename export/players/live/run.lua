-- Moves one clip's operations forward in time.
--
-- Time is cut wherever a state's clip ends or a step begins, and each of those is worked out at its own instant. So the
-- result is the same however the game divides the time.
local markers = require("live.markers")
local matrix = require("live.matrix")
local operation = require("live.operation")
local Placement = require("live.painter").Placement
local STEPS_A_SECOND = require("live.memory").STEPS_A_SECOND

local SAME_SECONDS = operation.SAME_SECONDS

---A few operations that each read the one before twice could otherwise take for ever.
local MAX_WORK = 4000000

---@class FlipwireRun
---@field program FlipwireProgram
---@field root FlipwireRoot
---@field inputs FlipwireInput[]
---@field painter FlipwirePainter
---@field now number how long it has played
---@field share number how far that is into the last step
---@field clock number the time of the clip that is being read
---@field version integer it changes whenever anything may have
---@field stamp integer it also changes with the clock
---@field machines FlipwireMachine[] each after those that it reads
---@field memories FlipwireMemory[]
---@field events FlipwireEvents
---@field picture FlipwireOperation
---@field cues FlipwireCues|false
---@field private listener FlipwireMarkerListener
---@field private placement FlipwirePlacement
---@field private has_started boolean
---@field private steps integer
---@field private last_stamp integer
---@field private work integer the operations that have run for this instant
local Run = {}
Run.__index = Run

---@param program FlipwireProgram
---@param root FlipwireRoot
---@param inputs FlipwireInput[]
---@param painter FlipwirePainter
---@return FlipwireRun run one that `restart` makes ready
function Run.new(program, root, inputs, painter)
  local run = { program = program, root = root, inputs = inputs, painter = painter, machines = {}, memories = {} }
  run.last_stamp = 0
  run.events = markers.Events.new()
  run.listener = markers.MarkerListener.new(run.events)
  run.placement = Placement.new()
  run.placement.matrix = matrix.new()
  matrix.set(run.placement.matrix, program.scale, 0, 0, program.scale, 0, 0)
  local operations = program:instantiate(run, root)
  run.picture = operations[root.picture]
  run.cues = operations[root.cues] or false
  return setmetatable(run, Run)
end

function Run:restart()
  self.now = 0
  self.share = 0
  self.steps = 0
  self.events.count = 0
  self.listener.to = 0
  self.has_started = false
  self:touch()
end

---@return integer
function Run:next_stamp()
  self.last_stamp = self.last_stamp + 1
  return self.last_stamp
end

---Forgets what the operations have computed.
function Run:touch()
  self.version = self:next_stamp()
  self.stamp = self.version
  self.clock = self.now
  self.work = 0
end

---Sets another clock.
---@param clock number
---@return number clock the one before, for `leave`
---@return integer stamp
function Run:enter(clock)
  local outer_clock = self.clock
  local outer_stamp = self.stamp
  self.clock = clock
  self.stamp = self:next_stamp()
  return outer_clock, outer_stamp
end

---@param clock number
---@param stamp integer
function Run:leave(clock, stamp)
  self.clock = clock
  self.stamp = stamp
end

---@param operations integer
function Run:spend(operations)
  self.work = self.work + operations
  if self.work > MAX_WORK then error("one instant is past the limit of " .. MAX_WORK .. " operations", 0) end
end

---Applies the changes that wait, together, and gives each machine that they concern its look.
function Run:settle()
  local inputs = self.inputs
  local machines = self.machines
  local is_first = not self.has_started
  local has_changed = is_first
  for index = 1, #inputs do has_changed = inputs[index]:apply(self.now) or has_changed end
  if not has_changed then return end
  self.has_started = true
  for index = 1, #machines do
    if is_first then machines[index]:begin() else machines[index]:notice() end
  end
  self:touch()
  if self.steps == 0 then
    for index = 1, #self.memories do
      self.memories[index]:start()
      self.memories[index]:turn_over()
    end
  end
  self:listen(true, is_first)
end

---@return number seconds the first instant at which a machine's clip ends
function Run:next_end()
  local first = math.huge
  for index = 1, #self.machines do
    if self.machines[index].next_end < first then first = self.machines[index].next_end end
  end
  return first
end

---@param goal number the instant to run to
function Run:advance(goal)
  self:settle()
  repeat
    local next_end = self:next_end()
    local next_step = self.memories[1] and self.steps / STEPS_A_SECOND or math.huge
    -- A step waits until time moves past its start, as a control may still change there.
    local is_step_due = next_step < goal - SAME_SECONDS
    local is_end_due = next_end <= goal + SAME_SECONDS and not (is_step_due and next_step < next_end - SAME_SECONDS)
    self:move(is_end_due and next_end or is_step_due and next_step or goal)
    if is_end_due then self:pass_ends() elseif is_step_due then self:step() end
  until not (is_end_due or is_step_due)
end

---@param is_drawing boolean or else only the anchors are found
function Run:draw(is_drawing)
  self.painter.is_drawing = is_drawing
  self.painter.anchor_count = 0
  self.work = 0
  self.picture:draw(self.placement)
end

---@private
---@param seconds number
---@return number share how far that is into the last step
function Run:share_at(seconds)
  return math.min(math.max(1 - (self.steps / STEPS_A_SECOND - seconds) * STEPS_A_SECOND, 0), 1)
end

---@private
---@param seconds number
function Run:move(seconds)
  self.now = seconds
  self.share = self:share_at(seconds)
  self:touch()
  if seconds > self.listener.to then self:listen(false, false) end
end

---@private
function Run:pass_ends()
  for index = 1, #self.machines do self.machines[index]:pass_end() end
  self:touch()
  self:listen(true, false)
end

---@private
function Run:step()
  local memories = self.memories
  self.steps = self.steps + 1
  self.share = 0
  -- Every memory now shows its `before`, so it does not matter which of them have stepped yet.
  for index = 1, #memories do memories[index]:turn_over() end
  for index = 1, #memories do memories[index]:step() end
end

---@private
---@param is_instant boolean
---@param is_first boolean
function Run:listen(is_instant, is_first)
  local listener = self.listener
  listener.from = listener.to
  listener.to = is_instant and listener.from or self.now
  listener.from_share = self:share_at(listener.from)
  listener.is_first = is_first
  listener.stamp = self:next_stamp()
  if self.cues then listener:hear(self.cues, listener.from, listener.to, is_first, false) end
end

return { Run = Run }
