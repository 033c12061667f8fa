"""Execute one notebook: execute.py SOURCE TARGET, in the folder where its cells should run.

Writes TARGET and its HTML twin, also after a failure, which it explains on standard output.
"""

import asyncio
import os
import re
import signal
import sys
from pathlib import Path

import nbformat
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
        await client.km.interrupt_kernel()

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


def to_html(notebook: NotebookNode, title: str) -> str:
    """Render a page whose links to other notebooks lead to their pages."""
    page, _ = HTMLExporter().from_notebook_node(notebook, {"metadata": {"name": title}})
    page = page.replace("</head>", "<style>.highlight pre { white-space: pre-wrap; tab-size: 4 }</style></head>", 1)
    return re.sub(r'(href="[^":]*)\.ipynb([#"])', r"\1.html\2", page)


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
    write(target.with_suffix(".html"), to_html(notebook, target.stem))
    sys.stdout.write(failure)
    return 1 if failure else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
