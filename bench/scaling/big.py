"""Large messages. Each case returns what it has checked."""

import asyncio
import json
import time
import zlib
from collections import Counter

from .agent import call, request
from .rig import ALLOW_ALL, expect

REQUEST_BYTES = 15_000_000

# The rule reads an argument that comes after the bulk.
CAPPED = {"deny_if": [{"conditions": [{"path": "args.amount", "op": "gt", "value": 5000}]}]}


class Bystander:
    """Makes small calls, one after another, for the length of a `with` block."""

    def __init__(self, connection):
        self.connection = connection
        self.seconds = []
        self.over = False

    async def __aenter__(self):
        self.task = asyncio.create_task(self._call())
        return self

    async def __aexit__(self, kind, *failure):
        self.over = True
        if kind:
            self.task.cancel()
        else:
            await self.task

    async def _call(self):
        while not self.over or not self.seconds:
            began = time.monotonic()
            reply = await self.connection.post(call("small"))
            expect(reply.says("ran 0 in main"), f"a small call got {reply}")
            self.seconds.append(time.monotonic() - began)
            await asyncio.sleep(0.01)

    def __str__(self):
        return f"slowest small call {max(self.seconds) * 1000:.0f} ms"


async def tool_list(rig, count):
    """A third are hidden by a pattern, and a third withheld for their category."""
    verbs = ["get", "delete", "get_private"]
    schema = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
    tools = [
        {"name": f"{verbs[n % 3]}_record_{n}", "description": f"Acts on record {n}, by its id.", "inputSchema": schema}
        for n in range(count)
    ]
    rig.upstream.tool_list = json.dumps(tools).encode()
    policy = {"default": "deny", "hide": ["*_private_*"], "categories": {"read": {"action": "allow"}}}
    rig.launch({"main": policy})
    agent = await rig.connect()
    for _ in range(10):
        reply = await agent.post(request("tools/list", {}))
        expect(reply.result().get("tools") == tools[::3], f"the list is wrong: {reply.body[:300]}")
    return f"{len(rig.upstream.tool_list) / 1e6:.1f} MB, filtered to a third ten times"


async def one_string(rig, clients):
    return await _all_at_once(rig, clients, "x" * REQUEST_BYTES)


async def chunked(rig, clients):
    return await _all_at_once(rig, clients, "x" * REQUEST_BYTES, chunked=True)


async def small_values(rig, clients):
    item = {"a": 1, "b": [], "c": ""}
    return await _all_at_once(rig, clients, [item] * (REQUEST_BYTES // len(json.dumps(item) + ", ")))


async def _all_at_once(rig, clients, bulk, chunked=False):
    """All clients, and the one with small calls, are the same identity."""
    body = call("upload", bulk=bulk, amount=1)
    rig.launch({"main": {**ALLOW_ALL, "tools": {"upload": CAPPED}}})
    senders = await rig.lanes(clients)
    async with Bystander(await rig.connect()) as bystander:
        replies = await asyncio.gather(*(sender.post_large(body, chunked) for sender in senders))
    ran = sum(reply.says("ran 0 in main") for reply in replies)
    statuses = Counter(reply.status for reply in replies)
    expect(ran and ran + statuses[503] == clients, f"{ran} ran, and the statuses were {statuses}")
    arrived = [(each.size, each.checksum) for each in rig.upstream.calls if each.tool == "upload"]
    expect(arrived == [(len(body), zlib.crc32(body))] * ran, "the server got something else")
    return f"{ran} arrived whole, {statuses[503]} got 503; {bystander}"


async def slow_reader(rig, megabytes):
    """The reader stops for a second at the start, and for a tenth of one after every 50 MB."""
    rig.launch({"main": ALLOW_ALL})
    reader = await rig.connect()
    reader.writer.write(reader.encode(call("export", n=megabytes)))
    await reader.read_head()
    await asyncio.sleep(1)
    received = pauses = ahead = 0
    async for chunk in reader.chunks():
        ahead = max(ahead, rig.upstream.megabytes_sent - received // 1_000_000)
        received += chunk.count(b"~")
        if received // 50_000_000 > pauses:
            pauses += 1
            await asyncio.sleep(0.1)
    expect(received == megabytes * 1_000_000, f"{received} bytes arrived")
    return f"all arrived; the server was at most {ahead} MB ahead"
