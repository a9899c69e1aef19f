-- The operations of io.toolgate.approval.ApprovalStore. Expiry is not written: an open approval
-- past its time is read as expired. The indexes are sorted by when an entry stops counting.
--
-- A script may touch only the keys that it was given, but some names are in the data: an index names
-- records, and a record names its identity. So an operation first reads, noting the keys that it lacks,
-- and stops before it acts if there are any.

local prefix = string.sub(KEYS[1], 1, -#'meta' - 1)
local ALL, PENDING = next_key(), next_key()
local RETENTION = next_number()
local CENTURY_SECONDS = '3155760000'
-- While the clock is ahead, approvals go by it, but nothing is deleted or spent by it.
local limits_now, now = now, latest
local AFTER_NOW = '(' .. whole(now)

local given, lacking = {}, {}
for _, name in ipairs(KEYS) do
  given[name] = true
end

local function need(name)
  if not given[name] then
    lacking[#lacking + 1] = name
  end
  return given[name]
end

local function call(command, name, ...)
  assert(given[name], 'a key was not declared')
  return redis.call(command, name, ...)
end

local function record_key(id) return prefix .. 'approval:' .. id end
local function call_key(digest) return prefix .. 'call:' .. digest end
local function pending_of(identity) return prefix .. 'pending:' .. identity end
local function open_of(identity) return prefix .. 'open:' .. identity end

local function is_open(state)
  return state == 'pending' or state == 'approved'
end

local function read(id)
  if not need(record_key(id)) then
    return nil
  end
  local fields = call('HMGET', record_key(id),
    'state', 'key', 'terms', 'identity', 'created_at', 'expires_at', 'joinable_until', 'forget_at')
  if not fields[1] or tonumber(fields[8]) <= now then
    return nil
  end
  local approval = {
    id = id, state = fields[1], key = fields[2], terms = fields[3], identity = fields[4],
    created_at = tonumber(fields[5]), expires_at = tonumber(fields[6]),
    joinable_until = tonumber(fields[7]), forget_at = tonumber(fields[8]),
  }
  if is_open(approval.state) and approval.expires_at <= now then
    approval.state = 'expired'
  end
  return approval
end

-- Notes the keys that move() writes, and says whether all that is needed so far is there.
local function need_to_move(approval)
  need(call_key(approval.key))
  need(pending_of(approval.identity))
  need(open_of(approval.identity))
  return #lacking == 0
end

local function whole_record(approval)
  local rest = call('HMGET', record_key(approval.id), 'call', 'decided_by', 'decided_why', 'decided_at', 'ending')
  return {approval.id, approval.state, approval.created_at, approval.expires_at,
    rest[1], rest[2] or '', rest[3] or '', tonumber(rest[4]) or -1, rest[5] or ''}
end

local function add_to(index, id, until_time)
  call('ZADD', index, whole(until_time), id)
  call('ZREMRANGEBYSCORE', index, '-inf', settled())
  -- A replica of an earlier release would give an index without an expiry that of its own entry.
  call('EXPIRE', index, CENTURY_SECONDS)
  lapse_at(index, until_time)
end

-- Writes a new state, and all that follows from it.
local function move(approval, state, joinable_until)
  local id, record = approval.id, record_key(approval.id)
  approval.state = state
  approval.forget_at = math.max(approval.forget_at, joinable_until + RETENTION)
  call('HSET', record, 'state', state,
    'joinable_until', whole(joinable_until), 'forget_at', whole(approval.forget_at))
  call('PERSIST', record)
  lapse_at(record, approval.forget_at)
  add_to(ALL, id, approval.forget_at)
  if joinable_until > now then
    call('SET', call_key(approval.key), id)
    lapse_at(call_key(approval.key), joinable_until)
  else
    call('DEL', call_key(approval.key))
  end
  if state == 'pending' then
    add_to(PENDING, id, approval.expires_at)
    add_to(pending_of(approval.identity), id, approval.expires_at)
    add_to(open_of(approval.identity), id, approval.expires_at)
  else
    call('ZREM', PENDING, id)
    call('ZREM', pending_of(approval.identity), id)
  end
  if not is_open(state) then
    call('ZREM', open_of(approval.identity), id)
  end
end

local function make_void(approval, cause)
  call('HSET', record_key(approval.id), 'ending', cause)
  move(approval, 'void', 0)
end

-- An approval from the future, as after the clock was set back, starts its time now.
local function find(id)
  local approval = read(id)
  local ahead = approval and approval.created_at - now or 0
  if ahead > STEP and approval.joinable_until > now and need_to_move(approval) then
    approval.created_at, approval.expires_at = now, approval.expires_at - ahead
    approval.joinable_until, approval.forget_at = approval.joinable_until - ahead, approval.forget_at - ahead
    call('HSET', record_key(id), 'created_at', whole(now), 'expires_at', whole(approval.expires_at))
    move(approval, approval.state, approval.joinable_until)
  end
  return approval
end

local function find_to_move(id)
  local approval = find(id)
  if approval and is_open(approval.state) then
    need_to_move(approval)
  end
  return approval
end

-- Gives the ids of those that were open.
local function void(ids, cause)
  local open, voided = {}, {}
  for _, id in ipairs(ids) do
    local approval = find_to_move(id)
    if approval and is_open(approval.state) then
      open[#open + 1] = approval
    end
  end
  if #lacking == 0 then
    for i, approval in ipairs(open) do
      make_void(approval, cause)
      voided[i] = approval.id
    end
  end
  return voided
end

-- Whether the call's server or tool has this name, or none is asked for. An earlier version keeps
-- them only inside the call.
local function is_named(approval, field, name)
  if name == '' then
    return true
  end
  local own = call('HGET', record_key(approval.id), field)
  if not own then
    local readable, held = pcall(cjson.decode, call('HGET', record_key(approval.id), 'call'))
    own = readable and held[field]
  end
  return own == name
end

local function answers(current, terms)
  return current.state == 'rejected' or current.terms == terms
end

local function is_full(identity, most_of_identity, most)
  return call('ZCOUNT', PENDING, AFTER_NOW, '+inf') >= most
    or call('ZCOUNT', pending_of(identity), AFTER_NOW, '+inf') >= most_of_identity
end

local operations = {}

function operations.open()
  local id, digest, terms, identity, held = next_text(), next_text(), next_text(), next_text(), next_text()
  local server, tool = next_text(), next_text()
  local timeout, cooldown = next_number(), next_text()
  local most_of_identity, most = next_number(), next_number()
  local current_id = call('GET', call_key(digest))
  local current = current_id and find_to_move(current_id)
  if #lacking > 0 then
    return
  elseif current and current.joinable_until > now then
    if answers(current, terms) then
      return {'joined', whole_record(current)}
    end
    make_void(current, 'terms_changed')
  end
  if is_full(identity, most_of_identity, most) then
    -- Those from the future must not keep their places until then.
    local late = '(' .. whole(now + timeout + STEP)
    for _, other in ipairs(call('ZRANGEBYSCORE', pending_of(identity), late, '+inf')) do
      find(other)
    end
    return {'full'}
  end
  local approval = {id = id, key = digest, identity = identity, expires_at = now + timeout, forget_at = 0}
  call('HSET', record_key(id), 'key', digest, 'terms', terms, 'identity', identity, 'call', held,
    'server', server, 'tool', tool,
    'created_at', whole(now), 'expires_at', whole(approval.expires_at), 'cooldown', cooldown)
  move(approval, 'pending', approval.expires_at)
  return {'created', now}
end

function operations.peek()
  local digest, terms, identity = next_text(), next_text(), next_text()
  local most_of_identity, most = next_number(), next_number()
  local current_id = call('GET', call_key(digest))
  local current = current_id and find(current_id)
  if current and current.joinable_until > now and answers(current, terms) then
    return {'joined', whole_record(current)}
  end
  -- One that waits under other terms would make way.
  local replaced = current and current.state == 'pending' and 1 or 0
  return {is_full(identity, most_of_identity + replaced, most + replaced) and 'full' or 'new'}
end

function operations.get()
  local approval = find(next_text())
  return {approval and whole_record(approval)}
end

function operations.list()
  local state, except, identity, server, tool = next_text(), next_text(), next_text(), next_text(), next_text()
  local most, most_bytes = next_number(), next_number()
  local function passes(approval)
    return (state == '' or state == approval.state) and except ~= approval.state
      and (identity == '' or identity == approval.identity)
      and is_named(approval, 'server', server) and is_named(approval, 'tool', tool)
  end
  local after = {created_at = next_number(), id = next_text()}
  local function precedes(a, b)
    if not is_open(state) then
      a, b = b, a
    end
    return a.created_at < b.created_at or (a.created_at == b.created_at and a.id < b.id)
  end
  -- A second run leaves out what was opened since the first, or a busy store would never be listed.
  local repeated = #KEYS > key
  local found = {}
  for _, id in ipairs(call('ZRANGEBYSCORE', state == 'pending' and PENDING or ALL, AFTER_NOW, '+inf')) do
    local approval = (not repeated or given[record_key(id)]) and find(id)
    if approval and (after.id == '' or precedes(after, approval)) and passes(approval) then
      found[#found + 1] = approval
    end
  end
  table.sort(found, precedes)
  local records, bytes = {}, 0
  while #records < math.min(most, #found) and bytes < most_bytes do
    local record = whole_record(found[#records + 1])
    records[#records + 1], bytes = record, bytes + #record[5]
  end
  return {records, #found - #records}
end

function operations.pending_ids()
  return call('ZRANGEBYSCORE', PENDING, AFTER_NOW, '+inf')
end

function operations.decide()
  local approval = find_to_move(next_text())
  local state, approver, reason = next_text(), next_text(), next_text()
  if #lacking > 0 then
    return
  elseif not approval then
    return {'not_found'}
  elseif approval.state ~= 'pending' then
    return {'conflict', whole_record(approval)}
  end
  call('HSET', record_key(approval.id),
    'decided_by', approver, 'decided_why', reason, 'decided_at', whole(now))
  local cooldown = call('HGET', record_key(approval.id), 'cooldown')
  move(approval, state, state == 'rejected' and now + cooldown or approval.expires_at)
  return {'decided', whole_record(approval)}
end

function operations.claim()
  local approval = find_to_move(next_text())
  local digest, terms, draws = next_text(), next_text(), next_draws()
  if #lacking > 0 then
    return
  elseif not approval or approval.key ~= digest then
    return {'voided'}
  elseif approval.state ~= 'approved' then
    return {approval.state == 'used' and 'already_run' or 'voided'}
  elseif approval.terms ~= terms then
    make_void(approval, 'terms_changed')
    return {'voided'}
  end
  local worst, wait = refusal(draws)
  if worst == 0 then
    spend(draws)
    move(approval, 'used', 0)
  end
  save_buckets()
  return {'judged', limits_now, worst, wait}
end

function operations.note_ending()
  local approval, ending = read(next_text()), next_text()
  if approval and approval.state == 'used' then
    call('HSET', record_key(approval.id), 'ending', ending)
  end
  return {}
end

function operations.void_one()
  local id, cause = next_text(), next_text()
  return {#void({id}, cause)}
end

function operations.void_all()
  return void(call('ZRANGEBYSCORE', open_of(next_text()), AFTER_NOW, '+inf'), 'blocked')
end

local result = operations[next_text()]()
return #lacking == 0 and {clock, result} or {clock, 0, lacking}
