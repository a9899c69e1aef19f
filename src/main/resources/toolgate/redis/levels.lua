-- Reads buckets, with the time that they are to be read at. A missing one is an empty string.

local result = {now}
for i = 2, #KEYS do
  result[i] = redis.call('GET', KEYS[i]) or ''
end
return {clock, result}
