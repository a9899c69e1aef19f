-- Reads buckets, with the time that they are to be read at. A missing one is an empty string.

local result = {now}
while key < #KEYS do
  result[#result + 1] = redis.call('GET', next_key()) or ''
end
return {clock, result}
