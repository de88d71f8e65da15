"""Sending from the page in Chromium, through a server on loopback that refuses and hangs."""

import asyncio
import re

import pytest
from browsing import follow, serving
from club import ADDRESSES, NAMES, run, write_club
from mailing import Server
from playwright.sync_api import expect

ANN, BOB, CLEO = ADDRESSES.values()


class Postbox:
    def __init__(self):
        self.recipients, self.refuses, self.hangs = [], set(), False

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.hangs:
            await asyncio.Event().wait()
        if address in self.refuses:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.recipients += envelope.rcpt_tos
        return "250 OK"


@pytest.fixture
def mailroom(browser, tmp_path):
    controller = Server(postbox := Postbox())
    controller.start()
    port = controller.port
    mail = f"mail: {{host: 127.0.0.1, port: {port}, security: none, from: lab@example.org}}\n"
    run("approve", write_club(tmp_path, ADDRESSES, mail), "--all")
    try:
        with serving(browser, tmp_path) as page:
            page.goto(page.url + "mail")
            yield page, postbox
    finally:
        controller.stop()


def test_unticking_a_hanging_server_and_a_refusal(mailroom):
    page, postbox = mailroom
    ann, bob, cleo = (page.get_by_role("checkbox", name=name) for name in NAMES.values())
    send = page.get_by_role("button", name="Send the ticked mails")
    ann.uncheck()
    cleo.uncheck()
    send.click()
    expect(page.get_by_role("status")).to_have_text("Mails sent just now: 1.")
    page.reload()
    assert (ann.is_checked(), bob.count(), cleo.is_checked()) == (False, 0, False)

    postbox.hangs = True
    ann.check()
    send.click()
    expect(page.get_by_role("status")).to_have_text("Sending: 0 of 1 so far.")
    follow(page, "Athletes")
    follow(page, "Bob Sample")
    expect(page.locator("#lt2 .value")).to_contain_text("W")
    follow(page, re.compile("^Mail$"))
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("main")).to_contain_text("Sending was stopped. 1 mail is still due.")
    assert (ann.is_checked(), cleo.is_checked()) == (True, False)

    postbox.hangs, postbox.refuses = False, {ANN}
    send.click()
    expect(page.locator("main")).to_contain_text("550 No such user")
    cleo.check()
    send.click()
    expect(page.get_by_role("status")).to_have_text("Mails sent just now: 1.")
    expect(page.locator("main")).to_contain_text("550 No such user")
    assert postbox.recipients == [BOB, CLEO]
