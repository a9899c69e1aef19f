"""Loads within every documented limit, one at a time. Each case returns what it has checked."""

import asyncio
import json
import time

from . import loads
from .agent import call
from .rig import Rig, expect
from .scene import staged

UNREAD_SECONDS = 10
STRANGER_SECONDS = 10
# Without a queue in its way, a call takes a small part of this.
PROMPT_SECONDS = 2
SERVED_SECONDS = 10
# Each takes two descriptors here and two in the gateway.
MOST_STREAMS = 7_500


async def burst(rig: Rig, count: int, server: str = "main") -> str:
    async with staged(rig) as scene:
        await loads.burst(scene, count, server)
    return f"all arrived whole; {scene.quiet}"


async def burst_over_stdio(rig: Rig, count: int) -> str:
    return await burst(rig, count, "piped")


async def unread(rig: Rig, count: int, server: str = "main") -> str:
    rounds = 0
    async with staged(rig) as scene, loads.unread(scene, count, server) as sockets:
        deadline = time.monotonic() + UNREAD_SECONDS
        while time.monotonic() < deadline:
            for size in (1, loads.BURST_BYTES, loads.UNREAD_BYTES):
                served = asyncio.create_task(scene.fetch("modest", server, size))
                await asyncio.wait([served], timeout=SERVED_SECONDS)
                expect(not served.cancel(), f"another identity's call for {size:,} bytes hung")
                await served
            rounds += 1
            await asyncio.sleep(0.5)
        taken = sum(map(loads.was_taken, sockets))
        expect(taken, "none of the unread calls was taken")
    served_others = f"another got small, 250 KB and 5 MB results {rounds} times"
    return f"{taken:,} were taken; {served_others}; {scene.quiet}"


async def unread_over_stdio(rig: Rig, count: int) -> str:
    return await unread(rig, count, "piped")


async def held_large(rig: Rig, count: int) -> str:
    async with staged(rig) as scene:
        pages = await loads.held_large(scene, count)
    return f"all listed, on {pages} pages, and voided by an edit; {scene.quiet}"


async def overtake(rig: Rig, kilobytes: int) -> str:
    async with staged(rig) as scene:
        seconds = await loads.overtake(scene, kilobytes * 1000)
    expect(seconds < PROMPT_SECONDS, f"the smaller call waited {seconds:.1f} s")
    return f"it took {seconds * 1000:.0f} ms, and both large calls ran; {scene.quiet}"


async def lists(rig: Rig, count: int) -> str:
    async with staged(rig) as scene:
        shown = loads.offer_tools(scene, count)
        for _ in range(5):
            await loads.lists(scene, shown)
    return f"each got its list five times; {scene.quiet}"


async def crowd(rig: Rig, count: int) -> str:
    names = [f"crowd{number}" for number in range(count)]
    async with (
        staged(rig, names) as scene,
        loads.crowd(scene, names, MOST_STREAMS) as (streams, refusals),
    ):
        statuses = {refusal.status for refusal in refusals}
        expect(statuses == {503}, f"after {streams:,} streams the refusals were {statuses or None}")
        for name in [*names[:20], "modest"]:
            await scene.fetch(name, "main", 1)
        await asyncio.sleep(1)
    return f"503 after {streams:,} streams, and small calls were served; {scene.quiet}"


async def revoke(rig: Rig, rules: int) -> str:
    async with staged(rig) as scene:
        await loads.load_rules(scene, rules)
        await scene.fetch("modest", "rules", 1)
        file = rig.gateway.folder / "toolgate.json"
        configuration = json.loads(file.read_text())
        del configuration["identities"]["modest"]
        file.write_text(json.dumps(configuration))
        began = time.monotonic()
        while (await scene.post("modest", "rules", call("result", mark=0, n=1))).status != 401:
            expect(time.monotonic() - began < SERVED_SECONDS, "the deleted token still works")
            await asyncio.sleep(0.05)
        seconds = time.monotonic() - began
        await loads.load_rules(scene, rules)
    return f"its token was refused after {seconds:.1f} s, and a later edit applied; {scene.quiet}"


async def strangers(rig: Rig, count: int) -> str:
    async with staged(rig) as scene:
        rejected = await loads.strangers(scene, count, STRANGER_SECONDS)
    expect(rejected, "no signature was checked")
    scene.expect_quiet_undisturbed()
    return f"{rejected:,} forged tokens were rejected meanwhile; {scene.quiet}"
