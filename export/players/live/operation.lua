-- What every operation has. `docs/mesh-format.md` says what each one does.
local core = require("flipwire_mesh").core

local check = core.check

---Instants this close are the same.
local SAME_SECONDS = 1e-9

---@param count integer
---@return number[]
local function zeros(count)
  local numbers = {}
  for index = 1, count do numbers[index] = 0 end
  return numbers
end

---@param target number[]
---@param source number[]
---@param count integer
local function copy(target, source, count)
  for index = 1, count do target[index] = source[index] end
end

---@param number number
---@param least number
---@param most number
---@return number
local function clamp(number, least, most)
  if number < least then return least end
  return number > most and most or number
end

---Rounds down to a place from 0 to `last`, even what is not a number.
---@param number number
---@param last integer
---@return integer
local function place_within(number, last)
  if number >= last then return last end
  return number >= 1 and math.floor(number) or 0
end

---The time into a clip whose clock may have gone round, or past an end.
---@param clock number
---@param duration number
---@param loop_start number|false
---@return number
local function time_within(clock, duration, loop_start)
  if loop_start and duration > loop_start then
    local period = duration - loop_start
    clock = clock - math.max(math.floor((clock + SAME_SECONDS - loop_start) / period), 0) * period
  end
  return math.min(math.max(clock, 0), duration)
end

---One step of a program, as one player runs it. A subclass computes numbers, or draws.
---@class FlipwireOperation
---@field run FlipwireRun
---@field inputs FlipwireOperation[]
---@field numbers number[] all players share them
---@field value number[] the numbers that it last computed, which may be an input's own
---@field size integer how many those are, at the least
---@field stamp integer when it computed them
---@field is_timed boolean whether it reads the clock of the clip that it lies in
---@field is_constant boolean?
local Operation = {}

---@return table class one that starts with all that this one has
function Operation:extend()
  local class = {}
  for name, member in pairs(self) do class[name] = member end
  class.__index = class
  return class
end

---@param run FlipwireRun
---@param inputs FlipwireOperation[]
---@param numbers number[]
---@return FlipwireOperation
function Operation:new(run, inputs, numbers)
  local operation = { run = run, inputs = inputs, numbers = numbers, value = {}, size = 0, stamp = -1 }
  operation.is_timed = false
  for _, input in ipairs(inputs) do operation.is_timed = operation.is_timed or input.is_timed end
  setmetatable(operation, self):prepare(core.Reader.new(numbers, 1, #numbers))
  return operation
end

---Runs once, and is given a reader of its numbers. It fails on anything that would fail later.
---@type fun(self: FlipwireOperation, reader: FlipwireReader)
Operation.prepare = function() end

---@type fun(self: FlipwireOperation)
Operation.compute = function() end

---@type fun(self: FlipwireOperation, placement: FlipwirePlacement)
Operation.draw = function() end

---@return number[] value its numbers now
function Operation:get()
  local run = self.run
  local stamp = self.is_timed and run.stamp or run.version
  if self.stamp ~= stamp then
    self.stamp = stamp
    run:spend(1)
    self:compute()
  end
  return self.value
end

---@param index integer
---@param size integer how many numbers it must have
---@return FlipwireOperation
function Operation:input(index, size)
  check(self.inputs[index].size >= size)
  return self.inputs[index]
end

---@param size integer
---@return number[] value
function Operation:allot(size)
  self.size = size
  self.value = zeros(size)
  return self.value
end

return {
  SAME_SECONDS = SAME_SECONDS,
  Operation = Operation,
  clamp = clamp,
  copy = copy,
  place_within = place_within,
  time_within = time_within,
  zeros = zeros,
}
