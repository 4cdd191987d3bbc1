-- NO_JIT leaves LuaJIT only its interpreter, as on iOS. NO_FFI also hides what love.js lacks.
if os.getenv("NO_JIT") or os.getenv("NO_FFI") then jit.off() end
if os.getenv("NO_FFI") then
  for _, name in ipairs({ "ffi", "bit", "jit" }) do
    -- LuaJIT crashes if its FFI module is collected.
    package.loaded["hidden " .. name] = package.loaded[name]
    package.loaded[name] = nil
    package.preload[name] = nil
    _G[name] = nil
  end
end

function love.conf(settings)
  settings.modules.audio = false
  settings.modules.sound = false
  settings.modules.joystick = false
  settings.window.width = 960
  settings.window.height = 600
  settings.window.vsync = 0
end
