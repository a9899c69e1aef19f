-- Starts every script. KEYS[1] and KEYS[2] are the namespace's `meta` and `lapses`.
-- ARGV[1]: the time on Redis's clock after which the caller has given up.
-- ARGV[2]: a time to use in place of Redis's clock, or nothing.
-- ARGV[3]: what that clock would read without its latest step.
-- ARGV[4]: 1 if the caller has seen that step go forward. Only a step back can be told from here.
-- A script answers {clock, result}, or {clock} if it came too late and did nothing.
-- Or it answers {clock, 0, keys}: it did nothing, and is to be run again with these keys added.

local time = redis.call('TIME')
local clock = time[1] * 1000 + math.floor(time[2] / 1000)
if clock > tonumber(ARGV[1]) then
  return {clock}
end
local STEP = 1000
local wall, steady = tonumber(ARGV[2]) or clock, tonumber(ARGV[3])
local now = (ARGV[4] == '1' or steady - wall > STEP) and steady or wall
-- During a step, what must not end early is counted from the later of the two, and ends by the earlier.
local latest, earliest = math.max(now, wall), math.min(now, wall)

local FORMAT = 1
local format = redis.call('HGET', KEYS[1], 'format')
if format and tonumber(format) ~= FORMAT then
  return redis.error_reply('TOOLGATEFORMAT ' .. format)
end

local LAPSES = KEYS[2]
local argument, key = 4, 2

local function next_text()
  argument = argument + 1
  return ARGV[argument]
end

local function next_number()
  return tonumber(next_text())
end

local function next_key()
  key = key + 1
  return KEYS[key]
end

-- Lua would write a large number with an exponent.
local function whole(number)
  return string.format('%.0f', number)
end

-- Leaves a key to sweep.lua. Redis's own expiry would delete it in any step forward of the clock.
local function lapse_at(name, until_time)
  redis.call('ZADD', LAPSES, whole(until_time), name)
end

-- Nothing may be deleted that counts after this time. The caller's own may be that of a step.
local function settled()
  return whole(math.min(earliest, tonumber(redis.call('HGET', KEYS[1], 'sweep_until')) or 0))
end

-- A former primary may be cut off, and would give the same answers for ever. This write changes
-- nothing, but makes it answer READONLY.
local READONLY = 'READONLY the server is a replica'
local function is_replica()
  local probe = redis.pcall('HDEL', KEYS[1], '')
  return type(probe) == 'table' and string.find(probe.err, 'READONLY', 1, true)
end
