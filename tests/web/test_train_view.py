"""The Train view in real Chromium."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from serving import served

from numerink.web.playground import Training, task_named


@pytest.fixture
def view(page, tmp_path):
    with served(tmp_path) as client:
        page.goto(f"{client.base_url}/#train")
        expect(page.locator("#train .weights")).to_contain_text("2-2-1")
        yield page.locator("#train")


def press(view, name):
    view.get_by_role("button", name=name).click()


def choose(view, **choices):
    for label, option in choices.items():
        view.get_by_role("combobox", name=label).select_option(label=option)


def loss_after(steps, name, **changes):
    task = task_named(name)
    training = Training(task, replace(task.defaults, **changes))
    training.advance(steps)
    return f"{training.score(task.train).loss:#.3g}"


def blueness(view, panel):
    """Of each pixel: above 0 where it is blue, and below 0 where it is orange."""
    picture = Image.open(io.BytesIO(view.locator(f".{panel} canvas").screenshot()))
    return np.asarray(picture.convert("RGB"), int) @ [-1, 0, 1]


def test_xor_is_learnt_and_its_surface_drawn(view):
    expect(view.locator(".mistakes")).to_contain_text("Training: 2 of 4")
    choose(view, Speed="Fast")
    press(view, "Play")
    expect(view.locator(".loss")).to_contain_text("Training: 0.00")
    press(view, "Pause")
    expect(view.locator(".mistakes")).to_contain_text("Training: 0 of 4")

    colours = blueness(view, "answers")
    rows, columns = np.nonzero(abs(colours) > 40)
    top, bottom, left, right = rows.min() + 9, rows.max() - 9, columns.min() + 9, columns.max() - 9
    assert np.sign(colours[np.ix_([top, bottom], [left, right])]).tolist() == [[1, -1], [-1, 1]]


def test_steps_follow_the_settings_and_a_new_run_is_set_beside_the_last(view):
    loss = view.locator(".loss")
    choose(view, Learn="y = x²")
    expect(view.locator(".mistakes")).to_be_hidden()
    choose(view, Hidden="8", Activation="ReLU", Rate="0.03", Momentum="0.5")
    for _ in range(3):
        press(view, "Step")
    settings = {"hidden": 8, "activation": "relu", "rate": 0.03, "momentum": 0.5}
    expect(view.locator(".answers")).to_contain_text("Step 3")
    expect(loss).to_contain_text(f"Training: {loss_after(3, 'parabola', **settings)}")

    for button, seed in ("Start again", 0), ("New weights", 1):
        press(view, button)
        expect(loss).to_contain_text(
            f"Training: {loss_after(0, 'parabola', seed=seed, **settings)}"
        )
        expect(loss).to_contain_text(f"The run before: {loss_after(3, 'parabola', **settings)}")


def test_divergence_and_leaving_the_view_stop_the_play(page, view):
    choose(view, Learn="y = x²")
    expect(view.locator(".weights")).to_contain_text("1-5-1")
    choose(view, Rate="30")
    press(view, "Play")
    expect(view.get_by_role("alert")).to_contain_text("diverged")
    choose(view, Rate="0.1")
    press(view, "Start again")
    press(view, "Play")
    expect(view.get_by_role("alert")).to_be_empty()
    expect(view.locator(".primary")).to_have_text("Pause")
    page.get_by_role("link", name="Read").click()
    expect(view.locator(".primary")).to_have_text("Play")


def test_digits_chosen_during_play_on_a_phone(page, view):
    page.set_viewport_size({"width": 360, "height": 740})
    choose(view, Speed="Fast")
    press(view, "Play")
    choose(view, Learn="Digits")
    expect(view.locator(".mistakes")).to_contain_text(re.compile(r"Held out: 1?\d\d of 1,000"))
    press(view, "Pause")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360
    trained = blueness(view, "answers")
    assert np.sum(trained > 60) > 2 * np.sum(trained < -60)
    press(view, "Start again")
    expect(view.locator(".answers")).to_contain_text("Step 0")
    untrained = blueness(view, "answers")
    assert np.sum(untrained < -60) > 2 * np.sum(untrained > 60)
