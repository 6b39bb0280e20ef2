"""Asking about many texts: each once, a few at a time, and never past the cap."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from scoring.judge.answers import Outcome, Reply
from scoring.judge.chat import Chat, ServiceFault
from scoring.judge.service import Service
from scoring.judge.setups import JudgeSetup, Texts

MOST_FAILURES_IN_A_ROW = 5
# How often a run that is waiting asks whether it is still wanted.
CHECK_SECONDS = 1


class Request(NamedTuple):
    key: str
    texts: Texts


def unanswered(setup: JudgeSetup, wanted: Iterable[Texts], stored: Mapping[str, Reply]) -> list[Request]:
    """Each once. Those that have failed before come last, so that they cannot keep the others waiting."""
    requests = [Request(setup.key(texts), texts) for texts in dict.fromkeys(wanted)]
    new = [request for request in requests if request.key not in stored]
    failed = [
        request
        for request in requests
        if request.key in stored and stored[request.key].outcome == Outcome.FAILED
    ]
    return new + failed


class Asking:
    """`store` gets each reply as it comes, in the caller's thread."""

    def __init__(
        self, service: Service, setup: JudgeSetup, token_cap: int, store: Callable[[str, Reply], None]
    ) -> None:
        self.chat = Chat(service)
        self.setup = setup
        self.token_cap = token_cap
        self.store = store
        self.done = 0
        self.tokens = 0
        # Why it ended early, if the service or the cap is the cause.
        self.trouble = ""
        self._failures_in_a_row = 0
        self._under_way: dict[Future[Reply | None], Request] = {}

    def _fits(self, request: Request) -> bool:
        """Whether the cap holds even if it and all that are under way cost the most that they can."""
        requests = [request, *self._under_way.values()]
        return (
            self.tokens + sum(self.setup.most_tokens(request.texts) for request in requests) <= self.token_cap
        )

    def _stop(self, trouble: str) -> None:
        self.trouble = self.trouble or trouble
        self.chat.stopped.set()

    def _send(self, request: Request) -> Reply | None:
        try:
            return self.chat.ask(self.setup.request(request.texts), self.setup.most_tokens(request.texts))
        except ServiceFault as fault:
            self._stop(f"The service at {self.chat.service.host} failed. {fault}")
            return None

    def _take(self, future: Future[Reply | None]) -> None:
        request = self._under_way.pop(future)
        reply = future.result()
        if reply is None:
            return
        self.store(request.key, reply)
        self.done += 1
        self.tokens += reply.tokens
        self._failures_in_a_row = self._failures_in_a_row + 1 if reply.outcome == Outcome.FAILED else 0
        if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            host = self.chat.service.host
            self._stop(
                f"The service at {host} failed {MOST_FAILURES_IN_A_ROW} times in a row. {reply.content}"
            )

    def ask_all(self, requests: Sequence[Request], is_wanted: Callable[[], bool] = lambda: True) -> None:
        waiting = deque(requests)
        parallel = self.chat.service.parallel
        with ThreadPoolExecutor(parallel) as pool:
            try:
                while (waiting or self._under_way) and not self.chat.stopped.is_set() and is_wanted():
                    while waiting and len(self._under_way) < parallel and self._fits(waiting[0]):
                        request = waiting.popleft()
                        self._under_way[pool.submit(self._send, request)] = request
                    if not self._under_way:
                        self._stop(f"The next text could pass the cap, with {self.tokens:,} tokens spent.")
                    for future in wait(self._under_way, CHECK_SECONDS, FIRST_COMPLETED).done:
                        self._take(future)
            finally:
                # What is under way will be paid for, so it is kept whatever has ended the run.
                self.chat.stopped.set()
                for future in list(self._under_way):
                    self._take(future)
