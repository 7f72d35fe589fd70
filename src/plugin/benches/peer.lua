-- One instance of Sough beside LSP's noise generator, each making stereo pink noise on a track of one
-- Ardour session, at 48 kHz in blocks of 64 frames. Ardour times them itself.

io.stdout:setvbuf("no")
local backend = AudioEngine:set_backend("None (Dummy)", "", "")
backend:set_sample_rate(48000)
backend:set_buffer_size(64)
assert(create_session(os.getenv("HOME") .. "/song", "song", 48000))

-- Ardour connects ports and applies changes on other threads, and offers no way to wait for them.
local function settle()
  ARDOUR.LuaAPI.usleep(300000)
end

local function insert(name, format)
  settle()
  local order, mode = ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal
  local track = Session:new_audio_track(2, 2, nil, 1, format, order, mode, true):front()
  settle()
  local processor = ARDOUR.LuaAPI.new_plugin(Session, name, ARDOUR.PluginType[format], "")
  assert(not processor:isnil(), "Ardour has not found " .. name)
  assert(track:add_processor_by_index(processor, 0, nil, true) == 0)
  return processor:to_insert()
end

local sough = insert("Sough", "VST3")
assert(sough:plugin(0):load_preset(sough:plugin(0):preset_by_label("Colors - Pink")))

local peer = insert("http://lsp-plug.in/plugins/lv2/noise_generator_x2", "LV2")
for control = 0, peer:plugin(0):parameter_count() - 1 do
  local port, found = peer:plugin(0):nth_parameter(control, false)
  local label = found[2] and peer:plugin(0):parameter_label(port) or ""
  -- Its color 1 is pink. Its analyzers would only serve its window.
  local value = label:find("Color Selector") and 1 or label:find("FFT Analysis") and 0
  if value then
    assert(ARDOUR.LuaAPI.set_plugin_insert_param(peer, control, value))
  end
end

local function least_mean(plugin)
  local least = math.huge
  for _ = 1, 10 do
    plugin:clear_stats()
    ARDOUR.LuaAPI.usleep(500000)
    local is_timed, stats = plugin:get_stats(0, 0, 0, 0)
    least = is_timed and math.min(least, stats[3]) or least
  end
  return least
end

local ours, theirs = least_mean(sough), least_mean(peer)
print(string.format("A block of pink noise: %.1f us, and %.1f us in LSP's generator", ours, theirs))
close_session()
