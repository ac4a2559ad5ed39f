"""The worker's job in a process that needs no supervisor."""

import time

from bot.home import Home
from bot.jobs.worker import work
from bot.settings import load_settings

work(Home(load_settings()), time.time())
