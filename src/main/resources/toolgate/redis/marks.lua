-- Reads a mark, or puts one where there is none.

local mark, operation = next_key(), next_text()

local value = redis.call('GET', mark)
local lapses_at = value and tonumber(redis.call('ZSCORE', LAPSES, mark))
if lapses_at and lapses_at <= earliest then
  value = false
end

if operation == 'get' then
  return {clock, value and {value} or {}}
elseif value then
  return {clock, 0}
end
redis.call('SET', mark, next_text())
lapse_at(mark, latest + next_number())
return {clock, 1}
