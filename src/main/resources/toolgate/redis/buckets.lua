-- Token buckets, as in io.toolgate.limit.TokenBucket. Amounts and times are integers of at most 2^53,
-- which doubles hold exactly; the arithmetic is ordered so that no sum passes that.

local HEADER, HEADER_BYTES = '>Bi8i8', 17
local SLICE, SLICE_BYTES = '>i8i8', 16
local SLICES_PER_WINDOW = 60

-- Each bucket is read once and written once, however many calls of a batch use it.
local buckets, changed = {}, {}

local function load(name)
  local bucket = buckets[name]
  if bucket then
    return bucket
  end
  bucket = {name = name, max = 0, used = 0, slices = ''}
  local stored = redis.call('GET', name)
  if stored then
    local version, max, used = struct.unpack(HEADER, stored)
    if version ~= FORMAT then
      error(redis.error_reply('TOOLGATEFORMAT ' .. version))
    end
    local at = HEADER_BYTES + 1
    while at <= #stored do
      local due, amount = struct.unpack(SLICE, stored, at)
      if due > now then
        break
      end
      used, at = used - amount, at + SLICE_BYTES
    end
    bucket.max, bucket.used, bucket.slices = max, used, string.sub(stored, at)
  end
  buckets[name] = bucket
  return bucket
end

local function set_slices(bucket, slices)
  if not bucket.changed then
    bucket.changed = true
    changed[#changed + 1] = bucket
  end
  bucket.slices = slices
end

local function save_buckets()
  for _, bucket in ipairs(changed) do
    local full_at = struct.unpack(SLICE, bucket.slices, #bucket.slices - SLICE_BYTES + 1)
    local header = struct.pack(HEADER, FORMAT, bucket.max, bucket.used)
    redis.call('SET', bucket.name, header .. bucket.slices)
    lapse_at(bucket.name, full_at)
  end
end

-- What was spent under a clock that has since been set back counts as spent now. A caller that
-- doubts a step forward must not pull back what others spend by the new time.
local function pull_back(bucket, window)
  local slices, last_due, amount = bucket.slices, latest + window, 0
  local at = #slices - SLICE_BYTES + 1
  if at < 1 or struct.unpack(SLICE, slices, at) - last_due <= STEP then
    return
  end
  while at >= 1 and struct.unpack(SLICE, slices, at) >= last_due do
    amount, at = amount + select(2, struct.unpack(SLICE, slices, at)), at - SLICE_BYTES
  end
  set_slices(bucket, string.sub(slices, 1, at + SLICE_BYTES - 1) .. struct.pack(SLICE, last_due, amount))
end

local function next_draws()
  local draws = {}
  for i = 1, next_number() do
    local draw = {bucket = load(next_key())}
    draw.amount, draw.max, draw.window, draw.calendar = struct.unpack('>i8i8i8B', next_text())
    pull_back(draw.bucket, draw.window)
    draws[i] = draw
  end
  return draws
end

local function due_of(draw, spent_at)
  if draw.calendar == 1 then
    return spent_at - spent_at % draw.window + draw.window
  end
  return spent_at + draw.window
end

local function slot_of(draw, due)
  return math.floor(due / math.max(1, math.floor(draw.window / SLICES_PER_WINDOW)))
end

-- Milliseconds until the draw fits: 0 if it does now, math.huge if it never will.
local function wait_for(draw)
  if draw.amount > draw.max then
    return math.huge
  end
  local missing = draw.bucket.used - (draw.max - draw.amount)
  if missing <= 0 or draw.amount == 0 then
    return 0
  end
  for at = 1, #draw.bucket.slices, SLICE_BYTES do
    local due, amount = struct.unpack(SLICE, draw.bucket.slices, at)
    missing = missing - amount
    if missing <= 0 then
      return due - now
    end
  end
end

-- The number of the draw with the longest wait, and that wait (-1: never). 0, 0 if all fit.
local function refusal(draws)
  local worst, longest = 0, 0
  for i, draw in ipairs(draws) do
    local wait = wait_for(draw)
    if wait > longest then
      worst, longest = i, wait
    end
  end
  return worst, longest == math.huge and -1 or longest
end

local function spend(draws)
  for _, draw in ipairs(draws) do
    if draw.amount > 0 then
      local bucket = draw.bucket
      local slices, due, amount = bucket.slices, due_of(draw, now), draw.amount
      if #slices > 0 then
        local last_due, last_amount = struct.unpack(SLICE, slices, #slices - SLICE_BYTES + 1)
        if slot_of(draw, due) <= slot_of(draw, last_due) then
          slices = string.sub(slices, 1, -SLICE_BYTES - 1)
          due, amount = math.max(due, last_due), amount + last_amount
        end
      end
      bucket.max, bucket.used = draw.max, bucket.used + draw.amount
      set_slices(bucket, slices .. struct.pack(SLICE, due, amount))
    end
  end
end

local function give_back(draws, spent_at)
  for _, draw in ipairs(draws) do
    local bucket, own_due = draw.bucket, due_of(draw, spent_at)
    local slices = bucket.slices
    for at = 1, #slices, SLICE_BYTES do
      local due, amount = struct.unpack(SLICE, slices, at)
      if slot_of(draw, due) == slot_of(draw, own_due) and due >= own_due then
        local returned = math.min(amount, draw.amount)
        bucket.used = bucket.used - returned
        set_slices(bucket, string.sub(slices, 1, at - 1)
          .. struct.pack(SLICE, due, amount - returned) .. string.sub(slices, at + SLICE_BYTES))
        break
      end
    end
  end
end
