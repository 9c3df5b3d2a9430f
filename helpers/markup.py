"""One look for the widgets. Text takes the page's own colour, so dark themes work too."""

from collections.abc import Iterable, Sequence
from html import escape

import ipywidgets as widgets

from helpers.theme import BLUE, ORANGE

STYLE = f"""<style>
.rl-card {{ box-sizing: border-box; width: 100%; max-width: 820px; padding: 12px 16px;
  border: 1px solid #8886; border-radius: 12px; }}
.rl-card .widget-html-content {{ line-height: 1.45 !important; min-width: 0; }}
.rl-card button:focus-visible, .rl-card input:focus-visible, .rl-card .noUi-handle:focus-visible,
.rl-card .ui-slider-handle:focus {{ outline: 3px solid {ORANGE} !important; outline-offset: -1px; }}
.rl-card .rl-press {{ width: auto; height: 44px; border-radius: 8px; font-size: 15px;
  font-weight: 600; color: white; background: {BLUE}; }}
.rl-card .rl-press:disabled {{ opacity: .35; }}
.rl-card .noUi-handle, .rl-card .ui-slider-handle {{ background: {BLUE} !important; }}
.rl-row {{ display: flex; gap: 8px 16px; align-items: baseline; justify-content: space-between; }}
.rl-head {{ font-size: 18px; font-weight: 600; }}
.rl-say {{ margin: 8px 0; font-size: 15px; }}
.rl-small {{ font-size: 12.5px; opacity: .8; }}
.rl-centre {{ text-align: center; }}
.rl-track {{ height: 8px; margin: 6px 0; border-radius: 4px; background: #8883; }}
.rl-track div {{ height: 100%; border-radius: 4px; background: {BLUE}; }}
.rl-window {{ display: flex; flex-direction: column; justify-content: center; height: 76px;
  box-sizing: border-box; border: 2px solid #8885; border-radius: 10px; background: #8881;
  text-align: center; font-size: 24px; font-weight: 700; line-height: 1.2; }}
.rl-lit {{ border-color: {ORANGE}; background: {ORANGE}33; }}
.rl-new {{ animation: rl-pop .18s ease-out; }}
@keyframes rl-pop {{ from {{ transform: scale(.88); opacity: .4; }} }}
@media (prefers-reduced-motion) {{ .rl-new {{ animation: none; }} }}
.rl-bar {{ margin: 0 25%; }}
.rl-scroll {{ overflow-x: auto; }}
.rl-table {{ width: 100%; margin: 6px 0; border-collapse: collapse; color: inherit;
  font-variant-numeric: tabular-nums; }}
.rl-table caption {{ padding: 4px 0; text-align: left; font-size: 15px; font-weight: 600; }}
.rl-table th, .rl-table td {{ padding: 4px 6px; border-bottom: 1px solid #8884;
  text-align: right; white-space: nowrap; }}
.rl-table th:first-child {{ text-align: left; }}
.rl-table tbody th {{ font-weight: 400; }}
.rl-table .rl-lit, .rl-table .rl-lit th {{ font-weight: 700; }}
.rl-code {{ flex: 1; min-width: 0; padding: 4px; border: 1px solid #8886; border-radius: 4px;
  background: none; color: inherit; font: 12px monospace; }}
.rl-code + button {{ width: 70px; padding: 4px; border: 1px solid #8886; border-radius: 4px;
  background: #8882; color: inherit; cursor: pointer; }}
</style>"""


def card(*children: widgets.Widget) -> widgets.VBox:
    box = widgets.VBox([widgets.HTML(STYLE), *children])
    box.add_class("rl-card")
    return box


def columns(*stacks: Sequence[widgets.Widget], narrowest: int) -> widgets.Box:
    """Equal columns, which wrap rather than grow narrower than so many pixels."""
    boxes = [widgets.VBox(stack, layout={"flex": f"1 1 {narrowest}px"}) for stack in stacks]
    return widgets.Box(boxes, layout={"flex_flow": "row wrap"})


def big_button(description: str) -> widgets.Button:
    button = widgets.Button(description=description)
    button.add_class("rl-press")
    return button


def slider_style(description: str) -> dict[str, object]:
    """The arguments that let a slider fill its column."""
    narrow_label = {"description_width": "44px"}
    return {"description": description, "style": narrow_label, "layout": {"width": "auto"}}


def headline(left: str, right: str, share_done: float) -> str:
    return (
        f'<div class="rl-row rl-head"><span>{left}</span><span>{right}</span></div>'
        f'<div class="rl-track"><div style="width:{share_done:.1%}"></div></div>'
    )


def status(text: str) -> str:
    return f'<div class="rl-say" role="status">{text}</div>'


def window(content: str, *, lit: bool = False, turn: int | None = None) -> str:
    """What a machine shows. With a `turn` it pops, even if it shows the same as before."""
    classes = "rl-window" + " rl-lit" * lit + " rl-new" * (turn is not None)
    return f'<div class="{classes}" data-turn="{turn}">{content}</div>'


def table(
    caption: str, header: Sequence[str], rows: Iterable[Sequence[object]], lit: int | None = None
) -> str:
    """A table of plain text, in which the first column names each row."""
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in header)
    body = "".join(
        f'<tr class="{"rl-lit" * (index == lit)}"><th scope="row">{escape(str(name))}</th>'
        + "".join(f"<td>{escape(str(value))}</td>" for value in values)
        + "</tr>"
        for index, (name, *values) in enumerate(rows)
    )
    return (
        f'<div class="rl-scroll"><table class="rl-table"><caption>{escape(caption)}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def typeset(number: object, style: str = "") -> str:
    """A number with a real minus sign, and none in front of zero."""
    return format(number, style.replace(".", "z.")).replace("-", "−")
