"""Many of something small. Each case returns what it has checked."""

import asyncio
import json

from .agent import INITIALIZE, Http2Connection, call
from .rig import ALLOW_ALL, expect, in_lanes


async def streams(rig, count):
    """Half have a connection each and half share HTTP/2 ones, which saves descriptors."""
    identities = [f"agent{number}" for number in range(10)]
    rig.launch({"main": ALLOW_ALL}, identities, session={"per_minute": count})

    async def open_streams(identity):
        control = await rig.connect(identity)
        shared = await rig.connect(identity, Http2Connection)
        opened = []
        for number, reply in enumerate(await control.post_many(INITIALIZE, count // len(identities))):
            session, name = reply.session()
            if number % 2:
                opened.append((shared, f"hello {name}.", await shared.listen(session)))
            else:
                own = await rig.connect(identity)
                expect(await own.listen(session) == 200, "a stream was refused")
                opened.append((own, f"hello {name}."))
        return opened

    opened = await asyncio.gather(*map(open_streams, identities))
    expect(len(rig.upstream.streams) == count, f"the server has {len(rig.upstream.streams)} streams")
    rig.upstream.greet_streams()
    for connection, *expected in sum(opened, []):
        await connection.hear(*expected)
    return "each got its own event"


async def sessions(rig, count):
    once = {"rate_limit": {"max": 1, "window": 3000, "scope": "session"}}
    rig.launch({"main": {**ALLOW_ALL, "tools": {"once": once}}}, session={"per_minute": count})
    lanes = await rig.lanes(32)
    kept = []

    async def open_fifty(lane, _):
        for number, reply in enumerate(await lane.post_many(INITIALIZE, 50)):
            session = reply.session()
            if number % 10 == 0:
                kept.append(session)

    async def use(lane, session):
        header, name = session
        reply = await lane.post(call("once"), headers=header)
        expect(reply.says(f"ran 0 in {name}"), f"{name} answered {reply}")

    await in_lanes(lanes, range(count // 50), open_fifty)
    await in_lanes(lanes, kept, use)
    again = await lanes[0].post(call("once"), headers=kept[0][0])
    expect(again.is_refused("limited"), "the first session's limit was forgotten")
    expect(next(rig.upstream.sessions) == count, "the server has another number of sessions")
    return "every tenth then made a call under a session limit"


async def held_calls(rig, count):
    """A hundred for each identity, which is the default of `approvals.max_pending`."""
    identities = [f"agent{number}" for number in range(max(1, count // 100))]
    policy = {"default": "deny", "tools": {"refund": {"action": "require_approval"}}}
    rig.launch({"main": policy}, identities, approvals={"wait": "5m"})
    replies = []
    for n in range(count):
        connection = await rig.connect(identities[n % len(identities)])
        replies.append(asyncio.create_task(connection.post(call("refund", n=n))))
    operators = await rig.lanes(8, "operator")

    async def pending(limit):
        return json.loads((await operators[0].get(f"/api/v1/approvals?state=pending&limit={limit}")).body)

    async def approve(lane, approval):
        reply = await lane.post(b"{}", f"/api/v1/approvals/{approval['id']}/approve")
        expect(reply.status == 200, f"approving gave {reply}")

    while (await pending(0))["pending"] < count:
        early = next((reply.result() for reply in replies if reply.done()), None)
        expect(not early, f"a call was not held: {early}")
        await asyncio.sleep(0.1)
    expect(not rig.upstream.calls, "a call ran before it was approved")
    while approvals := (await pending(1000))["items"]:
        await in_lanes(operators, approvals, approve)
    for n, reply in enumerate(await asyncio.gather(*replies)):
        expect(reply.says(f"ran {n} in main"), f"call {n} got {reply}")
    expect(sorted(each.n for each in rig.upstream.calls) == list(range(count)), "a call ran twice")
    return "none ran before approval, each once after"


async def servers(rig, count):
    """Each server's policy allows one tool, which no other allows."""
    rig.launch({f"s{n}": {"default": "deny", "tools": {f"tool{n}": {}}} for n in range(count)})

    async def visit(lane, n):
        for _ in range(10):
            reply = await lane.post(call(f"tool{n}", n=n), f"/mcp/s{n}")
            expect(reply.says(f"ran {n} in s{n}"), f"s{n} answered {reply}")
        reply = await lane.post(call(f"tool{n + 1}"), f"/mcp/s{n}")
        expect(reply.is_refused("denied"), f"s{n} allowed its neighbour's tool")

    await in_lanes(await rig.lanes(8), range(count), visit)
    expect(len(rig.upstream.calls) == 10 * count, "a denied call arrived")
    return "ten calls and a refusal each, by its own policy"
