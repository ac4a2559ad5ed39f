"""Keeping under Telegram's limits: 30 messages a second, 1 a second in a chat, 20 a minute in a group."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from time import monotonic
from weakref import WeakValueDictionary

OVERALL_GAP = 1 / 28.5
CHAT_GAP = 1.05
GROUP_GAP = 3.4
WINDOW = 29  # Sends, which take just over a second.
BURST = 2  # A reply and its picture go together.


class Pacer:
    def __init__(self) -> None:
        self._next_slot = 0.0
        self._taken = deque([0.0] * WINDOW, WINDOW)
        self._free_at: dict[int, float] = {}
        self._chats: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._bulk = asyncio.Lock()

    async def reply_turn(self, address: int) -> None:
        """Replies take the next slot, ahead of all the bulk sends that are waiting."""
        async with self._chats.setdefault(address, asyncio.Lock()):
            await self._wait_for_chat(address, early=(BURST - 1) * _gap(address))
            await self._take_slot(address)

    async def bulk_turn(self, address: int, claim: Callable[[], Awaitable[bool]] | None = None) -> bool:
        """`claim` runs just before the slot, so that a crash leaves few sends in doubt."""
        async with self._chats.setdefault(address, asyncio.Lock()):
            await self._wait_for_chat(address, early=0)
            async with self._bulk:
                if claim and not await claim():
                    return False
                await self._take_slot(address)
        return True

    def back_off(self, address: int, seconds: float) -> None:
        """A 429 does not say whose limit was passed, so everyone pauses briefly, and that chat in full."""
        self._free_at[address] = monotonic() + seconds + BURST * _gap(address)
        self._next_slot = max(self._next_slot, monotonic() + min(seconds, 1))

    async def _wait_for_chat(self, address: int, early: float) -> None:
        await asyncio.sleep(self._free_at.get(address, 0) - early - monotonic())

    async def _take_slot(self, address: int) -> None:
        slot = max(monotonic(), self._next_slot)
        self._next_slot = slot + OVERALL_GAP
        await asyncio.sleep(slot - monotonic())
        # After a stall, the slots that were missed must not all go at once.
        while (now := monotonic()) < (free_at := self._taken[0] + len(self._taken) * OVERALL_GAP):
            await asyncio.sleep(free_at - now)
        self._taken.append(now)
        if len(self._free_at) > 2000:
            self._free_at = {chat: free for chat, free in self._free_at.items() if free > now}
        self._free_at[address] = max(self._free_at.get(address, 0), now) + _gap(address)


def _gap(address: int) -> float:
    return GROUP_GAP if address < 0 else CHAT_GAP
