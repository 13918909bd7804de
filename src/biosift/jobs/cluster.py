"""A job's inputs on Dask workers, which this machine starts or a scheduler already has."""

import logging
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from biosift.errors import BiosiftError, InputError, MissingExtraError, option
from biosift.jobs.manifest import Item
from biosift.jobs.plan import Pipeline, Plan
from biosift.jobs.worker import Outcome, process
from biosift.runtime.hardware import Device, thread_count

try:
    import distributed
except ImportError as error:
    raise MissingExtraError("cluster", error.name) from None

LOCAL = "local"

_log = logging.getLogger(__name__)


def local_cluster(workers: int, threads: int = 1) -> Any:
    """Start workers on loopback only, since whoever reaches a Dask port can run code."""
    return distributed.LocalCluster(
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        n_workers=workers,
        threads_per_worker=threads,
        memory_limit=0,  # there is nothing to spill, so a paused worker would never go on
        silence_logs=logging.CRITICAL,
    )


def outcomes(
    items: Sequence[Item], address: str, plan: Plan, threads: int | None, device: Device
) -> Iterator[tuple[Item, Outcome]]:
    """Yield each item as it ends. Dask gives the item of a worker that dies to another."""
    if address == LOCAL:  # a download or a missing GPU shows here, and not in a worker's log
        Pipeline(plan, 1, device)
    with _connected(address, len(items), threads) as client:
        if not client.nthreads():
            _log.info("Waiting for workers to join %s.", address)
        each = None if address == LOCAL else threads
        futures = {
            client.submit(_on_worker, item, plan, each, device, pure=False): item for item in items
        }
        for future in distributed.as_completed(futures, loop=client.loop):
            item = futures.pop(future)
            try:
                outcome = future.result()
            except (BiosiftError, OSError):  # no model or no room: the rest would fail alike
                raise
            except distributed.KilledWorker:
                outcome = Outcome(failure="each worker that took it died; give them more memory")
            except Exception as error:
                if future.cancelled():
                    raise InputError(
                        f"The scheduler at {address} dropped the job. Check that it runs, and "
                        "that it and its workers have this version of biosift. Then run this again."
                    ) from None
                outcome = Outcome(failure=f"{error!r}; see the worker's log")
            yield item, outcome


def _on_worker(item: Item, plan: Plan, threads: int | None, device: Device) -> Outcome:
    return process(item, plan, threads or distributed.get_worker().state.nthreads, device)


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Make the processes that start now ignore Ctrl-C. We stop them, with no traceback."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def _connected(address: str, items: int, threads: int | None) -> Iterator[Any]:
    with ExitStack() as stack:
        # Dask logs a lost scheduler with a traceback. `outcomes` says it in a line.
        chatter = logging.getLogger("distributed.client")
        stack.callback(chatter.setLevel, chatter.level)
        chatter.setLevel(logging.CRITICAL)
        scheduler = address
        if address == LOCAL:
            cores = thread_count(threads)
            workers = min(cores, items)
            with _ignoring_ctrl_c():
                scheduler = stack.enter_context(local_cluster(workers, cores // workers))
        try:
            client = distributed.Client(scheduler, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"{option('cluster', address)}: no Dask scheduler answers there ({error}). "
                "Give its address, such as tcp://10.0.0.5:8786, or `local`."
            ) from None
        stack.callback(client.close)
        yield client
