"""Every test that takes a relay runs twice: on SQLite with a folder, and on two nodes with PostgreSQL and S3."""

import os
import signal
from contextlib import closing

import pytest
from backing import Bucket, Postgres
from relay import Relay


@pytest.fixture(scope="session")
def bucket():
    """None if SeaweedFS is missing, except in CI, where that fails."""
    if not Bucket.PROGRAM and os.environ.get("CI") != "true":
        yield None
        return
    with closing(Bucket()) as server:
        yield server


@pytest.fixture(scope="session", params=["single", "cluster"])
def backing(request, bucket):
    if request.param == "single":
        yield ()
        return
    if not bucket:
        pytest.skip("SeaweedFS is missing: run scripts/install-seaweedfs.sh")
    with closing(Postgres()) as postgres:
        yield postgres, bucket


@pytest.fixture
def unstarted(backing, tmp_path):
    """A relay with nothing in it, for a test that gives `start` flags of its own."""
    with closing(Relay(tmp_path, *backing)) as relay:
        yield relay
        codes = {node.process.poll() for node in relay.started if not node.is_meant_to_fail}
        assert codes <= {None, 0, -signal.SIGKILL}, relay.log.read_text()


@pytest.fixture
def relay(unstarted):
    return unstarted.start()


@pytest.fixture
def owner(relay):
    """A client with an account."""
    return relay.account()
