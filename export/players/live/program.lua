-- Reads the program that a file of format 2 adds to its tracks.
local core = require("flipwire_mesh").core
local machine = require("live.machine")
local markers = require("live.markers")
local memory = require("live.memory")
local pictures = require("live.pictures")
local player = require("live.player")
local poses = require("live.poses")
local puppet = require("live.puppet")
local ribbon = require("live.ribbon")
local slice = require("live.slice")
local values = require("live.values")

local check = core.check
local Reader = core.Reader

---By their codes.
local OPERATIONS = {
  values.Constant, values.Keys, values.ReadControl, values.Calculate, values.Gather, values.Mix, values.Choose,
  values.Seek, machine.Machine, machine.Show, memory.Spring, memory.Integrate, memory.Chain, poses.Follow, poses.Aim,
  poses.Adjust, poses.Overlay, poses.Reach, poses.Joint, pictures.Baked, pictures.Stack, pictures.Place,
  pictures.Digits, slice.Slice, ribbon.Ribbon, puppet.Puppet, markers.Cues, markers.Playhead,
}
local CONTROL_TYPES = { "number", "toggle", "trigger", "vec2", "color" }
local CONTROL_SIZES = { number = 1, toggle = 1, trigger = 1, vec2 = 2, color = 4 }
local TICKS_A_SECOND = 600
local MAX_ANCHOR_NUMBER = 99999

---An operation as the file has it. Here they are counted from 1.
---@alias FlipwireStep { class: FlipwireOperation, inputs: integer[], numbers: number[] }
---A clip's operations, of which 0 is none, and its length.
---@alias FlipwireRoot { picture: integer, cues: integer, intro: number, period: number }

---@param bytes string
---@return number[]
local function decode(bytes)
  local numbers = {}
  local at = 1
  while at <= #bytes do
    local whole = 0
    local scale = 1
    repeat
      local byte = bytes:byte(at)
      at = at + 1
      whole = whole + byte % 128 * scale
      scale = scale * 128
    until byte < 128
    if whole == 1 then
      numbers[#numbers + 1], at = love.data.unpack("<d", bytes, at)
    else
      numbers[#numbers + 1] = whole % 2 == 1 and (1 - whole) / 2 or whole / 2
    end
  end
  return numbers
end

---@param reader FlipwireReader
---@param names string[]
---@return FlipwireControl
local function read_control(reader, names)
  local control = { name = reader:pick(names), type = reader:pick(CONTROL_TYPES), preview = reader:pick(names) }
  control.min = reader:number()
  control.max = reader:number()
  local start = reader:list(Reader.number)
  check(#start == CONTROL_SIZES[control.type])
  control.value = #start > 1 and start or start[1]
  if control.type == "toggle" then control.value = start[1] == 1 end
  return control
end

---@param reader FlipwireReader
---@return FlipwirePiece[]
local function read_curve(reader)
  local steps_in_one = reader:number()
  local ticks = 0
  local level = 0
  local pieces = reader:list(function()
    local from = ticks / TICKS_A_SECOND
    ticks = ticks + reader:between(0, math.huge)
    local to = ticks / TICKS_A_SECOND
    local start = level + reader:number()
    local rise = reader:number()
    level = start + rise
    return {
      from = from,
      to = to,
      seconds = from,
      pace = to > from and 1 / (to - from) or 0,
      start = start / steps_in_one,
      rise = rise / steps_in_one,
      early = reader:number() / steps_in_one,
      late = reader:number() / steps_in_one,
    }
  end)
  check(pieces[1])
  pieces[1].from = -math.huge
  pieces[#pieces].to = math.huge
  return pieces
end

---@param reader FlipwireReader
---@param index integer
---@return FlipwireStep
local function read_step(reader, index)
  return {
    class = reader:pick(OPERATIONS),
    inputs = reader:list(function() return index - reader:whole(1, index - 1) end),
    numbers = reader:list(Reader.number),
  }
end

---@class FlipwireProgram
---@field scale number
---@field grid number
---@field names string[]
---@field controls FlipwireControl[]
---@field curves FlipwirePiece[][]
---@field steps FlipwireStep[]
---@field roots table<FlipwireMeshClip, FlipwireRoot> of the clips that have operations
---@field parts FlipwireMeshClip[] the clips of tracks that operations draw
---@field machines table<string, string[]>
---@field private readings table<function, table<number[], any>>
---@field private anchor_names table<string, true>
---@field private anchors table<string, { name: string, skips: integer }>
local Program = {}
Program.__index = Program

---@param bytes string
---@param data FlipwireMesh it loses the clips that are parts
---@param file_names string[]
---@return FlipwireProgram
function Program.read(bytes, data, file_names)
  local numbers = decode(bytes)
  local reader = Reader.new(numbers, 1, #numbers)
  local program = setmetatable({ roots = {}, parts = {}, machines = {}, readings = {}, anchors = {} }, Program)
  program.scale = reader:number()
  program.grid = reader:number()
  program.names = reader:list(function() return reader:pick(file_names) end)
  program.controls = reader:list(function() return read_control(reader, program.names) end)
  program.curves = reader:list(read_curve)
  program.steps = reader:list(read_step)
  local roots = reader:list(function()
    local picture = reader:whole(-1, #program.steps - 1) + 1
    local cues = reader:whole(-1, #program.steps - 1) + 1
    check(cues == 0 or program.steps[cues].class == markers.Cues)
    return { picture = picture, cues = cues, intro = reader:number(), period = reader:number() }
  end)
  program:part_clips(data.clips, roots)
  program:try_operations()
  return program
end

---@private
---@param clips FlipwireMeshClip[]
---@param roots FlipwireRoot[] one for each of the first clips
function Program:part_clips(clips, roots)
  check(#roots <= #clips)
  self.anchor_names = {}
  for index = 1, #clips do
    local clip = clips[index]
    local root = roots[index]
    if not root then
      table.insert(self.parts, clip)
      clips[index] = nil
      for _, track in ipairs(clip.tracks) do
        if track.anchor then self.anchor_names[track.anchor] = true end
      end
    elseif root.picture > 0 then
      self.roots[clip] = root
      clip.is_live = root.cues > 0
    end
  end
end

---Makes each operation once, so that a damaged one fails as the file loads. That also finds the machines.
---@private
function Program:try_operations()
  local run = { program = self, inputs = {}, machines = {}, memories = {} }
  for index, control in ipairs(self.controls) do run.inputs[index] = player.Input.new(control) end
  self:instantiate(run, nil)
  for _, made in ipairs(run.machines) do
    local names = {}
    for index, state in ipairs(made.plan.states) do names[index] = state.name end
    if made.plan.node ~= "" then self.machines[made.plan.node] = names end
  end
end

---Makes the operations that a clip needs, each after its inputs.
---@param run FlipwireRun
---@param root FlipwireRoot? with none, all are made
---@return table<integer, FlipwireOperation>
function Program:instantiate(run, root)
  local is_needed = root and { [root.picture] = true, [root.cues] = true } or {}
  for index = #self.steps, 1, -1 do
    if is_needed[index] then
      for _, input in ipairs(self.steps[index].inputs) do is_needed[input] = true end
    end
  end
  local made = {}
  for index, step in ipairs(self.steps) do
    if is_needed[index] or not root then
      local inputs = {}
      for place, input in ipairs(step.inputs) do inputs[place] = made[input] end
      made[index] = step.class:new(run, inputs, step.numbers)
    end
  end
  return made
end

---What an operation's numbers stand for. They are read once, for all players.
---@generic T
---@param numbers number[]
---@param read fun(reader: FlipwireReader, program: FlipwireProgram): T
---@return T
function Program:shared(numbers, read)
  local known = self.readings[read] or {}
  self.readings[read] = known
  known[numbers] = known[numbers] or read(Reader.new(numbers, 1, #numbers), self)
  return known[numbers]
end

---@param surface FlipwireSurface
---@return FlipwireLivePlayer
function Program:player(surface)
  return player.LivePlayer.new(self, surface)
end

---`tip#2` is the second `tip`, unless an anchor has that name of its own.
---@param name string
---@return { name: string, skips: integer }
function Program:anchor_named(name)
  if self.anchors[name] then return self.anchors[name] end
  local anchor = { name = name, skips = 0 }
  local own, digits = name:match("^(.*)#([1-9]%d*)$")
  local number = own and not self.anchor_names[name] and tonumber(digits) or 1
  if number > 1 and number <= MAX_ANCHOR_NUMBER then
    anchor.name = own
    for later = 2, number do
      if not self.anchor_names[own .. "#" .. later] then anchor.skips = anchor.skips + 1 end
    end
  end
  self.anchors[name] = anchor
  return anchor
end

core.read_program = Program.read

return { Program = Program }
