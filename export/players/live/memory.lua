-- Operations that remember: they step 120 times a second, and show a straight line from one step to the next.
local operation = require("live.operation")

local abs = math.abs
local sqrt = math.sqrt
local clamp = operation.clamp
local zeros = operation.zeros

local STEPS_A_SECOND = 120

---Its value is the first of the numbers that it remembers.
---@class FlipwireMemory: FlipwireOperation
---@field before number[] at the start of the last step
---@field after number[] at its end
---@field memory_size integer
---@field step fun(self: FlipwireMemory) moves `after` on
local Memory = operation.Operation:extend()

---@param shown integer
---@param size integer
function Memory:remember(shown, size)
  self:allot(shown)
  self.before = zeros(size)
  self.after = zeros(size)
  self.memory_size = size
  self.is_timed = false
  table.insert(self.run.memories, self)
end

---Sets `after` as it is at time 0.
function Memory:start()
  for index = 1, self.memory_size do self.after[index] = 0 end
end

---Makes the end of the last step the start of the next.
function Memory:turn_over()
  operation.copy(self.before, self.after, self.memory_size)
end

function Memory:compute()
  local value = self.value
  local before = self.before
  local after = self.after
  local share = self.run.share
  for index = 1, self.size do value[index] = before[index] + (after[index] - before[index]) * share end
end

---Steps one place towards its target. The speeds lie in the second half of the memory, and the spring is its first four
---numbers.
---@param place integer
---@param target number
function Memory:step_spring(place, target)
  local after = self.after
  local spring = self.numbers
  local distance = after[place] - target
  local speed = after[self.size + place]
  local next_place = target + spring[1] * distance + spring[2] * speed
  local next_speed = spring[3] * distance + spring[4] * speed
  -- Subnormal numbers are slow.
  after[place] = abs(next_place) < 1e-30 and 0 or next_place
  after[self.size + place] = abs(next_speed) < 1e-30 and 0 or next_speed
end

---@class FlipwireSpring: FlipwireMemory
local Spring = Memory:extend()

---@param reader FlipwireReader
function Spring:prepare(reader)
  for _ = 1, 4 do reader:number() end
  self:remember(self.inputs[1].size, 2 * self.inputs[1].size)
end

function Spring:start()
  Memory.start(self)
  operation.copy(self.after, self.inputs[1]:get(), self.size)
end

function Spring:step()
  local targets = self.inputs[1]:get()
  for index = 1, self.size do self:step_spring(index, targets[index]) end
end

---@class FlipwireIntegrate: FlipwireMemory
local Integrate = Memory:extend()

---@param reader FlipwireReader
function Integrate:prepare(reader)
  self.speed = self:input(1, 1)
  self.least = reader:number()
  self.most = reader:number()
  self:remember(1, 1)
end

function Integrate:step()
  self.after[1] = clamp(self.after[1] + self.speed:get()[1] * (1 / STEPS_A_SECOND), self.least, self.most)
end

local MAX_LINKS = 1024
local SUBSTEPS = 8
local SUBSTEP_SECONDS = 1 / STEPS_A_SECOND / SUBSTEPS
local BEND_DAMPING = 0.05
local MOST_REACH = 1.005

---It remembers each joint's place, and then each one's speed.
---@class FlipwireChain: FlipwireMemory
---@field places number[] where a substep takes the joints
local Chain = Memory:extend()

---@param reader FlipwireReader
function Chain:prepare(reader)
  self.head = self:input(1, 2)
  self.tail = self:input(2, 2)
  self.push = self:input(3, 2)
  self.pin = self:input(4, 1)
  self.links = reader:whole(1, MAX_LINKS)
  self.link_length = reader:number()
  self.give = reader:number()
  self.kept_speed = reader:number()
  self.floor = reader:number()
  self:remember(2 * self.links + 2, 4 * self.links + 4)
  self.places = zeros(self.size)
end

function Chain:start()
  local head = self.head:get()
  local tail = self.tail:get()
  local x = tail[1] - head[1]
  local y = tail[2] - head[2]
  local distance = sqrt(x * x + y * y)
  local is_pinned = self.pin:get()[1] >= 0.5
  local hangs = not is_pinned and distance <= 1e-12
  local share = is_pinned and 1 / self.links or self.link_length / distance
  Memory.start(self)
  for joint = 0, self.links do
    self.after[2 * joint + 1] = head[1] + (hangs and 0 or x * share) * joint
    self.after[2 * joint + 2] = head[2] + (hangs and self.link_length or y * share) * joint
  end
end

function Chain:step()
  local after = self.after
  local places = self.places
  local size = self.size
  local head = self.head:get()
  local tail = self.tail:get()
  local push = self.push:get()
  local is_pinned = self.pin:get()[1] >= 0.5
  for substep = 1, SUBSTEPS do
    self:coast(push)
    self:hold(1, head, substep / SUBSTEPS)
    if is_pinned then self:hold(size - 1, tail, substep / SUBSTEPS) end
    self:pull(is_pinned)
    self:land(is_pinned and size - 2 or size)
    for at = 1, size do
      after[size + at] = (places[at] - after[at]) / SUBSTEP_SECONDS
      after[at] = places[at]
    end
    if self.give == 0 and not is_pinned then self:keep_in_reach() end
    self:damp_bends()
  end
end

---@param push number[]
function Chain:coast(push)
  local after = self.after
  local size = self.size
  local seconds = self.kept_speed * SUBSTEP_SECONDS
  for at = 1, size, 2 do
    self.places[at] = after[at] + (after[size + at] + push[1] * SUBSTEP_SECONDS) * seconds
    self.places[at + 1] = after[at + 1] + (after[size + at + 1] + push[2] * SUBSTEP_SECONDS) * seconds
  end
end

---Takes an end a share of the way from where the step found it.
---@param at integer
---@param target number[]
---@param share number
function Chain:hold(at, target, share)
  local before = self.before
  self.places[at] = before[at] + (target[1] - before[at]) * share
  self.places[at + 1] = before[at + 1] + (target[2] - before[at + 1]) * share
end

---@param is_pinned boolean
function Chain:pull(is_pinned)
  local places = self.places
  local after = self.after
  for link = 1, self.links do
    local at = 2 * link - 1
    local near = link > 1 and 1 or 0
    local far = (not is_pinned or link < self.links) and 1 or 0
    local x = places[at + 2] - places[at]
    local y = places[at + 3] - places[at + 1]
    local distance = sqrt(x * x + y * y)
    if distance ~= 0 and near + far > 0 then
      local was_x = after[at + 2] - after[at]
      local was_y = after[at + 3] - after[at + 1]
      local shortest = is_pinned and 0 or math.min(sqrt(was_x * was_x + was_y * was_y), self.link_length)
      local excess = distance - math.min(math.max(distance, shortest), self.link_length)
      local pull = excess / (distance * (near + far + self.give))
      places[at] = places[at] + x * pull * near
      places[at + 1] = places[at + 1] + y * pull * near
      places[at + 2] = places[at + 2] - x * pull * far
      places[at + 3] = places[at + 3] - y * pull * far
    end
  end
end

---Friction holds a joint back by as much as the floor has to lift it.
---@param last integer where the last free joint ends
function Chain:land(last)
  local places = self.places
  for at = 3, last, 2 do
    local depth = places[at + 1] - self.floor
    if depth > 0 then
      places[at] = places[at] - clamp(places[at] - self.after[at], -depth, depth)
      places[at + 1] = self.floor
    end
  end
end

function Chain:keep_in_reach()
  local after = self.after
  for joint = 1, self.links do
    local x = after[2 * joint + 1] - after[1]
    local y = after[2 * joint + 2] - after[2]
    local reach = MOST_REACH * self.link_length * joint
    if x * x + y * y > reach * reach then
      local share = reach / sqrt(x * x + y * y)
      after[2 * joint + 1] = after[1] + x * share
      after[2 * joint + 2] = after[2] + y * share
    end
  end
end

function Chain:damp_bends()
  local after = self.after
  for at = self.size + 3, self.memory_size - 2 do
    local lost = BEND_DAMPING * (after[at - 2] - 2 * after[at] + after[at + 2])
    after[at - 2] = after[at - 2] - lost
    after[at] = after[at] + 2 * lost
    after[at + 2] = after[at + 2] - lost
  end
end

return { STEPS_A_SECOND = STEPS_A_SECOND, Chain = Chain, Integrate = Integrate, Memory = Memory, Spring = Spring }
