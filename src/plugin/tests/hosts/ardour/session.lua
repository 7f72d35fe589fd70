-- What the tests' scripts share. Ardour runs them without a window, on its dummy backend.

io.stdout:setvbuf("no")
local backend = AudioEngine:set_backend("None (Dummy)", "", "")
backend:set_sample_rate(48000)
backend:set_buffer_size(1024)
local folder = os.getenv("HOME") .. "/song"

-- Ardour connects ports and applies changes on other threads, and offers no way to wait for them.
local function settle()
  ARDOUR.LuaAPI.usleep(300000)
end

local function create()
  assert(create_session(folder, "song", 48000))
  settle()
end

local LAST, NORMAL = ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal

local function midi_track(name)
  local input = ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1)
  local output = ARDOUR.ChanCount(ARDOUR.DataType("audio"), 2)
  local no_instrument = ARDOUR.PluginInfo()
  return Session:new_midi_track(input, output, true, no_instrument, nil, nil, 1, name, LAST, NORMAL, true):front()
end

local function audio_track(name, channels, is_strict)
  local track = Session:new_audio_track(channels, 2, nil, 1, name, LAST, NORMAL, true):front()
  track:set_strict_io(is_strict)
  return track
end

-- Puts a plugin first on a track, and returns it.
local function insert(track, name, preset)
  settle()
  local processor = ARDOUR.LuaAPI.new_plugin(Session, name, ARDOUR.PluginType.VST3, "")
  assert(track:add_processor_by_index(processor, 0, nil, true) == 0)
  local plugin = processor:to_insert():plugin(0)
  assert(preset == nil or plugin:load_preset(plugin:preset_by_label(preset)))
  return processor
end

local function save()
  settle()
  Session:save_state("")
end

-- Reopens the project, and writes one file for each name.
local function bounce(seconds, names)
  assert(load_session(folder, "song"))
  for _, name in ipairs(names) do
    settle()
    local export = Session:simple_export()
    export:set_folder(os.getenv("HOME"))
    export:set_name(name)
    export:set_range(0, seconds * 48000)
    assert(export:set_preset(EXPORT_PRESET) and export:check_outputs() and export:run_export())
  end
end
