"""redis-py and RQ, unmodified, against the server on the port in $PORT. tests/node/clients.test.js runs this."""

import operator
import os
import unittest
from datetime import timedelta

import redis
from rq import Queue, Retry, SimpleWorker


class Worker(SimpleWorker):
    def subscribe(self):
        """Takes no remote commands: on any server, RQ sometimes needs a minute to stop listening for them."""


class Clients(unittest.TestCase):
    def connect(self, **options):
        client = redis.Redis("127.0.0.1", int(os.environ["PORT"]), **options)
        self.addCleanup(client.close)
        client.flushall()
        return client

    def test_types_transactions_and_locks(self):
        for options in ({}, {"protocol": 2}, {"protocol": 3}):
            client = self.connect(decode_responses=True, **options)
            client.hset("user", mapping={"name": "李雷"})
            self.assertEqual(client.hgetall("user"), {"name": "李雷"})
            self.assertEqual(client.pipeline().incr("n").zincrby("z", 1.5, "m").execute(), [1, 1.5])
            client.xadd("orders", {"item": "rope"}, id="1-1")
            self.assertEqual(client.xrange("orders"), [("1-1", {"item": "rope"})])
            with client.lock("lock", timeout=60) as lock:
                self.assertTrue(lock.extend(60))
                self.assertFalse(client.lock("lock").acquire(blocking=False))
            self.assertEqual(client.exists("lock"), 0)

    def test_replies_that_it_parses(self):
        client = self.connect(decode_responses=True, client_name="mine")
        client.set("k", "v", ex=100)
        self.assertEqual(client.info()["db0"]["expires"], 1)
        self.assertEqual(client.client_info()["name"], "mine")
        self.assertIn("mine", [each["name"] for each in client.client_list()])
        self.assertEqual(client.command()["get"]["arity"], 2)
        self.assertEqual(client.acl_getuser("default")["enabled"], True)
        self.assertEqual(client.memory_stats()["keys.count"], 1)

    def test_rq_runs_retries_and_schedules_jobs(self):
        client = self.connect()
        queue = Queue(connection=client)
        first = queue.enqueue(operator.add, 2, 3)
        second = queue.enqueue(operator.mul, 4, 5, depends_on=first)
        failing = queue.enqueue(operator.truediv, 1, 0, retry=Retry(max=1))
        later = queue.enqueue_in(timedelta(hours=1), operator.neg, 1)
        queue.enqueue(operator.abs, -1, job_id="once", unique=True)
        with self.assertRaisesRegex(Exception, "once"):
            queue.enqueue(operator.abs, -1, job_id="once", unique=True)
        Worker([queue], connection=client).work(burst=True, logging_level="CRITICAL")
        self.assertEqual([first.return_value(), second.return_value()], [5, 20])
        self.assertEqual(queue.failed_job_registry.get_job_ids(), [failing.id])
        self.assertEqual(queue.scheduled_job_registry.get_job_ids(), [later.id])
        self.assertGreater(len([name for name in client.info("commandstats") if "eval" in name]), 0)


unittest.main()
