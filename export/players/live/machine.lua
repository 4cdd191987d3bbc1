-- State machines. One looks at its transitions only when something happens, so no frame rate can matter.
local core = require("flipwire_mesh").core
local operation = require("live.operation")
local painter = require("live.painter")
local values = require("live.values")

local floor = math.floor
local max = math.max
local check = core.check
local clamp = operation.clamp
local Operation = operation.Operation
local SAME_SECONDS = operation.SAME_SECONDS

---The current state, and eight that fade under it.
local MAX_LAYERS = 9
local MAX_ENDS_A_SECOND = 1000
local EPSILON = 2 ^ -52
local TESTS = { "fired", "<", "<=", ">", ">=", "==", "~=" }

---Controls and states are counted from 1 here, and 0 is none or any.
---@alias FlipwireTerm { control: integer, test: string, number: number }

---@class FlipwireRule
---@field index integer
---@field from integer
---@field to integer
---@field at_end boolean
---@field restart boolean
---@field fade number
---@field terms FlipwireTerm[]

---With no period, it ends at `intro`.
---@alias FlipwireState { name: string, intro: number, period: number, speed: integer }

---@class FlipwirePlan
---@field node string
---@field start integer
---@field states FlipwireState[]
---@field rules FlipwireRule[]
---@field watched integer[] the controls that it names

---@param reader FlipwireReader
---@param program FlipwireProgram
---@return FlipwirePlan
local function read_plan(reader, program)
  local plan = { node = reader:pick(program.names), start = reader:whole(0, math.huge) + 1, watched = {} }
  local is_watched = { [0] = true }
  local function read_control(least)
    local control = reader:whole(least, #program.controls - 1) + 1
    if not is_watched[control] then table.insert(plan.watched, control) end
    is_watched[control] = true
    return control
  end
  local function read_term()
    return { control = read_control(0), test = reader:pick(TESTS), number = reader:number() }
  end
  plan.states = reader:list(function()
    return {
      name = reader:pick(program.names),
      intro = reader:between(0, math.huge),
      period = reader:between(0, math.huge),
      speed = read_control(-1),
    }
  end)
  plan.rules = reader:list(function(_, index)
    return {
      index = index,
      from = reader:whole(-1, #plan.states - 1) + 1,
      to = reader:whole(0, #plan.states - 1) + 1,
      at_end = reader:number() == 1,
      restart = reader:number() == 1,
      fade = reader:number(),
      terms = reader:list(read_term),
    }
  end)
  check(plan.states[plan.start])
  return plan
end

---A state that shows. At the instant `since`, its clock read `reading`.
---@class FlipwireLayer
---@field state integer
---@field since number
---@field reading number
---@field rate number
---@field entered_at number
---@field rule FlipwireRule|false the one whose fade brings it in
---@field clock number as the machine last computed it
---@field weight number likewise

---@return FlipwireLayer
local function new_layer()
  return { state = 1, since = 0, reading = 0, rate = 1, entered_at = 0, rule = false, clock = 0, weight = 0 }
end

---@param layer FlipwireLayer
---@param now number
---@return number
local function clock_of(layer, now)
  return layer.reading + layer.rate * max(now - layer.since, 0)
end

---Its value is the current state's index.
---@class FlipwireMachine: FlipwireOperation, FlipwireMarkerSender
---@field plan FlipwirePlan
---@field layers FlipwireLayer[] oldest first
---@field layer_count integer
---@field current FlipwireLayer the last of those in use
---@field deepest integer the first that shows
---@field spent number[] for each control, how many of its firings have been used
---@field entered integer[] for each state, the last look that entered it
---@field looks integer
---@field has_entered boolean
---@field now number the instant of the look
---@field next_end number when the current clip next ends or comes round, if anything could come of that
local Machine = Operation:extend()

function Machine:prepare()
  local plan = self.run.program:shared(self.numbers, read_plan)
  for state = 1, #plan.states do check(self.inputs[state].is_cues) end
  self.fades = {}
  for rule = 1, #plan.rules do self.fades[rule] = self:input(#plan.states + rule, 1) end
  self.plan = plan
  self.layers = {}
  for index = 1, MAX_LAYERS do self.layers[index] = new_layer() end
  self.layer_count = 1
  self.current = self.layers[1]
  self.deepest = 1
  self.spent = operation.zeros(#self.run.inputs)
  self.entered = operation.zeros(#plan.states)
  self.looks = 0
  self.has_entered = false
  self.now = 0
  self.next_end = math.huge
  self.ends_second = 0
  self.end_count = 0
  self.heard_stamp = -1
  self.is_timed = false
  self:allot(1)
  table.insert(self.run.machines, self)
end

---@return string
function Machine:state_name()
  return self.plan.states[self.current.state].name
end

---Goes to its start, and looks.
function Machine:begin()
  self.now = 0
  self.end_count = 0
  for control = 1, #self.spent do self.spent[control] = 0 end
  self:fade_to(self.plan.start, false)
  self:look(true)
end

---Looks, if a control that it names has just changed.
function Machine:notice()
  local watched = self.plan.watched
  self.now = self.run.now
  self.has_entered = false
  for index = 1, #watched do
    if self.run.inputs[watched[index]].has_changed then return self:look(false) end
  end
end

---Looks, if its clip has just ended.
function Machine:pass_end()
  self.has_entered = false
  if self.next_end > self.run.now + SAME_SECONDS then return end
  self.now = self.next_end
  self.end_count = floor(self.now) == self.ends_second and self.end_count + 1 or 1
  self.ends_second = floor(self.now)
  if self.end_count > MAX_ENDS_A_SECOND then
    local refusal = "the machine %s is past the limit of %d changes of state in a second"
    error(refusal:format(self.plan.node, MAX_ENDS_A_SECOND), 0)
  end
  self:look(false)
end

function Machine:compute()
  local run = self.run
  self.value[1] = self.current.state - 1
  for depth = self.layer_count, 1, -1 do
    local layer = self.layers[depth]
    local rule = layer.rule
    local elapsed = max(run.now - layer.entered_at, 0)
    layer.clock = clock_of(layer, run.now)
    self.deepest = depth
    if not rule or elapsed >= rule.fade - SAME_SECONDS then return end
    local clock, stamp = run:enter(elapsed / rule.fade)
    layer.weight = self.fades[rule.index]:get()[1]
    run:leave(clock, stamp)
  end
end

---Tells of the markers that the current state passes.
---@param listener FlipwireMarkerListener
function Machine:listen(listener)
  local current = self.current
  local was = clock_of(current, listener.from)
  local is = clock_of(current, listener.to)
  listener:hear(self.inputs[current.state], was, is, self.has_entered, false)
end

---Takes transitions until none holds.
---@param is_first boolean
function Machine:look(is_first)
  local state = self.current.state
  local taken = false
  self.looks = self.looks + 1
  if is_first then self.entered[state] = self.looks end
  local rule = self:find_rule(state, self:is_at_end())
  while rule do
    for index = 1, #rule.terms do
      local control = rule.terms[index].control
      self.spent[control] = self.run.inputs[control].value[1]
    end
    taken = rule
    state = rule.to
    self.entered[state] = self.looks
    local length = self.plan.states[state]
    rule = self:find_rule(state, length.period == 0 and length.intro <= SAME_SECONDS)
  end
  if taken then self:fade_to(state, taken.fade > 0 and self.now > SAME_SECONDS and taken) end
  self:follow_speeds()
  self:find_next_end()
  self.has_entered = is_first or taken ~= false
  if self.has_entered then self.run.events:add(self.now, self:state_name(), self.plan.node) end
end

---@param state integer
---@param is_at_end boolean
---@return FlipwireRule?
function Machine:find_rule(state, is_at_end)
  local rules = self.plan.rules
  for index = 1, #rules do
    local rule = rules[index]
    if (is_at_end or not rule.at_end) and self.entered[rule.to] ~= self.looks and self:is_open(rule, state) then
      return rule
    end
  end
end

---Whether a rule could be taken from a state, were its clip at its end.
---@param rule FlipwireRule
---@param state integer
---@return boolean
function Machine:is_open(rule, state)
  if (rule.from > 0 and rule.from ~= state) or (rule.to == state and not rule.restart) then return false end
  for index = 1, #rule.terms do
    if not self:holds(rule.terms[index]) then return false end
  end
  return true
end

---@param term FlipwireTerm
---@return boolean
function Machine:holds(term)
  local input = self.run.inputs[term.control]
  local value = input.value[1]
  local test = term.test
  if test == "fired" then
    return value > self.spent[term.control] and self.now <= input.fired_at + term.number + SAME_SECONDS
  end
  if test == "<" then return value < term.number end
  if test == "<=" then return value <= term.number end
  if test == ">" then return value > term.number end
  if test == ">=" then return value >= term.number end
  return (value == term.number) == (test == "==")
end

---@param state integer
---@param rule FlipwireRule|false with none, it cuts
function Machine:fade_to(state, rule)
  local layers = self.layers
  if not rule then
    self.layer_count = 1
  elseif self.layer_count < MAX_LAYERS then
    self.layer_count = self.layer_count + 1
  else
    local oldest = layers[1]
    for index = 2, MAX_LAYERS do layers[index - 1] = layers[index] end
    layers[MAX_LAYERS] = oldest
  end
  local current = layers[self.layer_count]
  current.state = state
  current.rule = rule
  current.since = self.now
  current.entered_at = self.now
  current.reading = 0
  current.rate = 1
  self.current = current
end

function Machine:follow_speeds()
  for index = 1, self.layer_count do
    local layer = self.layers[index]
    local speed = self.run.inputs[self.plan.states[layer.state].speed]
    local rate = speed and max(speed.value[1], 0) or 1
    if rate ~= layer.rate then
      layer.reading = clock_of(layer, self.now)
      layer.since = self.now
      layer.rate = rate
    end
  end
end

---@return number seconds how far the current clock may be off a boundary, and still be on it
function Machine:tolerance()
  return (SAME_SECONDS + 4 * EPSILON * self.now) * max(self.current.rate, 1)
end

---@return boolean
function Machine:is_at_end()
  local state = self.plan.states[self.current.state]
  local past = clock_of(self.current, self.now) - state.intro
  if state.period == 0 then return past >= -self:tolerance() end
  return math.abs(past - max(floor(past / state.period + 0.5), 1) * state.period) <= self:tolerance()
end

---@return boolean
function Machine:could_leave()
  local rules = self.plan.rules
  for index = 1, #rules do
    if self:is_open(rules[index], self.current.state) then return true end
  end
  return false
end

function Machine:find_next_end()
  local current = self.current
  local state = self.plan.states[current.state]
  local clock = clock_of(current, self.now) + self:tolerance()
  local rounds = state.period > 0 and max(floor((clock - state.intro) / state.period) + 1, 1) or 0
  local ending = state.intro + rounds * state.period
  local will_end = ending > clock and current.rate > 0 and self:could_leave()
  self.next_end = will_end and current.since + (ending - current.reading) / current.rate or math.huge
end

---What a machine shows: its current state's clip, over those that still fade.
---@class FlipwireShow: FlipwireOperation
---@field machine FlipwireMachine
local Show = Operation:extend()

---@param reader FlipwireReader
function Show:prepare(reader)
  self.machine = self.inputs[1]
  self.mixed = self:allot(self.inputs[2].size)
  self.clips = {}
  for state = 1, #self.machine.plan.states do self.clips[state] = self:input(1 + state, self.size) end
  self.mixer = values.read_mixer(reader, self.size)
  self.faded = painter.Placement.new()
  self.is_timed = false
end

---@param layer FlipwireLayer
---@return number[]
function Show:value_of(layer)
  local clock, stamp = self.run:enter(layer.clock)
  local value = self.clips[layer.state]:get()
  self.run:leave(clock, stamp)
  return value
end

function Show:compute()
  local machine = self.machine
  local mixed = self.mixed
  machine:get()
  self.value = self:value_of(machine.layers[machine.deepest])
  if machine.deepest == machine.layer_count then return end
  -- A later layer may be the same state, whose numbers would replace these.
  operation.copy(mixed, self.value, self.size)
  self.value = mixed
  for depth = machine.deepest + 1, machine.layer_count do
    local layer = machine.layers[depth]
    if layer.weight == 1 then
      operation.copy(mixed, self:value_of(layer), self.size)
    elseif layer.weight ~= 0 then
      self.mixer(mixed, mixed, self:value_of(layer), self.size, layer.weight)
    end
  end
end

---@param placement FlipwirePlacement
function Show:draw(placement)
  local machine = self.machine
  local layers = machine.layers
  local count = machine.layer_count
  machine:get()
  self.run:spend(count)
  for depth = machine.deepest, count do
    local faded = self.faded:copy(placement)
    if depth > machine.deepest then faded.alpha = faded.alpha * clamp(2 * layers[depth].weight, 0, 1) end
    for later = depth + 1, count do faded.alpha = faded.alpha * clamp(2 - 2 * layers[later].weight, 0, 1) end
    faded.has_anchors = placement.has_anchors and depth == count
    local clock, stamp = self.run:enter(layers[depth].clock)
    self.clips[layers[depth].state]:draw(faded)
    self.run:leave(clock, stamp)
  end
end

return { Machine = Machine, Show = Show }
