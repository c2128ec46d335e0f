"""Files and the clipboard: Markdown, HTML and PDF."""

import re
from base64 import b64encode
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import (
    QBuffer,
    QEventLoop,
    QIODevice,
    QMarginsF,
    QMimeData,
    QPointF,
    QRectF,
    QSizeF,
    QStandardPaths,
    Qt,
)
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QGuiApplication,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
)
from PySide6.QtWidgets import QFileDialog, QWidget

from repotell import resources
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import LIGHT, text_style, usual_points

if TYPE_CHECKING:
    from repotell.desktop.gui.document.markdown_view import SealedDocument

FORMATS = {"md": "Markdown", "html": "HTML", "pdf": "PDF", "patch": "Patch", "svg": "SVG", "png": "PNG"}
_PAGE_SHARE = 0.95


def _dialog(parent: QWidget, title: str, folder: str) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, folder)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog


def _export_folder(session: Session) -> str:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return next(
        (str(f) for f in (session.memory.value("exports"), usual) if f and Path(str(f)).is_dir()), str(Path.home())
    )


def choose_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, title, str(Path.home()))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def choose_files(
    parent: QWidget,
    title: str,
    chosen: Callable[[list[Path]], object],
    kinds: str = "",
    *,
    several: bool = False,
    start: Path | None = None,
) -> None:
    dialog = _dialog(parent, title, str(start or Path.home()))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([kinds, "All files (*)"] if kinds else ["All files (*)"])
    dialog.filesSelected.connect(lambda names: chosen([Path(name) for name in names]))
    dialog.open()


def choose_changelog(parent: QWidget, file: Path, chosen: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, "Choose a changelog", str(file.parent))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # the rest of the file is kept
    dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Choose")
    dialog.selectFile(file.name)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def save_as(parent: QWidget, session: Session, title: str, suffix: str, write: Callable[[Path, bool], object]) -> None:
    """`write` runs in a worker. It may replace a file only if the dialog saw it there, and so has asked."""
    dialog = _dialog(parent, f"Export as {FORMATS[suffix]}", _export_folder(session))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{FORMATS[suffix]} (*.{suffix})")
    dialog.setDefaultSuffix(suffix)
    stem = re.sub(r"[^\w.]+", "-", title.lower()).strip("-.")[:60] or "document"
    dialog.selectFile(f"{stem}.{suffix}")

    def chosen(name: str) -> None:
        file = Path(name)
        replace = file.exists()
        session.memory.setValue("exports", str(file.parent))
        session.start(
            session, lambda _: write(file, replace), lambda _: session.said.emit(f"Saved {file}"), essential=True
        )

    dialog.fileSelected.connect(chosen)
    dialog.open()


def export_markdown(
    parent: QWidget, session: Session, title: str, markdown: Callable[[], str], suffix: str = "md"
) -> None:
    def write(file: Path, replace: bool) -> None:
        from repotell.engine.home.storage import export

        text = markdown()
        export(file, text if suffix == "md" else {"html": as_html, "pdf": as_pdf}[suffix](title, text), force=replace)

    save_as(parent, session, title, suffix, write)


def _html_body(markdown: str, *, for_pasting: bool = False) -> str:
    """Diagrams are SVG, except for pasting, since mail and word processors drop that."""
    from repotell.desktop.gui.document.rendering import render
    from repotell.desktop.gui.pictures.diagrams import as_png, as_svg, draw

    page = render(markdown, in_window=False, split=False)

    def picture(image: re.Match[str]) -> str:
        drawing = draw(page.diagrams[int(image[1])])
        if not for_pasting:
            return as_svg(drawing)
        source = f"data:image/png;base64,{b64encode(as_png(drawing)).decode()}"
        return f'<img width="{drawing.size.width():.0f}" alt="{drawing.title}" src="{source}">'

    return re.sub(r'<img src="diagram:(\d+)"[^>]*>', picture, page.html)


def as_html(title: str, markdown: str) -> bytes:
    """One file that needs no other."""
    style = text_style(LIGHT, usual_points()) + resources.text("styles/page.css")
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
    body = _html_body(markdown)
    return (
        f"<!DOCTYPE html>\n<html><head>{head}<style>\n{style}</style></head>\n<body>\n{body}</body></html>\n".encode()
    )


def as_pdf(title: str, markdown: str) -> bytes:
    from repotell.desktop.gui.document.markdown_view import SealedDocument
    from repotell.desktop.gui.document.rendering import render

    page = render(markdown, in_window=False)
    QEventLoop()  # gives this thread what the layout's timers need
    document, buffer = SealedDocument(LIGHT), QBuffer()
    font = document.defaultFont()
    font.setPointSizeF(usual_points())  # whatever the window's zoom
    document.setDefaultFont(font)
    document.setDefaultStyleSheet(text_style(LIGHT, usual_points()))
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("repotell")
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 18, 18, 18), QPageLayout.Unit.Millimeter)
    writer.setResolution(96)
    for _ in document.fill(page, tallest=writer.height() * _PAGE_SHARE):
        pass
    _print(document, writer)
    return bytes(buffer.data().data())


def _print(document: "SealedDocument", writer: QPdfWriter) -> None:
    """A page at a time, where `QTextDocument.print_` would keep every other thread waiting until the last."""
    size, layout = QSizeF(writer.width(), writer.height()), document.documentLayout()
    layout.setPaintDevice(writer)
    document.setPageSize(size)
    for number in range(0, document.blockCount(), 50):
        layout.blockBoundingRect(document.findBlockByNumber(number))
    with QPainter(writer) as painter:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.text))
        for number in range(document.pageCount()):
            if number:
                writer.newPage()
                painter.translate(0, -size.height())
            context.clip = clip = QRectF(QPointF(0, number * size.height()), size)
            painter.setClipRect(clip)
            layout.draw(painter, context)
            for drawing, block in document.drawings:
                if clip.contains((place := document.place_of(block)).center()):
                    drawing.paint(painter, place, LIGHT)


def copy_markdown(session: Session, markdown: str, said: str = "Copied as Markdown") -> None:
    QGuiApplication.clipboard().setText(markdown)
    session.said.emit(said)


def copy_rich_text(session: Session, markdown: str) -> None:
    def done(html: str) -> None:
        data = QMimeData()
        data.setHtml(html)
        data.setText(markdown)
        QGuiApplication.clipboard().setMimeData(data)
        session.said.emit("Copied as rich text")

    session.start(session, lambda _: _html_body(markdown, for_pasting=True), done)
