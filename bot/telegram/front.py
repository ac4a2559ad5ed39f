"""The Telegram application: its handlers, its polling, and the courier beside them."""

import asyncio
import logging
import sqlite3
import time
from contextlib import suppress
from functools import partial
from typing import Any

from telegram.error import InvalidToken, TelegramError
from telegram.ext import Application, ApplicationBuilder, CallbackContext

from bot.app.home import Home
from bot.app.threads import BlockingPool
from bot.chat.conversation import menu, refresh_names, warm_up
from bot.chat.reply import Reply
from bot.notify.courier import Courier
from bot.notify.delivery import Fate
from bot.telegram.connection import make_bot
from bot.telegram.failures import classify, is_server_error
from bot.telegram.listener import UPDATES, Listener
from bot.telegram.ordering import ChatOrder
from bot.telegram.sender import Place, Sender
from bot.telegram.transport import TelegramTransport
from bot.wording import DEFAULT_LANGUAGE, LANGUAGES, words
from store.errors import Refusal

REJECTED = "Telegram rejected the bot token; check CARAMELO_TELEGRAM_TOKEN against BotFather's"
COMMAND_THREADS = 3
REFRESH_SECONDS = 0.5
LONG_POLL_SECONDS = 25
LONGEST_RECONNECT_WAIT = 60
STOP_SECONDS = 4

logger = logging.getLogger(__name__)


class _Forgetful(Application[Any, Any, Any, Any, Any, Any]):
    def _mark_for_persistence_update(self, **_: object) -> None:
        """The library would note every chat and user for ever, for a persistence that we do not use."""


class TelegramFront:
    def __init__(self, home: Home) -> None:
        """Touches no database, so that it can tell the operator of a damaged one."""
        self.home = home
        self.bot = make_bot(home.settings)
        self.sender = Sender(home, self.bot, BlockingPool(COMMAND_THREADS))
        self.courier = Courier(home, TelegramTransport(self.sender), time.time, is_threaded=True)
        self.has_tried = asyncio.Event()  # Set once it is known that the token was not rejected outright.
        listener = Listener(self.sender)
        order = ChatOrder(listener.queue_of, listener.warn_of_flood)
        self.application = (
            ApplicationBuilder()
            .application_class(_Forgetful)
            .bot(self.bot)
            .concurrent_updates(order)
            .job_queue(None)
            .build()
        )
        self.application.add_handlers(listener.handlers())
        self.application.add_error_handler(_log_error)

    def faults(self) -> dict[str, str]:
        return self.bot.watch.faults()

    async def run(self) -> None:
        """Until cancelled, or the token is rejected."""
        try:
            await self._connect()
            logger.info("listening as @%s", self.bot.username)
            async with asyncio.TaskGroup() as group:
                group.create_task(self._publish_menus())
                group.create_task(self.courier.run())
                group.create_task(self._keep_warm())
                await self.bot.watch.is_rejected.wait()
                raise InvalidToken
        except* InvalidToken:
            raise Refusal(REJECTED) from None
        finally:
            await asyncio.gather(self._stop_listening(), self.courier.finish())
            await self.bot.shutdown()

    async def _keep_warm(self) -> None:
        """So that no message waits for the names to be read, at the start or after a poll."""
        step = warm_up
        while True:
            # A fault in the records is the watchdog's to report, and must not stop the front.
            with suppress(sqlite3.Error, OSError, Refusal):
                await self.sender.threads.run(partial(step, self.home, time.time()))
            step = refresh_names
            await asyncio.sleep(REFRESH_SECONDS)

    async def _connect(self) -> None:
        """An outage at the start is waited out."""
        wait = 1
        while not await self._try_to_connect():
            self.has_tried.set()
            wait = min(2 * wait, LONGEST_RECONNECT_WAIT)
            await asyncio.sleep(wait)
        self.has_tried.set()
        await self.application.start()

    async def _try_to_connect(self) -> bool:
        try:
            await self.application.initialize()
            if updater := self.application.updater:
                await updater.start_polling(
                    timeout=LONG_POLL_SECONDS,
                    allowed_updates=UPDATES,
                    error_callback=self.bot.watch.note_failure,
                )
        except InvalidToken:
            raise
        except TelegramError as error:
            self.bot.watch.note_failure(error)
            return False
        return True

    async def _stop_listening(self) -> None:
        """Confirm what was received, and answer it, unless that takes too long."""
        application = self.application
        if application.updater and application.updater.running:
            with suppress(TelegramError, TimeoutError):
                await asyncio.wait_for(application.updater.stop(), STOP_SECONDS)
        if application.running:
            with suppress(TimeoutError):
                await asyncio.wait_for(application.stop(), STOP_SECONDS)

    async def _publish_menus(self) -> None:
        with suppress(TelegramError):  # The commands work without a menu.
            for code in (None, *LANGUAGES):
                language = code or DEFAULT_LANGUAGE
                await self.bot.set_my_commands(menu(language), language_code=code)
                await self.bot.set_my_description(words(language).plain("start.description"), code)

    async def tell_operator(self, reply: Reply) -> bool:
        """Straight to Telegram, since the fault may be that the outbox cannot be written.

        Returns whether it can be taken to have arrived: for the operator, a repeat is better than silence.
        """
        address = self.home.settings.operator_chat
        while address:
            try:
                await self.sender.text(Place(address), reply)
                break
            except TelegramError as error:
                result = classify(error)
                if result.fate is not Fate.MIGRATED or result.new_address == address:
                    logger.warning("the operator's chat was not reached: %s", result.cause)
                    return result.fate is Fate.UNKNOWN and not is_server_error(error)
                address = result.new_address
        return True


async def _log_error(_: object, context: CallbackContext[Any, Any, Any, Any]) -> None:
    if isinstance(context.error, TelegramError):
        logger.warning("a reply was not delivered: %s", context.error)
    else:
        logger.error("an update could not be handled", exc_info=context.error)
