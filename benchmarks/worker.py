"""The worker's job in a process that needs no supervisor."""

import logging

from bot.service.worker import open_home, work

work(open_home(logging.WARNING))
