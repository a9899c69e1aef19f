-- Adds, reads and clears taints. A hash by identity has a line `label until call` for each, and a
-- sorted set has each identity under the time at which its last taint ends.

local taints, tainted, operation = next_key(), next_key(), next_text()

-- Adds {identity, label, until, call} to `rows` for each taint that is in force.
local function read(identity, rows)
  local lines = redis.call('HGET', taints, identity) or ''
  for label, ends, call in string.gmatch(lines, '(%S+) (%d+) ([^\n]*)\n') do
    if tonumber(ends) > now then
      rows[#rows + 1] = {identity, label, tonumber(ends), call}
    end
  end
  return rows
end

local function remove(identity)
  redis.call('HDEL', taints, identity)
  redis.call('ZREM', tainted, identity)
end

local function add(identity)
  local ends, by_label = latest + next_number(), {}
  for _, row in ipairs(read(identity, {})) do
    by_label[row[2]] = row
  end
  for _ = 1, next_number() do
    local label, call = next_text(), next_text()
    if not by_label[label] or by_label[label][3] <= ends then
      by_label[label] = {identity, label, ends, call}
    end
  end
  local lines, last = {}, ends
  for label, row in pairs(by_label) do
    lines[#lines + 1] = label .. ' ' .. whole(row[3]) .. ' ' .. row[4] .. '\n'
    last = math.max(last, row[3])
  end
  table.sort(lines)
  redis.call('HSET', taints, identity, table.concat(lines))
  redis.call('ZADD', tainted, whole(last), identity)
  -- Each write removes more than it adds, so those that have ended do not pile up.
  for _, old in ipairs(redis.call('ZRANGEBYSCORE', tainted, '-inf', settled(), 'LIMIT', 0, 8)) do
    remove(old)
  end
end

local unreadable_until = tonumber(redis.call('HGET', KEYS[1], 'taints_unreadable_until') or 0)

if operation == 'add' then
  add(next_text())
  return {clock, 1}
elseif operation == 'lost' then
  local ends = math.max(unreadable_until, latest + next_number())
  return {clock, redis.call('HSET', KEYS[1], 'taints_unreadable_until', whole(ends))}
elseif operation == 'clear' then
  local identity = next_text()
  local carried = #read(identity, {})
  remove(identity)
  return {clock, carried}
elseif is_replica() then
  return redis.error_reply(READONLY)
elseif operation == 'of' then
  local identity, epoch = next_text(), next_text()
  if now < unreadable_until or (epoch ~= '' and epoch ~= redis.call('HGET', KEYS[1], 'epoch')) then
    return {clock, 0}
  end
  return {clock, read(identity, {})}
end

local rows = {}
for _, identity in ipairs(redis.call('ZREVRANGE', tainted, 0, next_number() - 1)) do
  read(identity, rows)
end
return {clock, rows}
