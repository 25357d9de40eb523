"""The one engine that every explorer runs on."""

import gc
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from html import escape
from importlib.resources import files
from inspect import signature
from typing import Any

import ipywidgets

from mlteach.interaction import notebook
from mlteach.interaction.controls import Button, Choice, Slider, shows
from mlteach.interaction.readout import Numbers, numbers_html, problem_html
from mlteach.pictures.picture import MARKS, SCENERY, Picture

Settings = Mapping[str, Any]


class Notice(ValueError):
    """Something that a setting of the controls rules out. It is shown to the learner, and is no fault."""


def _wanted_by(function: Callable[..., Any], settings: Settings) -> Settings:
    """The settings that the function names: all of them, if it takes `**settings`."""
    parameters = signature(function).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return dict(settings)
    return {name: settings[name] for name in parameters}


def _classed(widget: Any, name: str) -> Any:
    return widget.add_class(f"mlteach-{name}")


class Explorer(ipywidgets.VBox):
    """A picture, its numbers, and the controls that move them.

    `draw` adds the moving marks to the picture's panels and returns the numbers to show. `scenery` does the same for
    slow marks that lie under those, such as a surface, and runs only when a control that it names has moved; it returns
    nothing. Each of the `buttons` returns the settings to jump to. All three receive the controls that they name.
    """

    def __init__(
        self,
        picture: Picture,
        draw: Callable[..., Numbers],
        controls: Mapping[str, Slider | Choice],
        *,
        alt: str,
        scenery: Callable[..., None] = lambda: None,
        buttons: Mapping[str, Callable[..., Settings]] | None = None,
    ) -> None:
        super().__init__()
        self._picture, self._draw, self._scenery, self._alt = picture, draw, scenery, alt
        self._scenery_settings: Settings | None = None
        self._problem = ""
        self._controls = {name: control.widget() for name, control in controls.items()}
        for name, widget in self._controls.items():
            widget.description = controls[name].label
            widget.style.description_width = f"{0.62 * max(len(each.label) for each in controls.values()):.1f}em"
            widget._value_metadata = {"echo_update": False}  # one message fewer for each frame
            widget.observe(partial(self._on_move, name), "value")
        self._sliders = {name: control for name, control in controls.items() if isinstance(control, Slider)}
        self._settings = {name: widget.value for name, widget in self._controls.items()}
        self._set_exactly = set(controls)  # by a button, and so not to be rounded to a step by the browser
        start = dict(self._settings)
        actions = {**(buttons or {}), "Reset": lambda: start}
        self._buttons = {label: Button(label, partial(self._jump, action)) for label, action in actions.items()}

        with picture.layer(SCENERY):  # a dry run, from which the legend learns its entries
            scenery(**_wanted_by(scenery, start))
            draw(**_wanted_by(draw, start))
        backdrop = _classed(ipywidgets.Image(value=picture.freeze()), "backdrop")
        self._middle, self._frame = (_classed(ipywidgets.Image(format="url"), name) for name in ("scenery", "frame"))
        self._readout = _classed(ipywidgets.HTML(), "numbers")
        self._paint()
        button_row = _classed(ipywidgets.HBox(list(self._buttons.values())), "buttons")
        stylesheet = files(__package__).joinpath("explorer.css").read_text(encoding="utf-8")
        self.children = [
            _classed(ipywidgets.Box([self._frame, self._middle, backdrop]), "picture"),
            self._readout,
            _classed(ipywidgets.Box([*self._controls.values(), button_row]), "controls"),
            _classed(ipywidgets.HTML(f"<style>{stylesheet}</style>{escape(alt)}"), "alt"),
        ]
        _classed(self, "explorer")
        notebook.when_cell_runs_again(self._dispose)

    def _paint(self) -> None:
        wanted = _wanted_by(self._scenery, self._settings)
        if wanted != self._scenery_settings:
            self._scenery_settings = None
            with self._picture.layer(SCENERY):
                self._scenery(**wanted)
            self._scenery_svg, self._scenery_settings = self._picture.overlay(SCENERY), wanted
        with self._picture.layer(MARKS):
            numbers = self._draw(**_wanted_by(self._draw, self._settings))
        # Nothing is sent until all is drawn, so that the layers and the numbers arrive together.
        self._middle.value, self._frame.value = self._scenery_svg, self._picture.overlay(MARKS)
        self._problem, self._readout.value = "", numbers_html(numbers)

    def _on_move(self, name: str, change: Any) -> None:
        if name in self._set_exactly and shows(change.owner, self._settings[name]):
            return
        self._set_exactly.discard(name)
        self._settings[name] = change.new
        with self._showing_problems():
            self._paint()

    def _jump(self, action: Callable[..., Settings]) -> None:
        """Move several controls for the price of one frame."""
        with self._showing_problems():
            target = action(**_wanted_by(action, self._settings))
            for name, slider in self._sliders.items():
                # The widget would clamp the value, and so pass off its own end as the optimum.
                if name in target and not slider.reaches(target[name]):
                    raise Notice(
                        f"That needs {slider.label} = {target[name]:.4g}, "
                        f"but its slider runs from {slider.low:g} to {slider.high:g}."
                    )
            self._settings.update(target)
            self._set_exactly.update(target)
            for name, value in target.items():
                self._controls[name].value = value
                self._settings[name] = self._controls[name].value
            self._paint()

    @contextmanager
    def _showing_problems(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            expected = isinstance(error, Notice)
            self._problem = str(error) if expected else f"{type(error).__name__}: {error}"
            self._readout.value = problem_html(self._problem)
            if not (expected or notebook.in_kernel()):
                raise

    def _dispose(self) -> None:
        """Close every widget inside, which ipywidgets would otherwise keep for as long as the kernel lives."""
        widgets = [self]
        for widget in widgets:
            parts = (getattr(widget, name, None) for name in ("layout", "style"))
            widgets += [*getattr(widget, "children", ()), *filter(None, parts)]
        for widget in widgets:
            widget.close()
        # IPython's output history still holds the explorer itself, so it must let go of everything.
        self.children = []
        del self._picture, self._draw, self._scenery, self._controls, self._buttons
        del self._scenery_svg, self._middle, self._frame, self._readout
        gc.collect()  # a figure is full of cycles, and the collector does not know that it holds megabytes

    def __repr__(self) -> str:
        return f"<Explorer: {self._alt}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        return {
            notebook.WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": self.model_id},
            "text/html": notebook.still_html(self._picture.still(), self._alt),
            "text/plain": repr(self),
        }

    def _ipython_display_(self) -> None:
        if self.comm is None:
            print("This explorer is closed, because the cell that made it has run again.")
        else:
            notebook.display_with_still(self._repr_mimebundle_())
