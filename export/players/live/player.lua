-- The part of a player that holds its controls, and runs its live clips and its rigs.
local operation = require("live.operation")
local Painter = require("live.painter").Painter
local Run = require("live.run").Run

local SAME_SECONDS = operation.SAME_SECONDS

local MAX_STEP_SECONDS = 3600
---An error at this level names the game's line, from a function that a player's method calls.
local GAME = 3

---@param value any
---@return boolean
local function is_finite(value)
  return type(value) == "number" and value - value == 0
end

---@param ... any
---@return string
local function describe(...)
  local items = type(...) == "table" and (...) or { ... }
  local words = { tostring(items[1]) }
  for index = 2, #items do words[index] = tostring(items[index]) end
  return table.concat(words, ", ")
end

---@param names string[]
---@return string
local function only(names)
  return ", only " .. (names[1] and table.concat(names, ", ") or "clips")
end

---One control of one player.
---@class FlipwireInput
---@field control FlipwireControl
---@field value number[] a trigger's counts its firings
---@field next number[] what it will hold once the changes that wait are applied
---@field fired_at number
---@field is_waiting boolean
---@field has_changed boolean whether the last changes to be applied touched it
local Input = {}
Input.__index = Input

---@param control FlipwireControl
---@return FlipwireInput
function Input.new(control)
  local start = control.value
  if type(start) == "boolean" then start = start and 1 or 0 end
  if type(start) == "number" then start = { start } end
  return setmetatable({
    control = control,
    value = { unpack(start) },
    next = { unpack(start) },
    fired_at = -math.huge,
    is_waiting = false,
    has_changed = false,
  }, Input)
end

---@param first any
---@param second any
---@param third any
---@param fourth any
---@return boolean suits whether it has taken them
function Input:take(first, second, third, fourth)
  local control = self.control
  local next = self.next
  if control.type == "number" then
    if not is_finite(first) then return false end
    next[1] = operation.clamp(first, control.min, control.max)
  elseif control.type == "toggle" then
    if first ~= true and first ~= false and first ~= 1 and first ~= 0 then return false end
    next[1] = (first == true or first == 1) and 1 or 0
  elseif control.type == "vec2" then
    if not (is_finite(first) and is_finite(second) and third == nil) then return false end
    next[1] = first
    next[2] = second
  else
    if not (is_finite(first) and is_finite(second) and is_finite(third) and is_finite(fourth)) then return false end
    next[1] = first
    next[2] = second
    next[3] = third
    next[4] = fourth
  end
  return true
end

---@param value number|boolean|number[]
---@param second number?
---@param third number?
---@param fourth number?
function Input:set(value, second, third, fourth)
  local control = self.control
  if control.type == "trigger" then error("the control " .. control.name .. " is a trigger, so fire it", GAME) end
  local suits
  if type(value) == "table" then
    suits = #value > 1 and #value == #self.next and self:take(value[1], value[2], value[3], value[4])
  else
    suits = self:take(value, second, third, fourth)
  end
  if not suits then
    local refusal = "the control %s is a %s, and cannot be set to %s"
    error(refusal:format(control.name, control.type, describe(value, second, third, fourth)), GAME)
  end
  self.is_waiting = true
end

function Input:fire()
  local control = self.control
  if control.type ~= "trigger" then error("the control " .. control.name .. " is no trigger, so set it", GAME) end
  self.next[1] = self.next[1] + 1
  self.is_waiting = true
end

---@param now number
---@return boolean has_changed
function Input:apply(now)
  self.has_changed = false
  if not self.is_waiting then return false end
  self.is_waiting = false
  for index = 1, #self.value do
    if self.value[index] ~= self.next[index] then
      self.value[index] = self.next[index]
      self.has_changed = true
      self.fired_at = now
    end
  end
  return self.has_changed
end

---@class FlipwireLivePlayer
---@field program FlipwireProgram
---@field painter FlipwirePainter
---@field inputs FlipwireInput[]
---@field by_name table<string, FlipwireInput>
---@field run FlipwireRun|false that of the clip that is playing, if it has operations
---@field runs table<FlipwireMeshClip, FlipwireRun>
---@field anchors_version integer the run's version when the painter's anchors were found
---@field starts integer counts the starts of clips, to notice one that a handler makes
---@field is_telling boolean
local LivePlayer = {}
LivePlayer.__index = LivePlayer

---@param program FlipwireProgram
---@param surface FlipwireSurface
---@return FlipwireLivePlayer
function LivePlayer.new(program, surface)
  local live = { program = program, painter = Painter.new(surface), inputs = {}, by_name = {}, runs = {} }
  live.run = false
  live.anchors_version = -1
  live.starts = 0
  live.is_telling = false
  for index, control in ipairs(program.controls) do
    live.inputs[index] = Input.new(control)
    live.by_name[control.name] = live.inputs[index]
  end
  return setmetatable(live, LivePlayer)
end

---@param name string
---@return FlipwireInput
function LivePlayer:input(name)
  local input = self.by_name[name]
  if input then return input end
  local names = {}
  for index, control in ipairs(self.program.controls) do names[index] = control.name end
  error("the mesh has no control " .. tostring(name) .. only(names), GAME)
end

---Starts a clip afresh.
---@param clip FlipwireMeshClip
---@return boolean has_operations
function LivePlayer:start(clip)
  local root = self.program.roots[clip]
  if root and not self.runs[clip] then self.runs[clip] = Run.new(self.program, root, self.inputs, self.painter) end
  self.run = self.runs[clip] or false
  if self.run then self.run:restart() end
  self.anchors_version = -1
  self.starts = self.starts + 1
  for index = 1, #self.inputs do
    local input = self.inputs[index]
    if input.control.type == "trigger" then
      input.value[1] = 0
      input.next[1] = 0
    end
  end
  return root ~= nil
end

---@param live FlipwireLivePlayer
---@param events FlipwireEvents
---@param player FlipwirePlayer
local function call_handlers(live, events, player)
  local starts = live.starts
  local told = 0
  -- A handler that reads the player may add more.
  while told < events.count and starts == live.starts do
    told = told + 1
    local event = events.list[told]
    if event.node then
      if player.on_state then player.on_state(event.node, event.name) end
    elseif player.on_marker then
      player.on_marker(event.name)
    end
  end
end

---A handler that fails leaves the player fit to go on.
---@param events FlipwireEvents
---@param player FlipwirePlayer
function LivePlayer:tell(events, player)
  local starts = self.starts
  self.is_telling = true
  local is_done, failure = pcall(call_handlers, self, events, player)
  self.is_telling = false
  if starts == self.starts then events.count = 0 end
  if not is_done then error(failure, 0) end
end

---Plays a live clip on.
---@param seconds number
---@param player FlipwirePlayer
---@return boolean is_undisturbed whether the game's handlers have let it be
function LivePlayer:advance(seconds, player)
  local run = self.run
  local starts = self.starts
  if seconds < 0 then error("a live clip only runs forwards", GAME + 1) end
  if seconds > MAX_STEP_SECONDS then
    error("one update is past the limit of " .. MAX_STEP_SECONDS .. " seconds", GAME + 1)
  end
  run:advance(run.now + seconds)
  player.time = run.now
  if run.events.count > 0 and not self.is_telling then self:tell(run.events, player) end
  return starts == self.starts
end

---@return number seconds until a live clip ends or comes round
function LivePlayer:seconds_left()
  local now = self.run.now
  local intro = self.run.root.intro
  local period = self.run.root.period
  local rounds = period > 0 and math.max(math.floor((now + SAME_SECONDS - intro) / period) + 1, 1) or 0
  local left = intro + rounds * period - now
  return left > SAME_SECONDS and left or 0
end

---@param node string
---@return string?
function LivePlayer:state(node)
  local run = self.run
  if run then
    run:settle()
    for index = 1, #run.machines do
      if run.machines[index].plan.node == node then return run.machines[index]:state_name() end
    end
  end
  if self.program.machines[node] then return nil end
  local nodes = {}
  for known in pairs(self.program.machines) do table.insert(nodes, known) end
  table.sort(nodes)
  error("the mesh has no machine " .. tostring(node) .. only(nodes), GAME)
end

---@param time number of a clip that is not live
---@return FlipwireRun
function LivePlayer:ready(time)
  local run = self.run
  if run.cues then
    run:settle()
  elseif run.now ~= time then
    run.now = time
    run:touch()
  end
  return run
end

---@param time number
function LivePlayer:pose(time)
  local run = self:ready(time)
  run:draw(true)
  self.anchors_version = run.version
end

---@param name string
---@param time number
---@return number? x
---@return number? y
---@return number? radians
function LivePlayer:anchor(name, time)
  local run = self:ready(time)
  local wanted = self.program:anchor_named(name)
  if self.anchors_version ~= run.version then run:draw(false) end
  self.anchors_version = run.version
  local skipped = 0
  for index = 1, self.painter.anchor_count do
    local anchor = self.painter.anchors[index]
    if anchor.name == wanted.name then
      if skipped == wanted.skips then
        return anchor.x, anchor.y, math.atan2(anchor.ahead_y - anchor.y, anchor.ahead_x - anchor.x)
      end
      skipped = skipped + 1
    end
  end
end

return { Input = Input, LivePlayer = LivePlayer }
