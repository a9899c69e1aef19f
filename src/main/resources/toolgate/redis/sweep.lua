-- Deletes a batch of the keys that have lapsed, and gives their number. It goes by a time that an
-- earlier sweep saw and that has stood since, so not even a caller that started during a step of the
-- clock deletes anything early.

local settling, most = next_number(), next_number()
-- A caller that started during a step holds on to its time for a while after it has ended.
local now = earliest

-- Redis lets a script that has begun to write go on when its memory is full.
if is_replica() then
  return redis.error_reply(READONLY)
end

local noted = redis.call('HMGET', KEYS[1], 'sweep_seen', 'sweep_until')
local seen, sure = tonumber(noted[1]), math.min(tonumber(noted[2]) or 0, now)
if not seen or seen - now > STEP then
  redis.call('HSET', KEYS[1], 'sweep_seen', whole(now), 'sweep_until', whole(sure))
elseif now - seen >= settling then
  sure = seen
  redis.call('HSET', KEYS[1], 'sweep_seen', whole(now), 'sweep_until', whole(sure))
end

if key == #KEYS then
  local due = redis.call('ZRANGEBYSCORE', LAPSES, '-inf', whole(sure), 'LIMIT', 0, most)
  return #due == 0 and {clock, 0} or {clock, 0, due}
end

local function sweep(name)
  redis.call('ZREM', LAPSES, name)
  if redis.call('TYPE', name).ok == 'zset' then
    -- An index goes with its last entry, whoever added that.
    redis.call('ZREMRANGEBYSCORE', name, '-inf', whole(sure))
    local last = redis.call('ZREVRANGE', name, 0, 0, 'WITHSCORES')[2]
    if last then
      lapse_at(name, tonumber(last))
    end
  elseif redis.call('PTTL', name) == -1 then
    -- One with an expiry has since been written by a replica of an earlier release.
    redis.call('DEL', name)
  end
end

local named = #KEYS - key
while key < #KEYS do
  local name = next_key()
  local lapses_at = tonumber(redis.call('ZSCORE', LAPSES, name))
  if lapses_at and lapses_at <= sure then
    sweep(name)
  end
end
return {clock, named}
