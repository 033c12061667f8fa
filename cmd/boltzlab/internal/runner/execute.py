"""Execute one notebook: execute.py SOURCE TARGET, in the folder where its cells should run.

Writes TARGET and its HTML twin, also after a failure, which it explains on standard output.
"""

import asyncio
import copy
import html
import os
import re
import signal
import sys
from pathlib import Path
from urllib.parse import unquote

import nbformat
from latex2mathml.converter import convert
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert import HTMLExporter
from nbformat import NotebookNode


async def execute(notebook: NotebookNode) -> str:
    """Run the cells in order. Return why they stopped early, or nothing."""
    client = NotebookClient(
        notebook, kernel_name="gonb", record_timing=False, coalesce_streams=True, startup_timeout=300
    )
    client.reset_execution_trackers()
    stop = asyncio.Event()

    async def pass_on_interrupt() -> None:
        # An interrupted cell saves its checkpoint, which a killed kernel would not.
        await stop.wait()
        while True:  # GoNB does not listen while a cell compiles
            await client.km.interrupt_kernel()
            await asyncio.sleep(1)

    async with client.async_setup_kernel():
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        watcher = asyncio.create_task(pass_on_interrupt())
        try:
            for index, cell in enumerate(notebook.cells):
                if stop.is_set():
                    return "interrupted"
                count = client.code_cells_executed + 1
                try:
                    await client.async_execute_cell(cell, index, execution_count=count)
                except CellExecutionError:
                    return f"cell [{count}] failed:\n{explain(cell)}"
                except DeadKernelError:
                    return f"the kernel died in cell [{count}]"
        finally:
            watcher.cancel()
    return ""


def explain(cell: NotebookNode) -> str:
    """Return the text that a failed cell showed."""
    parts: list[str] = []
    for output in cell.outputs:
        data = output.get("data", {})
        text = output.get("text") or output.get("evalue") or data.get("text/markdown") or data.get("text/plain", "")
        if text.strip() and text.strip() not in "\n".join(parts):
            parts.append(text.strip())
    return re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(parts))


def clear(notebook: NotebookNode) -> None:
    """Forget an earlier run, so that its outputs cannot pass for this one's."""
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None


def is_blank(output: NotebookNode) -> bool:
    """Tell whether an output is an emptied display, such as a finished progress bar."""
    return output.output_type == "display_data" and not any(str(v).strip() for v in output.data.values())


# Code comes first, so that a dollar sign inside it stays one.
FORMULA = re.compile(r"```.*?```|`[^`\n]*`|\\\$|\$\$(.+?)\$\$|\$(?=\S)([^$\n]+)(?<=\S)\$(?!\d)", re.DOTALL)


def typeset(notebook: NotebookNode) -> dict[str, str]:
    """Put a token in place of each formula, and return their MathML, which a browser shows without a script."""
    formulas: dict[str, str] = {}

    def replace(match: re.Match[str]) -> str:
        if not (latex := match[1] or match[2]):
            return match[0]
        token = f"FORMULA{len(formulas)}END"
        try:
            formulas[token] = convert(latex, display="block" if match[1] else "inline")
        except Exception:  # noqa: BLE001  it has many kinds for LaTeX that it does not know
            formulas[token] = html.escape(match[0])
        return token

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = FORMULA.sub(replace, cell.source)
    return formulas


def to_html(notebook: NotebookNode, target: Path) -> str:
    """Render a page that needs no network, and follows the reader's light or dark theme."""
    notebook, exporter = copy.deepcopy(notebook), HTMLExporter()
    formulas = typeset(notebook)
    page, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": target.stem}})
    head, body = page.split("</head>", 1)
    dark = next(p for d in exporter.template_paths if (p := Path(d, "static", "theme-dark.css")).exists())
    style = (
        ".highlight pre { white-space: pre-wrap; tab-size: 4 } math[display=block] { margin: 1em 0 }"
        f"@media (prefers-color-scheme: dark) {{ {dark.read_text(encoding='utf-8')} }}"
    )
    head = re.sub(r"<script\b.*?</script>", "", head, flags=re.DOTALL)
    body = re.sub(r'<[^>]*>|FORMULA\d+END', lambda m: formulas.get(m[0], m[0]), body)
    planned = os.environ.get("BOLTZLAB_PAGES", "").splitlines()

    def link(match: re.Match[str]) -> str:
        """Lead to the other notebook's page, or nowhere if it has none."""
        other = os.path.normpath(target.parent / f"{unquote(match[1])}.ipynb")
        if other in planned or Path(other).with_suffix(".html").exists():
            return f'<a href="{match[1]}.html{match[2] or ""}">{match[3]}</a>'
        return match[3]

    body = re.sub(r'<a href="([^":#]*)\.ipynb(#[^"]*)?"[^>]*>(.*?)</a>', link, body, flags=re.DOTALL)
    return f"{head}<style>{style}</style></head>{body}"


def write(path: Path, text: str) -> None:
    """Replace a file atomically."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    temporary.write_text(text, encoding="utf-8")
    temporary.replace(path)


def main(source: Path, target: Path) -> int:
    """Return the exit status."""
    notebook = nbformat.read(source, as_version=4)
    clear(notebook)
    failure = asyncio.run(execute(notebook))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not is_blank(output)]
    write(target, nbformat.writes(notebook) + "\n")
    write(target.with_suffix(".html"), to_html(notebook, target))
    sys.stdout.write(failure)
    return 1 if failure else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
